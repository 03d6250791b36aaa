"""Runs the `orbuilder` command."""

import contextlib
import io
import os
import subprocess
import sys

# CI tests the runtime in environments without the generator. It then names another
# interpreter to generate with.
GENERATOR_PYTHON = os.environ.get("ORBUILDER_TEST_PYTHON")


def orbuilder(*arguments, cwd=None, env=None, stderr=None):
    """Run the command, which must never end in a traceback.

    It runs in this process, which is quicker, unless `env` gives variables for a
    process of its own. In this process, `stderr` may be a `StringIO` to write to.
    """
    arguments = list(map(str, arguments))
    if env is None and GENERATOR_PYTHON is None:
        return _call(arguments, cwd or ".", stderr or io.StringIO())
    return _spawn(arguments, cwd, env or {})


def _call(arguments, cwd, stderr):
    from orbuilder.cli.main import main

    stdout = io.StringIO()
    with (
        contextlib.chdir(cwd),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
    ):
        try:
            code = main(arguments)
        except SystemExit as stop:
            code = stop.code
    return subprocess.CompletedProcess(
        arguments, code, stdout.getvalue(), stderr.getvalue()
    )


def _spawn(arguments, cwd, env):
    environment = os.environ | env
    environment.pop("PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION", None)
    result = subprocess.run(
        [GENERATOR_PYTHON or sys.executable, "-m", "orbuilder", *arguments],
        cwd=cwd,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result
