"""Reads a model, and the weights files that it points at."""

from __future__ import annotations

import functools
import io
import os
from pathlib import Path
from typing import Any, Final

from .. import limits
from ..backend import DecodeError
from . import classes, impostors, mapping, origins, references
from .folder import Folder, Version
from .hints import StrPath
from .locations import Locations, path_of, real, trusting

_ATTEMPTS: Final = 100


def load(
    source: Any,
    cls: Any,
    mapped: bool,
    external_data: bool,
    trusted_folder: StrPath | None = None,
) -> Any:
    classes.require_class(cls, "onnx.ModelProto")
    if not isinstance(external_data, bool):
        raise TypeError("external_data is True or False: a model names its own files")
    complete = functools.partial(
        _complete, mapped=mapped, lean=not external_data, trusted=trusted_folder
    )
    if not isinstance(source, (str, os.PathLike)):
        path = path_of(source)
        before = path and _state(path)
        model = _read_stream(source, path, cls)
        # Asked again, in case the file was replaced before its state was taken.
        if path and path_of(source):
            return complete(model, path, before)
        return (
            references.rewrite_external(model, _refuse_external)
            if external_data
            else model
        )
    path = Path(source)
    impostors.require_binary_name(path)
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
    # The last time shows a file that a failed save took away and put back.
    return Version.of(status), status.st_ctime_ns


def _complete(
    model: Any,
    path: Path,
    before: object,
    *,
    mapped: bool,
    lean: bool,
    trusted: StrPath | None,
) -> Any:
    """The model with the data of its tensors or, if `lean`, with their origins noted.

    A save replaces the model file before it touches the weights that this uses. So a
    weights file is the right one if the model file is unchanged once that is open.
    """

    def require_unchanged() -> None:
        if _state(path) != before:
            raise ValueError("the model file was replaced while it was being loaded")

    def fill(tensor: Any) -> Any:
        extent = folder.find(tensor)
        data = folder.view(extent, type(model)) if mapped else folder.read(extent)
        return references.with_data(tensor, data)

    # A model that is a link may have its weights linked into the same folder.
    locations = Locations(path.parent, [real(path).parent, *trusting(trusted)])
    with Folder(path, locations, require_unchanged) as folder:
        if not lean:
            return references.rewrite_external(model, fill)
        noted = origins.note(model, folder)
    # Noting passes over every fault. A pipe changes as it is read, and has no weights.
    if path.is_file():
        require_unchanged()
    return noted


def load_tensor(tensor: Any, base_dir: StrPath, trusted_folder: StrPath | None) -> Any:
    """One external tensor, or its builder, as a tensor with its data inside it."""
    if hasattr(tensor, "build"):
        tensor = tensor.build()
    home = Path(base_dir)
    with Folder(home, Locations(home, trusting(trusted_folder))) as folder:
        extent = folder.find(tensor)
        origins.require_own_if_known(tensor, extent, folder)
        return references.with_data(tensor, folder.read(extent))


def _refuse_external(tensor: Any) -> Any:
    raise ValueError(
        f"tensor {tensor.name!r} has its data in {references.location_of(tensor)!r},"
        " and this file object lies in no folder; load the model from its path, or with"
        " external_data=False"
    )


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
    # Unbuffered, so that the file is read straight into one bytes object.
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
    if fault := impostors.describe(bytes(data[: impostors.HEAD_SIZE])):
        raise _invalid(cls, f"{name} is not an ONNX model: it {fault}")
    try:
        return cls.parseFrom(data)
    except DecodeError as error:
        raise _invalid(cls, f"{name}: {error}") from None


def _invalid(cls: Any, complaint: str) -> Any:
    errors = classes.runtime_module(cls, "errors")
    return errors.InvalidProtocolBufferException(complaint)
