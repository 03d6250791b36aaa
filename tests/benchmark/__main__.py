"""Runs orbuilder beside protobuf, onnx and protobuf-py, and prints the results."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmark import (
    chart,
    command_jobs,
    editing_jobs,
    generation_jobs,
    growth_jobs,
    import_job,
    message_types,
    model_jobs,
    operation_jobs,
    page,
    reading_jobs,
    results,
    scaling_jobs,
    service_jobs,
    site_job,
    weights_jobs,
)
from tests.benchmark.workspace import FULL, TINY, Workspace

GROUPS = {
    "messages": message_types.messages,
    "operations": operation_jobs.operations,
    "services": service_jobs.services,
    "graphs": reading_jobs.graphs,
    "editing": editing_jobs.editing,
    "files": model_jobs.files,
    "weights": weights_jobs.weights,
    "memory": model_jobs.memory,
    "nodes": model_jobs.nodes,
    "commands": command_jobs.commands,
    "growth": growth_jobs.loops,
    "scaling": scaling_jobs.scaling,
    "import": import_job.imports,
    "generate": generation_jobs.generate,
    "schema": generation_jobs.large_schema,
    "site": site_job.site,
}

_GUARDS = {
    "differences",
    "large_file",
    "more_memory",
    "nodes",
    "weights",
    "commands",
    "growth",
    "scaling",
    "large_site",
}
"""The tables that only guard against regressions, which the page leaves out."""


def _parse_arguments(arguments):
    parser = argparse.ArgumentParser("python -m tests.benchmark", description=__doc__)
    add, names = parser.add_argument, ", ".join(GROUPS)
    add("groups", nargs="*", metavar="GROUP", help=f"{names} (default: all)")
    add("--runs", type=int, default=5, help="keep the best of so many (default: 5)")
    add("--tiny", action="store_true", help="tiny inputs, to see that it works")
    add(
        "--write",
        type=Path,
        metavar="PAGE",
        help="rewrite these groups' tables in this page (docs/performance.md)",
    )
    add("--headline", type=Path, metavar="PAGE", help="rewrite the README's tables")
    options = parser.parse_args(arguments)
    if options.headline and (options.groups or not options.headline.is_file()):
        parser.error("--headline needs a page that exists, and all groups")
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no group is called {min(unknown)}; there are {names}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.write and not options.write.is_file():
        parser.error("--write needs a page that exists")
    conditions = page.conditions(options.runs, ["onnx", "protobuf", "protobuf-py"])
    if options.write and options.groups:
        if conditions not in options.write.read_text("utf-8"):
            parser.error("the page was measured under other conditions: run all groups")
    return options, conditions


def main(arguments=None):
    options, conditions = _parse_arguments(arguments)
    print(conditions)
    rows = []
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        space = Workspace(folder, TINY if options.tiny else FULL, options.runs)
        space.provide_protobuf_py()
        for name in dict.fromkeys(options.groups or GROUPS):
            start = time.perf_counter()
            found = list(GROUPS[name](space))
            for table, text in results.tables(found).items():
                print(f"{table}:\n\n{text}", flush=True)
            print(f"{name} took {time.perf_counter() - start:.0f} s\n", file=sys.stderr)
            rows += found
    for line in results.regressions(rows):
        print(line, file=sys.stderr)
    if options.write:
        shown = [row for row in rows if row.table not in _GUARDS]
        parts = {"conditions": conditions} | results.tables(shown)
        for name, text in parts.items():
            page.replace_between_markers(options.write, name, text)
        if graphs := [row for row in rows if row.table == "graphs"]:
            options.write.with_suffix(".svg").write_text(chart.draw(graphs), "utf-8")
    if options.headline:
        for name, text in results.headlines(rows).items():
            page.replace_between_markers(options.headline, name, text)


if __name__ == "__main__":
    main()
