"""`orbuilder docs`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..targets import Target, load_schemas
from . import console, options
from .publish import publish


def register(add_parser: options.AddParser) -> None:
    summary = "write a static reference site for the bindings that generate writes"
    epilog = "--onnx all takes every bundled release, by default in the flavour ml."
    parser = add_parser("docs", help=summary, description=summary, epilog=epilog)
    options.add_source_options(parser)
    parser.add_argument(
        "--package",
        metavar="NAME",
        help="the name by which programs import the bindings, for the import lines",
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from ..model.build import build_package
    from ..onnx_site import reference
    from ..site.pages import render_site
    from ..site.scope import Imports, in_one_package

    if arguments.output is None:
        raise InputError("say where to write with -o DIR")
    if is_all := reference.wants_all(arguments.onnx):
        arguments.onnx = reference.all_releases(arguments.onnx)
    given = options.targets_of(arguments)
    imports = Imports(given, arguments.package, options.uses_config(arguments))
    targets = in_one_package(given)
    if is_all:
        targets = list(reference.in_flavors_at_hand(targets))
    templates = _templates(targets)
    console.progress("compiling the schemas")
    package = build_package(load_schemas(targets, console.note), mark="")
    about = reference.background(package, targets, templates, is_all)
    files = render_site(
        imports.with_externs(package), about, imports, templates, console.progress
    )
    return publish({arguments.output: files}, check=arguments.check)


def _templates(targets: Sequence[Target]) -> Path | None:
    folders = {t.templates.resolve(): t.templates for t in targets if t.templates}
    found = list(folders.values())
    if len(found) > 1:
        # Targets may well differ in their templates for Python.
        found = [folder for folder in found if any(folder.rglob("*.html.j2"))]
    if len(found) > 1:
        raise InputError(
            f"{found[0]} and {found[1]} both have templates for the site;"
            " choose one with --templates"
        )
    return found[0] if found else None
