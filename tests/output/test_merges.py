"""Two branches each change the schemas and regenerate, and git merges them."""

import shutil

import pytest

from tests.support.project import TARGET, Project, config, schema

FLAT = "option java_multiple_files = true;"
LONG = "OfANameThatIsSoLongThatItsImportCannotFitOnOneLineOfTheUsualWidth"
THREE = "message First {{{}}}\n\nmessage Middle {{}}\n\nmessage Last {{{}}}"
TIME = "google/protobuf/timestamp.proto"


def git(project, *arguments):
    names = "-c", "user.name=t", "-c", "user.email=t@example.com"
    return project.spawn("git", *names, *arguments).returncode


def commit(project, files):
    project.write(files).generate()
    assert git(project, "add", ".") == git(project, "commit", "-m", "A change") == 0


@pytest.fixture(scope="module")
def trunk(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("trunk"))
    git(project, "init", "-b", "main")
    common = 'sources = ["money.proto"]\noutput = "common"'
    files = {
        "pyproject.toml": config(common, TARGET + '\nextern = ["common"]'),
        "money.proto": schema("message Amount {} message Rate {}"),
        "protos/m.proto": schema("message Bill { Amount sum = 1; }", "money.proto"),
        "protos/a.proto": schema(THREE.format("", "")),
    }
    commit(project, files)
    return project


@pytest.fixture
def project(trunk, tmp_path):
    return Project(shutil.copytree(trunk.folder, tmp_path / "project"))


def merges_cleanly(project, ours, theirs, style="merge"):
    for branch, files in ("theirs", theirs), ("ours", ours):
        git(project, "checkout", "-b", branch, "main")
        commit(project, {f"protos/{name}": text for name, text in files.items()})
    return git(project, "-c", f"merge.conflictStyle={style}", "merge", "theirs") == 0


def assert_as_a_fresh_run_gives_it(project):
    files = project.read()
    shutil.rmtree(project / "out")
    project.generate()
    assert files == project.read()


def test_schemas_whose_names_are_neighbours_merge_and_pass_the_check(project):
    def added(name, used):
        body = f"{FLAT} message {name}{LONG} {{ {used} x = 1; }}"
        return {
            f"{name}.proto": schema(body, "money.proto", TIME),
            f"new/{name}.proto": schema(f"{FLAT} message {name}Inside {{}}"),
            f"only{name}/deep.proto": schema(f"message {name}Deep {{}}"),
        }

    assert merges_cleanly(project, added("C", "Amount"), added("B", "Rate"))
    project.generate("--check")
    project.python(f"from out import B{LONG}, C{LONG}, onlyB; from out.new import *")
    assert project.generate().err == ""
    assert_as_a_fresh_run_gives_it(project)


@pytest.mark.parametrize("style", ["diff3", "zdiff3"])
def test_a_list_that_git_has_doubled_is_no_edit_of_the_user_s(project, style):
    sides = ({f"new/{n}.proto": schema(f"{FLAT} message {n}In {{}}")} for n in "BC")
    assert merges_cleanly(project, *sides, style)
    assert "conflicted: out/new/__init__.py" in project.run("generate", "--check").out
    assert project.generate().err == ""
    assert_as_a_fresh_run_gives_it(project)


def test_a_check_still_finds_a_list_that_lacks_an_item_or_has_an_edit(project):
    text = (project / "out/__init__.py").read_text()
    for state, changed in [
        ("stale", text.replace('    "A",\n', "")),
        ("edited", text + "from . import mine\n"),
    ]:
        result = project.write({"out/__init__.py": changed}).run("generate", "--check")
        assert result.code == 1 and f"{state}: out/__init__.py" in result.out


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_conflict_in_a_module_is_reported_and_repaired(project, style):
    ours, theirs = THREE.format("int32 x = 1;", ""), THREE.format("", "int32 y = 1;")
    sides = ({"a.proto": schema(body)} for body in (ours, theirs))
    assert not merges_cleanly(project, *sides, style)
    result = project.run("generate", "--check")
    assert result.code == 1 and "conflicted: out/A.py" in result.out
    assert project.generate().err == ""
    assert_as_a_fresh_run_gives_it(project)


@pytest.mark.parametrize("order", [1, -1])
def test_a_conflict_with_a_user_s_own_file_is_not_overwritten(project, order):
    first, second = [(project / "out/A.py").read_text(), "MINE = 1\n"][::order]
    project.write({"out/A.py": f"<<<<<<< HEAD\n{first}=======\n{second}>>>>>>> b\n"})
    assert "out/A.py: not written by orbuilder" in project.refused()


def test_a_user_s_own_attributes_stay(project):
    project.write({"out/.gitattributes": "* -diff\n"}).generate("--check")
    project.generate()
    assert project.read()[".gitattributes"] == b"* -diff\n"
