"""Runs protoc, the only thing here that understands the `.proto` language.

It runs as a subprocess: in this process it would bypass `sys.stderr` and could crash.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import grpc_tools  # type: ignore[import-untyped]
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import DecodeError

from ..errors import InputError
from . import advice, lfs
from .exclusion import Exclusion, remaining
from .imports import SearchPath, root_of
from .text import without_lite_runtime

_CLASH = re.compile(r'already defined.* in file "|already been used.* defined in ')
_NOISE = re.compile(r"warning:|^WARNING:|^[IWE]\d{4} ")
_LOGGED_ERROR = re.compile(r"(?m)^E\d{4} .*?\] (.+)")
_MISSING_IMPORT = re.compile(r"(?m)^(.+): File not found\.$")
_LATER_EDITION = re.compile(r"later than the .*maximum supported|Unknown edition")
_NOT_A_SET = "not a descriptor set; it must be binary, not JSON, compressed or recoded"
_SHOWN_ERRORS = 10
_TOOLS = Path(grpc_tools.__path__[0])
# What `python -m grpc_tools.protoc` runs, which takes three times as long to start.
_PROGRAM = """import sys
sys.path.append(sys.argv[1])
from grpc_tools._protoc_compiler import run_main
sys.exit(run_main([b"protoc", b"@arguments"]))"""


def compile_files(
    paths: Sequence[Path], roots: Sequence[Path]
) -> list[FileDescriptorProto]:
    """The files and their imports, each named within the first root that has it."""
    return compile_search(SearchPath(paths, roots))


def compile_search(
    search: SearchPath, compiled: Sequence[FileDescriptorProto] = ()
) -> list[FileDescriptorProto]:
    """An import that no root supplies is taken from `compiled`."""
    paths, roots = search.files, search.roots
    spare = FileDescriptorSet(file=[f for f in compiled if not search.root_of(f.name)])
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as scratch:
        # protoc splits a search path at this sign, so such a folder goes by a link.
        links = {
            root: Path(scratch, f"root{index}")
            for index, root in enumerate(roots)
            if os.pathsep in str(root)
        }
        for root, link in links.items():
            link.symlink_to(root, target_is_directory=True)

        def reachable(path: Path) -> str:
            root = _root_above(path, roots)
            return str(links.get(root, root) / path.relative_to(root))

        # Two things are shown to protoc as copies, in a root before all others. It lets
        # no other file import a lite one, though to us they are all alike, so those
        # lose that option. And it would prefer a root's file to a compiled one, so a
        # root with a hidden file gives way to copies of the files that are needed.
        hidden = [file.name for file in spare.file if file.name in search.hidden]
        shown = [r for r in roots if not any(root_of(name, [r]) for name in hidden)]
        lite_names = {file.name for file in spare.file if _made_full(file)}
        copies, stand_ins = Path(scratch, "copies"), {}
        for name, path in _by_name(search).items():
            text = path.read_bytes()
            if full := without_lite_runtime(text):
                lite_names.add(name)
            if full or hidden:
                stand_ins[path] = copy = copies / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(full or text)
        searched = [copies] * bool(stand_ins) + [links.get(r, r) for r in shown]
        options = [f"--proto_path=={root}" for root in searched]
        if spare.file:
            Path(scratch, "spare").write_bytes(spare.SerializeToString())
            options.append(f"--descriptor_set_in={Path(scratch, 'spare')}")
        try:
            files = _compile(
                options,
                [str(stand_ins.get(path) or reachable(path)) for path in paths],
            )
        except InputError as error:
            message = str(error)
            for root, link in links.items():
                message = message.replace(f"{link}{os.sep}", f"{root}{os.sep}")
            for path, copy in stand_ins.items():
                message = message.replace(str(copy), str(path))
            if names := _MISSING_IMPORT.findall(message):
                missing = {n: path for n, path in search.missing.items() if n in names}
                message += f"\n{advice.for_missing(missing)}"
            raise InputError(message) from None
    for file in files:
        if file.name in lite_names:
            file.options.optimize_for = file.options.LITE_RUNTIME
    return files


def _made_full(file: FileDescriptorProto) -> bool:
    """Whether it was for the lite runtime, which it now is not."""
    was_lite = bool(file.options.optimize_for == file.options.LITE_RUNTIME)
    if was_lite:
        file.options.ClearField("optimize_for")
    return was_lite


def _by_name(search: SearchPath) -> dict[str, Path]:
    """Each file that protoc will read from a root."""
    found = search.imported
    for path in search.files:
        name = path.relative_to(_root_above(path, search.roots)).as_posix()
        if root := search.root_of(name):
            found[name] = root / name
    return found


def _root_above(path: Path, roots: Sequence[Path]) -> Path:
    return next(root for root in roots if path.is_relative_to(root))


def read_descriptor_set(
    data: bytes, origin: str, exclude: Sequence[Exclusion], otherwise: str = _NOT_A_SET
) -> list[FileDescriptorProto]:
    """The set's files, once protoc has checked them: names end up in code."""
    lfs.require_content(data, origin)
    try:
        files = list(FileDescriptorSet.FromString(data).file)
    except DecodeError:
        files = []
    if not files or not all(isinstance(file.name, str) and file.name for file in files):
        raise InputError(f"{origin}: {otherwise}")
    for file in files:
        if re.search(r"^[-@/]|[\\\x00-\x1f]|(^|/)\.\.(/|$)", file.name):
            raise InputError(f"{origin}: {file.name!r} is not a valid schema file name")
    names = [file.name for file in remaining(files, exclude)]
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as scratch:
        copy = Path(scratch, "input")
        copy.write_bytes(data)
        try:
            return _compile([f"--descriptor_set_in={copy}"], names) if names else []
        except InputError as error:
            message = f"{origin}: {error}"
            if _MISSING_IMPORT.search(message):
                message += "\nMake the descriptor set with --include_imports."
            raise InputError(message) from None


def merged(
    groups: Iterable[Iterable[FileDescriptorProto]],
) -> list[FileDescriptorProto]:
    """The files of several compilations, each once."""
    by_name: dict[str, FileDescriptorProto] = {}
    for files in groups:
        for file in files:
            if _declarations(by_name.setdefault(file.name, file)) != _declarations(
                file
            ):
                raise InputError(
                    f"two different files are both imported as {file.name}; give their"
                    " common folder with -I, or each a target with its own subpackage"
                )
    return list(by_name.values())


def _declarations(file: FileDescriptorProto) -> list[object]:
    return [pair for pair in file.ListFields() if pair[0].name != "source_code_info"]


def _compile(options: list[str], inputs: list[str]) -> list[FileDescriptorProto]:
    """Files that define the same names are compiled apart, as protoc refuses them."""
    try:
        return _run(options, inputs)
    except InputError as error:
        if len(inputs) == 1 or not _CLASH.search(str(error)):
            raise
    half = len(inputs) // 2
    return merged(_compile(options, part) for part in (inputs[:half], inputs[half:]))


def _run(options: list[str], inputs: list[str]) -> list[FileDescriptorProto]:
    for argument in (*inputs, *options):
        # protoc would read the rest of the name as an option of its own.
        if "\n" in argument:
            raise InputError(f"{argument!r}: protoc takes no line break in a path")
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as scratch:
        arguments = [*options, f"--proto_path=={_TOOLS / '_proto'}"]
        arguments += ["--include_imports", "--include_source_info", "-oset"]
        # In a file, because a folder of schemas can overflow a command line.
        listing = "\n".join([*arguments, *inputs])
        Path(scratch, "arguments").write_bytes(os.fsencode(listing))
        result = subprocess.run(
            [sys.executable, "-S", "-c", _PROGRAM, _TOOLS.parent],
            cwd=scratch,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if result.returncode:
            raise InputError(_complaint(result.stderr, result.returncode))
        data = Path(scratch, "set").read_bytes()
    files = list(FileDescriptorSet.FromString(data).file)
    for file in files:
        if not isinstance(file.name, str):
            raise InputError(f"{os.fsdecode(file.name)}: the file's name is not UTF-8")
    return files


def _complaint(stderr: str, status: int) -> str:
    lines = [line for line in stderr.splitlines() if not _NOISE.search(line)]
    # Some faults of a descriptor set reach only protoc's log.
    lines = lines or _LOGGED_ERROR.findall(stderr)
    shown = lines[:_SHOWN_ERRORS] or [f"protoc failed with status {status}"]
    if len(lines) > len(shown):
        shown.append(f"... and {len(lines) - len(shown)} more")
    if _LATER_EDITION.search(stderr):
        shown.append(
            "A later edition needs a later grpcio-tools, and so a later protobuf."
            " Upgrade both, or run protoc-gen-orbuilder under a protoc of your own."
        )
    return "\n".join(shown)
