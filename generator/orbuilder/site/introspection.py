"""Reads the members of the runtime's classes, so the site keeps no list of them."""

from __future__ import annotations

import ast
import functools
import inspect
import typing
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .. import runtime
from ..model import types
from ..model.types import TypeRef
from .entries import Ancestor, Argument, Call, Entry, Member, substituted


def runtime_entries(names: Iterable[str]) -> list[Entry]:
    """Those classes, with their public bases and nested classes."""
    found: dict[str, Entry] = {}
    pending = [getattr(runtime, name) for name in names]
    while pending:
        cls = pending.pop()
        if _is_documented(cls) and cls.__qualname__ not in found:
            found[cls.__qualname__] = _entry(cls)
            pending += (*cls.__bases__, *filter(inspect.isclass, vars(cls).values()))
    return [found[name] for name in sorted(found)]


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


def _entry(cls: type) -> Entry:
    members = _members(cls)
    return Entry(
        types.runtime(cls.__qualname__),
        "class",
        comment=inspect.cleandoc(cls.__doc__ or ""),
        bases=tuple(_ref(base) for base in cls.__bases__ if _is_shown(base)),
        ancestors=_inherit(types.typing("Self"), cls.__mro__[1:], (), members),
        members=members,
    )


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
    for name, hint in inspect.get_annotations(cls).items():
        if not name.startswith("_"):
            text = getattr(hint, "__forward_arg__", hint)
            yield Member(name, "property", type=_annotation(text, cls))
    for name, value in vars(cls).items():
        function = getattr(value, "__func__", value)
        if not name.startswith("_") and inspect.isfunction(function):
            forms = typing.get_overloads(function) or [function]
            yield Member(
                name,
                "method" if function is value else "classmethod",
                tuple(_call(form, cls) for form in forms),
                comment=inspect.cleandoc(function.__doc__ or ""),
            )


def _call(form: Callable[..., Any], cls: type) -> Call:
    signature = inspect.signature(getattr(form, "__func__", form))
    arguments = []
    receiver, *parameters = signature.parameters.values()
    previous = receiver.kind
    for each in parameters:
        if previous is each.POSITIONAL_ONLY and each.kind is not previous:
            arguments.append(Argument("/"))
        if each.kind is each.KEYWORD_ONLY and each.kind is not previous:
            arguments.append(Argument("*"))
        default = "" if each.default is each.empty else repr(each.default)
        arguments.append(
            Argument(each.name, _annotation(each.annotation, cls), default)
        )
        previous = each.kind
    if parameters and previous is receiver.POSITIONAL_ONLY:
        arguments.append(Argument("/"))
    return Call(tuple(arguments), _annotation(signature.return_annotation, cls))


def _annotation(hint: object, cls: type) -> TypeRef:
    """From its text, which keeps the names of aliases and of types not imported."""
    if not isinstance(hint, str):
        hint = inspect.formatannotation(hint).replace("collections.abc.", "")
        hint = hint.replace(f"{cls.__module__}.", "")

    def convert(node: ast.expr) -> TypeRef:
        if isinstance(node, ast.BinOp):
            return types.union(convert(node.left), convert(node.right))
        if isinstance(node, ast.Subscript):
            inner = node.slice
            args = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            return convert(node.value)._replace(args=tuple(map(convert, args)))
        name = ast.unparse(node)
        nested = vars(cls).get(name)
        return types.runtime(nested.__qualname__ if inspect.isclass(nested) else name)

    return convert(ast.parse(hint, mode="eval").body)
