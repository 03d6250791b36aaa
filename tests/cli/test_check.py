import shlex

import yaml

from tests.support.bindings import ROOT
from tests.support.project import ORDER_WITH_NOTE, schema


def drift(project):
    before = project.read(".")
    result = project.run("generate", "--check")
    assert result.code == 1
    assert project.read(".") == before
    return result.out.splitlines()


def test_current_bindings_pass(project):
    assert project.generate("--check").out.startswith("out: up to date")


def test_a_missing_file_is_shown(project):
    (project / "out/Shop.py").unlink()
    assert drift(project) == [
        "missing: out/Shop.py",
        "out: 1 file differs; run again without --check to update",
    ]


def test_a_stale_file_is_shown_with_a_short_diff(project):
    lines = drift(project.write({"protos/shop.proto": ORDER_WITH_NOTE}))
    assert lines[0] == "stale: out/Shop.py"
    assert any(line.startswith("    +") and "note" in line.lower() for line in lines)
    assert lines[-2].endswith("more changed lines")
    assert len(lines) <= 15


def test_an_edited_file_is_shown_with_the_edit(project):
    edited = project.read()["Shop.py"] + b"MINE = 1\n"
    lines = drift(project.write({"out/Shop.py": edited}))
    assert lines[0] == "edited: out/Shop.py"
    assert "    -MINE = 1" in lines


def test_a_module_whose_schema_is_gone_is_shown(project):
    (project / "protos/shop.proto").unlink()
    lines = drift(project.write({"protos/cart.proto": schema("message Item {}")}))
    assert "missing: out/Cart.py" in lines
    assert "stale: out/Shop.py (no longer generated)" in lines


def test_a_file_that_is_not_ours_is_shown_with_what_to_do(project):
    lines = drift(project.write({"out/Shop.py": "MINE = 1\n"}))
    assert lines[0] == "not ours: out/Shop.py"
    assert "move away what is not ours" in lines[-1]


def test_no_output_folder_is_made(project):
    assert project.run("generate", "protos", "-o", "new", "--check").code == 1
    assert not (project / "new").exists()


def test_line_endings_that_git_converted_are_no_drift(project):
    files = project.read().items()
    project.write({f"out/{name}": text.replace(b"\n", b"\r\n") for name, text in files})
    assert "up to date" in project.generate("--check").out


def test_the_pre_commit_hook_fails_on_drift_and_only_then(project):
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    # File names would be taken for sources, and a deletion matches no pattern.
    assert (hook["pass_filenames"], hook["always_run"]) == (False, True)
    assert f"id: {hook['id']}" in (ROOT / "docs/command-line.md").read_text("utf-8")
    command = shlex.split(hook["entry"])
    assert project.spawn(*command).returncode == 0
    project.write({"protos/shop.proto": ORDER_WITH_NOTE})
    assert project.spawn(*command).returncode == 1
