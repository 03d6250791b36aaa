"""One reference site for every ONNX release, beside that of the newest alone.

The newest has about a tenth of the pages.
"""

import functools
import shutil

from tests.benchmark.measuring import best_times
from tests.benchmark.results import SCALING, Row
from tests.benchmark.workspace import FULL


def _size(paths):
    return sum(path.stat().st_size for path in paths if path.is_file())


def site(space):
    output = space.folder / "site"
    tidy = functools.partial(shutil.rmtree, output)
    command = "-m", "orbuilder", "docs", "--flavor", "ml", "-o", output
    whole = ["--onnx=all"] if space.sizes == FULL else ["--onnx=1.0", "--onnx=1.3"]
    calls = {
        "A tenth": functools.partial(space.python, *command, "--onnx=latest"),
        "Whole": functools.partial(space.python, *command, *whole),
    }
    sizes, indexes, pages = {}, {}, {}
    for name, call in calls.items():
        call()
        sizes[name] = _size(output.rglob("*"))
        indexes[name] = _size([output / "assets" / "index.js"])
        pages[name] = len(list(output.rglob("*.html")))
        tidy()
    times = best_times(calls, space.runs, tidy)
    input = f"ONNX releases, {pages['Whole']:,} pages (a tenth: {pages['A tenth']:,})"
    for title, figures, kind in [
        ("Reference site", times, "time"),
        ("Reference site: size", sizes, "file"),
        ("Reference site: search index", indexes, "file"),
    ]:
        ratio = figures["Whole"] / figures["A tenth"]
        yield Row(SCALING, title, input, figures, kind, ratio)
