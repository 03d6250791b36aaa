"""A target, which says what to generate from, and how it becomes descriptors."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .errors import InputError
from .externs.finding import Finder, Outputs
from .externs.selection import Externs
from .model.comments import has_undecodable_comment
from .model.schema import Schema
from .onnx import flavors, releases
from .onnx.subpackages import subpackages, version_of
from .sources import clashes, discovery, imports, pb2, protoc
from .sources.discovery import absolute
from .sources.exclusion import Exclusion, exclusions, is_excluded, remaining

Notify = Callable[[str], None]
"""Tells the user something that does not stop the run."""


@dataclass(frozen=True)
class Target:
    output: Path
    sources: tuple[Path, ...] = ()
    include: tuple[Path, ...] = ()
    onnx: str | None = None
    flavors: tuple[str, ...] = ()
    subpackage: str = ""
    templates: Path | None = None
    grpc: bool = False
    extern: tuple[str, ...] = ()
    exclude: tuple[Exclusion, ...] = ()
    pb2: tuple[str, ...] = ()
    home: Path = Path()
    """The folder of its config, or else the working folder."""
    piped: bytes | None = None
    """What came from standard input, if `-` is among the sources."""
    last: tuple[Path, ...] = ()
    """Folders for the imports that no other has. They decide no source's name."""

    def excluding(self, patterns: Sequence[str], start: Path) -> Target:
        more = exclusions(patterns, start, self.sources)
        return replace(self, exclude=self.exclude + more)


def for_releases(target: Target, wanted: Sequence[str]) -> list[Target]:
    """One release joins the target's sources. Several get a subpackage each."""
    if len(wanted) < 2:
        return [replace(target, onnx=wanted[0] if wanted else None)]
    bare = replace(target, sources=(), include=(), pb2=(), piped=None)
    has_own = bool(target.sources or target.pb2 or target.piped)
    return [replace(target, flavors=())] * has_own + [
        replace(bare, onnx=each, subpackage=f"{target.subpackage}.{name}".lstrip("."))
        for name, each in subpackages(wanted).items()
    ]


def load_schemas(
    targets: Sequence[Target], notify: Notify, run: Outputs | None = None
) -> list[Schema]:
    """One schema for each subpackage that the targets name."""
    outputs = defaultdict(list)
    for target in targets:
        outputs[target.output.resolve()].append(target)
    schemas = []
    for output, group in outputs.items():
        externs = Externs(
            (n for each in group for n in each.extern), Finder(output, run)
        )
        parts = defaultdict(list)
        for target in group:
            parts[target.subpackage].append(load_files(target, notify, externs))
        named = {t.subpackage: version_of(t.onnx) for t in group if t.onnx is not None}
        own = [
            externs.applied(
                schema_of(protoc.merged(files), name, named.get(name)), notify
            )
            for name, files in parts.items()
        ]
        if externs.named and not any(schema.externs for schema in own):
            notify(
                f"no file is taken from {' or '.join(externs.named)}; a file must be"
                " imported by the path that it has there"
            )
        schemas += own
    for schema in schemas:
        for warning in clashes.doubled_types(schema.files, releases.is_schema_name):
            notify(warning)
    return schemas


def schema_of(
    files: Sequence[FileDescriptorProto],
    subpackage: str = "",
    release: str | None = None,
) -> Schema:
    return Schema(files, subpackage, releases.module_folders(files), release=release)


def load_files(
    target: Target,
    notify: Notify,
    externs: Externs | None = None,
    spare: Sequence[FileDescriptorProto] = (),
) -> list[FileDescriptorProto]:
    """Its schemas may import its compiled sources, and the files in `spare`."""
    groups, compiled, plain = [], [], []
    if target.onnx is not None:
        release = flavors.compile_release(target.onnx, target.flavors, notify)
        groups.append(remaining(release, target.exclude))
    if target.pb2:
        compiled += pb2.read_modules(target.pb2, target.home, target.exclude)
    if target.piped is not None:
        piped = target.piped
        compiled += protoc.read_descriptor_set(piped, "standard input", target.exclude)
    for source in target.sources:
        discovery.require_existing(source)
        if releases.is_schema_folder(source):
            release = flavors.compile_release(absolute(source), (), notify)
            groups.append(remaining(release, target.exclude))
        elif source.is_dir() or discovery.is_schema(source):
            plain.append(source)
        elif not is_excluded(absolute(source), target.exclude):
            compiled += _read_set(source, target.exclude)
    if plain:
        only = replace(target, sources=tuple(plain))
        groups.append(_compile(only, notify, externs, [*compiled, *spare]))
    files = protoc.merged([*groups, compiled])
    if not files:
        raise InputError("every schema is excluded")
    for file in filter(has_undecodable_comment, files):
        notify(f"{file.name} has a comment that is not UTF-8; save the file as UTF-8")
    return files


def search_path(target: Target, externs: Externs | None = None) -> imports.SearchPath:
    """The schema files among the sources, and the folders that they import from."""
    for folder in target.include:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder to import from")
    files: set[Path] = set()
    folders = []
    for source in map(absolute, target.sources):
        if source.is_dir():
            folders.append(source)
            files.update(discovery.schema_files(source, releases.is_template))
        elif discovery.is_schema(source):
            files.add(source)
    return imports.search_path(
        sorted(each for each in files if not is_excluded(each, target.exclude)),
        folders,
        list(map(absolute, target.include)),
        list(map(absolute, target.last)),
        externs.files if externs else (),
    )


def _read_set(path: Path, exclude: Sequence[Exclusion]) -> list[FileDescriptorProto]:
    otherwise = (
        "neither a .proto or .proto3 file nor a descriptor set"
        " (for an ONNX wheel or source archive, use --onnx)"
    )
    return protoc.read_descriptor_set(path.read_bytes(), str(path), exclude, otherwise)


def _compile(
    target: Target,
    notify: Notify,
    externs: Externs | None,
    compiled: Sequence[FileDescriptorProto],
) -> list[FileDescriptorProto]:
    try:
        search = search_path(target, externs)
        for warning in search.doubts():
            notify(_from_here(warning))
        if not search.files:
            return []
        lent = externs.descriptors(search.missing) if externs else []
        spare = {file.name: file for file in (*compiled, *lent)}
        return protoc.compile_search(search, list(spare.values()))
    except InputError as error:
        raise InputError(_from_here(str(error))) from None


def _from_here(message: str) -> str:
    """With its paths relative to the working folder, where they lie in it."""
    here = re.escape(os.path.join(os.getcwd(), ""))
    return re.sub(rf"(?<!\S){here}", "", message)
