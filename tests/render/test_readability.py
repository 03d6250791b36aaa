"""What the reviewer of a generated module, or of a change to one, has to read."""

import ast
import difflib
import inspect
import random
from pathlib import Path

import pytest

from onnx_builders import OnnxMl
from orbuilder.render.literals import descriptor_lines
from tests.model.generating import Generated, compile_text
from tests.model.linting import check_black_changes_nothing

SCHEMA = """syntax = "proto2"; package shop.of.a.long.name.and.version.v1;
message Order {{
  optional string title = 1;
  optional int32 count = 2 [default = 7];
  {}
  repeated Order parts = 4;
  message Line {{ message Discount {{
    // What is taken off.
    map<string, Discount> amounts_by_currency_code = 1;
    map<string, Discount> limits_by_currency_code = 2;
  }} }}
}}
message OrderBook {{ repeated Order orders = 1; }}"""


def generated(folder, added=""):
    files = compile_text(folder, {"shop.proto": SCHEMA.format(added)})
    return Generated(folder, {"": files}).package.Shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("shop"))


def lines_of(module):
    return Path(module.__file__).read_text("utf-8").splitlines()


def test_lines_fit_at_any_depth(shop):
    assert not [line for line in lines_of(shop) + lines_of(OnnxMl) if len(line) > 88]
    check_black_changes_nothing(Path(shop.__file__).parent)


def test_a_new_field_changes_little_but_its_own_lines(shop, tmp_path):
    later = generated(tmp_path, "optional string added = 3;")
    diff = [*difflib.unified_diff(lines_of(shop), lines_of(later), n=0)][2:]
    removed = [line for line in diff if line[0] == "-" and not line.startswith("-#")]
    # The call in `replace`, and the message's length in the descriptor.
    assert len(removed) == 2, removed
    assert sum(line[0] == "+" for line in diff) < 55


def test_the_lines_of_a_descriptor_spell_any_bytes():
    rng = random.Random(0)
    for data in rng.randbytes(20_000), bytes(rng.choices(b'\0\n\x12"\\07a', k=5000)):
        lines = list(descriptor_lines(data))
        assert b"".join(map(ast.literal_eval, lines)) == data
        assert max(map(len, lines)) + len("    ,") <= 88


def test_each_of_a_message_s_classes_says_which_it_is():
    node = OnnxMl.NodeProto
    comment = inspect.getdoc(node).splitlines()[0]
    for cls in node.Builder, OnnxMl.NodeProtoOrBuilder:
        first, *rest = inspect.getdoc(cls).splitlines()
        assert "builder" in first and "`NodeProto`" in first and comment in rest


def test_an_accessor_quotes_the_schema_if_that_says_more_than_its_signature(shop):
    assert shop.Order.getTitle.__doc__ == "The value of `title`."
    assert "[default = 7]" in shop.Order.getCount.__doc__
    put = shop.Order.Line.Discount.Builder.putAmountsByCurrencyCode
    assert "What is taken off." in put.__doc__ and "= 1;`" in put.__doc__
