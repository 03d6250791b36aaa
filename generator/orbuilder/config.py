"""Reads the targets in `[tool.orbuilder]`."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from .errors import InputError, suggestion
from .onnx import releases
from .onnx.flavors import FLAVORS
from .targets import Target

_LISTS = ("sources", "include", "flavors")
_STRINGS = ("output", "onnx", "subpackage", "templates")
_HEADER = "[[tool.orbuilder.targets]]"


def nearest_pyproject() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "pyproject.toml").is_file():
            return Path(os.path.relpath(folder / "pyproject.toml"))
    raise InputError(
        "nothing to do: name a SOURCE or an --onnx release, or add"
        f" {_HEADER} to a pyproject.toml"
    )


def read_targets(path: Path) -> list[Target]:
    """Paths in the file are relative to its folder."""
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
        return [_target(table, path.parent) for table in _tables(document)]
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not UTF-8; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def _tables(document: dict[str, Any]) -> list[dict[str, Any]]:
    tools = document.get("tool")
    tools = tools if isinstance(tools, dict) else {}
    if not isinstance(tools.get("orbuilder"), dict):
        for name in tools:
            if name != "orbuilder" and (hint := suggestion(name, ["orbuilder"])):
                raise InputError(f"unknown tool '{name}' in [tool]{hint}")
        raise InputError(f"there is no {_HEADER}, and no SOURCE was named")
    for key in tools["orbuilder"]:
        if key in _LISTS + _STRINGS:
            raise InputError(f"the key '{key}' belongs under {_HEADER}")
        _require_known("key", key, ("targets", *_LISTS, *_STRINGS))
    tables = tools["orbuilder"].get("targets")
    if not (isinstance(tables, list) and set(map(type, tables)) == {dict}):
        raise InputError(f"expected one or more {_HEADER} tables")
    return tables


def _target(table: dict[str, Any], folder: Path) -> Target:
    for key, value in table.items():
        _require_known("key", key, _LISTS + _STRINGS)
        if key in _STRINGS and not isinstance(value, str):
            raise InputError(f"'{key}' must be a string, not {value!r}")
        if key in _LISTS and not (
            isinstance(value, list) and all(isinstance(item, str) for item in value)
        ):
            raise InputError(f"'{key}' must be a list of strings, not {value!r}")
        if "\0" in "".join(value):
            raise InputError(f"'{key}' holds a NUL character: {value!r}")
    if not table.get("output"):
        raise InputError("a target has no 'output'")
    if not table.get("sources") and "onnx" not in table:
        raise InputError("a target needs 'sources' or 'onnx'")
    if table.get("flavors") and "onnx" not in table:
        raise InputError("'flavors' goes with 'onnx'")
    for flavor in table.get("flavors", ()):
        _require_known("flavor", flavor, FLAVORS)
    subpackage = table.get("subpackage", "")
    if subpackage and not all(part.isidentifier() for part in subpackage.split(".")):
        raise InputError(f"'subpackage' must be a Python name, not {subpackage!r}")
    onnx = table.get("onnx")
    if onnx and not releases.is_keyword(onnx):
        # Joined as text: a Path would turn the folder "./latest" into the keyword.
        onnx = os.path.join(folder, onnx)
    return Target(
        output=folder / table["output"],
        sources=tuple(folder / each for each in table.get("sources", ())),
        include=tuple(folder / each for each in table.get("include", ())),
        onnx=onnx,
        flavors=tuple(table.get("flavors", ())),
        subpackage=subpackage,
        templates=folder / table["templates"] if "templates" in table else None,
    )


def _require_known(kind: str, word: str, choices: Collection[str]) -> None:
    if word not in choices:
        hint = suggestion(word, choices) or f"; expected one of {', '.join(choices)}"
        raise InputError(f"unknown {kind} '{word}'{hint}")
