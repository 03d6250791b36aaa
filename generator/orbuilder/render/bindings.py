"""The files of a generated package, and what each one's template is given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from .. import runtime_files
from ..model.blueprints import Blueprint
from ..model.nodes import Module, Package
from ..model.uses import UsedModule, alias_of, used_modules
from ..runtime.schema.files import Entry
from . import literals, runtime_copy
from .renderer import Existing, Job, Progress, Renderer, with_headers
from .services import service_context
from .spelling import Spelling

_MODULE = "module.py.j2"
_USES = '''\
"""Checks all that this package uses of its externs, when it is imported."""

from .. import extern_module as extern_module
'''


class BindingsRenderer(Renderer):
    def files(
        self,
        package: Package,
        blueprints: Mapping[str, Blueprint],
        extra_modules: tuple[str, ...],
        grpc: bool,
        existing: Existing,
        progress: Progress,
    ) -> dict[str, str]:
        """Each file's text by its path. A file comes after those that it imports."""
        jobs = [self._module_job(package, blueprints[m.name]) for m in package.modules]
        stubs = list(_stub_jobs(package)) if grpc else []
        forwarded = {**package.forwarded, **(package.forwarded_stubs if grpc else {})}
        files = self._runtime(package, used_modules(package, blueprints, grpc))
        if stubs:
            files |= runtime_copy.addon_files("rpc", package.lender)
        for name, target in forwarded.items():
            path = _path(name)
            files[path] = self.render("forwarded.py.j2", path, {"target": target})
        files = with_headers(files) | self.modules(jobs + stubs, existing, progress)
        paths = [job.path for job in jobs + stubs]
        paths += map(_path, (*forwarded, *extra_modules))
        listings = dict(self._listings(package, blueprints, paths))
        return files | with_headers(listings) | {"py.typed": ""}

    def _module_job(self, package: Package, blueprint: Blueprint) -> Job:
        if not self.is_overridden(_MODULE):
            # Our templates print none of these, so a change to one leaves the digest.
            shown = replace(
                blueprint.outline, services=(), header=(), comments={}, unnested=()
            )
            blueprint = blueprint._replace(outline=shown)
        # With externs, to import a file may be what makes its extensions known to them.
        if not package.externs:
            references = sorted({each.ref.module for each in blueprint.types.imported})
            outline = replace(blueprint.outline, references=tuple(references))
            blueprint = blueprint._replace(outline=outline)
        path, size = _path(blueprint.outline.name), len(blueprint.outline.descriptor)
        return Job(path, _MODULE, _module_context, (blueprint,), size)

    def _listings(
        self, package: Package, blueprints: Mapping[str, Blueprint], paths: list[str]
    ) -> Iterator[tuple[str, str]]:
        """The files that name the modules at these paths."""
        modules = sorted(package.modules, key=lambda each: each.name)
        entries = [Entry(m.name, m.pool, blueprints[m.name].extends) for m in modules]
        yield "_index.py", self.render("index.py.j2", "_index.py", {"entries": entries})
        shortcuts: dict[str, dict[str, str]] = defaultdict(dict)
        for ref in package.shortcuts:
            *parents, home = ref.module.split(".")
            shortcuts["".join(f"{each}/" for each in parents)][ref.name] = home
        at_top = sorted(path.removesuffix(".py") for path in paths if "/" not in path)
        for folder, members in _folders(paths).items():
            path = folder + "__init__.py"
            context = {
                "root": "." * (folder.count("/") + 1),
                "members": members,
                "exports": () if folder else package.exports,
                "shortcuts": shortcuts[folder],
                "top_modules": [] if folder else at_top,
            }
            yield path, self.render("package.py.j2", path, context)

    def _runtime(
        self, package: Package, used: Mapping[str, list[UsedModule]]
    ) -> dict[str, str]:
        path = runtime_files.CONTENTS
        context = {"runtime": runtime_files.core_digest(), "externs": package.lenders}
        files = {path: self.render("contents.py.j2", path, context)}
        core = runtime_files.core_files()
        if package.lender is None:
            return files | dict(core)
        # It checks its externs with code of its own, before it borrows their runtime.
        files |= {p: core[p] for p in ("_runtime/pickles.py", "_runtime/packages.py")}
        listing = _USES
        for user, modules in sorted(used.items()):
            path = f"_runtime/uses/{alias_of(user)}.py"
            files[path] = self.render("uses.py.j2", path, {"modules": modules})
            line = f"from ..uses import {alias_of(user)}"
            listing += f"{line}{'  # fmt: skip' * (len(line) > literals.WIDTH)}\n"
        files["_runtime/uses/__init__.py"] = listing
        path, lender = "_runtime/__init__.py", {"lender": package.lender}
        return files | {path: self.render("borrowed.py.j2", path, lender)}


def _module_context(blueprint: Blueprint) -> dict[str, Any]:
    module = blueprint.finished()
    parts = "Bindings for one schema file.", module.deprecation, module.comment
    summary = "\n\n".join(filter(None, parts))
    return {
        "module": module,
        "module_docstring": literals.docstring(summary, module.file),
        "py": Spelling(module),
    }


def _stub_jobs(package: Package) -> Iterator[Job]:
    for module in (*package.modules, *package.borrowed):
        for service in module.services:
            arguments = _name_only(module), service
            path, size = _path(service.module), 100 * len(service.methods)
            yield Job(path, "grpc.py.j2", service_context, arguments, size)


def _name_only(module: Module) -> Module:
    """What stubs need of their file's module, so that its other changes leave them."""
    return Module(
        module.name,
        module.file,
        module.package,
        syntax="",
        comment="",
        pool="",
        descriptor=b"",
        imports=(),
        references=(),
        messages=(),
        enums=(),
        extensions=(),
        members=frozenset(),
    )


def _path(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _folders(paths: list[str]) -> dict[str, list[str]]:
    """What lies directly in each folder of the package, the deepest folder first."""
    members: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        parts = path.removesuffix(".py").split("/")
        for depth, part in enumerate(parts):
            members["".join(f"{each}/" for each in parts[:depth])].add(part)
    return {folder: sorted(members[folder]) for folder in sorted(members, reverse=True)}
