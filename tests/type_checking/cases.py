"""User code that checkers must accept, and lines that they must reject."""

from typing import NamedTuple

SCHEMA = """
edition = "2023";
import "google/protobuf/duration.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
message Retired { option deprecated = true; }
enum Era { option deprecated = true; ERA_PAST = 0; }
message Shop {
  message Annex { option deprecated = true; }
  enum Size { SMALL = 0; LARGE = 1; }
  string name = 1;
  string fax = 2 [deprecated = true];
  repeated Shop branches = 3 [deprecated = true];
  map<string, int32> stock = 4;
  Size size = 5;
  Retired retired = 6;
  repeated Size sizes = 7;
  map<string, Size> fit = 8;
  extensions 100 to 199;
}
message Review { extend Shop { repeated Review reviews = 101; } }
extend Shop { int32 rank = 100; }
message Card { string last4 = 1; }
message Order {
  // How it is paid. Never empty.
  oneof payment { Card card = 1; string iban = 2; int32 from = 3; }
  // When it was placed. The clock is the server's.
  google.protobuf.Timestamp placed = 4;
  repeated google.protobuf.Duration waits = 5;
  map<string, google.protobuf.Timestamp> seen = 6;
  google.protobuf.Struct extra = 7;
}
message Hiding { oneof tuple { Card card = 1; } oneof Card { string name = 2; } }
"""

NOTES = """
edition = "2023";
import "google/protobuf/any.proto";
import "google/protobuf/duration.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";
enum Mood { CALM = 0; }
message Note {
  Mood mood = 1;
  repeated Mood moods = 2;
  map<string, Mood> mood_by_day = 3;
  map<int32, Note> replies = 4;
  extensions 100 to 199;
}
extend Note { Note draft = 100; repeated Note copies = 101; }
"""
"""The kinds of field and type that ONNX lacks."""

PRELUDE = """\
from datetime import UTC, date, datetime, timedelta

from onnx_builders import Onnx, OnnxMl
from shops import ShopOuterClass as Shops

node = Onnx.NodeProto(op_type="Relu", input=["x"])
graph = Onnx.GraphProto.newBuilder().addNode(node)
model = Onnx.ModelProto.newBuilder()
attribute = Onnx.AttributeProto.newBuilder()
reader: Onnx.NodeProtoOrBuilder = [node, node.toBuilder()][0]
shop = Shops.Shop.newBuilder()
order = Shops.Order(iban="X")
now = datetime.now(UTC)
"""

CORRECT = (
    """\
import io
from collections.abc import Mapping, Sequence
from typing import assert_never, assert_type

"""
    + PRELUDE
    + """
def names(graph: Onnx.GraphProtoOrBuilder) -> list[str]:
    return [each.name for each in graph.getNodeOrBuilderList()]

assert names(graph) == names(graph.build())
Node = Onnx.NodeProto
assert_type(Node.newBuilder().setName("a").addInput("x").clear().build(), Node)
assert_type(node.toBuilder().mergeFrom(node).mergeFrom(b"").clone(), Node.Builder)
assert_type(Node.parseFrom(io.BytesIO(node.toByteArray())), Node)
assert_type(Node.parseDelimitedFrom(io.BytesIO()), Node | None)
assert_type(Node.parser().parseFrom(bytearray()), Node)
assert_type(Node.parseJson(node.toJson()), Node)
assert_type(node.convertTo(OnnxMl.NodeProto), OnnxMl.NodeProto)
names_read: Sequence[str] = node.input
assert_type(node.input + ["y"], list[str])
assert_type(node.getInput(0), str)
assert_type(node.getNameBytes(), bytes)
assert_type(model.getGraphBuilder().addNodeBuilder(0), Node.Builder)
assert_type(model.setGraph(graph).setGraph(graph.build()).getIrVersion(), int)
assert_type(graph.addNode(0, node).addNode(node.toBuilder()).node[0], Node)
graph.addAllNode(graph.getNodeBuilderList())
Node(input=("a", "b"), output=(name for name in "ab"), name=None)

Kind = Onnx.AttributeProto.AttributeType
assert_type(attribute.setType(Kind.FLOAT).setF(1).getType(), Kind)
assert_type(Kind.forNumber(Kind.FLOAT_VALUE), Kind | None)
assert_type(attribute.setS(memoryview(b"x")).getSView(), memoryview)
assert_type(Onnx.TypeProto().getValueCase(), Onnx.TypeProto.ValueCase)
nested: Onnx.TypeProto.TensorOrBuilder = Onnx.TypeProto.Tensor.newBuilder()

assert_type(shop.setName("a").putStock("tea", 1).stock, Mapping[str, int])
assert_type(shop.getStockOrDefault("tea", 0), int)
assert_type(shop.getStockOrDefault("tea", None), int | None)
assert_type(shop.setSizeValue(7).getSize(), Shops.Shop.Size)
source = shop.build()
shop.addAllSizesValue(source.getSizesValueList())
shop.putAllFitValue(source.getFitValueMap())
assert_type(shop.setExtension(Shops.rank, 1).getExtension(Shops.rank), int)
assert_type(shop.getExtension(Shops.Review.reviews), Sequence[Shops.Review])

match node:
    case Node(op_type="Relu", input=[first]):
        assert_type(first, str)
    case _:
        raise AssertionError(node)

def payer(order: Shops.OrderOrBuilder) -> str:
    match order.payment:
        case ("card", card):
            return assert_type(card, Shops.Card).last4
        case ("iban", iban):
            return assert_type(iban, str)
        case ("from_", account):
            return str(assert_type(account, int))
        case None:
            return ""
        case other:
            assert_never(other)

assert payer(order) == payer(order.toBuilder()) == "X"
if (paid := order.payment) and paid[0] == "iban":
    assert_type(paid[1], str)
if hidden := Shops.Hiding().tuple:
    assert_type(hidden[1], Shops.Card)
"""
)

PYTHON_VALUES = (
    """\
from typing import assert_type

from shops.google.protobuf.TimestampProto import Timestamp
"""
    + PRELUDE
    + """
waits, seen, scores = [timedelta(1)], {"door": now}, {"a": 1.5}
order = Shops.Order(placed=now, waits=waits, seen=seen, extra=scores)
order = order.replace(waits=[*order.waits, timedelta(2)], extra={"a": [1, None]})
edit = order.toBuilder().setPlaced(now).setExtra(scores).putSeen("a", now)
edit.addWaits(waits[0]).addWaits(0, waits[0]).setWaits(0, waits[0]).putAllSeen(seen)
edit.addAllWaits(waits).addAllWaits(edit.getWaitsBuilderList()).putAllSeen(order.seen)
assert_type(edit.setPlaced(order.placed.toBuilder()).placed, Timestamp)
"""
)

UNSOUND = {
    "a case that is missing": """
match order.payment:
    case ("card", _) | ("iban", _) | None: ...
    case other: assert_never(other)
""",
    "another member's value": """
match order.payment:
    case ("iban", text): text.last4
""",
    "an unset oneof": "order.payment[1]",
}
"""Ways to misread a oneof. Each must be flagged on its last line, and only there."""

WITH_NUMPY = (
    """\
from typing import assert_type

import numpy as np
import onnx

from onnx_builders import differences, helpers, transform, unknowns, walk
from onnx_builders import without_unknowns
"""
    + PRELUDE
    + """
Node = Onnx.NodeProto
sizes = np.array([1, 3])
tensor = Onnx.TensorProto(dims=sizes, data_type=onnx.TensorProto.FLOAT)
tensor.toBuilder().addAllDims(sizes).addAllFloatData(np.ones(3, np.float32))
tensor.replace(dims=np.ones(2).shape, raw_data=np.ones(2), float_data=np.ones(2))
tensor.toBuilder().setDataType(onnx.TensorProto.INT8).addDims(sizes.prod())
helpers.make_tensor_value_info("x", onnx.TensorProto.FLOAT, sizes)
helpers.make_tensor_value_info("x", tensor.data_type, tensor.dims)
helpers.make_tensor("w", Onnx.TensorProto.DataType.FLOAT, sizes, np.ones(3))
helpers.make_node("Pad", node.input, np.array(["y"]), pads=sizes, axes=tensor.dims)
np.zeros(tensor.dims).reshape(tensor.dims)
assert tensor.data_type == onnx.TensorProto.FLOAT
assert tensor.data_type == Onnx.TensorProto.DataType.FLOAT
assert node.input == ["x"] and tensor.dims == (1, 3)
assert_type(["w"] + node.input, list[str])
node.replace(input=node.input[:1] + ["b"], name=None)
assert_type(next(walk(graph, Node)), Node)
assert_type(transform(graph.build(), Node, lambda each: []), Onnx.GraphProto)
assert_type([each.path for each in unknowns(node, OnnxMl.NodeProto)], list[str])
assert_type(without_unknowns(node), Node)
assert_type([each.path for each in differences(node, node)], list[str])
"""
)


class Kind(NamedTuple):
    """What mypy and pyright call a mistake."""

    mypy: str
    pyright: str


ARGUMENT = Kind("arg-type", "reportArgumentType")
LIST_ITEM = Kind("list-item", "reportArgumentType")
OVERLOAD = Kind("call-overload", "reportArgumentType")
ATTRIBUTE = Kind("attr-defined", "reportAttributeAccessIssue")
KEYWORD = Kind("call-arg", "reportCallIssue")
READ_ONLY = Kind("misc", "reportAttributeAccessIssue")
ITEM = Kind("index", "reportIndexIssue")
DEPRECATED = Kind("deprecated", "reportDeprecated")

MISUSES = {
    # A wrong scalar type.
    'model.setIrVersion("9")': (ARGUMENT, TypeError),
    "model.setIrVersion(9.5)": (ARGUMENT, TypeError),
    "model.setProducerName(9)": (ARGUMENT, TypeError),
    "model.setProducerName(None)": (ARGUMENT, TypeError),
    'attribute.setS("text")': (ARGUMENT, TypeError),
    'attribute.addFloats("1.5")': (ARGUMENT, TypeError),
    'Onnx.NodeProto(name=b"x")': (ARGUMENT, TypeError),
    'shop.putStock(1, "tea")': (ARGUMENT, TypeError),
    # A wrong message type.
    "model.setGraph(node)": (ARGUMENT, TypeError),
    "model.setGraph(OnnxMl.GraphProto())": (ARGUMENT, TypeError),
    "graph.addNode(Onnx.TensorProto())": (OVERLOAD, TypeError),
    "graph.mergeFrom(node)": (OVERLOAD, TypeError),
    "Onnx.ModelProto(graph=node)": (ARGUMENT, TypeError),
    # The wrong one of Python's own values.
    "Shops.Order(placed=timedelta())": (ARGUMENT, TypeError),
    "Shops.Order(placed=date.today())": (ARGUMENT, TypeError),
    "Shops.Order(waits=[now])": (LIST_ITEM, TypeError),
    "order.replace(extra=[1])": (ARGUMENT, TypeError),
    'order.toBuilder().putSeen("a", 1.5)': (ARGUMENT, TypeError),
    'Shops.Order(card={"last4": "1"})': (ARGUMENT, TypeError),
    # A wrong enum.
    "attribute.setType(Onnx.TensorProto.DataType.FLOAT)": (ARGUMENT, TypeError),
    'attribute.setType("FLOAT")': (ARGUMENT, TypeError),
    "Onnx.AttributeProto(type=Onnx.Version.IR_VERSION)": (ARGUMENT, TypeError),
    # A misspelt accessor or keyword.
    "node.getOptype()": (ATTRIBUTE, AttributeError),
    'model.setProducername("x")': (ATTRIBUTE, AttributeError),
    "node.optype": (ATTRIBUTE, AttributeError),
    'Shops.Order(payment=("iban", "Y"))': (KEYWORD, TypeError),
    'Onnx.NodeProto(optype="Relu")': (KEYWORD, TypeError),
    # A setter on a message or an OrBuilder. The reader holds a message.
    'node.setName("x")': (ATTRIBUTE, AttributeError),
    "graph.getNode(0).clearName()": (ATTRIBUTE, AttributeError),
    'reader.setName("x")': (ATTRIBUTE, AttributeError),
    'graph.getNodeOrBuilder(0).setName("x")': (ATTRIBUTE, AttributeError),
    # Assignment to a property.
    'node.name = "x"': (READ_ONLY, AttributeError),
    'graph.name = "x"': (READ_ONLY, AttributeError),
    'order.payment = ("iban", "Y")': (READ_ONLY, AttributeError),
    # A habit from `onnx`, which has an answer at run time.
    "node.SerializeToString()": (ATTRIBUTE, AttributeError),
    'node.HasField("name")': (ATTRIBUTE, AttributeError),
    "graph.CopyFrom(graph)": (ATTRIBUTE, AttributeError),
    "Onnx.TensorProto.FLOAT": (ATTRIBUTE, AttributeError),
    "Onnx.TensorProto.DataType.Name(1)": (ATTRIBUTE, AttributeError),
    # Changing a returned list or map.
    'node.getInputList().append("y")': (ATTRIBUTE, AttributeError),
    'node.input.append("y")': (ATTRIBUTE, AttributeError),
    "graph.getNodeList().append(node)": (ATTRIBUTE, AttributeError),
    'node.input[0] = "y"': (ITEM, TypeError),
    'shop.getStockMap()["tea"] = 1': (ITEM, TypeError),
    # One string where several are declared.
    'Onnx.NodeProto(input="abc")': (ARGUMENT, TypeError),
    'node.toBuilder().addAllInput("abc")': (ARGUMENT, TypeError),
    # A builder where a message is declared.
    "Onnx.ModelProto(graph=graph)": (ARGUMENT, TypeError),
    "model.mergeGraph(graph)": (ARGUMENT, TypeError),
    "Onnx.GraphProto(node=graph.getNodeBuilderList())": (ARGUMENT, TypeError),
    "Onnx.GraphProto.newBuilder(graph)": (ARGUMENT, TypeError),
}
"""Each line, with what checkers call it and what it raises when it runs."""

DEPRECATED_USES = [
    "Shops.Retired()",
    "Shops.Retired.newBuilder()",
    "Shops.Shop.Annex()",
    "Shops.Era.ERA_PAST",
    "shop.fax",
    "shop.getFax()",
    "shop.build().hasFax()",
    'shop.setFax("1")',
    "shop.addBranches(shop)",
    "shop.addBranchesBuilder(0)",
    "shop.getStock()",
]
