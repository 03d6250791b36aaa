import sys
from types import SimpleNamespace

import pytest

from tests.support.bindings import generate, import_package
from tests.support.project import Project

SCHEMAS = {
    "talk_words.proto": """syntax = "proto3"; package talk;
        message Word { string text = 1; }
        message Count { int32 n = 1; }""",
    "talk.proto": """syntax = "proto3"; package talk; import "talk_words.proto";
        // Says things back.
        service Echo {
          // One for one.
          rpc SayBack(Word) returns (Word);
          rpc Repeat(Count) returns (stream Word);
          rpc count_up(stream Word) returns (Count);
          rpc Chat(stream Word) returns (stream Word);
          rpc Import(Word) returns (Word);
        }
        service Aged {
          rpc Whisper(Word) returns (Word) { option deprecated = true; }
          rpc Speak(Word) returns (Word);
        }
        service Gone { option deprecated = true; }""",
}


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("services"), SCHEMAS)


@pytest.fixture(scope="session")
def package(project):
    return generate(project.folder, project / "talk.proto", "--grpc")


@pytest.fixture(scope="session")
def ours(package):
    return SimpleNamespace(
        Word=package.TalkWords.Word,
        Count=package.TalkWords.Count,
        base=package.EchoGrpc.EchoImplBase,
        add=package.EchoGrpc.addToServer,
        blocking=package.EchoGrpc.newBlockingStub,
        asyncio=package.EchoGrpc.newStub,
        names=("sayBack", "repeat", "countUp", "chat", "import_"),
    )


@pytest.fixture(scope="session")
def theirs(project):
    """The same, as grpcio-tools generates it."""
    protoc = (sys.executable, "-m", "grpc_tools.protoc", "-I.")
    project.output_of(*protoc, "--python_out=.", "--grpc_python_out=.", *SCHEMAS)
    words = import_package(project / "talk_words_pb2")
    stubs = import_package(project / "talk_pb2_grpc")
    return SimpleNamespace(
        Word=words.Word,
        Count=words.Count,
        base=stubs.EchoServicer,
        add=stubs.add_EchoServicer_to_server,
        blocking=stubs.EchoStub,
        asyncio=stubs.EchoStub,
        names=("SayBack", "Repeat", "count_up", "Chat", "Import"),
    )
