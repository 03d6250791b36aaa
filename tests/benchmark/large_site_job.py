"""The reference site of Envoy's API, beside that of a tenth of it, in CPU time."""

import itertools
import os
import shutil
import sys

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from tests.benchmark import envoy
from tests.benchmark.results import megabytes, seconds, tenfold
from tests.site.browsers import chromium

_QUERY = "getAll"
"""Every site has it, and its first letters match most of any site."""
_PAINTED = (
    "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
)


def _declarations(messages):
    """Without the entry that protoc makes up for each map, which no page shows."""
    declared = (each for each in messages if not each.options.map_entry)
    return sum(1 + len(m.field) + _declarations(m.nested_type) for m in declared)


def _tenth(files):
    """The first files that hold a tenth of the messages and fields. Imports lead."""
    totals = list(itertools.accumulate(_declarations(f.message_type) for f in files))
    last = min(range(len(files)), key=lambda at: abs(10 * totals[at] - totals[-1]))
    return files[: last + 1]


def _build(space, files, output):
    source = output.with_suffix(".binpb")
    source.write_bytes(FileDescriptorSet(file=files).SerializeToString())
    before = os.times()
    space.python("-m", "orbuilder", "docs", source, "-o", output)
    after = os.times()
    start, end = (t.children_user + t.children_system for t in (before, after))
    return end - start


class _Reader:
    """Times the main thread of one tab, until what it was asked for is painted."""

    def __init__(self, browser, site):
        self._site, self._page = site, browser.new_page()
        self._open(site / "runtime" / "index.html")
        self._session = self._page.context.new_cdp_session(self._page)

    def _time(self, action, argument):
        self._page.evaluate(_PAINTED)
        # The clock starts from zero here, and again when another page opens.
        self._session.send("Performance.enable")
        action(argument)
        self._page.evaluate(_PAINTED)
        metrics = self._session.send("Performance.getMetrics")["metrics"]
        self._session.send("Performance.disable")
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    def _open(self, path):
        self._page.goto(path.as_uri())

    def _search(self, text):
        self._page.locator("#search-input").fill(text)
        self._page.locator("#search-result-0").wait_for()

    def figures(self, typical, largest):
        home = self._site / "index.html"
        keys = itertools.accumulate(_QUERY)
        return {
            "Open the home page": self._time(self._open, home),
            "Open the largest page": self._time(self._open, largest),
            "Open the median page": self._time(self._open, typical),
            "First search, with loading the index": self._time(self._search, "Builder"),
            "Slowest key of a search": max(self._time(self._search, k) for k in keys),
        }


def _measure(space, browser, files):
    site = space.folder / "large site"
    figures = {("Time to build", seconds): _build(space, files, site)}
    sizes = {path: path.stat().st_size for path in site.rglob("*.*") if path.is_file()}
    figures["Size", megabytes] = sum(sizes.values())
    figures["Size of the search index", megabytes] = sizes[site / "assets/index.js"]
    pages = sorted((path for path in sizes if path.suffix == ".html"), key=sizes.get)
    reader = _Reader(browser, site)
    runs = [
        reader.figures(pages[len(pages) // 2], pages[-1]) for _ in range(space.runs)
    ]
    shutil.rmtree(site)
    return figures | {(job, seconds): min(run[job] for run in runs) for job in runs[0]}


def large_site(space):
    files = FileDescriptorSet.FromString(envoy.descriptor_set(space).read_bytes()).file
    with chromium(sys.exit) as browser:
        small, whole = (_measure(space, browser, f) for f in (_tenth(files), files))
    for job, unit in whole:
        figures = small[job, unit], whole[job, unit]
        yield tenfold("large_site", job, f"{len(files)} files", *figures, unit)
