"""`FieldMask.trim` and `merge` on random messages, beside Java's `FieldMaskUtil`."""

import base64
import os
import random
import shutil
from pathlib import Path

import pytest

from tests.java import toolchain
from tests.support.bindings import generate_text, write_files

SCHEMAS = {
    "masked.proto": """syntax = "proto3"; package masked; import "older.proto";
        message Room {
          enum Kind { NONE = 0; SUITE = 1; }
          int32 plain = 1; optional string chosen = 2; Kind kind = 3; bytes data = 4;
          Room next = 5; Older older = 6;
          repeated int32 numbers = 7; repeated Room rooms = 8; repeated Kind kinds = 9;
          map<string, Room> named = 10;
          oneof key { string word = 11; int32 code = 12; Room spare = 13; }
        }""",
    "older.proto": """syntax = "proto2"; package masked;
        option java_outer_classname = "Olders";
        message Older {
          optional int32 size = 1 [default = 7];
          optional group Part = 2 { optional int32 count = 3; }
        }""",
}
USER = {"user.proto": """syntax = "proto3"; import "masked.proto";
        import "google/protobuf/field_mask.proto";"""}
NAMES = """plain chosen kind data next older numbers rooms kinds named word code spare
    older.size older.part older.part.count""".split()
WITH_PRESENCE = {"chosen", "word", "code", "size", "count"}
OPTIONS = [f"replace{kind}Fields" for kind in ("Message", "Repeated", "Primitive")]


def room(rng, depth=2):
    """As JSON holds it. The number 5 is one that `Kind` lacks."""
    number = rng.randrange(3)
    fields = {
        "plain": number,
        "chosen": "c" * number,
        "kind": rng.choice([0, 1, 5]),
        "data": "AAAA" * number,
        "older": rng.choice([{}, {"size": number}, {"part": {"count": number}}]),
        "numbers": [number, depth],
        "kinds": [1, 5],
    }
    members = [("word", "w" * number), ("code", number)]
    if depth:
        inner = [room(rng, depth - 1) for _ in range(4)]
        fields |= {"next": inner[0], "rooms": inner[1:2]}
        fields["named"] = {rng.choice("ab"): inner[2]}
        members.append(("spare", inner[3]))
    fields.update([rng.choice(members)])
    return {name: value for name, value in fields.items() if rng.random() < 0.6}


def path(rng):
    parents = rng.choices(["next", "spare"], k=rng.choice([0, 0, 1, 2]))
    return ".".join([*parents, rng.choice(NAMES)])


@pytest.fixture
def java(tmp_path):
    try:
        tools = toolchain.find(tmp_path)
    except toolchain.Unavailable as reason:
        pytest.skip(str(reason))
    jars = [tools.jar, *map(tools.jar.with_name, ("protobuf-util.jar", "guava.jar"))]
    if not all(map(Path.exists, jars)):
        pytest.skip(f"needs protobuf-util.jar and guava.jar beside {tools.jar}")
    tools = tools._replace(jar=os.pathsep.join(map(str, jars)))
    tools.generate(write_files(tmp_path / "protos", SCHEMAS), *SCHEMAS)
    shutil.copy(Path(__file__).with_name("Masks.java"), tmp_path)
    tools.compile()
    return tools


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    package = generate_text(tmp_path_factory.mktemp("masks"), SCHEMAS | USER)
    return package.Masked.Room, package.google.protobuf.FieldMaskProto.FieldMask


def test_a_field_that_the_source_lacks_is_never_set(classes):
    Room, FieldMask = classes
    mask = FieldMask(paths=["code", "word", "spare.code", "chosen", "older.size"])
    stored = Room(word="w", chosen="c", older=type(Room().older)(size=1))
    for source in Room(code=5), Room(word=""), Room(spare=Room(code=0)), Room():
        assert mask.trim(source) == source
        assert mask.merge(source, stored) == source.replace(older=Room().older)


@pytest.mark.parametrize("path", ["older.size", "older"])
def test_no_unknown_value_stays_under_the_number_of_a_masked_field(classes, path):
    Room, FieldMask = classes
    # `older.size` as a fixed32, and a field that is not masked.
    stored = Room.parseFrom(b"\x32\x07\x0d\x01\0\0\0\x78\x01")
    merged = FieldMask(paths=[path]).merge(Room.parseFrom(b"\x32\x02\x08\x03"), stored)
    assert bytes(merged.older) == b"\x08\x03\x78\x01"


def test_a_mask_shares_what_is_large(classes):
    Room, FieldMask = classes
    data = bytes(Room(next=Room(data=bytes(100_000), plain=1)))
    trimmed = FieldMask(paths=["next.data"]).trim(Room.parseFrom(data))
    assert trimmed.next.getDataView().obj is data and not trimmed.next.plain


def test_trim_and_merge_are_java_s_with_replace_primitive_fields(java, classes):
    Room, FieldMask = classes
    rng, cases, lines = random.Random(0), [], []
    for _ in range(600):
        options = {name: True for name in OPTIONS if rng.random() < 0.5}
        mask = FieldMask(paths=[path(rng) for _ in range(rng.randrange(10))])
        source, destination = (Room.parseDict(room(rng)) for _ in range(2))
        cases.append((options, mask, source, destination))
        encoded = (base64.b64encode(bytes(m)).decode() for m in cases[-1][1:])
        lines.append(",".join([" ".join(options), *encoded]))
    answers, unlike_the_default = java.run("Masks", input="\n".join(lines)), 0
    for (options, mask, source, destination), line in zip(cases, answers, strict=True):
        rooms = [Room.parseFrom(base64.b64decode(part)) for part in line.split(",")]
        ours = [mask.merge(source, destination, **options), mask.trim(source)]
        assert ours == rooms[:2], (mask, options)
        # A message with an edit over its base takes another way.
        edited = source.toBuilder().setPlain(9).setPlain(source.plain).build()
        assert mask.merge(edited, destination, **options) == rooms[0], (mask, options)
        assert mask.trim(edited) == rooms[1], mask
        # By default Java sets a scalar that the source lacks. Nothing else may differ.
        if ours != rooms[2:]:
            unlike_the_default += 1
            assert {each.rpartition(".")[2] for each in mask.paths} & WITH_PRESENCE
    assert unlike_the_default > 100
