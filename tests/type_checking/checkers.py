"""Runs mypy and pyright, and gives their findings in one form."""

import contextlib
import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import NamedTuple

import google.protobuf

_UNCHECKED = "\n# mypy: ignore-errors\n"

_CORE = ("api", "binary", "fields", "ops", "schema", "state", "storage")
"""The same in every package, so only some tests have these folders checked."""


class Finding(NamedTuple):
    path: Path
    line: int
    code: str
    message: str


@contextlib.contextmanager
def bodies_checked(folder, core=False):
    """Options that have mypy check the generated modules, which tell it not to."""
    with tempfile.TemporaryDirectory() as scratch:
        options = []
        for number, path in enumerate(folder.rglob("*.py")):
            text = path.read_text("utf-8")
            is_core = any(f"/_runtime/{each}/" in path.as_posix() for each in _CORE)
            if _UNCHECKED in text and (core or not is_core):
                copy = Path(scratch, f"{number}.py")
                copy.write_text(text.replace(_UNCHECKED, "\n#\n"), "utf-8")
                options += ["--shadow-file", str(path.relative_to(folder)), str(copy)]
        yield options


def mypy(folder, paths, python=sys.executable):
    options = ["--strict", "--enable-error-code=deprecated", "--output=json"]
    options += ["--config-file=", "--python-executable", python]
    cache = "with_stubs" if python == sys.executable else "without_stubs"
    with bodies_checked(folder, core=python != sys.executable) as more:
        output = _run(folder, "mypy", *options, *more, f"--cache-dir=.{cache}", *paths)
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


def pyright(folder, paths, core=False):
    settings = {"include": paths, "reportDeprecated": "error"}
    if not core:
        settings["exclude"] = ["**/.*", *(f"**/_runtime/{each}" for each in _CORE)]
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    output = _run(folder, "pyright", "--outputjson", "--pythonpath", sys.executable)
    report = json.loads(output)
    assert report["summary"]["filesAnalyzed"] >= len(paths)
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
