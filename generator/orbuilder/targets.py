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
from .sources import clashes, discovery, protoc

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


def for_releases(target: Target, wanted: Sequence[str]) -> list[Target]:
    """One release joins the target's sources. Several get a subpackage each."""
    if len(wanted) < 2:
        return [replace(target, onnx=wanted[0] if wanted else None)]
    bare = replace(target, sources=(), include=())
    return [replace(target, flavors=())] * bool(target.sources) + [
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
    target: Target, notify: Notify, externs: Externs | None = None
) -> list[FileDescriptorProto]:
    groups = []
    if target.onnx is not None:
        groups.append(flavors.compile_release(target.onnx, target.flavors, notify))
    plain = []
    for source in target.sources:
        discovery.require_existing(source)
        if releases.is_schema_folder(source):
            groups.append(flavors.compile_release(_absolute(source), (), notify))
        elif source.is_dir() or discovery.is_schema(source):
            plain.append(source)
        else:
            groups.append(_read_set(source))
    if plain:
        groups.append(_compile(plain, target.include, notify, externs))
    files = protoc.merged(groups)
    for file in filter(has_undecodable_comment, files):
        notify(f"{file.name} has a comment that is not UTF-8; save the file as UTF-8")
    return files


def search_path(
    sources: Sequence[Path], include: Sequence[Path]
) -> tuple[list[Path], list[Path]]:
    """The schema files among the sources, and the folders that they import from."""
    for folder in include:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder to import from")
    files: list[Path] = []
    folders = []
    for source in map(_absolute, sources):
        if source.is_dir():
            folders.append(source)
            files += discovery.schema_files(source, releases.is_template)
        elif discovery.is_schema(source):
            files.append(source)
    files = sorted(set(files))
    return files, discovery.import_roots(files, folders, list(map(_absolute, include)))


def _read_set(path: Path) -> list[FileDescriptorProto]:
    try:
        return protoc.read_descriptor_set(path)
    except protoc.UnknownFormat as error:
        hint = "for an ONNX wheel or source archive, use --onnx"
        raise InputError(f"{error} ({hint})") from None


def _compile(
    sources: Sequence[Path],
    include: Sequence[Path],
    notify: Notify,
    externs: Externs | None,
) -> list[FileDescriptorProto]:
    try:
        files, roots = search_path(sources, include)
        given = list(map(_absolute, include))
        for warning in discovery.doubtful_imports(files, roots, given):
            notify(_from_here(warning))
        if externs is None or not externs.named:
            return protoc.compile_files(files, roots)
        spare = externs.descriptors(discovery.missing_imports(files, roots))
        return protoc.compile_files(files, roots, spare)
    except InputError as error:
        raise InputError(_from_here(str(error))) from None


def _from_here(message: str) -> str:
    """With its paths relative to the working folder, where they lie in it."""
    here = re.escape(os.path.join(os.getcwd(), ""))
    return re.sub(rf"(?<!\S){here}", "", message)


def _absolute(path: Path) -> Path:
    # Links are not resolved: a linked file is imported under the link's name.
    return Path(os.path.abspath(path))
