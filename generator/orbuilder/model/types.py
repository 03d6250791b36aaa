"""Python types as values, so that code can spell them and pages can link them."""

from __future__ import annotations

from typing import Literal, NamedTuple

EXTERN = "@"
"""Starts the name of another package's module, which is then absolute."""


class TypeRef(NamedTuple):
    origin: Literal["builtins", "typing", "runtime", "schema", "union", "constant"]
    name: str = ""
    """For a schema type, dotted within its module: `TypeProto.Tensor.Builder`."""
    module: str = ""
    args: tuple[TypeRef, ...] = ()

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def parent(self) -> TypeRef:
        """The class or module that it is declared in."""
        return TypeRef(self.origin, self.name.rpartition(".")[0], self.module)

    def child(self, name: str) -> TypeRef:
        return self._replace(name=f"{self.name}.{name}" if self.name else name)

    def __str__(self) -> str:
        if self.origin == "union":
            return " | ".join(map(str, self.args))
        if self.args:
            return f"{self.name}[{', '.join(map(str, self.args))}]"
        return self.name


class Parameter(NamedTuple):
    name: str
    type: TypeRef
    optional: bool = False


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    returns: TypeRef

    def __str__(self) -> str:
        listed = ", ".join(f"{each.name}: {each.type}" for each in self.parameters)
        return f"({listed}) -> {self.returns}"


def builtin(name: str, *args: TypeRef) -> TypeRef:
    return TypeRef("builtins", name, args=args)


def typing(name: str, *args: TypeRef) -> TypeRef:
    return TypeRef("typing", name, args=args)


def runtime(name: str, *args: TypeRef) -> TypeRef:
    return TypeRef("runtime", name, args=args)


def module(name: str) -> TypeRef:
    return TypeRef("schema", module=name)


def union(*args: TypeRef) -> TypeRef:
    members = (each.args if each.origin == "union" else (each,) for each in args)
    return TypeRef("union", args=sum(members, ()))


def literal(identifier: str) -> TypeRef:
    return typing("Literal", TypeRef("constant", f'"{identifier}"'))


NONE = TypeRef("constant", "None")
ANY = typing("Any")
BOOL = builtin("bool")
BYTES = builtin("bytes")
FLOAT = builtin("float")
INT = builtin("int")
STR = builtin("str")
VIEW = builtin("memoryview")
BUFFER = runtime("Buffer")
# These two admit NumPy's scalars.
INDEX = typing("SupportsIndex")
REAL = typing("SupportsFloat")
