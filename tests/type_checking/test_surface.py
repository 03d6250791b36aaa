"""Completion, signature help and hover at every kind of public call, in both editors."""

import pkgutil
import re
import shutil
from pathlib import Path
from typing import Any

import pytest

import onnx_builders
from onnx_builders import OnnxMl, helpers
from tests.support.bindings import generate, write_files
from tests.type_checking import editors
from tests.type_checking.surface import Surface, public_names

SCHEMA = """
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

UNTYPED = {
    "Builder.getDefaultInstanceForType",
    "MessageOrBuilder.getDefaultInstanceForType",
    "MessageOrBuilder.getField",
    "MessageOrBuilder.getRepeatedField",
    "get_attribute_value",
}
"""What these return depends on a value, so no editor can know it."""

BATCH = 100


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("surface").resolve()
    shutil.copytree(Path(onnx_builders.__file__).parent, folder / "onnx_builders")
    return folder


@pytest.fixture(scope="module", params=["onnx", "what onnx lacks"])
def surface(request, folder):
    if request.param == "onnx":
        return Surface(onnx_builders, OnnxMl, helpers)
    package = generate(folder, write_files(folder / "in", {"notes.proto": SCHEMA}))
    known = package.google.protobuf
    names = [each.name for each in pkgutil.iter_modules(known.__path__)]
    return Surface(package, package.Notes, *(getattr(known, name) for name in names))


def faults_at(editor, line, call):
    """The call is on that line, and an item of its result on the next."""
    end = len(f"def _(): {call.callee}")
    shown = editor.hover(line, end - 1)
    if not any(summary in shown for summary in call.summaries):
        yield f"hover shows {shown!r}"
    if call.parameters not in (shown := editor.signatures(line, end + 1)):
        yield f"signature help shows {shown}"
    for offset, cls in enumerate([call.result, call.item]):
        if cls not in (None, type(None), Any):
            column = lines_of(call)[offset].rindex(".") + 1
            offered = editor.completions(line + offset, column)
            if missing := public_names(cls) - offered:
                yield f"completion of {cls.__qualname__} lacks {sorted(missing)[:3]}"


def lines_of(call):
    item = f"def _(): [each for each in {call.code}][0]._" if call.item else ""
    return [f"def _(): {call.code}._", item]


def faults_in(editor, surface, calls):
    lines = (line for call in calls for line in lines_of(call))
    editor.open(surface.imports + "\n".join(lines) + "\n")
    first = surface.imports.count("\n")
    found = (list(faults_at(editor, first + 2 * at, c)) for at, c in enumerate(calls))
    return [(call, each) for call, each in zip(calls, found, strict=True) if each]


def distinct(calls):
    """All but the generated methods that repeat another's form and give no new class.

    A form is what the method does, its parameters, and how deep its class is nested.
    """
    seen = set()
    for call in calls:
        does = re.sub(r"`\w+`", "", call.summaries[0], count=1)
        form = does, call.arguments.count("."), *call.parameters, call.name.count(".")
        traits = {form if call.is_generated else call.code, call.result, call.item}
        if not traits <= seen:
            seen |= traits
            yield call


@pytest.mark.parametrize("start", [editors.jedi_in, editors.pyright_in])
def test_an_editor_helps_at_every_call(start, surface, folder, quick_jedi):
    faults, calls = [], list(distinct(surface.calls))
    with start(folder) as editor:
        for at in range(0, len(calls), BATCH):
            for call, _ in faults_in(editor, surface, calls[at : at + BATCH]):
                # jedi gives up after so much work on one file, so only this one counts.
                alone = faults_in(editor, surface, [call])
                faults += (f"{call.code}: {fault}" for _, fault in alone)
    assert not faults, "\n".join(faults)


def test_every_call_has_a_docstring_and_a_type(surface):
    names = {call.name for call in surface.calls}
    assert len(surface.calls) > 400 and {"Builder.clone", "Parser.parseFrom"} < names
    assert not [call.name for call in surface.calls if not call.summaries]
    assert {call.name for call in surface.calls if call.result is Any} <= UNTYPED
