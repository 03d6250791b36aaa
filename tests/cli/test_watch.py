import contextlib
import queue
import shutil
import subprocess
import sys
import threading

from tests.support.project import ORDER, ORDER_WITH_NOTE, config, schema

# Only so that a broken watcher fails the test instead of hanging it.
PATIENCE = 60


@contextlib.contextmanager
def watching(project, *arguments):
    """Gives a function that waits for the watcher to print some text."""
    process = subprocess.Popen(
        [sys.executable, "-m", "orbuilder", "generate", "--watch", *arguments],
        cwd=project.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    lines, seen = queue.Queue(), []

    def read():
        with process.stdout:
            for line in process.stdout:
                lines.put(line)
        lines.put(None)

    def next_line():
        with contextlib.suppress(queue.Empty):
            return lines.get(timeout=PATIENCE)

    def expect(text):
        for wanted in (text, "watching for changes"):
            for line in iter(next_line, None):
                seen.append(line)
                if wanted in line:
                    break
            else:
                raise AssertionError(f"no {wanted!r} in:\n{''.join(seen)}")

    threading.Thread(target=read, daemon=True).start()
    try:
        yield expect
        process.terminate()
        assert process.wait(PATIENCE) == 0
    finally:
        process.kill()
        process.wait()


def test_a_half_typed_schema_or_config_is_survived(project):
    before = project.read()
    with watching(project) as expect:
        expect("out: up to date")
        project.write({"protos/shop.proto": schema("message Order { string no")})
        expect("protos/shop.proto:4:1: Missing field number")
        assert project.read() == before
        project.write({"protos/shop.proto": ORDER_WITH_NOTE})
        expect("out: updated Shop.py")
        assert b"def getNote(" in project.read()["Shop.py"]

        project.write({"pyproject.toml": config("sources = [")})
        expect("error: pyproject.toml")
        project.write({"pyproject.toml": config('sources = ["protos"]\noutput = "b"')})
        expect("b: added")
        assert project.read("b") == project.read("out")


def test_imports_templates_and_new_files_are_watched(project):
    files = {
        "protos/shop.proto": schema("message Order {}", "keys.proto"),
        "vendor/keys.proto": schema("message Key {}"),
        "mine/index.py.j2": '{% include "orbuilder/index.py.j2" %}',
    }
    arguments = "protos -I vendor --templates mine -o out".split()
    with watching(project.write(files), *arguments) as expect:
        expect("added Keys.py")
        project.write({"vendor/keys.proto": schema("message Key { bool a = 1; }")})
        expect("updated Keys.py")
        project.write({"mine/index.py.j2": files["mine/index.py.j2"] + "MINE = 1\n"})
        expect("updated _index.py")
        project.write({"protos/more/cart.proto": schema("message Item {}")})
        expect("added more/Cart.py")


def test_a_source_folder_that_is_removed_and_made_again_is_still_watched(project):
    with watching(project, "protos", "-o", "out") as expect:
        expect("out: up to date")
        shutil.rmtree(project / "protos")
        project.write({"protos/shop.proto": ORDER_WITH_NOTE})
        expect("updated Shop.py")
        project.write({"protos/shop.proto": ORDER})
        expect("updated Shop.py")
        assert b"def getNote(" not in project.read()["Shop.py"]
