"""Decides which new type, oneof, extension or service each old one has become."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from ..model import types
from ..model.nodes import Enum, Extension, Message, Oneof, Service
from ..model.types import TypeRef
from . import surface
from .modules import ModulePairing
from .pairing import Pairing
from .side import Side

Declaration = TypeVar("Declaration", Message, Enum, Extension)


def pair_oneofs(old: Message, new: Message) -> Pairing[Oneof]:
    pairing = Pairing(old.oneofs, new.oneofs).by(lambda oneof: oneof.name)
    return pairing.by_overlap(lambda oneof: [field.number for field in oneof.fields])


class Matching:
    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self.modules = ModulePairing(old, new)
        self._partners = {before.name: after for before, after in self.modules.pairs}
        self.forward = {
            types.module(a.name): types.module(b.name) for a, b in self.modules.pairs
        }
        """Each old module, class and extension that lives on, and what it is now."""
        olds = [module for module, _ in self.modules if module]
        news = [module for _, module in self.modules if module]
        self.messages = self._pair(
            (each for module in olds for each in module.messages),
            (each for module in news for each in module.messages),
        )
        self.enums = self._pair(
            (each for module in olds for each in module.enums),
            (each for module in news for each in module.enums),
        )
        self._record(self.messages, self.enums)
        self.extensions = self._pair(
            (each for module in olds for each in module.all_extensions()),
            (each for module in news for each in module.all_extensions()),
        ).by(
            lambda each: (self.forward.get(each.extendee), each.number),
            lambda each: (each.extendee, each.number),
        )
        self.forward |= {a.ref: b.ref for a, b in self.extensions.pairs}
        self.services = (
            Pairing(
                (each for module in olds for each in module.services),
                (each for module in news for each in module.services),
            )
            .by(self._old_service_place, lambda s: (new.homes[s.module].name, s.name))
            .by(lambda each: each.full_name)
        )
        for before, after in self.services.pairs:
            was, now = surface.servicer(before), surface.servicer(after)
            self.forward |= {was: now, was.parent: now.parent}
        self.backward = {after: before for before, after in self.forward.items()}

    def _old_service_place(self, service: Service) -> tuple[str, str] | None:
        partner = self._partners.get(self.old.homes[service.module].name)
        return (partner.name, service.name) if partner else None

    def keeps_stubs(self, old: Service, new: Service) -> bool:
        """Under their name, and in the folder that their file's module now has."""
        home = self.old.homes[old.module]
        folder = self._partners.get(home.name, home).name.rpartition(".")[0]
        return new.module == f"{folder}.{old.module.rpartition('.')[2]}".lstrip(".")

    def _pair(
        self, old: Iterable[Declaration], new: Iterable[Declaration]
    ) -> Pairing[Declaration]:
        """Within a module first, whatever its package. What is left may have moved."""

        def old_place(each: Declaration) -> tuple[str, str] | None:
            partner = self._partners.get(each.ref.module)
            return (partner.name, _local_name(each, self.old)) if partner else None

        pairing = Pairing(old, new).by(
            old_place, lambda each: (each.ref.module, _local_name(each, self.new))
        )
        arrivals = defaultdict(list)
        for each in pairing.added:
            arrivals[each.full_name].append(each)
        # A flavour that lives on has the first claim.
        for each in sorted(pairing.removed, key=lambda each: old_place(each) is None):
            if candidates := arrivals[each.full_name]:
                ranks = [self._nearness(each.ref, other.ref) for other in candidates]
                pairing.join(each, candidates.pop(ranks.index(max(ranks))))
        return pairing

    def _nearness(self, old: TypeRef, new: TypeRef) -> tuple[bool, bool, bool]:
        """Of several flavours, a type moves to the one that its old file goes with."""
        source, target = self.old.modules[old.module], self.new.modules[new.module]
        home = self._partners.get(old.module)
        return (
            home is not None and any(m is target for m in self.new.with_imports(home)),
            any(module is home for module in self.new.with_imports(target)),
            source.syntax == target.syntax,
        )

    def _record(self, messages: Pairing[Message], enums: Pairing[Enum]) -> None:
        self.forward |= {old.ref: new.ref for old, new in enums.pairs}
        for old, new in messages.pairs:
            self.forward |= {
                old.ref: new.ref,
                old.builder: new.builder,
                old.reader: new.reader,
            }
            for before, after in pair_oneofs(old, new).pairs:
                self.forward[before.cases.ref] = after.cases.ref
            self._record(
                pair_nested(old.messages, new.messages),
                pair_nested(old.enums, new.enums),
            )


def pair_nested(
    old: Iterable[Declaration], new: Iterable[Declaration]
) -> Pairing[Declaration]:
    return Pairing(old, new).by(lambda each: each.full_name.rpartition(".")[2])


def _local_name(declaration: Message | Enum | Extension, side: Side) -> str:
    package = side.modules[declaration.ref.module].package
    return declaration.full_name.removeprefix(package + ".")
