from collections import defaultdict
from types import SimpleNamespace

import pytest

from tests.diff.cases import CASES, write_cases
from tests.diff.support import diff


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """All the cases, compared in one run: their two folders, and changes by module."""
    old, new = write_cases(tmp_path_factory.mktemp("cases"), CASES)
    changes = defaultdict(list)
    for change in diff(old, new):
        (module,) = change["modules"]
        changes[module].append(change)
    return SimpleNamespace(old=old, new=new, changes=changes)
