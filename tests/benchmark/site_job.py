"""Reference sites: for many releases, and for a large schema."""

import functools
import shutil

from tests.benchmark.large_site_job import large_site
from tests.benchmark.measuring import best_times
from tests.benchmark.results import Row, megabytes, seconds
from tests.benchmark.workspace import FULL


def _size(paths):
    return sum(path.stat().st_size for path in paths if path.is_file())


def site(space):
    yield from _releases(space)
    yield from large_site(space)


def _releases(space):
    """One site for every ONNX release, beside that of the newest alone."""
    output = space.folder / "site"
    tidy = functools.partial(shutil.rmtree, output)
    command = "-m", "orbuilder", "docs", "--flavor", "ml", "-o", output
    one, whole = "--onnx=latest", ["--onnx=all"]
    if space.sizes != FULL:
        one, whole = "--onnx=1.0", ["--onnx=1.0", "--onnx=1.3"]
    calls = {
        "Newest release": functools.partial(space.python, *command, one),
        "Every release": functools.partial(space.python, *command, *whole),
    }
    sizes, indexes, pages = {}, {}, {}
    for name, call in calls.items():
        call()
        sizes[name] = _size(output.rglob("*"))
        indexes[name] = _size([output / "assets" / "index.js"])
        pages[name] = len(list(output.rglob("*.html")))
        tidy()
    times = best_times(calls, space.runs, tidy)
    input = f"{pages['Newest release']:,} and {pages['Every release']:,} pages"
    for title, figures, unit in [
        ("Time to build", times, seconds),
        ("Size", sizes, megabytes),
        ("Size of the search index", indexes, megabytes),
    ]:
        ratio = figures["Every release"] / figures["Newest release"]
        yield Row("site", title, input, ratio, figures, unit)
