"""The one error that the command line reports without a traceback."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Something the user gave is wrong. The message says where and why."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A clause to end a message with, if `word` looks like one of the choices."""
    close = difflib.get_close_matches(word, list(choices), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""
