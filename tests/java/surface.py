"""Holds a module to the public members that Java's reflection finds in its twin."""

import functools
import inspect
import typing
from typing import NamedTuple

_KEPT_FROM_OBJECT = ("equals", "hashCode", "toString")
_RENAMED = {"is": "is_"}


class Member(NamedTuple):
    owner: str
    kind: str
    name: str
    detail: str
    """An arity, a constant's value, or the member that an enum's name stands for."""
    origin: str
    """The class of Java's own library that declares it, if one does."""


@functools.cache
def members_of(java, class_name):
    """Java's members, less those that docs/porting-from-java.md leaves out."""
    found = (Member(*line.split("\t")) for line in java.run("Surface", class_name))
    return [member for member in found if not _left_out(member)]


def _left_out(member):
    if member.origin == "Object":
        # A module is no object: nobody can make an instance of an outer class.
        return not member.owner or member.name not in _KEPT_FROM_OBJECT
    if member.origin == "Enum" and member.kind == "static":
        return True
    if member.origin == "Enum":
        return member.name in ("getDeclaringClass", "describeConstable")
    return member.name.startswith("internal") or member.name == "PARSER"


def resolve(module, path):
    return functools.reduce(getattr, filter(None, path.split(".")), module)


def missing_from(module, members):
    return [member for member in members if not _matches(module, member)]


def _matches(module, member):
    try:
        owner = resolve(module, member.owner)
        if member.kind == "implements":
            return issubclass(owner, resolve(module, member.name))
        if (member.origin, member.name) == ("Enum", "name"):
            return all(isinstance(value.name, str) for value in owner)
        found = getattr(owner, _RENAMED.get(member.name, member.name))
    except AttributeError:
        return False
    match member.kind:
        case "type":
            return isinstance(found, type)
        case "constant":
            return type(found) is int and str(found) == member.detail
        case "enum":
            return type(found) is owner and found.name == member.detail
        case "extension":
            return str(found.getNumber()) == member.detail
    bound = inspect.ismethod(found) or inspect.ismodule(owner)
    if not callable(found) or (member.kind == "static" and not bound):
        return False
    takes_self = not inspect.ismodule(owner)
    return _binds(getattr(found, "__func__", found), int(member.detail) + takes_self)


@functools.cache
def _binds(function, count):
    """Whether both the function and, if it has overloads, one of them take the call."""
    declared = typing.get_overloads(function) or [function]
    return _takes(function, count) and any(_takes(each, count) for each in declared)


def _takes(function, count):
    try:
        inspect.signature(getattr(function, "__func__", function)).bind(*range(count))
    except TypeError:
        return False
    return True
