import re

import pytest

from tests.support.bindings import ROOT, write_files
from tests.type_checking import cases, checkers, mistakes

SCRIPTS = {
    "correct.py": cases.CORRECT,
    "with_numpy.py": cases.WITH_NUMPY,
    "python_values.py": cases.PYTHON_VALUES,
    "misuses.py": cases.PRELUDE + "\n".join(cases.MISUSES) + "\n",
    "deprecated.py": cases.PRELUDE + "\n".join(cases.DEPRECATED_USES) + "\n",
}
UNSOUND = {name: f"unsound{at}.py" for at, name in enumerate(cases.UNSOUND)}
SCRIPTS |= {
    script: f"from typing import assert_never\n{cases.PRELUDE}{cases.UNSOUND[name]}"
    for name, script in UNSOUND.items()
}
PLANTED = {
    f"planted_{api}_{wrong}.py": mistakes.script(api, wrong=wrong)
    for api in ("ours", "onnx")
    for wrong in (False, True)
}
SCRIPTS |= {script: text for script, (text, _) in PLANTED.items()}
_OF_THE_FILE = re.compile(r'(?m)^(# (Generated|Digest) |`onnx/| +b"| +"#).*\n')
"""The lines that name a module's schema or spell its descriptor."""


def distinct_files(project):
    """The modules of both packages, less each flavour whose code is another's."""
    found = {}
    for package in "onnx_builders", "shops":
        for path in sorted((project / package).rglob("*.py")):
            if "_runtime" not in path.parts:
                key = path.parent, _OF_THE_FILE.sub("", path.read_text("utf-8"))
                found.setdefault(key, path.relative_to(project).as_posix())
    return found.values()


class Verdict:
    """What one run of a checker found in the bindings and in all the scripts."""

    def __init__(self, project, run):
        self._is_pyright = run is checkers.pyright
        self.sees_numpy = run is not checkers.mypy_without_stubs
        scripts = [each for each in SCRIPTS if self.sees_numpy or each not in PLANTED]
        # The other package's runtime is a part of this one.
        paths = [*distinct_files(project), "onnx_builders/_runtime", *scripts]
        self.findings = run(write_files(project, SCRIPTS), paths)

    def on(self, script, line=None):
        lines = SCRIPTS[script].splitlines()
        return [
            each
            for each in self.findings
            if each.path.name == script and line in (None, lines[each.line - 1])
        ]

    def reports(self, kind, script, line):
        code = kind.pyright if self._is_pyright else kind.mypy
        return code in {each.code for each in self.on(script, line)}

    def planted(self, api, *, wrong):
        """The names of the flagged lines among the mistakes, or their right forms."""
        script = f"planted_{api}_{wrong}.py"
        _, names = PLANTED[script]
        return {names.get(each.line, each.message) for each in self.on(script)}


@pytest.fixture(scope="module")
def by_mypy(project):
    return Verdict(project, checkers.mypy)


@pytest.fixture(scope="module")
def by_mypy_without_stubs(project):
    return Verdict(project, checkers.mypy_without_stubs)


@pytest.fixture(scope="module")
def by_pyright(project):
    return Verdict(project, checkers.pyright)


@pytest.fixture
def verdict_of(request):
    return lambda checker: request.getfixturevalue(f"by_{checker.__name__}")


@pytest.fixture(params=[checkers.mypy, checkers.mypy_without_stubs, checkers.pyright])
def verdict(request, verdict_of):
    return verdict_of(request.param)


def test_the_bindings_pass(verdict):
    assert [each for each in verdict.findings if each.path.name not in SCRIPTS] == []


def test_correct_code_passes_with_the_types_it_expects(verdict):
    assert verdict.on("correct.py") == verdict.on("python_values.py") == []
    if verdict.sees_numpy:
        assert verdict.on("with_numpy.py") == []


@pytest.mark.parametrize("line", cases.MISUSES)
def test_a_misuse_is_rejected_on_its_line(verdict, line):
    kind, _ = cases.MISUSES[line]
    assert verdict.reports(kind, "misuses.py", line), verdict.on("misuses.py", line)


@pytest.mark.parametrize("name", UNSOUND)
def test_a_misread_oneof_is_rejected(verdict, name):
    script = UNSOUND[name]
    lines = {each.line for each in verdict.on(script)}
    assert lines == {len(SCRIPTS[script].splitlines())}


@pytest.mark.parametrize("line", cases.DEPRECATED_USES)
def test_a_use_of_something_deprecated_is_reported(verdict, line):
    assert verdict.reports(cases.DEPRECATED, "deprecated.py", line)


SHARED = {name for name, each in mistakes.MISTAKES.items() if each.onnx}
TYPED = {name for name, each in mistakes.MISTAKES.items() if each.is_typed}

MISSED = {"a name looked for among value infos"}
"""As on a `list`, `in` takes any object."""

MISSED_BY_PYRIGHT = {"bytes compared with text"}
"""It reports a comparison that is never true only in its strict mode."""


@pytest.mark.parametrize("checker", [checkers.mypy, checkers.pyright])
class TestPlantedMistakes:
    """How many of them each checker finds, here and on `onnx`."""

    def test_the_right_lines_pass_on_both(self, verdict_of, checker):
        for api in "ours", "onnx":
            assert verdict_of(checker).planted(api, wrong=False) == set()

    def test_every_mistake_of_type_is_caught(self, verdict_of, checker):
        missed = MISSED_BY_PYRIGHT if checker is checkers.pyright else set()
        found = verdict_of(checker).planted("ours", wrong=True)
        assert found == TYPED - MISSED - missed

    def test_the_published_counts_are_these(self, verdict_of, checker):
        ours = verdict_of(checker).planted("ours", wrong=True)
        theirs = verdict_of(checker).planted("onnx", wrong=True)
        others = len(mistakes.MISTAKES) - len(SHARED)
        row = (
            f"| {len(ours & SHARED)} of {len(SHARED)} | {len(theirs)} of {len(SHARED)}"
            f" | {len(ours - SHARED)} of {others} |"
        )
        page = (ROOT / "docs" / "porting-from-onnx.md").read_text("utf-8").splitlines()
        assert len(SHARED) >= 30
        published = [line for line in page if line.startswith(f"| `{checker.__name__}")]
        assert [line.endswith(row) for line in published] == [True], row
