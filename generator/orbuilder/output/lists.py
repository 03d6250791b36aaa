"""The files that list a package's modules, which branches must be able to merge.

Each item of theirs is a line that depends on no other. The stamp's checksum leaves the
items out, and `.gitattributes` has git keep both sides' where they meet. That can
change their order or repeat one, and the file then still counts as up to date.
"""

import re

ATTRIBUTES = ".gitattributes"

_PATH = re.compile(
    r"(?!_runtime/|helpers/)(.*/)?__init__\.py"
    r"|_runtime/uses/__init__\.py|_index\.py|\.gitattributes"
)
_ITEMS = re.compile(
    r'(?m)(?:^(?: +"[\w.# ]+",|(?: +from \.\w*|from \.\.uses) import \w+'
    r"(?:  # fmt: skip)?|/\S+ merge=union)\n)+"
)


def with_attributes(files: dict[str, str]) -> dict[str, str]:
    """It names each list, since users may have an `__init__.py` of their own here."""
    paths = sorted(filter(_PATH.fullmatch, [*files, ATTRIBUTES]))
    lines = ["# These files list modules, so a merge keeps the lines of both sides."]
    lines += (f"/{path} merge=union" for path in paths)
    return files | {ATTRIBUTES: "\n".join(lines) + "\n"}


def without_items(path: str, text: str) -> str:
    return _ITEMS.sub("", text) if _PATH.fullmatch(path) else text


def are_alike(path: str, one: str, other: str) -> bool:
    """Whether two lists differ only as a merge can make them."""
    return bool(_PATH.fullmatch(path)) and _in_order(one) == _in_order(other)


def is_doubled(path: str, old: str, new: str) -> bool:
    """Whether a merge has repeated more than items.

    Under git's conflict styles `diff3` and `zdiff3`, that befalls a list that both
    branches added.
    """
    have, want = (without_items(path, text).splitlines() for text in (old, new))
    return bool(_PATH.fullmatch(path)) and len(have) > len(want) and {*have} == {*want}


def _in_order(text: str) -> str:
    return _ITEMS.sub(lambda items: "".join(sorted({*items[0].splitlines(True)})), text)
