"""Describes a module of functions from its source, without running it."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterator

from ..model import types
from ..model.types import TypeRef
from .background import SourceModule
from .entries import Call, Entry, Member, plain_module
from .introspection import runtime_function
from .signatures import call_of, type_of

_Parameter = inspect.Parameter
_LONGEST_ALIAS = 60
"""A longer one keeps its name in signatures, and is spelt out once."""
_VARIABLE = "A type variable: this type, or the same in another flavour or release."


def source_entry(module: SourceModule) -> Entry:
    aliases: dict[str, Member] = {}
    scope = _Scope(module, module.name, aliases)
    forms = defaultdict(list)
    for node in scope.file.tree.body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            forms[node.name].append(node)
    functions = [
        Member(
            name,
            "function",
            tuple(map(scope.call, overloads or [function])),
            comment=ast.get_docstring(function) or "",
        )
        for name, (*overloads, function) in forms.items()
    ]
    functions += _borrowed(scope.file)
    comment = ast.get_docstring(scope.file.tree) or ""
    ref = plain_module(module.name)
    return Entry(
        ref, "module", comment=comment, members=(*functions, *aliases.values())
    )


def _borrowed(file: _File) -> Iterator[Member]:
    """The functions of the runtime that it offers under names of its own."""
    for node in file.tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Attribute(ast.Name(head), original)):
                path = ".".join(file.imports.get(head, ())).split(".")
                if path[0] == "_runtime" and not name.startswith("_"):
                    yield from runtime_function(path[1:], original, name)


class _File:
    """What one file imports and defines."""

    def __init__(self, name: str, text: str) -> None:
        self.tree = ast.parse(text)
        self.imports: dict[str, tuple[str, str]] = {}
        self.libraries: dict[str, str] = {}
        self.aliases: dict[str, ast.expr] = {}
        self.bounds: dict[str, ast.expr] = {}
        self.classes = set()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                parts = [*name.split(".")[: -node.level], *filter(None, [node.module])]
                for each in node.names:
                    self.imports[each.asname or each.name] = ".".join(parts), each.name
            elif isinstance(node, ast.Import):
                for each in node.names:
                    if each.name.partition(".")[0] not in sys.stdlib_module_names:
                        self.libraries[each.asname or each.name] = each.name
            elif isinstance(node, ast.AnnAssign) and node.value:
                if ast.unparse(node.annotation).endswith("TypeAlias"):
                    self.aliases[ast.unparse(node.target)] = node.value
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
                for keyword in node.value.keywords:
                    if keyword.arg == "bound":
                        self.bounds[ast.unparse(node.targets[0])] = keyword.value
            elif isinstance(node, ast.ClassDef):
                self.classes.add(node.name)


_read = functools.lru_cache(maxsize=16)(_File)


class _Scope:
    """The names of one file, with its private aliases and imports seen through."""

    def __init__(
        self, module: SourceModule, name: str, named: dict[str, Member]
    ) -> None:
        """It adds each alias and type variable that keeps its name to `named`."""
        self._module = module
        self._named = named
        self.file = _read(name, module.files[_path(name)])
        self._aliases = dict(self.file.aliases)

    def call(self, function: ast.FunctionDef) -> Call:
        returns = function.returns or _Parameter.empty
        return call_of(_parameters(function.args), returns, self._resolve, self._spell)

    def _spell(self, default: object) -> str:
        assert isinstance(default, ast.expr)
        return str(type_of(default, self._resolve))

    def _resolve(self, dotted: str) -> TypeRef:
        head, _, rest = dotted.partition(".")
        if head in self._aliases:
            return self._alias(head)
        if head in self.file.bounds:
            bound = type_of(self.file.bounds[head], self._resolve)
            return self._keep(head.lstrip("_"), bound, _VARIABLE)
        if head in self.file.imports:
            source, name = self.file.imports[head]
            if rest and _path(f"{source}.{name}") in self._module.files:
                source, name = f"{source}.{name}", rest
            if _path(source) in self._module.files:
                return _Scope(self._module, source, self._named)._resolve(name)
            if source.startswith("_runtime"):
                return types.runtime(rest or name)
            return types.module(source).child(name)
        if rest and head in self.file.libraries:
            return types.builtin(f"{self.file.libraries[head]}.{rest}")
        name = (rest if rest and head.startswith("_") else dotted).lstrip("_")
        if head in self.file.classes and name in self._module.stand_ins:
            return self._module.stand_ins[name]
        return types.builtin(name)

    def _alias(self, name: str) -> TypeRef:
        # Taken out meanwhile, since an alias may name itself.
        value = self._aliases.pop(name)
        found = type_of(value, self._resolve)
        self._aliases[name] = value
        if name.startswith("_") or len(str(found)) <= _LONGEST_ALIAS:
            return found
        return self._keep(name, found)

    def _keep(self, name: str, meaning: TypeRef, comment: str = "") -> TypeRef:
        self._named[name] = Member(name, "alias", type=meaning, comment=comment)
        return plain_module(self._module.name).child(name)


def _path(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _parameters(listed: ast.arguments) -> Iterator[_Parameter]:
    positional = [*listed.posonlyargs, *listed.args]
    defaults = dict(zip(listed.kwonlyargs, listed.kw_defaults, strict=True))
    defaults |= zip(positional[::-1], listed.defaults[::-1], strict=False)
    for kind, group in (
        (_Parameter.POSITIONAL_ONLY, listed.posonlyargs),
        (_Parameter.POSITIONAL_OR_KEYWORD, listed.args),
        (_Parameter.VAR_POSITIONAL, [listed.vararg]),
        (_Parameter.KEYWORD_ONLY, listed.kwonlyargs),
        (_Parameter.VAR_KEYWORD, [listed.kwarg]),
    ):
        for each in filter(None, group):
            default = defaults.get(each) or _Parameter.empty
            hint = each.annotation or _Parameter.empty
            yield _Parameter(each.arg, kind, default=default, annotation=hint)
