import mmap
import os

import onnx
import pytest

from onnx_builders import InvalidProtocolBufferException, OnnxMl, helpers
from onnx_builders._runtime import wire
from tests.onnx_helpers import models

LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 90387606\n"

either_way = pytest.mark.parametrize("mapped", [False, True])


def pointing(path, **entries):
    """A model of one tensor of four floats, with these entries."""
    tensor = models.floats("w", 0, size=4)
    models.point(tensor, **entries)
    onnx.save(onnx.ModelProto(graph=onnx.GraphProto(initializer=[tensor])), path)
    return path


@either_way
def test_a_model_loads_as_the_ml_proto2_class(path, mapped):
    onnx.save(models.nested(), path)
    model = helpers.load(str(path), mapped=mapped)
    assert type(model) is OnnxMl.ModelProto
    assert model.toByteArray() == path.read_bytes()


@either_way
def test_every_flavour_loads_external_data(path, flavour, mapped):
    models.write_pair(models.adder(), path)
    model = helpers.load(path, flavour.ModelProto, mapped=mapped)
    assert model == models.ours(models.adder(), flavour)


@either_way
def test_external_data_is_found_anywhere_in_the_model(path, mapped):
    models.write_pair(models.everywhere(), path)
    model = helpers.load(path, mapped=mapped)
    assert model.convertTo(onnx.ModelProto) == models.everywhere()


@pytest.mark.parametrize("one_file", [True, False])
def test_what_onnx_writes_is_read(path, one_file):
    onnx.save(
        models.nested(),
        path,
        save_as_external_data=True,
        all_tensors_to_one_file=one_file,
        convert_attribute=True,
    )
    assert len(os.listdir(path.parent)) > 1
    assert helpers.load(path) == models.ours(models.nested())


def test_what_onnxruntime_writes_is_read(path):
    options = models.onnxruntime.SessionOptions()
    options.graph_optimization_level = type(options.graph_optimization_level)(0)
    options.optimized_model_filepath = str(path)
    prefix = "session.optimized_model_external_initializers_"
    options.add_session_config_entry(prefix + "file_name", "weights.bin")
    source = models.adder().SerializeToString()
    models.onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
    assert path.stat().st_size < 1024
    assert models.run(bytes(helpers.load(path))) == models.run(source)


@pytest.mark.parametrize("write", [onnx.save, models.write_pair])
def test_mapped_weights_are_views_of_the_file(path, write):
    write(models.adder(), path)
    tensor = helpers.load(path, mapped=True).graph.initializer[1]
    assert isinstance(tensor.getRawDataView().obj, mmap.mmap)
    assert tensor.getRawDataView().readonly
    assert tensor.getRawData() == models.adder().graph.initializer[1].raw_data


def test_weights_that_are_not_mapped_outlive_a_write_to_their_file(path):
    model = helpers.load(models.write_pair(models.adder(), path))
    (path.parent / "weights.bin").write_bytes(b"")
    assert model == models.ours(models.adder())


def test_a_file_for_each_tensor_does_not_use_up_file_descriptors(path):
    model = onnx.ModelProto()
    for number in range(260):
        tensor = model.graph.initializer.add()
        models.point(tensor, location=number)
        (path.parent / str(number)).write_bytes(number.to_bytes(2) * 32768)
    onnx.save(model, path)
    views = [
        t.getRawDataView() for t in helpers.load(path, mapped=True).graph.initializer
    ]
    assert [int.from_bytes(view[-2:]) for view in views] == list(range(260))
    assert 0 < sum(isinstance(view.obj, mmap.mmap) for view in views) < 256


def test_without_external_data_the_weights_file_is_not_needed(path):
    models.write_pair(models.adder(), path)
    (path.parent / "weights.bin").unlink()
    assert bytes(helpers.load(path, external_data=False)) == path.read_bytes()
    with pytest.raises(FileNotFoundError, match="tensor 'a'.*weights.bin"):
        helpers.load(path)


@pytest.mark.parametrize("length", [{}, {"length": 0}])
def test_a_length_that_is_missing_or_zero_is_that_of_the_tensor(path, length):
    (path.parent / "w").write_bytes(bytes(range(40)))
    model = helpers.load(pointing(path, location="w", offset=8, **length))
    assert model.graph.initializer[0].raw_data == bytes(range(8, 24))
    helpers.save(helpers.load(path, external_data=False), path, external_data="w")
    assert onnx.load(path).graph.initializer[0].raw_data == bytes(range(8, 24))


def test_an_empty_tensor_takes_nothing_of_its_file(path):
    model = models.adder()
    model.graph.initializer.insert(0, models.floats("empty", 0, size=0))
    assert helpers.load(models.write_pair(model, path)) == models.ours(model)


@pytest.mark.parametrize("length", [12, 20])
def test_a_length_that_does_not_fit_the_tensor_is_refused(path, folder, length):
    (folder / "w").write_bytes(bytes(40))
    pointing(path, location="w", length=length)
    lean = helpers.load(path, external_data=False)
    for call in (
        lambda: helpers.load(path),
        lambda: helpers.save(lean, path, external_data="w"),
        lambda: helpers.to_array(lean.graph.initializer[0], folder),
    ):
        with pytest.raises(ValueError, match="tensor 'w'.*need 16 bytes"):
            call()


def test_one_tensor_of_a_lean_model_is_read_from_its_folder(path, folder, flavour):
    models.write_pair(models.adder(), path)
    lean = helpers.load(path, flavour.ModelProto, external_data=False)
    for tensor, theirs in zip(
        lean.graph.initializer, models.adder().graph.initializer, strict=True
    ):
        assert helpers.to_array(tensor, folder).tobytes() == theirs.raw_data
        assert helpers.to_array(tensor.toBuilder(), str(folder)).shape == tuple(
            theirs.dims
        )
        with pytest.raises(ValueError, match="base_dir"):
            helpers.to_array(tensor)


@either_way
@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "is empty"),
        (LFS, "Git LFS pointer"),
        (b"<!DOCTYPE html><html></html>", "HTML"),
        (b"\xef\xbb\xbf\r\n  <html lang=en>", "HTML"),
        (models.adder().SerializeToString()[:-999], "truncated"),
        (b'{"ir_version": "10"}', "end its name in .json"),
    ],
    ids=["empty", "lfs", "html", "html with a BOM", "truncated", "json"],
)
def test_a_file_that_is_no_model_is_named_for_what_it_is(path, mapped, content, cause):
    path.write_bytes(content)
    with pytest.raises(InvalidProtocolBufferException, match=f"model.onnx.*{cause}"):
        helpers.load(path, mapped=mapped)


def test_a_model_file_over_2_gib_is_refused(path):
    with path.open("wb") as file:
        file.truncate(2**31)
    with pytest.raises(InvalidProtocolBufferException, match="2 GiB"):
        helpers.load(path)


@either_way
@pytest.mark.parametrize(
    "content, entries, cause",
    [
        (bytes(16), {"offset": 1, "length": 16}, "has only 16 bytes"),
        (bytes(16), {"length": 2**70}, "has only 16 bytes"),
        (bytes(16), {"offset": 17, "length": 0}, "has only 16 bytes"),
        (bytes(15), {}, "has only 15 bytes"),
        (bytes(16), {"offset": -1}, "offset '-1' is not a number"),
        (bytes(16), {"length": "1e1"}, "length '1e1' is not a number"),
        (b"", {}, "is empty"),
        (LFS, {}, "Git LFS pointer"),
    ],
)
def test_a_range_that_the_file_lacks_is_refused(path, mapped, content, entries, cause):
    (path.parent / "w").write_bytes(content)
    with pytest.raises(ValueError, match=f"tensor 'w'.*{cause}"):
        helpers.load(pointing(path, location="w", **entries), mapped=mapped)


@either_way
@pytest.mark.parametrize(
    "location",
    [
        "{outside}",
        "../outside",
        "..\\outside",
        "sub/../../outside",
        "link",
        "up/outside",
    ],
)
def test_a_location_outside_the_folder_is_refused(path, folder, mapped, location):
    outside = folder.parent / "outside"
    outside.write_bytes(bytes(16))
    (folder / "sub").mkdir()
    (folder / "link").symlink_to(outside)
    (folder / "up").symlink_to(folder.parent)
    pointing(path, location=location.format(outside=outside))
    with pytest.raises(ValueError, match="must stay inside the model's folder"):
        helpers.load(path, mapped=mapped)


@pytest.mark.parametrize("location", ["", ".", "a\0b", "sub", "pipe"])
def test_a_location_that_is_no_regular_file_is_refused(path, folder, location):
    (folder / "sub").mkdir()
    os.mkfifo(folder / "pipe")
    with pytest.raises(ValueError, match="names no file|not a regular file"):
        helpers.load(pointing(path, location=location))


def test_a_model_and_weights_linked_into_one_store_load(path, folder, tmp_path):
    (tmp_path / "blobs").mkdir()
    models.write_pair(models.adder(), path)
    for number, file in enumerate(sorted(folder.iterdir())):
        file.symlink_to(file.rename(tmp_path / "blobs" / str(number)))
    assert helpers.load(path) == models.ours(models.adder())


@pytest.mark.parametrize(
    "cls", [onnx.ModelProto, OnnxMl.GraphProto, OnnxMl.ModelProto.Builder, OnnxMl, True]
)
def test_cls_must_be_a_generated_model_class(path, cls):
    with pytest.raises(TypeError, match="generated onnx.ModelProto class"):
        helpers.load(path, cls)


def test_a_class_of_another_version_of_orbuilder_is_told_what_to_do(path):
    with pytest.raises(TypeError, match="regenerate"):
        helpers.load(path, type("ModelProto", (), {"_layout": None}))


def test_load_takes_no_name_for_the_weights_file(path):
    with pytest.raises(TypeError, match="True or False"):
        helpers.load(path, external_data="other.bin")


def test_the_keywords_of_onnx_get_advice(path):
    with pytest.raises(TypeError, match="load_external_data: use external_data=False"):
        helpers.load(path, load_external_data=False)
    with pytest.raises(TypeError, match='use external_data="NAME"'):
        helpers.save(
            OnnxMl.ModelProto(), path, save_as_external_data=True, location="w"
        )


@either_way
def test_a_file_that_ends_in_zeros_is_called_unfinished(path, mapped):
    data = models.nested().SerializeToString()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    with pytest.raises(InvalidProtocolBufferException, match="corrupt.*unfinished"):
        helpers.load(path, mapped=mapped)


def test_the_search_for_large_values_stops_at_the_first_zero():
    """Stepping over the zeros of an unfinished download would take seconds."""
    records = wire.scan(b"\x08\x01" + bytes(1000), 0, 1002, large=100, strict=True)
    assert next(records).tag == 8
    with pytest.raises(wire.Malformed):
        next(records)
