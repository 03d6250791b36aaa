"""Writes a call to each public function and method that a package has.

It starts at the modules, and goes on to the methods of whatever a call returns. What
an editor should show comes from the objects themselves, as Python sees them.
"""

import enum
import inspect
import re
import types
import typing
from collections import abc
from typing import Any, NamedTuple

import numpy

LITERALS = {
    bool: "True",
    bytes: 'b""',
    float: "0.0",
    int: "0",
    str: '""',
    typing.SupportsFloat: "0.0",
    typing.SupportsIndex: "0",
}
FILE = 'open("file", "r+b")'


class Call(NamedTuple):
    name: str
    callee: str
    """An expression that ends in the function's name."""
    arguments: str
    parameters: list[str]
    summaries: list[str]
    """The first lines of its docstrings: an overload's or its class's may be shown."""
    result: Any
    """The class of what it returns."""
    item: Any
    """The class of the items in that, if it is a list or an iterator."""
    form: tuple
    """Calls of one form differ only in the names of their message and field."""

    @property
    def code(self):
        return f"{self.callee}({self.arguments})"


class Value(NamedTuple):
    code: str
    cls: type
    variables: dict
    """What the type variables of its class stand for, by name."""


def public_names(cls):
    """Without what `int` and `list` pass on, which stubs may tell differently."""
    ours = [base for base in cls.__mro__ if "_runtime" in base.__module__]
    bases = cls.__mro__[: cls.__mro__.index(ours[-1]) + 1] if ours else cls.__mro__
    if issubclass(cls, (list, numpy.ndarray)):
        return {"count", "index"} if issubclass(cls, list) else {"dtype", "reshape"}
    names = {name for base in bases for name in vars(base) if name[0] != "_"}
    names -= set(getattr(cls, "__members__", ()))
    return names if ours else names & set(dir(cls))


def first_choice(hint):
    while typing.get_origin(hint) in (typing.Union, types.UnionType):
        hint = typing.get_args(hint)[0]
    return hint


def class_of(hint, variables):
    hint = first_choice(hint)
    if hint is typing.Self or isinstance(hint, typing.TypeVar):
        return variables.get(getattr(hint, "__name__", "Self"), Any)
    return typing.get_origin(hint) or hint


def runtime_bases(cls):
    return tuple(each for each in cls.__mro__ if "_runtime" in each.__module__)


def _form_of(function, cls, arguments):
    """What it does, what it takes, and the bases and depth of its class."""
    parameters = tuple(inspect.signature(function).parameters)
    if cls is None:
        return function, parameters
    if "_runtime" in function.__module__:
        return function, parameters, runtime_bases(cls)
    does = re.sub(r"`\w+`", "", (function.__doc__ or "").partition("\n")[0], count=1)
    return does, parameters, arguments.count("."), cls.__qualname__.count(".")


class Surface:
    def __init__(self, package, *modules):
        self._package = package.__name__
        self.imports = "".join(f"import {m.__name__}\n" for m in (package, *modules))
        self.calls = []
        self._seen = set()
        self._values = {}
        self._pending = []
        scopes = [*modules, package]
        members = [(m, name, getattr(m, name)) for m in scopes for name in m.__all__]
        classes = [
            each
            for module, name, member in members
            if inspect.isclass(member)
            for each in self._classes(f"{module.__name__}.{name}", member)
        ]
        self._messages = {
            c: code
            for code, c in classes
            if hasattr(c, "Builder") and hasattr(c, "parser")
        }
        self._extensions = [
            (
                f"{module.__name__}.{name}",
                eval(module.__annotations__[name], vars(module)),
            )
            for module, name, member in members
            if hasattr(member, "isRepeated") and not inspect.isclass(member)
        ]
        for code, hint in self._extensions:
            self._reach(code, hint, {})
        for code, cls in classes:
            self._add_class(code, cls)
        self._explore()
        for module, name, member in members:
            if inspect.isfunction(member):
                self._add(f"{module.__name__}.{name}", member, {})
        self._explore()

    def _classes(self, code, cls):
        yield code, cls
        for name, member in vars(cls).items():
            if inspect.isclass(member) and name[0] != "_":
                yield from self._classes(f"{code}.{name}", member)

    def _is_ours(self, thing):
        """Packages with equal runtimes share the copy that was imported first."""
        path = getattr(thing, "__module__", "").split(".")
        return path[0] == self._package or "_runtime" in path

    def _add_class(self, code, cls):
        if issubclass(cls, enum.Enum):
            if not cls.__members__:
                return
            self._reach(f"{code}.{next(iter(cls.__members__))}", cls, {})
        elif cls in self._messages or issubclass(cls, Exception):
            if self._is_ours(cls.__init__):
                self._add(code, cls.__init__, {"Self": cls}, made=cls)
        self._add_methods(Value(code, cls, {}), classmethod)

    def _explore(self):
        while self._pending:
            self._add_methods(self._pending.pop(0), types.FunctionType)

    def _add_methods(self, value, kind):
        cls = value.cls
        variables = value.variables | {"Self": cls}
        if hasattr(cls, "_layout"):
            variables["M"] = cls._layout.message
        # A method of the runtime is called once for each set of bases that it is in.
        family = runtime_bases(cls)
        for name in sorted(public_names(cls)):
            member = inspect.getattr_static(cls, name, None)
            function = getattr(member, "__func__", member)
            if isinstance(member, kind) and self._is_ours(function):
                is_shared = "_runtime" in function.__module__
                if (key := (function, is_shared and family)) in self._seen:
                    continue
                self._seen.add(key)
                self._add(f"{value.code}.{name}", function, variables)

    def _add(self, callee, function, known, made=None):
        for form in typing.get_overloads(function) or [function]:
            form = getattr(form, "__func__", form)
            hints, variables = typing.get_type_hints(form), dict(known)
            takes = map(typing.get_origin, hints.values())
            if not self._extensions and any(hasattr(t, "isRepeated") for t in takes):
                continue  # Only a schema with extensions can call it.
            listed = list(inspect.signature(form).parameters.values())
            listed = listed[1:] if "Self" in known else listed
            arguments = ", ".join(
                f"{each.name}=" * (each.kind is each.KEYWORD_ONLY)
                + self._argument(hints[each.name], variables)
                for each in listed
                if each.default is each.empty and each.kind is not each.VAR_KEYWORD
            )
            returned = first_choice(made or hints["return"])
            if form.__annotations__["return"] == "_np.Array":
                returned = numpy.ndarray  # The bindings do not import NumPy.
            elif form.__annotations__["return"] == "_np.DType | None":
                returned = numpy.dtype
            result, inner = class_of(returned, variables), typing.get_args(returned)
            has_items = inner and issubclass(result, (abc.Sequence, abc.Iterator))
            docs = (each.__doc__ for each in (form, function, made) if each)
            call = Call(
                form.__qualname__,
                callee,
                arguments,
                [each.name for each in listed],
                [doc.partition("\n")[0] for doc in docs if doc],
                result,
                class_of(inner[0], variables) if has_items else None,
                _form_of(form, known.get("Self"), arguments),
            )
            self.calls.append(call)
            self._reach(call.code, returned, variables)
            if has_items:
                self._reach(f"next(iter({call.code}))", inner[0], variables)

    def _reach(self, code, hint, variables):
        cls = class_of(hint, variables)
        if self._is_ours(cls) and cls not in self._values:
            names = (each.__name__ for each in getattr(cls, "__parameters__", ()))
            given = (class_of(each, variables) for each in typing.get_args(hint))
            self._values[cls] = Value(code, cls, dict(zip(names, given, strict=False)))
            self._pending.append(self._values[cls])

    def _argument(self, hint, variables):
        """Code of that type. It settles the type variables that it meets."""
        hint = first_choice(hint)
        origin, inner = typing.get_origin(hint), typing.get_args(hint)
        if origin is type:
            if (kind := first_choice(getattr(inner[0], "__bound__", None))) in LITERALS:
                return variables.setdefault(inner[0].__name__, kind).__name__
            return self._messages[self._message(first_choice(inner[0]), variables)]
        if hasattr(origin, "isRepeated"):
            for code, declared in self._extensions:
                if issubclass(typing.get_origin(declared), origin):
                    variables["T"] = typing.get_args(declared)[1]
                    return code
        if origin is abc.Callable:
            return "lambda each: each"
        if origin is not None:
            return "{}" if issubclass(origin, abc.Mapping) else "[]"
        hint = class_of(hint, variables) if hint.__name__ in variables else hint
        if hint in LITERALS:
            return LITERALS[hint]
        if hasattr(hint, "read") or hasattr(hint, "write"):
            return FILE
        if cls := self._message(hint, variables):
            return f"{self._messages[cls]}()"
        return self._values[hint].code if hint in self._values else "eval('')"

    def _message(self, hint, variables):
        """A generated class that fits the hint, if any does."""
        if isinstance(hint, typing.TypeVar):
            found = self._message(first_choice(hint.__bound__ or object), variables)
            default = next(iter(self._messages))
            return variables.setdefault(hint.__name__, found or default)
        if not inspect.isclass(hint):
            return None
        if getattr(hint, "_is_protocol", False):
            names = {name for name in dir(hint) if name[0] != "_"}
            fitting = (cls for cls in self._messages if names <= set(dir(cls)))
            name = hint.__name__.removesuffix("OrBuilder")
            ranked = sorted(fitting, key=lambda cls: not cls.__name__.startswith(name))
            return ranked[0] if names and ranked else None
        return next((cls for cls in self._messages if issubclass(cls, hint)), None)
