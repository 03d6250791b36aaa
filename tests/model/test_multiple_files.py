"""`java_multiple_files` offers a file's top-level types from its folder too."""

import pytest

from tests.model import linting
from tests.support.bindings import import_package, new_package_name
from tests.support.project import Project, schema

OPTION = "option java_multiple_files = true;"
SCHEMAS = {
    "protos/shop/cart.proto": schema(
        OPTION + "message Basket { message Line {} } enum Size { S = 0; }"
    ),
    "protos/shop/plain.proto": schema("message Nested {}"),
    "protos/shop/a.proto": f"package a; {OPTION} message Twin {{}} message Cart {{}}",
    "protos/shop/b.proto": f"package b; {OPTION} message Twin {{}} message sub {{}}",
    "protos/shop/sub/c.proto": f"package c; {OPTION} message Twin {{}}",
    "protos/top.proto": OPTION
    + "message Parser {} message helpers {} message getattr {} message None {}",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("multiple"), SCHEMAS)


@pytest.fixture(scope="module")
def package(project):
    name = new_package_name()
    project.generate("protos", "-o", name)
    return import_package(project / name)


def test_the_folder_offers_what_java_gives_a_file_of_its_own(package):
    for name in ("Basket", "BasketOrBuilder", "Size"):
        assert getattr(package.shop, name) is getattr(package.shop.Cart, name)
    assert not hasattr(package.shop, "Line") and not hasattr(package.shop, "Nested")
    assert (package.getattr, package.None_) == (package.Top.getattr, package.Top.None_)


def test_a_name_that_clashes_keeps_its_meaning(package):
    assert not hasattr(package.shop, "Twin") and not hasattr(package, "helpers")
    assert package.shop.Cart.Basket and package.shop.sub.Twin is package.shop.sub.C.Twin
    assert package.Parser is not package.Top.Parser


def test_a_module_is_imported_only_for_its_own_types(project, package):
    name = package.__name__
    script = f"from {name}.shop import Basket; import sys; print(*sys.modules)"
    loaded = set(project.python(script).split())
    assert f"{name}.shop.Cart" in loaded and f"{name}.shop.A" not in loaded


def test_a_type_checker_sees_the_same_types(project, package):
    folder = project / package.__name__
    linting.check_black_changes_nothing(folder)
    use = "from .shop import Basket, Cart\nb: Cart.Basket = Basket()\nn: int = Basket()"
    (folder / "use.py").write_text(use)
    assert [error[:9] for error in linting.mypy_errors(folder)] == ["use.py:3:"]


def test_edition_2024_needs_no_option_and_can_nest_a_type(tmp_path):
    text = """edition = "2024"; import option "google/protobuf/java_features.proto";
        message Free {}
        message Held { option features.(pb.java).nest_in_file_class = YES; }"""
    project = Project(tmp_path, {"shop.proto": text})
    project.generate("shop.proto", "-o", "out")
    script = "import out; print(out.Free is out.ShopProto.Free, hasattr(out, 'Held'))"
    assert project.python(script) == "True False"
