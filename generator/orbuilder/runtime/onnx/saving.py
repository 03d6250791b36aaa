"""Writes a model and its weights file, so that the two always belong together."""

from __future__ import annotations

import contextlib
import errno
import functools
import io
import os
import warnings
from pathlib import Path, PurePosixPath
from typing import Any, Final

from .. import limits
from ..backend import DecodeError
from . import classes, file_kinds, locking, neighbours, ownership, references
from .folder import Folder
from .hints import StrPath
from .loading import read_model
from .locations import Locations, leads_to, path_of, real, trusting
from .splitting import split
from .transaction import Transaction, rename

_USE_A_FILE: Final = (
    'pass a path and external_data="NAME" to put the weights in a file of that name'
)
_USE_RAW_DATA: Final = "external_data moves only the tensors that use raw_data"

_MAX_LOCKS: Final = 16
"""Each lock takes a file descriptor, and a model may have a file for every tensor."""


def save(
    model: Any,
    path: Any,
    external_data: StrPath | None,
    trusted_folder: StrPath | None = None,
    check_weights: bool = True,
) -> None:
    classes.require_message(model, "onnx.ModelProto")
    trusted = trusting(trusted_folder)
    if not isinstance(path, (str, os.PathLike)):
        _require_stream(path, external_data)
        if home := path_of(path):
            with Folder(home, Locations(real(home.parent), trusted)) as folder:
                model = _checked(model, home, folder, check_weights)
        else:
            model = references.rewrite_external(model, references.with_own_data)
        _write(model, _USE_A_FILE, path)
        return
    target = Path(path)
    file_kinds.require_binary_name(target)
    _require_replaceable(target)
    if external_data is None:
        location, locations = None, Locations(real(target.parent), trusted)
        weights_files = _weights_beside(target, model)
    else:
        location, locations = _location(model, external_data, target, trusted)
        weights_files = [target.parent / location]

    def write() -> None:
        with Folder(target, locations) as folder:
            checked = _checked(model, target, folder, check_weights)
            if location is None:
                _save_alone(checked, target, _USE_A_FILE)
            else:
                _save_pair(checked, target, location, folder)

    locking.run_locked([target, *weights_files], write)


def _require_stream(stream: Any, external_data: StrPath | None) -> None:
    if not hasattr(stream, "write"):
        kind = type(stream).__qualname__
        raise TypeError(f"expected a path or a binary file, got {kind}")
    if isinstance(stream, io.TextIOBase):
        raise TypeError("the file is open in text mode; open it with 'wb'")
    if external_data is not None:
        raise ValueError(
            "external_data needs the model's path, not a file object: the two files"
            " must be replaced together"
        )


def _save_alone(model: Any, target: Path, advice: str) -> None:
    write = functools.partial(_write, model, advice)
    with Transaction() as transaction:
        # Only a file that replaces another must survive a power cut.
        staged = transaction.stage(target, write, sync=os.path.lexists(target))
        rename(staged, target)


def _save_pair(model: Any, target: Path, location: str, folder: Folder) -> None:
    cls, name = type(model), target.parent / location
    kept = neighbours.extents_to_keep(model, target, location, folder)
    lean, weights = split(model, location, folder, kept)
    if not references.external_tensors(lean):
        folder.close()
        _save_alone(lean, target, _USE_RAW_DATA)
        return
    with Transaction() as transaction:
        # The model goes first, so that one too large is refused before the long write.
        write = functools.partial(_write, lean, _USE_RAW_DATA)
        staged_model = transaction.stage(target, write)
        # A new weights file is as private as the model that held its data.
        like = name if name.exists() else target
        staged_weights = transaction.stage(name, weights.write, like)
        # Windows cannot replace a file that is open.
        folder.close()
        _divert_old_model(transaction, cls, target, location)
        transaction.replace(staged_weights, name)
        transaction.replace(staged_model, target)


def _write(model: Any, advice: str, stream: Any) -> None:
    too_much = classes.runtime_module(type(model), "errors").LimitExceededError
    try:
        model.writeTo(stream)
    except too_much:
        if (size := model.getSerializedSize()) <= limits.MAX_SIZE:
            raise
        complaint = f"cannot save the model: {limits.too_large(size)}; {advice}"
        raise too_much(complaint) from None


def _require_replaceable(file: Path) -> None:
    if not file.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "no such folder", str(file.parent))
    if file.is_dir():
        raise IsADirectoryError(errno.EISDIR, "a folder is in the way", str(file))
    if file.exists() and not file.is_file():
        raise ValueError(f"{file} is not a regular file; open it, and pass the object")


def _is_model_file(file: Path, target: Path) -> bool:
    # Case is ignored, because some disks ignore it.
    return str(file).casefold() == str(real(target)).casefold()


def _weights_beside(target: Path, model: Any) -> list[Path]:
    """The weights files to lock.

    Until this model is on disk, another save cannot see that it uses those files.
    """
    names = sorted(set(map(references.location_of, references.external_tensors(model))))
    return [target.parent / n for n in names if Path(n).name == n][:_MAX_LOCKS]


def _checked(model: Any, target: Path, folder: Folder, check_weights: bool) -> Any:
    """The model as it is to be saved, whose references must all hold from `target`."""
    holds_weights = functools.cache(lambda file: _is_model_file(file, target))

    def check(tensor: Any) -> Any:
        if not references.needs_file(tensor):
            return references.with_own_data(tensor)
        extent = folder.find(tensor)
        if holds_weights(extent.file.path):
            raise ValueError(f"cannot save onto {target}: it holds the model's weights")
        return ownership.verified(tensor, extent, folder, check_weights)

    try:
        return references.rewrite_external(model, check)
    except FileNotFoundError as error:
        complaint = (
            f"{error.strerror}; to save to another folder, load the model with"
            " external_data=True"
        )
        raise FileNotFoundError(error.errno, complaint, error.filename) from None


def _location(
    model: Any, name: StrPath, target: Path, trusted: list[Path]
) -> tuple[str, Locations]:
    """The weights file's name as the model will spell it, and where names may lead."""
    if not isinstance(name, (str, os.PathLike)):
        raise TypeError(f"external_data is the name of the weights file, got {name!r}")
    if not hasattr(model.graph.toBuilder().addInitializerBuilder(), "addExternalData"):
        raise classes.lacks(type(model), "external data")
    location, home = Path(name).as_posix(), real(target.parent)
    path = target.parent / location
    try:
        # The caller chose the subfolder, so it may be a link to anywhere except a
        # folder above the model's, which would amount to '..'.
        place = real(path.parent)
        chosen = [] if home.is_relative_to(place) else [place / path.name]
        locations = Locations(home, [*trusted, *chosen])
        file = locations.resolve(location)
    except ValueError as error:
        raise ValueError(f"external_data: {error}") from None
    if _is_model_file(file, target):
        raise ValueError(f"external_data: {location!r} is the model file itself")
    _require_replaceable(path)
    if not any(map(place.is_relative_to, [home, *trusted])):
        warnings.warn(
            f"a link leads {location!r} out of the model's folder, so onnx and"
            " onnxruntime may refuse the model, and load needs"
            f" trusted_folder={str(place)!r}",
            stacklevel=5,
        )
    return location, locations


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
        old = read_model(target, cls, mapped=False)
    except DecodeError:
        return

    @functools.cache
    def second_name() -> str:
        return str(PurePosixPath(location).with_name(transaction.alias(file).name))

    def repoint(entry: Any) -> Any:
        return entry.toBuilder().setValue(second_name()).build()

    def divert(tensor: Any) -> Any:
        if not leads_to(target.parent / references.location_of(tensor), file):
            return tensor
        moved = references.change_location_entry(tensor, repoint)
        with contextlib.suppress(ValueError):
            return ownership.with_fingerprint(moved, ownership.fingerprint_of(tensor))
        return moved

    diverted = references.rewrite_external(old, divert)
    if diverted is not old:
        transaction.replace(transaction.stage(target, diverted.writeTo), target)
