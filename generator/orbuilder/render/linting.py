"""Tells ruff, in a user's own project, which of its rules of style do not apply.

Every list has RUF100, because no file needs all of the others.
"""

from collections.abc import Mapping

HEADER = "# ruff: noqa: I001, N999, PIE796, RUF022, RUF023, RUF100, UP040\n"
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
