import re

import pytest

from tests.support.bindings import write_files
from tests.type_checking import cases, checkers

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
_OF_THE_FILE = re.compile(r'(?m)^(# (Generated|Digest) |`onnx/| +b"| +"#).*\n')
"""The lines that name a module's schema or spell its descriptor."""


def distinct_files(project):
    """The shipped package, less each flavour whose code is that of another."""
    found = {}
    for path in sorted((project / "onnx_builders").rglob("*.py")):
        code = _OF_THE_FILE.sub("", path.read_text("utf-8"))
        found.setdefault((path.parent, code), path.relative_to(project).as_posix())
    return found.values()


class Verdict:
    """What one run of a checker found in the bindings and in all the scripts."""

    def __init__(self, project, run):
        self._is_pyright = run is checkers.pyright
        self.sees_numpy = run is not checkers.mypy_without_stubs
        paths = [*distinct_files(project), "shops", *SCRIPTS]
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


@pytest.fixture(
    scope="module",
    params=[checkers.mypy, checkers.mypy_without_stubs, checkers.pyright],
)
def verdict(request, project):
    return Verdict(project, request.param)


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
