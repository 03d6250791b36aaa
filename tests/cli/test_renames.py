"""The note on a module that Java's naming rule renames."""

import re

import pytest

from tests.support.project import Project

PLAIN, CLASH = "message Boat {}", "message Ship {}"
EDITION = 'edition = "2024"; message Boat {}'


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (PLAIN, CLASH, "Ship.py is now ShipOuterClass.py"),
        (CLASH, PLAIN, "ShipOuterClass.py is now Ship.py"),
        (PLAIN, EDITION, "Ship.py is now ShipProto.py"),
    ],
)
def test_the_note_gives_the_option_that_keeps_the_name(tmp_path, old, new, said):
    project = Project(tmp_path, {"s/sea/ship.proto": old, "s/ship.proto": CLASH})
    assert project.generate("s", "-o", "out").err.count("Java") == 0
    before = project.modules()
    project.write({"s/sea/ship.proto": new})
    checked = project.run("generate", "s", "-o", "out", "--check")
    note = project.generate("s", "-o", "out").err
    assert f"out/sea/{said}, by Java's rule: sea/ship.proto " in note
    assert note == checked.err
    project.write({"s/sea/ship.proto": new + re.search("`(option .+)`", note)[1]})
    assert "Java" not in project.generate("s", "-o", "out").err
    assert project.modules() == before
