"""Adds an ONNX release to `schemas/`: `python -m orbuilder.onnx.bundle VERSION PATH`.

It prints the declarations from the release's descriptors, with the comments of
`schemas/notes.toml` in place of ONNX's own. With no arguments, it prints the bundled
releases again.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import re
import sys
import tempfile
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from google.protobuf.descriptor_pb2 import (
    FileDescriptorProto,
    FileDescriptorSet,
    FileOptions,
)

from ..errors import InputError
from ..model.build import syntax_of
from ..model.declarations import declaration
from . import releases
from .flavors import FLAVORS, compile_release
from .releases import BUNDLED, Release


class SchemaPrinter:
    """Prints the part of the language that ONNX uses."""

    def __init__(self, notes: Mapping[str, str]) -> None:
        self._notes = notes
        self.undescribed: set[str] = set()

    def file(self, file: FileDescriptorProto, version: str) -> str:
        lines = [f'syntax = "{syntax_of(file)}";', "", f"package {file.package};"]
        for name in file.dependency:
            lines += "", f'import "{name}";'
        if file.options.HasField("optimize_for"):
            mode = FileOptions.OptimizeMode.Name(file.options.optimize_for)
            lines += "", f"option optimize_for = {mode};"
        for block in self._types(file.package, file.enum_type, file.message_type, file):
            lines += ["", *block]
        # protoc drops a comment at the end, so this cannot pass for the schema's own.
        mark = f"The declarations of ONNX {version}, printed by orbuilder.onnx.bundle."
        return "\n".join([*lines, "", f"// {mark}", ""])

    def _types(
        self, scope: str, enums: Any, messages: Any, file: FileDescriptorProto
    ) -> Iterator[list[str]]:
        for enum in enums:
            name = f"{scope}.{enum.name}"
            body = []
            for value in enum.value:
                body += self._note(f"{name}.{value.name}")
                body.append(f"{value.name} = {value.number};")
            yield self._block(name, f"enum {enum.name}", body)
        for message in messages:
            name = f"{scope}.{message.name}"
            nested = self._types(name, message.enum_type, message.nested_type, file)
            body = [line for block in nested for line in (*block, "")]
            body += self._fields(name, message, syntax_of(file))
            yield self._block(name, f"message {message.name}", body)

    def _fields(self, scope: str, message: Any, syntax: str) -> Iterator[str]:
        def lines(field: Any) -> list[str]:
            return [*self._note(f"{scope}.{field.name}"), declaration(field, syntax)]

        printed = set()
        for field in message.field:
            if not field.HasField("oneof_index"):
                yield from lines(field)
            elif (index := field.oneof_index) not in printed:
                printed.add(index)
                members = [
                    each
                    for each in message.field
                    if each.HasField("oneof_index") and each.oneof_index == index
                ]
                name = message.oneof_decl[index].name
                body = [line for each in members for line in lines(each)]
                yield from self._block(f"{scope}.{name}", f"oneof {name}", body)
        for numbers in message.reserved_range:
            first, last = numbers.start, numbers.end - 1
            yield (
                f"reserved {first};"
                if first == last
                else f"reserved {first} to {last};"
            )
        for name in message.reserved_name:
            yield f'reserved "{name}";'

    def _block(self, full_name: str, head: str, body: Sequence[str]) -> list[str]:
        indented = (line and "  " + line for line in body)
        return [*self._note(full_name), head + " {", *indented, "}"]

    def _note(self, full_name: str) -> list[str]:
        if full_name not in self._notes:
            self.undescribed.add(full_name)
            return []
        return [f"// {self._notes[full_name]}"]


def digest(files: Iterable[FileDescriptorProto]) -> str:
    """The SHA-256 of the descriptors, in order of name and without their comments."""
    bare = FileDescriptorSet(file=sorted(files, key=lambda file: file.name))
    for file in bare.file:
        file.ClearField("source_code_info")
    return hashlib.sha256(bare.SerializeToString(deterministic=True)).hexdigest()


def bundle(version: str, source: str) -> set[str]:
    """Writes the release's files and its line. Returns the names that have no note."""
    if not re.fullmatch(r"[0-9]+\.[0-9]+\.[0-9]+", version):
        raise InputError(f"'{version}' is not a full version, such as 1.24.0")
    index = releases.read_index(BUNDLED)
    files = compile_release(source, (), print)
    found = digest(files)
    if version in index:
        if index[version].digest != found:
            raise InputError(f"{source} differs from the digest of ONNX {version}")
    elif releases.locate(source).resolve().is_relative_to(releases.BUNDLED.resolve()):
        raise InputError(f"a new release needs ONNX's own files, and {source} is ours")
    folder = next((r.folder for r in index.values() if r.digest == found), version)
    undescribed = _store(files, folder)
    names = {PurePosixPath(file.name).name for file in files}
    flavors = [flavor for flavor, core in FLAVORS.items() if core in names]
    _write_index(index | {version: Release(folder, _ir_version(files), flavors, found)})
    return undescribed


def _store(files: Sequence[FileDescriptorProto], version: str) -> set[str]:
    """proto3 is derived when it is needed, so it is only kept where it already is."""
    printer = SchemaPrinter(tomllib.loads((BUNDLED / "notes.toml").read_text("utf-8")))
    folder = BUNDLED / version / "onnx"
    texts = {
        name: printer.file(file, version)
        for file in files
        if (name := PurePosixPath(file.name).name).endswith(".proto")
        or (folder / name).exists()
    }
    with tempfile.TemporaryDirectory() as scratch:
        _write(Path(scratch), texts)
        try:
            printed = compile_release(scratch, (), lambda note: None)
        except InputError:
            printed = []
    if digest(printed) != digest(files):
        raise InputError(
            f"ONNX {version} uses something that SchemaPrinter does not print"
        )
    _write(folder, texts)
    return printer.undescribed


def _ir_version(files: Iterable[FileDescriptorProto]) -> int:
    values = (v for file in files for enum in file.enum_type for v in enum.value)
    return next((value.number for value in values if value.name == "IR_VERSION"), 0)


def _write_index(index: Mapping[str, Release]) -> None:
    lines = ["# Written by orbuilder.onnx.bundle, as README.md explains."]
    for version in sorted(index, key=releases.numbers):
        pairs = index[version]._asdict().items()
        lines += ["", f'["{version}"]', *(f"{k} = {json.dumps(v)}" for k, v in pairs)]
    _write(BUNDLED, {releases.INDEX: "\n".join(lines) + "\n"})


def _write(folder: Path, texts: Mapping[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8", newline="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", nargs="?", help="its full number, such as 1.24.0")
    parser.add_argument(
        "source", nargs="?", help="its wheel, source archive or checkout"
    )
    arguments = parser.parse_args()
    folders = sorted({each.folder for each in releases.read_index(BUNDLED).values()})
    undescribed = set()
    try:
        for version in [arguments.version] if arguments.version else folders:
            undescribed |= bundle(version, arguments.source or str(BUNDLED / version))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for name in sorted(undescribed):
        print(f"notes.toml has no line for {name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
