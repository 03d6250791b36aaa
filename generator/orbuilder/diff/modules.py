"""Decides which new module takes the place of each old one."""

from __future__ import annotations

from collections.abc import Sequence

from ..model.nodes import Module
from .pairing import Pairing
from .side import Side


class ModulePairing(Pairing[Module]):
    def __init__(self, old: Side, new: Side) -> None:
        self._sides = old, new
        old_main, new_main = _main(old, new), _main(new, old)
        if old_main and new_main and old_main.file != new_main.file:
            # A file that the other side imports is compared with that import.
            if old_main.file in new.files or new_main.file in old.files:
                old_main = new_main = None
        super().__init__(_compared(old, old_main), _compared(new, new_main))
        if old_main and new_main:
            self.join(old_main, new_main)
        self.by(
            lambda module: module.file.removeprefix(old.operand.prefix),
            lambda module: module.file.removeprefix(new.operand.prefix),
        )
        if old.operand.roles and new.operand.roles:
            self.by(
                lambda module: old.operand.roles[module.file],
                lambda module: new.operand.roles[module.file],
            )
        self._stand_ins = {module.name for module, _ in self.pairs}
        self.by(lambda module: module.name).by_overlap(declared_names)

    def is_renamed(self, old: Module, new: Module) -> bool:
        """Not if the names differ only because of where the user keeps the versions."""
        if old.name not in self._stand_ins or old.file == new.file:
            return old.name != new.name
        if _last(old.name, ".") == _last(new.name, "."):
            return False
        before, after = (
            side.files[module.file].options.java_outer_classname
            for side, module in zip(self._sides, (old, new), strict=True)
        )
        return before != after or _last(old.file, "/") == _last(new.file, "/")


def declared_names(module: Module) -> list[str]:
    groups = module.messages, module.enums, module.extensions, module.services
    return [each.full_name for group in groups for each in group]


def is_well_known(file: str) -> bool:
    return file.startswith("google/protobuf/")


def _main(side: Side, other: Side) -> Module | None:
    """The single file that the user named, or else the one most like the other's."""
    modules = side.package.modules
    if side.operand.main:
        return next(each for each in modules if each.file == side.operand.main)
    named = _main(other, side) if other.operand.main else None
    if named is None:
        return None
    names = set(declared_names(named))

    def likeness(module: Module) -> tuple[bool, bool, int]:
        return (
            module.file == named.file,
            _last(module.file, "/") == _last(named.file, "/"),
            len(names.intersection(declared_names(module))),
        )

    best = max(
        modules, key=lambda m: (likeness(m), m.syntax == named.syntax, -len(m.file))
    )
    return best if any(likeness(best)) else None


def _compared(side: Side, main: Module | None) -> Sequence[Module]:
    """Against a single file, a release's other flavours have not been removed."""
    if main and side.operand.is_release:
        return side.with_imports(main)
    return side.package.modules


def _last(name: str, separator: str) -> str:
    return name.rpartition(separator)[2]
