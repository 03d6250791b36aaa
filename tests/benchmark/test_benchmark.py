"""That the benchmark runs and judges rightly. No test here looks at a time."""

import gc
import operator
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest

from tests.benchmark import __main__ as command
from tests.benchmark import contestants, measuring, message_jobs, results
from tests.site.browsers import CHROMIUM
from tests.support.bindings import ROOT

pytest.importorskip("protobuf", reason="needs protobuf-py, of the benchmark extra")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(autouse=True)
def _keep_the_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture(autouse=True)
def _spend_nothing_on_steady_figures(monkeypatch):
    """Call each job once, and spare its collections the objects of all other tests."""
    monkeypatch.setattr(measuring, "_SHORTEST_TURN", 1e-9)
    gc.freeze()
    yield
    gc.unfreeze()


PAGE = ROOT / "docs" / "performance.md"
_MARKER = re.compile(r"<!-- \w+: \w+ -->")


def _prose_and_jobs(text):
    parts = _MARKER.split(text)
    jobs = [set(re.findall(r"^\|(.*?)\|", each, re.MULTILINE)) for each in parts[1::2]]
    return parts[::2], jobs


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
def test_every_job_runs_and_the_page_is_rewritten(tmp_path, capsys):
    page = shutil.copy(PAGE, tmp_path / "page.md")
    readme = shutil.copy(ROOT / "README.md", tmp_path / "README.md")
    command.main(["--tiny", "--runs=1", f"--write={page}", f"--headline={readme}"])
    headlines = (path.read_text("utf-8") for path in (readme, ROOT / "README.md"))
    assert operator.eq(*map(_prose_and_jobs, headlines))
    printed, written = capsys.readouterr().out, page.read_text("utf-8")
    measured = _MARKER.split(written)[1::2]
    assert all(part.strip() in printed for part in measured) and "Parcel" in written
    assert _prose_and_jobs(written) == _prose_and_jobs(PAGE.read_text("utf-8"))
    chart = ElementTree.parse(tmp_path / "page.svg").getroot()
    assert "Edit every node" in list(chart.itertext())


def test_one_group_is_not_written_among_figures_of_other_conditions(tmp_path, capsys):
    page = shutil.copy(PAGE, tmp_path / "page.md")
    with pytest.raises(SystemExit):
        command.main(["import", "--runs", "2", "--write", str(page)])
    assert "other conditions" in capsys.readouterr().err
    assert page.read_bytes() == PAGE.read_bytes()


def test_a_contestant_that_skips_its_work_stops_the_benchmark(monkeypatch):
    monkeypatch.setattr(
        contestants.Orbuilder, "parse", lambda self, _: self.schema.ModelProto()
    )
    with pytest.raises(measuring.Disagreement, match="orbuilder's parse"):
        command.main(["--tiny", "files"])


def test_a_loop_that_skips_its_work_stops_the_benchmark():
    with pytest.raises(measuring.Disagreement, match="count"):
        measuring.cpu_times("count", {3: lambda: [0, 1]}, {3: [0, 1, 2]}, runs=1)


def test_a_message_job_that_skips_its_work_stops_the_benchmark():
    ours, theirs = (list, lambda _: [], list), (list, lambda _: [b"sent"], list)
    with pytest.raises(AssertionError, match="the results differ"):
        message_jobs.timed(ours, theirs, runs=1)


def test_a_peer_stands_in_parentheses_and_a_job_that_was_not_run_is_marked():
    rows = [
        results.Row("files", "Load", "Piper", 0.5, peer=2),
        results.Row("files", "Load", "Kokoro", 0.25),
        results.Row("files", "Save", "Kokoro", 3),
    ]
    assert results.tables(rows)["files"].splitlines()[2:] == [
        "| Load | 0.50 (2.0) | 0.25 |",
        "| Save | n/a | 3.0 |",
    ]


def test_only_a_ratio_over_its_limit_is_reported():
    rows = [
        results.Row("graphs", job, "Piper", ratio, limit=limit)
        for job, ratio, limit in [("at", 8, 8), ("over", 8.1, 8), ("free", 9, None)]
    ]
    assert results.regressions(rows) == ["over, Piper: 8.10 is over the limit of 8"]
