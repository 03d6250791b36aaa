"""Gives the boxes and arrows of a containment diagram their places."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..model.types import TypeRef
from .containment import Holding, Part
from .layering import Layering, Route, arrange, neighbours

_PAGE_WIDTH = 1180
_CHARACTER = 7.3
"""The width of a letter in the style sheet's 12px monospace."""
_LINE_HEIGHT = 14
_PADDING = 14
_MARGIN = 22
_GAP = 14
_ROUNDS = 24


class Box(NamedTuple):
    ref: TypeRef
    lines: tuple[str, ...]
    x: int
    y: int
    width: int
    height: int


class Arrow(NamedTuple):
    holding: Holding
    source: int
    target: int
    path: str
    backward: bool


class Diagram(NamedTuple):
    width: int
    height: int
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


def draw(part: Part, label: Callable[[TypeRef], str]) -> Diagram:
    """From top to bottom if that fits the page, or else whichever way is narrower."""
    upright = _Drawing(part, label, sideways=False).diagram()
    if upright.width <= _PAGE_WIDTH:
        return upright
    sideways = _Drawing(part, label, sideways=True).diagram()
    return min(upright, sideways, key=lambda diagram: diagram.width)


class _Drawing:
    """Works in `across` a layer and `along` the arrows, which become x and y last."""

    def __init__(
        self, part: Part, label: Callable[[TypeRef], str], sideways: bool
    ) -> None:
        self._part = part
        self._sideways = sideways
        self._labels = [_lines(label(ref)) for ref in part.messages]
        numbers = {ref: number for number, ref in enumerate(part.messages)}
        self._edges = [(numbers[a], numbers[b]) for a, b, *_ in part.holdings]
        layering = arrange(len(numbers), tuple(e for e in self._edges if e[0] != e[1]))
        self._routes = layering.routes
        self._breadths: dict[int, float] = defaultdict(float)
        self._lengths: dict[int, float] = defaultdict(float)
        for number, lines in enumerate(self._labels):
            width = max(map(len, lines)) * _CHARACTER + _PADDING
            size = self._turned(width, len(lines) * _LINE_HEIGHT + _PADDING)
            self._breadths[number], self._lengths[number] = size
        self._across = _spread(layering, self._breadths)
        self._bands: dict[int, tuple[float, float]] = {}
        start: float = _MARGIN
        for layer in layering.layers:
            end = start + max(self._lengths[vertex] for vertex in layer)
            self._bands.update(dict.fromkeys(layer, (start, end)))
            start = end + (90 if sideways else 54)
        self._ports = self._place_ports()

    def _turned(self, across: float, along: float) -> tuple[int, int]:
        x, y = (along, across) if self._sideways else (across, along)
        return round(x), round(y)

    def diagram(self) -> Diagram:
        boxes = tuple(map(self._box, range(len(self._labels))))
        arrows = []
        for holding, edge in zip(self._part.holdings, self._edges, strict=True):
            route = self._routes.get(edge)
            path = self._path(route) if route else _loop(boxes[edge[0]])
            arrows.append(Arrow(holding, *edge, path, not route or route.backward))
        size = self._turned(
            max(at + self._breadths[v] / 2 for v, at in self._across.items()) + _MARGIN,
            max(end for _, end in self._bands.values()) + _MARGIN,
        )
        return Diagram(*size, boxes, tuple(arrows))

    def _box(self, vertex: int) -> Box:
        breadth, (start, end) = self._breadths[vertex], self._bands[vertex]
        return Box(
            self._part.messages[vertex],
            self._labels[vertex],
            *self._turned(self._across[vertex] - breadth / 2, start),
            *self._turned(breadth, end - start),
        )

    def _place_ports(self) -> dict[tuple[int, int, bool], float]:
        """Where the step from a vertex to a neighbour leaves it, so that none cross."""
        sides = defaultdict(set)
        for vertices, backward in self._routes.values():
            for upper, lower in itertools.pairwise(vertices):
                sides[upper, "out"].add((self._across[lower], backward, lower))
                sides[lower, "in"].add((self._across[upper], backward, upper))
        ports = {}
        for (vertex, _), steps in sides.items():
            pitch = min(self._breadths[vertex] / (len(steps) + 1), 22)
            for at, (_, backward, other) in enumerate(sorted(steps)):
                offset = (at - (len(steps) - 1) / 2) * pitch
                ports[vertex, other, backward] = self._across[vertex] + offset
        return ports

    def _path(self, route: Route) -> str:
        """A curve between each two layers, and a straight line through each."""
        curves = []
        for upper, lower in itertools.pairwise(route.vertices):
            a = self._ports[upper, lower, route.backward]
            b = self._ports[lower, upper, route.backward]
            start, end = self._bands[upper][1], self._bands[lower][0]
            # The straight ends give an arrowhead room, and its direction.
            first, last = start + 6, end - 6
            middle = (first + last) / 2
            curve = (
                (a, start),
                (a, first),
                (a, middle),
                (b, middle),
                (b, last),
                (b, end),
            )
            curves.append(["{},{}".format(*self._turned(*point)) for point in curve])
        if route.backward:
            curves = [curve[::-1] for curve in reversed(curves)]
        return "M" + "L".join("{}L{}C{} {} {}L{}".format(*curve) for curve in curves)


def _lines(label: str) -> tuple[str, ...]:
    """A nested name takes two lines, since a page is shorter of width than height."""
    outer, dot, name = label.rpartition(".")
    return (outer + dot, name) if outer else (name,)


def _loop(box: Box) -> str:
    """Around the top right corner."""
    return f"M{box.x + box.width},{box.y + 10}c18,0 16,-26 -2,-26q-10,0 -10,8v8"


def _spread(layering: Layering, breadths: Mapping[int, float]) -> dict[int, float]:
    """The centre of each vertex, as near to its neighbours' as its layer allows."""
    above, below = neighbours(layering.routes)
    fullest = max(sum(breadths[v] + _GAP for v in each) for each in layering.layers)
    room = max(fullest - _GAP, _PAGE_WIDTH - 2 * _MARGIN - 1)
    centres: dict[int, float] = defaultdict(lambda: room / 2)
    for _ in range(_ROUNDS):
        before = dict(centres)
        for layer in (*layering.layers, *reversed(layering.layers)):
            wishes = []
            for vertex in layer:
                # Long arrows pull harder on their own parts, which straightens them.
                pulls = [
                    (1 if breadths[vertex] or breadths[other] else 4, centres[other])
                    for other in above[vertex] + below[vertex] or [vertex]
                ]
                weight = sum(force for force, _ in pulls)
                wishes.append((sum(force * at for force, at in pulls) / weight, weight))
            packed = _packed(wishes, [breadths[vertex] for vertex in layer], room)
            centres.update(zip(layer, packed, strict=True))
        if centres == before:
            break
    least = min(at - breadths[vertex] / 2 for vertex, at in centres.items())
    return {vertex: round(at - least) + _MARGIN for vertex, at in centres.items()}


def _packed(
    wishes: Sequence[tuple[float, int]], breadths: Sequence[float], room: float
) -> list[float]:
    """The places nearest to the weighted wishes that keep the order and the gaps."""
    steps = ((a + b) / 2 + _GAP for a, b in itertools.pairwise(breadths))
    offsets = list(itertools.accumulate(steps, initial=0.0))
    # Vertices that would overlap join in a block, which moves to their mean wish.
    blocks: list[tuple[float, int, int]] = []
    for (wish, weight), offset in zip(wishes, offsets, strict=True):
        at, count = wish - offset, 1
        while blocks and blocks[-1][0] > at:
            other, more, members = blocks.pop()
            at = (at * weight + other * more) / (weight + more)
            weight, count = weight + more, count + members
        blocks.append((at, weight, count))
    low, high = breadths[0] / 2, room - offsets[-1] - breadths[-1] / 2
    starts = (min(max(at, low), high) for at, _, count in blocks for _ in range(count))
    return [at + offset for at, offset in zip(starts, offsets, strict=True)]
