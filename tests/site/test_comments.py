"""The schema's own words: each kind of comment, its lists, and services."""

import pytest
from markupsafe import escape

from orbuilder.site.prose import paragraphs, summary
from tests.site.reading import build_site, text_of
from tests.support.bindings import write_files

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
    assert "<dd>Prices.</dd>" in site.pages["index.html"]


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


def test_a_service_has_a_page_and_is_a_use_of_its_messages(site):
    assert "Till" in site.classes("Shop/index.html", "module-services")
    assert "Takes orders." in site.pages["Shop/Till.html"]
    assert "Pays for one cart." in site.group("Shop/Till.html", "rpc-Pay")
    assert "Beside the rpc." in site.group("Shop/Till.html", "rpc-Watch")
    assert site.members("Shop/Till.html")["pay"] == [
        "def pay(self, request: Cart, context: grpc.ServicerContext) -> Cart: ...",
        "async def pay(self, request: Cart, context: grpc.aio.ServicerContext)"
        " -> Cart: ...",
        "stub.pay(request: Cart, /, **options) -> Cart",
    ]
    assert ("Till", "watch") in site.uses("Shop/Cart-uses.html", "returning")
    assert "import TillGrpc" in site.fact("Shop/Till.html", "Stubs")
    assert "getSize" in site.members("Shop/CartOrBuilder.html")
    assert site.broken_links() == []


@pytest.mark.parametrize(
    "comment, html",
    [
        (
            "One\nline.\n\n**Two**, *so*.",
            "<p>Oneline.</p><p><strong>Two</strong>, <em>so</em>.</p>",
        ),
        ("Or:\n* a\n  b\n* c", "<p>Or:</p><ul><li>ab</li><li>c</li></ul>"),
        ("2) a\n   - b", '<ol start="2"><li value="2">a<ul><li>b</li></ul></li></ol>'),
        ("1. a\n4. b", '<ol><li value="1">a</li><li value="4">b</li></ol>'),
        ("> Note\n> this", "<blockquote><p>Notethis</p></blockquote>"),
        ("So:\n\n    a < b", "<p>So:</p><pre><code>a &lt; b</code></pre>"),
        ("So:\n  a {\n  }", '<p class="lines">So:  a {  }</p>'),
        ("# Title", "<h4>Title</h4>"),
        ("a | b\n--|--", "<table><thead><tr><th>a</th><th>b</th></tr></thead></table>"),
        (
            "At https://a.dev/b_c.",
            '<p>At <a href="https://a.dev/b_c">https://a.dev/b_c</a>.</p>',
        ),
        ("[a](http://a.dev)", '<p><a href="http://a.dev">a</a></p>'),
        ("One. (-- api-linter: a\n    b --)", "<p>One.</p>"),
    ],
)
def test_a_comment_is_markdown(comment, html):
    assert paragraphs(comment).replace("\n", "") == html


@pytest.mark.parametrize("language", ["", "proto3", "c++", "JSON"])
def test_a_fence_of_any_language_holds_code_and_ends(language):
    html = paragraphs(f"Before:\n```{language}\n- a\n\nb\n```\nAfter.")
    assert html.endswith(">- a\n\nb\n</code></pre>\n<p>After.</p>\n")


@pytest.mark.parametrize(
    "text",
    [
        "shelves/*/books/* and a*b*c",
        '"*" or "*", and ~~a~~',
        "__init__ of _a_",
        r"\d+\.\d+ &amp; C:\_a",
        "<b onclick=a>b</b> <!-- c -->",
        "request.id in shop.proto, at a.dev, by a@b.dev",
        "[a](javascript:alert(1)) [b](../c.md) [Cart][shop.Cart] <file:///a>",
        "count(--a) or (-- unclosed",
        "**/*.py or *.txt, as a char* or a char**",
        "> 0 means on",
        ">= 1",
        "# of tries",
    ],
)
def test_what_is_no_markup_stays_as_it_was_written(text):
    assert "<" not in summary(text)
    assert text_of(paragraphs(text)) == text_of(summary(text)) == text


@pytest.mark.parametrize(
    "text", ["a | b\n--|--\n`c|d` | <i>lost</i>", "~~~ two words\n<i>"]
)
def test_a_comment_that_would_lose_words_is_shown_as_written(text):
    assert paragraphs(text) == f"<pre>{escape(text)}</pre>"


@pytest.mark.parametrize("address", ["https://a.dev/a%20b", "https://a.dev/é"])
def test_an_address_is_shown_as_written_even_in_a_footnote(address):
    link = f'<a href="{address}">{address}</a>'
    assert paragraphs(f"[1]: {address}") == f"<p>[1]: {link}</p>\n"


def test_a_quote_in_an_address_does_not_end_it():
    assert '"b' not in paragraphs('[a](<https://a.dev/"b>)')


def test_a_picture_is_not_loaded():
    assert "<img" not in paragraphs("![a](https://a.dev/a.png)")


def test_a_summary_is_the_first_sentence_of_running_text():
    assert summary("(-- a --)\n# B\n```\nc\n```\nD `e`\nf. G.") == "D <code>e</code> f."


def test_a_row_of_markers_loses_nothing_and_nests_only_so_far():
    html = paragraphs("- " * 3000 + "end")
    assert html.count("<ul>") + html.count("- ") == 3000
