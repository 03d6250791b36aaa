"""`git:REV:PATH` operands."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from orbuilder.onnx.releases import BUNDLED
from orbuilder.sources.protoc import compile_files
from tests.diff.repositories import MONEY, NARROW, NARROWED, SHOP, commit, git, refusal
from tests.diff.support import diff, outline
from tests.support.bindings import read_files, write_files
from tests.support.command import orbuilder

pytestmark = pytest.mark.usefixtures("repository")


@pytest.mark.parametrize(
    "money, arguments",
    [
        ("protos/units", "git:HEAD:protos protos"),
        ("protos/units", "git:HEAD:protos/shop.proto protos/shop.proto"),
        ("protos/units", "git:HEAD:./protos/ protos -I protos"),
        ("protos/units", "git:HEAD:. ."),
        ("units", "git:HEAD:protos protos"),
        ("units", "git:HEAD:protos protos -I ."),
        ("vendor/units", "git:HEAD:protos protos -I vendor"),
    ],
)
def test_imports_come_from_the_revision_too(money, arguments):
    commit({"protos/shop.proto": SHOP, f"{money}/money.proto": MONEY})
    write_files(money, {"money.proto": NARROW})
    before = read_files(".")
    assert outline(diff(*arguments.split())) == NARROWED
    assert read_files(".") == before


def test_both_operands_may_be_revisions_of_a_folder_that_is_gone():
    commit({"protos/shop.proto": SHOP, "lib/units/money.proto": MONEY})
    git("tag", "-am", "One", "release/1.0")
    commit({"lib/units/money.proto": NARROW})
    git("rm", "-r", "protos", "lib")
    new = "git:HEAD@{2099-01-02 03:04:05}:protos"
    assert outline(diff("git:release/1.0:protos", new, "-I", "lib")) == NARROWED


def test_the_path_starts_at_the_working_folder_and_finds_its_repository(monkeypatch):
    commit({"app/my protos/mö ney.proto": "\ufeff" + MONEY + "\r\n"})
    write_files(".", {"app/my protos/mö ney.proto": NARROW})
    Path("../link").symlink_to(Path.cwd())
    monkeypatch.setenv("GIT_DIR", str(Path(".git").absolute()))  # As in a hook.
    for folder, path in (("app", "my protos"), ("../..", "link/app/my protos")):
        monkeypatch.chdir(folder)
        assert outline(diff(f"git:HEAD:{path}", path)) == NARROWED


@pytest.mark.parametrize("folder", ["untracked", "../outside", "."])
def test_what_git_does_not_track_is_imported_from_the_disk(folder):
    commit({"protos/shop.proto": SHOP})
    write_files(folder, {"units/money.proto": MONEY})
    result = orbuilder("diff", "git:HEAD:protos", "protos", "-I", folder)
    assert (result.returncode, result.stdout) == (0, "no changes\n")
    assert "git:HEAD imports units/money.proto from today's disk" in result.stderr


def test_a_link_leads_to_the_revisions_own_file():
    write_files(".", {"protos/shop.proto": SHOP, "lib/units/money.proto": MONEY})
    Path("protos/units").symlink_to("../lib/units")
    commit({})
    write_files(".", {"lib/units/money.proto": NARROW})
    assert outline(diff("git:HEAD:protos", "protos")) == NARROWED


def test_the_path_may_be_a_descriptor_set():
    write_files(".", {"money.proto": MONEY})
    files = compile_files([Path("money.proto").absolute()], [Path.cwd()])
    commit({"set.binpb": FileDescriptorSet(file=files).SerializeToString()})
    write_files(".", {"money.proto": NARROW, "set.binpb": b""})
    assert outline(diff("git:HEAD:set.binpb", "money.proto")) == NARROWED


def test_the_path_may_be_a_checkout_of_onnx():
    shutil.copytree(BUNDLED / "1.16.0/onnx", "onnx")
    commit({"VERSION_NUMBER": "1.16.0", "third_party/money.proto": MONEY})
    assert diff("git:HEAD:.", "1.17", "--flavor", "ml") == []


def test_a_folder_whose_name_looks_like_such_an_operand_stays_a_folder():
    write_files(".", {"git:a:b/money.proto": MONEY, "new/money.proto": NARROW})
    assert outline(diff("git:a:b", "new")) == NARROWED


@pytest.mark.parametrize(
    "operand, complaint",
    [
        ("git:HEAD", "write git:REV:PATH"),
        ("git::protos", "write git:REV:PATH"),
        ("git:HEAD:", "write git:REV:PATH"),
        ("git:HEAD~9:protos", "has no revision 'HEAD~9'"),
        ("git:--all:protos", "has no revision '--all'"),
        ("git:HEAD:gone", "git:HEAD:gone: that revision has no schema at gone"),
        ("git:HEAD:..", "not a git repository"),
        ("git:HEAD:notes.txt", "error: git:HEAD:notes.txt: neither a .proto"),
        ("git:HEAD:broken", "error: git:HEAD:broken/a.proto:1:9: Expected message"),
    ],
)
def test_bad_input_gets_one_line(operand, complaint):
    files = {"protos/a.proto": MONEY, "broken/a.proto": "message {}", "notes.txt": "x"}
    commit(files)
    assert complaint in refusal(operand, "protos")


def test_a_partial_clone_is_not_completed_from_its_origin():
    commit({"money.proto": MONEY}, "origin")
    commit({"money.proto": NARROW}, "origin")
    git("-C", "origin", "config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", Path("origin").absolute().as_uri(), "clone")
    assert "this clone lacks" in refusal("git:HEAD~1:clone", "clone")


def test_a_missing_git_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = orbuilder("diff", "git:HEAD:a", "git:HEAD:b")
    assert result.returncode == 2 and "git is not installed" in result.stderr


def test_a_shallow_clone_is_named_as_the_cause():
    commit({"money.proto": MONEY}, "origin")
    commit({"money.proto": NARROW}, "origin")
    git("clone", "--depth=1", Path("origin").absolute().as_uri(), "clone")
    assert "the clone is shallow" in refusal("git:HEAD~1:clone", "clone")


def test_a_link_out_of_the_repository_is_not_compared_with_itself():
    write_files(".", {"../money.proto": MONEY, "protos/empty.proto": ""})
    Path("protos/money.proto").symlink_to("../../money.proto")
    commit({})
    assert "git does not track" in refusal("git:HEAD:protos", "protos")


def test_a_bare_repository_is_read_from_inside_and_from_outside(monkeypatch):
    commit({"protos/shop.proto": SHOP, "lib/units/money.proto": MONEY}, "origin")
    commit({"lib/units/money.proto": NARROW}, "origin")
    git("clone", "--bare", "origin", "bare.git")
    operands = "git:HEAD~1:bare.git/protos", "git:HEAD:bare.git/protos"
    assert outline(diff(*operands, "-I", "bare.git/lib")) == NARROWED
    monkeypatch.chdir("bare.git")
    assert outline(diff("git:HEAD~1:protos", "git:HEAD:protos", "-Ilib")) == NARROWED


def test_a_server_s_hook_reads_a_push_that_is_not_accepted_yet():
    commit({"protos/money.proto": MONEY}, "origin")
    git("clone", "--bare", "origin", "bare.git")
    command = f"{shlex.quote(sys.executable)} -m orbuilder diff"
    hook = f"#!/bin/sh\nread old new _\n{command} git:$old:protos git:$new:protos\n"
    write_files("bare.git/hooks", {"pre-receive": hook})
    Path("bare.git/hooks/pre-receive").chmod(0o755)
    commit({"protos/money.proto": NARROW}, "origin")
    with pytest.raises(subprocess.CalledProcessError) as rejected:
        git("-C", "origin", "push", "../bare.git", "HEAD")
    assert b"shop.Money.cents: breaks the wire" in rejected.value.stderr


def test_a_revision_s_imports_are_searched_for_as_far_as_its_root(monkeypatch):
    commit({"app/protos/shop.proto": SHOP, "units/money.proto": MONEY})
    write_files(".", {"units/money.proto": NARROW})
    monkeypatch.chdir("app")
    assert outline(diff("git:HEAD:protos", "protos")) == NARROWED
    commit({"shop.proto": SHOP.replace("units/", "inner/"), "money.proto": ""}, "inner")
    for old in ("git:HEAD:inner", "inner"):
        result = orbuilder("diff", old, "protos")
        assert result.returncode == 2 and "outside the schema's" in result.stderr
