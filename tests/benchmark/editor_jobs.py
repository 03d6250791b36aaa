"""Times pyright and jedi on the programs that `schema_jobs.jobs` leaves behind."""

import contextlib
import tempfile

from tests.benchmark.schema_jobs import seconds

_WRITERS = {"ours": "toByteArray", "theirs": "SerializeToString"}

_COMPLETE = """
import sys, jedi
jedi.settings.cache_directory = sys.argv[1]
with open("app.py") as file:
    text = file.read() + "message."
script = jedi.Script(
    text, project=jedi.Project("."), environment=jedi.InterpreterEnvironment()
)
assert sys.argv[2] in [each.name for each in script.complete()]
"""


def jobs():
    """Job -> (ours, protoc's). It works in the current folder."""
    checks, completions = [], []
    for side, method in _WRITERS.items():
        with contextlib.chdir(side), tempfile.TemporaryDirectory() as cache:
            checks.append(seconds("-m", "pyright", "app.py"))
            completions.append(seconds("-c", _COMPLETE, cache, method))
    return {"pyright": tuple(checks), "jedi": tuple(completions)}
