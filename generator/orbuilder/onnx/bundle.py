"""Adds an ONNX release to `schemas/`: `python -m orbuilder.onnx.bundle VERSION PATH`.

It prints the declarations from the release's descriptors, with the comments of
`schemas/notes.toml` in place of ONNX's own.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileOptions

from ..errors import InputError
from ..model.build import syntax_of
from ..model.declarations import declaration
from ..sources import protoc
from .flavors import compile_release
from .releases import BUNDLED


class SchemaPrinter:
    """Prints the part of the language that ONNX uses."""

    def __init__(self, notes: Mapping[str, str]) -> None:
        self._notes = notes
        self.undescribed: set[str] = set()

    def file(self, file: FileDescriptorProto, version: str) -> str:
        lines = [
            f"// The declarations of ONNX {version}, printed by orbuilder.onnx.bundle.",
            "",
            f'syntax = "{syntax_of(file)}";',
            "",
            f"package {file.package};",
        ]
        for name in file.dependency:
            lines += "", f'import "{name}";'
        if file.options.HasField("optimize_for"):
            mode = FileOptions.OptimizeMode.Name(file.options.optimize_for)
            lines += "", f"option optimize_for = {mode};"
        for block in self._types(file.package, file.enum_type, file.message_type, file):
            lines += ["", *block]
        return "\n".join(lines) + "\n"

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


def print_release(version: str, source: str) -> tuple[dict[str, str], set[str]]:
    """Each file's text by its base name, and the names that have no note."""
    printer = SchemaPrinter(tomllib.loads((BUNDLED / "notes.toml").read_text("utf-8")))
    files = compile_release(source, (), print)
    texts = {PurePosixPath(f.name).name: printer.file(f, version) for f in files}
    with tempfile.TemporaryDirectory() as scratch:
        _write(Path(scratch), texts)
        try:
            protoc.merged([files, compile_release(scratch, (), lambda note: None)])
        except InputError:
            raise InputError(
                f"ONNX {version} uses something that SchemaPrinter does not print"
            ) from None
    return texts, printer.undescribed


def _write(folder: Path, texts: Mapping[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8", newline="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="the name to bundle it under, such as 1.24.0")
    parser.add_argument("source", help="a wheel, source archive, checkout or version")
    arguments = parser.parse_args()
    try:
        texts, undescribed = print_release(arguments.version, arguments.source)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    _write(BUNDLED / arguments.version / "onnx", texts)
    for name in sorted(undescribed):
        print(f"notes.toml has no line for {name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
