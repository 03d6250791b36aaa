"""Asks git for what a repository holds. It changes nothing and downloads nothing."""

from __future__ import annotations

import contextlib
import io
import os
import subprocess
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..sources import lfs

LINK, SUBMODULE = "120000", "160000"

# Before a push is accepted, its objects can be found only through these.
_OBJECTS = ("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES")
# A hook is given these for its own repository. They would mislead git in another.
_LOCATION = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", *_OBJECTS)
# An older git does not know the first, and is stopped by the second.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


class Entry(NamedTuple):
    name: str
    mode: str
    object_id: str


@dataclass(frozen=True)
class Repository:
    folder: Path
    """Where git keeps it, such as `.git`."""
    top: Path
    """Where the paths of its files start. In a bare repository, that is `folder`."""
    variables: Mapping[str, str] = field(default_factory=dict, compare=False)

    def tree(self, revision: str) -> str | None:
        """None for `HEAD` before the first commit."""
        verify = "rev-parse", "--verify", "--end-of-options"
        with contextlib.suppress(InputError):
            return self._run(*verify, revision + "^{tree}").decode().strip()
        if revision == "HEAD" and not self._run("rev-list", "-n1", "--all"):
            return None
        is_shallow = self._run("rev-parse", "--is-shallow-repository") == b"true\n"
        hint = "; the clone is shallow, so fetch that revision first" * is_shallow
        raise InputError(
            f"the repository at {self.top} has no revision '{revision}'{hint}"
        )

    def is_submodule(self) -> bool:
        question = "rev-parse", "--show-superproject-working-tree"
        return bool(_git({}, "-C", str(self.top), *question))

    def ignores(self, path: Path) -> bool:
        with contextlib.suppress(InputError):
            question = "check-ignore", os.path.abspath(path)
            return bool(_git({}, "-C", str(self.top), *question))
        return False

    def entries(self, tree: str) -> Iterator[Entry]:
        listing = self._run("ls-tree", "-rz", "--full-tree", tree)
        for line in filter(None, listing.split(b"\0")):
            head, _, name = os.fsdecode(line).partition("\t")
            mode, _, object_id = head.split()
            yield Entry(name, mode, object_id)

    def read(self, tree: str, object_ids: Collection[str]) -> dict[str, bytes]:
        """The contents of those of the tree's files that this clone has."""
        try:
            return self._contents(object_ids)
        except InputError:
            # In a partial clone, git gives up at the first one that is missing.
            listing = self._run("rev-list", "--objects", "--missing=print", tree)
            missing = {e[1:].decode() for e in listing.split(b"\n") if e[:1] == b"?"}
            return self._contents(set(object_ids) - missing)

    def content(self, blob: bytes) -> bytes | None:
        """The blob, or what it points to in Git LFS if this clone has that.

        `git lfs smudge` would download what is missing, so the store is read directly.
        """
        name = lfs.object_id(blob)
        if name is None:
            return blob
        setting = "config", "--type=path", "--default=lfs", "lfs.storage"
        store = self._common_folder() / os.fsdecode(self._run(*setting)[:-1])
        path = store / "objects" / name[:2] / name[2:4] / name
        return path.read_bytes() if path.is_file() else None

    def submodules(self, tree: str, name: str) -> Iterator[Repository]:
        """Where the submodule at that path may be, even if it is not checked out."""
        top = self.top / name
        if (top / ".git").exists():
            yield Repository(top / ".git", top)
        try:
            blob = f"--blob={tree}:.gitmodules"
            paths = self._run("config", "-z", blob, "--get-regexp", r"\.path$")
            common = self._common_folder()
        except InputError:
            return
        for setting in os.fsdecode(paths).split("\0"):
            key, _, path = setting.partition("\n")
            if path == name:
                module = key.removeprefix("submodule.").removesuffix(".path")
                for home in dict.fromkeys([self.folder, common]):
                    yield Repository(home / "modules" / module, top)

    def _common_folder(self) -> Path:
        """What linked working trees share."""
        return Path(os.fsdecode(self._run("rev-parse", "--git-common-dir")[:-1]))

    def _contents(self, object_ids: Collection[str]) -> dict[str, bytes]:
        request = "".join(f"{each}\n" for each in object_ids).encode()
        answers = io.BytesIO(self._run("cat-file", "--batch", stdin=request))
        found = {}
        for object_id in object_ids:
            size = answers.readline().split()[-1]
            if size.isdigit():
                found[object_id] = answers.read(int(size) + 1)[:-1]
        return found

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        # Without this, git would enter a submodule's working tree, which may be gone.
        place = f"--git-dir={self.folder}", "--work-tree=."
        return _git(self.variables, *place, *arguments, stdin=stdin)


def repository_of(path: Path) -> Repository:
    """The one that holds this absolute path, which need not exist."""
    near = next(each for each in (path, *path.parents) if each.is_dir())
    given = {name: os.environ[name] for name in _LOCATION if name in os.environ}
    named = None
    if given:
        with contextlib.suppress(InputError):
            named = _discovered(Path.cwd(), given)
    try:
        found = _discovered(near, {})
    except InputError:
        if named and near.resolve().is_relative_to(named.top):
            return named
        raise
    if named and named.folder == found.folder:
        return Repository(found.folder, found.top, named.variables)
    return found


def _discovered(start: Path, variables: Mapping[str, str]) -> Repository:
    def ask(question: str) -> Path:
        answer = _git(variables, "-C", str(start), "rev-parse", question)
        return Path(os.fsdecode(answer[:-1])).resolve()

    folder = ask("--absolute-git-dir")
    try:
        top = ask("--show-toplevel")
    except InputError:
        top = folder if start.resolve().is_relative_to(folder) else start.resolve()
    return Repository(
        folder, top, {k: variables[k] for k in _OBJECTS if k in variables}
    )


def _git(variables: Mapping[str, str], *arguments: str, stdin: bytes = b"") -> bytes:
    inherited = {k: text for k, text in os.environ.items() if k not in _LOCATION}
    try:
        result = subprocess.run(
            ["git", *arguments],
            input=stdin,
            capture_output=True,
            env={**inherited, **variables, **_OFFLINE},
        )
    except FileNotFoundError:
        raise InputError("git is not installed, or is not on PATH") from None
    if result.returncode:
        said = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(said.removeprefix("fatal: "))
    return result.stdout
