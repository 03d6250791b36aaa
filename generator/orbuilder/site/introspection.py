"""Reads the runtime's classes and functions, so the site keeps no list of them."""

from __future__ import annotations

import functools
import importlib
import inspect
import typing
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from .. import runtime
from ..model import types
from ..model.types import TypeRef
from .entries import ROOT, Ancestor, Entry, Member, substituted
from .signatures import Resolve, call_of, type_of


def root_entry(exports: Iterable[tuple[str, str]]) -> Entry:
    """The package itself, with the functions among its exports."""
    functions = (
        _function(alias, getattr(runtime, name), types.runtime)
        for name, alias in exports
        if not inspect.isclass(getattr(runtime, name))
    )
    return Entry(ROOT, "module", members=tuple(functions))


def exported_classes(exports: Iterable[tuple[str, str]]) -> list[tuple[str, TypeRef]]:
    """Each with the name that the package offers it under."""
    found = ((alias, getattr(runtime, name)) for name, alias in exports)
    return [(alias, _ref(cls)) for alias, cls in found if inspect.isclass(cls)]


def runtime_entries(names: Iterable[str]) -> list[Entry]:
    """Those classes, with their bases, nested classes and the classes they name."""
    found: dict[str, Entry] = {}
    pending = [getattr(runtime, name, None) for name in names]
    while pending:
        cls = pending.pop()
        if not inspect.isclass(cls) or not _is_documented(cls):
            continue
        if cls.__qualname__ not in found:
            entry = found[cls.__qualname__] = _entry(cls)
            pending += (*cls.__bases__, *vars(cls).values())
            pending += (getattr(runtime, n, None) for n in runtime_names([entry]))
    return [found[name] for name in sorted(found)]


def runtime_names(entries: Sequence[Entry]) -> set[str]:
    """Those that the entries' bases and signatures use."""
    members = {member for entry in entries for member, _ in entry.all_members()}
    refs = {ref for member in members for ref in member.types()}
    refs.update(base for entry in entries for base in entry.bases)
    return {ref.name for ref in refs if ref.origin == "runtime"}


def ancestors(
    heir: TypeRef, bases: Iterable[TypeRef], own: Iterable[Member] = ()
) -> tuple[Ancestor, ...]:
    """What a generated class gets from its runtime bases, in its own types."""
    bases = list(bases)
    arguments = next((base.args for base in bases if base.args), ())
    lineage = [cls for base in bases for cls in getattr(runtime, base.name).__mro__]
    # A base that two lines share comes after both.
    order = reversed(dict.fromkeys(reversed(lineage)))
    return _inherit(heir, order, arguments, own)


def runtime_method(class_name: str, name: str) -> Member:
    return next(m for m in _members(getattr(runtime, class_name)) if m.name == name)


def runtime_function(path: Iterable[str], name: str, alias: str) -> Iterator[Member]:
    """What has that name in that module of the runtime, if it is a function."""
    module = importlib.import_module(".".join([runtime.__name__, *path]))
    if inspect.isfunction(found := getattr(module, name, None)):
        yield _function(alias, found, types.runtime)


def _entry(cls: type) -> Entry:
    members = _members(cls)
    return Entry(
        types.runtime(cls.__qualname__),
        "class",
        comment=inspect.cleandoc(cls.__doc__ or ""),
        bases=tuple(map(_ref, dict.fromkeys(_shown_bases(cls)))),
        ancestors=_inherit(types.typing("Self"), cls.__mro__[1:], (), members),
        members=members,
    )


def _shown_bases(cls: type) -> Iterator[type]:
    """A mixin of ours gives way to its own bases."""
    for base in cls.__bases__:
        if _is_shown(base):
            yield base
        elif _is_ours(base):
            yield from _shown_bases(base)


def _inherit(
    heir: TypeRef,
    order: Iterable[type],
    arguments: tuple[TypeRef, ...],
    own: Iterable[Member],
) -> tuple[Ancestor, ...]:
    seen = {member.name for member in own}
    found = []
    for cls in filter(_is_shown, order):
        variables = [each.__name__ for each in getattr(cls, "__parameters__", ())]
        names = {"Self": heir} | dict(zip(variables, arguments, strict=False))
        members = [m for m in _members(cls) if m.name not in seen]
        seen.update(member.name for member in members)
        ref = _ref(cls)._replace(args=arguments if variables else ())
        found.append(Ancestor(ref, tuple(substituted(m, names) for m in members)))
    return tuple(found)


def _ref(cls: type) -> TypeRef:
    return (types.runtime if _is_ours(cls) else types.builtin)(cls.__qualname__)


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith(runtime.__name__)


def _is_documented(cls: type) -> bool:
    """Any other class of ours is a mixin, whose members pass for its heir's."""
    is_nested = "." in cls.__qualname__
    is_offered = cls.__name__ in runtime.__all__
    return _is_ours(cls) and (is_offered or is_nested)


@functools.cache
def _is_shown(cls: type) -> bool:
    familiar = cls.__name__ in ("IntEnum", "int", "tuple") or issubclass(cls, Exception)
    return _is_documented(cls) or familiar


@functools.cache
def _members(cls: type) -> tuple[Member, ...]:
    """The public members that it declares or gets from a mixin, by name."""
    if not _is_ours(cls):
        return ()
    found: dict[str, Member] = {}
    for base in reversed(cls.__bases__):
        if not _is_documented(base):
            found |= {member.name: member for member in _members(base)}
    found |= {member.name: member for member in _declared(cls)}
    return tuple(found[name] for name in sorted(found) if not name.startswith("_"))


def _declared(cls: type) -> Iterator[Member]:
    def resolve(name: str) -> TypeRef:
        nested = vars(cls).get(name)
        return types.runtime(nested.__qualname__ if inspect.isclass(nested) else name)

    for name, hint in inspect.get_annotations(cls).items():
        if not name.startswith("_"):
            text = getattr(hint, "__forward_arg__", hint)
            yield Member(name, "property", type=type_of(text, resolve))
    for name, value in vars(cls).items():
        function = getattr(value, "__func__", getattr(value, "fget", value))
        if not name.startswith("_") and inspect.isfunction(function):
            receivers = 0 if isinstance(value, staticmethod) else 1
            member = _function(name, function, resolve, receivers)
            if isinstance(value, property):
                returned = member.calls[0].returns
                if returned.name != "NoReturn":  # As a list's `append` only refuses.
                    yield member._replace(kind="property", calls=(), type=returned)
            else:
                kind: Any = "method" if function is value else "classmethod"
                yield member._replace(kind=kind)


def _function(
    name: str, function: Callable[..., Any], resolve: Resolve, receivers: int = 0
) -> Member:
    calls = []
    for form in typing.get_overloads(function) or [function]:
        signature = inspect.signature(getattr(form, "__func__", form))
        parameters = list(signature.parameters.values())[receivers:]
        calls.append(call_of(parameters, signature.return_annotation, resolve))
    comment = inspect.cleandoc(function.__doc__ or "")
    reason = getattr(function, "__deprecated__", "")
    return Member(name, "function", tuple(calls), comment=comment, deprecation=reason)
