"""Turns templates into formatted files, and renders no module that is there already."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import digests, formatting, literals
from .environment import Templates

HEADER = """\
# flake8: noqa
# fmt: off
# isort: skip_file
# mypy: ignore-errors
# pylint: skip-file
# ruff: noqa: PGH004
"""
"""Tells a project's tools to leave a generated file alone. ruff obeys the first two."""

Existing = Callable[[str], str | None]
"""What the output folder has at a path, without its stamp."""

Progress = Callable[[int, int, str], None]
"""Is told the number of the module that is next, how many there are, and its path."""

_BYTES_FOR_A_PROCESS = 50_000
"""Of descriptors, which take about as long to render as a process takes to start."""
_WHOLE_BLACK = 20
"""How many times longer a module takes if black formats all of it."""


class Job(NamedTuple):
    """A module to render. The template sees nothing but `context(*arguments)`."""

    path: str
    template: str
    context: Callable[..., Mapping[str, Any]]
    arguments: tuple[object, ...]
    size: int


class Renderer:
    def __init__(self, overrides: Path | None = None) -> None:
        self._overrides = overrides
        self._templates = Templates("python", overrides)
        self._templates.environment.filters.update(
            descriptor_lines=literals.descriptor_lines,
            nested=literals.nested,
            string=literals.string,
        )
        self._tools: dict[str, str | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, (self._overrides,)

    def is_overridden(self, template: str) -> bool:
        """Whether a user's template has a part in what this one writes."""
        return bool(self._overrides and self._templates.sources(template).overridden)

    def render(self, template: str, path: str, context: Mapping[str, Any]) -> str:
        source = self._templates.render(template, context)
        if self.is_overridden(template):
            return formatting.format_whole(source, path)
        return formatting.format_overflow(source)

    def modules(
        self, jobs: Sequence[Job], existing: Existing, progress: Progress
    ) -> dict[str, str]:
        """Each job's text by its path, in their order."""
        kept = {job.path: self._kept(job, existing(job.path)) for job in jobs}
        texts = {}
        with self._rendering([job for job in jobs if not kept[job.path]]) as rendered:
            for number, job in enumerate(jobs, 1):
                progress(number, len(jobs), job.path)
                texts[job.path] = kept[job.path] or next(rendered)
        return texts

    def _kept(self, job: Job, text: str | None) -> str | None:
        inputs = text and self._inputs(job)
        return text if text and inputs and digests.is_current(inputs, text) else None

    def _inputs(self, job: Job) -> str | None:
        if job.template not in self._tools:
            texts = self._templates.sources(job.template).texts
            self._tools[job.template] = digests.tools(texts) if texts else None
        tools = self._tools[job.template]
        return tools and digests.digest([tools, job.arguments])

    def _rendering(
        self, jobs: Sequence[Job]
    ) -> contextlib.AbstractContextManager[Iterator[str]]:
        work = sum(
            job.size * (_WHOLE_BLACK if self.is_overridden(job.template) else 1)
            for job in jobs
        )
        if (wanted := min(len(jobs), work // _BYTES_FOR_A_PROCESS)) > 1:
            from . import workers

            if (count := min(wanted, workers.cores())) > 1:
                return workers.mapped(self._module, jobs, count)
        return contextlib.nullcontext(map(self._module, jobs))

    def _module(self, job: Job) -> str:
        inputs = self._inputs(job)
        text = HEADER + self.render(job.template, job.path, job.context(*job.arguments))
        return digests.with_line(inputs, text) if inputs else text


def with_headers(files: Mapping[str, str]) -> dict[str, str]:
    return {path: HEADER + text for path, text in files.items()}
