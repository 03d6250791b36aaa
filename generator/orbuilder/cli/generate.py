"""`orbuilder generate`."""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..model.schema import Schema
from ..output import stamp
from ..targets import Target, load_schemas
from . import console, options
from .publish import publish
from .renames import renames


def register(add_parser: options.AddParser) -> None:
    summary = "write Python bindings for schemas and all that they import"
    parser = add_parser("generate", help=summary, description=summary)
    options.add_source_options(parser)
    parser.add_argument(
        "--grpc", action="store_true", help="also write stubs for each service"
    )
    parser.add_argument(
        "--watch", action="store_true", help="run again whenever a source changes"
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    if options.uses_config(arguments) and arguments.output is not None:
        raise InputError("-o goes with a SOURCE, --pb2 or --onnx")
    if not arguments.watch:
        return _generate(options.targets_of(arguments), arguments)
    from .watch import watch

    watch(arguments, lambda targets: _generate(targets, arguments))
    return 0


def _generate(targets: Sequence[Target], arguments: argparse.Namespace) -> int:
    by_output: dict[Path, list[Target]] = defaultdict(list)
    for target in targets:
        by_output[target.output.resolve()].append(target)
    outputs: dict[Path, dict[str, str]] = {}
    schemas: dict[Path, list[Schema]] = {}
    started: set[Path] = set()

    def files_of(group: Sequence[Target]) -> dict[str, str]:
        """On demand, since one output may be the extern of another."""
        output = group[0].output
        if output not in outputs:
            if output in started:
                raise InputError(f"{output} is an extern of one of its own externs")
            started.add(output)
            console.progress(f"compiling the schemas for {output}")
            schemas[output] = load_schemas(group, console.note, run)
            outputs[output] = _render(group, schemas[output], arguments.grpc)
        return outputs[output]

    run = {folder: partial(files_of, group) for folder, group in by_output.items()}
    for render in run.values():
        render()
    return publish(
        outputs,
        check=arguments.check,
        explain=lambda root, changes: renames(root, schemas[root], changes),
    )


def _render(
    targets: Sequence[Target], schemas: Sequence[Schema], grpc: bool
) -> dict[str, str]:
    """The files of one output folder."""
    from ..pipeline import render_bindings

    templates = {target.templates for target in targets}
    if len(templates) > 1:
        raise InputError(f"the targets for {targets[0].output} differ in 'templates'")
    return render_bindings(
        schemas,
        templates.pop(),
        lambda number, total, path: console.progress(f"[{number}/{total}] {path}"),
        grpc=grpc or any(target.grpc for target in targets),
        existing=partial(stamp.unstamped, targets[0].output),
    )
