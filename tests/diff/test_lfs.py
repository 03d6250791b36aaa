"""Schemas that are stored in Git LFS."""

import shutil
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from orbuilder.sources.protoc import compile_files
from tests.diff.repositories import MONEY, NARROW, NARROWED, SHOP, commit, git, refusal
from tests.diff.support import diff, outline
from tests.support.bindings import write_files


def test_the_content_is_read_or_its_absence_is_named(repository, monkeypatch):
    if not shutil.which("git-lfs"):
        pytest.skip("needs git-lfs")
    git("init")
    git("lfs", "install", "--local", "--skip-repo")
    write_files("protos", {"shop.proto": SHOP, "units/money.proto": MONEY})
    folder = Path("protos").absolute()
    files = FileDescriptorSet(file=compile_files([folder / "shop.proto"], [folder]))
    stored = "money.proto filter=lfs\n*.binpb filter=lfs\n"
    commit({".gitattributes": stored, "set.binpb": files.SerializeToString()})
    write_files("protos", {"units/money.proto": NARROW})
    for old in ("protos", "set.binpb"):
        assert outline(diff(f"git:HEAD:{old}", "protos")) == NARROWED

    monkeypatch.setenv("GIT_LFS_SKIP_SMUDGE", "1")
    git("clone", ".", "../clone")
    shutil.rmtree(".git/lfs/objects")
    for path in ("protos", "protos/shop.proto", "set.binpb"):
        assert "stored in Git LFS" in refusal(f"git:HEAD:{path}", "protos")
        assert "a Git LFS pointer" in refusal(f"../clone/{path}", "protos")
