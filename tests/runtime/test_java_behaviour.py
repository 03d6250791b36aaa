"""What comparing with protobuf-java taught us. The expected bytes are Java's."""

import json

import pytest

from tests.support import bindings


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("every_kind")
    return bindings.generate(scratch, bindings.FIXTURES / "every_kind")


@pytest.fixture
def kinds(package):
    return package.Kinds2


@pytest.fixture
def registry(package):
    registry = package.ExtensionRegistry.newInstance()
    package.Kinds2.registerAllExtensions(registry)
    return registry


def test_a_map_entry_always_has_its_key_and_value(kinds):
    field = kinds.Maps.getDescriptor().fields_by_name["to_leaf"]
    entry = kinds.Maps.newBuilder().newBuilderForField(field).build()
    assert entry.toByteArray().hex() == "08001200"


def test_an_extension_in_a_map_value_is_written_in_number_order(kinds):
    inner = kinds.Extended(between=kinds.Extended()).toBuilder()
    inner.setExtension(kinds.extInt32, 1)
    outer = kinds.Extended(by_id={1: inner.build()})
    assert outer.toByteArray().hex() == "b2060908011205" + "5001a20600"


def test_map_entries_have_one_order_whatever_the_size_of_values(package, monkeypatch):
    message = package.Kinds2.Maps(to_bytes={key: b"ab" for key in (3, 1, 2**30, 2)})
    copied = message.toByteArray()
    monkeypatch.setattr(package._runtime.limits, "large_size", 1)
    assert message.toByteArray() == copied


def test_value_of_refuses_the_name_of_an_alias(kinds):
    assert kinds.Aliased.valueOf("FIRST") is kinds.Aliased.PRIMARY
    with pytest.raises(ValueError, match="PRIMARY"):
        kinds.Aliased.valueOf("PRIMARY")


def test_an_extendable_message_has_get_all_fields_raw(kinds):
    message = kinds.Extended.newBuilder().setExtension(kinds.extInt32, 4).build()
    assert message.getAllFieldsRaw() == {kinds.extInt32.getDescriptor(): 4}


def test_merged_bytes_reset_a_field_inside_an_extension(package, kinds, registry):
    builder = kinds.Extended.newBuilder()
    builder.setExtension(kinds.extTree, package.Kinds3.Tree(name="a", weight=1.0))
    builder.mergeFrom(bytes.fromhex("8201022200"), registry)
    assert builder.getExtension(kinds.extTree) == package.Kinds3.Tree(weight=1.0)


def test_a_merged_enum_ends_the_former_member_of_its_oneof(kinds):
    builder = kinds.Choice(as_leaf=kinds.Leaf(id=1)).toBuilder()
    builder.mergeFrom(bytes.fromhex("2805" + "3203120161"))
    assert builder.getAsLeaf() == kinds.Leaf(tags=["a"])


def test_a_merged_number_that_the_enum_lacks_leaves_its_oneof_alone(kinds):
    builder = kinds.Choice(as_leaf=kinds.Leaf(id=1)).toBuilder()
    builder.mergeFrom(bytes.fromhex("284d"))
    assert builder.build().toByteArray().hex() == "32020801" + "284d"


def test_a_float_default_is_rounded_to_32_bits(kinds):
    assert kinds.Defaults().getTenth() == 0.10000000149011612


@pytest.mark.parametrize("data", [b"\xff", b"'\xff"])
def test_json_shows_a_string_that_is_not_utf8_as_its_getter_does(kinds, data):
    builder = kinds.Tree.newBuilder().setName("b'kept'")
    builder.addChildrenBuilder().setNameBytes(data)
    assert json.loads(builder.toJson()) == {
        "name": "b'kept'",
        "children": [{"name": data.decode(errors="replace")}],
    }
    assert "children" in str(builder)
