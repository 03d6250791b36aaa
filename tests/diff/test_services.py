"""The verdicts on services, beside those of `buf breaking`."""

from pathlib import Path

import pytest

from tests.diff.cases import Case, module_of, write_cases
from tests.diff.oracles import buf_complaints
from tests.diff.support import diff, members, outline
from tests.support.bindings import write_files

TYPES = """
message A { int32 x = 1; }
message Twin { int32 x = 1; }
message Renamed { int32 y = 1; }
message Other { string x = 1; }
"""
GET = "rpc Get(A) returns (A);"


def rpc(verdict, new, old=GET):
    return Case(verdict, "33", *(f"{TYPES} service S {{ {b} }}" for b in (old, new)))


def option(text):
    return f"rpc Get(A) returns (A) {{ option {text}; }}"


CASES = {
    "add_service": Case("", "33", TYPES, TYPES + "service S {}"),
    "remove_service": Case("code wire", "33", f"{TYPES} service S {{ {GET} }}", TYPES),
    "rename_service": Case("code wire", "33", "service S {}", "service T {}"),
    "add_method": rpc("", GET + "rpc Put(A) returns (A);"),
    "remove_method": rpc("code wire", ""),
    "rename_method": rpc("code wire", "rpc Fetch(A) returns (A);"),
    "stream_request": rpc("code wire", "rpc Get(stream A) returns (A);"),
    "unstream_response": rpc("code wire", GET, "rpc Get(A) returns (stream A);"),
    "other_request": rpc("code wire json", "rpc Get(Other) returns (A);"),
    "other_response": rpc("code wire json", "rpc Get(A) returns (Other);"),
    "renamed_fields": rpc("code json", "rpc Get(Renamed) returns (A);"),
    "twin_response": rpc("code", "rpc Get(A) returns (Twin);"),
    "idempotent": rpc("", option("idempotency_level = IDEMPOTENT")),
    "deprecate": rpc("", option("deprecated = true")),
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Each service has its case's name, or their stubs would clash in one folder."""

    def named(name, text):
        return text.replace("service S ", f"service {module_of(name)}Api ")

    cases = {
        name: case._replace(old=named(name, case.old), new=named(name, case.new))
        for name, case in CASES.items()
    }
    return write_cases(tmp_path_factory.mktemp("services"), cases)


@pytest.fixture(scope="module")
def changes(folders):
    found = diff(*folders)
    return {n: [c for c in found if c["modules"] == [module_of(n)]] for n in CASES}


def broken(changes):
    kinds = "code", "wire", "json"
    return " ".join(k for k in kinds if any(c[f"breaks_{k}"] for c in changes))


@pytest.mark.parametrize("case", CASES)
def test_each_change_is_reported_with_its_verdict(changes, case):
    assert changes[case]
    assert {change["kind"] for change in changes[case]} <= {"service", "method"}
    assert broken(changes[case]) == CASES[case].verdict


def test_buf_differs_only_as_the_manual_says(folders, changes):
    complaints = buf_complaints(folders[0].parent, "WIRE_JSON")
    theirs = {Path(each["path"]).stem for each in complaints}
    ours = {case for case in CASES if broken(changes[case]) not in ("", "code")}
    assert theirs - ours == {"twin_response", "idempotent"}
    # buf has these among its stricter rules.
    complaints = buf_complaints(folders[0].parent, "RPC_NO_DELETE, SERVICE_NO_DELETE")
    assert ours - theirs == {Path(each["path"]).stem for each in complaints}


def test_the_names_are_those_of_the_stubs(changes):
    gone = members(changes["remove_service"], "gone", "RemoveService")
    assert gone == {"RemoveServiceApiGrpc"}
    (change,) = changes["stream_request"]
    (member,) = change["members"]
    assert (member["name"], member["old_type"], member["new_type"]) == (
        "StreamRequestApiImplBase.get",
        "(request: A) -> A",
        "(request: Iterator[A]) -> A",
    )


SERVICE = (
    "service S { rpc Get(google.protobuf.Empty) returns (google.protobuf.Empty); }"
)


def service_in(package):
    imports = 'import "google/protobuf/empty.proto";'
    return f'syntax = "proto3"; package {package}; {imports} {SERVICE}'


@pytest.mark.parametrize(
    "path, package, expected",
    [
        ("api.proto", "shop", {}),
        (
            "api.proto",
            "store",
            {"changed module Api": "compatible", "changed service shop.S": "wire"},
        ),
        ("calls.proto", "shop", {"changed module Api": "code"}),
    ],
)
def test_a_call_depends_on_the_package_and_not_the_file(
    tmp_path, path, package, expected
):
    files = {"old/api.proto": service_in("shop"), f"new/{path}": service_in(package)}
    write_files(tmp_path, files)
    assert outline(diff(tmp_path / "old", tmp_path / "new", "-I", tmp_path)) == {
        name.replace("module ", "module old."): verdict
        for name, verdict in expected.items()
    }


def test_a_service_that_moves_within_its_folder_breaks_nothing(tmp_path):
    files = {"old/api.proto": service_in("shop"), "new/calls.proto": service_in("shop")}
    write_files(tmp_path, files | {"new/api.proto": 'syntax = "proto3"; package shop;'})
    assert outline(diff(tmp_path / "old", tmp_path / "new", "-I", tmp_path)) == {
        "added module new.Calls": "compatible",
        "changed service shop.S": "compatible",
    }
