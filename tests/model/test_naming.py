"""Holds generated names to Java's, and to the examples in docs/naming.md."""

import functools

import pytest

from tests.model.generating import Generated, compile_text

PROTO2 = 'syntax = "proto2";\n'
PROTO3 = 'syntax = "proto3";\n'

MEMBERS = """
    package members;
    message Cases {
      int32 DATA_BATCH = 1; int32 int32_data = 2; int32 foo2bar = 3;
      oneof my_kind { int32 some_one = 4; }
    }
    message Oneofs {
      oneof replace { int32 from = 1; }
      oneof toDict { int32 b = 2; }
      oneof build { int32 c = 3; }
      oneof pass { int32 d = 4; }
      oneof tuple { int32 e = 5; }
      oneof getF { int32 f = 6; }
      optional int32 g = 8;
    }
    message Inherited {
      int32 class = 1; int32 cached_size = 2; int32 serialized_size = 3;
      int32 descriptor = 4; int32 build = 5;
    }
    message Counted { repeated int32 foo = 4; int32 foo_count = 5; }
    message Listed { repeated int32 foo = 1; int32 foo_list = 2; }
    message Valued { Open e = 1; int32 e_value = 2; }
    message Text { string s = 1; int32 s_bytes = 2; bytes b = 3; int32 b_view = 4; }
    message Nest { message Builder {} int32 __version = 1; int32 self = 2; }
    message Foo {} message FooOrBuilder {} message None {}
    enum Open { UNRECOGNIZED = 0; name = 1; _hidden_ = 2; FACE = 3; FACE_VALUE = 4; }
"""

SCHEMAS = {
    "members.proto": PROTO3 + MEMBERS,
    "old.proto": PROTO2
    + """
        message Twins { optional int32 not = 1; optional int32 not_ = 2; }
        message Receipt { repeated group LineItem = 1 {} extensions 5 to 6; }
        extend Receipt { optional int32 retry_count = 5; optional int32 long = 6; }""",
    "onnx-ml.proto3": PROTO3,
    "door.proto": PROTO3 + "message House { enum Door { SHUT = 0; } }",
    "named.proto": PROTO3 + 'option java_outer_classname = "Chosen";',
    "new_style.proto": 'edition = "2024"; message NewStyle {}',
    "new_named.proto": 'edition = "2024"; option java_outer_classname = "Picked";',
    "earlier.proto": 'edition = "2023";',
    "3d_x.proto": PROTO3,
    "_.proto": PROTO3 + "enum Kind { __ = 0; _Kind__a = 1; }",
    "global/2fa/v1.0/price-list.proto": PROTO3,
    "a_b.proto": PROTO3,
    "a-b.proto": PROTO3,
    "builder.proto": PROTO3,
    "clock.proto": PROTO3
    + """
        message Tick { int32 at = 1; }
        service Clock { rpc Watch(Tick) returns (stream Tick); }""",
    "moved/badge.proto": PROTO3 + "message Badge { string title = 1; }",
    "forward.proto": PROTO3 + 'import public "moved/badge.proto";',
    "relay.proto": PROTO3 + 'import public "forward.proto";',
    "user.proto": PROTO3 + 'import "relay.proto"; message Profile { Badge badge = 1; }',
}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("naming")
    return Generated(scratch, {"": compile_text(scratch, SCHEMAS)}).package


def find(scope, path):
    return functools.reduce(getattr, path.split("."), scope)


def fields_set(message):
    return {field.name: value for field, value in message.getAllFields().items()}


@pytest.mark.parametrize(
    ("message", "field", "stem"),
    [
        ("Members.Cases", "DATA_BATCH", "DATABATCH"),
        ("Members.Cases", "int32_data", "Int32Data"),
        ("Members.Cases", "foo2bar", "Foo2Bar"),
        ("Members.Inherited", "class", "Class_"),
        ("Members.Inherited", "cached_size", "CachedSize_"),
        ("Members.Inherited", "serialized_size", "SerializedSize_"),
        ("Members.Inherited", "descriptor", "Descriptor_"),
        ("Members.Inherited", "build", "Build"),
        ("Members.Counted", "foo_count", "FooCount5"),
        ("Members.Listed", "foo_list", "FooList2"),
        ("Members.Valued", "e_value", "EValue2"),
        ("Members.Text", "s_bytes", "SBytes2"),
        ("Members.Text", "b_view", "BView"),
        ("Old.Twins", "not", "Not1"),
        ("Old.Twins", "not_", "Not2"),
    ],
)
def test_a_field_has_its_accessors_under_javas_stem(package, message, field, stem):
    builder = find(package, message).newBuilder()
    built = getattr(builder, f"set{stem}")(7).build()
    assert fields_set(built) == {field: 7}
    assert getattr(built, f"get{stem}")() == 7


def test_the_other_field_of_a_clashing_pair_gains_its_number_too(package):
    members = package.Members
    assert members.Counted(foo=[8, 9]).getFoo4Count() == 2
    assert members.Listed(foo=[8]).getFoo1List() == [8]
    assert members.Valued(e=members.Open.FACE).getE1Value() == 3
    assert members.Text(s="é").getS1Bytes() == b"\xc3\xa9"


def test_a_view_accessor_gives_way_to_one_of_javas(package):
    text = package.Members.Text(b=b"x")
    assert text.getB() == text.getBView_() == b"x"


@pytest.mark.parametrize(
    ("message", "field", "attribute"),
    [
        ("Members.Cases", "DATA_BATCH", "DATA_BATCH"),
        ("Members.Inherited", "class", "class_"),
        ("Members.Inherited", "build", "build_"),
        ("Members.Nest", "__version", "_version_"),
        ("Members.Nest", "self", "self"),
        ("Old.Twins", "not_", "not_"),
        ("Old.Twins", "not", "not__"),
    ],
)
def test_a_property_and_its_keyword_share_a_name(package, message, field, attribute):
    built = find(package, message)(**{attribute: 7})
    assert fields_set(built) == {field: 7}
    assert getattr(built, attribute) == 7


def test_a_oneof_has_javas_case_enum(package):
    cls = package.Members.Cases
    assert cls().getMyKindCase() is cls.MyKindCase.MYKIND_NOT_SET
    assert cls(some_one=0).getMyKindCase() is cls.MyKindCase.SOME_ONE
    assert cls.SOME_ONE_FIELD_NUMBER == 4


def test_a_oneofs_property_gives_way_to_every_other_name(package):
    message = package.Members.Oneofs(from_=1, b=2, c=3, d=4, e=5, f=6, g=8)
    names = "replace_", "toDict_", "build_", "pass_", "tuple", "getF_"
    pairs = list(zip(["from_", *"bcdef"], range(1, 7), strict=True))
    for reader in message, message.toBuilder():
        assert [getattr(reader, name) for name in names] == pairs
    assert message.replace(b=0).toDict()["b"] == 0
    assert message.getF() == 6
    assert not hasattr(message, "_g"), "proto3's `optional` is no oneof"


def test_a_group_goes_by_the_name_of_its_type(package):
    receipt = package.Old.Receipt
    assert receipt(lineitem=[receipt.LineItem()]).getLineItemCount() == 1


def test_an_extension_is_in_lower_camel_case_and_avoids_javas_keywords(package):
    assert package.Old.retryCount.getNumber() == 5
    assert package.Old.long_.getNumber() == package.Old.LONG_FIELD_NUMBER == 6


def test_a_declared_type_keeps_its_name_unless_python_or_builder_has_it(package):
    members = package.Members
    assert members.FooOrBuilder.getDescriptor().name == "FooOrBuilder"
    assert issubclass(members.Foo, members.FooOrBuilder_)
    assert members.None_.getDescriptor().name == "None"
    assert members.Nest.Builder_.getDescriptor().name == "Builder"
    assert type(members.Nest.newBuilder()) is members.Nest.Builder


def test_declared_enum_values_come_before_generated_ones(package):
    enum = package.Members.Open
    declared = enum.UNRECOGNIZED, enum.name_, enum._hidden__, enum.FACE, enum.FACE_VALUE
    assert [member.getNumber() for member in declared] == [0, 1, 2, 3, 4]
    assert enum.FACE_VALUE_ == 3
    assert package.Members.Valued.parseFrom(b"\x08\x63").e == enum.UNRECOGNIZED_


def test_a_name_that_underscores_cannot_mend_gains_a_letter(package):
    enum = package.Schema.Kind
    assert [enum.x__.getNumber(), enum.x_Kind__a.getNumber()] == [0, 1]
    assert enum.valueOf("_Kind__a") is enum.x_Kind__a


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("onnx-ml.proto3", "OnnxMlProto3"),
        ("door.proto", "DoorOuterClass"),
        ("clock.proto", "ClockOuterClass"),
        ("named.proto", "Chosen"),
        ("new_style.proto", "NewStyleProto"),
        ("new_named.proto", "Picked"),
        ("earlier.proto", "Earlier"),
        ("3d_x.proto", "_3DX"),
        ("_.proto", "Schema"),
        ("global/2fa/v1.0/price-list.proto", "global_._2fa.v1_0.PriceList"),
        ("a-b.proto", "AB"),
        ("a_b.proto", "AB_"),
        ("builder.proto", "Builder"),
    ],
)
def test_a_module_is_named_as_javas_outer_class(package, file, module):
    assert find(package, module).getDescriptor().name == file


def test_a_runtime_class_gives_way_to_a_module_of_its_name(package):
    assert isinstance(package.Members.Foo.newBuilder(), package.Builder_)


def test_a_service_generates_no_code_and_breaks_nothing(package):
    module = package.ClockOuterClass
    classes = {name for name, each in vars(module).items() if isinstance(each, type)}
    assert classes == {"Tick", "TickOrBuilder"}
    assert module.Tick(at=1).toByteArray() == b"\x08\x01"
    watch = module.getDescriptor().services_by_name["Clock"].methods_by_name["Watch"]
    assert watch.input_type is module.Tick.getDescriptor()


def test_a_type_is_reached_through_a_chain_of_public_imports(package):
    badge = package.moved.BadgeOuterClass.Badge(title="a")
    profile = package.User.Profile.parseFrom(b"\x0a\x03\x0a\x01a")
    assert profile.badge == badge
    assert package.User.Profile(badge=badge) == profile
