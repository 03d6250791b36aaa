"""One of the two schemas: the model of its bindings, with the look-ups we need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor_pb2 import MethodOptions

from ..model.build import build_package
from ..model.nodes import Enum, Message, Method, Module
from ..model.types import TypeRef
from ..targets import schema_of
from .operands import Operand


class Side:
    def __init__(self, operand: Operand) -> None:
        self.operand = operand
        self.package = build_package([schema_of(operand.files)])
        self.modules = {module.name: module for module in self.package.modules}
        self.files = {file.name: file for file in operand.files}
        self.homes = {s.module: m for m in self.package.modules for s in m.services}
        """The module of each service's file, by the module of its stubs."""
        self.messages: dict[TypeRef, Message] = {}
        self.enums: dict[TypeRef, Enum] = {}
        for module in self.package.modules:
            self.messages |= {each.ref: each for each in module.all_messages()}
            self.enums |= {each.ref: each for each in module.all_enums()}
        # The model lacks these two, because they do not shape the bindings.
        self._reserved_names: dict[TypeRef, set[str]] = {}
        self._idempotency: dict[int, str] = {}
        for module in self.package.modules:
            protos = dict(_declared(module.package, self.files[module.file]))
            owners: list[Message | Enum] = [*module.all_messages(), *module.all_enums()]
            for owner in owners:
                self._reserved_names[owner.ref] = {
                    *protos[owner.full_name].reserved_name
                }
            for method in (each for s in module.services for each in s.methods):
                level = protos[method.full_name].options.idempotency_level
                self._idempotency[id(method)] = MethodOptions.IdempotencyLevel.Name(
                    level
                )
        self._aliases: dict[tuple[TypeRef, int], list[str]] = defaultdict(list)
        for enum in self.enums.values():
            for value in enum.values:
                self._aliases[enum.ref, value.number].append(value.name)

    def idempotency(self, method: Method) -> str:
        return self._idempotency[id(method)]

    def reserved_names(self, owner: Message | Enum) -> set[str]:
        return self._reserved_names[owner.ref]

    def reserving(self, owner: Message | Enum, name: str) -> str:
        """The statement that reserves a name, which editions write without quotes."""
        quoted = self.modules[owner.ref.module].syntax.startswith("proto")
        return f'reserved "{name}";' if quoted else f"reserved {name};"

    def names_of(self, enum: Enum, number: int) -> list[str]:
        return self._aliases[enum.ref, number]

    def with_imports(self, module: Module) -> list[Module]:
        """The module and all that it imports at any remove, in the package's order."""
        names = {module.name}
        for each in reversed(self.package.modules):
            if each.name in names:
                names.update(each.imports)
        return [each for each in self.package.modules if each.name in names]


def _declared(scope: str, proto: Any) -> Iterator[tuple[str, Any]]:
    for kind in ("message_type", "nested_type", "enum_type", "service", "method"):
        for each in getattr(proto, kind, ()):
            name = f"{scope}.{each.name}".lstrip(".")
            yield name, each
            yield from _declared(name, each)
