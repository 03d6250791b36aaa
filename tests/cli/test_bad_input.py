"""`Project.refused` also holds each run to exit code 2 and to changing no file."""

import sys

import pytest

from tests.support.project import ORDER_WITH_NOTE, TARGET, Project, config, schema


def test_a_missing_file_is_named_with_its_likely_spelling(project):
    message = project.refused("protos/shp.proto", "-o", "out")
    assert "protos/shp.proto: no such file or folder" in message
    assert "did you mean 'shop.proto'?" in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (schema("message A {\n  int32 a = 1 }"), ':4:15: Expected ";"'),
        (schema("message A { Nope a = 1; }"), ':3:13: "Nope" is not defined'),
        (schema("", "gone.proto"), ':3:1: Import "gone.proto" was not found'),
    ],
    ids=["syntax error", "unknown type", "missing import"],
)
def test_a_bad_schema_gives_file_line_and_cause(project, text, expected):
    project.write({"protos/shop.proto": ORDER_WITH_NOTE, "protos/bad.proto": text})
    message = project.refused()
    assert f"protos/bad.proto{expected}" in message
    assert ("use -I" in message) == ("Import" in expected)


def test_an_error_in_an_imported_file_is_placed_in_that_file(project):
    project.write(
        {"protos/shop.proto": schema("", "a.proto"), "vendor/a.proto": schema("oops")}
    )
    message = project.refused("protos", "-I", "vendor", "-o", "out")
    assert "vendor/a.proto:3:1: Expected top-level statement" in message


def test_a_bad_target_keeps_the_good_ones_from_being_written(project):
    targets = config(TARGET, 'sources = ["gone"]\noutput = "other"')
    project.write({"protos/shop.proto": ORDER_WITH_NOTE, "pyproject.toml": targets})
    assert "gone: no such file or folder" in project.refused()


def test_a_failed_first_run_makes_no_output_folder(project):
    project.write({"protos/shop.proto": "message"}).refused("protos", "-o", "new/out")
    assert not (project / "new").exists()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("protos", "say where to write with -o DIR"),
        ("-o out", "-o goes with a SOURCE, --pb2 or --onnx"),
        ("-I protos", "-I goes with a SOURCE"),
        ("protos --flavor ml -o out", "--flavor goes with --onnx"),
        ("protos -I gone -o out", "gone: no such folder to import from"),
        ("out -o out", "no .proto or .proto3 file in this folder"),
        ("pyproject.toml -o out", "neither a .proto or .proto3 file nor a descriptor"),
        ("protos -o pyproject.toml", "pyproject.toml is in the way of a folder"),
    ],
)
def test_wrong_usage_says_what_is_wrong(project, arguments, expected):
    assert expected in project.refused(*arguments.split())


def test_a_run_with_no_source_and_no_config_says_what_to_give(tmp_path):
    message = Project(tmp_path).refused()
    assert "SOURCE" in message and "[[tool.orbuilder.targets]]" in message


def test_the_process_exits_with_2_and_prints_only_the_message(project):
    project.write({"protos/shop.proto": schema("message {}")})
    result = project.spawn(sys.executable, "-m", "orbuilder", "generate")
    assert (result.returncode, result.stdout) == (2, "")
    expected = "orbuilder: error: protos/shop.proto:3:9: Expected message name.\n"
    assert result.stderr == expected


@pytest.mark.parametrize("arguments", [("protos", "-o", ""), ("", "-o", "out")])
def test_an_empty_path_is_not_the_working_folder(project, arguments):
    before = project.read(".")
    result = project.spawn("orbuilder", "generate", *arguments)
    assert result.returncode == 2 and "the path is empty" in result.stderr
    assert project.read(".") == before


@pytest.mark.parametrize("closing", [">&-", "2>&-"])
def test_a_closed_stream_stops_nothing(project, closing):
    done = project.spawn("sh", "-c", f"orbuilder releases {closing}")
    assert (done.returncode, done.stderr) == (0, "")
