"""The names that generated scopes need for themselves."""

import functools

from .. import runtime
from .types import TypeRef

GLOBALS = frozenset({"_FILE", "_builtins", "_rt", "_self", "_t", "_this"})
"""What any line of a generated module may use, so that no scope may hide it."""

MODULE = GLOBALS | {"annotations", "getDescriptor", "registerAllExtensions"}

PACKAGE = frozenset({"_builtins", "_importlib", "_index", "_runtime", "_t", "helpers"})

EXPORTS = (
    "Builder",
    "Extension",
    "ExtensionRegistry",
    "ExtensionRegistryLite",
    "InvalidProtocolBufferException",
    "LimitExceededError",
    "Message",
    "MessageOrBuilder",
    "Parser",
    "ProtocolMessageEnum",
    "RepeatedExtension",
    "UninitializedMessageException",
    "UnknownFieldSet",
)

# Listed, not looked up, so that output does not depend on the version of Python.
_INT_ENUM = frozenset(
    "as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag"
    " is_integer mro name numerator real to_bytes value".split()
)


@functools.cache
def inherited(class_name: str) -> frozenset[str]:
    """The members that a runtime class and its runtime bases declare."""
    names: set[str] = set()
    for base in getattr(runtime, class_name).__mro__:
        if base.__module__.startswith(runtime.__name__):
            names.update(vars(base), getattr(base, "__annotations__", ()))
    return frozenset(name for name in names if not name.endswith("_") or name == "is_")


def in_message(bases: tuple[TypeRef, ...]) -> frozenset[str]:
    members = (inherited(base.name) for base in bases)
    return GLOBALS.union(("Builder", "newBuilder"), *members)


def in_enum(base: str) -> frozenset[str]:
    return GLOBALS | _INT_ENUM | inherited(base)
