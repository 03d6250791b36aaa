"""The names that `java_multiple_files` gives a folder's package."""

from tests.diff.support import diff, members, outline
from tests.support.bindings import write_files

TYPES = "package shop; message Basket {} enum Size { SMALL = 0; }"


def test_dropping_java_multiple_files_breaks_code_and_adding_it_does_not(tmp_path):
    flat = f"option java_multiple_files = true; {TYPES}"
    write_files(tmp_path, {"a/shop/cart.proto": flat, "b/shop/cart.proto": TYPES})
    changed = "changed message shop.Basket", "changed enum shop.Size"
    dropped = diff(tmp_path / "a", tmp_path / "b")
    assert outline(dropped) == dict.fromkeys(changed, "code")
    gone = {"shop.Basket", "shop.BasketOrBuilder", "shop.Size"}
    assert members(dropped, "gone", "shop.Cart") == gone
    added = diff(tmp_path / "b", tmp_path / "a")
    assert outline(added) == dict.fromkeys(changed, "compatible")
    assert diff(tmp_path / "a", tmp_path / "a") == []
