"""A user's project, and the command run in it."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from tests.support.bindings import read_files, write_files
from tests.support.command import orbuilder

# The installed commands are found whether or not the environment is activated.
PATH = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def schema(body, *imports):
    lines = ['syntax = "proto3";', "package shop;"]
    lines += [f'import "{name}";' for name in imports]
    return "\n".join([*lines, body, ""])


def config(*targets):
    return "".join(f"[[tool.orbuilder.targets]]\n{each}\n" for each in targets)


ORDER = schema("message Order { int64 id = 1; }")
ORDER_WITH_NOTE = schema("message Order { int64 id = 1; string note = 2; }")
TARGET = 'sources = ["protos"]\noutput = "out"'


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Project:
    def __init__(self, folder, files=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.write(files or {})

    def __truediv__(self, name):
        return self.folder / name

    def write(self, files):
        write_files(self.folder, files)
        return self

    def read(self, folder="out"):
        return read_files(self / folder)

    def modules(self, folder="out"):
        """The modules that schemas gave, as paths without the suffix."""
        names = (Path(name) for name in self.read(folder) if name.endswith(".py"))
        return {
            name.with_suffix("").as_posix()
            for name in names
            if name.name[0].isupper() and name.parts[0] != "_runtime"
        }

    def run(self, *arguments, cwd=".", stderr=None):
        done = orbuilder(*arguments, cwd=self / cwd, stderr=stderr)
        return Result(done.returncode, done.stdout, done.stderr)

    def generate(self, *arguments, **options):
        result = self.run("generate", *arguments, **options)
        assert result.code == 0, result.out + result.err
        return result

    def refused(self, *arguments, command="generate"):
        """The message of a run that must exit with 2 and change no file."""
        before = self.read(".")
        result = self.run(command, *arguments)
        assert (result.code, result.out) == (2, ""), result
        assert result.err.startswith("orbuilder: error: ")
        assert self.read(".") == before
        return result.err

    def spawn(self, *command, **environment):
        return subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=os.environ | {"PATH": PATH} | environment,
            capture_output=True,
            encoding="utf-8",
        )

    def output_of(self, *command, **environment):
        result = self.spawn(*command, **environment)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.strip()

    def python(self, script):
        return self.output_of(sys.executable, "-c", script)
