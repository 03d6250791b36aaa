"""Runs mypy and pyright, and gives their findings in one form."""

import json
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

import google.protobuf


class Finding(NamedTuple):
    path: Path
    line: int
    code: str
    message: str


def mypy(folder, paths, python=sys.executable):
    options = ["--strict", "--enable-error-code=deprecated", "--output=json"]
    options += ["--config-file=", "--python-executable", python]
    cache = "with_stubs" if python == sys.executable else "without_stubs"
    output = _run(folder, "mypy", *options, f"--cache-dir=.{cache}", *paths)
    return [
        Finding(folder / each["file"], each["line"], each["code"], each["message"])
        for each in map(json.loads, filter(None, output.splitlines()))
        if each["severity"] == "error"
    ]


def mypy_without_stubs(folder, paths):
    """In an environment that has `protobuf` and nothing else."""
    home = folder / ".bare"
    venv.create(home, symlinks=True)
    site = next(home.glob("lib/python*/site-packages"))
    (site / "google").symlink_to(Path(google.protobuf.__file__).parents[1])
    return mypy(folder, paths, home / "bin" / "python")


def pyright(folder, paths):
    settings = {"include": paths, "reportDeprecated": "error"}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    output = _run(folder, "pyright", "--outputjson", "--pythonpath", sys.executable)
    report = json.loads(output)
    assert report["summary"]["filesAnalyzed"] > len(paths)
    return [
        Finding(
            Path(each["file"]),
            each["range"]["start"]["line"] + 1,
            each.get("rule", ""),
            each["message"],
        )
        for each in report["generalDiagnostics"]
    ]


def _run(folder, *command):
    result = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode in (0, 1) and result.stdout, result.stdout + result.stderr
    return result.stdout
