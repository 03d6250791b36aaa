import ast
import inspect

import black
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from orbuilder.model.build import build_package
from orbuilder.model.nodes import Comments
from orbuilder.pipeline import render_bindings
from orbuilder.render.renderer import HEADER
from orbuilder.targets import schema_of
from tests.model.generating import Generated, compile_text

SCHEMA = """
syntax = "proto2";
{0}
package notes;
{0}
message Note {{
  {0}
  optional string title = 1;
  {0}
  oneof body {{ int32 page = 2; }}
  {0}
  enum Mood {{
    {0}
    CALM = 0;
  }}
  extensions 9;
}}
extend Note {{
  {0}
  optional int32 stars = 9;
}}
"""

_SIGNS = [
    *"\"'\\`{}%$#([ \t\r\f\x1b\x85\xa0\u2028\u202e\ufeff",
    *['"""', "'''", "\\N{", "\\x", "\\u", "{{", "{%", "{#", "*/", "/*", "//"],
    *["# fmt: off", "# mypy: x", "# type: ignore", "# next", "coding: ascii", "x" * 90],
]
# protoc itself refuses a NUL.
_CHARACTERS = st.characters(codec="utf-8", exclude_characters="\0\n")
_LINES = st.lists(st.sampled_from(_SIGNS) | _CHARACTERS, max_size=6).map("".join)
COMMENTS = st.lists(_LINES, min_size=1, max_size=4)


def docstrings(source):
    """Each string that stands as a statement, as an editor would show it."""
    nodes = (n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Expr))
    return [node.value for node in nodes if isinstance(node, ast.Constant)]


def trimmed(lines):
    """Indentation and the space at the end of a line are layout, not text."""
    return "\n".join(line.strip(" \t\r\f\v") for line in lines).strip("\n")


@settings(max_examples=20)
@given(COMMENTS)
@example(["# mypy: ignore-errors", "# mypy: ignore-errors"])
@example(['a """""', "word " * 20])
@example(['"', '""""', "\\"])
def test_any_comment_is_found_as_text_in_each_docstring(tmp_path_factory, lines):
    text = SCHEMA.format("\n".join(f"// {line}" for line in lines))
    files = compile_text(tmp_path_factory.mktemp("comment"), {"notes.proto": text})
    check_comment(render_bindings([schema_of(files)])["Notes.py"], lines)


def check_comment(source, lines):
    found = [trimmed(each.split("\n")) for each in docstrings(source)]
    for declaration in (
        "notes.proto",
        "message notes.Note",
        "optional string title = 1;",
        "oneof body",
        "enum notes.Note.Mood",
        "CALM = 0;",
        "extend notes.Note { optional int32 stars = 9; }",
    ):
        expected = f"{trimmed(lines)}\n\n`{declaration}`".lstrip("\n")
        above = (each.partition("\n\nAttributes:")[0] for each in found)
        assert any(each.endswith(expected) for each in above), declaration
    source = source.replace(HEADER, "", 1)
    assert black.format_str(source, mode=black.Mode()) == source
    # mypy obeys such a line even inside a string.
    assert source.count("\n# mypy: ") == 1


@pytest.fixture(scope="module")
def note(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("note")
    text = b"""syntax = "proto3";
        // Detached, so about nothing.

        message Note {
          // Above.
          //   Indented.
          string title = 1; // Beside too.
          string body = 2; // Beside.
          // Caf\xe9\r
          string place = 3;
        }"""
    files = compile_text(scratch, {"notes.proto": text})
    return Generated(scratch, {"": files}).package.Notes.Note


def test_accessors_show_the_comments_above_and_beside_and_then_the_declaration(note):
    expected = "Above.\n  Indented.\n\nBeside too.\n\n`string title = 1;`"
    assert inspect.getdoc(note.title).strip() == expected
    for member in note.getTitle, note.Builder.setTitle:
        assert inspect.getdoc(member).strip().partition("\n\n")[2] == expected


def test_a_comment_beside_a_field_serves_when_none_is_above(note):
    assert "\n\nBeside.\n" in inspect.getdoc(note.getBody)


def test_a_detached_comment_is_left_out(note):
    assert inspect.getdoc(note).startswith("`message Note`\n\nAttributes:\n")


def test_a_comment_that_is_not_utf8_keeps_its_readable_part(note):
    assert "\n\nCaf\ufffd\n" in inspect.getdoc(note.getPlace)


STYLES = {
    "/**\n * One.\n *\n * - two\n *   three\n */": "One.\n\n- two\n  three",
    "/** One. */": "One.",
    "/**One.*/": "One.",
    "/** One. **/": "One.",
    "/** One\n * two. */": "One\ntwo.",
    "/**\r\n * One.\r\n */": "One.",
    "/* One\n   two. */": "One\ntwo.",
    "/**\n * * one\n * * two\n */": "* one\n* two",
    "/*******\n * One.\n *******/": "One.",
    "/*! One. */": "One.",
    "/**< One. */": "One.",
    "/// One.\n///\n/// 1. two\n///    three": "One.\n\n1. two\n   three",
    "///One.": "One.",
    "///< One.": "One.",
    "//! One.\n//! Two.": "One.\nTwo.",
    "////////\n// One.\n////////": "One.",
    "/// One.\n// Two.": "One.\nTwo.",
    # Signs that are part of the text.
    "// * one\n// * two": "* one\n* two",
    "//* one\n//* two": "* one\n* two",
    "//*One* two.": "*One* two.",
    "/* Any of a.* */": "Any of a.*",
    "// /v1/one": "/v1/one",
    "/*\n  /v1/one\n*/": "/v1/one",
    "/// /v1/one": "/v1/one",
    "//!= 0": "!= 0",
    # Python 3.14's textwrap would take a form feed for indentation.
    "// One.\n//\f\n// Two.": "One.\n\nTwo.",
    "//\fOne.\n//\fTwo.": "\fOne.\n\fTwo.",
}


def module_of(scratch, text):
    files = compile_text(scratch, {"notes.proto": text})
    return build_package([schema_of(files)]).modules[-1]


def test_each_style_of_comment_loses_its_marks_and_keeps_its_layout(tmp_path):
    text = "".join(f"{style}\nmessage M{n} {{}}\n" for n, style in enumerate(STYLES))
    messages = module_of(tmp_path, text).messages
    assert {s: m.comment for s, m in zip(STYLES, messages, strict=True)} == STYLES


@pytest.mark.parametrize("syntax", ['syntax = "proto3";', 'edition = "2023";'])
def test_the_model_has_every_comment_of_the_file(tmp_path, syntax):
    text = f"""// Licence.

        // About the file.
        {syntax}

        // More about it.

        // About the package.
        package notes;
        // About an option.
        option java_package = "x";

        /// Heading.

        // Above.
        message Note {{ // Beside.
          enum Mood {{
            CALM = 0; // At rest.
          }}
          // About a statement.
          reserved 5;
        }}
        service Desk {{
          // Files it.
          rpc File(Note) returns (Note);
        }}"""
    module = module_of(tmp_path, text)
    assert module.header == ("Licence.", "About the file.", "More about it.")
    assert module.comment == "About the package."
    option, statement = Comments("About an option."), Comments("About a statement.")
    assert module.comments == {
        "": Comments(statements=(("option java_package", option),)),
        "notes.Note": Comments(
            "Above.", "Beside.", ("Heading.",), (("reserved 5;", statement),)
        ),
        "notes.Note.Mood.CALM": Comments(trailing="At rest."),
        "notes.Desk.File": Comments("Files it."),
    }
    assert module.services[0].methods[0].comment == "Files it."


def test_each_line_that_declares_nothing_keeps_its_own_comment(tmp_path):
    text = """syntax = "proto2";
        package p;
        import "google/protobuf/any.proto"; // Import.
        message M {
          reserved 1;
          // Numbers.
          reserved 2, 4 to 6;
          optional int32 a = 3;
          reserved "x", "y"; // Names.
          reserved 7; // Last.
          // Range.
          extensions 100 to max;
          // Inner.
          extend M { optional int32 inner = 100; }
        }
        enum E {
          A = 0;
          // Values.
          reserved 1 to 2, 9 to max;
        }
        // First.
        extend M { optional group G = 101 { optional E g = 1; } optional E e = 102; }
        extend M { optional int32 bare = 103; }
        // Second.
        extend M { optional int32 last = 104; }"""
    found = {
        name: [(line, comments.text) for line, comments in each.statements]
        for name, each in module_of(tmp_path, text).comments.items()
    }
    assert found == {
        "": [('import "google/protobuf/any.proto";', "Import.")],
        "p.M": [
            ("reserved 2, 4 to 6;", "Numbers."),
            ('reserved "x", "y";', "Names."),
            ("reserved 7;", "Last."),
            ("extensions 100 to max;", "Range."),
        ],
        "p.M.inner": [("extend p.M", "Inner.")],
        "p.E": [("reserved 1 to 2, 9 to max;", "Values.")],
        "p.g": [("extend p.M", "First.")],
        "p.e": [("extend p.M", "First.")],
        "p.last": [("extend p.M", "Second.")],
    }
