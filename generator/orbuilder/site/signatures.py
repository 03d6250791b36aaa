"""Turns a Python signature into a call, from the text of its annotations."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable, Iterable

from ..model import types
from ..model.types import TypeRef
from .entries import Argument, Call

Resolve = Callable[[str], TypeRef]
"""The type that a dotted name in an annotation stands for."""

_Parameter = inspect.Parameter
_STARS: dict[object, str] = {
    _Parameter.VAR_POSITIONAL: "*",
    _Parameter.VAR_KEYWORD: "**",
}


def call_of(
    parameters: Iterable[_Parameter],
    returns: object,
    resolve: Resolve,
    spell: Callable[[object], str] = repr,
) -> Call:
    """`spell` gives the text of a default."""
    arguments = []
    previous = None
    for each in parameters:
        if previous is each.POSITIONAL_ONLY and each.kind is not previous:
            arguments.append(Argument("/"))
        if each.kind is each.KEYWORD_ONLY and previous not in (each.kind, *_STARS):
            arguments.append(Argument("*"))
        default = "" if each.default is each.empty else spell(each.default)
        name = _STARS.get(each.kind, "") + each.name
        arguments.append(Argument(name, type_of(each.annotation, resolve), default))
        previous = each.kind
    if previous is _Parameter.POSITIONAL_ONLY:
        arguments.append(Argument("/"))
    return Call(tuple(arguments), type_of(returns, resolve))


def type_of(hint: object, resolve: Resolve) -> TypeRef:
    """From its text, which keeps the names of aliases and of types not imported."""
    if hint is _Parameter.empty:
        return types.ANY
    if isinstance(hint, ast.expr):
        return _converted(hint, resolve)
    if not isinstance(hint, str):
        # Without the modules' names, and the mark of a type variable.
        hint = re.sub(r"\b([a-z_]\w*\.)+|~", "", inspect.formatannotation(hint))
    return _converted(ast.parse(hint, mode="eval").body, resolve)


def _converted(node: ast.expr, resolve: Resolve) -> TypeRef:
    if isinstance(node, ast.BinOp):
        return types.union(*(_converted(n, resolve) for n in (node.left, node.right)))
    if isinstance(node, ast.List):
        return types.typing("", *(_converted(n, resolve) for n in node.elts))
    if isinstance(node, ast.Subscript):
        inner = node.slice
        args = inner.elts if isinstance(inner, ast.Tuple) else [inner]
        return _converted(node.value, resolve)._replace(
            args=tuple(_converted(n, resolve) for n in args)
        )
    if isinstance(node, ast.Name | ast.Attribute):
        return resolve(ast.unparse(node))
    return types.builtin(ast.unparse(node))
