"""Copies the schemas of a git revision into a scratch folder, to be compiled there."""

from __future__ import annotations

import contextlib
import io
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from ..errors import InputError

PREFIX = "git:"

# A revision has colons only between braces, as in `main@{2024-01-02 03:04}`.
_OPERAND = re.compile(PREFIX + r"((?:\{[^{}]*\}|[^:{])+):(.+)", re.S)
_LINK, _SUBMODULE = "120000", "160000"
_INCOMPLETE = "this clone lacks files of that revision; fetch them first"


class Snapshot:
    """Each file of the revision lies under `scratch` as it would under the disk's root.

    So a folder above the repository can start an import path, as it can on the disk.
    """

    def __init__(self, revision: str, path: Path, top: Path, scratch: Path) -> None:
        self.path = path
        """Where the operand is in the working tree, whether or not it still exists."""
        self._revision, self._top, self._scratch = revision, top, scratch

    def place(self, path: Path) -> Path:
        """Where the snapshot has, or would have, this absolute path."""
        inside = self._inside(path) or path.resolve()
        return self._scratch / inside.relative_to(inside.anchor)

    def folders(self, folders: Iterable[Path]) -> list[Path]:
        """The places of those that the revision has."""
        return [each for each in map(self.place, folders) if each.is_dir()]

    def spoken(self, message: str) -> str:
        """With each path in the snapshot written as an operand."""
        # Messages leave out the working folder, which may be above the scratch one.
        above = re.escape(os.path.join(self._scratch.parent, ""))
        pattern = rf"(?:{above}|\S*){re.escape(self._scratch.name)}"
        message = re.sub(pattern, lambda _: str(self._scratch), message)
        for folder in (Path.cwd(), *Path.cwd().parents):
            way = os.path.join(os.path.relpath(folder), "").removeprefix(f".{os.sep}")
            copy = os.path.join(self._scratch / folder.relative_to(folder.anchor), "")
            message = message.replace(copy, f"{PREFIX}{self._revision}:{way}")
        return message

    def _inside(self, path: Path) -> Path | None:
        """Follows links as far as the repository, where the revision has its own."""
        for entry in (*reversed(path.parents), path):
            if entry.resolve().is_relative_to(self._top):
                return entry.resolve() / path.relative_to(entry)
        return None

    def fill(self, wanted: Callable[[Path], bool]) -> None:
        try:
            name = self._revision + "^{tree}"
            tree = _git(self._top, "rev-parse", "--verify", "--end-of-options", name)
        except InputError:
            raise InputError(
                f"the repository at {self._top} has no revision '{self._revision}'"
            ) from None
        operand = self._inside(self.path)
        links = {}
        for path, mode, data in _files(
            self._top, tree.decode().strip(), lambda p: p == operand or wanted(p)
        ):
            copy = self._scratch / path.relative_to(path.anchor)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if mode == _LINK:
                links[copy] = Path(os.path.normpath(path.parent / os.fsdecode(data)))
            else:
                copy.write_bytes(data)
        # Links come last, so that nothing is written through one.
        for copy, target in links.items():
            # Where links cannot be made, a schema that needs one reports its import.
            with contextlib.suppress(OSError):
                copy.symlink_to(self.place(target) if self._inside(target) else target)


@contextlib.contextmanager
def snapshot(operand: str, wanted: Callable[[Path], bool]) -> Iterator[Snapshot]:
    """The wanted files of the repository that holds the operand's path."""
    parts = _OPERAND.fullmatch(operand)
    if parts is None:
        raise InputError(f"{operand}: write git:REV:PATH, such as git:HEAD:protos")
    revision, path = parts[1], Path(os.path.abspath(parts[2]))
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as scratch:
        try:
            near = next(each for each in (path, *path.parents) if each.is_dir())
            top = os.fsdecode(_git(near, "rev-parse", "--show-toplevel")[:-1])
            found = Snapshot(revision, path, Path(top).resolve(), Path(scratch))
            found.fill(wanted)
            if not found.place(path).exists():
                raise InputError(f"that revision has no schema at {parts[2]}")
        except InputError as error:
            raise InputError(f"{operand}: {error}") from None
        try:
            yield found
        except InputError as error:
            raise InputError(found.spoken(str(error))) from None


def _files(
    top: Path, tree: str, wanted: Callable[[Path], bool]
) -> Iterator[tuple[Path, str, bytes]]:
    """Each link and wanted file, with its mode. A submodule is read as pinned."""
    blobs = []
    for line in filter(None, _git(top, "ls-tree", "-rz", tree).split(b"\0")):
        head, _, name = os.fsdecode(line).partition("\t")
        mode, _, object_id = head.split()
        path = top / name
        if ".." in path.parts or PurePosixPath(name).is_absolute():
            continue
        if mode != _SUBMODULE:
            if mode == _LINK or wanted(path):
                blobs.append((path, mode, object_id))
        elif (path / ".git").exists():
            # One that lacks the commit matters only if something imports from it.
            with contextlib.suppress(InputError):
                yield from _files(path, object_id, wanted)
    request = "".join(f"{object_id}\n" for _, _, object_id in blobs).encode()
    try:
        answers = io.BytesIO(_git(top, "cat-file", "--batch", stdin=request))
    except InputError:
        raise InputError(_INCOMPLETE) from None
    for path, mode, _ in blobs:
        size = answers.readline().split()[-1]
        if not size.isdigit():
            raise InputError(_INCOMPLETE)
        yield path, mode, answers.read(int(size) + 1)[:-1]


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    # A hook's variables name its own repository, and a partial clone would download.
    hooks = ("GIT_DIR", "GIT_WORK_TREE")
    environment = {name: text for name, text in os.environ.items() if name not in hooks}
    try:
        result = subprocess.run(
            ["git", "-C", folder, *arguments],
            input=stdin,
            capture_output=True,
            env=environment | {"GIT_NO_LAZY_FETCH": "1"},
        )
    except FileNotFoundError:
        raise InputError("git is not installed, or is not on PATH") from None
    if result.returncode:
        said = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(said.removeprefix("fatal: "))
    return result.stdout
