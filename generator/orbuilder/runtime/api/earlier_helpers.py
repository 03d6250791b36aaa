"""Lets the `helpers` of a package that an earlier release generated take our classes.

They import these modules from the folder that a class's layout comes from.
"""

import sys

from .. import buffers, errors, schema
from ..binary import encoding, streams

for _part in buffers, encoding, errors, streams:
    sys.modules[f"{schema.__name__}.{_part.__name__.rpartition('.')[2]}"] = _part
