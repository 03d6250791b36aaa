import pytest

from onnx_builders import OnnxMl as Onnx


def test_an_enum_value_asked_of_its_module_says_where_it_is(shop):
    for module, name, ending in [
        (Onnx, "IR_VERSION", "use Version.IR_VERSION"),
        (shop.Shop, "SMALL", "use Size.SMALL"),
        (Onnx, "Nothing", "has no attribute 'Nothing'"),
    ]:
        with pytest.raises(AttributeError, match=f"{ending}$"):
            getattr(module, name)


def test_a_class_that_only_resembles_a_message_class_is_refused(shop):
    with pytest.raises(TypeError, match="expected a generated message class"):
        shop.walk(shop.Shop.Order(), shop.UnknownFieldSet)
