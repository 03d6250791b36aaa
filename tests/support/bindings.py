"""Generates bindings with the real command, and imports them."""

import importlib
import itertools
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"

# The generator needs a recent protobuf. To test the runtime on an old one, CI names
# another interpreter to generate with.
GENERATOR_PYTHON = os.environ.get("ORBUILDER_TEST_PYTHON", sys.executable)

_package_numbers = itertools.count()


def orbuilder(*arguments, cwd=None, env=None):
    """Run the command. It must never end in a traceback."""
    environment = os.environ | (env or {})
    environment.pop("PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION", None)
    result = subprocess.run(
        [GENERATOR_PYTHON, "-m", "orbuilder", *map(str, arguments)],
        cwd=cwd,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)


def read_files(folder):
    paths = (p for p in Path(folder).rglob("*") if "__pycache__" not in p.parts)
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()
    }


def new_package_name():
    return f"bindings{next(_package_numbers)}"


def import_package(folder):
    """Import a generated package. Its modules load as its attributes."""
    sys.path.insert(0, str(folder.parent))
    try:
        importlib.invalidate_caches()
        return importlib.import_module(folder.name)
    finally:
        sys.path.remove(str(folder.parent))


def generate(scratch, *arguments):
    """Generate into a package of a fresh name under `scratch`, and import it."""
    output = Path(scratch, new_package_name())
    result = orbuilder("generate", *arguments, "-o", output)
    assert result.returncode == 0, result.stderr
    return import_package(output)


def generate_text(scratch, files):
    """The same, for schemas given as text by file name."""
    return generate(scratch, write_files(Path(scratch, new_package_name()), files))
