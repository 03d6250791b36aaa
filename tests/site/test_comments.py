"""The schema's own words: each kind of comment, its lists, and services."""

import inspect

import pytest

from orbuilder.site.prose import paragraphs
from tests.site.reading import build_site, text_of
from tests.support.bindings import generate, write_files

SCHEMA = """
// A licence.

// Above the syntax.
syntax = "proto3";

// What the shop is for.
package shop;

import "google/protobuf/descriptor.proto";

// A heading for messages.

// Holds things, e.g. these. And more.
message Cart {

  // A heading for fields.

  // Above the field.
  int32 size = 1; // Beside the field.

  // Once the owner.
  reserved 2, 5 to 7;
  reserved "owner"; // Its name.
}

// Options of the shop.
extend google.protobuf.FieldOptions {
  bool secret = 50000;
}

enum Kind {
  NONE = 0; // Beside the value.
  reserved 1; // Once a gift.
}

// Takes orders.
service Till {
  // Pays for one cart.
  rpc Pay(Cart) returns (Cart);
  rpc Watch(stream Cart) returns (stream Cart); // Beside the rpc.
  rpc AddToServer(Cart) returns (stream Cart);
}

service CartOrBuilder {}
"""

FULL = "This line is about as long as the lines of a comment that someone has"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("comments")
    return build_site(scratch, write_files(scratch / "in", {"shop.proto": SCHEMA}))


def test_a_module_shows_the_comments_of_its_file(site):
    text = text_of(site.pages["Shop/index.html"])
    for comment in ("A licence.", "Above the syntax.", "What the shop is for."):
        assert comment in text
    assert "What the shop is for." in site.pages["index.html"]
    assert "<dd>Holds things, e.g. these.</dd>" in site.pages["Shop/index.html"]


def test_the_home_page_takes_no_licence_for_what_a_module_is_for(tmp_path):
    schema = '// Copyright the shop.\n\n// Prices. In cents.\nsyntax = "proto3";'
    site = build_site(tmp_path, write_files(tmp_path / "in", {"a.proto": schema}))
    assert "<dd>Prices. <code" in site.pages["index.html"]


def test_detached_and_trailing_comments_stand_with_their_declarations(site):
    assert "A heading for messages." in site.pages["Shop/Cart.html"]
    field = site.group("Shop/Cart.Builder.html", "field-size")
    for comment in ("A heading for fields.", "Above the field.", "Beside the field."):
        assert comment in field
    assert "Beside the value." in site.group("Shop/Kind.html", "value-NONE")


def test_extend_blocks_and_reserved_lines_keep_their_comments(site):
    text = text_of(site.pages["Shop/Cart.html"])
    assert "reserved 2, 5 to 7;Once the owner." in text
    assert 'reserved "owner";Its name.' in text
    assert "reserved 1;Once a gift." in text_of(site.pages["Shop/Kind.html"])
    assert "Options of the shop." in site.group("Shop/index.html", "extension-secret")


def test_the_mark_of_our_printer_is_not_shown_as_a_comment(shipped):
    assert not [path for path, page in shipped.pages.items() if "printed by" in page]


def test_a_service_s_page_agrees_with_its_module_of_stubs(site, tmp_path):
    stubs = generate(tmp_path, site.folder.with_name("in"), "--grpc").TillGrpc
    listed = site.members("Shop/Till.html")
    for name in ("pay", "watch", "addToServer"):
        handler = getattr(stubs.TillImplBase, name)
        for signature in listed.pop(name)[:2]:
            exec(f"from __future__ import annotations\n{signature}: ...", copied := {})
            assert list(inspect.signature(copied[name]).parameters) == list(
                inspect.signature(handler).parameters
            )
    functions = dict(inspect.getmembers(stubs, inspect.isfunction))
    assert set(listed) == {f"TillGrpc.{name}" for name in functions if name[0] != "_"}


def test_a_service_has_a_page_and_is_a_use_of_its_messages(site):
    assert "Till" in site.classes("Shop/index.html", "module-services")
    assert "Takes orders." in site.pages["Shop/Till.html"]
    assert "Pays for one cart." in site.group("Shop/Till.html", "rpc-Pay")
    assert "Beside the rpc." in site.group("Shop/Till.html", "rpc-Watch")
    assert site.members("Shop/Till.html")["pay"] == [
        "def pay(self, request: Cart, context: grpc.ServicerContext) -> Cart",
        "async def pay(self, request: Cart, context: grpc.aio.ServicerContext) -> Cart",
        "stub.pay(request: Cart, /, **options) -> Cart",
    ]
    assert ("Till", "watch") in site.uses("Shop/Cart-uses.html", "returning")
    assert "import TillGrpc" in site.fact("Shop/Till.html", "Stubs")
    assert "getSize" in site.members("Shop/CartOrBuilder.html")
    assert site.broken_links() == []


@pytest.mark.parametrize(
    "comment, html",
    [
        ("One.\n\nTwo.", "<p>One.</p><p>Two.</p>"),
        (f"{FULL}\nwrapped.", f"<p>{FULL} wrapped.</p>"),
        ("a: one\nb: two", "<p>a: one<br>\nb: two</p>"),
        (f"{FULL}.\nNext.", f"<p>{FULL}.<br>\nNext.</p>"),
        (
            f"Either:\n- {FULL}\n  wrapped\n- two\nAfter.",
            f"<p>Either:</p><ul><li><p>{FULL} wrapped</p></li><li><p>two</p></li></ul>"
            "<p>After.</p>",
        ),
        (
            "  2) a\n     * b\n\n  3) c",
            '<ol><li value="2"><p>a</p><ul><li><p>b</p></li></ul></li>'
            '<li value="3"><p>c</p></li></ol>',
        ),
        (f"{FULL}\n-1 wrapped.", f"<p>{FULL} -1 wrapped.</p>"),
        ("So:\n    if a < b:\n      c", "<p>So:</p><pre>if a &lt; b:\n  c</pre>"),
        ("```a b```", "<pre>```a b```</pre>"),
        ("```\n- a\n\nb\n```\nc", "<pre>- a\n\nb</pre><p>c</p>"),
    ],
)
def test_paragraphs_lists_and_meant_breaks_are_kept(comment, html):
    assert paragraphs(comment) == html


def test_a_row_of_markers_loses_nothing_and_nests_only_so_far():
    html = paragraphs("- " * 3000 + "end")
    assert html.count("<ul>") + html.count("- ") == 3000
