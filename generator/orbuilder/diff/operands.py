"""Works out what OLD and NEW name, and compiles each."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError, suggestion
from ..onnx import releases
from ..onnx.flavors import FLAVORS
from ..sources import discovery
from ..targets import Notify, Target, load_files, search_path


@dataclass(frozen=True)
class Operand:
    files: Sequence[FileDescriptorProto]
    main: str = ""
    """The file that the user named, if it was a single schema."""
    prefix: str = ""
    """What -I puts before the names of a folder's files."""
    is_release: bool = False
    one_flavor: bool = False


def load_operands(
    old: str, new: str, include: Sequence[Path], flavors: Sequence[str], notify: Notify
) -> tuple[Operand, Operand]:
    targets = [_target(text, tuple(flavors)) for text in (old, new)]
    if flavors and not any(target.onnx for target in targets):
        raise InputError(f"--flavor goes with an ONNX release, not {old} or {new}")
    folders = [Path(os.path.abspath(folder)) for folder in include]
    notes: list[str] = []
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(
            lambda this, other: _load(this, other, folders, notes.append),
            targets,
            reversed(targets),
        )
    for note in sorted(set(notes)):
        notify(note)
    return first, second


def _target(text: str, flavors: tuple[str, ...]) -> Target:
    release, _, flavor = text.rpartition(":")
    if release and not os.path.exists(text) and releases.is_release(release):
        if flavor not in FLAVORS:
            raise InputError(
                f"{text}: unknown flavour '{flavor}'{suggestion(flavor, FLAVORS)}\n"
                f"Give one of {', '.join(FLAVORS)}."
            )
        return Target(Path(), onnx=release, flavors=(flavor,))
    if not text:
        raise InputError("OLD and NEW cannot be empty")
    if releases.is_release(text):
        return Target(Path(), onnx=text, flavors=flavors)
    discovery.require_existing(Path(text))
    return Target(Path(), sources=(Path(text),))


def _load(
    target: Target, other: Target, include: Sequence[Path], notify: Notify
) -> Operand:
    if target.onnx is not None:
        files = load_files(target, notify)
        return Operand(files, is_release=True, one_flavor=len(set(target.flavors)) == 1)
    path = Path(os.path.abspath(target.sources[0]))
    if not path.is_dir() and not discovery.is_schema(path):
        return Operand(load_files(target, notify))
    roots = _roots(path, [Path(os.path.abspath(p)) for p in other.sources], include)
    files = load_files(Target(Path(), target.sources, roots), notify)
    root = next((root for root in roots if path.is_relative_to(root)), path)
    name = path.relative_to(root).as_posix()
    if path.is_dir():
        return Operand(files, prefix=f"{name}/" if root in include else "")
    return Operand(files, main=name, one_flavor=True)


def _roots(
    path: Path, others: Sequence[Path], include: Sequence[Path]
) -> tuple[Path, ...]:
    """The other operand's folders go last, where they cannot hide this one's files."""
    theirs = [
        folder
        for folder in include
        if any(other.is_relative_to(folder) for other in others)
        and not path.is_relative_to(folder)
    ]
    _, roots = search_path([path], [each for each in include if each not in theirs])
    return (*roots, *theirs)
