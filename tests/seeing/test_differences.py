"""How the result of `differences` reads."""

import unicodedata
import zlib

import pytest

from onnx_builders import Difference, differences, helpers, transform
from onnx_builders import OnnxMl as Onnx
from onnx_builders._runtime.schema.values import BYTES


def renamed(model, name=lambda node: node.name + "!"):
    return transform(model, Onnx.NodeProto, lambda node: node.replace(name=name(node)))


def paths(*arguments, **options):
    return [each.path for each in differences(*arguments, **options)]


def test_truth_and_printing_use_up_no_leaf():
    old, new = Onnx.NodeProto(name="a"), Onnx.NodeProto(name="b", domain="d")
    assert not differences(old, old) and str(differences(old, old)) == "no differences"
    found, report = differences(old, new), "name: 'a' -> 'b'\ndomain: None -> 'd'"
    assert found and found and str(found) == repr(found) == report
    assert iter(found) is found and next(found) == ("name", "a", "b")
    assert found and list(found) == [("domain", None, "d")]
    assert not found and next(found, None) is None and str(found) == report


def test_every_renamed_node_of_a_real_model_shows_its_change(real_model):
    lines = list(map(str, differences(real_model, renamed(real_model))))
    assert len(lines) == len(real_model.graph.node)
    assert all(line.endswith("!'") and line.count("!") == 1 for line in lines)


@pytest.mark.parametrize("before", [0, 39, 41, 79, 80, 5000])
@pytest.mark.parametrize("after", [0, 80, 5000])
def test_a_long_string_is_cut_around_its_first_change(before, after):
    for old, new in ("Add", "Mul"), ("", "Mul"):
        sides = ("x" * before + each + "y" * after for each in (old, new))
        left, right = str(Difference("name", *sides)).split(" -> ")
        assert old in left and new in right and len(right) < 100


def test_accents_are_spelt_out_only_where_they_would_look_the_same():
    apart = unicodedata.normalize("NFD", "é")
    assert str(Difference("a", "é", apart)) == r"a: '\xe9' -> 'e\u0301'"
    assert str(Difference("a", "cat", "c\u0430t")) == r"a: 'cat' -> 'c\u0430t'"
    assert str(Difference("a", "да", "до")) == "a: 'да' -> 'до'"
    assert str(Difference("a", "é", "e")) == "a: 'é' -> 'e'"


@pytest.mark.parametrize("before", [0, 100])
@pytest.mark.parametrize("after", [0, 76, 100])
@pytest.mark.parametrize(
    "sides", [("é", "e\u0301"), ("\u2764", "\u2764\ufe0f"), ("a", "a\u034f")]
)
def test_look_alikes_are_spelt_out_wherever_a_string_is_cut(before, after, sides):
    old, new = ("x" * before + each + "y" * after for each in sides)
    line = str(Difference("a", old, new))
    assert line.isascii() and ascii(sides[1])[1:-1] in line


@pytest.mark.parametrize("at", [0, 16_383, 16_384, 99_999])
def test_bytes_give_the_offset_of_their_first_change(at):
    old = Onnx.TensorProto(raw_data=bytes(100_000))
    new = old.replace(raw_data=bytes(at) + b"\xff" * (100_000 - at))
    left, right = str(differences(old, new)).split(" -> ")
    assert f"<100,000 bytes, at {at}: 00" in left and f"at {at}: ff" in right


def test_bytes_that_only_grew_and_short_bytes():
    assert str(Difference("a", bytes(30), bytes(31))) == (
        "a: <30 bytes, at 30: the end> -> <31 bytes, at 30: 00>"
    )
    assert str(Difference("a", b"x", b"y")) == "a: b'x' -> b'y'"
    equation = b"batch head i d, batch head j d -> i j"
    assert str(Difference("a", equation, b"")) == f"a: {equation} -> b''"


def test_unknown_fields_of_one_number_do_not_look_the_same():
    old, new = (Onnx.NodeProto.parseFrom(b"\xf8\x01" + n) for n in (b"\x01", b"\x02"))
    left, right = str(differences(old, new)).removeprefix("<unknown>: ").split(" -> ")
    assert left != right and not differences(old, new, ignore=["<unknown>"])


def test_the_changes_to_a_list_of_numbers_are_one_line_but_still_leaves():
    old = Onnx.TensorProto(dims=[1, 2], float_data=[1.0] * 500, name="a")
    new = Onnx.TensorProto(dims=[1, 3], float_data=[1.0] * 200 + [2.0] * 300, name="b")
    assert str(differences(old, new)).splitlines() == [
        "dims[1]: 2 -> 3",
        "float_data[200]: 1.0 -> 2.0, and 299 more in this list",
        "name: 'a' -> 'b'",
    ]
    assert len(list(differences(old, new))) == 302


def test_numbers_in_a_list_differ_as_equality_has_it():
    nan = float("nan")
    old = Onnx.TensorProto(float_data=[0.0, nan, nan, 1.0], uint64_data=[2**64 - 1, 1])
    new = old.replace(float_data=[-0.0, -nan, 1.0, 1.0], uint64_data=[2**64 - 2, 1])
    assert paths(old, new) == ["float_data[0]", "float_data[2]", "uint64_data[0]"]


def test_a_report_counts_by_field_what_it_has_no_room_for(model):
    lines = str(
        differences(
            model,
            renamed(model).replace(
                metadata_props=[Onnx.StringStringEntryProto(key="k")]
            ),
        )
    ).splitlines()
    assert lines[0] == "graph.node[0].name: 'n0' -> 'n0!'"
    assert lines[40:] == [
        "... 260 more in graph.node.name",
        "... 1 more in metadata_props",
    ]


def test_a_report_has_at_most_fifty_lines(real_model):
    def blank(message):
        return message.getDefaultInstanceForType()

    other = renamed(real_model).replace(
        opset_import=[blank(real_model.opset_import[0])]
    )
    for cls in Onnx.TensorProto, Onnx.AttributeProto, Onnx.ValueInfoProto:
        other = transform(other, cls, blank)
    lines = str(differences(real_model, other)).splitlines()
    assert len(lines) == 50 and lines[-1].endswith("more in other fields")


def test_a_name_matches_anywhere_and_a_path_in_one_place(model):
    other = renamed(model)
    other = other.replace(graph=other.graph.replace(name="h"), doc_string="d")
    assert paths(model, other, ignore=["name"]) == ["doc_string"]
    assert paths(model, other, ["graph.node.name"]) == ["doc_string", "graph.name"]
    assert paths(model, other, iter(["graph.node", "doc_string"])) == ["graph.name"]


def test_ignoring_reaches_into_maps_and_extensions(shop):
    Order = shop.Shop.Order

    def order(note):
        line = Order.Line(note=note)
        builder = Order(extras={"a].b": line}).toBuilder()
        return builder.setExtension(shop.Shop.gift, line)

    for ignore, left in [
        ("extras.note", ["(shop.gift).note"]),
        ("(shop.gift).note", ["extras['a].b'].note"]),
        ("(shop.gift)", ["extras['a].b'].note"]),
        ("note", []),
    ]:
        found = shop.differences(order("x"), order("y"), [ignore])
        assert [each.path for each in found] == left


def test_an_ignored_change_is_not_taken_for_a_move():
    old, new = (helpers.make_tensor_value_info("x", 1, list(d)) for d in ("abc", "bcd"))
    assert not differences(old, new, ignore=["dim_param"])


def test_an_added_item_is_found_among_ignored_changes(shop):
    Order = shop.Shop.Order

    def order(note, counts):
        lines = [Order.Line(note=f"{note}{n}", count=c) for n, c in enumerate(counts)]
        return Order(lines=lines)

    old, new = order("a", [1, 2, 3, 4]), order("b", [9, 1, 2, 3])
    for ignore in "note", "lines.note":
        found = shop.differences(old, new, [ignore])
        assert [each.path for each in found] == ["lines[0]", "lines[3]"]


def test_ignored_weights_are_not_read(tmp_path, model, monkeypatch):
    weights = model.graph.initializer
    graph = model.graph.replace(initializer=[weights[0].replace(dims=[1]), *weights])
    files = tmp_path / "a.onnx", tmp_path / "b.onnx"
    for each, path in zip((model, model.replace(graph=graph)), files, strict=True):
        helpers.save(each, path)
    old, new = (helpers.load(path, mapped=True) for path in files)
    # Hashing and comparing are the two ways to read them.
    monkeypatch.setattr(type(BYTES), "same", None)
    monkeypatch.setattr(Onnx.TensorProto, "__hash__", None)
    monkeypatch.setattr(zlib, "crc32", None)
    assert paths(old, new, ignore=["raw_data"]) == ["graph.initializer[0]"]


@pytest.mark.parametrize(
    "name",
    ["docstring", "", "node.name", "graph.node[0].name", "graph.name.x", "graph."],
)
def test_what_can_match_nothing_is_refused_at_once(model, name):
    with pytest.raises(ValueError, match="cannot ignore"):
        differences(model, model, ignore=[name])


@pytest.mark.parametrize("ignore", ["name", [1], None])
def test_ignore_takes_only_a_collection_of_names(model, ignore):
    with pytest.raises(TypeError):
        differences(model, model, ignore=ignore)
