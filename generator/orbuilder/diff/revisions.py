"""Copies the schemas of a git revision into a scratch folder, to be compiled there."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..onnx import releases
from ..sources import discovery
from ..sources.imports import root_of
from ..targets import Notify, Target, search_path
from .git import LINK, SUBMODULE, Repository, repository_of

PREFIX = "git:"

# A revision has colons only between braces, as in `main@{2024-01-02 03:04}`.
_OPERAND = re.compile(PREFIX + r"((?:\{[^{}]*\}|[^:{])+)(?::(.*))?", re.S)
_INCOMPLETE = "this clone lacks files of that revision; fetch them first"
_NOT_FETCHED = (
    "it is stored in Git LFS, and this clone lacks its content; run `git lfs fetch`"
    " for that revision"
)
_NO_SUBMODULE = (
    "this clone lacks the submodule's commit {}; fetch it, as with"
    " `git submodule update --init --recursive` and then `git fetch` in the submodule"
)


class Snapshot:
    """Each file of the revision lies under `scratch` as it would under the disk's root.

    So -I can name a folder above the repository, as it can on the disk.
    What cannot be read is a gap, which is an error as soon as a schema may lie in it.
    """

    def __init__(self, revision: str, repository: Repository, scratch: Path) -> None:
        self.name = PREFIX + revision
        self.repository, self._scratch = repository, scratch
        self._files: dict[Path, tuple[Repository, str, str]] = {}
        self._gaps: dict[Path, str] = {}
        links: dict[Path, Path] = {}
        if tree := repository.tree(revision):
            self._copy(repository, tree, links)
        # Links come last, so that nothing is written through one.
        for copy, target in links.items():
            try:
                copy.symlink_to(self.place(target) if self.holds(target) else target)
            except OSError as error:
                self._gaps[copy] = f"this link cannot be made here: {error.strerror}"
        for copy in filter(discovery.is_schema, links):
            self._fetch(copy)

    def holds(self, path: Path) -> bool:
        """Whether the path lies in the repository, whether or not it exists."""
        return self._inside(path) is not None

    def tracks(self, path: Path) -> bool:
        return _real(self.place(path)) in self._files

    def files_named(self, name: str) -> list[Path]:
        """Where the revision's files of that name would be on the disk."""
        root = Path(self.repository.top.anchor)
        found = (each for each in self._files if each.name == name)
        return [root / each.relative_to(self._scratch) for each in found]

    def knows_folder(self, folder: Path) -> bool:
        """Whether it is on the disk, or the revision has it or may have it."""
        place = self.place(folder)
        if folder.is_dir() or place.is_dir() or self._gap_at(place):
            return True
        return any(place in file.parents for file in self._files)

    def place(self, path: Path) -> Path:
        """Where the snapshot has, or would have, this path."""
        return self._mirrored(self._inside(path) or _real(path))

    def find(self, path: Path) -> Path | None:
        """The copy of a file or a folder of schemas, whole, if the revision has it."""
        copy = self.place(path)
        self._fetch(copy)
        real = _real(copy)
        for gap in self._gaps:
            is_inside = gap.is_relative_to(real) and not _is_hidden(gap, real)
            if is_inside or real.is_relative_to(gap):
                raise self._unreadable(gap)
        listed = (p for p in copy.rglob("*") if discovery.is_schema(p))
        for each in (copy, *(p for p in listed if not _is_hidden(p, copy))):
            self._require_tracked(each)
        return copy if copy.exists() else None

    def find_release(self, path: Path) -> Path | None:
        """As `find`, but of a checkout of ONNX only `onnx/` must be whole."""
        copy = self.place(path)
        if (copy / "onnx").is_dir() and releases.is_release(str(copy)):
            return self.find(path / "onnx") and copy
        return self.find(path)

    def placed(self, target: Target, notify: Notify) -> Target:
        """A target whose sources are copies, with its other paths in the snapshot too.

        After the revision's own folders come those on the disk, for untracked files.
        """
        plain = [
            each
            for each in target.sources
            if (each.is_dir() or discovery.is_schema(each))
            and not releases.is_schema_folder(each)
        ]
        if not plain:  # No other source imports from a folder.
            target = replace(target, include=(), last=())
        folders = [*target.include, *target.last]
        for folder in folders:
            if not self.knows_folder(folder):
                raise InputError(f"{folder}: no such folder to import from")
        disk = [each for each in folders if each.is_dir()]
        placed = replace(
            target,
            include=self._folders(target.include),
            last=(*self._folders(target.last), *disk),
            exclude=tuple(
                each._replace(start=each.start and self.place(each.start))
                for each in target.exclude
            ),
        )
        search = search_path(replace(placed, sources=tuple(plain)))
        roots = [each for each in search.roots if self._is_copy(each)]
        places = list(map(self.place, folders))
        for file, name, _ in search.imports if self._gaps else ():
            self._require_no_gap(name, [*places, *roots, *file.parents], roots)
        if names := [n for n, f in search.imported.items() if not self._is_copy(f)]:
            more = f" and {len(names) - 1} more" * (len(names) > 1)
            notify(f"{self.name} imports {min(names)}{more} from today's disk")
        return placed

    def spoken(self, message: str) -> str:
        """With each path in the snapshot written as an operand."""
        # Messages leave out the working folder, which may be above the scratch one.
        above = re.escape(os.path.join(self._scratch.parent, ""))
        pattern = rf"(?:{above}|\S*){re.escape(self._scratch.name)}"
        message = re.sub(pattern, lambda _: str(self._scratch), message)
        for folder in (Path.cwd(), *Path.cwd().parents):
            way = os.path.join(os.path.relpath(folder), "").removeprefix(f".{os.sep}")
            copy = os.path.join(self._mirrored(folder), "")
            message = message.replace(copy, f"{self.name}:{way}")
        return message

    def _copy(self, repository: Repository, tree: str, links: dict[Path, Path]) -> None:
        """Writes the schemas, and notes where every other file can be had."""
        try:
            entries = list(repository.entries(tree))
        except InputError:
            raise InputError(_INCOMPLETE) from None
        wanted = {}
        for entry in entries:
            path = repository.top / entry.name
            if ".." in path.parts or PurePosixPath(entry.name).is_absolute():
                raise InputError(f"{entry.name!r} leads out of the repository")
            copy = self._mirrored(path)
            if entry.mode == SUBMODULE:
                self._gaps[copy] = _NO_SUBMODULE.format(entry.object_id[:12])
                for submodule in repository.submodules(tree, entry.name):
                    with contextlib.suppress(InputError):
                        self._copy(submodule, entry.object_id, links)
                        del self._gaps[copy]
                        break
                continue
            self._files[copy] = repository, tree, entry.object_id
            if entry.mode == LINK or _is_needed(path):
                wanted[copy] = entry
        contents = repository.read(tree, {each.object_id for each in wanted.values()})
        for copy, entry in wanted.items():
            data = contents.get(entry.object_id)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if data is not None and entry.mode == LINK:
                target = (repository.top / entry.name).parent / os.fsdecode(data)
                links[copy] = Path(os.path.normpath(target))
            else:
                self._write(copy, repository, data)
        # The search for imports must end where it does on the disk.
        if (top := self._mirrored(repository.top)).is_dir():
            (top / ".git").touch()

    def _write(self, copy: Path, repository: Repository, blob: bytes | None) -> None:
        if blob is None:
            self._gaps[copy] = _INCOMPLETE
        elif (data := repository.content(blob)) is None:
            self._gaps[copy] = _NOT_FETCHED
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)

    def _fetch(self, copy: Path) -> None:
        """Writes a file of any other kind, such as a descriptor set, on demand."""
        real = _real(copy)
        if real in self._files and not (os.path.lexists(real) or real in self._gaps):
            repository, tree, object_id = self._files[real]
            blob = repository.read(tree, [object_id]).get(object_id)
            self._write(real, repository, blob)

    def _require_tracked(self, copy: Path) -> None:
        """What a link leads to on today's disk would be compared with itself."""
        if gap := self._gap_at(copy):
            raise self._unreadable(gap)
        if not self._is_copy(copy) or (copy.is_symlink() and not copy.exists()):
            raise InputError(f"{copy}: a link to something that git does not track")

    def _require_no_gap(
        self, name: str, folders: Iterable[Path], roots: Sequence[Path]
    ) -> None:
        """An import from a gap must not be served by another file of that name."""
        is_found = root_of(name, roots) or name.startswith("google/protobuf/")
        for folder in folders:
            gap = self._gap_at(folder / name)
            if gap and (not is_found or gap == _real(folder / name)):
                raise self._unreadable(gap)

    def _is_copy(self, path: Path) -> bool:
        return _real(path).is_relative_to(self._scratch)

    def _gap_at(self, copy: Path) -> Path | None:
        real = _real(copy)
        return next((p for p in (real, *real.parents) if p in self._gaps), None)

    def _unreadable(self, gap: Path) -> InputError:
        return InputError(f"{gap}: {self._gaps[gap]}")

    def _folders(self, folders: Iterable[Path]) -> tuple[Path, ...]:
        """The places of those that the revision has."""
        return tuple(each for each in map(self.place, folders) if each.is_dir())

    def _mirrored(self, path: Path) -> Path:
        return self._scratch / path.relative_to(path.anchor)

    def _inside(self, path: Path) -> Path | None:
        """Follows links as far as the repository, where the revision has its own."""
        path = Path(os.path.abspath(path))
        for entry in (*reversed(path.parents), path):
            if _real(entry).is_relative_to(self.repository.top):
                return _real(entry) / path.relative_to(entry)
        return None


def parts(operand: str) -> tuple[str, str | None]:
    """The revision and any path of `git:REV:PATH` or `git:REV`."""
    found = _OPERAND.fullmatch(operand)
    return (found[1], found[2]) if found else ("", None)


@contextlib.contextmanager
def snapshot(operand: str, path: Path) -> Iterator[Snapshot]:
    """The operand's revision of the repository that holds the path."""
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as scratch:
        try:
            repository = repository_of(Path(os.path.abspath(path)))
            found = Snapshot(parts(operand)[0], repository, Path(scratch).resolve())
        except InputError as error:
            raise InputError(f"{operand}: {error}") from None
        try:
            yield found
        except InputError as error:
            raise InputError(found.spoken(str(error))) from None


def _is_needed(path: Path) -> bool:
    return discovery.is_schema(path) or path.name == releases.VERSION_FILE


def _is_hidden(path: Path, folder: Path) -> bool:
    """Whether a search of the folder for schemas passes it by."""
    return any(part.startswith(".") for part in path.relative_to(folder).parts)


def _real(path: Path) -> Path:
    # `Path.resolve` would raise at a loop of links.
    return Path(os.path.realpath(path))
