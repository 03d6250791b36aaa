"""Runs the manual's samples, and follows its links.

A page's `python` blocks run in order, in one process, in an empty folder. Between them,
a block marked `file=NAME` is saved and one marked `sh run` is run.
"""

import os
import re
import subprocess
import sys
import sysconfig

import pytest

from tests.support import minilm
from tests.support.bindings import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    return FENCE.findall(page.read_text("utf-8"))


def as_python(kind, text):
    if kind == "python":
        return text
    if kind == "sh run":
        return f"subprocess.run({text!r}, shell=True, check=True); invalidate_caches()"
    if name := re.search(r"file=(\S+)", kind):
        path = f"Path({name[1]!r})"
        folder = f"{path}.parent.mkdir(parents=True, exist_ok=True)"
        return f"{folder}; {path}.write_text({text!r}, 'utf-8')"
    return ""


def anchors(page):
    prose = FENCE.sub("", page.read_text("utf-8"))
    titles = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles}


def links(page):
    prose = FENCE.sub("", page.read_text("utf-8"))
    return re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "python" in dict(blocks(p))], ids=lambda p: p.name
)
def test_the_samples_run(page, tmp_path):
    imports = "import subprocess; from pathlib import Path"
    imports += "; from importlib import invalidate_caches"
    script = "\n".join([imports, *(as_python(*block) for block in blocks(page))])
    if page.name == "README.md":
        (tmp_path / "model.onnx").symlink_to(minilm.download_or_skip())
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def test_every_link_leads_somewhere():
    for page in PAGES:
        for name, anchor in links(page):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)


def test_the_readme_lists_every_page_and_example():
    listed = {ROOT / name for name, _ in links(ROOT / "README.md")}
    assert listed >= {*PAGES[1:], *ROOT.glob("docs/examples/*.py")}


def test_ci_runs_the_test_command_of_the_readme():
    (line,) = (text for _, text in blocks(ROOT / "README.md") if "pytest" in text)
    command = line.split("&&")[1].strip()
    assert command in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()
