"""How many of the planted mistakes each checker finds, here and on `onnx`."""

import pytest

from tests.support.bindings import ROOT, write_files
from tests.type_checking import checkers
from tests.type_checking.mistakes import MISTAKES, script

SHARED = {name for name, each in MISTAKES.items() if each.onnx}
TYPED = {name for name, each in MISTAKES.items() if each.is_typed}

MISSED = {"a name looked for among value infos"}
"""As on a `list`, `in` takes any object."""

MISSED_BY_PYRIGHT = {"bytes compared with text"}
"""It reports a comparison that is never true only in its strict mode."""


@pytest.fixture(scope="module", params=[checkers.mypy, checkers.pyright])
def checker(request):
    return request.param


@pytest.fixture(scope="module")
def flagged(checker, project):
    """The names of the flagged lines, by API and by whether the lines were wrong."""
    keys = [(api, wrong) for api in ("ours", "onnx") for wrong in (False, True)]
    scripts = {key: script(key[0], wrong=key[1]) for key in keys}
    paths = {key: "planted_{}_{}.py".format(*key) for key in keys}
    write_files(project, {paths[key]: text for key, (text, _) in scripts.items()})
    findings = checker(project, [*paths.values()])
    return {
        key: {
            names.get(f.line, f.message) for f in findings if f.path.name == paths[key]
        }
        for key, (_, names) in scripts.items()
    }


def test_the_right_lines_pass_on_both(flagged):
    assert flagged["ours", False] == flagged["onnx", False] == set()


def test_every_mistake_of_type_is_caught(flagged, checker):
    missed = MISSED_BY_PYRIGHT if checker is checkers.pyright else set()
    assert flagged["ours", True] == TYPED - MISSED - missed


def test_the_published_counts_are_these(flagged, checker):
    ours, theirs = flagged["ours", True], flagged["onnx", True]
    row = (
        f"| {len(ours & SHARED)} of {len(SHARED)} | {len(theirs)} of {len(SHARED)}"
        f" | {len(ours - SHARED)} of {len(MISTAKES) - len(SHARED)} |"
    )
    page = (ROOT / "docs" / "porting-from-onnx.md").read_text("utf-8").splitlines()
    assert len(SHARED) >= 30
    published = [line for line in page if line.startswith(f"| `{checker.__name__}")]
    assert [line.endswith(row) for line in published] == [True], row
