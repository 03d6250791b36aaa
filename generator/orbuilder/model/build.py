"""Builds the model of a package from descriptors."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from google.protobuf.descriptor_pb2 import Edition, FileDescriptorProto

from . import comments, placement, reserved, symbols
from .blueprints import Blueprint, blueprint
from .embedding import embedded
from .members import deprecation_of
from .names import Namespace
from .nodes import Module, Package
from .schema import Schema
from .services import services_of
from .types import EXTERN, TypeRef


def build_package(schemas: Sequence[Schema], mark: str = EXTERN) -> Package:
    """One package of all the schemas, each of which has its own subpackage.

    `mark` starts the names of the externs' modules.
    """
    package, blueprints = outline_package(schemas, mark)
    return replace(
        package,
        modules=tuple(blueprints[each.name].finished() for each in package.modules),
        borrowed=tuple(blueprints[each.name].finished() for each in package.borrowed),
    )


def outline_package(
    schemas: Sequence[Schema], mark: str = EXTERN
) -> tuple[Package, dict[str, Blueprint]]:
    """The package with only its modules' outlines, and their blueprints by name."""
    files = [(s, f, _folder(s, f)) for s in schemas for f in s.files]
    module_names = placement.module_names(
        {
            (schema.subpackage, file.name): (folder, placement.outer_class_name(file))
            for schema, file, folder in files
            if file.name not in schema.externs
        },
        {
            (schema.subpackage, file.name, each.name): (folder, f"{each.name}Grpc")
            for schema, file, folder in files
            for each in file.service
        },
        aliases={
            (schema.subpackage, file.name): (folder, placement.outer_class_name(file))
            for schema, file, folder in files
            if file.name in schema.externs
        },
    )
    modules: list[Module] = []
    borrowed: dict[str, Module] = {}
    blueprints: dict[str, Blueprint] = {}
    externs: dict[str, dict[str, str]] = {n: {} for s in schemas for n in s.lenders}
    forwarders: list[Module] = []
    forwarded_stubs: dict[str, str] = {}
    for schema in sorted(schemas, key=lambda schema: schema.subpackage):
        own_names = {n: module_names[schema.subpackage, n] for n in schema.externs}
        for name, extern in sorted(schema.externs.items()):
            absolute = f"{mark}{extern.package}.{extern.module}"
            module_names[schema.subpackage, name] = absolute
            externs.setdefault(extern.package, {})[extern.module] = extern.pool
        for each in _blueprints(schema, module_names):
            outline, lent = each.outline, schema.externs.get(each.outline.file)
            if lent is None:
                modules.append(outline)
            else:
                target = f"{lent.package}.{lent.module}"
                if lent.has_stubs:
                    for service in outline.services:
                        stubs = f"{target.rpartition('.')[0]}.{service.name}Grpc"
                        forwarded_stubs[service.module] = stubs
                    outline = replace(outline, services=())
                forwarders.append(_forwarder(outline, own_names[outline.file], target))
                borrowed[outline.name] = outline
            blueprints[outline.name] = each._replace(outline=outline)
    root = Namespace(module.name.partition(".")[0] for module in modules)
    exports = root.claim_names(reserved.EXPORTS)
    shortcuts = placement.shortcuts(modules, exports.values())
    root.taken |= {r.name for m in modules if "." not in m.name for r in m.unnested}
    exports |= root.claim_names(reserved.LATER_EXPORTS)
    # Nothing that an extern has, or gains, may take one of these names away.
    own = (
        *(f"{name}." for name in exports.values()),
        *(f"{r.module.rpartition('.')[0]}.{r.name}.".lstrip(".") for r in shortcuts),
    )
    aliases = [each for each in forwarders if not f"{each.name}.".startswith(own)]
    offered = placement.shortcuts([*modules, *aliases], exports.values())
    package = Package(
        tuple(modules),
        tuple(sorted(exports.items())),
        tuple(dict.fromkeys([*shortcuts, *offered])),
        tuple(borrowed.values()),
        externs,
        {module.name: module.imports[0] for module in aliases},
        forwarded_stubs,
        tuple(dict.fromkeys(name for each in schemas for name in each.lenders)),
    )
    return package, blueprints


def _forwarder(module: Module, name: str, target: str) -> Module:
    """An extern's module as this package offers it, by importing `target`."""
    unnested = tuple(ref._replace(module=name) for ref in module.unnested)
    return replace(module, name=name, imports=(target,), unnested=unnested)


def _folder(schema: Schema, file: FileDescriptorProto) -> tuple[str, ...]:
    folder = schema.folders.get(file.name, file.name.rpartition("/")[0])
    return tuple(filter(None, [*schema.subpackage.split("."), *folder.split("/")]))


def _blueprints(
    schema: Schema, module_names: Mapping[placement.Key, str]
) -> Iterator[Blueprint]:
    names = {f.name: module_names[schema.subpackage, f.name] for f in schema.files}
    files = placement.in_import_order(schema.files)
    pools = placement.pool_numbers(files)
    tables: dict[str, dict[str, symbols.Scope]] = {}
    # Each file, and those that importing it makes visible through `import public`.
    offers: dict[str, list[str]] = {}
    for file in files:
        tables[file.name] = {}
        scope = symbols.declare(file, names[file.name], tables[file.name])
        public = (file.dependency[index] for index in file.public_dependency)
        offers[file.name] = [file.name, *{n: 0 for p in public for n in offers[p]}]
        visible = sorted({name for each in file.dependency for name in offers[each]})
        table = ChainMap(tables[file.name], *(tables[name] for name in visible))
        found = comments.comments_of(file)
        texts = {path: each.text for path, each in found.items()}
        stubs = {
            each.name: module_names[schema.subpackage, file.name, each.name]
            for each in file.service
        }
        outline = Module(
            name=names[file.name],
            file=file.name,
            package=file.package,
            syntax=syntax_of(file),
            comment=texts.get(comments.PACKAGE, ""),
            pool=f"{schema.subpackage}#{pools[file.name]}",
            descriptor=embedded(file),
            imports=tuple(names[name] for name in file.dependency),
            references=tuple(sorted(names[name] for name in visible)),
            messages=(),
            enums=(),
            extensions=(),
            members=frozenset(),
            services=tuple(services_of(scope, stubs, texts, table)),
            deprecation=deprecation_of(file),
            header=comments.header_of(found),
            comments=comments.by_full_name(file, found),
            externs={
                names[n]: schema.externs[n].package
                for n in visible
                if n in schema.externs
            },
            unnested=tuple(_unnested(scope, table)),
        )
        yield blueprint(outline, file, texts, table)


def _unnested(
    file: symbols.Scope, table: Mapping[str, symbols.Scope]
) -> Iterator[TypeRef]:
    for proto in (*file.proto.message_type, *file.proto.enum_type):
        scope = table[file.qualify(proto.name)]
        if not scope.features.java_nests:
            yield from filter(None, (scope.ref, scope.reader))


def syntax_of(file: FileDescriptorProto) -> str:
    if file.syntax == "editions":
        return Edition.Name(file.edition).removeprefix("EDITION_")
    return file.syntax or "proto2"
