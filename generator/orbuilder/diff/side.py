"""One of the two schemas: the model of its bindings, with the look-ups we need."""

from __future__ import annotations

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
        for module in self.package.modules:
            self.messages |= {each.ref: each for each in module.all_messages()}
            self.enums |= {each.ref: each for each in module.all_enums()}

    def with_imports(self, module: Module) -> list[Module]:
        """The module and all that it imports at any remove, in the package's order."""
        names = {module.name}
        for each in reversed(self.package.modules):
            if each.name in names:
                names.update(each.imports)
        return [each for each in self.package.modules if each.name in names]
