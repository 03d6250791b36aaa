"""What a package gains from its extern leaves its own names alone."""

import pytest

from tests.support.project import Project, schema


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    uses = "message Order { A a = 1; B b = 2; }"
    service = "service Desk { rpc Ask(Mine) returns (Mine); }"
    files = {
        "theirs/Shop/first.proto": schema("message A {}"),
        "theirs/Lib/second.proto": schema("message B {}"),
        "ours/shop.proto": schema(uses, "Shop/first.proto", "Lib/second.proto"),
        "ours/lib/own.proto": schema("message Mine {}" + service),
    }
    project = Project(tmp_path_factory.mktemp("aliases"), files)
    project.generate("theirs", "-o", "common")
    project.generate("ours", "-Itheirs", "--extern=common", "--grpc", "-o", "orders")
    return project


def test_the_folder_of_an_alias_renames_no_module_and_no_folder(orders):
    own = {"Shop", "lib/Own", "lib/DeskGrpc"}
    assert orders.modules("orders") == own | {"Shop_/First", "Lib_/Second"}
