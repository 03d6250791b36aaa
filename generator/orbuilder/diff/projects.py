"""The targets of a config, as they are on the disk or as they were at a revision."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from .. import config
from ..errors import InputError
from ..externs.finding import Finder
from ..externs.selection import Externs
from ..model.schema import Schema
from ..onnx import releases
from ..targets import Notify, Target, load_schemas
from .revisions import Snapshot


class Project:
    """An extern that is one of the targets comes from its sources, not its output."""

    def __init__(
        self,
        targets: Sequence[Target],
        notify: Notify,
        snapshot: Snapshot | None = None,
    ) -> None:
        self.outputs = _by_output(targets)
        self._known = dict(self.outputs)
        """Those, and the externs that other configs of the revision generate."""
        if snapshot:
            pending = list(targets)
            for target in pending:
                for output, found in _lenders(snapshot, target, notify):
                    if output not in self._known:
                        self._known[output] = found
                        pending += found
        self._notify, self._snapshot = notify, snapshot
        self._schemas: dict[Path, list[Schema]] = {}
        self._started: set[Path] = set()
        self._files: dict[Path, dict[str, str]] = {}
        self._run = {each: partial(self._rendered, each) for each in self._known}

    def schemas(self, output: Path) -> list[Schema]:
        """One for each subpackage of that output."""
        if output not in self._schemas:
            targets = self._known[output]
            if output in self._started:
                name = targets[0].output
                raise InputError(f"{name} is an extern of one of its own externs")
            self._started.add(output)
            if self._snapshot:
                targets = [self._in_snapshot(self._snapshot, each) for each in targets]
            self._schemas[output] = load_schemas(targets, self._notify, self._run)
        return self._schemas[output]

    def targets_at(self, paths: Sequence[Path]) -> list[Target]:
        return [
            target
            for targets in self.outputs.values()
            for target in targets
            if any(overlaps(source, paths) for source in target.sources)
        ]

    def folders(self, paths: Iterable[Path]) -> list[Path]:
        """Those of the paths that are folders, on the disk or in the revision."""
        is_folder = self._snapshot.knows_folder if self._snapshot else Path.is_dir
        return list(filter(is_folder, paths))

    def externs(self, targets: Sequence[Target], first: Sequence[str]) -> Externs:
        """Those named `first`, and then those of the targets' outputs."""
        outputs = list(dict.fromkeys(each.output.resolve() for each in targets))
        names = [n for o in outputs for each in self.outputs[o] for n in each.extern]
        only = outputs[0] if len(outputs) == 1 else None
        return Externs([*first, *names], Finder(only, self._run if targets else None))

    def import_name(self, output: Path, subpackage: str) -> str:
        """Each folder above the output that is a package adds its name."""
        exists = self._snapshot.tracks if self._snapshot else Path.is_file
        name = f"{output.name}.{subpackage}".rstrip(".")
        for folder in output.parents:
            if not exists(folder / "__init__.py"):
                break
            name = f"{folder.name}.{name}"
        return name

    def _rendered(self, output: Path) -> dict[str, str]:
        from ..pipeline import render_bindings  # Slow to import.

        if output not in self._files:
            grpc = any(target.grpc for target in self._known[output])
            self._files[output] = render_bindings(self.schemas(output), grpc=grpc)
        return self._files[output]

    def _in_snapshot(self, snapshot: Snapshot, target: Target) -> Target:
        sources = [_required(snapshot, each, snapshot.find) for each in target.sources]
        if target.pb2:
            self._notify(
                f"'pb2' does not say which schemas {snapshot.name} had, so today's are"
                " taken"
            )
        onnx = target.onnx
        if onnx in ("installed", "latest"):
            self._notify(
                f'onnx = "{onnx}" does not say which release {snapshot.name} had, so'
                " today's is taken; give a number to have an upgrade compared"
            )
        elif onnx and not releases.is_keyword(onnx):
            onnx = str(_required(snapshot, Path(onnx), snapshot.find_release))
        return snapshot.placed(
            replace(target, sources=(*sources,), onnx=onnx), self._notify
        )


def overlaps(source: Path, paths: Sequence[Path]) -> bool:
    """Whether it holds one of those absolute paths, or lies in one."""
    source = Path(os.path.abspath(source))
    return any(p.is_relative_to(source) or source.is_relative_to(p) for p in paths)


def targets_in(snapshot: Snapshot, file: Path) -> list[Target] | None:
    """What the revision has in that config, with paths as they would be on the disk."""
    copy = snapshot.find(file)
    if copy and config.has_settings(copy):
        return config.read_targets(copy, file.parent)
    return None


def nearest_project(notify: Notify, snapshot: Snapshot | None = None) -> Project:
    """That of the revision or else today's, or one without targets."""
    if snapshot:
        for file in config.pyprojects(Path.cwd()):
            if targets := targets_in(snapshot, file):
                return Project(targets, notify, snapshot)
    today = config.nearest_with_settings()
    return Project(config.read_targets(today) if today else [], notify, snapshot)


def _by_output(targets: Iterable[Target]) -> dict[Path, list[Target]]:
    found = defaultdict(list)
    for target in targets:
        found[target.output.resolve()].append(target)
    return dict(found)


def _lenders(
    snapshot: Snapshot, target: Target, notify: Notify
) -> Iterator[tuple[Path, list[Target]]]:
    """The folder of each extern that the revision has targets for, with those."""
    for name in target.extern:
        # Finding it is reported when it is needed. Without targets, today's serves.
        with contextlib.suppress(InputError):
            folder, _ = Finder(target.output).locate(name)
            for file in config.pyprojects(folder):
                if found := _by_output(targets_in(snapshot, file) or ()).get(folder):
                    yield folder, found
                    break
            else:
                if snapshot.tracks(folder / "__init__.py"):
                    notify(
                        f"{snapshot.name} has no target for the extern {name}, so"
                        " today's is taken; add one to have its changes compared"
                    )


def _required(
    snapshot: Snapshot, source: Path, find: Callable[[Path], Path | None]
) -> Path:
    if copy := find(source):
        return copy
    why = (
        "has no schema there" if snapshot.holds(source) else "is of another repository"
    )
    raise InputError(
        f"{source}: its past cannot be read, because {snapshot.name} {why}"
    )
