"""Runs mypy and black on a generated package, and sorts what they find by folder."""

import subprocess
import sys

import black

from tests.type_checking.checkers import bodies_checked


def mypy_errors(folder):
    """Each error, as a line that starts with its file's path inside the package."""
    options = ["--strict", "--config-file=", "--cache-dir", folder.parent / "cache"]
    with bodies_checked(folder.parent) as more:
        result = subprocess.run(
            [sys.executable, "-m", "mypy", *options, *more, folder.name],
            cwd=folder.parent,
            capture_output=True,
            encoding="utf-8",
        )
    errors = [line for line in result.stdout.splitlines() if ": error: " in line]
    assert result.returncode == bool(errors), result.stdout + result.stderr
    return [line.removeprefix(folder.name)[1:] for line in errors]


def check_black_changes_nothing(folder):
    paths = [path for path in folder.rglob("*.py") if "_runtime" not in path.parts]
    assert paths
    for path in paths:
        text = path.read_text("utf-8")
        assert "\n# fmt: off\n" in text
        text = text.replace("\n# fmt: off\n", "\n", 1)
        assert black.format_str(text, mode=black.Mode()) == text, path
