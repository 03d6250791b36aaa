"""Holds the bindings of ONNX releases to Java's surface. Too slow for the suite.

python -m tests.java.check_releases WHEEL_OR_ARCHIVE...
"""

import importlib
import re
import sys
import tempfile
from pathlib import Path

from orbuilder.onnx.releases import read_release
from tests.java import surface, toolchain
from tests.support import bindings

MODULES = {
    "Onnx": "onnx.proto",
    "OnnxMl": "onnx-ml.proto",
    "OnnxProto3": "onnx.proto3",
    "OnnxMlProto3": "onnx-ml.proto3",
}


def schema_text(texts, name):
    """The release's own file, or else the proto3 form, derived as ONNX does."""
    if name in texts:
        return texts[name]
    text = texts[name.removesuffix("3")].replace(b'"proto2"', b'"proto3"')
    return re.sub(rb"(?m)^(\s*)optional ", rb"\1", text)


def check(release, scratch):
    """Print a line for each flavour, and return the number of missing members."""
    package = bindings.generate(scratch, "--onnx", release)
    names = [name for name in MODULES if name in package.__all__]
    texts = read_release(release)
    java = toolchain.find(scratch)
    for name in names:
        schema = scratch / MODULES[name]
        schema.write_bytes(schema_text(texts, schema.name))
        java.generate_into("release", schema)
    java.compile()
    failures = 0
    for name in names:
        members = surface.members_of(java, f"release.{name}")
        module = importlib.import_module(f"{package.__name__}.{name}")
        missing = surface.missing_from(module, members)
        counts = f"{len(members):,} members, {len(missing)} missing"
        print(
            f"{Path(release).name} {name}: {counts}", *missing, sep="\n  ", flush=True
        )
        failures += len(missing)
    return failures


def main(releases):
    if not releases:
        return __doc__
    failures = 0
    for release in releases:
        with tempfile.TemporaryDirectory() as scratch:
            failures += check(release, Path(scratch))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
