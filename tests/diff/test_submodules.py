"""A submodule is read as the revision pins it, or the command fails."""

import shutil
from pathlib import Path

import pytest

from orbuilder.onnx.releases import BUNDLED
from tests.diff.repositories import MONEY, NARROW, NARROWED, SHOP, commit, git, refusal
from tests.diff.support import diff, outline
from tests.support.bindings import write_files
from tests.support.command import orbuilder
from tests.support.project import config

pytestmark = pytest.mark.usefixtures("repository")

LOCAL = "-c", "protocol.file.allow=always"


def two_pins(place):
    """Two commits, between which the submodule at that place narrows a field."""
    commit({"units/money.proto": MONEY}, "../library")
    commit({"protos/empty.proto": ""})
    git(*LOCAL, "submodule", "add", Path("../library").resolve(), place)
    commit({})
    commit({"units/money.proto": NARROW}, place)
    commit({})


def test_a_submodule_is_read_at_the_commit_that_the_revision_pins():
    commit({"units/money.proto": MONEY}, "vendor")
    commit({"protos/shop.proto": SHOP})
    commit({"units/money.proto": NARROW}, "vendor")
    assert outline(diff("git:HEAD:protos", "protos", "-I", "vendor")) == NARROWED


@pytest.mark.parametrize(
    "step", ["submodule deinit protos/vendor", "mv protos/vendor moved"]
)
def test_a_submodule_that_is_not_checked_out_there_is_read_from_git_s_copy(step):
    two_pins("protos/vendor")
    git(*step.split())
    assert outline(diff("git:HEAD~1:protos", "git:HEAD:protos")) == NARROWED


def test_a_submodule_inside_another_is_read():
    commit({"units/money.proto": MONEY}, "protos/outer/inner")
    commit({}, "protos/outer")
    commit({})
    write_files("protos/outer/inner", {"units/money.proto": NARROW})
    assert outline(diff("git:HEAD:protos", "protos")) == NARROWED
    shutil.rmtree("protos/outer/inner/.git")
    assert "git:HEAD:protos/outer/inner: " in refusal("git:HEAD:protos", "protos")


@pytest.mark.parametrize("kind", ["--no-recurse-submodules", "--bare"])
@pytest.mark.parametrize("path", ["protos", "protos/vendor/units/money.proto"])
def test_a_submodule_that_was_never_fetched_is_refused(kind, path, monkeypatch):
    two_pins("protos/vendor")
    git("clone", kind, ".", "../clone")
    monkeypatch.chdir("../clone")
    message = refusal(f"git:HEAD~1:{path}", f"git:HEAD:{path}")
    assert "git:HEAD~1:protos/vendor: this clone lacks the submodule's" in message


def test_an_import_is_not_taken_from_the_disk_when_the_pinned_commit_is_missing():
    commit({"units/money.proto": MONEY}, "vendor")
    commit({"protos/shop.proto": SHOP, "other/money.proto": MONEY})
    shutil.rmtree("vendor/.git")
    commit({"units/money.proto": NARROW}, "vendor")
    assert "git:HEAD:vendor: " in refusal("git:HEAD:protos", "protos", "-I", "vendor")
    # It is no obstacle where no schema can come from it.
    assert diff("git:HEAD:other", "other", "-I", "vendor") == []


def test_a_checkout_of_onnx_does_not_need_its_own_submodules():
    shutil.copytree(BUNDLED / "1.0.1/onnx", "checkout/onnx")
    commit({"README": ""}, "checkout/third_party/pybind11")
    commit({"VERSION_NUMBER": "1.0.1"}, "checkout")
    shutil.rmtree("checkout/third_party")
    target = 'onnx = "checkout"\nflavors = ["proto2"]\noutput = "api"'
    commit({"pyproject.toml": config(target)})
    assert diff("--against", "git:HEAD") == []
    assert diff("git:HEAD:checkout", "checkout", "--flavor", "proto2") == []


def test_a_path_inside_a_submodule_says_whose_revision_it_is():
    two_pins("vendor")
    result = orbuilder("diff", "git:HEAD:vendor", "vendor")
    assert (
        result.returncode == 0 and "revision of the submodule itself" in result.stderr
    )
    assert not orbuilder("diff", "git:HEAD:.", ".", cwd="vendor").stderr
