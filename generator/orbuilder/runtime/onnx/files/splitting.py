"""Chooses the tensors whose data goes to the weights file, and moves it there."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, NamedTuple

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


class _Rule(NamedTuple):
    """What stays inside the model, however large."""

    place: Callable[[Any, list[str]], bool]
    """It is given a message, and the names that lead to a field of that."""
    tensor: Callable[[Any], bool]


_NOTHING: Final = _Rule(lambda *_: False, lambda _: False)


def split(
    model: Any, location: str, folder: Folder, kept: Sequence[Extent]
) -> tuple[Any, Weights]:
    """The model without its large tensors' data, and the file that holds that."""
    for rule in _rules(model):
        weights = Weights(folder, kept)
        lean = _move(model, location, folder, weights, rule)
        if lean.getSerializedSize() <= limits.MAX_SIZE:
            return lean, weights
    weights = Weights(folder, kept)
    return _move(model, location, folder, weights, _NOTHING), weights


def _rules(model: Any) -> Iterator[_Rule]:
    """What to keep in the model file. Each rule keeps less than the one before."""
    graphs = [model.graph, *getattr(model, "functions", ())]
    needed = {name for graph in graphs for name in _inferred_from(graph)}

    def is_needed_constant(holder: Any, route: list[str]) -> bool:
        if route[-1] != "attribute" or holder.op_type != "Constant":
            return False
        return not needed.isdisjoint(holder.output)

    def is_needed(tensor: Any) -> bool:
        return tensor.name in needed or _may_be_sizes(tensor)

    yield _Rule(lambda *at: is_needed_constant(*at) or _others_miss(*at), is_needed)
    yield _Rule(is_needed_constant, is_needed)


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


def _move(
    model: Any, location: str, folder: Folder, weights: Weights, rule: _Rule
) -> Any:
    def is_placed(tensor: Any) -> bool:
        reference = references.reference_of(tensor)
        # Without a length, `onnx` would read on into whatever is added to the file.
        return bool(reference.length) and is_file(reference.location)

    def find(tensor: Any) -> Extent:
        return ownership.find(tensor, folder, False, references.reference_of(tensor))

    def move_out(tensor: Any) -> Any:
        is_external = references.is_external(tensor)
        if is_external and is_placed(tensor):
            return tensor
        data: Data = find(tensor) if is_external else tensor.getRawDataView()
        length = length_of(data)
        # Data of the wrong size would be refused outside the model.
        fits = raw_size(tensor) in (None, length)
        if length < _SMALL or not fits or rule.tensor(tensor):
            return tensor
        offset, crc = weights.add(data)
        return references.with_reference(
            tensor, Reference(location, offset, length, crc)
        )

    def move_in(tensor: Any) -> Any:
        if is_placed(tensor):
            return tensor
        return references.with_data(tensor, folder.read(find(tensor)))

    def skips(holder: Any, path: walking.Path) -> bool:
        return rule.place(holder, [field.name for field, _ in walking.steps_of(path)])

    @functools.cache
    def is_file(name: str) -> bool:
        return folder.locations.resolve(name) == folder.locations.resolve(location)

    moved = references.rewrite_tensors(model, move_out, skips)
    return references.rewrite_external(moved, move_in)
