import io
import mmap
import tracemalloc

import pytest

from onnx_builders import OnnxMl as Onnx

SIZE = 8 * 2**20


@pytest.fixture(scope="module")
def data():
    weight = Onnx.TensorProto(name="w", raw_data=bytes(SIZE))
    constant = Onnx.NodeProto(attribute=[Onnx.AttributeProto(t=weight)])
    nodes = [Onnx.NodeProto(name="a"), constant, Onnx.NodeProto(name="c")]
    return bytes(
        Onnx.ModelProto(graph=Onnx.GraphProto(node=nodes, initializer=[weight]))
    )


def weights(model):
    tensors = model.graph.initializer[0], model.graph.node[1].attribute[0].t
    return [tensor.getRawDataView() for tensor in tensors]


def test_weights_stay_views_of_the_input_through_edits(data):
    model = Onnx.ModelProto.parseFrom(data)
    builder = model.toBuilder()
    builder.getGraphBuilder().addInitializer(model.graph.initializer[0])
    builder.getGraphBuilder().getNodeBuilder(1).setName("renamed")
    builder.getGraphBuilder().getInitializerBuilder(0).setName("renamed")
    for view in weights(model) + weights(builder.build()):
        assert view.obj is data and view.readonly and len(view) == SIZE


def test_size_equality_hash_repr_and_writing_copy_no_weights(data):
    class Sink:
        size = 0

        def write(self, chunk):
            self.size += len(chunk)

    other_data, sink = bytes(bytearray(data)), Sink()
    tracemalloc.start()
    model, other = map(Onnx.ModelProto.parseFrom, (data, other_data))
    assert model.getSerializedSize() == len(data)
    assert model == other and hash(model) == hash(other) and repr(model)
    model.writeTo(sink)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sink.size == len(data) and peak < SIZE / 4


def test_a_difference_in_the_middle_of_the_weights_is_seen(data):
    changed = bytearray(data)
    changed[-SIZE // 2] = 1
    assert Onnx.ModelProto.parseFrom(changed) != Onnx.ModelProto.parseFrom(data)


def test_releasing_a_view_does_not_harm_the_message(data):
    model = Onnx.ModelProto.parseFrom(data)
    for view in weights(model):
        view.release()
    assert bytes(model) == data


def test_buffers_that_their_owner_can_change_or_close_are_copied(data, tmp_path):
    (tmp_path / "model").write_bytes(data)
    with open(tmp_path / "model", "rb") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            models = [Onnx.ModelProto.parseFrom(mapped)]
    mutable, stream = bytearray(data), io.BytesIO(data)
    models.append(Onnx.ModelProto.parseFrom(memoryview(mutable).toreadonly()))
    models.append(Onnx.ModelProto.parseFrom(stream))
    mutable[-100] = stream.getbuffer()[-100] = 1
    assert [bytes(model) == data for model in models] == [True] * 3
