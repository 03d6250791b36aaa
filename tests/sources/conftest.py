from tests.support.flavors import flavors_compiled_once  # noqa: F401
