"""`--exclude`, and the key `exclude`."""

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from orbuilder.sources.exclusion import exclusions, is_excluded
from tests.support.project import TARGET, Project, config, schema

FILES = {
    "protos/shop.proto": schema("message Order { Rate r = 1; }", "old/units.proto"),
    "protos/old/units.proto": schema("message Rate {}"),
    "protos/old/unused.proto": schema("message Zebra {}"),
    "protos/old/broken.proto": schema("", "tensorflow/absent.proto"),
}


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ("old", "old/a old/deep/b new/old/a"),
        ("old/", "old/a old/deep/b new/old/a"),
        ("**/old/**", "old/a old/deep/b new/old/a"),
        ("old/**", "old/a old/deep/b"),
        ("old/*", "old/a old/deep/b"),
        ("old/*.proto", "old/a"),
        ("protos/old", "old/a old/deep/b"),
        ("./protos/old/", "old/a old/deep/b"),
        ("{}/protos/old/**", "old/a old/deep/b"),
        ("a.proto", "a old/a new/old/a"),
        ("/a.proto", "a"),
        ("*_test.proto", "é_test"),
        ("protos/** !a.proto", "é_test old/deep/b"),
        ("ol", ""),
    ],
)
def test_a_pattern_starts_at_the_source_or_at_home(tmp_path, patterns, expected):
    home = tmp_path / "old"
    exclude = exclusions(patterns.format(home).split(), home, [home / "protos"])
    names = "a é_test old/a old/deep/b new/old/a".split()
    found = [n for n in names if is_excluded(home / f"protos/{n}.proto", exclude)]
    assert found == expected.split()


@pytest.mark.parametrize("pattern", ["old", "../protos/old/**"])
def test_a_source_may_lie_outside_home(tmp_path, pattern):
    exclude = exclusions([pattern], tmp_path / "app", [tmp_path / "protos"])
    assert is_excluded(tmp_path / "protos/old/a.proto", exclude)
    assert not is_excluded(tmp_path / "protos/a.proto", exclude)


def test_an_excluded_file_is_generated_only_if_another_imports_it(tmp_path):
    settings = config(TARGET + '\nexclude = ["protos/old"]')
    project = Project(tmp_path, FILES | {"pyproject.toml": settings})
    project.generate(cwd="protos")
    assert project.modules() == {"Shop", "old/Units"}
    project.generate(*FILES, "--exclude", "old", "-o", "out", "--check")


def test_the_option_adds_to_the_key_on_the_site(tmp_path):
    settings = config(TARGET + '\nexclude = ["broken.proto"]')
    project = Project(tmp_path, FILES | {"pyproject.toml": settings})
    assert project.run("docs", "--exclude", "old", "-o", "site").code == 0
    site = b"".join(project.read("site").values())
    assert b"Rate" in site and b"Zebra" not in site


def test_a_set_s_files_are_excluded_by_their_import_paths(tmp_path):
    files = [
        {"name": "old/units.proto"},
        {"name": "old/broken.proto", "dependency": ["absent.proto"]},
        {"name": "shop.proto", "dependency": ["old/units.proto"]},
    ]
    project = Project(
        tmp_path, {"s": FileDescriptorSet(file=files).SerializeToString()}
    )
    project.generate("s", "--exclude", "old/**", "-o", "out")
    assert project.modules() == {"Shop", "old/Units"}


def test_a_pattern_does_not_take_an_operand_for_a_folder_inside_it(tmp_path):
    sides = {
        name.replace("protos", side): text
        for side in ("old", "new")
        for name, text in FILES.items()
    }
    project = Project(tmp_path, sides | {"new/old/unused.proto": ""})
    result = project.run("diff", "old", "new", "--exclude", "**/old/**")
    assert result == (0, "no changes\n", "")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("*.proto", "every schema is excluded"), ("old\\", "no valid pattern")],
)
def test_a_useless_pattern_is_refused(tmp_path, pattern, expected):
    project = Project(tmp_path, FILES)
    assert expected in project.refused("protos", "--exclude", pattern, "-o", "out")
