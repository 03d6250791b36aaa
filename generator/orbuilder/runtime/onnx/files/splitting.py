"""Chooses the tensors whose data goes to the weights file, and moves it there."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import Any, Final

from ... import limits
from ...ops import walking
from ..data_types import data_type_of, raw_size
from . import ownership, references
from .folder import Data, Extent, Folder, length_of
from .references import Reference
from .weights import Weights

_SMALL: Final = 1024
"""A tensor of fewer bytes stays in the model."""

_RARELY_SEARCHED: Final = frozenset(
    {
        "attribute_proto",
        "sparse_initializer",
        "sparse_tensor",
        "sparse_tensors",
        "tensors",
        "training_info",
    }
)

_READ_BY_INFERENCE: Final = {"OneHot": 0, "Split": 1, "SplitToSequence": 1}
"""The inputs of any length whose values shape inference needs, and looks for only in
the model file."""

_INT32_AND_INT64: Final = (6, 7)
_MAX_SIZE_LIST: Final = 64 * 1024
"""A list of integers below this many bytes stays too, since a function or a custom
operator may pass it to shape inference as sizes."""


def split(
    model: Any, location: str, folder: Folder, kept: Sequence[Extent]
) -> tuple[Any, Weights]:
    """The model without its large tensors' data, and the file that holds that."""
    graphs = [model.graph, *getattr(model, "functions", ())]
    needed = {name for graph in graphs for name in _inferred_from(graph)}
    # Each try keeps less inside the model than the one before, until that fits.
    for for_readers, for_inference in (True, needed), (False, needed), (False, None):
        weights = Weights(folder, kept)
        lean = _move(model, location, folder, weights, for_readers, for_inference)
        if lean.getSerializedSize() <= limits.MAX_SIZE:
            break
    return lean, weights


def _move(
    model: Any,
    location: str,
    folder: Folder,
    weights: Weights,
    for_readers: bool,
    needed: set[str] | None,
) -> Any:
    """`needed` names the inputs of shape inference. If it is None, even sizes move."""
    resolve = functools.cache(folder.resolve)

    def stays(holder: Any, path: walking.Path) -> bool:
        route = [field.name for field, _ in walking.steps_of(path)]
        if needed and route[-1] == "attribute" and holder.op_type == "Constant":
            return not needed.isdisjoint(holder.output)
        return for_readers and _others_miss(holder, route)

    def is_placed(reference: Reference) -> bool:
        # Without a length, `onnx` would read on into whatever is added to the file.
        return bool(reference.length) and resolve(reference[0]) == resolve(location)

    def move_out(tensor: Any) -> Any:
        if not references.is_external(tensor):
            data: Data = tensor.getRawDataView()
        elif is_placed(reference := references.reference_of(tensor)):
            return tensor
        else:
            data = ownership.find(tensor, reference, folder)
        length = length_of(data)
        # Data of the wrong size would be refused outside the model.
        if length < _SMALL or raw_size(tensor) not in (None, length):
            return tensor
        if needed is not None and (tensor.name in needed or _may_be_sizes(tensor)):
            return tensor
        offset, crc = weights.add(data)
        reference = Reference(location, offset, length, crc)
        return references.with_reference(tensor, reference)

    def move_in(tensor: Any) -> Any:
        if is_placed(reference := references.reference_of(tensor)):
            return tensor
        data = ownership.read(tensor, reference, folder, check=False)
        return references.with_data(tensor, data)

    moved = references.rewrite_tensors(model, move_out, stays)
    return references.rewrite_external(moved, move_in)


def _inferred_from(graph: Any) -> Iterator[str]:
    for node in graph.node:
        if (at := _READ_BY_INFERENCE.get(node.op_type)) is not None:
            yield from filter(None, node.input[at : at + 1])
        for attribute in node.attribute:
            if attribute.hasG():
                yield from _inferred_from(attribute.g)


def _may_be_sizes(tensor: Any) -> bool:
    is_list = data_type_of(tensor) in _INT32_AND_INT64 and tensor.getDimsCount() <= 1
    return is_list and (raw_size(tensor) or 0) < _MAX_SIZE_LIST


def _others_miss(holder: Any, route: list[str]) -> bool:
    """Whether `onnx` or onnxruntime may not load external data from there."""
    if route[-1] == "t":
        # A runtime reads a `Constant` as an initializer, and other attributes in place.
        return bool(holder.name != "value")
    if route[-1] == "initializer":
        return "functions" in route
    return route[-1] in _RARELY_SEARCHED
