"""Reads a model, and the weights files that it points at."""

from __future__ import annotations

import contextlib
import functools
import io
import os
from pathlib import Path
from typing import Any, Final

from .. import limits
from ..backend import DecodeError
from . import classes, file_kinds, mapping, ownership, references
from .file_identity import Version
from .folder import Extent, Folder
from .hints import StrPath
from .locations import Locations, path_of, real, trusting

_ATTEMPTS: Final = 100


def load(
    source: Any,
    cls: Any,
    mapped: bool,
    external_data: bool,
    trusted_folder: StrPath | None = None,
    check_weights: bool = True,
) -> Any:
    classes.require_class(cls, "onnx.ModelProto")
    if not isinstance(external_data, bool):
        raise TypeError("external_data is True or False: a model names its own files")

    def complete(model: Any, path: Path, before: object) -> Any:
        """The model with the data of its tensors, or else with their origins.

        A save replaces a model file before it touches that model's weights. So they are
        the right ones if the model file is still unchanged once they are open.
        """
        require_unchanged = functools.partial(_require_state, path, before)
        # A model that is a link may have its weights linked into the same folder.
        trusted = [real(path).parent, *trusting(trusted_folder)]
        locations = Locations(real(path.parent), trusted)
        with Folder(path, locations, require_unchanged) as folder:
            if external_data:
                return references.rewrite_external(
                    model, lambda each: _with_data(each, folder, mapped, check_weights)
                )
            model = references.rewrite_external(
                model, lambda t: _with_origin(t, folder)
            )
        # `_with_origin` ignores errors, that of a replaced model among them, so check
        # again. A pipe is exempt, since reading it changes its state.
        if path.is_file():
            require_unchanged()
        return model

    if not isinstance(source, (str, os.PathLike)):
        path = path_of(source)
        before = path and _state(path)
        model = _read_stream(source, path, cls)
        # The file may have been replaced before its state was taken, so ask again.
        if path and path_of(source):
            return complete(model, path, before)
        return (
            references.rewrite_external(model, _without_file)
            if external_data
            else model
        )
    path = Path(source)
    file_kinds.require_binary_name(path)
    for _ in range(_ATTEMPTS):
        before = _state(path)
        model = read_model(path, cls, mapped)
        try:
            return complete(model, path, before)
        except (OSError, ValueError):
            if _state(path) == before:
                raise
    raise ValueError(f"{path} was replaced during each of {_ATTEMPTS} tries to load it")


def _state(path: Path) -> object:
    status = path.stat()
    # Only `st_ctime` reveals a file that a failed save took away and then put back.
    return Version.of(status), status.st_ctime_ns


def _require_state(path: Path, before: object) -> None:
    if _state(path) != before:
        raise ValueError("the model file was replaced while it was being loaded")


def _with_data(tensor: Any, folder: Folder, mapped: bool, check_weights: bool) -> Any:
    if not references.needs_file(tensor):
        return references.with_own_data(tensor)
    extent = _extent_of(tensor, folder, check_weights)
    data = folder.view(extent, type(tensor)) if mapped else folder.read(extent)
    return references.with_data(tensor, data)


def _extent_of(tensor: Any, folder: Folder, check_weights: bool) -> Extent:
    extent = folder.find(tensor)
    if check_weights:
        ownership.verified(tensor, extent, folder)
    return extent


def _with_origin(tensor: Any, folder: Folder) -> Any:
    # A model loads without its data even if its weights are missing or do not fit.
    with contextlib.suppress(OSError, ValueError):
        return ownership.with_origin(tensor, folder.find(tensor), folder)
    return tensor


def read_data(
    tensor: Any, base_dir: StrPath, trusted_folder: StrPath | None, check_weights: bool
) -> bytes:
    """The data of one external tensor, or of its builder."""
    if hasattr(tensor, "build"):
        tensor = tensor.build()
    with Folder(base_dir, Locations(base_dir, trusting(trusted_folder))) as folder:
        return folder.read(_extent_of(tensor, folder, check_weights))


def _without_file(tensor: Any) -> Any:
    """The tensor, if its `raw_data` makes the file that it points at needless."""
    if references.needs_file(tensor):
        location = references.location_of(tensor)
        raise ValueError(
            f"tensor {tensor.name!r} has its data in {location!r}, and this file object"
            " lies in no folder; load the model from its path, or with"
            " external_data=False"
        )
    return references.with_own_data(tensor)


def _read_stream(stream: Any, path: Path | None, cls: Any) -> Any:
    if not hasattr(stream, "read"):
        hint = "; parseFrom() takes those" if isinstance(stream, bytes) else ""
        kind = type(stream).__qualname__
        raise TypeError(f"expected a path or a binary file, got {kind}{hint}")
    if isinstance(stream, io.TextIOBase):
        raise TypeError("the file is open in text mode; open it with 'rb'")
    return _parse(stream.read(), path or "the file", cls)


def read_model(path: Path, cls: Any, mapped: bool) -> Any:
    """The model file alone."""
    # Without a buffer, the file is read straight into one bytes object.
    with path.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if size > limits.MAX_SIZE:
            raise _invalid(cls, f"{path}: {limits.too_large(size)}")
        if not (mapped and size and mapping.has_room(file)):
            return _parse(file.read(), path, cls)
        data = mapping.map_file(file, cls)
    model = _parse(data, path, cls)
    data.release_pages()
    return model


def _parse(data: Any, name: object, cls: Any) -> Any:
    if fault := file_kinds.describe(bytes(data[: file_kinds.HEAD_SIZE])):
        raise _invalid(cls, f"{name} is not an ONNX model: it {fault}")
    try:
        return cls.parseFrom(data)
    except DecodeError as error:
        complaint = f"{name}: {error}"
        if not any(data[-file_kinds.HEAD_SIZE :]):
            complaint += "; it ends in zeros, as an unfinished download does"
        raise _invalid(cls, complaint) from None


def _invalid(cls: Any, complaint: str) -> Any:
    errors = classes.runtime_module(cls, "errors")
    return errors.InvalidProtocolBufferException(complaint)
