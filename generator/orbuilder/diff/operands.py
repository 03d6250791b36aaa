"""Works out what OLD and NEW name, and compiles each."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from ..externs.finding import Finder
from ..externs.selection import Externs
from ..onnx import releases
from ..onnx.flavors import FLAVORS, without_flavor
from ..sources import discovery, pb2
from ..sources.discovery import absolute
from ..sources.exclusion import exclusions
from ..targets import Notify, Target, load_files, search_path
from . import revisions
from .projects import nearest_project, overlaps
from .revisions import Snapshot


@dataclass(frozen=True)
class Operand:
    files: Sequence[FileDescriptorProto]
    main: str = ""
    """The file that the user named, if it was a single schema."""
    prefix: str = ""
    """What -I puts before the names of a folder's files."""
    is_release: bool = False
    roles: Mapping[str, str] = field(default_factory=dict)
    """If it has one flavour only, each file's name without that flavour."""
    borrowed: Mapping[str, str] = field(default_factory=dict)
    """In a target, the module of an extern that stands for each file taken from one."""


class _Named(NamedTuple):
    """An operand that is not compiled yet."""

    target: Target
    path: Path | None
    """Where it is on the disk, unless it is a release."""
    snapshot: Snapshot | None = None


class _Imports(NamedTuple):
    """Where an operand's imports come from."""

    include: Sequence[Path]
    last: Sequence[Path]
    externs: Externs
    owners: Sequence[Target] = ()
    """The targets of the config that the operands belong to."""


def load_operands(
    old: str | bytes,
    new: str | bytes,
    include: Sequence[Path],
    flavors: Sequence[str],
    notify: Notify,
    extern: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> tuple[Operand, Operand]:
    """Bytes are a descriptor set that was piped in."""
    notes: list[str] = []
    with contextlib.ExitStack() as stack:
        named = [
            _excluding(_named(each, (*flavors,), stack, notes.append), exclude)
            for each in (old, new)
        ]
        old, new = (each if isinstance(each, str) else "-" for each in (old, new))
        if flavors and not any(each.target.onnx for each in named):
            raise InputError(f"--flavor goes with an ONNX release, not {old} or {new}")
        if unused := set(flavors).difference(*(n.target.flavors for n in named)):
            raise InputError(f"--flavor {min(unused)} conflicts with {old} and {new}")
        paths = [each.path for each in named if each.path]
        imports = [_imports(n, paths, include, extern, notes.append) for n in named]
        with ThreadPoolExecutor() as pool:
            others = [each.path for each in reversed(named)]
            first, second = pool.map(_load, named, others, imports, [notes.append] * 2)
    for snapshot in filter(None, (each.snapshot for each in named)):
        notes = list(map(snapshot.spoken, notes))
    for note in sorted(set(notes)):
        notify(note)
    return first, second


def _named(
    text: str | bytes,
    flavors: tuple[str, ...],
    stack: contextlib.ExitStack,
    notify: Notify,
) -> _Named:
    if isinstance(text, bytes):
        return _Named(Target(Path(), piped=text), None)
    if text.startswith(revisions.PREFIX) and not os.path.exists(text):
        _, given = revisions.parts(text)
        if not given:
            raise InputError(f"{text}: write git:REV:PATH, such as git:HEAD:protos")
        path = absolute(Path(given))
        snapshot = stack.enter_context(revisions.snapshot(text, path))
        copy = snapshot.find_release(path)
        if copy is None:
            raise InputError(f"{text}: that revision has no schema at {given}")
        if not snapshot.holds(Path.cwd()) and snapshot.repository.is_submodule():
            notify(
                f"{text} is a revision of the submodule itself; for the commit that"
                " your repository pins, name a folder above it or use --against"
            )
        target = _target(str(copy), flavors)
        return _Named(target, path if target.sources else None, snapshot)
    target = _target(text, flavors)
    return _Named(target, absolute(Path(text)) if target.sources else None)


def _excluding(named: _Named, patterns: Sequence[str]) -> _Named:
    """The patterns are about where the operand is on the disk, and not its copy."""
    exclude = exclusions(patterns, Path(), [named.path] if named.path else [])
    return named._replace(target=replace(named.target, exclude=exclude))


def _target(text: str, flavors: tuple[str, ...]) -> Target:
    release, _, flavor = text.rpartition(":")
    if release and not os.path.exists(text) and releases.is_release(release):
        if flavor not in FLAVORS:
            raise InputError(
                f"{text}: unknown flavour '{flavor}'; give one of {', '.join(FLAVORS)}"
            )
        return Target(Path(), onnx=release, flavors=(flavor,))
    if not text:
        raise InputError("OLD and NEW cannot be empty")
    if releases.is_release(text):
        return Target(Path(), onnx=text, flavors=flavors)
    discovery.require_existing(Path(text))
    return Target(Path(), sources=(Path(text),))


def _imports(
    named: _Named,
    paths: Sequence[Path],
    include: Sequence[Path],
    extern: Sequence[str],
    notify: Notify,
) -> _Imports:
    """The options come first, and then the targets that the operands belong to."""
    given = _absolute(include)
    if named.path:
        try:
            project = nearest_project(notify, named.snapshot)
            targets = project.targets_at(paths)
            listed = project.folders(f for each in targets for f in each.include)
            # One operand's folder must not make up for a file that the other lacks.
            sources = project.folders(
                f for each in targets for f in each.sources if not overlaps(f, paths)
            )
            first = given or _absolute(listed)
            last = [each for each in _absolute(listed + sources) if each not in first]
            return _Imports(first, last, project.externs(targets, extern), targets)
        except InputError as error:
            notify(f"the config is not used: {error}")
    return _Imports(given, (), Externs(extern, Finder()))


def _absolute(folders: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(map(absolute, folders)))


def _load(
    named: _Named, other: Path | None, imports: _Imports, notify: Notify
) -> Operand:
    inherited = (each for owner in imports.owners for each in owner.exclude)
    target = replace(named.target, exclude=(*inherited, *named.target.exclude))
    if named.path is None:
        files = load_files(target, notify)
        roles = _roles(files) if len(set(target.flavors)) == 1 else {}
        return Operand(files, is_release=target.onnx is not None, roles=roles)
    path = absolute(target.sources[0])
    if not path.is_dir():
        # A file that is named is meant, whatever a pattern says.
        of_imports = (each for each in target.exclude if each.start is None)
        target = replace(target, exclude=tuple(of_imports))
        if not discovery.is_schema(path):
            return Operand(load_files(target, notify))
    ours, theirs = _import_folders(named.path, other, imports.include)
    target = replace(target, include=(*ours,), last=(*theirs, *imports.last))
    if named.snapshot:
        target = named.snapshot.placed(target, notify)
    spare = [
        file
        for owner in imports.owners
        if owner.pb2
        for file in pb2.read_modules(owner.pb2, owner.home, owner.exclude)
    ]
    files = load_files(target, notify, imports.externs, spare)
    roots = search_path(target, imports.externs).roots
    root = next((root for root in roots if path.is_relative_to(root)), path)
    name = path.relative_to(root).as_posix()
    if path.is_dir():
        return Operand(files, prefix=f"{name}/" if root in target.include else "")
    return Operand(files, main=name, roles=_roles(files))


def _roles(files: Sequence[FileDescriptorProto]) -> dict[str, str]:
    return {file.name: without_flavor(file.name) for file in files}


def _import_folders(
    path: Path, other: Path | None, include: Sequence[Path]
) -> tuple[list[Path], list[Path]]:
    """Those to search first, and the other operand's, which must hide nothing."""
    theirs = [
        folder
        for folder in include
        if other and other.is_relative_to(folder) and not path.is_relative_to(folder)
    ]
    return [folder for folder in include if folder not in theirs], theirs
