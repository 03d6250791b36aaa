"""Loads the Jinja templates, with a user's overrides in front of ours."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from types import MethodType
from typing import Any, NamedTuple

import jinja2
from jinja2.meta import find_referenced_templates

from ..errors import InputError, suggestion

_BUILT_IN = Path(str(files("orbuilder.templates")))
_SUFFIXES = (".j2", ".css", ".js")
# Ours name each other in full, which spares a run the time to parse them.
_OUR_REFERENCE = re.compile(r'"([\w.]+\.j2)"')


class Sources(NamedTuple):
    texts: Mapping[str, str] | None
    """By name. None if only rendering can tell, as when a name is computed."""
    overridden: bool
    """Whether any is a user's."""


class _OverrideLoader(jinja2.FileSystemLoader):
    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        try:
            return super().get_source(environment, template)
        except UnicodeDecodeError:
            place = Path(self.searchpath[0], template)
            raise InputError(f"{place}: the file is not UTF-8") from None


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Keeps our templates as Python keeps modules. Compiling is a quarter of a run."""

    def __init__(self) -> None:
        cached = importlib.util.cache_from_source(str(_BUILT_IN / "__init__.py"))
        folder, name = os.path.split(cached)
        super().__init__(folder, name.replace("__init__", "%s"))

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError):
            if not sys.dont_write_bytecode:
                super().dump_bytecode(bucket)


class _Context(jinja2.runtime.Context):
    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        # Jinja asks each function whether it wants the context, which would take a
        # sixth of a run. No method of the model does, and every macro does.
        if type(function) is jinja2.runtime.Macro:
            arguments = self.eval_ctx, *arguments
        elif type(function) is not MethodType:
            return super().call(function, *arguments, **named)
        named.pop("_block_vars", None)
        named.pop("_loop_vars", None)
        return function(*arguments, **named)


class Templates:
    """The templates of one folder of `templates/`, such as `python`."""

    def __init__(self, family: str, overrides: Path | None = None) -> None:
        ours = jinja2.FileSystemLoader(_BUILT_IN / family)
        # The prefix lets an override include or extend the template that it replaces.
        loaders = [ours, jinja2.PrefixLoader({"orbuilder": ours})]
        self._overrides = overrides
        self._sources: dict[str, Sources] = {}
        if overrides is not None:
            _require_known_names(overrides)
            folders = (overrides / family, overrides)
            loaders[:0] = (_OverrideLoader(each, "utf-8-sig") for each in folders)
        self.environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader(loaders),
            autoescape=family == "html",
            auto_reload=False,
            bytecode_cache=None if overrides else _Compiled(),
            keep_trailing_newline=True,
            lstrip_blocks=True,
            trim_blocks=True,
            undefined=jinja2.StrictUndefined,
        )
        self.environment.context_class = _Context

    def sources(self, name: str) -> Sources:
        """The template, and all that it includes, imports or extends."""
        if name not in self._sources:
            self._sources[name] = self._read_sources(name)
        return self._sources[name]

    def _read_sources(self, root: str) -> Sources:
        assert self.environment.loader is not None
        texts: dict[str, str] = {}
        overridden, complete = False, True
        names: list[str | None] = [root]
        for name in names:
            if name is None:
                complete = False
            elif name not in texts:
                try:
                    text, file, _ = self.environment.loader.get_source(
                        self.environment, name
                    )
                    texts[name] = text
                    if Path(file or "").is_relative_to(_BUILT_IN):
                        names += _OUR_REFERENCE.findall(text)
                    else:
                        overridden = True
                        names += find_referenced_templates(self.environment.parse(text))
                except jinja2.TemplateNotFound:
                    pass  # An include may allow that. If not, rendering reports it.
                except jinja2.TemplateSyntaxError:
                    complete = False
        return Sources(texts if complete else None, overridden)

    def render(self, name: str, context: Mapping[str, Any]) -> str:
        try:
            return self.environment.get_template(name).render(context)
        except Exception as error:
            if self._overrides is None or isinstance(error, InputError):
                raise
            # Jinja puts the lines of templates into the traceback.
            frames = traceback.extract_tb(error.__traceback__)
            places = [
                f"{f.filename}:{f.lineno}" for f in frames if f.filename.endswith(".j2")
            ]
            where = places[-1] if places else self._overrides
            raise InputError(f"{where}: {type(error).__name__}: {error}") from None


def _require_known_names(overrides: Path) -> None:
    """Refuse a folder that overrides nothing, which is likely a misspelt name."""
    if not overrides.is_dir():
        raise InputError(f"{overrides}: no such folder of templates")
    ours = _template_names(_BUILT_IN)
    known = ours + [name.rpartition("/")[2] for name in ours]
    found = _template_names(overrides)
    if not set(found) & set(known):
        hint = suggestion(min(found), known) if found else ""
        raise InputError(
            f"{overrides}: no file here has the name of a template{hint}\n"
            f"The templates are in {_BUILT_IN}"
        )


def _template_names(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.suffix in _SUFFIXES)
    return sorted(path.relative_to(folder).as_posix() for path in paths)
