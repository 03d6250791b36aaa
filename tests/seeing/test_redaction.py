"""No text for people has the value of a field that is marked `debug_redact`."""

import pickle

import pytest
from google.protobuf import wrappers_pb2
from IPython.lib.pretty import pretty

from orbuilder.pytest_plugin import pytest_assertrepr_compare
from tests.support.bindings import generate_text
from tests.support.project import Project

LONG = "long" * 40
DOOR = f"""syntax = "proto2"; package door; import "google/protobuf/any.proto";
message Note {{ optional string text = 1; map<string, Note> notes = 2; }}
message Key {{
  enum Kind {{ K4711 = 4711; K4712 = 4712; }}
  optional string pin = 1 [debug_redact = true];
  optional int64 code = 2 [debug_redact = true];
  optional bytes seed = 3 [debug_redact = true];
  optional Kind kind = 4 [debug_redact = true];
  repeated string words = 5 [debug_redact = true];
  repeated double digits = 6 [debug_redact = true];
  map<string, string> vault = 7 [debug_redact = true];
  optional Note note = 8 [debug_redact = true];
  repeated Note {LONG} = 9 [debug_redact = true];
  oneof way {{ string phrase = 10 [debug_redact = true]; }}
  optional string label = 11;
  extensions 20 to 29;
}}
extend Key {{ optional string spare = 20 [debug_redact = true]; }}
message Ring {{
  repeated Key keys = 1;
  map<string, Key> named = 2;
  optional google.protobuf.Any held = 3;
  extensions 9;
}}
extend Ring {{ optional Key master = 9; }}
"""
NAMES = [*"pin code seed kind words digits vault note phrase spare".split(), LONG]


@pytest.fixture(scope="module")
def door(tmp_path_factory):
    return generate_text(tmp_path_factory.mktemp("door"), {"door.proto": DOOR})


def key(door, name, number=4711):
    Key, Note, text = door.Door.Key, door.Door.Note, str(number)
    if name == "spare":
        return Key.newBuilder().setExtension(door.Door.spare, text).build()
    note = Note(text=text, notes={text: Note()})
    values = {"code": number, "seed": text.encode(), "kind": number, "words": [text]}
    values |= {"digits": [number], "vault": {text: text}, "note": note, LONG: [note]}
    return Key(**{name: values.get(name, text)})


def holders(door, key):
    Ring = door.Door.Ring
    pack = type(Ring().held).pack
    extended = Ring.newBuilder().setExtension(door.Door.master, key).build()
    return key, Ring(keys=[key]), Ring(named={"a": key}), extended, Ring(held=pack(key))


def is_safe(text):
    return "471" not in text and b"471".hex() not in text


@pytest.mark.parametrize("name", NAMES, ids=lambda name: name[:8])
def test_a_secret_is_shown_nowhere(door, name):
    sides = (holders(door, key(door, name, number)) for number in (4711, 4712))
    for old, new in zip(*sides, strict=True):
        texts = [
            repr(old),
            str(old),
            repr(old.toBuilder()),
            door.outline(old),
            pretty(old),
        ]
        texts += "\n".join(pytest_assertrepr_compare("==", old, new)), repr([old])
        for other in new, type(old)():
            leaves = list(door.differences(old, other))
            leaves += pickle.loads(pickle.dumps(leaves))
            texts += str(door.differences(other, old)), pretty(leaves)
            texts += (spell(leaf) for leaf in leaves for spell in (str, repr))
        for text in texts:
            assert is_safe(text) and "[REDACTED]" in text, text


def test_the_lists_and_maps_that_getters_give_redact_too(door):
    secret = key(door, "vault")
    ring = door.Door.Ring(keys=[secret], named={"a": secret})
    entries = secret.getField(secret.getDescriptor().fields_by_name["vault"])
    for items in ring.keys, ring.named, entries:
        assert all(is_safe(t) and "REDACTED" in t for t in (repr(items), pretty(items)))


def test_the_rest_is_shown_and_a_difference_keeps_its_values(door):
    old, new = door.Door.Key(pin="a", label="x"), key(door, "vault").replace(label="y")
    assert repr(old) == "Key(pin=[REDACTED], label='x')"
    assert str(door.differences(old, new)).splitlines() == [
        "pin: [REDACTED] -> None",
        "vault: [REDACTED] -> [REDACTED]",
        "label: 'x' -> 'y'",
    ]
    first = next(door.differences(old, new))
    assert first == ("pin", "a", None) and isinstance(first, door.Difference)
    assert list(door.differences(old, new))[1][1:] == (None, "4711")


def test_the_bytes_in_an_any_are_shown_only_if_they_can_hold_no_secret(door):
    pack = type(door.Door.Ring().held).pack
    assert r"value=b'\n\x02hi'" in repr(pack(door.Door.Note(text="hi")))
    # Another package's type, and one more level.
    for make in wrappers_pb2.StringValue, lambda value: pack(door.Door.Key(pin=value)):
        old, new = (pack(make(value=value)) for value in ("4711", "4712"))
        for text in repr(old), str(door.differences(old, new)):
            assert is_safe(text) and " bytes>" in text


def test_a_secret_stays_one_where_a_class_cannot_read_it(door, tmp_path):
    Key, nothing = door.Door.Key, door.ExtensionRegistry.getEmptyRegistry()
    unread = Key.parseFrom(bytes(key(door, "spare")), nothing)
    other = Key.parseFrom(bytes(key(door, "spare", 4712)), nothing)
    assert str(door.differences(unread, other)) == "<unknown>: [REDACTED] -> [REDACTED]"
    assert list(map(str, door.unknowns(unread))) == ["20: [REDACTED]"]
    older = 'syntax = "proto2"; package door; message Key {}'
    Older = generate_text(tmp_path, {"door.proto": older}).Door.Key
    (found,) = pickle.loads(pickle.dumps([*door.unknowns(key(door, "pin"), Older)]))
    assert found == ("pin", "4711")
    assert repr(found) == "Unknown(path='pin', value=[REDACTED])"
    assert list(map(str, door.unknowns(unread, Older))) == ["20: [REDACTED]"]


def test_str_names_a_secret_extension_and_hides_unknown_values_of_secrets(door):
    assert str(key(door, "spare")) == "[door.spare]: [REDACTED]\n"
    # A number that the closed enum lacks, a number for a string, and an open field.
    newer = door.Door.Key.parseFrom(bytes.fromhex("202a a0012a 602a"))
    assert set(str(newer).splitlines()) == {"4: [REDACTED]", "20: [REDACTED]", "12: 42"}


def test_show_and_compare_redact_unless_asked_for_everything(door, tmp_path):
    files = {str(n): bytes(key(door, "note", n)) for n in (4711, 4712)}
    project, kind = Project(tmp_path, files), f"--type={door.Door.__name__}.Key"
    results = [project.run("compare", *files, kind, *o) for o in ([], ["--all"])]
    for path in "", "note", "note.text", "note.notes":
        results.append(project.run("show", "4711", kind, f"--path={path}"))
    assert all(is_safe(each.out) and "[REDACTED]" in each.out for each in results)
    for form in "text", "json":
        assert "4711" in project.run("show", "4711", kind, f"--format={form}").out


def test_a_package_of_another_version_is_not_shown(tmp_path, monkeypatch):
    monkeypatch.setattr("onnx_builders._runtime.contents.RUNTIME", "other")
    result = Project(tmp_path, {"empty": b""}).run("show", "empty")
    assert result.code == 2 and "regenerate it" in result.err
