import pytest

from tests.java import toolchain
from tests.java.subjects import CORE_MODULES, EVERY_KIND, twin_of
from tests.support import bindings


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    """The toolchain, with the core ONNX schemas and the every-kind schema compiled."""
    try:
        tools = toolchain.find(tmp_path_factory.mktemp("java"))
    except toolchain.Unavailable as reason:
        pytest.skip(str(reason))
    for name, schema in CORE_MODULES.items():
        if twin_of(name) == name:
            tools.generate_into(name.rpartition(".")[0] or "current", schema)
    tools.generate(EVERY_KIND, *(path.name for path in EVERY_KIND.glob("*.proto")))
    tools.compile()
    return tools


@pytest.fixture(scope="session")
def every_kind(tmp_path_factory):
    return bindings.generate(tmp_path_factory.mktemp("every_kind"), EVERY_KIND)
