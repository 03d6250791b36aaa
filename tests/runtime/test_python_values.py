"""A `datetime`, a `timedelta` and a mapping as arguments, beside `google.protobuf`."""

from datetime import UTC, date, datetime, timedelta, timezone
from types import MappingProxyType

import pytest
from google.protobuf import duration_pb2, struct_pb2, timestamp_pb2

from tests.support.bindings import generate_text

TYPES = {"time": "Timestamp", "span": "Duration", "data": "Struct"}
FIELDS = "".join(
    f"""
    google.protobuf.{name} {field} = {at}1;
    repeated google.protobuf.{name} {field}s = {at}2;
    map<string, google.protobuf.{name}> {field}_by = {at}3;"""
    for at, (field, name) in enumerate(TYPES.items(), 1)
)
SCHEMA = f"""syntax = "proto3";
import "google/protobuf/duration.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
enum Level {{ LOW = 0; HIGH = 1; }}
message Event {{ {FIELDS}
    oneof due {{
        google.protobuf.Timestamp at = 1;
        google.protobuf.Duration after = 2;
    }}
    Event cause = 3;
    repeated Event effects = 4;
    Level level = 5;
}}"""

NOON = datetime(2020, 1, 2, 12, tzinfo=UTC)
GOOD = [
    ("time", datetime(2020, 1, 2, 3, 4, 5, 678901, timezone(timedelta(hours=-7)))),
    ("time", datetime(1969, 12, 31, 23, 59, 59, 1, UTC)),
    ("time", datetime(1970, 1, 1, tzinfo=UTC)),
    ("time", datetime.max.replace(tzinfo=UTC)),
    ("span", timedelta(days=3, microseconds=7)),
    ("span", timedelta(microseconds=-1_500_001)),
    ("span", timedelta()),
    ("data", {"a": [1, None, {"b": True}], "c": "caf\u00e9", "d": {}}),
    ("data", MappingProxyType({"fields": 1.5})),
    ("data", {}),
]
BAD = [
    ("time", datetime(2020, 1, 2), ValueError, "time zone"),
    ("time", date(2020, 1, 2), TypeError, "Timestamp"),
    ("time", timedelta(), TypeError, "Timestamp"),
    ("time", 1.5, TypeError, "Timestamp"),
    ("span", timedelta.max, ValueError, "span"),
    ("span", NOON, TypeError, "Duration"),
    ("data", {"a": object()}, ValueError, "data"),
    ("data", [1], TypeError, "Struct"),
]


@pytest.fixture(scope="module")
def Event(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("python_values")
    return generate_text(scratch, {"events.proto": SCHEMA}).Events.Event


def googles(field, value):
    if field == "time":
        (message := timestamp_pb2.Timestamp()).FromDatetime(value)
    elif field == "span":
        (message := duration_pb2.Duration()).FromTimedelta(value)
    else:
        (message := struct_pb2.Struct()).update(value)
    return message


def ways(field, value, filler):
    """Each way to put the value in a message: what to do, and where it is then."""
    stem, many, by = field.title(), f"{field}s", f"{field}_by"

    def edit(method, *arguments):
        return lambda builder: getattr(builder, method)(*arguments)

    def replace(**fields):
        return lambda builder: builder.build().replace(**fields)

    def construct(**fields):
        return lambda builder: type(builder.build())(**fields)

    for make in construct, replace:
        yield make(**{field: value}), lambda made: getattr(made, field)
        yield make(**{many: iter([filler, value])}), lambda made: getattr(made, many)[1]
        yield make(**{by: {"a": filler, "k": value}}), lambda m: getattr(m, by)["k"]
    yield edit(f"set{stem}", value), lambda made: getattr(made, field)
    yield edit(f"add{stem}s", value), lambda made: getattr(made, many)[1]
    yield edit(f"add{stem}s", 0, value), lambda made: getattr(made, many)[0]
    yield edit(f"set{stem}s", 0, value), lambda made: getattr(made, many)[0]
    yield edit(f"addAll{stem}s", [filler, value]), lambda made: getattr(made, many)[2]
    yield edit(f"put{stem}By", "k", value), lambda made: getattr(made, by)["k"]
    entries = {"a": filler, "k": value}
    yield edit(f"putAll{stem}By", entries), lambda made: getattr(made, by)["k"]


def start(Event, field):
    """A message of the field's type, and an event with it in that type's list."""
    filler = getattr(Event(), field)
    return filler, Event(**{f"{field}s": [filler]})


@pytest.mark.parametrize(("field", "value"), GOOD)
def test_a_value_is_stored_as_google_converts_it(Event, field, value):
    expected, (filler, event) = googles(field, value), start(Event, field)
    for change, read in ways(field, value, filler):
        made = change(event.toBuilder())
        built = made.build() if isinstance(made, Event.Builder) else made
        for reader in made, Event.parseFrom(bytes(built)):
            assert type(read(reader)) is type(filler)
            assert type(expected).FromString(bytes(read(reader))) == expected


@pytest.mark.parametrize(("field", "value", "error", "words"), BAD)
def test_a_wrong_value_is_refused_and_changes_nothing(
    Event, field, value, error, words
):
    filler, event = start(Event, field)
    for change, _ in ways(field, value, filler):
        builder = event.toBuilder()
        with pytest.raises(error, match=words) as caught:
            change(builder)
        assert f"Event.{field}" in str(caught.value)
        assert builder.build() == event


def test_a_zero_value_still_sets_its_field(Event):
    event = Event(time=datetime.fromtimestamp(0, UTC), span=timedelta(), data={})
    assert event.hasTime() and event.hasSpan() and event.hasData()


def test_a_value_switches_its_oneof(Event):
    builder = Event(at=NOON).toBuilder()
    assert (builder.due[0], builder.due[1].toDatetime()) == ("at", NOON)
    name, span = builder.setAfter(timedelta()).build().due
    assert (name, span.toTimedelta()) == ("after", timedelta())


def test_a_mapping_is_read_when_it_is_given(Event):
    members = {"a": [1]}
    event, builder = Event(data=members), Event.newBuilder().setData(members)
    members["a"].append(2)
    assert event.data.toDict() == builder.data.toDict() == {"a": [1]}


def test_a_dict_for_another_message_is_told_of_parse_dict(Event):
    for attempt in (
        lambda: Event(cause={"level": 1}),
        lambda: Event(effects=[{}]),
        lambda: Event().replace(time={"seconds": 1}),
        lambda: Event.newBuilder().setCause({}),
    ):
        with pytest.raises(TypeError, match="parseDict"):
            attempt()


def test_an_enums_name_is_told_of_the_member(Event):
    for attempt in lambda: Event(level="HIGH"), lambda: Event.Builder().setLevel(
        "HIGH"
    ):
        with pytest.raises(TypeError, match=r"Level\.HIGH"):
            attempt()
