"""Runs the samples of docs/command-line.md."""

import re
import shlex
import shutil

import pytest

from orbuilder import config
from tests.support.bindings import ROOT
from tests.support.project import PATH, Project, schema

PAGE = (ROOT / "docs/command-line.md").read_text("utf-8")
SHOP = """message Order { Money price = 1; }
message Unused {}
service Orders { rpc Place(Order) returns (Money); }"""
READER_FILES = {
    "protos/shop.proto": schema(SHOP, "units.proto"),
    "vendor/units.proto": schema("message Money {}"),
    "buf.yaml": "version: v2\nmodules:\n  - path: protos\n  - path: vendor\n",
}


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE)


def test_every_sample_works_as_the_page_says(tmp_path):
    commands = list(map(shlex.split, "".join(blocks("sh")).splitlines()))
    for program, *_ in commands:
        if shutil.which(program, path=PATH) is None:
            pytest.skip(f"needs {program} on PATH")
    (targets,), (template,), (_, buf) = map(blocks, ("toml", "jinja", "yaml"))
    samples = {
        "pyproject.toml": targets,
        "my_templates/module.py.j2": template,
        "buf.gen.yaml": buf,
    }
    project = Project(tmp_path, READER_FILES | samples)
    for program, *arguments in commands:
        if "|" in arguments:
            line = shlex.join([program, *arguments]).replace("'|'", "|")
            project.output_of("sh", "-c", line, BUF_CACHE_DIR=str(project / ".buf"))
        elif program == "orbuilder":
            assert project.run(*arguments).code == 0
        else:
            project.output_of(program, *arguments, BUF_CACHE_DIR=str(project / ".buf"))

    assert project.modules("shop_builders") == {"Shop", "Units"}
    assert project.modules("api") == {"Shop", "Units", "OrdersGrpc"}
    script = "from api import Shop, OrdersGrpc; print(hasattr(Shop, 'Unused'))"
    assert project.python(script) == "False"
    assert "google/rpc/StatusProto" in project.modules("statuses")
    assert project.modules("onnx_ml") == {"OnnxData", "OnnxMl", "OnnxOperatorsMl"}
    assert {"v1_7/Onnx", "v1_16/Onnx"} <= project.modules("two_releases")
    assert {"Shop", "old_onnx/Onnx"} <= project.modules("app/builders")
    for folder in ("protoc_builders", "buf_builders"):
        assert project.read(folder) == project.read("shop_builders")
    script = "from custom_builders import Shop; print(Shop.SCHEMA)"
    assert project.python(script) == "shop.proto"


def test_every_option_and_config_key_is_on_the_page(tmp_path):
    usage = Project(tmp_path).output_of("orbuilder", "generate", "--help")
    options = set(re.findall(r"\[(-[-\w]+)", usage)) - {"-h"}
    assert options == set(re.findall(r"(?m)^\| `(-[-\w]+)", PAGE))
    table = PAGE.partition("| Key | Is |")[2].partition("\n\n")[0]
    keys = re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^\|[^|]*", table)))
    assert set(keys) == set(config._KEYS)


def test_every_template_is_on_the_page():
    table = PAGE.partition("| Template | Writes |")[2].partition("\n\n")[0]
    names = {path.name for path in (ROOT / "templates/python").iterdir()}
    assert set(re.findall(r"`(\w+\.py\.j2)`", table)) == names
