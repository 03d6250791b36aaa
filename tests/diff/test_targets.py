"""What `diff` takes from the config, with two operands and with `--against`."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from tests.diff.repositories import (
    HEAD,
    MONEY,
    NARROW,
    NARROWED,
    SHOP,
    commit,
    git,
    refusal,
)
from tests.diff.support import diff, outline
from tests.support.bindings import ROOT, read_files, write_files
from tests.support.command import orbuilder
from tests.support.project import config

pytestmark = pytest.mark.usefixtures("repository")

AGAINST = "--against", "git:HEAD"
API = 'sources = ["protos"]\noutput = "api"\n'
COMMON = 'sources = ["lib"]\noutput = "common"\n'
VENDORED = {
    "pyproject.toml": config(API + 'include = ["lib"]'),
    "protos/shop.proto": SHOP,
    "lib/units/money.proto": MONEY,
}
SHARED = VENDORED | {
    "pyproject.toml": config(API + 'extern = ["common"]', COMMON),
    "lib/rate.proto": HEAD + 'import "units/money.proto";',
}
PLAIN = {"pyproject.toml": config(API), "protos/money.proto": MONEY}


def narrow():
    write_files("lib", {"units/money.proto": NARROW})


@pytest.mark.parametrize(
    "settings",
    [
        VENDORED["pyproject.toml"],
        SHARED["pyproject.toml"],
        config('sources = ["protos", "lib"]\noutput = "api"'),
    ],
    ids=["include", "extern", "another source"],
)
def test_two_operands_find_their_imports_as_their_target_does(settings):
    commit(SHARED | {"pyproject.toml": settings})
    narrow()
    assert outline(diff("git:HEAD:protos", "protos")) == NARROWED


def test_a_target_without_plain_schemas_needs_no_folder_to_import_from():
    file = FileDescriptorProto(name="a.proto", message_type=[{"name": "A"}])
    settings = 'sources = ["set.binpb"]\ninclude = ["absent"]\noutput = "api"'
    compiled = FileDescriptorSet(file=[file]).SerializeToString()
    commit({"pyproject.toml": config(settings), "set.binpb": compiled})
    assert diff(*AGAINST) == []


def test_a_copy_of_a_target_s_folder_gets_its_settings_and_the_options_too():
    user = HEAD + 'import "extra.proto";'
    write_files(".", VENDORED | {"protos/user.proto": user, "more/extra.proto": ""})
    shutil.copytree("protos", "saved")
    assert diff("saved", "protos", "-I", "more") == []
    Path("more/extra.proto").rename("protos/extra.proto")
    assert "extra.proto" in orbuilder("diff", "saved", "protos").stderr


@pytest.mark.parametrize("key", ["colour = 1", 'extern = ["absent"]'])
def test_a_config_that_cannot_be_used_does_not_stop_two_operands(key):
    commit(PLAIN | {"pyproject.toml": config(API + key)})
    result = orbuilder("diff", "git:HEAD:protos", "protos")
    assert result.returncode == 0 and "the config is not used" in result.stderr


def test_each_side_has_the_config_of_its_own_time(monkeypatch):
    commit(VENDORED | {"web/pyproject.toml": '[project]\nname = "web"'})
    narrow()
    Path("lib").rename("vendor")
    Path("protos").rename("schemas")
    moved = 'sources = ["schemas"]\ninclude = ["vendor"]\noutput = "api"'
    write_files(".", {"pyproject.toml": "\ufeff" + config(moved).replace("\n", "\r\n")})
    before = read_files(".")
    assert outline(diff(*AGAINST)) == NARROWED
    assert read_files(".") == before
    monkeypatch.chdir("web")
    assert outline(diff(*AGAINST)) == NARROWED


def test_a_change_to_an_extern_is_listed_once_under_its_own_target():
    commit(SHARED)
    narrow()
    document = json.loads(orbuilder("diff", "--json", *AGAINST).stdout)
    assert document["targets"] == [{"old": n, "new": n} for n in ("api", "common")]
    assert [(c["target"], c["name"]) for c in document["changes"]] == [
        ("common", "shop.Money.cents")
    ]


def test_an_extern_from_another_config_is_as_it_was_at_the_revision(monkeypatch):
    orders = 'sources = ["../protos"]\ninclude = ["../lib"]\nextern = ["common"]\n'
    settings = {
        "pyproject.toml": config(COMMON),
        "orders/pyproject.toml": config(orders + 'output = "api"'),
    }
    commit(SHARED | settings)
    narrow()
    write_files("protos", {"shop.proto": SHOP.replace("= 1", "= 2")})
    assert orbuilder("generate").returncode == 0
    monkeypatch.chdir("orders")
    assert outline(diff(*AGAINST)) == {"changed field shop.Order.price": "wire"}


def of_api():
    return outline([each for each in diff(*AGAINST) if each["target"] == "api"])


def test_a_file_that_passes_to_an_extern_keeps_its_module_and_is_compared():
    commit(SHARED | VENDORED)
    write_files(".", SHARED)
    assert of_api() == {}
    narrow()
    assert of_api() == NARROWED


def test_a_file_that_leaves_an_extern_no_longer_has_its_types():
    commit(SHARED)
    write_files(".", VENDORED)
    assert of_api() == {"changed module units.MoneyOuterClass": "code"}


def test_an_installed_extern_serves_both_sides():
    text = HEAD + 'import "onnx/onnx-ml.proto"; message M { onnx.TensorProto t = 1; }'
    settings = config(API + 'extern = ["onnx_builders"]')
    commit({"pyproject.toml": settings, "protos/m.proto": text})
    write_files("protos", {"m.proto": text.replace("= 1", "= 2")})
    assert outline(diff(*AGAINST)) == {"changed field shop.M.t": "wire"}


SERVICE = MONEY + "service Bank { rpc Pay(Money) returns (Money); }"


@pytest.mark.parametrize(
    "targets, code, said",
    [
        ([API + "grpc = true"], 0, "Target api: no changes\n"),
        ([API + "grpc = true", COMMON], 0, "Target common, added:"),
        ([COMMON], 1, "Target api, removed:"),
        ([API], 1, "gone: BankGrpc"),
        ([API.replace("api", "v2") + "grpc = true"], 1, "is now imported as v2"),
        ([API.replace("api", "src/api") + "grpc = true"], 0, "moved to src/api: no"),
        ([API + 'grpc = true\nsubpackage = "v1"'], 1, "is now imported as api.v1"),
    ],
)
def test_a_change_to_the_config_alone_is_judged(targets, code, said):
    files = {"protos/money.proto": SERVICE, "lib/a.proto": "message Other {}"}
    commit(files | {"pyproject.toml": config(API + "grpc = true")})
    write_files(".", {"pyproject.toml": config(*targets)})
    result = orbuilder("diff", *AGAINST)
    assert (result.returncode, result.stderr) == (code, "")
    assert said in result.stdout


def test_an_upgrade_of_onnx_is_compared():
    target = 'onnx = "{}"\nflavors = ["proto2"]\noutput = "api"'
    commit({"pyproject.toml": config(target.format("1.0.1"))})
    write_files(".", {"pyproject.toml": config(target.format("1.2.1"))})
    expected = outline(diff("1.0.1", "1.2.1", "--flavor", "proto2"))
    assert expected and outline(diff(*AGAINST)) == expected


def test_a_revision_from_before_the_config_is_read_with_today_s_targets():
    commit({"protos/money.proto": MONEY})
    files = {"protos/money.proto": NARROW, "lib/a.proto": ""}
    write_files(".", files | {"pyproject.toml": config(API, COMMON)})
    assert outline(diff(*AGAINST)) == NARROWED | {"added module A": "compatible"}


@pytest.mark.parametrize("was, now", [(".", "pkg"), ("a", "b"), ("pkg", ".")])
def test_a_project_that_moves_is_compared_with_its_former_place(was, now, monkeypatch):
    write_files(was, VENDORED)
    commit({"other/pyproject.toml": config(API), "other/protos/a.proto": ""})
    Path(now).mkdir(exist_ok=True)
    for name in ("pyproject.toml", "protos", "lib"):
        Path(was, name).rename(Path(now, name))
    monkeypatch.chdir(now)
    narrow()
    assert outline(diff(*AGAINST)) == NARROWED


def test_a_project_that_git_ignores_does_not_pass_for_a_new_one():
    commit({".gitignore": "pkg"})
    write_files("pkg", PLAIN)
    result = orbuilder("diff", *AGAINST, cwd="pkg")
    assert result.returncode == 2 and "its past cannot be read" in result.stderr


def test_a_committed_extern_without_a_target_is_said_to_be_today_s():
    write_files(".", VENDORED | {"pyproject.toml": config(API + 'extern = ["common"]')})
    assert orbuilder("generate", "lib", "-o", "common").returncode == 0
    commit({})
    assert "no target for the extern common" in orbuilder("diff", *AGAINST).stderr


def test_a_source_that_git_does_not_hold_is_refused():
    commit({"pyproject.toml": config(API)})
    write_files(".", PLAIN)
    assert "protos: its past cannot be read" in refusal(*AGAINST)


def test_a_source_in_a_submodule_is_read_as_pinned_or_refused():
    commit({"money.proto": MONEY}, "protos")
    commit({"pyproject.toml": config(API)})
    commit({"money.proto": NARROW}, "protos")
    assert outline(diff(*AGAINST)) == NARROWED
    shutil.rmtree("protos/.git")
    assert "lacks the submodule's commit" in refusal(*AGAINST)


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        ("", "OLD and NEW are required"),
        ("protos", "OLD and NEW are required"),
        ("--against main", "write git:REV"),
        ("--against git:", "write git:REV"),
        ("--against git:HEAD:protos", "write git:REV"),
        ("--against git:absent", "has no revision 'absent'"),
        ("--against git:HEAD protos", "takes no OLD"),
        ("--against git:HEAD -I protos", "takes no OLD"),
        ("--against git:HEAD", "git:HEAD:pyproject.toml: unknown key 'colour'"),
    ],
)
def test_bad_input_gets_one_line(arguments, complaint):
    commit(PLAIN | {"pyproject.toml": config(API + "colour = 1")})
    write_files(".", PLAIN)
    assert complaint in refusal(*arguments.split())


def test_against_needs_a_config():
    commit({"pyproject.toml": "[project]"})
    assert "--against needs a pyproject.toml" in refusal(*AGAINST)


def test_the_hook_passes_a_first_commit_and_stops_a_break_in_a_linked_worktree():
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (hook,) = (each for each in hooks if each["id"] == "orbuilder-diff")
    assert (hook["pass_filenames"], hook["always_run"]) == (False, True)
    shown = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/diff.md").read_text(), re.S)
    assert yaml.safe_load(shown[1])["repos"][0]["hooks"][0].items() <= hook.items()
    command = shlex.join([sys.executable, "-m", *hook["entry"].split(), *hook["args"]])
    git("init")
    write_files(".git/hooks", {"pre-commit": f"#!/bin/sh\n{command}\n"})
    Path(".git/hooks/pre-commit").chmod(0o755)
    commit(PLAIN)
    git("worktree", "add", "../linked")
    write_files("../linked", {"protos/money.proto": NARROW})
    with pytest.raises(subprocess.CalledProcessError) as stopped:
        git("-C", "../linked", "commit", "-am", "Narrow")
    assert b"shop.Money.cents: breaks the wire" in stopped.value.stderr


def test_what_is_excluded_is_left_out_at_the_revision_too():
    broken = dict.fromkeys(["protos/old/a.proto", "protos/b.proto"], "not a schema")
    settings = config(API + 'exclude = ["protos/old"]')
    commit(PLAIN | broken | {"pyproject.toml": settings})
    write_files("protos", {"money.proto": NARROW})
    for operands in (AGAINST, ("git:HEAD:protos", "protos")):
        assert outline(diff(*operands, "--exclude", "protos/b.proto")) == NARROWED


def test_an_extern_wins_over_a_guessed_root_at_the_revision_too():
    commit(SHARED | {"units/money.proto": "not a schema"})
    assert diff(*AGAINST) == []


def test_pb2_modules_have_no_past_and_that_is_said():
    commit({"pyproject.toml": config('pb2 = ["google.type.date_pb2"]\noutput = "api"')})
    result = orbuilder("diff", *AGAINST)
    assert result.returncode == 0 and "today's are taken" in result.stderr
