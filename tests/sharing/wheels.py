"""Builds a user's wheels with the installed setuptools, and so without a network."""

import subprocess
import sys


def wheel_of(folder, kind="wheel"):
    """`kind` is `wheel` or `editable`."""
    script = f"from setuptools import build_meta; build_meta.build_{kind}('dist')"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return max((folder / "dist").glob("*.whl"))
