"""Rules about the runtime's own code."""

import inspect
import re
import typing
from pathlib import Path

from google.protobuf import message_factory

import onnx_builders
from onnx_builders import OnnxMl, helpers

RUNTIME = Path(onnx_builders._runtime.__file__).parent


def users_of(pattern):
    """The folders and top-level files of the runtime whose code matches."""
    found = (p for p in RUNTIME.rglob("*.py") if re.search(pattern, p.read_text()))
    return {path.relative_to(RUNTIME).parts[0] for path in found}


def test_only_the_storage_folder_knows_the_forms_of_a_list():
    assert users_of(r"\b(ChunkedList|ListDraft|ParsedMessages)\b") == {"storage"}


def test_the_code_that_is_shown_is_the_code_that_runs():
    for function in functions(OnnxMl.NodeProto):
        if inspect.isroutine(function):
            name = function.__code__.co_name
            assert function.__qualname__ == function.__code__.co_qualname
            assert f"def {name}(" in inspect.getsource(function)
    assert not users_of(r"__code__ =")


def test_only_the_back_end_module_uses_a_private_name_of_protobuf():
    assert users_of(r"_concrete_class|protobuf\.internal|google\._upb") == {
        "backend.py"
    }


def test_protobuf_still_has_the_private_name_that_we_use():
    backend = onnx_builders._runtime.backend
    pool = backend.new_pool()
    file = backend.file_proto(name="a.proto", message_type=[{"name": "A"}])
    pool.AddSerializedFile(file.SerializeToString())
    descriptor = pool.FindMessageTypeByName("A")
    before = backend.has_class(descriptor)
    message_factory.GetMessageClass(descriptor)
    assert not before and backend.has_class(descriptor), (
        "Descriptor._concrete_class no longer says whether protobuf has made a class;"
        " has_class in runtime/backend.py needs another way to tell"
    )


def functions(scope):
    for name, member in inspect.getmembers(scope):
        member = member.fget if isinstance(member, property) else member
        ours = getattr(member, "__module__", None) or ""
        if ours.startswith("onnx_builders") and (name[0] != "_" or name == "__init__"):
            yield from functions(member) if inspect.isclass(member) else [member]


def test_the_annotations_of_every_public_function_resolve():
    exported = [getattr(onnx_builders, name) for name in onnx_builders.__all__]
    classes = filter(inspect.isclass, exported)
    found = [f for scope in (OnnxMl, helpers, *classes) for f in functions(scope)]
    routines = list(filter(inspect.isroutine, found))
    assert len(routines) > 2000
    for function in routines:
        assert "return" in typing.get_type_hints(function), function
