"""Works out what OLD and NEW name, and compiles each."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from ..externs.selection import Externs
from ..onnx import releases
from ..onnx.flavors import FLAVORS, without_flavor
from ..sources import discovery
from ..targets import Notify, Target, load_files, search_path
from . import revisions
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


class _Named(NamedTuple):
    """An operand that is not compiled yet."""

    target: Target
    path: Path | None
    """Where it is on the disk, unless it is a release."""
    snapshot: Snapshot | None = None


def load_operands(
    old: str,
    new: str,
    include: Sequence[Path],
    flavors: Sequence[str],
    notify: Notify,
    externs: Externs | None = None,
) -> tuple[Operand, Operand]:
    folders = [Path(os.path.abspath(folder)) for folder in include]
    notes: list[str] = []
    with contextlib.ExitStack() as stack:
        named = [_named(text, tuple(flavors), stack) for text in (old, new)]
        if flavors and not any(each.target.onnx for each in named):
            raise InputError(f"--flavor goes with an ONNX release, not {old} or {new}")
        if unused := set(flavors).difference(*(n.target.flavors for n in named)):
            raise InputError(f"--flavor {min(unused)} conflicts with {old} and {new}")
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(
                lambda this, other: _load(
                    this, other.path, folders, notes.append, externs
                ),
                named,
                reversed(named),
            )
    for snapshot in filter(None, (each.snapshot for each in named)):
        notes = list(map(snapshot.spoken, notes))
    for note in sorted(set(notes)):
        notify(note)
    return first, second


def _named(text: str, flavors: tuple[str, ...], stack: contextlib.ExitStack) -> _Named:
    if text.startswith(revisions.PREFIX) and not os.path.exists(text):
        snapshot = stack.enter_context(revisions.snapshot(text, _is_needed))
        target = _target(str(snapshot.place(snapshot.path)), flavors)
        return _Named(target, snapshot.path if target.sources else None, snapshot)
    target = _target(text, flavors)
    return _Named(target, Path(os.path.abspath(text)) if target.sources else None)


def _is_needed(path: Path) -> bool:
    return discovery.is_schema(path) or path.name == releases.VERSION_FILE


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


def _load(
    named: _Named,
    other: Path | None,
    include: Sequence[Path],
    notify: Notify,
    externs: Externs | None,
) -> Operand:
    target = named.target
    if named.path is None:
        files = load_files(target, notify)
        roles = _roles(files) if len(set(target.flavors)) == 1 else {}
        return Operand(files, is_release=True, roles=roles)
    path = Path(os.path.abspath(target.sources[0]))
    if not path.is_dir() and not discovery.is_schema(path):
        return Operand(load_files(target, notify))
    ours, theirs = _import_folders(named.path, other, include)
    if snapshot := named.snapshot:
        ours, theirs = (snapshot.folders(each) for each in (ours, theirs))
        # Last, the working tree, for what git does not track.
        theirs += [f for f in include if f.is_dir() or not snapshot.folders([f])]
    roots = (*search_path([path], ours)[1], *theirs)
    files = load_files(Target(Path(), target.sources, roots), notify, externs)
    root = next((root for root in roots if path.is_relative_to(root)), path)
    name = path.relative_to(root).as_posix()
    if path.is_dir():
        return Operand(files, prefix=f"{name}/" if root in ours else "")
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
