"""Notices a checkout of ONNX whose schemas are older than their templates."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..sources.text import read_schema
from .releases import locate, schema_folder

ADVICE = "run ONNX's onnx/gen_proto.py to update them"

_COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
_DECLARATION = re.compile(r"\b(?:message|enum|oneof) \w+|\w[\w.<>, ]* = -?\w+")
_NO_DECLARATION = ("option ", "syntax ", "edition ")


def stale_schemas(release: str | Path) -> Iterator[str]:
    """A note for each template that declares what the files made from it do not."""
    for template in sorted(schema_folder(locate(release)).glob("onnx*.in.proto")):
        stem = template.name.removesuffix(".in.proto")
        made = (template.with_name(stem + end) for end in (".proto", "-ml.proto"))
        found = Counter[str]()
        for file in filter(Path.is_file, made):
            found |= _declarations(file)
        if found and (lacking := list(_declarations(template) - found)):
            more = f" and {len(lacking) - 1} more" if lacking[1:] else ""
            yield (
                f"{template} declares '{lacking[0]}'{more}, which the .proto files made"
                f" from it lack; {ADVICE}"
            )


def _declarations(file: Path) -> Counter[str]:
    text = _COMMENT.sub(" ", read_schema(file).decode(errors="replace"))
    found = _DECLARATION.findall(" ".join(text.replace("=", " = ").split()))
    return Counter(each for each in found if not each.startswith(_NO_DECLARATION))
