"""How much of a generated package a type checker has to read."""

import re
import sys

import pytest

from tests.support.project import Project, schema
from tests.type_checking import checkers

PROGRAM = """\
import api
from api.near.A import Wanted
size: str = Wanted().size
name: int = api.Top.Named().name
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {
        "protos/top.proto": schema("message Named { string name = 1; }"),
        "protos/near/a.proto": schema("message Wanted { int32 size = 1; }"),
        "protos/near/b.proto": schema("message Beside {}"),
        "protos/far/c.proto": schema("message Unwanted {}"),
        "app.py": PROGRAM,
    }
    project = Project(tmp_path_factory.mktemp("checked"), files)
    project.generate("protos", "-o", "api")
    module = (project / "api/near/A.py").read_text("utf-8")
    fault = '\n\ndef faulty() -> int:\n    return "text"\n'
    return project.write({"api/near/A.py": module + fault})


def test_mypy_reads_only_the_signatures_of_what_a_program_imports(project):
    done = project.spawn(sys.executable, "-m", "mypy", "-v", "app.py")
    errors = re.findall(r"(?m)^(?!api/_runtime)(\S+): error", done.stdout)
    assert errors == ["app.py:3", "app.py:4"]
    read = set(re.findall(r"Parsing \S+ \((api[\w.]*\.[A-Z]\w*)\)", done.stderr))
    assert read == {"api.Top", "api.near.A"}


def test_our_own_checks_find_a_fault_in_a_generated_body(project):
    findings = checkers.mypy(project.folder, ["api/near"])
    assert [f.code for f in findings if f.path.name == "A.py"] == ["return-value"]


def test_pyright_finds_nothing_in_the_runtime(project):
    assert checkers.pyright(project.folder, ["api/_runtime"], core=True) == []


def test_a_bare_import_still_leads_to_every_module(project):
    script = "import api; print(api.far.C.Unwanted.getDescriptor().full_name)"
    assert project.python(script) == "shop.Unwanted"
