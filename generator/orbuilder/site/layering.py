"""Arranges a directed graph in layers, with few crossings. It knows no geometry."""

from __future__ import annotations

import functools
import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Edge = tuple[int, int]

_STARTS = 6
_SWEEPS = 6


class Route(NamedTuple):
    vertices: tuple[int, ...]
    """One in each layer that it touches, from the upper end to the lower."""
    backward: bool
    """It closes a cycle, so it points from the lower end to the upper."""


class Layering(NamedTuple):
    layers: tuple[tuple[int, ...], ...]
    """A vertex beyond the graph's own is a place where routes pass through."""
    routes: Mapping[Edge, Route]


@functools.lru_cache(maxsize=32)
def arrange(count: int, edges: tuple[Edge, ...]) -> Layering:
    """Vertices are numbered from 0, outermost first. No edge may be a loop."""
    order = _top_down(count, edges)
    downward = {
        (u, v): (u, v) if order.index(u) < order.index(v) else (v, u) for u, v in edges
    }
    depths = _depths(order, list(downward.values()))
    # Edges to one target share their way, which is what keeps a busy graph legible.
    passes: dict[tuple[int, bool, int], int] = {}
    routes = {}
    for edge, (upper, lower) in downward.items():
        backward = upper != edge[0]
        between = []
        for depth in range(depths[upper] + 1, depths[lower]):
            vertex = passes.setdefault((edge[1], backward, depth), count + len(passes))
            depths[vertex] = depth
            between.append(vertex)
        routes[edge] = Route((upper, *between, lower), backward)
    layers: list[list[int]] = [[] for _ in range(max(depths.values()) + 1)]
    for vertex, depth in sorted(depths.items()):
        layers[depth].append(vertex)
    return Layering(_Untangler(routes).best(layers), routes)


def neighbours(
    routes: Mapping[Edge, Route],
) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    """What each vertex is joined to in the layer above, and in the layer below."""
    above, below = defaultdict(list), defaultdict(list)
    steps = {step for r in routes.values() for step in itertools.pairwise(r.vertices)}
    for upper, lower in sorted(steps):
        above[lower].append(upper)
        below[upper].append(lower)
    return above, below


def _top_down(count: int, edges: Sequence[Edge]) -> list[int]:
    """An order that only the edges which close a cycle run against."""
    seen, finished = set(), []

    def visit(vertex: int) -> None:
        if vertex not in seen:
            seen.add(vertex)
            for source, target in edges:
                if source == vertex:
                    visit(target)
            finished.append(vertex)

    for vertex in range(count):
        visit(vertex)
    return finished[::-1]


def _depths(order: Sequence[int], edges: Sequence[Edge]) -> dict[int, int]:
    depths: dict[int, int] = {}
    for vertex in order:
        depths[vertex] = max(
            (depths[u] + 1 for u, v in edges if v == vertex), default=0
        )
    # A vertex sinks towards its children where that shortens more edges than not.
    for vertex in reversed(order):
        children = [depths[v] for u, v in edges if u == vertex]
        if len(children) > sum(v == vertex for _, v in edges):
            depths[vertex] = min(children) - 1
    return depths


class _Untangler:
    """Orders each layer by its neighbours' places, then swaps what still crosses."""

    def __init__(self, routes: Mapping[Edge, Route]) -> None:
        self._above, self._below = neighbours(routes)
        self._places: dict[int, int] = {}

    def best(self, layers: Sequence[list[int]]) -> tuple[tuple[int, ...], ...]:
        tried = []
        for start in range(_STARTS):
            turns = [start * (at + 1) % len(each) for at, each in enumerate(layers)]
            trial = [each[n:] + each[:n] for each, n in zip(layers, turns, strict=True)]
            for layer in trial:
                self._note(layer)
            for sweep in range(_SWEEPS):
                self._sweep(trial, downward=sweep % 2 == 0)
                tried.append((self._crossings(trial), tuple(map(tuple, trial))))
                if tried[-1][0] == 0:
                    return tried[-1][1]
        return min(tried)[1]

    def _note(self, layer: Sequence[int]) -> None:
        self._places.update((vertex, at) for at, vertex in enumerate(layer))

    def _sweep(self, layers: list[list[int]], downward: bool) -> None:
        side = self._above if downward else self._below

        def mean(vertex: int) -> float:
            places = [self._places[each] for each in side[vertex] or [vertex]]
            return sum(places) / len(places)

        for layer in layers if downward else reversed(layers):
            layer.sort(key=mean)
            self._note(layer)
        for layer in layers * 2:
            for at in range(len(layer) - 1):
                left, right = layer[at : at + 2]
                if self._cost(right, left) < self._cost(left, right):
                    layer[at : at + 2] = right, left
                    self._places[right], self._places[left] = at, at + 1

    def _cost(self, left: int, right: int) -> int:
        places = self._places
        return sum(
            places[a] > places[b]
            for side in (self._above, self._below)
            for a in side[left]
            for b in side[right]
        )

    def _crossings(self, layers: Sequence[Sequence[int]]) -> int:
        total = 0
        for layer in layers:
            ends = [sorted(self._places[v] for v in self._below[u]) for u in layer]
            flat = itertools.chain.from_iterable(ends)
            total += sum(a > b for a, b in itertools.combinations(flat, 2))
        return total
