"""Records what a release offered and stored, for later commits to be held to.

Run it from the project's root, with the release installed and its commit as argument:

    python -m tests.release.record COMMIT
"""

import contextlib
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import onnx_builders
from tests.release.archives import pack
from tests.release.models import save_models
from tests.release.surface import surface
from tests.release.values import values
from tests.support.bindings import (
    FIXTURES,
    import_package,
    orbuilder,
    write_files,
)

CONFIG = """\
[[tool.orbuilder.targets]]
sources = ["schemas/runtime"]
output = "released"

[[tool.orbuilder.targets]]
sources = ["schemas/awkward"]
output = "released_awkward"

[[tool.orbuilder.targets]]
onnx = "1.2.1"
flavors = ["proto2"]
output = "released_onnx"
subpackage = "old"

[[tool.orbuilder.targets]]
sources = ["schemas/common"]
output = "released_common"

[[tool.orbuilder.targets]]
sources = ["schemas/shop"]
extern = ["released_common"]
grpc = true
output = "released_shop"
"""

MONEY = """\
syntax = "proto3";
package common;
enum Currency { NONE = 0; EURO = 1; }
message Amount { int64 cents = 1; Currency currency = 2; }
"""

SHOP = """\
syntax = "proto3";
package shop;
import "money.proto";
message Order { common.Amount price = 1; repeated common.Currency accepted = 2; }
service Till {
  rpc Pay(Order) returns (common.Amount);
  rpc PayAll(stream Order) returns (stream common.Amount);
}
"""

# Above, several packages share a runtime, which changes what a pickle names.
ALONE = """
import pathlib, pickle, sys
from unittest.mock import MagicMock
from tests.release.values import values
sys.path.append(sys.argv[1])
import released
for name, value in values(released, MagicMock()).items():
    if not name.startswith("shipped"):
        path = pathlib.Path(sys.argv[1], "pickles", f"{name}.alone")
        path.write_bytes(pickle.dumps(value))
"""

DIFF_OPERANDS = ["1.0.1", "1.2.1", "--flavor", "proto2"]

OTHERS = ["awkward", "common", "shop"]

AWKWARD = [
    "accessor-base-method",
    "accessor-count-list",
    "enum-value-python-reserved",
    "keyword-field",
    "oneof-generated-names",
    "property-hides-method",
    "self-cls-field",
    "type-named-builder",
    "type-named-like-runtime",
    "underscore-names",
]

# Names of the release's private members, and names that a later one may want.
TEMPTING = """
_base _flat _height _layout _snapshot _values _begin _finish _hash _unpickle _adopt
_merge _slot _type_url _state _kept _edits _parent replace walk transform toDict of
""".split()


def write_project(folder):
    shutil.copytree(FIXTURES / "runtime", folder / "schemas/runtime")
    for name in AWKWARD:
        shutil.copytree(
            FIXTURES / "hard_schemas" / name,
            folder / "schemas/awkward",
            dirs_exist_ok=True,
        )
    fields = (f"optional int32 {name} = {n};" for n, name in enumerate(TEMPTING, 1))
    text = f'syntax = "proto2";\npackage t;\nmessage M {{ {" ".join(fields)} }}\n'
    write_files(folder, {"schemas/awkward/walk.proto": text, "pyproject.toml": CONFIG})
    write_files(folder / "schemas", {"common/money.proto": MONEY})
    write_files(folder / "schemas", {"shop/shop.proto": SHOP})


def record(commit, folder):
    write_project(folder)
    assert orbuilder("generate", cwd=folder).returncode == 0
    released = import_package(folder / "released")
    others = (import_package(folder / f"released_{name}") for name in OTHERS)
    packages = onnx_builders, released, *others
    names = {package.__name__: surface(package) for package in packages}
    (folder / "surface.json").write_text(json.dumps(names))
    for name, value in values(released, onnx_builders).items():
        for protocol in (0, 2, 5):
            # Some values with slots have no pickle in the oldest protocol.
            with contextlib.suppress(*[TypeError] * (protocol == 0)):
                data = pickle.dumps(value, protocol)
                write_files(folder, {f"pickles/{name}.{protocol}": data})
    subprocess.run([sys.executable, "-c", ALONE, folder], check=True)
    save_models(onnx_builders, folder / "models")
    report = orbuilder("diff", "--json", *DIFF_OPERANDS).stdout
    write_files(folder, {"diff.json": report})
    pack(folder, FIXTURES / "release" / f"{commit}.tar.xz")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(sys.argv[1], Path(scratch))
