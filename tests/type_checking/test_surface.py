"""Completion, signature help and hover at each form of public call, in both editors."""

import pkgutil
from typing import Any

import pytest

import onnx_builders
from onnx_builders import OnnxMl, helpers
from tests.type_checking.surface import Surface, public_names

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
def surfaces(notes):
    """ONNX's, and one of what ONNX lacks."""
    known = notes.google.protobuf
    names = [each.name for each in pkgutil.iter_modules(known.__path__)]
    return [
        Surface(onnx_builders, OnnxMl, helpers),
        Surface(notes, notes.Notes, *(getattr(known, name) for name in names)),
    ]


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


def distinct(calls, seen):
    """All but those that repeat the form of a call in `seen`, and give no new class."""
    for call in calls:
        if not (traits := {call.form, call.result, call.item}) <= seen:
            seen |= traits
            yield call


def test_an_editor_helps_at_every_call(editor, surfaces):
    faults, seen = [], set()
    for surface in surfaces:
        calls = list(distinct(surface.calls, seen))
        for at in range(0, len(calls), BATCH):
            for call, _ in faults_in(editor, surface, calls[at : at + BATCH]):
                # jedi gives up after so much work on one file, so only this one counts.
                alone = faults_in(editor, surface, [call])
                faults += (f"{call.code}: {fault}" for _, fault in alone)
    assert not faults, "\n".join(faults)


def test_every_call_has_a_docstring_and_a_type(surfaces):
    for surface in surfaces:
        calls = surface.calls
        names = {call.name for call in calls}
        assert len(calls) > 400 and {"Builder.clone", "Parser.parseFrom"} < names
        assert not [call.name for call in calls if not call.summaries]
        # A maker's last overload follows the flavour of its arguments, whichever it is.
        typed = {call.name for call in calls if call.result is not Any}
        makers = {name for name in typed if name.startswith("make_")}
        assert {call.name for call in calls if call.result is Any} <= UNTYPED | makers
