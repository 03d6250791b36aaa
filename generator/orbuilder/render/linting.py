"""Tells ruff, in a user's own project, which of its rules of style do not apply.

Every list has RUF100, because no file needs all of the others.
"""

import re
from collections.abc import Iterable, Mapping

HEADER = "# ruff: noqa: I001, N999, PIE796, RUF100, UP040 (the schema's names; 3.11)\n"
"""For the module of a schema file or of a service."""

_OF_A_FOLDER = "# ruff: noqa: I001, N999, RUF022, RUF100 (the schema's names)\n"
_OF_THE_RUNTIME = """\
# ruff: noqa: UP035, UP037, UP040, UP046, UP047 (it runs on Python 3.11)
# ruff: noqa: PLC0105, PYI019 (jedi misreads `Self`)
# ruff: noqa: BLE001, PLR0124, PLR1730, RUF022, RUF100, SIM102, SIM401, SIM905 (style)
"""


def excused(files: Mapping[str, str]) -> dict[str, str]:
    """The files, with each module's first lines naming those rules."""
    return {path: _header(path) + text for path, text in files.items()}


def _header(path: str) -> str:
    if not path.endswith(".py"):
        return ""
    if path.removesuffix(".py").partition("/")[0] in ("_runtime", "helpers"):
        return _OF_THE_RUNTIME
    return _OF_A_FOLDER if path.endswith("__init__.py") else HEADER


def sorted_slots(names: Iterable[str]) -> list[str]:
    """As ruff wants `__slots__`: a run of digits counts as a number."""
    return sorted(names, key=_natural)


def sorted_exports(names: Iterable[str]) -> list[str]:
    """As ruff wants `__all__`: constants, then classes, then the rest."""
    return sorted(sorted_slots(names), key=_group)


def _natural(name: str) -> str:
    # Each number has its length in front, unless it starts with 0 and so is a fraction.
    return re.sub(r"(?<!\d)[1-9]\d*", lambda n: f"1{len(n[0]):03}{n[0]}", name)


def _group(name: str) -> int:
    if len(name) > 1 and name.isupper():
        return 0
    return 1 if name[0].isupper() else 2
