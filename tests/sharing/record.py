"""Records packages that are built on externs, for later runtimes to be held to.

Run it from the project's root just before a release. It replaces the archive of the
runtime's present `VERSION`, so raise that number first if it has been released:

    python -m tests.sharing.record
"""

import json
import tempfile
from pathlib import Path

from orbuilder import runtime
from orbuilder.runtime.version import VERSION
from tests.release.archives import pack
from tests.support.bindings import FIXTURES
from tests.support.project import Project, config

FOLDER = FIXTURES / "dependents"

FILES = {
    "common.proto": """
        syntax = "proto2"; package c; import "google/protobuf/timestamp.proto";
        enum Currency { NONE = 0; EUR = 1; USD = 2; }
        message Amount {
          optional int64 cents = 1; optional google.protobuf.Timestamp at = 2;
          extensions 100 to 199;
        }""",
    "shop.proto": """
        syntax = "proto2"; package o; import "common.proto";
        import "google/protobuf/any.proto"; import "google/protobuf/timestamp.proto";
        message Order {
          optional c.Amount price = 1; optional c.Currency currency = 2 [default = USD];
          repeated c.Amount fees = 3; map<string, c.Currency> accepted = 4;
          oneof end { google.protobuf.Timestamp paid = 5; string excuse = 6; }
          optional google.protobuf.Any extra = 7; repeated string tags = 8;
        }
        extend c.Amount { optional string memo = 100; }
        service Till { rpc Pay(Order) returns (c.Amount); }""",
    "job.proto": """
        syntax = "proto3"; import "onnx/onnx-ml.proto";
        message Task { onnx.TensorProto input = 1; }""",
    "geo.proto": 'syntax = "proto3"; message Place { string name = 1; }',
    "pyproject.toml": config(
        'sources = ["common.proto"]\noutput = "common"',
        'sources = ["geo.proto"]\noutput = "geo"',
        'sources = ["shop.proto"]\nextern = ["common"]\ngrpc = true\noutput = "orders"',
        'sources = ["job.proto"]\nextern = ["onnx_builders"]\noutput = "jobs"',
        'onnx = "1.2.1"\nflavors = ["proto2"]\nextern = ["common"]\noutput = "models"',
    ),
    "names.json": json.dumps(sorted(runtime.__all__)),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        Project(scratch, FILES).generate()
        FOLDER.mkdir(exist_ok=True)
        pack(Path(scratch), FOLDER / f"{VERSION}.tar.xz")
