import shutil

import pytest

from orbuilder.onnx.releases import BUNDLED
from tests.support.project import ORDER_WITH_NOTE, TARGET, config, schema

MISTAKES = [
    (config('source = ["protos"]'), "unknown key 'source'; did you mean 'sources'?"),
    (config(TARGET + "\nflavours = []"), "did you mean 'flavors'?"),
    (config(TARGET + "\nzzz = 1"), "unknown key 'zzz'; expected one of sources,"),
    ("[[tool.orbuilder.target]]", "unknown key 'target'; did you mean 'targets'?"),
    ("[[tool.orbuildr.targets]]", "'orbuildr' in [tool]; did you mean 'orbuilder'?"),
    ("[tool.black]", "there is no [[tool.orbuilder.targets]]"),
    ("[tool.orbuilder]\n" + TARGET, "'sources' belongs under [[tool.orbuilder.targ"),
    ("[tool.orbuilder.targets]\n" + TARGET, "expected one or more [[tool.orbuilder."),
    (config('sources = "protos"'), "'sources' must be a list of strings"),
    (config("onnx = 1.2"), "'onnx' must be a string, not 1.2"),
    (config('sources = ["protos"]'), "a target has no 'output'"),
    (config('output = "out"'), "a target needs 'sources', 'onnx' or 'pb2'"),
    (config(TARGET + '\nflavors = ["ml"]'), "'flavors' goes with 'onnx'"),
    (config(TARGET + '\nonnx = "latest"\nflavors = ["mll"]'), "did you mean 'ml'?"),
    (config(TARGET + '\nsubpackage = "../up"'), "'subpackage' must be a Python name"),
    (config('sources = ["protos"]\noutput = "\\u0000"'), "'output' holds a NUL"),
    (config("output = out"), "(at line 2, column 10)"),
]


@pytest.mark.parametrize(("text", "expected"), MISTAKES, ids=[m for _, m in MISTAKES])
def test_a_mistake_is_named_with_the_file(project, text, expected):
    message = project.write({"pyproject.toml": text}).refused()
    assert message.startswith("orbuilder: error: pyproject.toml: ")
    assert expected in message


def test_the_nearest_config_is_found_and_paths_start_at_its_folder(project):
    project.write({"protos/shop.proto": ORDER_WITH_NOTE, "app/deep/main.py": ""})
    assert project.generate(cwd="app/deep").out.startswith("../../out: updated Shop.py")
    assert b"def getNote(" in project.read()["Shop.py"]


def test_targets_share_an_output_through_subpackages(project):
    old = 'sources = ["old"]\ninclude = ["vendor"]\noutput = "out"\nsubpackage = "v1"'
    files = {
        "pyproject.toml": config(TARGET, old),
        "old/shop.proto": schema("message Order { Key id = 1; }", "keys.proto"),
        "vendor/keys.proto": schema("message Key { string text = 1; }"),
    }
    project.write(files).generate()
    assert project.modules() == {"Shop", "v1/Shop", "v1/Keys"}
    script = "from out import Shop, v1; print(Shop.Order().id, v1.Shop.Order().hasId())"
    assert project.python(script) == "0 False"


def test_two_files_of_one_name_need_a_subpackage_each(project):
    targets = config(TARGET, 'sources = ["new"]\noutput = "out"')
    project.write({"pyproject.toml": targets, "new/shop.proto": ORDER_WITH_NOTE})
    assert "two different files are both imported as shop.proto" in project.refused()


def test_two_outputs_cannot_share_a_file(project):
    inner = 'sources = ["protos"]\noutput = "out/v1"'
    project.write({"pyproject.toml": config(TARGET + '\nsubpackage = "v1"', inner)})
    assert "the targets for out and out/v1 both write out/v1/" in project.refused()


def test_a_checkout_named_like_a_release_is_still_a_path(project):
    shutil.copytree(BUNDLED / "1.0.1", project / "latest")
    target = 'onnx = "./latest"\nflavors = ["proto2"]\noutput = "out"'
    project.write({"pyproject.toml": config(target)}).generate()
    assert b"SparseTensorProto" not in project.read()["Onnx.py"]
