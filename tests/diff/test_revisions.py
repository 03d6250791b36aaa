"""`git:REV:PATH` operands."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from orbuilder.onnx.releases import BUNDLED
from orbuilder.sources.protoc import compile_files
from tests.diff.support import diff, outline
from tests.support.bindings import read_files, write_files
from tests.support.command import orbuilder

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

HEAD = 'syntax = "proto3"; package shop; '
SHOP = HEAD + 'import "units/money.proto"; message Order { Money price = 1; }'
MONEY = HEAD + "message Money { int64 cents = 1; }"
NARROW = MONEY.replace("int64", "int32")
NARROWED = {"changed field shop.Money.cents": "wire"}


def git(*arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.com"
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit(files, folder="."):
    write_files(folder, files)
    git("-C", folder, "init")
    git("-C", folder, "add", ".")
    git("-C", folder, "commit", "--allow-empty", "-m", "Change")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    """The working folder, with an awkward name. No scratch folder may be left."""
    for name in ("my répo", "scratch"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "my répo")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    yield
    assert not list((tmp_path / "scratch").iterdir())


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
    assert diff("git:HEAD:protos", "protos", "-I", folder) == []


def test_a_link_leads_to_the_revisions_own_file():
    write_files(".", {"protos/shop.proto": SHOP, "lib/units/money.proto": MONEY})
    Path("protos/units").symlink_to("../lib/units")
    commit({})
    write_files(".", {"lib/units/money.proto": NARROW})
    assert outline(diff("git:HEAD:protos", "protos")) == NARROWED


def test_a_submodule_is_read_at_the_commit_that_the_revision_pins():
    commit({"units/money.proto": MONEY}, "vendor")
    commit({"protos/shop.proto": SHOP})
    commit({"units/money.proto": NARROW}, "vendor")
    assert outline(diff("git:HEAD:protos", "protos", "-I", "vendor")) == NARROWED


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
    result = orbuilder("diff", operand, "protos")
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr and result.stderr.count("\n") == 1


def test_a_partial_clone_is_not_completed_from_its_origin():
    commit({"money.proto": MONEY}, "origin")
    commit({"money.proto": NARROW}, "origin")
    git("-C", "origin", "config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", Path("origin").absolute().as_uri(), "clone")
    result = orbuilder("diff", "git:HEAD~1:clone", "clone")
    assert result.returncode == 2 and result.stderr.count("\n") == 1
    assert "this clone lacks" in result.stderr


def test_a_missing_git_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = orbuilder("diff", "git:HEAD:a", "git:HEAD:b")
    assert result.returncode == 2 and "git is not installed" in result.stderr
