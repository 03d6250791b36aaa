"""What someone reads who hovers over a generated class, or goes to its definition."""

import ast
import inspect
import itertools

import pytest

from orbuilder.model.summaries import first_sentence
from tests.model.generating import Generated, compile_text
from tests.model.linting import check_black_changes_nothing

SCHEMA = """syntax = "proto2";
option deprecated = true;
// A sale. It is final.
message Order {
  // Who pays, e.g. a firm. Never a child.
  optional string from = 1;
  // The things that were bought, in the order in which the customer put them into the
  // basket, without those that were taken out again. There is at least one.
  repeated Line lines = 2;
  map<string, int64> stock = 3;
  oneof payment { string iban = 4; string cheque = 5 [deprecated = true]; }
  message Line { optional int32 count = 1; }
  extensions 100 to 199;
  extend Order { optional int32 stamps = 101 [deprecated = true]; }
}
message Coupon { option deprecated = true; }
enum Era { option deprecated = true; PAST = 0 [deprecated = true]; NOW = 1; }
extend Order { optional int32 points = 100 [deprecated = true]; }
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docstrings")
    generated = Generated(folder, {"": compile_text(folder, {"shop.proto": SCHEMA})})
    check_black_changes_nothing(generated.folder)
    return generated.package.Shop


def test_a_class_lists_its_fields_with_their_types_and_first_sentences(shop):
    assert inspect.getdoc(shop.Order).splitlines() == [
        "A sale. It is final.",
        "",
        "`message Order`",
        "",
        "Attributes:",
        "    from_ (str): Who pays, e.g. a firm.",
        "    lines (Sequence[Order.Line]): The things that were bought, in the order"
        " in which",
        "        the customer put them into the basket, without those that were taken"
        " out",
        "        again.",
        "    stock (Mapping[str, int]):",
        "    iban (str):",
        "    cheque (str): Deprecated.",
        "    payment (oneof): iban | cheque.",
    ]


@pytest.mark.parametrize(
    ("comment", "sentence"),
    [
        ("In v1.2 of\nthe API. More.", "In v1.2 of the API."),
        ("A heading\n\nText.", "A heading"),
        ("(-- api-linter: a.b=off\n  why: no. --)\nIs it set? Ask.", "Is it set?"),
        ("", ""),
    ],
)
def test_a_first_sentence_is_one_line_of_prose(comment, sentence):
    assert first_sentence(comment) == sentence


def test_a_class_opens_with_its_constructor_and_follows_its_properties(shop):
    classes = [
        node
        for node in ast.parse(inspect.getsource(shop)).body
        if isinstance(node, ast.ClassDef)
    ]
    above = {b.name: (a.name, b) for a, b in itertools.pairwise(classes)}
    for name in "Order", "Coupon":
        reader, cls = above[name]
        assert (reader, cls.body[1].name) == (f"{name}OrBuilder", "__init__")


def test_a_module_says_once_what_its_private_names_are(shop):
    comments = [line for line in inspect.getsource(shop).splitlines() if "# " in line]
    assert sum("`_base` is" in line and "`_values`" in line for line in comments) == 1


def documented(node, path=""):
    """The docstring of each class, function and constant, by its dotted name."""
    for each, following in itertools.pairwise([*node.body, None]):
        if isinstance(each, ast.ClassDef | ast.FunctionDef):
            yield path + each.name, ast.get_docstring(each) or ""
            if isinstance(each, ast.ClassDef):
                yield from documented(each, f"{path}{each.name}.")
        elif isinstance(each, ast.Assign | ast.AnnAssign):
            (target,) = getattr(each, "targets", None) or [each.target]
            if isinstance(following, ast.Expr) and hasattr(following.value, "value"):
                yield path + target.id, following.value.value


def test_a_docstring_says_what_is_deprecated_where_no_checker_can(shop):
    docs = dict(documented(ast.parse(inspect.getsource(shop))))
    assert {name for name, text in docs.items() if "Deprecated in the" in text} == {
        *("Coupon", "Coupon.Builder", "CouponOrBuilder"),
        *("Era", "Era.PAST", "Era.PAST_VALUE"),
        *("points", "POINTS_FIELD_NUMBER", "Order.stamps", "Order.STAMPS_FIELD_NUMBER"),
        *("Order.__init__", "Order.replace", "OrderOrBuilder.payment"),
        *("Order.PaymentCase.CHEQUE", "Order.CHEQUE_FIELD_NUMBER"),
    }
    assert "Deprecated in the schema: `cheque`." in docs["Order.replace"]
    assert "Deprecated in the schema." in shop.__doc__
