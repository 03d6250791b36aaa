"""Members that came after the first release: their types, and how they give way."""

import pytest

from tests.support.bindings import orbuilder, write_files
from tests.support.project import Project
from tests.type_checking import checkers

SCHEMAS = {
    "protos/clash.proto": """syntax = "proto2";
        message Rival {
          optional int32 toDict = 1;
          optional int32 parseDict = 2;
          map<string, Rival> foo = 3;
          map<string, int32> foo_builder_if_absent = 4;
          map<string, Rival> bar = 5;
          extensions 9 to 11;
          extend Rival { optional int32 put_bar_builder_if_absent = 9; }
        }
        message Nest {
          message toDict {}
          extend Rival { optional int32 parse_dict = 10; }
        }""",
    "protos/log.proto": """syntax = "proto3";
        import "google/protobuf/any.proto";
        import "google/protobuf/descriptor.proto";
        import "google/protobuf/duration.proto";
        import "google/protobuf/struct.proto";
        import "google/protobuf/timestamp.proto";
        import "google/protobuf/wrappers.proto";
        extend google.protobuf.MessageOptions {
          string unit = 50000;
          repeated int32 steps = 50001;
        }
        message Line { map<string, Line> parts = 1; }""",
}

CLASHES = """
from gen import Clash, Message
rival = Clash.Rival(toDict=1, parseDict=2)
assert (rival.toDict, rival.parseDict) == (1, 2)
assert Message.toDict(rival) == {"toDict": 1, "parseDict": 2}
assert Clash.Rival.parseJson(rival.toJson()) == rival
assert Clash.Nest.toDict().toDict() == {} and Clash.Nest.parseDict.getNumber() == 10
assert Clash.Rival.putBarBuilderIfAbsent.getNumber() == 9
builder = Clash.Rival.newBuilder().putFooBuilderIfAbsent("a", 1)
builder.putFooBuilderIfAbsent_("b")
builder.putBarBuilderIfAbsent_("c")
assert [*builder.foo_builder_if_absent, *builder.getFooMap(), *builder.bar] == [*"abc"]
"""

TYPED = """\
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, assert_type
from gen import Log, getOption
from gen.google.protobuf import AnyProto, WrappersProto
from gen.google.protobuf.DurationProto import Duration
from gen.google.protobuf.StructProto import Struct
from gen.google.protobuf.TimestampProto import Timestamp
line = Log.Line()
assert_type(getOption(Log.Line.getDescriptor(), Log.unit), str)
assert_type(getOption(Log.Line.getDescriptor(), Log.steps), Sequence[int])
assert_type(Log.Line.parseDict(line.toDict(types=[Struct])), Log.Line)
assert_type(line.toBuilder().putPartsBuilderIfAbsent("a"), Log.Line.Builder)
assert_type(AnyProto.Any.pack(line).unpackSameTypeAs(line), Log.Line)
assert_type(Timestamp.fromDatetime(datetime.now(UTC)), Timestamp)
assert_type(Duration.fromTimedelta(timedelta()).toTimedelta(), timedelta)
assert_type(Struct.fromDict({"a": 1}).toDict(), dict[str, Any])
assert_type(WrappersProto.Int32Value.of(1), WrappersProto.Int32Value)
"""

WRONG = """\
WrappersProto.Int32Value.of("1")
WrappersProto.StringValue.of(1)
Timestamp.fromDatetime(1)
getOption(Log.Line, Log.unit)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("newer").resolve()
    write_files(folder, SCHEMAS | {"use.py": TYPED + WRONG})
    result = orbuilder("generate", "protos", "-o", "gen", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_the_schema_keeps_its_names_and_ours_can_be_reached(folder):
    Project(folder).python(CLASHES + TYPED)


@pytest.mark.parametrize("check", [checkers.mypy, checkers.pyright])
def test_a_checker_finds_the_wrong_calls_and_nothing_else(folder, check):
    found = check(folder, ["gen", "use.py"])
    first = TYPED.count("\n") + 1
    wrong = {("use.py", first + line) for line in range(WRONG.count("\n"))}
    assert {(each.path.name, each.line) for each in found} == wrong, found
