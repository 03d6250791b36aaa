"""The first line of each accessor's docstring, against what the accessor does."""

import inspect
import itertools
import re

import pytest

from tests.model.generating import Generated, compile_text

TYPES = ["int32", "fixed64", "double", "bool", "string", "bytes", "Mood", "Note"]
LABELS = {"one": "optional {}", "many": "repeated {}", "by": "map<int32, {}>"}
FIELDS = "\n".join(
    f"{LABELS[label].format(kind)} {label}_{kind.lower()} = {number};"
    for number, (label, kind) in enumerate(itertools.product(LABELS, TYPES), 2)
)
SCHEMA = """syntax = "{0}";
enum Mood {{ CALM = 0; }}
message Note {{ oneof body {{ int32 page = 1; }} {1} }}"""
VALUES = [object(), 1, 2**70, "\ud800", b"\xff"]


@pytest.fixture(scope="module", params=["proto2", "proto3"])
def generated(request, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("summaries")
    text = SCHEMA.format(request.param, FIELDS)
    return Generated(scratch, {"": compile_text(scratch, {"notes.proto": text})})


def first_lines(generated):
    (message,) = generated.modules("")[0].messages
    builder = generated.package.Notes.Note.Builder
    return {
        accessor: inspect.getdoc(getattr(builder, accessor.name)).splitlines()[0]
        for member in message.fields + message.oneofs
        for accessor in member.readers + member.writers
    }


def test_no_two_accessors_have_the_same_first_line(generated):
    lines = first_lines(generated)
    assert len(set(lines.values())) == len(lines) > 150


def test_a_property_opens_with_the_schema_and_its_getter_with_a_summary(generated):
    note = generated.package.Notes.Note
    assert note.one_string.__doc__.startswith("`")
    assert note.getOneString.__doc__.startswith("The value of `one_string`")


def test_an_accessor_repeats_no_exception_that_its_class_names(generated):
    named = re.findall(r"\w+Error", " ".join(first_lines(generated).values()))
    assert set(named) == {"KeyError"}


def arguments(signature, value):
    """An index and a key that are not there, and the value, alone or wrapped."""
    for parameter in signature.parameters:
        whole = {1: value} if "Mapping" in repr(parameter.type) else [value]
        yield {"index": 5, "key": 1, "values": whole}.get(parameter.name, value)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_class_or_the_first_line_names_what_a_wrong_argument_raises(generated):
    shared = generated.package.Notes.Note.Builder.__doc__
    seen = set()
    for accessor, line in first_lines(generated).items():
        for signature, value in itertools.product(accessor.signatures, VALUES):
            builder = generated.package.Notes.Note.newBuilder()
            try:
                getattr(builder, accessor.name)(*arguments(signature, value))
            except Exception as error:
                kinds = {kind.__name__ for kind in type(error).__mro__}
                named = kinds & set(re.findall(r"\w+Error", shared + line))
                assert named, f"{accessor.name} raised {error!r}"
                seen |= named
    assert seen == {"IndexError", "KeyError", "TypeError", "ValueError"}
