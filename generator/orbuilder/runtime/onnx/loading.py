"""Reads a model, and the weights files that it points at."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from .. import limits
from ..backend import DecodeError
from . import classes, impostors, mapping, references
from .folder import Folder
from .hints import StrPath
from .traversal import rewrite_tensors


def load(path: StrPath, cls: Any, mapped: bool, external_data: bool) -> Any:
    classes.require_class(cls, "onnx.ModelProto")
    if not isinstance(external_data, bool):
        raise TypeError("external_data is True or False: a model names its own files")
    impostors.require_binary_name(Path(path))
    model = read_model(Path(path), cls, mapped)
    if not external_data:
        return model
    folder = Folder(Path(path), follow_model=True)

    def fill(tensor: Any) -> Any:
        if not references.is_external(tensor):
            return tensor
        extent = folder.find(tensor)
        data = folder.view(extent, cls) if mapped else folder.read(extent)
        return references.with_data(tensor, data)

    return rewrite_tensors(model, fill)


def read_model(path: Path, cls: Any, mapped: bool) -> Any:
    """The model file alone."""
    invalid = classes.runtime_module(cls, "errors").InvalidProtocolBufferException
    # Unbuffered, so that the file is read straight into one bytes object.
    with path.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if size > limits.MAX_SIZE:
            raise invalid(f"{path}: {limits.too_large(size)}")
        data = mapping.map_file(file, cls) if mapped and size else file.read()
    if fault := impostors.describe(data[: impostors.HEAD_SIZE]):
        raise invalid(f"{path} is not an ONNX model: it {fault}")
    try:
        model = cls.parseFrom(data)
    except DecodeError as error:
        raise invalid(f"{path}: {error}") from None
    if not isinstance(data, bytes):
        data.release_pages()
    return model
