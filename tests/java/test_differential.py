import importlib

import pytest

import onnx_builders
from tests.java import calls, recording
from tests.java.programs import Program
from tests.java.schema import Schema
from tests.support import bindings

CALLS_PER_PROGRAM = 40


@pytest.fixture(scope="module")
def schemas(every_kind):
    """Each schema, with the number of programs that one run gives it."""
    return {
        "onnx proto2": (Schema(onnx_builders, onnx_builders.Onnx), 70),
        "onnx proto3": (Schema(onnx_builders, onnx_builders.OnnxProto3), 70),
        "kinds2": (Schema(every_kind, every_kind.Kinds2, every_kind.Kinds3), 220),
        "kinds3": (Schema(every_kind, every_kind.Kinds3), 200),
        "clashes": (Schema(every_kind, every_kind.ClashesOuterClass), 25),
    }


def run(schema, seed):
    # Comparing bytes freezes lists, so some programs go without until their end.
    return Program(schema, seed).run(CALLS_PER_PROGRAM, watched=seed % 8 != 0)


def differences(java, programs):
    steps = {name: program.recorder.steps for name, program in programs.items()}
    return recording.differences(java, steps)


@pytest.mark.parametrize(
    ("first_seed", "large_size"), [(0, None), (1000, 1)], ids=["copying", "sharing"]
)
def test_random_programs_do_what_they_do_in_java(
    java, schemas, monkeypatch, first_seed, large_size
):
    programs = {}
    for name, (schema, count) in schemas.items():
        if large_size is not None:
            bindings.shrink_limits(schema.package, monkeypatch, large_size)
        for seed in range(first_seed, first_seed + count):
            programs[name, seed] = run(schema, seed)

    found = differences(java, programs)

    assert not found, f"{list(found)}\n" + "\n".join(min(found.values(), key=len))
    made = [call for program in programs.values() for call in program.made]
    assert len(made) >= 23_000
    assert {call for call, succeeded in made if succeeded} == calls.ALL
    outcomes = {s.outcome for p in programs.values() for s in p.recorder.steps}
    assert outcomes >= {"!argument", "!index", "!invalid", "!uninitialized"}


def leave_the_oneof_set(oneof, builder):
    return builder


def keep_a_stale_snapshot(builder):
    builder.__built__ = None
    builder._values = builder._values.copy()


def detach_child(field, builder):
    return field.type.builder(field.get(builder))


def wrap_negative_index(field, index, size):
    return range(size)[index]


@pytest.mark.parametrize(
    ("module", "cls", "method", "fault"),
    [
        ("fields.singular", "Oneof", "clear", leave_the_oneof_set),
        ("fields", "singular", "touch", keep_a_stale_snapshot),
        ("fields.messages", "MessageField", "get_builder", detach_child),
        ("fields.base", "CheckedField", "position", wrap_negative_index),
    ],
)
def test_a_planted_fault_is_caught(
    java, schemas, monkeypatch, module, cls, method, fault
):
    schema, _ = schemas["kinds3"]
    fields = f"{schema.package.__name__}._runtime.{module}"
    monkeypatch.setattr(getattr(importlib.import_module(fields), cls), method, fault)
    batches = (range(first, first + 30) for first in range(0, 150, 30))
    assert any(differences(java, {s: run(schema, s) for s in each}) for each in batches)
