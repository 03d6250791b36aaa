import copy
import io
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.wire import google_class, number, record, varint


def test_an_extension_is_unknown_if_the_given_registry_lacks_it(package, registry):
    Host, Guests = package.Two.Host, package.Guests
    data = record(2, number(100, 7)) + record(101, b"a") + record(101, b"b")
    plain = Host.parseFrom(data, package.ExtensionRegistry.getEmptyRegistry())
    resolved = Host.parseFrom(data, registry)
    assert plain.child.getExtension(Guests.retries) == 3
    assert list(plain.getUnknownFields().asMap()) == [101]
    assert resolved.child.getExtension(Guests.retries) == 7
    assert resolved.getExtension(Guests.labels) == ["a", "b"]
    assert resolved.getUnknownFields().asMap() == {}
    assert plain != resolved and bytes(plain) == bytes(resolved) == data


WAYS_TO_PARSE = {
    "bytes": lambda Host, data, Any: Host.parseFrom(data),
    "file": lambda Host, data, Any: Host.parseFrom(io.BytesIO(data)),
    "stream": lambda Host, data, Any: Host.parseDelimitedFrom(
        io.BytesIO(varint(len(data)) + data)
    ),
    "parser": lambda Host, data, Any: Host.parser().parsePartialFrom(data),
    "merge": lambda Host, data, Any: Host(low=1).toBuilder().mergeFrom(data).build(),
    "any": lambda Host, data, Any: Any(type_url="a/two.Host", value=data).unpack(Host),
    "conversion": lambda Host, data, Any: Host.convertFrom(
        google_class(Host).FromString(data)
    ),
    "pickle": lambda Host, data, Any: Host._unpickle(data, []),
    "deep copy": lambda Host, data, Any: copy.deepcopy(Host.parseFrom(data)),
}


@pytest.mark.parametrize("parse", WAYS_TO_PARSE.values(), ids=WAYS_TO_PARSE)
def test_every_way_to_parse_knows_the_package_s_extensions(package, parse):
    Host, Guests = package.Two.Host, package.Guests
    data = number(1, 1) + record(2, record(102, number(100, 7)))
    host = parse(Host, data, package.google.protobuf.AnyProto.Any)
    assert host.child.getExtension(Guests.guest).getExtension(Guests.retries) == 7
    assert bytes(host) == data


def test_an_extension_is_known_before_its_module_is_imported(package):
    script = f"""if True:
        import sys
        from {package.__name__}.Two import Box, Host
        Box.parseFrom(b"")
        assert "{package.__name__}.Guests" not in sys.modules
        host = Host.parseFrom({number(100, 7)})
        from {package.__name__}.Guests import retries
        assert host.getExtension(retries) == 7
    """
    folder = Path(package.__file__).parents[1]
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)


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
