"""Which bundled release added, changed, moved or removed each declaration."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto

from ..model.declarations import declaration
from ..onnx import releases
from ..onnx.flavors import compile_release
from ..site.background import Event

_Kind = DescriptorProto | EnumDescriptorProto


class _State(NamedTuple):
    file: str = ""
    """Only of a top-level type, which takes what it holds along when it moves."""
    declaration: str = ""
    """Only of a field or an enum value."""


def distinct_releases() -> dict[str, str]:
    """The first and the last of each run of releases with one schema, oldest first."""
    runs = defaultdict(list)
    for version, release in releases.bundled().items():
        runs[release.folder].append(version)
    return {versions[0]: versions[-1] for versions in runs.values()}


@functools.cache
def history(flavor: str) -> dict[str, tuple[Event, ...]]:
    """By full name. `flavor` is `proto2` or `ml`, which every release has."""
    versions = distinct_releases()
    with ThreadPoolExecutor() as pool:
        states = pool.map(lambda version: _states(version, flavor), versions)
    events = defaultdict(list)
    old: dict[str, _State] = {}
    for version, new in zip(versions, states, strict=True):
        for name in old | new:
            if old.get(name) != new.get(name):
                events[name].append(_event(old.get(name), new.get(name), version))
        old = new
    return {name: tuple(listed) for name, listed in events.items()}


def _event(old: _State | None, new: _State | None, version: str) -> Event:
    release = f"ONNX {version}"
    if old is None or new is None:
        return Event("Removed" if old else "Added", release)
    if old.file != new.file:
        return Event("Moved", release, old.file, new.file)
    return Event("Changed", release, old.declaration, new.declaration)


def _states(version: str, flavor: str) -> dict[str, _State]:
    states: dict[str, _State] = {}
    # By its folder: a user's own could have the name of a version.
    folder = releases.BUNDLED / releases.bundled()[version].folder
    for file in compile_release(folder, [flavor], lambda note: None):
        kinds: list[_Kind] = [*file.message_type, *file.enum_type]
        for kind in kinds:
            name = f"{file.package}.{kind.name}"
            states |= dict(_declared(kind, name))
            states[name] = _State(file.name.rpartition("/")[2])
    return states


def _declared(kind: _Kind, name: str) -> Iterator[tuple[str, _State]]:
    """A message or an enum, and all that is in it."""
    yield name, _State()
    if isinstance(kind, EnumDescriptorProto):
        for value in kind.value:
            yield f"{name}.{value.name}", _State("", f"{value.name} = {value.number}")
        return
    for oneof in kind.oneof_decl:
        yield f"{name}.{oneof.name}", _State()
    for field in kind.field:
        # As proto3 spells it, with no `optional`, which is true of both.
        text = declaration(field, "proto3").removesuffix(";")
        if field.HasField("oneof_index"):
            text = f"oneof {kind.oneof_decl[field.oneof_index].name} {{ {text} }}"
        yield f"{name}.{field.name}", _State("", text)
    nested: list[_Kind] = [*kind.nested_type, *kind.enum_type]
    for inner in nested:
        yield from _declared(inner, f"{name}.{inner.name}")
