"""Writes a model and its weights file, so that the two always belong together."""

from __future__ import annotations

import errno
import functools
import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, Final

from .. import limits
from ..backend import DecodeError
from . import classes, impostors, references
from .folder import Extent, Folder, real
from .hints import StrPath
from .loading import read_model
from .references import Reference
from .transaction import Transaction, rename
from .traversal import Skip, rewrite_tensors
from .weights import Weights

_SMALL: Final = 1024
"""A tensor of fewer bytes stays in the model, where shape inference can read it."""

_RARELY_SEARCHED: Final = frozenset(
    {
        "attribute_proto",
        "sparse_initializer",
        "sparse_tensor",
        "sparse_tensors",
        "training_info",
    }
)

Writer = Callable[[BinaryIO], object]


def save(model: Any, path: StrPath, external_data: StrPath | None) -> None:
    classes.require_message(model, "onnx.ModelProto")
    target = Path(path)
    impostors.require_binary_name(target)
    _require_replaceable(target)
    folder = Folder(target, follow_model=False)
    extents = _referenced(model, target, folder)
    if external_data is None:
        advice = 'pass external_data="NAME" to put the weights in a file of that name'
        _save_alone(_writer(model, advice), target)
        return
    location = _location(model, external_data, target, folder)
    file = target.parent / location
    lean, weights = _split(model, location, folder, extents, _others_would_miss)
    if lean.getSerializedSize() > limits.MAX_SIZE:
        lean, weights = _split(model, location, folder, extents, lambda *_: False)
    write = _writer(lean, "external_data moves only the tensors that use raw_data")
    if not weights.pieces:
        _save_alone(write, target)
        return
    with Transaction() as transaction:
        # A new weights file is as private as the model that held its data.
        like = file if file.exists() else target
        staged_weights = transaction.stage(file, weights.write, like)
        staged_model = transaction.stage(target, write)
        _divert_old_model(transaction, type(model), target, location)
        transaction.replace(staged_weights, file)
        transaction.replace(staged_model, target)


def _save_alone(write: Writer, target: Path) -> None:
    with Transaction() as transaction:
        # Waiting for the disk guards an old file against a power cut.
        staged = transaction.stage(target, write, sync=os.path.lexists(target))
        rename(staged, target)


def _writer(model: Any, advice: str) -> Writer:
    """Encode now, so that a model that is too large is refused before any write."""
    runtime = functools.partial(classes.runtime_module, type(model))
    rope = runtime("encoding").encode(model)
    if rope.size > limits.MAX_SIZE:
        complaint = f"cannot save the model: {limits.too_large(rope.size)}; {advice}"
        raise runtime("errors").LimitExceededError(complaint)
    return functools.partial(runtime("streams").write, rope)


def _require_replaceable(file: Path) -> None:
    if not file.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "no such folder", str(file.parent))
    if file.is_dir():
        raise IsADirectoryError(errno.EISDIR, "a folder is in the way", str(file))
    if file.exists() and not file.is_file():
        raise ValueError(f"{file} is not a regular file; writeTo() writes to a stream")


def _is_model_file(file: Path, target: Path) -> bool:
    # Whatever the case, or the pair would collide on a disk that ignores it.
    return str(file).casefold() == str(real(target)).casefold()


def _referenced(model: Any, target: Path, folder: Folder) -> set[Extent]:
    """The data that tensors still point at, all of which must be beside `target`."""
    extents = set()

    def note(tensor: Any) -> Any:
        if references.is_external(tensor):
            extents.add(folder.find(tensor))
        return tensor

    try:
        rewrite_tensors(model, note)
    except FileNotFoundError as error:
        complaint = (
            f"{error.strerror}; to save to another folder, load the model with"
            " external_data=True"
        )
        raise FileNotFoundError(error.errno, complaint, error.filename) from None
    if any(_is_model_file(file, target) for file in {e.file for e in extents}):
        raise ValueError(f"cannot save onto {target}: it holds the model's weights")
    return extents


def _location(model: Any, name: StrPath, target: Path, folder: Folder) -> str:
    """The weights file's name as the model will spell it."""
    if not isinstance(name, (str, os.PathLike)):
        raise TypeError(f"external_data is the name of the weights file, got {name!r}")
    if not hasattr(model.graph.toBuilder().addInitializerBuilder(), "addExternalData"):
        raise classes.lacks(type(model), "external data")
    location = Path(name).as_posix()
    try:
        file = folder.resolve(location)
    except ValueError as error:
        raise ValueError(f"external_data: {error}") from None
    if _is_model_file(file, target):
        raise ValueError(f"external_data: {location!r} is the model file itself")
    _require_replaceable(target.parent / location)
    return location


def _others_would_miss(holder: Any, route: tuple[str, ...]) -> bool:
    """Whether `onnx` or onnxruntime may not load external data from there."""
    if route[-1] == "attribute":
        return bool(holder.domain == "ai.onnx.ml")
    if route[-1] == "initializer":
        return "functions" in route
    return route[-1] in _RARELY_SEARCHED


def _split(
    model: Any,
    location: str,
    folder: Folder,
    extents: set[Extent],
    keep_inside: Skip,
) -> tuple[Any, Weights]:
    """The model without its large tensors' data, and the file that holds that."""
    cls, file = type(model), folder.resolve(location)
    # What already lies in this file keeps its place, so that `model` stays true.
    kept = sorted(extent for extent in extents if extent.file == file)
    weights = Weights((extent.offset, folder.view(extent, cls)) for extent in kept)

    def move_in(tensor: Any) -> Any:
        if not references.is_external(tensor):
            return tensor
        extent = folder.find(tensor)
        if extent.file != file:
            return references.with_data(tensor, folder.view(extent, cls))
        place = Reference(location, extent.offset, extent.length)
        return references.with_reference(tensor, place)

    def move_out(tensor: Any) -> Any:
        data = tensor.getRawDataView()
        if len(data) < _SMALL:
            return tensor
        place = Reference(location, weights.add(data), len(data))
        return references.with_reference(tensor, place)

    whole = rewrite_tensors(model, move_in) if extents else model
    return rewrite_tensors(whole, move_out, keep_inside), weights


def _divert_old_model(
    transaction: Transaction, cls: Any, target: Path, location: str
) -> None:
    """If the model at `target` uses this weights file, point it at a second name.

    Two files cannot be replaced in one step. But after this the weights file is not
    in use, so even a process that is killed leaves the old model or the new one.
    """
    file = target.parent / location
    if not (target.exists() and file.exists()):
        return
    try:
        # Windows cannot replace a file that is mapped.
        old = read_model(target, cls, mapped=os.name != "nt")
    except DecodeError:
        return

    @functools.cache
    def second_name() -> str:
        return str(PurePosixPath(location).with_name(transaction.alias(file).name))

    def divert(tensor: Any) -> Any:
        if references.is_external(tensor):
            used = target.parent / references.location_of(tensor)
            if os.path.exists(used) and used.samefile(file):
                return references.with_location(tensor, second_name())
        return tensor

    diverted = rewrite_tensors(old, divert)
    if diverted is not old:
        transaction.replace(transaction.stage(target, diverted.writeTo), target)
