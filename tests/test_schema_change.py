"""A user's project, as a field is added, renamed and removed."""

import re
import subprocess
import sys

from tests.support.bindings import orbuilder, write_files

CONFIG = """
[[tool.orbuilder.targets]]
sources = ["protos"]
output = "shop_builders"
"""
SCHEMA = """
syntax = "proto3";
package shop;
message Order {{
  int64 id = 1;
  {}
}}
"""
WITHOUT_TEXT = """
from shop_builders import Shop

order = Shop.Order.newBuilder().setId(7).build()
print(order.getId())
"""
WITH_TEXT = """
from shop_builders import Shop

order = Shop.Order.newBuilder().setId(7).set{0}("fragile").build()
print(order.get{0}(), order.toByteArray().hex())
"""
DATA = (b"\x08\x07\x12\x07" + b"fragile").hex()


class Project:
    def __init__(self, folder):
        self.folder = write_files(
            folder,
            {
                "pyproject.toml": CONFIG,
                "protos/shop.proto": SCHEMA.format(""),
                "uses_id.py": WITHOUT_TEXT,
                "uses_note.py": WITH_TEXT.format("Note"),
                "uses_remark.py": WITH_TEXT.format("Remark"),
            },
        )

    def orbuilder(self, *arguments):
        return orbuilder(*arguments, cwd=self.folder)

    def python(self, *arguments):
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
        )

    def edit(self, line):
        """Change the schema, and give what `diff` says of that."""
        schema = self.folder / "protos" / "shop.proto"
        write_files(self.folder, {"before.proto": schema.read_text()})
        schema.write_text(SCHEMA.format(line))
        return self.orbuilder("diff", "before.proto", "protos/shop.proto")

    def regenerate(self):
        module = self.folder / "shop_builders" / "Shop.py"
        before = module.read_bytes()
        check = self.orbuilder("generate", "--check")
        assert check.returncode == 1
        assert re.search(r"stale.*Shop\.py", check.stdout)
        assert module.read_bytes() == before
        assert self.orbuilder("generate").returncode == 0
        assert self.orbuilder("generate", "--check").returncode == 0

    def type_errors(self):
        """The attribute that mypy misses, by script."""
        scripts = sorted(path.name for path in self.folder.glob("uses_*.py"))
        result = self.python("-m", "mypy", "--strict", *scripts)
        assert result.returncode == 1, result.stdout + result.stderr
        errors = re.findall(r"(?m)^(\S+):\d+: error: (.*)", result.stdout)
        return {
            script: re.sub(r'"Builder" has no attribute "(\w+)".*', r"\1", error)
            for script, error in errors
        }

    def outcomes(self):
        """What each script prints, or the attribute that it misses when it runs."""
        results = {p.name: self.python(p.name) for p in self.folder.glob("uses_*.py")}
        return {
            name: result.stdout.strip()
            or re.search(r"has no attribute '(\w+)'", result.stderr)[1]
            for name, result in results.items()
        }


def listed(label, text):
    names = re.search(rf"{label}: ((?:.*,\n)*.*)", text)[1]
    return set(re.split(r",\s+", names))


def names_of(field):
    stem = field.title()
    return {
        f"Order.{field}",
        f"Order({field}=)",
        f"Order.{field.upper()}_FIELD_NUMBER",
        f"Order.get{stem}",
        f"Order.get{stem}Bytes",
        f"Order.Builder.set{stem}",
        f"Order.Builder.set{stem}Bytes",
        f"Order.Builder.clear{stem}",
    }


def test_every_tool_follows_a_field_that_is_added_renamed_and_removed(tmp_path):
    project = Project(tmp_path)
    assert project.orbuilder("generate").returncode == 0
    no_note, no_remark = {"uses_note.py": "setNote"}, {"uses_remark.py": "setRemark"}
    works = {"uses_id.py": "7"}
    assert project.type_errors() == no_note | no_remark

    added = project.edit("string note = 2;")
    assert added.returncode == 0
    assert "added field shop.Order.note: compatible" in added.stdout
    project.regenerate()
    assert project.type_errors() == no_remark
    assert project.outcomes() == works | no_remark | {"uses_note.py": f"fragile {DATA}"}

    renamed = project.edit("string remark = 2;")
    assert renamed.returncode == 1
    assert "changed field shop.Order.note: breaks code and JSON\n" in renamed.stdout
    assert listed("gone", renamed.stdout) == names_of("note")
    assert listed("new", renamed.stdout) == names_of("remark")
    project.regenerate()
    assert project.type_errors() == no_note
    assert project.outcomes() == works | no_note | {"uses_remark.py": f"fragile {DATA}"}

    removed = project.edit("")
    assert removed.returncode == 1
    assert "shop.Order.remark: breaks code, the wire and JSON" in removed.stdout
    assert "add `reserved 2;`" in removed.stdout
    assert listed("gone", removed.stdout) == names_of("remark")
    write_files(tmp_path, {"protos/shop.proto": SCHEMA.format("reserved 2;")})
    reserved = project.orbuilder("diff", "before.proto", "protos/shop.proto")
    assert "removed field shop.Order.remark: breaks code and JSON\n" in reserved.stdout
    project.regenerate()
    assert project.type_errors() == no_note | no_remark
    assert project.outcomes() == works | no_note | no_remark
    passed_on = project.python(
        "-c",
        "from shop_builders import Shop;"
        f"print(Shop.Order.parseFrom(bytes.fromhex('{DATA}')).toByteArray().hex())",
    )
    assert passed_on.stdout.strip() == DATA
