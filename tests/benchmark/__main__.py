"""Runs orbuilder, onnx and protobuf-py side by side, and prints the results."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.benchmark import (
    chart,
    generation_jobs,
    import_job,
    model_jobs,
    page,
    results,
    scaling_jobs,
    site_job,
)
from tests.benchmark.workspace import FULL, TINY, Workspace

JOBS = {
    "parse": model_jobs.parse,
    "load": model_jobs.load,
    "rename": model_jobs.rename,
    "save": model_jobs.save,
    "build": model_jobs.build,
    "walk": model_jobs.walk,
    "import": import_job.imports,
    "scaling": scaling_jobs.scaling,
    "loops": scaling_jobs.loops,
    "generate": generation_jobs.generate,
    "site": site_job.site,
}


def _parse_arguments(arguments):
    parser = argparse.ArgumentParser("python -m tests.benchmark", description=__doc__)
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", help=f"{', '.join(JOBS)} (default: all)")
    add("--runs", type=int, default=5, help="keep the best of so many (default: 5)")
    add("--tiny", action="store_true", help="tiny inputs, to see that it works")
    add(
        "--write",
        type=Path,
        metavar="PAGE",
        help="rewrite the tables in this page (docs/performance.md), and its chart",
    )
    options = parser.parse_args(arguments)
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"no job is called {min(unknown)}; there are {', '.join(JOBS)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.write and (options.jobs or not options.write.is_file()):
        parser.error("--write needs a page that exists, and all the jobs")
    return options


def main(arguments=None):
    options = _parse_arguments(arguments)
    rows = []
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        space = Workspace(folder, TINY if options.tiny else FULL, options.runs)
        space.provide_protobuf_py()
        for name in dict.fromkeys(options.jobs or JOBS):
            print(f"running {name}", file=sys.stderr)
            rows += JOBS[name](space)
    conditions = page.conditions(options.runs, ["onnx", "protobuf", "protobuf-py"])
    text = f"{conditions}\n{results.tables(rows)}"
    print(text, end="")
    if options.write:
        page.replace_between_markers(options.write, "benchmark", text)
        options.write.with_suffix(".svg").write_text(chart.draw(rows), "utf-8")


if __name__ == "__main__":
    main()
