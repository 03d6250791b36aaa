"""The command's text and JSON."""

import json
import re
import shlex

import pytest

from tests.diff.repositories import commit, git
from tests.release.surface import assert_extends
from tests.support.bindings import FIXTURES, ROOT, orbuilder, write_files
from tests.support.project import TARGET, config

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


def test_the_manual_names_each_key_of_the_json(example):
    document = json.loads(orbuilder("diff", "--json", *example).stdout)
    change = next(each for each in document["changes"] if each["members"])
    keys = {*document, *change, *change["reasons"][0], *change["members"][0]}
    section = MANUAL.partition("## The report as JSON")[2]
    assert keys <= set(re.findall(r"(\w+)`", section))


def test_the_commands_of_the_manual_run(repository):
    old, new = blocks("proto")
    commit({"protos/shop.proto": old, "pyproject.toml": config(TARGET)})
    git("branch", "-M", "main")
    write_files("protos", {"shop.proto": new})
    for line in "".join(blocks("sh")).splitlines():
        result = orbuilder(*shlex.split(line)[1:])
        assert (result.returncode, result.stderr) == (1, ""), line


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
    result = orbuilder("diff", tmp_path / "old.proto", tmp_path / "new.proto")
    assert result.returncode == 0
    assert r"\u001b[2J\x9b\n" in result.stdout


BREAKS = {
    "code": "optional int32 a = 1; } message Gone {",
    "wire": "optional int32 a = 2;",
    "json": 'optional int32 a = 1 [json_name = "b"];',
}


@pytest.mark.parametrize("broken", BREAKS)
def test_only_the_verdicts_in_fail_on_give_exit_code_1(tmp_path, broken):
    bodies = {"old.proto": BREAKS[broken], "new.proto": "optional int32 a = 1;"}
    write_files(tmp_path, {n: f"message M {{ {body} }}" for n, body in bodies.items()})
    operands = [tmp_path / name for name in bodies]
    plain = orbuilder("diff", *operands)
    assert plain.returncode == (broken != "json")
    assert plain.stdout.startswith("Breaking")
    for lists in (["json"], ["wire, JSON"], ["code", "json"]):
        result = orbuilder("diff", *operands, *(f"--fail-on={each}" for each in lists))
        assert result.returncode == (broken in ",".join(lists).lower())
        assert result.stdout == plain.stdout


@pytest.mark.parametrize(
    "verdicts, hint", [("wires", "did you mean 'wire'"), ("", "any of code,wire,json")]
)
def test_an_unknown_verdict_gets_one_line(example, verdicts, hint):
    result = orbuilder("diff", *example, "--fail-on", verdicts)
    assert (result.returncode, result.stdout) == (2, "")
    assert hint in result.stderr and result.stderr.count("\n") == 1


def test_the_json_only_adds_to_that_of_the_first_release(example):
    stored = json.loads((FIXTURES / "diff_0_1_0.json").read_text("utf-8"))
    assert_extends(json.loads(orbuilder("diff", "--json", *example).stdout), stored)
