"""Walks two schemas side by side, and has each difference judged."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ..model.nodes import Enum, Extension, Message, Module, Service
from . import notes, numbering, redaction, services, surface
from .changes import Action, Change, Effect, Finding, Kind, Reason, merged
from .code import CodeJudge
from .json_format import JsonJudge
from .matching import Matching, pair_nested, pair_oneofs
from .modules import declared_names, is_well_known
from .operands import Operand
from .pairing import Pairing, by_name_then_number
from .renames import NameJudge
from .side import Side
from .surface import Member
from .wire import WireJudge

T = TypeVar("T")
Owner = TypeVar("Owner")
Declaration = Message | Enum | Extension

_OFFERS = "offers it, as with java_multiple_files"
_CLASH = Reason("its Python names change, as a clash with another name begins or ends")


def compare(old: Operand, new: Operand) -> list[Change]:
    return merged(_Comparison(Matching(Side(old), Side(new))).findings())


class _Comparison:
    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self._code = CodeJudge(matching)
        self._judges = WireJudge(matching), JsonJudge(matching)
        self._names = NameJudge(matching)
        modules = matching.modules
        self._paired_old = {old.name for old, _ in modules.pairs}
        self._old_names_of = {new.name: old.name for old, new in modules.pairs}
        self._old_names = {n for old, _ in modules if old for n in declared_names(old)}
        self._new_names = {n for _, new in modules if new for n in declared_names(new)}

    def findings(self) -> Iterator[Finding]:
        """A module that stays with one extern is that package's to change."""
        before, after = self._matching.old.operand, self._matching.new.operand
        borrowed = set()
        for old, new in self._matching.modules:
            was = before.borrowed.get(old.file) if old else None
            now = after.borrowed.get(new.file) if new else None
            name = _either(old, new).name
            if old and new and was and was != now and not is_well_known(old.file):
                text = f"is now taken from {now}" if now else "is now generated here"
                lost = Effect.lost(was)
                yield Finding("changed", "module", name, name, [Reason(text)], [lost])
            elif was or (now and not old):
                borrowed.add(name)
        yield from (each for each in self._all() if each.module not in borrowed)

    def _all(self) -> Iterator[Finding]:
        for modules in self._matching.modules:
            yield from self._module(*modules)
        for messages in self._matching.messages:
            if not self._is_of_lone_flavor(*messages):
                yield from self._type("message", *messages)
        for enums in self._matching.enums:
            if not self._is_of_lone_flavor(*enums):
                yield from self._type("enum", *enums)
        for extensions in self._matching.extensions:
            if not self._is_of_lone_flavor(*extensions):
                yield from self._extension(*extensions)
        for pair in self._matching.services:
            yield from self._service(*pair)

    def _is_of_lone_flavor(
        self,
        old: Declaration | None,
        new: Declaration | None,
    ) -> bool:
        """A flavour that only one side has neither adds nor removes a shared name."""
        if old and not new and old.ref.module not in self._paired_old:
            return old.full_name in self._new_names
        if new and not old and new.ref.module not in self._old_names_of:
            return new.full_name in self._old_names
        return False

    def _finding(
        self,
        kind: Kind,
        name: str,
        module: str,
        pair: tuple[object, object],
        reasons: Iterable[Reason],
        members: tuple[Iterable[Member], Iterable[Member]],
    ) -> Iterator[Finding]:
        old, new = pair
        action: Action = "changed" if old and new else "removed" if old else "added"
        listed = [*reasons, *notes.deprecation(old, new)]
        effects = self._code.effects(*members)
        if action != "changed" or listed or effects:
            if not listed and action == "changed":
                listed = [_CLASH]
            yield Finding(action, kind, name, module, listed, effects)

    def _module_of(
        self,
        old: Declaration | None,
        new: Declaration | None,
    ) -> str:
        """Under its old name, which is the one that existing code uses."""
        module = _either(old, new).ref.module
        return module if old else self._old_names_of.get(module, module)

    def _module(self, old: Module | None, new: Module | None) -> Iterator[Finding]:
        module, matching = _either(old, new), self._matching
        before, after = _both(surface.of_module, old, new)
        reasons = []
        if not (old and new):
            state = "no longer" if old else "now"
            reasons.append(Reason(f"{module.file} is {state} part of the schema"))
        elif matching.modules.is_renamed(old, new):
            reasons.append(Reason(f"renamed to {new.name}, made from {new.file}"))
        else:
            before = after = []
        for each in filter(None, (old, new) if before or after else ()):
            before += surface.exports(matching.old.package, each)
            after += surface.exports(matching.new.package, each)
        if old and new:
            reasons += notes.of_module(old, new)
        yield from self._finding(
            "module", module.name, module.name, (old, new), reasons, (before, after)
        )

    def _type(
        self, kind: Kind, old: Message | Enum | None, new: Message | Enum | None
    ) -> Iterator[Finding]:
        before, after = _both(surface.of_type, old, new)
        reasons: list[Reason] = []
        if old and new:
            if "." not in old.ref.name and self._has_moved(old, new):
                reasons.append(Reason(f"moves to module {new.ref.module}"))
                after = []
            was = list(surface.shortcuts(self._matching.old.package, old))
            now = list(surface.shortcuts(self._matching.new.package, new))
            if len(was) != len(now):
                state = "no longer" if len(was) > len(now) else "now"
                reasons.append(Reason(f"its folder's package {state} {_OFFERS}"))
            before += (*was, *surface.built_in(old))
            after += (*now, *surface.built_in(new))
            reasons += (r for judge in self._judges for r in judge.type(old, new))
            reasons += notes.of_type(old, new)
        elif isinstance(old, Message):
            reasons += self._names.removed(old)
        name, module = _either(old, new).full_name, self._module_of(old, new)
        yield from self._finding(
            kind, name, module, (old, new), reasons, (before, after)
        )
        if isinstance(old, Message) and isinstance(new, Message):
            yield from self._inside_message(old, new)
        if isinstance(old, Enum) and isinstance(new, Enum):
            yield from self._inside_enum(old, new)

    def _has_moved(self, old: Declaration, new: Declaration) -> bool:
        return self._old_names_of.get(new.ref.module) != old.ref.module

    def _inside_message(self, old: Message, new: Message) -> Iterator[Finding]:
        module = old.ref.module
        for fields in by_name_then_number(old.fields, new.fields):
            yield from self._finding(
                "field",
                _either(*fields).full_name,
                module,
                fields,
                (
                    *notes.declared(*fields),
                    *(r for j in self._judges for r in j.field((old, new), *fields)),
                    *redaction.changed(self._matching, *fields),
                ),
                _within(surface.of_field, (old, new), fields),
            )
        for oneofs in pair_oneofs(old, new):
            yield from self._finding(
                "oneof",
                _either(*oneofs).full_name,
                module,
                oneofs,
                notes.of_oneof(*oneofs),
                _within(surface.of_oneof, (old, new), oneofs),
            )
        for enums in pair_nested(old.enums, new.enums):
            yield from self._type("enum", *enums)
        for messages in pair_nested(old.messages, new.messages):
            yield from self._type("message", *messages)

    def _inside_enum(self, old: Enum, new: Enum) -> Iterator[Finding]:
        for values in by_name_then_number(old.values, new.values):
            yield from self._finding(
                "enum value",
                f"{old.full_name}.{_either(*values).name}",
                old.ref.module,
                values,
                (
                    *notes.declared(*values),
                    *(r for j in self._judges for r in j.value((old, new), *values)),
                ),
                _within(surface.of_value, (old, new), values),
            )

    def _extension(
        self, old: Extension | None, new: Extension | None
    ) -> Iterator[Finding]:
        reasons = list(notes.declared(old, new))
        before, after = _both(surface.of_extension, old, new)
        if old and new:
            if self._has_moved(old, new):
                reasons.append(Reason(f"moves to module {new.ref.module}"))
                after = []
            reasons += numbering.changed(old, new)
            if old.full_name != new.full_name:
                text = f"is now declared as {new.full_name}, which is its key in JSON"
                reasons.append(Reason(text, breaks_json=True))
            if self._matching.forward.get(old.extendee) != new.extendee:
                text = f"extends {new.extendee_name} in place of {old.extendee_name}"
                reasons.append(Reason(text, True, True))
            reasons += (r for j in self._judges for r in j.shape(old.shape, new.shape))
            reasons += redaction.changed(self._matching, old, new)
        yield from self._finding(
            "extension",
            _either(old, new).full_name,
            self._module_of(old, new),
            (old, new),
            reasons,
            (before, after),
        )

    def _service(self, old: Service | None, new: Service | None) -> Iterator[Finding]:
        matching, service = self._matching, _either(old, new)
        module = (matching.old if old else matching.new).homes[service.module].name
        if not old:
            module = self._old_names_of.get(module, module)
        reasons = list(services.of_service(old, new))
        members = _both(surface.of_service, old, new)
        if old and new:
            home = matching.new.homes[new.module].name
            if self._old_names_of.get(home) != module:
                reasons.append(Reason(f"moves to the file of module {home}"))
            if matching.keeps_stubs(old, new):
                members = [], []
        yield from self._finding(
            "service", service.full_name, module, (old, new), reasons, members
        )
        if old and new:
            for methods in Pairing(old.methods, new.methods).by(lambda m: m.name):
                yield from self._finding(
                    "method",
                    _either(*methods).full_name,
                    module,
                    methods,
                    (
                        *notes.declared(*methods),
                        *services.of_method(matching, self._judges, *methods),
                    ),
                    _within(surface.of_method, (old, new), methods),
                )


def _either(old: T | None, new: T | None) -> T:
    return next(each for each in (old, new) if each is not None)


def _both(
    members: Callable[[T], Iterable[Member]], old: T | None, new: T | None
) -> tuple[list[Member], list[Member]]:
    return list(members(old) if old else ()), list(members(new) if new else ())


def _within(
    members: Callable[[Owner, T], Iterable[Member]],
    owners: tuple[Owner, Owner],
    pair: tuple[T | None, T | None],
) -> tuple[Iterable[Member], Iterable[Member]]:
    old, new = pair
    return members(owners[0], old) if old else (), (
        members(owners[1], new) if new else ()
    )
