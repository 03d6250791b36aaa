"""`protoc-gen-orbuilder`: the generator as a plugin of protoc or buf."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from google.protobuf.compiler.plugin_pb2 import (
    CodeGeneratorRequest,
    CodeGeneratorResponse,
)
from google.protobuf.descriptor_pb2 import EDITION_2024, EDITION_PROTO2, Edition
from google.protobuf.message import DecodeError

from .errors import InputError
from .externs.finding import Finder
from .externs.selection import Externs
from .model.retention import without_source_options
from .output.stamp import stamped
from .pipeline import render_bindings
from .targets import schema_of

_USAGE = "protoc-gen-orbuilder is run by protoc (--orbuilder_out=DIR) or by buf"
_NEXT_OPTION = re.compile(r",(?=grpc(?:,|$)|\w+=)")
# Editions up to 2026 differ from 2023 only in what a compiler allows. The installed
# protobuf must know the number, or a file would seem to have no edition.
_NEWEST_EDITION = dict(Edition.items()).get("EDITION_2026", EDITION_2024)


def respond(request: CodeGeneratorRequest) -> CodeGeneratorResponse:
    response = CodeGeneratorResponse(
        supported_features=CodeGeneratorResponse.FEATURE_PROTO3_OPTIONAL
        | CodeGeneratorResponse.FEATURE_SUPPORTS_EDITIONS,
        minimum_edition=EDITION_PROTO2,
        maximum_edition=_NEWEST_EDITION,
    )
    try:
        templates, grpc, externs = _options(request.parameter)
        schema = schema_of(without_source_options(request.proto_file))
        schema = Externs(externs, Finder()).applied(schema, _note)
        files = render_bindings([schema], templates, grpc=grpc, is_whole=False)
    except InputError as error:
        response.error = str(error)
        return response
    for path, text in files.items():
        response.file.add(name=path, content=stamped(path, text))
    return response


def _note(text: str) -> None:
    print(f"protoc-gen-orbuilder: {text}", file=sys.stderr)


def _options(parameter: str) -> tuple[Path | None, bool, list[str]]:
    """protoc joins them with commas. A folder's name may have commas too."""
    templates, grpc, externs = None, False, []
    for option in filter(None, _NEXT_OPTION.split(parameter)):
        name, _, value = option.partition("=")
        if name == "templates" and value:
            if templates not in (None, Path(value)):
                twice = f"as '{templates}' and '{value}'"
                raise InputError(f"templates is given twice, {twice}; give one")
            templates = Path(value)
        elif name == "extern" and value:
            externs.append(value)
        elif option in ("grpc", "grpc=true", "grpc=false"):
            grpc = value != "false"
        else:
            raise InputError(
                f"unknown option '{option}'; the options are extern=PACKAGE, grpc and"
                " templates=DIR"
            )
    return templates, grpc, externs


def main() -> int:
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    try:
        request = CodeGeneratorRequest.FromString(data)
    except DecodeError:
        request = CodeGeneratorRequest()
    if not request.proto_file:
        print(_USAGE, file=sys.stderr)
        return 2
    sys.stdout.buffer.write(respond(request).SerializeToString())
    return 0
