"""`outline` and `repr`."""

import tracemalloc

import pytest
from IPython.lib.pretty import pretty

from onnx_builders import OnnxMl as Onnx
from onnx_builders import helpers, outline
from tests.support.bindings import generate_text


def test_an_outline_has_each_kind_of_field(shop):
    Order = shop.Shop.Order
    lines = [Order.Line(note="x" * 70, count=n) for n in range(3)]
    order = Order.parseFrom(b"\xf8\x01\x01").replace(
        note="a\nb",
        lines=lines,
        extras={"k": Order.Line(count=1)},
        scan=bytes(1000),
        former=Order(lines=lines[:2]),
        rates=[0.5] * 9,
    )
    builder = order.toBuilder().setExtension(shop.Shop.gift, Order.Line())
    assert shop.outline(builder, items=2).replace("x" * 70, "x").splitlines() == [
        "Order.Builder",
        r"  note: 'a\nb'",
        "  lines[0]: (note='x', count=0)",
        "  lines[1]: (note='x', count=1)",
        "  ... 1 more in lines",
        "  extras: {'k': (count=1)}",
        "  scan: <1,000 bytes>",
        "  former:",
        "    lines[0]: (note='x', count=0)",
        "    lines[1]: (note='x', count=1)",
        "  rates: [0.5, 0.5, ... 7 more]",
        "  (shop.gift): ()",
        "  <unknown>: <numbers 31>",
    ]


def test_an_outline_stops_at_its_depth(model):
    assert outline(model, 0) == "ModelProto"
    assert "  graph: <GraphProto>" in outline(model, 1).splitlines()
    assert "<300 NodeProto>" in outline(model, 2) and "Relu" not in outline(model, 2)
    assert "Relu" in outline(model, 3) and "batch" not in outline(model, 3)
    assert "batch" in outline(model) and "[... 300 more]" in outline(model, items=0)
    assert "n299" in outline(model, depth=10**30, items=10**30)


def test_a_long_key_is_cut_as_a_long_value_is(shop):
    Order = shop.Shop.Order
    order = Order(extras={letter * 5000: Order.Line() for letter in "ab"})
    text = shop.outline(order)
    assert "extras['aaa" in text and "bbb']: ()" in text and len(text) < 250


def test_bad_arguments_are_refused(model):
    for options in {"depth": -1}, {"items": -1}:
        with pytest.raises(ValueError, match="negative"):
            outline(model, **options)
    for arguments in (model, 1.5), (model, None, "3"), (b"",):
        with pytest.raises(TypeError):
            outline(*arguments)


def test_a_real_model_is_short_and_no_weights_are_copied(real_model):
    tracemalloc.start()
    text, short = outline(real_model), repr(real_model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(text.splitlines()) < 100 and len(short) < 500 and peak < 10**6
    assert "<46,881,792 bytes>" in text and "sequence_length" in text


def test_the_deepest_message_has_an_outline(shop):
    order = shop.Shop.Order(note="last")
    for _ in range(99):
        order = shop.Shop.Order(former=order)
    assert "last" in shop.outline(order) and len(repr(order)) < 200


def test_the_repr_of_a_value_info_has_its_type_and_shape(model):
    assert repr(model.graph.input[0]) == (
        "ValueInfoProto(name='t0', type=(tensor_type=(elem_type=1, shape=(dim=["
        "(dim_param='batch'), (dim_value=3), (dim_value=16), (dim_value=224),"
        " (dim_value=384)]))))"
    )


def test_a_repr_gives_up_nested_messages_before_its_own_values():
    node = helpers.make_node("If", [], [], **{k * 70: k * 20 for k in "abcdefgh"})
    node = node.replace(doc_string="start" + "x" * 999 + "end", domain="last")
    text = repr(node)
    assert "<8 AttributeProto>" in text and text.endswith("xend', domain='last')")
    assert "'startx" in text and len(text) < 200
    assert repr(Onnx.AttributeProto(type=2)) == "AttributeProto(type=INT)"


@pytest.mark.parametrize("path", ["outline/a.proto", "a.proto"])
def test_outline_yields_to_a_folder_and_to_a_type(tmp_path, path):
    schema = 'syntax = "proto3"; option java_multiple_files = true; message outline {}'
    package = generate_text(tmp_path, {path: schema})
    cls = package.outline if path == "a.proto" else package.outline.outline
    assert package.outline_(cls()) == "outline"


def test_a_newer_enum_value_and_a_key_that_is_not_utf8_are_shown(tmp_path):
    schemas = {
        "cup.proto": """syntax = "proto3"; enum Size { SMALL = 0; }
            message Mug { repeated Size sizes = 1; }""",
        "tally.proto": 'syntax = "proto2"; message Seen { map<string, int32> by = 1; }',
    }
    package = generate_text(tmp_path, schemas)
    mug, other = (package.Cup.Mug.parseFrom(b"\x08" + n) for n in (b"\x09", b"\x07"))
    assert repr(mug) == "Mug(sizes=[9])" and pretty(mug.sizes) == "[9]"
    assert str(package.differences(mug, other)) == "sizes[0]: 9 -> 7"
    seen = package.Tally.Seen.parseFrom(b"\x0a\x08\x0a\x04caf\xe9\x10\x01")
    assert package.outline(seen) == "Seen\n  by: {'caf\\udce9': 1}"
    assert str(package.differences(seen, type(seen)())) == r"by['caf\udce9']: 1 -> None"
