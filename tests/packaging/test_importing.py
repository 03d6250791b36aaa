"""What a program's imports load, and what a reload does."""

import importlib
import sys

import pytest

from tests.support.bindings import generate_text, import_package, new_package_name
from tests.support.project import Project, schema

OPTIONS = """import "google/protobuf/descriptor.proto";
extend google.protobuf.FieldOptions { optional int32 weight = 50000; }"""


def loaded(package):
    prefix = f"{package.__name__}."
    names = (name[len(prefix) :] for name in sys.modules if name.startswith(prefix))
    return {name for name in names if name[0].isupper()}


def test_files_with_only_options_or_other_types_load_when_they_are_needed(tmp_path):
    files = {
        "options.proto": OPTIONS,
        "box.proto": """import "options.proto";
            message Crate { optional int32 n = 1 [(weight) = 3]; extensions 9; }""",
        "more.proto": 'import "box.proto"; extend Crate { optional int32 extra = 9; }',
        "apart.proto": "message Alone {}",
    }
    package = generate_text(tmp_path, files)
    assert package.Box.Crate.parseFrom is not None and loaded(package) == {"Box"}
    known = package.Box._FILE.known_extensions()
    assert loaded(package) == {"Box", "More", "Options"}
    assert known.findExtensionByName("extra").descriptor.number == 9
    field = package.Box.Crate.getDescriptor().fields[0]
    assert package.getOption(field, package.Options.weight) == 3


def test_a_chain_of_a_hundred_imports_loads(tmp_path):
    files = {
        f"s/a{n}.proto": schema(
            f"message M{n} {{ M{n + 1} next = 1; }}", f"a{n + 1}.proto"
        )
        for n in range(100)
    }
    project = Project(tmp_path, files | {"s/a100.proto": schema("message M100 {}")})
    project.generate("s", "-o", "out")
    script = "from out.A0 import M0; print(M0.parseJson('{\"next\": {}}').toDict())"
    assert project.python(script) == "{'next': {}}"


def test_a_reload_of_a_changed_schema_says_to_restart_and_breaks_nothing(tmp_path):
    project, name = Project(tmp_path), new_package_name()

    def regenerate(fields):
        project.write({"shop.proto": schema(f"message Order {{ {fields} }}")})
        project.generate("shop.proto", "-o", name)

    regenerate("int32 id = 1;")
    module = import_package(project / name).Shop
    assert str(module.Order(id=1)) == "id: 1\n"
    Order = importlib.reload(module).Order
    regenerate("int32 id = 1; string note = 2;")
    for _ in range(2):
        with pytest.raises(ImportError, match="has changed .* restart Python"):
            importlib.reload(module)
    assert module.Order is Order and str(Order(id=2)) == "id: 2\n"


def test_after_a_reload_of_the_same_schema_other_modules_still_fit(tmp_path):
    project, name = Project(tmp_path), new_package_name()
    files = {
        "box.proto": 'syntax = "proto2"; message Part { extensions 5; }',
        "kit.proto": """syntax = "proto2"; import "box.proto";
            message Set { optional Part part = 1; }
            extend Part { optional int32 size = 5; }""",
    }
    project.write(files).generate("kit.proto", "-o", name)
    package = import_package(project / name)
    Box, Kit = package.Box, package.Kit
    part = Box.Part.newBuilder().setExtension(Kit.size, 3).build()
    for module in Kit, Box:
        importlib.reload(module)
        parsed = Box.Part.parseFrom(b"\x28\x03")
        assert Kit.Set(part=parsed).part == part
        assert parsed.getExtension(Kit.size) == 3
        assert parsed.toDict() == {"[size]": 3}


def test_autoreload_says_the_same(tmp_path):
    script = """
import os
from IPython.core.interactiveshell import InteractiveShell
from orbuilder.cli.main import main
shell = InteractiveShell.instance()
shell.run_cell("%load_ext autoreload\\n%autoreload 2\\nfrom out import Shop")
shell.run_cell("order = Shop.Order(id=1)")
main(["generate", "later/shop.proto", "-o", "out"])
os.utime("out/Shop.py", (2**32, 2**32))
shell.run_cell("print(order, Shop.Order(id=2), sep='')")
"""
    files = {
        "shop.proto": schema("message Order { int32 id = 1; }"),
        "later/shop.proto": schema("message Order { int32 id = 1; int32 n = 2; }"),
    }
    project = Project(tmp_path, files)
    project.generate("shop.proto", "-o", "out")
    done = project.spawn(sys.executable, "-c", script, IPYTHONDIR=str(tmp_path))
    assert "restart Python" in done.stdout + done.stderr
    assert "id: 1\nid: 2\n" in done.stdout
