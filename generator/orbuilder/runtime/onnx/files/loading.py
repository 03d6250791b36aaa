"""Reads a model, and the weights files that it points at."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Final

from ... import limits
from ...buffers import Bytes
from ...errors import InvalidProtocolBufferException as Invalid
from .. import classes
from ..hints import StrPath
from . import formats, naming, ownership, references
from .folder import Folder, map_file, state_of
from .locations import path_of, real, trusting

_ATTEMPTS: Final = 100


def load(
    source: Any,
    cls: Any,
    mapped: bool,
    external_data: bool,
    trusted_folder: StrPath | None,
    check_weights: bool,
) -> Any:
    classes.require_class(cls, "onnx.ModelProto")
    if not isinstance(external_data, bool):
        raise TypeError("external_data is True or False: a model names its own files")

    def complete(model: Any, path: Path, before: object) -> Any:
        """The model with the data of its tensors, or else with samples of that."""
        # A model that is a link may have its weights linked into the same folder.
        trusted = [real(path).parent, *trusting(trusted_folder)]
        seen = []

        def completed(tensor: Any) -> Any:
            # As for other readers, a stored tensor's file wins over its own data.
            lean = references.without_own_data(tensor)
            seen.append(reference := references.reference_of(lean))
            if external_data:
                data = ownership.read(lean, reference, at, check_weights, mapped)
                return references.with_data(tensor, data)
            if reference.is_tied:
                return lean
            alone = type(lean).parseFrom(bytes(lean))
            return ownership.with_samples(alone, [reference], at)

        with Folder(path, real(path.parent), trusted) as at:
            whole = references.rewrite_external(model, completed)
            if not (seen or model.getUnknownFields().asMap()):
                return whole
            if hidden := naming.in_model(model).difference(seen):
                whole = ownership.with_samples(whole, hidden, at)
        # A save replaces a model file before it touches that model's weights. So they
        # were the right ones if it is still unchanged, which a pipe never is.
        if path.is_file() and _state(path) != before:
            raise ValueError(f"{path} was replaced while it was being loaded")
        return whole

    if not isinstance(source, (str, os.PathLike)):
        formats.require_stream(source, "read")
        path = path_of(source)
        before = path and _state(path)
        model = _parse(source.read(), path, cls)
        # The file may have been replaced before its state was taken, so ask again.
        if path and path_of(source):
            return complete(model, path, before)
        change = _refuse if external_data else references.without_own_data
        return references.rewrite_external(model, change)
    path = Path(source)
    for _ in range(_ATTEMPTS):
        before = _state(path)
        model = _read(path, cls, mapped)
        try:
            return complete(model, path, before)
        except (OSError, ValueError):
            if _state(path) == before:
                raise
    raise ValueError(f"{path} was replaced during each of {_ATTEMPTS} tries to load it")


def _state(path: Path) -> object:
    # Only `st_ctime` reveals a file that a failed save took away and then put back.
    return state_of(status := path.stat()), status.st_ctime_ns


def read_data(
    tensor: Any, base_dir: StrPath, trusted_folder: StrPath | None, check_weights: bool
) -> Bytes:
    """The data of one external tensor, or of its builder."""
    tensor = tensor.build() if hasattr(tensor, "build") else tensor
    with Folder(base_dir, base_dir, trusting(trusted_folder)) as folder:
        reference = references.reference_of(tensor)
        return ownership.read(tensor, reference, folder, check_weights)


def _refuse(tensor: Any) -> None:
    location = references.reference_of(tensor).location
    raise ValueError(
        f"tensor {tensor.name!r} has its data in {location!r}, and this file object"
        " lies in no folder; load the model from its path, or with external_data=False"
    )


def _read(path: Path, cls: Any, mapped: bool) -> Any:
    # Without a buffer, the file is read straight into one bytes object.
    with path.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if size > limits.MAX_SIZE:
            raise Invalid(f"{path}: {limits.too_large(size)}")
        if not (mapped and size and (data := map_file(file))):
            return _parse(file.read(), path, cls)
    model = _parse(data, path, cls)
    data.release_pages()
    return model


def _parse(data: Any, path: Path | None, cls: Any) -> Any:
    # No text starts as a binary model does. 0.1.0 wrote one to any file object.
    name, is_text = path or "the file", data[:1] != b"\x08" and formats.is_text(path)
    if fault := formats.describe(bytes(data[: formats.HEAD_SIZE])):
        raise Invalid(f"{name} is not an ONNX model: it {fault}")
    try:
        if path and is_text:
            return formats.parse_text(data[:], path, cls)
        return cls.parseFrom(data)
    except Invalid as error:
        complaint = f"{name}: {error}"
        if not any(data[-formats.HEAD_SIZE :]):
            complaint += "; it ends in zeros, as an unfinished download does"
        elif not is_text and data[:10].startswith((b"{", b"ir_version")):
            complaint += "; if it is text, end its name in .json or .textproto"
        raise Invalid(complaint) from None
