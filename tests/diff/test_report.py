"""The command's text and JSON."""

import json
import re

import pytest

from tests.diff.support import run
from tests.support.bindings import ROOT, orbuilder, write_files

MANUAL = (ROOT / "docs" / "diff.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.M | re.S)


@pytest.fixture
def example(tmp_path):
    old, new = blocks("proto")
    write_files(tmp_path, {"old/shop.proto": old, "new/shop.proto": new})
    return tmp_path / "old", tmp_path / "new"


def test_the_text_is_as_the_manual_shows(example):
    result = orbuilder("diff", *example)
    assert (result.returncode, result.stderr) == (1, "")
    assert result.stdout == blocks("text")[0]


def test_the_json_is_as_the_manual_shows(example):
    shown = json.loads(blocks("json")[0])
    document = json.loads(run("diff", "--json", *example).out)
    document["changes"] = [
        change for change in document["changes"] if change["name"] == "shop.Order.id"
    ]
    assert document == shown


def test_the_output_does_not_depend_on_the_hash_seed(table):
    first, second = (
        orbuilder("diff", "--json", table.old, table.new, env={"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first.returncode == 1
    assert first.stdout == second.stdout


def test_control_characters_in_a_schema_are_printed_as_escapes(tmp_path):
    field = r'optional string a = 1 [default = "\033[2J\302\233\n"];'
    texts = {"old.proto": "message M {}", "new.proto": f"message M {{ {field} }}"}
    write_files(tmp_path, texts)
    result = run("diff", tmp_path / "old.proto", tmp_path / "new.proto")
    assert result.status == 0
    assert r"\u001b[2J\x9b\n" in result.out
