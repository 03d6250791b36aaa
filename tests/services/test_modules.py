import inspect
import re
from types import SimpleNamespace

import pytest

from tests.model import linting
from tests.services.servers import blocking_channel
from tests.support.bindings import generate, write_files
from tests.support.project import TARGET, Project, config, schema
from tests.type_checking import checkers

SERVICE = schema("message Order {} service Till { rpc Pay(Order) returns (Order); }")
AWKWARD = {
    "till_grpc.proto": schema("message A { message B {} } service Till {}"),
    "sub/method.proto": schema(
        f"""service new {{
          rpc _TillGrpc(A.B) returns (M);
          rpc Get(A) returns (A);
          rpc get(A) returns (A);
          rpc Class(A) returns (stream A);
          rpc Lambda(stream A) returns (A);
          rpc Self(A) returns (A);
          rpc _writer(A) returns (A);
          rpc _rpc(A) returns (A);
          rpc __init__(A) returns (A);
          rpc Get_HTTPRule_2x(A) returns (A);
          // Quotes \"\"\" and a backslash \\
          rpc {"Long" * 20}(stream {"Wide" * 20}) returns (stream {"Wide" * 20});
        }}
        service {"Deep" * 20} {{ rpc Go(M) returns (M); }}
        message M {{}} message {"Wide" * 20} {{}}""",
        "till_grpc.proto",
    ),
}
PROGRAM = """
from collections.abc import AsyncIterator, Iterator
from typing import Any, assert_type

from talks import AgedGrpc, EchoGrpc, GoneGrpc
from talks.TalkWords import Count, Word


class Blocking(EchoGrpc.EchoImplBase):
    def sayBack(self, request: Word, context: Any) -> Word:
        return request

    def chat(self, words: Iterator[Word], context: Any) -> Iterator[Word]:
        yield from words

    def import_(self, request: Word, context: Any) -> Count:  # wrong
        return Count()


class Asyncio(EchoGrpc.EchoImplBase):
    async def sayBack(self, request: Word, context: Any) -> Word:
        return request

    async def chat(self, words: AsyncIterator[Word], _: Any) -> AsyncIterator[Word]:
        yield await anext(words)

    async def repeat(self, request: Count, context: Any) -> None:
        await context.write(Word())


def wait(channel: Any) -> None:
    stub = EchoGrpc.newBlockingStub(channel)
    assert_type(stub.sayBack(Word(), timeout=1, metadata=[("a", "b")]), Word)
    assert_type(stub.sayBack.with_call(Word())[0], Word)
    assert_type(stub.countUp.future(iter([Word()])).result(), Count)
    assert_type(next(stub.repeat(Count())), Word)
    stub.chat(iter([Word()])).cancel()
    stub.sayBack(request=Word())
    stub.countUp.with_call(request_iterator=iter([Word()]))
    stub.chat(request=Word())  # wrong
    stub.sayBack(Count())  # wrong
    stub.sayBack(Word(), timeout="1")  # wrong
    stub.countUp(Word())  # wrong


async def run(channel: Any) -> None:
    stub = EchoGrpc.newStub(channel)
    assert_type(await stub.sayBack(Word()), Word)
    assert_type(await stub.countUp([Word()]), Count)
    async for word in stub.chat():
        assert_type(word, Word)
    stub.repeat(Word())  # wrong
    await stub.sayBack(request=Word())
    await stub.countUp(request_iterator=[Word()])
    await stub.countUp().write(Word())
    await stub.countUp().write(Count())  # wrong
    await stub.chat().write("no word")  # wrong
    print((await stub.chat().read()).text)
    print((await stub.repeat(Count()).read()).n)  # wrong


def fail(error: Exception, code: Any) -> None:
    assert_type(EchoGrpc.errorDetails(error, Count), list[Count])
    raise EchoGrpc.errorStatus(code, "no", Word())


class Pb2:  # As the stubs of protobuf declare it. One checker here runs without them.
    def SerializePartialToString(self, *, deterministic: bool = False) -> bytes:
        return b""


class Mixed(EchoGrpc.EchoImplBase):
    def sayBack(self, request: Word, context: Any) -> Pb2:
        return Pb2()

    async def repeat(self, request: Count, context: Any) -> AsyncIterator[Pb2 | Word]:
        yield Pb2()


async def mixed(channel: Any) -> None:
    assert_type(EchoGrpc.newBlockingStub(channel).sayBack(Pb2()), Word)
    assert_type(await EchoGrpc.newStub(channel).countUp([Pb2()]), Count)
    await EchoGrpc.newStub(channel).chat().write(Pb2())
    EchoGrpc.newBlockingStub(channel).sayBack(Word.newBuilder())  # wrong


async def aged(channel: Any, impl: AgedGrpc.AgedImplBase) -> None:
    stub = AgedGrpc.newBlockingStub(channel)
    word = stub.whisper(Word())  # wrong
    assert_type(word, Word)
    stub.whisper.future(Word())  # wrong
    await AgedGrpc.newStub(channel).whisper(Word())  # wrong
    print(impl.whisper(Word(), None))  # wrong
    stub.speak(Word())
    GoneGrpc.newStub(channel)  # wrong
"""


def test_the_option_adds_modules_and_changes_no_other(tmp_path):
    project = Project(tmp_path, {"protos/shop.proto": SERVICE})
    project.generate("protos", "-o", "plain")
    project.generate("protos", "--grpc", "-o", "out")
    plain, more = project.read("plain"), project.read()
    changed = {name for name in more if more[name] != plain.get(name)}
    changed -= {name for name in more if name.startswith("_runtime/rpc/")}
    assert not any("rpc" in name for name in plain)
    assert changed == {"TillGrpc.py", "__init__.py"}
    script = "import sys, out; out.Shop.Order(); print('grpc' in sys.modules)"
    assert project.python(script) == "False"


def test_the_config_key_does_what_the_option_does(tmp_path):
    files = {"protos/shop.proto": SERVICE, "pyproject.toml": config(TARGET)}
    project = Project(tmp_path, files)
    project.generate("--grpc")
    assert "TillGrpc" in project.modules()
    project.write({"pyproject.toml": config(TARGET + "\ngrpc = true")})
    project.generate("--check")
    project.write({"pyproject.toml": config(TARGET + '\ngrpc = "no"')})
    assert "'grpc' must be true or false, not 'no'" in project.refused()


def test_comments_become_docstrings(package):
    assert package.EchoGrpc.__doc__.startswith("Says things back.")
    assert inspect.getdoc(package.EchoGrpc.EchoImplBase.sayBack).strip() == (
        "One for one.\n\n`rpc SayBack(talk.Word) returns (talk.Word);`"
    )


def test_a_deprecated_rpc_says_so_and_still_works(package, ours):
    module, said = package.AgedGrpc, "Deprecated in the schema."
    assert (
        said in module.AgedImplBase.whisper.__doc__ and said in package.GoneGrpc.__doc__
    )
    assert said not in module.AgedImplBase.speak.__doc__
    for stub in module.AgedBlockingStub, module.AgedStub:
        whisper, speak = inspect.getsource(stub).split("speak =")
        assert said in whisper and said not in speak
    impl = type("Aged", (module.AgedImplBase,), {"whisper": lambda _, word, c: word})()
    with blocking_channel(SimpleNamespace(add=module.addToServer), impl) as channel:
        assert module.newBlockingStub(channel).whisper(ours.Word(text="a")).text == "a"


def test_awkward_names_stay_reachable_typed_and_formatted(tmp_path):
    package = generate(tmp_path, write_files(tmp_path / "protos", AWKWARD), "--grpc")
    assert package.TillGrpc.A and package.TillGrpc_.SERVICE_NAME == "shop.Till"
    module = package.sub.newGrpc
    bound = {
        re.search(r"rpc (\w+)", method.__doc__)[1]: name
        for name, method in vars(module.newImplBase).items()
        if inspect.isfunction(method)
    }
    assert bound == {
        "_TillGrpc": "_TillGrpc",
        "Get": "get",
        "get": "get_",
        "Class": "class_",
        "Lambda": "lambda_",
        "Self": "self",
        "_writer": "_writer_",
        "_rpc": "_rpc",
        "__init__": "_Init",
        "Get_HTTPRule_2x": "getHTTPRule2x",
        "Long" * 20: "long" + "Long" * 19,
    }
    assert inspect.isfunction(module.newStub) and inspect.isclass(module.newStub_)
    (folder,) = tmp_path.glob(package.__name__)
    linting.check_black_changes_nothing(folder)
    assert linting.mypy_errors(folder) == []


@pytest.mark.parametrize("checker", [checkers.mypy_without_stubs, checkers.pyright])
def test_a_type_checker_follows_requests_and_responses(project, tmp_path, checker):
    project.generate("talk.proto", "--grpc", "-o", tmp_path / "talks")
    write_files(tmp_path, {"program.py": PROGRAM})
    # The tests of `type_checking` check the messages and the rest of the runtime.
    stubs = [f"talks/{name}Grpc.py" for name in ("Aged", "Echo", "Gone")]
    found = checker(tmp_path, ["program.py", *stubs, "talks/_runtime/rpc"])
    lines = enumerate(PROGRAM.split("\n"), 1)
    wrong = {("program.py", n) for n, line in lines if line.endswith("# wrong")}
    assert {(each.path.name, each.line) for each in found} == wrong, found
