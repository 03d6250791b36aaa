"""That the benchmark runs and judges rightly. No test here looks at a time."""

import shutil
import sys
from xml.etree import ElementTree

import pytest

from tests.benchmark import __main__ as command
from tests.benchmark import contestants, measuring, results
from tests.support.bindings import ROOT

pytest.importorskip("protobuf", reason="needs protobuf-py, of the benchmark extra")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(autouse=True)
def _keep_the_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_every_job_runs_and_the_page_is_rewritten(tmp_path, capsys):
    original = ROOT / "docs" / "performance.md"
    page = shutil.copy(original, tmp_path / "page.md")
    command.main(["--tiny", "--runs", "1", "--write", str(page)])
    printed, written = capsys.readouterr().out, page.read_text("utf-8")
    assert printed in written and "200 nodes" in printed
    old = original.read_text("utf-8")
    assert written.split("<!-- benchmark")[::2] == old.split("<!-- benchmark")[::2]

    def jobs(text):
        table = text.split("<!-- benchmark")[1]
        return {line.split("|")[1] for line in table.splitlines() if "|" in line}

    assert jobs(written) == jobs(old)
    chart = ElementTree.parse(tmp_path / "page.svg").getroot()
    assert "Parse, read every node · 200 nodes" in list(chart.itertext())


def test_a_contestant_that_skips_its_work_stops_the_benchmark(monkeypatch):
    monkeypatch.setattr(
        contestants.Orbuilder, "rename", lambda _, model: (model, model)
    )
    with pytest.raises(measuring.Disagreement, match="rename"):
        command.main(["--tiny", "rename"])


@pytest.mark.parametrize(
    "kind, ratio, verdict",
    [
        ("faster", 7.9, "**no**"),
        ("faster", 8, "yes"),
        ("time", 8.1, "**no**"),
        ("file", 1, "yes"),
    ],
)
def test_a_missed_target_is_shown(kind, ratio, verdict):
    row = results.Row(results.SCALING, "job", "input", {"us": 1}, kind, ratio, 8)
    assert results.tables([row]).endswith(f"8× | {verdict} |\n")
