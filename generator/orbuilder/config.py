"""Reads the targets in `[tool.orbuilder]`."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from .errors import InputError, suggestion
from .onnx import releases
from .onnx.flavors import FLAVORS
from .targets import Target, for_releases

_LISTS = ("sources", "include", "onnx", "flavors", "extern", "exclude", "pb2")
_STRINGS = ("output", "subpackage", "templates")
_SWITCHES = ("grpc",)
_KEYS = _LISTS + _STRINGS + _SWITCHES
HEADER = "[[tool.orbuilder.targets]]"


def pyprojects(folder: Path) -> list[Path]:
    """Where a config may be, nearest first."""
    folders = folder, *folder.parents
    return [Path(os.path.relpath(each / "pyproject.toml")) for each in folders]


def _existing() -> Iterator[Path]:
    return filter(Path.is_file, pyprojects(Path.cwd()))


def nearest_with_settings() -> Path | None:
    """Each package of a monorepo has a pyproject.toml of its own, without any."""
    return next(filter(has_settings, _existing()), None)


def nearest_pyproject() -> Path:
    """The nearest with settings, or else the one that they belong in."""
    found = nearest_with_settings() or next(_existing(), None)
    if found is None:
        raise InputError(
            "nothing to do: name a SOURCE or an --onnx release, or add"
            f" {HEADER} to a pyproject.toml"
        )
    return found


def has_settings(path: Path) -> bool:
    """Mistaken ones count, so that they are reported and not passed by."""
    try:
        tools = _tools(path)
    except InputError:
        return b"orbuilder" in path.read_bytes().replace(b"\0", b"")
    return bool(tools.get("orbuilder")) or any(
        isinstance(table, dict) and "targets" in table and _hint_at_ours(name)
        for name, table in tools.items()
    )


def read_targets(path: Path, folder: Path | None = None) -> list[Target]:
    """Paths in the file are relative to `folder`, which by default is its own."""
    try:
        tables = _tables(_tools(path))
        return [e for table in tables for e in _targets(table, folder or path.parent)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _tools(path: Path) -> dict[str, Any]:
    try:
        tools = tomllib.loads(path.read_text("utf-8-sig")).get("tool")
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)) from None
    return tools if isinstance(tools, dict) else {}


def _hint_at_ours(tool: str) -> str:
    return "" if tool == "orbuilder" else suggestion(tool, ["orbuilder"])


def _tables(tools: dict[str, Any]) -> list[dict[str, Any]]:
    if not isinstance(tools.get("orbuilder"), dict):
        for name in tools:
            if hint := _hint_at_ours(name):
                raise InputError(f"unknown tool '{name}' in [tool]{hint}")
        raise InputError(f"there is no {HEADER}, and no SOURCE was named")
    for key in tools["orbuilder"]:
        if key in _KEYS:
            raise InputError(f"the key '{key}' belongs under {HEADER}")
        _require_known("key", key, ("targets", *_KEYS))
    tables = tools["orbuilder"].get("targets")
    if not (isinstance(tables, list) and set(map(type, tables)) == {dict}):
        raise InputError(f"expected one or more {HEADER} tables")
    return tables


def _targets(table: dict[str, Any], folder: Path) -> list[Target]:
    if "onnx" in table and not isinstance(table["onnx"], list):
        if not isinstance(onnx := table["onnx"], str):
            raise InputError(f"'onnx' must be a string, not {onnx!r}")
        table = table | {"onnx": [onnx]}
    for key, value in table.items():
        _require_known("key", key, _KEYS)
        if key in _STRINGS and not isinstance(value, str):
            raise InputError(f"'{key}' must be a string, not {value!r}")
        if key in _LISTS and not (
            isinstance(value, list) and all(isinstance(item, str) for item in value)
        ):
            raise InputError(f"'{key}' must be a list of strings, not {value!r}")
        if key in _SWITCHES:
            if not isinstance(value, bool):
                raise InputError(f"'{key}' must be true or false, not {value!r}")
        elif "\0" in "".join(value):
            raise InputError(f"'{key}' holds a NUL character: {value!r}")
    if not table.get("output"):
        raise InputError("a target has no 'output'")
    if not any(map(table.get, ("sources", "onnx", "pb2"))):
        raise InputError("a target needs 'sources', 'onnx' or 'pb2'")
    if table.get("flavors") and not table.get("onnx"):
        raise InputError("'flavors' goes with 'onnx'")
    for flavor in table.get("flavors", ()):
        _require_known("flavor", flavor, FLAVORS)
    subpackage = table.get("subpackage", "")
    if subpackage and not all(part.isidentifier() for part in subpackage.split(".")):
        raise InputError(f"'subpackage' must be a Python name, not {subpackage!r}")
    target = Target(
        output=folder / table["output"],
        sources=tuple(folder / each for each in table.get("sources", ())),
        include=tuple(folder / each for each in table.get("include", ())),
        flavors=tuple(table.get("flavors", ())),
        subpackage=subpackage,
        templates=folder / table["templates"] if "templates" in table else None,
        grpc=table.get("grpc", False),
        extern=tuple(table.get("extern", ())),
        pb2=tuple(table.get("pb2", ())),
        home=folder,
    ).excluding(table.get("exclude", ()), folder)
    return for_releases(target, [_release(r, folder) for r in table.get("onnx", ())])


def _release(text: str, folder: Path) -> str:
    is_name = releases.is_keyword(text) and not releases.is_folder_of_onnx(text, folder)
    # Joined as text: a Path would turn the folder "./latest" into the keyword.
    return text if is_name or not text else os.path.join(folder, text)


def _require_known(kind: str, word: str, choices: Collection[str]) -> None:
    if word not in choices:
        hint = suggestion(word, choices) or f"; expected one of {', '.join(choices)}"
        raise InputError(f"unknown {kind} '{word}'{hint}")
