"""Which packages get `helpers`, and what it needs in order to run and type-check."""

import functools
import mmap
import subprocess
import sys
import venv
from pathlib import Path

import google.protobuf
import pytest

import onnx_builders
from onnx_builders import helpers
from orbuilder.model.build import build_package
from orbuilder.onnx.flavors import FLAVORS, compile_release
from orbuilder.onnx.helper_files import helper_files
from orbuilder.render.bindings import BindingsRenderer
from orbuilder.targets import schema_of
from tests.onnx_helpers import models
from tests.support.bindings import generate_text
from tests.type_checking.checkers import bodies_checked

USE = """\
from typing import assert_type

from {package} import OnnxProto3, helpers

model = helpers.load("m.onnx", mapped=True)
assert_type(model, OnnxProto3.ModelProto)
helpers.save(model, "m.onnx", external_data="w")
tensor = helpers.from_array(helpers.to_array(model.graph.initializer[0]))
assert_type(tensor, OnnxProto3.TensorProto)
helpers.get_attribute_value(helpers.make_attribute("k", [tensor]).toBuilder())
helpers.make_attribute("k", model.graph)
helpers.make_value_info("x", helpers.make_tensor_type_proto(1, None))
helpers.make_tensor_value_info("x", OnnxProto3.TensorProto.DataType.FLOAT, [1, "n"])
"""


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """An interpreter that has protobuf, without its stubs, and nothing else."""
    home = tmp_path_factory.mktemp("bare")
    venv.create(home, symlinks=True)
    site = next(home.glob("lib/python*/site-packages"))
    (site / "google").symlink_to(Path(google.protobuf.__file__).parents[1])
    return home / "bin" / "python"


@pytest.fixture(scope="module")
def renderer():
    return BindingsRenderer()


@functools.cache
def compiled(release, *flavors):
    return compile_release(release, flavors, print)


def succeeds(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def home_of(package):
    return Path(package.__file__).parents[1]


@pytest.mark.parametrize(
    "flavors, default",
    [
        ((), "OnnxMl"),
        (("proto2", "ml-proto3"), "Onnx"),
        (("proto3", "ml-proto3"), "OnnxMlProto3"),
    ],
)
def test_the_default_class_is_the_best_that_was_generated(renderer, flavors, default):
    files = [
        file
        for file in compiled("1.0.1")
        if file.name in [FLAVORS[each] for each in flavors or FLAVORS]
    ]
    facade = helper_files(build_package([schema_of(files)]), renderer)["helpers.py"]
    assert f"from .{default} import ModelProto" in facade


def test_a_schema_that_only_borrows_a_name_gets_no_helpers(tmp_path):
    text = 'syntax = "proto3"; package onnx; message ModelProto { string graph = 7; }'
    package = generate_text(tmp_path, {"onnx.proto": text})
    assert bytes(package.Onnx.ModelProto(graph="g")) == b":\x01g"
    assert not hasattr(package, "helpers")
    assert not Path(package.__file__).with_name("_runtime").joinpath("onnx").exists()


def test_helpers_serve_the_classes_of_another_package(package, path):
    models.write_pair(models.adder(), path)
    pairs = (helpers, package.OnnxProto3), (package.helpers, onnx_builders.OnnxMl)
    for functions, module in pairs:
        model = functions.load(path, module.ModelProto, mapped=True)
        assert model == models.ours(models.adder(), module)
        tensor = model.graph.initializer[0]
        assert isinstance(tensor.getRawDataView().obj, mmap.mmap)
        assert functions.to_array(tensor)[5] == 5
        functions.save(model, path.with_name("copy.onnx"))
        copy = models.read_with_onnx(path.with_name("copy.onnx"))
        assert copy.graph == models.adder().graph


def test_only_arrays_need_more_than_protobuf(package, bare_python, path):
    models.write_pair(models.adder(), path)
    script = f"""
from {package.__name__} import helpers
model = helpers.load({str(path)!r}, mapped=True)
helpers.save(model, {str(path)!r})
assert helpers.get_attribute_value(helpers.make_attribute("k", [1])) == [1]
assert helpers.make_tensor_value_info("x", 1, [2]).name == "x"
try:
    helpers.to_array(model.graph.initializer[0])
except ModuleNotFoundError as error:
    assert error.name == "numpy"
else:
    raise AssertionError("NumPy is installed")
"""
    succeeds(bare_python, "-c", script, cwd=home_of(package))
    (path.parent / "weights.bin").unlink()
    assert models.read_with_onnx(path).graph == models.adder().graph


@pytest.mark.parametrize(
    "checker",
    [("mypy", "--strict", "--python-executable"), ("pyright", "--pythonpath")],
    ids=["mypy", "pyright"],
)
def test_type_checkers_need_neither_numpy_nor_stubs(package, bare_python, checker):
    script = home_of(package) / "bare.py"
    script.write_text(USE.format(package=package.__name__))
    ours = [f"{package.__name__}/{name}" for name in ("helpers.py", "_runtime/onnx")]
    with bodies_checked(script.parent) as shadows:
        more = shadows if checker[0] == "mypy" else []
        command = sys.executable, "-m", *checker, bare_python, *more, script, *ours
        succeeds(*command, cwd=script.parent)


@pytest.mark.parametrize(
    "versions", [("1.18", "1.19", "1.20", "1.24"), ("1.9", "1.10")]
)
def test_the_default_class_is_from_the_newest_of_several_releases(renderer, versions):
    names = {version: "v" + version.replace(".", "_") for version in versions}
    schemas = [schema_of(compiled(v, "ml")[:1], names[v]) for v in versions]
    for count in range(2, len(versions) + 1):
        files = helper_files(build_package(schemas[:count]), renderer)
        assert f"from .{names[versions[count - 1]]}.OnnxMl " in files["helpers.py"]
