"""What only the code of earlier releases calls. Nothing of today's uses this module.

That code is users' copies of those releases' templates, and the `helpers` of packages
that they have not regenerated. `containers.FrozenList` serves the first one's pickles.
"""

import sys
from typing import Any

from .. import buffers, errors, schema, state
from ..binary import encoding, streams
from ..containers import ImmutableList
from ..fields.base import CheckedField

# Earlier `helpers` look for these modules beside `layout.py`, where they once were.
for _part in buffers, encoding, errors, streams:
    sys.modules[f"{schema.__name__}.{_part.__name__.rpartition('.')[2]}"] = _part


def strings(items: Any) -> ImmutableList[str]:
    """For `reader.py.j2`: a parsed list of strings."""
    return ImmutableList(items[:])


def _admit(field: Any, values: dict[str, Any], value: Any) -> None:
    """For `constructor.py.j2`: add an argument to the values that `_begin` takes."""
    field.assign(
        state.wrap(field.owner.message, field.owner.empty, values=values), value
    )


def _first_read(field: Any, source: Any) -> Any:
    """For `getter.py.j2`, which calls this whenever the slot below gives None."""
    cached = field.cached(source)
    return field.read(source) if cached is None else cached


_FOR_TEMPLATES: Any = [
    (CheckedField, "admit", _admit),
    (state.WrappingAccess, "first_read", _first_read),
    (state.State, "__uncached__", property(lambda _: None, lambda *_: None)),
]
for _member in _FOR_TEMPLATES:
    setattr(*_member)
