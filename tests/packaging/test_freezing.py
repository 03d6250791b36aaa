"""PyInstaller and its like keep only the modules that import statements lead to."""

import modulefinder
from pathlib import Path

from tests.support.project import Project, schema

PROGRAM = """
from out import Cart
text = '{"more": {"@type": "x/shop.Gift", "note": "hi"}}'
assert Cart.Basket.parseJson(text).toJson(indent=None) == text
print(Cart.Basket.parseText('more { type_url: "x/shop.Gift" }').more.type_url)
"""


def test_import_statements_lead_to_every_module_that_json_needs(tmp_path):
    any_field = "message Basket { google.protobuf.Any more = 1; }"
    files = {
        "protos/cart.proto": schema(any_field, "google/protobuf/any.proto"),
        "protos/extras/gifts.proto": schema("message Gift { string note = 1; }"),
        "main.py": PROGRAM,
    }
    project = Project(tmp_path, files)
    project.generate("protos", "-o", "out")
    finder = modulefinder.ModuleFinder([str(tmp_path)])
    finder.run_script(str(project / "main.py"))
    found = {Path(each.__file__) for each in finder.modules.values() if each.__file__}
    for path in set((project / "out").rglob("*.py")) - found:
        path.unlink()
    assert project.python(PROGRAM) == "x/shop.Gift"
