import numpy as np
import pytest

from onnx_builders import helpers
from tests.support import minilm
from tests.support.bindings import generate_text

SHOP = """syntax = "proto2";
package shop;
import "google/protobuf/any.proto";
message Order {
  optional string note = 1;
  repeated Line lines = 2;
  map<string, Line> extras = 3;
  optional bytes scan = 4;
  optional Order former = 5;
  repeated double rates = 6;
  extensions 100 to 199;
  message Line { optional string note = 1; optional int32 count = 2; }
}
message Parcel { message Line { optional int32 grams = 1; } repeated Line lines = 1; }
extend Order { optional Order.Line gift = 100; }
enum Size { SMALL = 1; }
"""


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return generate_text(tmp_path_factory.mktemp("seeing"), {"shop.proto": SHOP})


@pytest.fixture(scope="session")
def model():
    nodes = [
        helpers.make_node("Relu", [f"t{i}"], [f"t{i + 1}"], name=f"n{i}")
        for i in range(300)
    ]
    inputs = [helpers.make_tensor_value_info("t0", 1, ["batch", 3, 16, 224, 384])]
    weights = [helpers.from_array(np.zeros(500_000, "f"), n) for n in "vw"]
    return helpers.make_model(helpers.make_graph(nodes, "g", inputs, [], weights))


@pytest.fixture(scope="session")
def real_model():
    return helpers.load(minilm.download_or_skip(), mapped=True)
