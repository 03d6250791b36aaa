"""Random messages with every kind of field, beside `reflection.py`."""

import contextlib
import random
import zlib

import pytest
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from tests.editing import reflection
from tests.java import samples
from tests.java.schema import Schema
from tests.support.rebuild import is_map, is_repeated, rebuilt
from tests.support.wire import google_class


def canonical(plain):
    return plain.SerializePartialToString(deterministic=True)


def as_plain(message):
    return google_class(type(message)).FromString(bytes(message))


@pytest.fixture(scope="module")
def cases(package):
    """Messages, parsed or rebuilt, each with a type that occurs in it."""
    schema = Schema(package, package.Kinds2, package.Kinds3)
    registry, rng, found = schema.registry().python, random.Random(0), []
    for _ in range(3000):
        cls = rng.choice(schema.roots)
        data = samples.Encoder(rng, schema.fields_of).message(cls.getDescriptor())
        try:
            message = cls.parser().parsePartialFrom(data, registry)
            plain = as_plain(message)
        except (DecodeError, UnicodeDecodeError):
            continue
        # Where the back end and Java read the bytes differently, it is no judge.
        if cls.parser().parsePartialFrom(canonical(plain), registry) != message:
            continue
        message = cls.parser().parsePartialFrom(canonical(plain), registry)
        inner = [v for _, _, v in reflection.slots(plain) if reflection.is_message(v)]
        if inner and not plain.DESCRIPTOR.GetOptions().message_set_wire_format:
            kind = schema.class_of(rng.choice(inner).DESCRIPTOR).python
            edited = rng.random() < 0.5
            found.append((rebuilt(message, in_place=True) if edited else message, kind))
    fields = {f for m, _ in found for f, _, _ in reflection.slots(as_plain(m))}
    kinds = {
        (is_map(f), is_repeated(f), f.is_extension) for f in fields if f.message_type
    }
    assert len(found) > 300 and len(kinds) == 5
    return found


def test_walk_finds_what_a_recursion_finds(package, cases):
    for message, kind in cases:
        found = reflection.walk(as_plain(message), kind.getDescriptor().full_name)
        expected = list(map(canonical, found))
        for source in message, message.toBuilder():
            assert [
                canonical(as_plain(m)) for m in package.walk(source, kind)
            ] == expected


def test_transform_gives_what_editing_in_place_gives(package, cases):
    def choice(plain):
        return zlib.crc32(canonical(plain)) % 7

    def theirs(plain):
        chosen = choice(plain)
        if chosen == 3:
            plain.MergeFromString(b"\xf8\xff\xff\x7f\x01")
        return {0: 0, 1: 2}.get(chosen, 1)

    def ours(message):
        chosen = choice(as_plain(message))
        if chosen == 3:
            return message.toBuilder().mergeFrom(b"\xf8\xff\xff\x7f\x01").buildPartial()
        return {0: [], 1: [message] * 2, 2: [message]}.get(chosen, message)

    outcomes = set()
    for message, kind in cases:
        if kind is type(message):
            continue
        plain = as_plain(message)
        try:
            reflection.transform(plain, kind.getDescriptor().full_name, theirs)
        except ValueError:
            outcomes.add("refused")
            with pytest.raises(ValueError, match="returned 2 messages for [a-z(]"):
                package.transform(message, kind, ours)
            continue
        if message.isInitialized() and not plain.IsInitialized():
            with pytest.raises(package.UninitializedMessageException):
                package.transform(message, kind, ours)
            continue
        result = package.transform(message, kind, ours)
        assert canonical(as_plain(result)) == canonical(plain)
        outcomes.add(result is message)
    assert outcomes == {"refused", True, False}


def test_differences_name_each_leaf_that_a_recursion_finds_changed(package, cases):
    rng, compared = random.Random(1), 0
    for message, _ in cases:
        assert not list(package.differences(message, rebuilt(message)))
        fields = [f for f in message.getAllFields() if not f.is_extension]
        if not fields:
            continue
        other = message.toBuilder().clearField(rng.choice(fields)).buildPartial()
        before, after = (reflection.leaves(as_plain(m)) for m in (message, other))
        gone = [path for path in before if before[path] != after.get(path)]
        found = list(package.differences(message, other))
        paths = [each.path for each in found]
        assert all(sum(f"{g}.".startswith(f"{p}.") for p in paths) == 1 for g in gone)
        assert all(path in gone or f"{path}." in gone for path in paths)
        back = [(d.path, repr(d.new)) for d in package.differences(other, message)]
        assert back == [(d.path, repr(d.old)) for d in found]
        compared += len(found)
    assert compared > 300


def test_replace_gives_what_copying_one_field_gives(cases):
    rng, by_class = random.Random(2), {}
    for message, _ in cases:
        donor = by_class.setdefault(type(message), message)
        by_class[type(message)] = message
        field = rng.choice(message.getDescriptor().fields)
        if not (message.isInitialized() and donor.isInitialized()) or field.enum_type:
            continue
        plain, source = as_plain(message), as_plain(donor)
        present = field.name in {f.name for f, _ in source.ListFields()}
        for other, _ in source.ListFields():
            if other.is_extension:
                source.ClearExtension(other)
            elif other.name != field.name:
                source.ClearField(other.name)
        plain.ClearField(field.name)
        value = getattr(donor, field.name) if present else None
        if "UNRECOGNIZED" in repr(value) or "\ufffd" in repr(value):
            continue
        oneof = field.containing_oneof if present else None
        plain = _without_unknown(plain, oneof.fields if oneof else [field])
        source = type(source).FromString(canonical(source)[: _known_size(source)])
        plain.MergeFrom(source)
        if plain.IsInitialized():
            changed = message.replace(**{field.name: value})
            assert canonical(as_plain(changed)) == canonical(plain)


def _without_unknown(plain, fields):
    """Without the unknown values under the numbers of these fields."""
    data, known = canonical(plain), _known_size(plain)
    kept, start = data[:known], known
    for end in range(known + 1, len(data) + 1):
        with contextlib.suppress(DecodeError):
            (record,) = UnknownFieldSet(Empty.FromString(data[start:end]))
            if record.field_number not in {field.number for field in fields}:
                kept += data[start:end]
            start = end
    return type(plain).FromString(kept)


def _known_size(plain):
    """Its own unknown fields come last."""
    only_unknown = type(plain).FromString(canonical(plain))
    for field, _ in only_unknown.ListFields():
        if field.is_extension:
            only_unknown.ClearExtension(field)
        else:
            only_unknown.ClearField(field.name)
    return len(canonical(plain)) - len(canonical(only_unknown))
