import pickle

import pytest

from tests.support.wire import number, record


def test_an_extension_is_unknown_unless_the_registry_has_it(package, registry):
    Host, Guests = package.Two.Host, package.Guests
    data = record(2, number(100, 7)) + record(101, b"a") + record(101, b"b")
    plain, resolved = Host.parseFrom(data), Host.parseFrom(data, registry)
    assert plain.child.getExtension(Guests.retries) == 3
    assert list(plain.getUnknownFields().asMap()) == [101]
    assert resolved.child.getExtension(Guests.retries) == 7
    assert resolved.getExtension(Guests.labels) == ["a", "b"]
    assert resolved.getUnknownFields().asMap() == {}
    assert plain != resolved and bytes(plain) == bytes(resolved) == data


def test_extensions_are_written_in_number_order(package):
    builder = package.Two.Host(low=1, high=2).toBuilder()
    builder.addExtension(package.Guests.labels, "a").setExtension(
        package.Guests.retries, 0
    )
    expected = number(1, 1) + number(100, 0) + record(101, b"a") + number(200, 2)
    assert bytes(builder.build()) == expected


def test_extensions_survive_pickle_json_text_and_conversion(package):
    Host, Guests = package.Two.Host, package.Guests
    inner = Host.newBuilder().setExtension(Guests.tint, package.Two.Shade.LIGHT).build()
    host = Host.newBuilder().setExtension(Guests.guest, inner).build()
    assert pickle.loads(pickle.dumps(host)) == host
    assert Host.parseJson(host.toJson()) == Host.parseText(str(host)) == host
    assert host.convertTo(Host) == host
    assert "(two.tint)=LIGHT" in repr(host)


def test_an_undeclared_enum_number_in_an_extension_stays_unknown(package, registry):
    host = package.Two.Host.parseFrom(number(103, 9), registry)
    assert not host.hasExtension(package.Guests.tint) and bytes(host) == number(103, 9)


def test_required_fields_inside_an_extension_are_checked(package, registry):
    with pytest.raises(
        package.InvalidProtocolBufferException, match=r"\(two.order\).id"
    ):
        package.Two.Host.parseFrom(record(104, b""), registry)


def test_a_wrong_extension_value_is_refused(package):
    with pytest.raises(TypeError, match="two.retries"):
        package.Two.Host.newBuilder().setExtension(package.Guests.retries, "7")


def test_the_empty_registry_cannot_be_added_to(package):
    with pytest.raises(TypeError, match="read-only"):
        package.ExtensionRegistry.getEmptyRegistry().add(package.Guests.retries)
