"""`generate --watch`: runs again when a schema, a template or the config changes."""

from __future__ import annotations

import argparse
import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import watchfiles

from .. import config
from ..errors import InputError
from ..externs.finding import Finder
from ..onnx import releases
from ..runtime_files import CONTENTS
from ..sources.discovery import is_schema
from ..targets import Target, search_path
from . import console, options

_POLL_MILLISECONDS = 200

_Event = tuple[watchfiles.Change, str]


def watch(
    arguments: argparse.Namespace, generate: Callable[[Sequence[Target]], object]
) -> None:
    """Until interrupted. A failed run is reported, and the last bindings stay."""
    if options.STANDARD_INPUT in arguments.sources:
        raise InputError("--watch cannot read standard input again; name a file")
    targets = options.targets_of(arguments)
    settings = [config.nearest_pyproject()] if options.uses_config(arguments) else []
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            watched = _inputs(targets, settings)
            # Folders, because an editor saves a file by replacing it.
            folders = set(map(_nearest_folder, watched)) or {Path.cwd()}
            # The first run waits for the watcher's first tick, so no edit is missed.
            for tick, changed in enumerate(_watcher(watched, folders)):
                if tick and not changed:
                    continue
                if any(_is_removal(each, folders) for each in changed):
                    # A watch ends with its folder, even if another takes the name.
                    break
                try:
                    targets = options.targets_of(arguments)
                    generate(targets)
                except (InputError, OSError) as error:
                    console.error(error)
                if _inputs(targets, settings) != watched:
                    break
                console.note("watching for changes; press Ctrl-C to stop")


def _inputs(targets: Sequence[Target], settings: Sequence[Path]) -> set[Path]:
    paths = set(settings)
    for target in targets:
        paths.update(target.sources, target.include, filter(None, [target.templates]))
        with contextlib.suppress(InputError, OSError):
            paths.update(search_path(target).roots)
        if target.onnx is not None:
            with contextlib.suppress(InputError):
                paths.add(releases.locate(target.onnx))
        for name in target.extern:
            with contextlib.suppress(InputError):
                paths.add(Finder(target.output).locate(name)[0] / CONTENTS)
    return {path.resolve() for path in paths}


def _nearest_folder(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.is_dir())


def _is_removal(event: _Event, folders: set[Path]) -> bool:
    change, name = event
    return change is not watchfiles.Change.added and Path(name) in folders


def _watcher(paths: set[Path], folders: set[Path]) -> Iterator[set[_Event]]:
    def matters(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        moved_folder = not path.suffix and change is not watchfiles.Change.modified
        # Not what git or Python writes in a folder of its own.
        visible = any(
            not any(p.startswith((".", "__")) for p in path.relative_to(folder).parts)
            for folder in filter(path.is_relative_to, folders)
        )
        return (
            path in paths
            or path in folders
            or (visible and (is_schema(path) or path.suffix == ".j2" or moved_folder))
        )

    return watchfiles.watch(
        *folders,
        watch_filter=matters,
        rust_timeout=_POLL_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
