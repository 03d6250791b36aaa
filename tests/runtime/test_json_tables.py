"""Seeded messages with every kind of field, with `json_format` as the judge."""

import itertools
import json
import math
import random
import struct
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from google import protobuf
from google.protobuf import json_format, message_factory

from tests.support.bindings import FIXTURES, generate_text, read_files
from tests.support.rebuild import is_map, is_repeated, message_classes
from tests.support.wire import google_class

KNOWN = """Any Duration Empty FieldMask ListValue NullValue Struct Timestamp Value
BoolValue BytesValue DoubleValue FloatValue Int32Value Int64Value StringValue
UInt32Value UInt64Value""".split()
FILES = "any duration empty field_mask struct timestamp wrappers".split()
OPTIONS = {
    "preservingProtoFieldNames": "preserving_proto_field_name",
    "printingEnumsAsInts": "use_integers_for_enums",
    "alwaysPrintFieldsWithNoPresence": "always_print_fields_with_no_presence",
}
REALS = [0.0, 0.1, -1.5, 1e-40, 1e38, 2.0**24, math.inf, -math.inf, math.nan]


def known_schema():
    lines = ['syntax = "proto3"; import "kinds2.proto";']
    lines += [f'import "google/protobuf/{name}.proto";' for name in FILES]
    for shape, form in {
        "One": "%s",
        "Many": "repeated %s",
        "By": "map<bool, %s>",
    }.items():
        fields = (
            f"{form % f'google.protobuf.{name}'} a_{name.lower()} = {100 - index};"
            for index, name in enumerate(KNOWN)
        )
        lines.append(f"message {shape} {{ {' '.join(fields)} }}")
    return "\n".join(lines)


def fresh_package(scratch):
    files = read_files(FIXTURES / "every_kind") | {"known.proto": known_schema()}
    del files["clashes.proto"]
    return generate_text(scratch, files)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return fresh_package(tmp_path_factory.mktemp("tables"))


def scalar(field, rng):
    if field.enum_type:
        is_open = not (field.enum_type.is_closed or field.file.package == "kinds2")
        unknown = [77] * (is_open and field.enum_type.name != "NullValue")
        return rng.choice([value.number for value in field.enum_type.values] + unknown)
    if field.type == field.TYPE_BYTES:
        return rng.randbytes(rng.randrange(6))
    if field.type == field.TYPE_STRING:
        return "".join(rng.choices('a"\\\n\0é東😀', k=rng.randrange(4)))
    if field.type == field.TYPE_BOOL:
        return rng.random() < 0.5
    if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
        number = struct.unpack("f", rng.randbytes(4))[0]
        return rng.choice([*REALS, *[number] * 9 * math.isfinite(number)])
    bits = 64 if field.cpp_type in (field.CPPTYPE_INT64, field.CPPTYPE_UINT64) else 32
    is_signed = field.cpp_type in (field.CPPTYPE_INT32, field.CPPTYPE_INT64)
    low = -(2 ** (bits - 1)) * is_signed
    return rng.choice([0, low, low + 2**bits - 1, low + rng.getrandbits(bits)])


def fill_known(message, rng, depth):
    """Whether it is of a type of which only some values have a JSON form."""
    sign, nanos = rng.choice([1, -1]), rng.choice([0, 10**6, 5000, 999_999_999])
    match message.DESCRIPTOR.full_name.removeprefix("google.protobuf."):
        case "Timestamp":
            message.seconds, message.nanos = sign * rng.randrange(6 * 10**10), nanos
        case "Duration":
            message.seconds, message.nanos = (
                sign * rng.choice([0, 10**11]),
                sign * nanos,
            )
        case "FieldMask":
            message.paths.extend(rng.sample(["a", "b_c.d", "e_f"], rng.randrange(3)))
        case "Value":
            values = [None, 0.0, 1.5, "", "é", False, [], {}, [None, {"b": 1, "a": []}]]
            json_format.ParseDict(rng.choice(values), message)
        case "Any":
            names = [
                "One",
                "kinds2.Extended",
                "kinds3.Maps",
                message.DESCRIPTOR.full_name,
            ]
            names += (f"google.protobuf.{name}" for name in ("Duration", "Int64Value"))
            held = message.DESCRIPTOR.file.pool.FindMessageTypeByName(rng.choice(names))
            content = message_factory.GetMessageClass(held)()
            message.Pack(fill(content, rng, depth - 1), deterministic=True)
        case _:
            return False
    return True


def fill(message, rng, depth=2):
    if fill_known(message, rng, depth):
        return message
    descriptor = message.DESCRIPTOR
    extensions = descriptor.file.pool.FindAllExtensions(descriptor)
    if protobuf.__version__.startswith("5."):  # It gives these the name of a field.
        extensions = [field for field in extensions if not is_repeated(field)]
    for field in [*descriptor.fields, *sorted(extensions, key=lambda f: f.number)]:
        item = field.message_type.fields[1] if is_map(field) else field
        if rng.random() < 0.4 or (item.message_type and depth <= 0):
            continue
        if field.is_extension:
            get, put = message.Extensions.__getitem__, message.Extensions.__setitem__
        else:
            get = lambda f: getattr(message, f.name)  # noqa: E731
            put = lambda f, value: setattr(message, f.name, value)  # noqa: E731
        for _ in range(rng.randrange(1, 3) if is_repeated(field) else 1):
            key = is_map(field) and scalar(field.message_type.fields[0], rng)
            if item.message_type and is_map(field):
                get(field)[key].Clear()
                fill(get(field)[key], rng, depth - 1)
            elif item.message_type:
                child = get(field).add() if is_repeated(field) else get(field)
                child.SetInParent()
                fill(child, rng, depth - 1)
            elif is_map(field):
                get(field)[key] = scalar(item, rng)
            elif is_repeated(field):
                get(field).append(scalar(item, rng))
            else:
                put(field, scalar(item, rng))
    return message


@pytest.fixture(scope="module")
def samples(package):
    """Each as `google.protobuf`'s message and as ours."""
    rng, registry = random.Random(0), package.ExtensionRegistry.newInstance()
    package.Kinds2.registerAllExtensions(registry)
    modules = package.Kinds2, package.Kinds3, package.Known
    classes = [cls for module in modules for cls in message_classes(module)]
    theirs = {cls: google_class(cls) for cls in classes}
    made = [(cls, fill(theirs[cls](), rng)) for cls in classes * 4]
    return [
        (plain, cls.parseFrom(plain.SerializeToString(), registry))
        for cls, plain in made
        if plain.IsInitialized()
    ]


@pytest.mark.parametrize("chosen", [*itertools.product([False, True], repeat=3)])
def test_json_is_that_of_plain_protobuf_in_both_directions(samples, chosen):
    for plain, ours in samples:
        expected = json_format.MessageToDict(
            plain,
            descriptor_pool=plain.DESCRIPTOR.file.pool,
            **dict(zip(OPTIONS.values(), chosen, strict=True)),
        )
        written = ours.toDict(**dict(zip(OPTIONS, chosen, strict=True)))
        # As text, in which 1, 1.0 and true differ.
        text = json.dumps(expected, sort_keys=True)
        assert json.dumps(written, sort_keys=True) == text
        assert ours.parseJson(text) == ours.parseDict(expected) == ours


def test_a_native_dict_is_read_back_to_the_microsecond(samples):
    for _, ours in samples:
        again = ours.parseDict(ours.toDict(native=True))
        assert again.toJson() == ours.toJson().replace(".999999999", ".999999")


def test_text_is_read_back(samples):
    for _, ours in samples:
        assert ours.parseText(ours.toText()).toJson() == ours.toJson()


def test_threads_may_race_to_make_the_tables(samples, tmp_path, request):
    fresh, start = fresh_package(tmp_path), threading.Barrier(4)
    modules = fresh.Kinds2, fresh.Kinds3, fresh.Known
    found = (cls for module in modules for cls in message_classes(module))
    classes = {(cls.__module__.split(".")[1], cls.__qualname__): cls for cls in found}
    jobs = {
        classes[ours.__module__.split(".")[1], type(ours).__qualname__]: ours.toJson()
        for _, ours in samples
    }

    def convert(_):
        start.wait()
        texts = {cls: cls.parseJson(text).toText() for cls, text in jobs.items()}
        return {cls: cls.parseText(text).toJson() for cls, text in texts.items()}

    interval = sys.getswitchinterval()
    request.addfinalizer(lambda: sys.setswitchinterval(interval))
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(convert, range(4))) == [jobs] * 4


def test_a_native_dict_has_python_s_own_values(package):
    noon = datetime(2020, 1, 2, 12, tzinfo=UTC)
    for cls, native, document in [
        (
            package.Kinds3.Maps,
            {"toBytes": {-1: b"\xff"}, "toDouble": {2**63: math.inf}},
            {"toBytes": {"-1": "/w=="}, "toDouble": {str(2**63): "Infinity"}},
        ),
        (
            package.Kinds3.Implicit,
            {"oneInt64": 2**60, "oneFloat": 0.10000000149011612, "oneOpen": "FIVE"},
            {"oneInt64": str(2**60), "oneFloat": 0.1, "oneOpen": "FIVE"},
        ),
        (
            package.Known.By,
            {"aTimestamp": {True: noon}, "aDuration": {False: -timedelta(seconds=1.5)}},
            {
                "aTimestamp": {"true": "2020-01-02T12:00:00Z"},
                "aDuration": {"false": "-1.500s"},
            },
        ),
        (
            package.Known.One,
            {"aAny": {"@type": "x/google.protobuf.Int64Value", "value": 7}},
            {"aAny": {"@type": "x/google.protobuf.Int64Value", "value": "7"}},
        ),
    ]:
        assert cls.parseDict(native).toDict() == document
        assert cls.parseDict(document).toDict(native=True) == native
    with pytest.raises(package.InvalidProtocolBufferException, match="zone"):
        package.Known.One.parseDict({"aTimestamp": noon.replace(tzinfo=None)})


def test_keys_come_in_the_order_of_their_numbers_and_a_map_s_are_sorted(package):
    document = {"byId": {"10": {}, "9": {}}, "[kinds2.ext_int32]": 1, "before": 2}
    message = package.Kinds2.Extended.parseDict(document)
    written = message.toDict(alwaysPrintFieldsWithNoPresence=True)
    assert list(written) == ["before", "[kinds2.ext_int32]", "others", "byId"]
    assert list(written["byId"]) == ["9", "10"]


@pytest.mark.parametrize("depth", [33, 34])
def test_json_takes_the_depth_that_the_binary_form_takes(package, depth):
    """Each object of a Struct is three levels: its entry, its Value and the Struct."""
    text = '{"aStruct": ' + '{"a": ' * depth + "{}" + "}" * depth + "}"
    if depth == 33:
        assert package.Known.One.parseJson(text).toJson(indent=None) == text
    else:
        with pytest.raises(package.InvalidProtocolBufferException, match="of 100"):
            package.Known.One.parseJson(text)
