"""One of the two schemas: the model of its bindings, with the look-ups we need."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..model.build import build_package
from ..model.nodes import Enum, Message, Module
from ..model.types import TypeRef
from ..targets import schema_of
from .operands import Operand


class Side:
    def __init__(self, operand: Operand) -> None:
        self.operand = operand
        self.package = build_package([schema_of(operand.files)])
        self.modules = {module.name: module for module in self.package.modules}
        self.files = {file.name: file for file in operand.files}
        self.messages: dict[TypeRef, Message] = {}
        self.enums: dict[TypeRef, Enum] = {}
        self._reserved: dict[TypeRef, tuple[range, ...]] = {}
        for module in self.package.modules:
            self.messages |= {each.ref: each for each in module.all_messages()}
            self.enums |= {each.ref: each for each in module.all_enums()}
            ranges = dict(_reserved_in_enums(self.files[module.file]))
            self._reserved |= {e.ref: ranges[e.full_name] for e in module.all_enums()}

    def reserved(self, owner: Message | Enum) -> tuple[range, ...]:
        if isinstance(owner, Message):
            return owner.reserved_numbers
        return self._reserved[owner.ref]

    def with_imports(self, module: Module) -> list[Module]:
        """The module and all that it imports at any remove, in the package's order."""
        names = {module.name}
        for each in reversed(self.package.modules):
            if each.name in names:
                names.update(each.imports)
        return [each for each in self.package.modules if each.name in names]


def _reserved_in_enums(
    file: FileDescriptorProto,
) -> Iterator[tuple[str, tuple[range, ...]]]:
    scopes: list[tuple[str, Any]] = [(file.package and file.package + ".", file)]
    for prefix, scope in scopes:
        nested = scope.message_type if scope is file else scope.nested_type
        scopes += ((f"{prefix}{message.name}.", message) for message in nested)
        for enum in scope.enum_type:
            # Unlike a message's, an enum's ranges include their ends.
            ranges = (range(each.start, each.end + 1) for each in enum.reserved_range)
            yield prefix + enum.name, tuple(ranges)
