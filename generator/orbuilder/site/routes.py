"""Finds the fields that hold each type, and the rpcs that carry it at any depth."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from ..model.nodes import Field, Method, Module
from ..model.types import TypeRef
from .entries import Entry

_Rpc = tuple[TypeRef, Method]
"""With its service."""


class Routes:
    def __init__(self, modules: Collection[Module], entries: Iterable[Entry]) -> None:
        self.fields: dict[TypeRef, list[tuple[TypeRef, Field]]] = defaultdict(list)
        """Each with its message."""
        self.rpcs: dict[TypeRef, dict[_Rpc, list[str]]] = defaultdict(dict)
        """Each with the shortest path from its request, its response or both."""
        self._held: dict[TypeRef, list[tuple[str, TypeRef]]] = defaultdict(list)
        for module in modules:
            for message in module.all_messages():
                for field in message.fields:
                    if (ref := field.shape.type.given).origin == "schema":
                        self.fields[ref].append((message.ref, field))
                        self._held[message.ref].append((field.attribute, ref))
            for each in module.all_extensions():
                step = f"[{each.full_name}]", each.shape.type.given
                self._held[each.extendee].append(step)
        pages = {(each.ref.module, each.full_name): each.ref for each in entries}
        for module in modules:
            for service in module.services:
                for method in service.methods:
                    rpc = pages[module.name, service.full_name], method
                    self._follow(rpc, method.request, "request")
                    self._follow(rpc, method.response, "response")

    def _follow(self, rpc: _Rpc, start: TypeRef, side: str) -> None:
        found, seen = [(start, side)], {start}
        for ref, path in found:
            self.rpcs[ref].setdefault(rpc, []).append(path)
            for name, held in self._held[ref]:
                if held not in seen:
                    seen.add(held)
                    found.append((held, f"{path}.{name}"))
