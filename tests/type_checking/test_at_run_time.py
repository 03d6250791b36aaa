import sys
import warnings

import pytest

from tests.type_checking import cases


@pytest.fixture
def run(project, monkeypatch):
    """Runs code after the lines that every script starts with."""
    # Last, so that the installed `onnx_builders` wins over the project's copy.
    monkeypatch.setattr(sys, "path", [*sys.path, str(project)])
    names = {}
    exec(cases.PRELUDE, names)
    return lambda code: exec(code, names)


def test_the_correct_code_runs(run):
    run(cases.CORRECT)
    run(cases.WITH_NUMPY)


@pytest.mark.parametrize("line", cases.MISUSES)
def test_a_misuse_raises(run, line):
    _, error = cases.MISUSES[line]
    with pytest.raises(error):
        run(line)


def test_deprecation_is_silent(run):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run("\n".join(cases.DEPRECATED_USES))
    assert caught == []
