"""Compiles the flavours of an ONNX release, deriving proto3 where it ships none."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from ..sources import protoc
from ..sources.text import imports_in
from .checkouts import stale_schemas
from .releases import read_release

FLAVORS = {
    "proto2": "onnx.proto",
    "proto3": "onnx.proto3",
    "ml": "onnx-ml.proto",
    "ml-proto3": "onnx-ml.proto3",
}
"""Each flavour's core file. A file that imports it belongs to the flavour too."""


def compile_release(
    release: str | Path, flavors: Sequence[str], notify: Callable[[str], None]
) -> list[FileDescriptorProto]:
    """The given flavours or, with none given, all that are valid."""
    from concurrent.futures import ThreadPoolExecutor  # Slow to import.

    texts = read_release(release)
    for note in stale_schemas(release):
        notify(note)
    for name, text in list(texts.items()):
        if name.endswith(".proto"):
            texts.setdefault(name + "3", derive_proto3(text))
    for flavor in flavors:
        if FLAVORS[flavor] not in texts:
            raise InputError(f"ONNX {release} has no {FLAVORS[flavor]}")
    wanted = [f for f in FLAVORS if f in (flavors or FLAVORS) and FLAVORS[f] in texts]
    with ThreadPoolExecutor() as pool:
        jobs = {f: pool.submit(_compile, texts, FLAVORS[f]) for f in wanted}
    groups, excuses = [], {}
    for flavor, job in jobs.items():
        try:
            groups.append(job.result())
        except InputError as error:
            if "default values are not allowed in proto3" not in str(error):
                raise InputError(f"ONNX {release}: {error}") from None
            excuses[flavor] = (
                f"ONNX {release} has no proto3 form: its schema gives fields default"
                " values, which proto3 forbids"
            )
    if excuses and flavors:
        raise InputError(min(excuses.values()))
    if excuses:
        notify(f"{min(excuses.values())}. Left out: {', '.join(excuses)}.")
    return protoc.merged(groups)


def without_flavor(name: str) -> str:
    """What a file's import path has in common with those of its other flavours."""
    plain = name.removesuffix("3")
    return re.sub(r"^(?:onnx/)?(onnx[-a-z]*?)(?:-ml)?\.proto$", r"\1.proto", plain)


def derive_proto3(text: bytes) -> bytes:
    """As ONNX's build does it: a new syntax line, no `optional`, and proto3 imports."""
    text = re.sub(rb'(syntax\s*=\s*)"proto2"', rb'\1"proto3"', text, count=1)
    text = re.sub(rb"(?m)^([ \t]*)optional[ \t]+", rb"\1", text)
    return re.sub(rb'(?m)^(import\s+"[^"]*onnx[^"]*\.proto)"', rb'\g<1>3"', text)


def _compile(texts: Mapping[str, bytes], core: str) -> list[FileDescriptorProto]:
    imports = {name: imports_in(text) for name, text in texts.items()}
    members = [core] + [
        name
        for name in sorted(texts)
        if core in (each.rpartition("/")[2] for each in imports[name])
    ]
    # Releases up to 1.2 import "onnx.proto", and later ones "onnx/onnx.proto".
    bare = any(each in texts for listed in imports.values() for each in listed)
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as scratch:
        folder = Path(scratch, "" if bare else "onnx")
        folder.mkdir(exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_bytes(text)
        try:
            return protoc.compile_files([folder / n for n in members], [Path(scratch)])
        except InputError as error:
            raise InputError(str(error).replace(scratch + os.sep, "")) from None
