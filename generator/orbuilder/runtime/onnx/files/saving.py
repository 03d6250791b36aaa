"""Writes a model and its weights file, so that the two always belong together."""

from __future__ import annotations

import errno
import functools
import os
import warnings
from pathlib import Path, PurePosixPath
from typing import Any, Final

from ... import limits
from ...api import editing
from ...errors import LimitExceededError
from .. import classes
from ..hints import StrPath
from . import formats, locking, naming, neighbours, ownership, references
from .folder import Extent, Folder
from .locations import leads_to, path_of, real, resolve, trusting
from .references import Reference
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
    trusted_folder: StrPath | None,
    check_weights: bool,
) -> None:
    classes.require_message(model, "onnx.ModelProto")
    trusted = trusting(trusted_folder)
    if not isinstance(path, (str, os.PathLike)):
        formats.require_stream(path, "write")
        if external_data is not None:
            raise ValueError(
                "external_data needs the model's path, not a file object: the two files"
                " must be replaced together"
            )
        if home := path_of(path):
            with Folder(home, real(home.parent), trusted) as folder:
                named = naming.in_model(model)
                model, _ = _checked(model, named, folder, check_weights, None)
        else:
            model = references.rewrite_external(model, references.with_own_data)
        return _write(model, home, _USE_A_FILE, path)
    target, location = Path(path), None
    _require_replaceable(target)
    if external_data is None:
        named = naming.in_model(model)
        # Until this model is on disk, another save cannot see that it uses these.
        beside = {at.location for at in named if Path(at.location).name == at.location}
        locks = sorted(filter(None, beside))[:_MAX_LOCKS]
    else:
        location, trusted = _location(model, external_data, target, trusted)
        # With its data, this model may be too large to encode.
        hollow = references.rewrite_tensors(model, lambda t: t.replace(raw_data=None))
        named, locks = naming.in_model(hollow), [location]

    def write() -> None:
        with Folder(target, real(target.parent), trusted) as folder:
            checked, used = _checked(model, named, folder, check_weights, location)
            kept = neighbours.to_keep(target, location, used, folder)
            if location is None:
                _save_alone(checked, target, _USE_A_FILE)
            else:
                _save_pair(checked, target, location, folder, kept)

    locking.run_locked([target, *(target.parent / name for name in locks)], write)


def _save_alone(model: Any, target: Path, advice: str) -> None:
    write = functools.partial(_write, model, target, advice)
    with Transaction() as transaction:
        # Only a file that replaces another must survive a power cut.
        staged = transaction.stage(target, write, sync=os.path.lexists(target))
        rename(staged, target)


def _save_pair(
    model: Any, target: Path, location: str, folder: Folder, kept: list[Extent]
) -> None:
    name = target.parent / location
    lean, weights = split(model, location, folder, kept)
    if not weights.has_grown:
        return _save_alone(lean, target, _USE_RAW_DATA)
    with Transaction() as transaction:
        # The model goes first, so that one too large is refused before the long write.
        write = functools.partial(_write, lean, target, _USE_RAW_DATA)
        staged_model = transaction.stage(target, write)
        # A new weights file is as private as the model that held its data.
        like = name if name.exists() else target
        staged_weights = transaction.stage(name, weights.write, like)
        # Windows cannot replace a file that is open.
        folder.close()
        if name.exists() and not kept:
            _divert_old_model(transaction, target, location)
        transaction.replace(staged_weights, name)
        transaction.replace(staged_model, target)


def _write(model: Any, path: Path | None, advice: str, stream: Any) -> None:
    if path and formats.is_text(path):
        stream.write(formats.as_text(model, path))
        return
    try:
        model.writeTo(stream)
    except LimitExceededError:
        if (size := model.getSerializedSize()) <= limits.MAX_SIZE:
            raise
        complaint = f"cannot save the model: {limits.too_large(size)}; {advice}"
        raise LimitExceededError(complaint) from None


def _require_replaceable(file: Path) -> None:
    if not file.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "no such folder", str(file.parent))
    if file.is_dir():
        raise IsADirectoryError(errno.EISDIR, "a folder is in the way", str(file))
    if file.exists() and not file.is_file():
        raise ValueError(f"{file} is not a regular file; open it, and pass the object")


def _checked(
    model: Any, named: set[Reference], folder: Folder, check: bool, location: str | None
) -> tuple[Any, set[Reference]]:
    """The model as it is to be saved, and its references, which hold in `folder`."""
    used, hidden = set(), {each for each in named if each.is_external}

    def checked(tensor: Any) -> Any:
        hidden.discard(reference := references.reference_of(tensor))
        if not references.needs_file(tensor):
            return references.with_own_data(tensor)
        used.add(reference)
        extent, crc = ownership.find(tensor, reference, folder), reference.crc
        # Data that is copied gets a new CRC, so the old one has its last say here.
        whole = None if check and location in (None, reference.location) else extent
        if check:
            ownership.require_own(tensor, reference, extent, folder, whole)
        if crc is None or (check and reference.is_tied):
            return tensor
        if ownership.has_crc(extent, folder, crc, whole):
            return tensor
        # The tensor has taken other weights, which its CRC would refuse later.
        cleared = references.moved(bytes(tensor), reference._replace(crc=None))
        return type(tensor).parseFrom(cleared)

    try:
        saved = references.rewrite_external(model, checked) if named else model
        # Without unknown fields, the others lie in a value that holds a model's bytes.
        if hidden and next(editing.unknowns(model), None) is None:
            hidden.clear()
        for reference in hidden:
            extent = ownership.find(model, reference, folder)
            if check:
                ownership.require_own(model, reference, extent, folder, None)
    except FileNotFoundError as error:
        complaint = (
            f"{error.strerror}; to save to another folder, load the model with"
            " external_data=True, and with classes that have all its fields"
        )
        raise FileNotFoundError(error.errno, complaint, error.filename) from None
    return saved, used | hidden


def _location(
    model: Any, name: StrPath, target: Path, trusted: list[Path]
) -> tuple[str, list[Path]]:
    """The weights file's name as the model will spell it, and where links may lead."""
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
        file = resolve(location, home, trusted + chosen)
    except ValueError as error:
        raise ValueError(f"external_data: {error}") from None
    # Case is ignored, because some disks ignore it.
    if file.casefold() == str(real(target)).casefold():
        raise ValueError(f"external_data: {location!r} is the model file itself")
    _require_replaceable(path)
    if not any(map(place.is_relative_to, [home, *trusted])):
        warnings.warn(
            f"a link leads {location!r} out of the model's folder, so onnx and"
            " onnxruntime may refuse the model, and load needs"
            f" trusted_folder={str(place)!r}",
            stacklevel=5,
        )
    return location, trusted + chosen


def _divert_old_model(transaction: Transaction, target: Path, location: str) -> None:
    """Point the model at `target` at a second name of its weights file.

    Two files cannot be replaced in one step. But after this the weights file is not
    in use, so even a process that is killed leaves the old model or the new one.
    """
    file = target.parent / location
    second = str(PurePosixPath(location).with_name(transaction.alias(file).name))

    @functools.cache
    def divert(name: str) -> str:
        return second if leads_to(target.parent / name, file) else name

    old = naming.renamed(target.read_bytes(), divert)
    transaction.replace(transaction.stage(target, lambda to: to.write(old)), target)
