"""Compares each target of the config with the same target at a git revision."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .. import config
from ..errors import InputError
from ..model.schema import Schema
from ..onnx import releases
from ..targets import Notify, Target
from . import revisions
from .changes import Change, Effect, Finding, Outcome, Reason, merged
from .compare import compare
from .modules import is_well_known
from .operands import Operand
from .pairing import Pairing
from .projects import Project, targets_in
from .revisions import Snapshot


class _Package(NamedTuple):
    """An output folder or one of its subpackages: what its targets make together."""

    folder: Path
    import_name: str
    schema: Schema
    has_stubs: bool


def compare_targets(
    against: str, exclude: Sequence[str], notify: Notify
) -> list[Outcome]:
    revision, path = revisions.parts(against)
    if not revision or path is not None:
        raise InputError(f"--against {against}: write git:REV, such as git:main")
    file = config.nearest_with_settings()
    if file is None:
        raise InputError(
            f"--against needs a pyproject.toml with {config.HEADER}; without one, give"
            " two operands, such as git:main:protos protos"
        )
    targets = config.read_targets(file)
    notes: list[str] = []
    with revisions.snapshot(against, file.parent) as snapshot:
        former = targets_in(snapshot, file) or _from_moved_configs(targets, snapshot)
        if not former:
            notes.append(f"{against} has no targets in {file}, so today's are used")
            former = list(_as_far_as_they_existed(targets, snapshot))
        former = [each.excluding(exclude, Path()) for each in former]
        old = list(_packages(Project(former, notes.append, snapshot)))
    targets = [each.excluding(exclude, Path()) for each in targets]
    new = list(_packages(Project(targets, notes.append)))
    for note in dict.fromkeys(map(snapshot.spoken, notes)):
        notify(note)
    pairing = (
        Pairing(old, new)
        .by(lambda each: each.folder)
        .by(lambda each: each.import_name)
        .by_overlap(_own_names)
    )
    return [_outcome(*pair, file.parent.resolve()) for pair in pairing]


def _from_moved_configs(targets: Sequence[Target], snapshot: Snapshot) -> list[Target]:
    """The targets of each config that has gone since, and shared an output's name."""
    names = {each.output.name for each in targets}
    found = []
    for file in snapshot.files_named("pyproject.toml"):
        if not (file.is_file() and config.has_settings(file)):
            former = targets_in(snapshot, file) or []
            if names.intersection(each.output.name for each in former):
                found += former
    return found


def _as_far_as_they_existed(
    targets: Sequence[Target], snapshot: Snapshot
) -> Iterator[Target]:
    def is_new(path: Path) -> bool:
        """What git ignores may be old, so its past must be read or refused."""
        is_missing = snapshot.holds(path) and not snapshot.find_release(path)
        return is_missing and not snapshot.repository.ignores(path)

    for target in targets:
        sources = tuple(each for each in target.sources if not is_new(each))
        onnx = target.onnx
        if onnx and not releases.is_keyword(onnx) and is_new(Path(onnx)):
            onnx = None
        if sources or onnx or target.pb2:
            yield replace(target, sources=sources, onnx=onnx)


def _packages(project: Project) -> Iterator[_Package]:
    for output, targets in project.outputs.items():
        for schema in project.schemas(output):
            yield _Package(
                output.joinpath(*schema.subpackage.split(".")),
                project.import_name(output, schema.subpackage),
                schema,
                any(target.grpc for target in targets),
            )


def _own_names(package: _Package) -> list[str]:
    return [
        f"{file.package}.{each.name}"
        for file in package.schema.files
        if file.name not in package.schema.externs and not is_well_known(file.name)
        for group in (file.message_type, file.enum_type, file.service)
        for each in group
    ]


def _outcome(old: _Package | None, new: _Package | None, home: Path) -> Outcome:
    was, now = (
        Path(os.path.relpath(each.folder, home)).as_posix() if each else None
        for each in (old, new)
    )
    before, after = _operand(old), _operand(new)
    changes = [] if before == after else compare(before, after)
    return Outcome(
        was, now, [*(_of_settings(old, new) if old and new else ()), *changes]
    )


def _operand(package: _Package | None) -> Operand:
    if package is None:
        return Operand([])
    externs = package.schema.externs
    lenders = {file: f"{each.package}.{each.module}" for file, each in externs.items()}
    return Operand(package.schema.files, borrowed=lenders)


def _of_settings(old: _Package, new: _Package) -> list[Change]:
    """What the config alone takes away from the programs that import the package."""
    lost = {}
    name = old.import_name
    if old.folder != new.folder and name != new.import_name:
        lost[f"is now imported as {new.import_name}"] = [name]
    if old.has_stubs and not new.has_stubs:
        files = (file for file in old.schema.files if file.service)
        stubs = [f"{each.name}Grpc" for file in files for each in file.service]
        lost["its gRPC stubs are no longer generated"] = stubs
    return merged(
        Finding("changed", "module", name, name, [Reason(text)], [Effect.lost(module)])
        for text, modules in lost.items()
        for module in modules
    )
