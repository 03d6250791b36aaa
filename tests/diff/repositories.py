"""Makes git repositories with a small schema."""

import subprocess
from pathlib import Path

from tests.support.bindings import write_files
from tests.support.command import orbuilder

HEAD = 'syntax = "proto3"; package shop; '
SHOP = HEAD + 'import "units/money.proto"; message Order { Money price = 1; }'
MONEY = HEAD + "message Money { int64 cents = 1; }"
NARROW = MONEY.replace("int64", "int32")
NARROWED = {"changed field shop.Money.cents": "wire"}
SETTINGS = ("user.name=Test", "user.email=test@example.com")
SETTINGS += ("core.fsync=none", "maintenance.auto=false", "init.templateDir=")  # Speed.


def git(*arguments):
    options = [part for each in SETTINGS for part in ("-c", each)]
    subprocess.run(["git", *options, *arguments], check=True, capture_output=True)


def commit(files, folder="."):
    write_files(folder, files)
    if not Path(folder, ".git").exists():
        git("-C", folder, "init")
    git("-C", folder, "add", ".")
    git("-C", folder, "commit", "--allow-empty", "-m", "Change")


def refusal(*arguments):
    """The one line with which the command turns the arguments down."""
    result = orbuilder("diff", *arguments)
    assert (result.returncode, result.stdout) == (2, ""), result
    assert result.stderr.count("\n") == 1, result.stderr
    return result.stderr
