"""`protoc-gen-orbuilder`: the generator as a plugin of protoc or buf."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from google.protobuf.compiler.plugin_pb2 import (
    CodeGeneratorRequest,
    CodeGeneratorResponse,
)
from google.protobuf.descriptor_pb2 import EDITION_2024, EDITION_PROTO2
from google.protobuf.message import DecodeError

from .errors import InputError
from .output.stamp import stamped
from .pipeline import render_bindings
from .targets import schema_of

_USAGE = "protoc-gen-orbuilder is run by protoc (--orbuilder_out=DIR) or by buf"


def respond(request: CodeGeneratorRequest) -> CodeGeneratorResponse:
    response = CodeGeneratorResponse(
        supported_features=CodeGeneratorResponse.FEATURE_PROTO3_OPTIONAL
        | CodeGeneratorResponse.FEATURE_SUPPORTS_EDITIONS,
        minimum_edition=EDITION_PROTO2,
        maximum_edition=EDITION_2024,
    )
    try:
        templates = _templates(request.parameter)
        files = render_bindings([schema_of(request.proto_file)], templates)
    except InputError as error:
        response.error = str(error)
        return response
    for path, text in files.items():
        response.file.add(name=path, content=stamped(path, text))
    return response


def _templates(parameter: str) -> Path | None:
    """protoc and buf join the options with commas, which a path may hold too."""
    folders = []
    for option in filter(None, re.split(r",(?=\w+=)", parameter)):
        name, _, value = option.partition("=")
        if name != "templates" or not value:
            raise InputError(
                f"unknown option '{option}'; the only one is templates=DIR"
            )
        folders.append(Path(value))
        if folders[0] != folders[-1]:
            raise InputError(
                f"templates is given twice, as '{folders[0]}' and '{value}'; give one"
            )
    return folders[0] if folders else None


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
