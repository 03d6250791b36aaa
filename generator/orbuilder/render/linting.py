"""Tells ruff, in a user's own project, which of its rules of style do not apply."""

from collections.abc import Mapping

_EXCUSED = (
    # Names and their order come from the schema, or from Java.
    "I001 N999 PIE796 PLC0105 PYI042 RUF022",
    # The code has to run on Python 3.11, whichever version the project asks for.
    "UP035 UP037 UP040 UP046 UP047",
    # jedi misreads `typing.Self`, and a service uses only some of the stubs' types.
    "PYI019 PYI046 PYI047",
    # The runtime's own style, which keeps calls out of hot paths.
    "BLE001 PLR1730 SIM102 SIM905",
    # No file needs all of these.
    "RUF100",
)

HEADER = f"# ruff: noqa: {', '.join(sorted(' '.join(_EXCUSED).split()))}\n"


def excused(files: Mapping[str, str]) -> dict[str, str]:
    """The files, with each module's first line naming those rules."""
    return {
        path: HEADER + text if path.endswith(".py") else text
        for path, text in files.items()
    }
