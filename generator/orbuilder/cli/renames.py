"""Explains a module that Java's naming rule has renamed, since imports of it break."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..model.placement import outer_class_name
from ..model.schema import Schema
from ..output.plan import Change

_CLASH, _EDITION = "OuterClass", "Proto"


def renames(
    root: Path, schemas: Sequence[Schema], changes: Sequence[Change]
) -> Iterator[str]:
    removed = {each.path for each in changes if each.new is None}
    added = [each for each in changes if each.old is None] if removed else []
    by_name = defaultdict(list)
    for schema in schemas if added else ():
        for file in schema.files:
            by_name[outer_class_name(file)].append(file)
    for change in added:
        path = PurePosixPath(change.path)
        if not (namesakes := by_name[path.stem]):
            continue
        text = change.new or ""
        file = max(namesakes, key=lambda each: (each.name in text, len(each.name)))
        if file.options.java_outer_classname:
            continue
        plain = outer_class_name(FileDescriptorProto(name=file.name))
        for old in (plain, plain + _CLASH, plain + _EDITION):
            if str(path.with_stem(old)) in removed:
                yield (
                    f"{root / path.with_stem(old)} is now {path.name}, by Java's rule:"
                    f" {file.name} {_cause(plain, old, path.stem)}. To keep the name,"
                    f' add `option java_outer_classname = "{old}";` to it'
                    + ", unless you also generate Java, which refuses that"
                    * ((old, path.stem) == (plain, plain + _CLASH))
                )


def _cause(plain: str, old: str, new: str) -> str:
    if new == plain + _EDITION:
        return "is now in edition 2024 or later"
    if old == plain + _EDITION:
        return "is no longer in edition 2024 or later"
    return f"{'no longer' if new == plain else 'now'} declares something named {plain}"
