"""Loops in which a step that cost as much as the whole message would show.

Each takes a number of steps, prepares its input, and returns the loop and what the loop
must return. Only the loop is timed.
"""

import functools
import gc
import tracemalloc

import onnx

from onnx_builders import UnknownFieldSet
from onnx_builders.OnnxMl import ModelProto, NodeProto, TensorProto
from tests.benchmark.measuring import cpu_times, require_agreement
from tests.benchmark.results import megabytes, tenfold
from tests.support.bindings import generate_text

# What ONNX's schema lacks: a map, and required fields.
_SCHEMA = """
syntax = "proto2";
message Item { required int32 id = 1; }
message Stock {
  repeated Item item = 1;
  map<int32, int32> seen = 2;
  optional int32 revision = 3;
}
message Store { optional Stock stock = 1; }
"""

_UNKNOWN_FIELD = b"\xc2\x3e\x20"
"""The start of field 1000, with 32 bytes."""

_LIMIT = 30
"""Between the 10 of linear growth and the 100 of quadratic growth."""


def _names(count, prefix=""):
    return [f"{prefix}n{at}" for at in range(count)]


def _names_in(graph):
    return [node.name for node in graph.node]


def _model_bytes(count):
    nodes = [onnx.NodeProto(name=name) for name in _names(count)]
    graph = onnx.GraphProto(name="g", node=nodes)
    return onnx.ModelProto(graph=graph).SerializeToString()


def _between_edits(step):
    """A loop of `step(model builder, graph builder, index)`, which prefixes a name."""

    def prepare(count):
        data = _model_bytes(count)

        def loop():
            model = ModelProto.parseFrom(data).toBuilder()
            graph = model.getGraphBuilder()
            for at in range(count):
                step(model, graph, at)
            return _names_in(model.build().graph)

        return loop, _names(count, "g")

    return prepare


@_between_edits
def _read_by_getter(model, graph, at):
    graph.getNodeBuilder(at).setName("g" + graph.getNode(at).name)


@_between_edits
def _index_the_builder_list(model, graph, at):
    graph.getNodeBuilderList()[at].setName(f"gn{at}")


@_between_edits
def _read_the_parent(model, graph, at):
    graph.getNodeBuilder(at).setName(f"{model.graph.name}n{at}")


def _read_a_map(schema, count):
    def loop():
        builder = schema.Stock.newBuilder()
        for at in range(count):
            builder.putSeen(at, builder.seen.get(at - 1, 0) + 1)
        return dict(builder.build().seen)

    return loop, {at: at + 1 for at in range(count)}


def _read_a_map_through_the_parent(schema, count):
    def loop():
        store = schema.Store.newBuilder()
        stock = store.getStockBuilder()
        for at in range(count):
            stock.putSeen(at, store.stock.seen.get(at - 1, 0) + 1)
        return dict(store.build().stock.seen)

    return loop, {at: at + 1 for at in range(count)}


def _reflect_a_map(schema, count):
    seen = schema.Stock.getDescriptor().fields_by_name["seen"]

    def loop():
        builder = schema.Stock.newBuilder()
        puts = (builder.putSeen(at, 0) for at in range(count))
        return [put.getRepeatedField(seen, at).getKey() for at, put in enumerate(puts)]

    return loop, list(range(count))


def _build_again(schema, count):
    def loop():
        items = [schema.Item(id=at) for at in range(count)]
        builder = schema.Stock.newBuilder().addAllItem(items)
        return [builder.setRevision(at).build().revision for at in range(count)]

    return loop, list(range(count))


def _build_between_adds(schema, count):
    def loop():
        builder = schema.Stock.newBuilder()
        items = (schema.Item(id=at) for at in range(count))
        return [builder.addItem(item).build().getItemCount() for item in items]

    return loop, list(range(1, count + 1))


def _hash_a_child(count):
    data = _model_bytes(count)

    def loop():
        model = ModelProto.parseFrom(data)
        return len({hash(model.graph) for _ in range(count)})

    return loop, 1


def _add_and_clear_unknown_fields(count):
    field = UnknownFieldSet.Field.newBuilder().addVarint(1).build()

    def loop():
        builder = UnknownFieldSet.newBuilder()
        for number in range(1, count + 1):
            builder.addField(number, field)
        for number in range(1, count):
            builder.clearField(number)
        return list(builder.asMap())

    return loop, [count]


def _merge_unknown_fields(count):
    record = _UNKNOWN_FIELD + b"x" * 32

    def loop():
        builder = NodeProto.newBuilder()
        for _ in range(count):
            builder.mergeFrom(record)
        return builder.build().toByteArray()

    return loop, record * count


def _set_of_tensors(encoded):
    return lambda: len(set(map(TensorProto.parseFrom, encoded))), len(encoded)


def _tensors_with_other_ends(count):
    start = onnx.TensorProto(int64_data=range(1024)).SerializeToString()
    ends = (onnx.TensorProto(int64_data=[at]) for at in range(count))
    return _set_of_tensors([start + end.SerializeToString() for end in ends])


def _tensors_with_other_unknown_fields(count):
    return _set_of_tensors([_UNKNOWN_FIELD + b"%32d" % at for at in range(count)])


def _loops(schema, steps):
    """Each loop's title, what prepares it, and its number of steps."""
    loops = {
        "`builder.getNode(i)` between edits": _read_by_getter,
        "`getNodeBuilderList()[i]` between edits": _index_the_builder_list,
        "`model_builder.graph.name` between edits": _read_the_parent,
        "Read a map between puts": functools.partial(_read_a_map, schema),
        "Read a map through its parent between puts": functools.partial(
            _read_a_map_through_the_parent, schema
        ),
        "`getRepeatedField` on a map between puts": functools.partial(
            _reflect_a_map, schema
        ),
        "`build` again, over children with required fields": functools.partial(
            _build_again, schema
        ),
        "`build` after adding each such child": functools.partial(
            _build_between_adds, schema
        ),
        "`hash(model.graph)`, once for each node": _hash_a_child,
        "`addField`, then `clearField`, for each number": _add_and_clear_unknown_fields,
        "Merge an unknown field": _merge_unknown_fields,
        "Add to a set a tensor that differs in an unknown field": (
            _tensors_with_other_unknown_fields
        ),
    }
    for title, prepare in loops.items():
        yield title, prepare, steps
    title = "Add to a set a tensor that differs in its 1,025th number"
    yield title, _tensors_with_other_ends, steps // 5


def _history(count):
    """The memory of `count` versions of as many nodes, each one edit from the last."""
    versions = [ModelProto.parseFrom(_model_bytes(count)).graph]
    gc.collect()
    tracemalloc.start()
    for at in range(count):
        builder = versions[-1].toBuilder()
        builder.getNodeBuilder(at).setName(f"gn{at}")
        versions.append(builder.build())
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    for version, prefix in (versions[0], ""), (versions[-1], "g"):
        names = {"the input": _names(count, prefix), "orbuilder": _names_in(version)}
        require_agreement("history", names)
    return size


def loops(space):
    schema = generate_text(space.folder, {"shop.proto": _SCHEMA}).Shop
    for title, prepare, steps in _loops(schema, space.sizes.steps):
        calls, expected = {}, {}
        for count in steps // 10, steps:
            calls[count], expected[count] = prepare(count)
        times = cpu_times(title, calls, expected, min(space.runs, 3)).values()
        yield tenfold("growth", title, f"{steps:,} steps", *times, limit=_LIMIT)
    edits = space.sizes.steps // 5
    sizes = _history(edits // 10), _history(edits)
    title = "Keep the version after each one-node edit"
    yield tenfold("growth", title, f"{edits:,} steps", *sizes, megabytes, 35)
