import io
import os
import subprocess
import sys

from tests.support.project import ORDER_WITH_NOTE, schema

ERASE = "\r\x1b[K"


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_is_shown_progress_that_is_erased_at_the_end(project):
    project.write({"protos/cart.proto": schema("message Item {}")})
    shown = project.generate(stderr=Terminal()).err.split(ERASE)
    steps = ["compiling the schemas for out", "[1/2] Cart.py", "[2/2] Shop.py"]
    assert shown == ["", *steps, ""]


def test_a_pipe_gets_only_the_line_on_what_changed(project):
    total = len(project.read())
    assert project.generate() == (0, f"out: up to date ({total} files)\n", "")
    project.write({"protos/shop.proto": ORDER_WITH_NOTE})
    line = f"out: updated Shop.py; {total - 1} unchanged\n"
    assert project.generate() == (0, line, "")


def test_the_last_line_names_added_updated_and_removed_files(project):
    unchanged = len(project.read()) - 3
    (project / "protos/shop.proto").rename(project / "protos/store.proto")
    assert project.generate().out == (
        "out: added Store.py; updated _index.py, __init__.py; removed Shop.py;"
        f" {unchanged} unchanged\n"
    )


def test_many_files_are_counted_and_not_named(project):
    result = project.generate("protos", "-o", "new")
    assert result.out == f"new: added {len(project.read('new'))} files\n"


def test_the_loss_of_an_edit_to_a_generated_file_is_mentioned(project):
    before = project.read()
    project.write({"out/Shop.py": before["Shop.py"] + b"MINE = 1\n"})
    assert "discarded the edits in out/Shop.py" in project.generate().err
    assert project.read() == before


def test_a_closed_pipe_is_not_taken_for_drift(project):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-um", "orbuilder", "generate", "--check"]
    with open(writer, "wb") as pipe:
        result = subprocess.run(
            command, cwd=project.folder, stdout=pipe, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (141, b"")
