"""Generates bindings with the real command, and imports them."""

import importlib
import itertools
import sys
from pathlib import Path

from tests.support.command import orbuilder

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"

_package_numbers = itertools.count()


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


def shrink_limits(package, monkeypatch, large_size=1):
    """Make small values take the paths of large values and long lists."""
    runtime = f"{package.__name__}._runtime"
    monkeypatch.setattr(f"{runtime}.limits.large_size", large_size)
    monkeypatch.setattr(f"{runtime}.storage.chunks.SHORT", 1)
