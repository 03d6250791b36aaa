"""The docstrings of inherited methods, against what wrong arguments really raise."""

import inspect
import io
import itertools
import re

import pytest

from tests.support.bindings import FIXTURES, generate


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("raises"), FIXTURES / "runtime")


def attempts(package):
    """Each method of the runtime, on a fresh object, with each mix of arguments."""
    Two = package.Two
    fields = [*Two.Box.getDescriptor().fields[:4], Two.Order.getDescriptor().fields[0]]
    values = [object(), 5, "x", b"\xff", io.BytesIO, Two.Order, Two.Box(), *fields]
    makers = [Two.Box, Two.Box.newBuilder, Two.Order.newBuilder, Two.Order.parser]
    makers += [Two.Host.newBuilder, lambda: Two.Shade.DARK]
    for make in makers:
        for name, method in inspect.getmembers(make(), inspect.ismethod):
            if name[0] != "_" and "_runtime" in method.__module__:
                listed = inspect.signature(method).parameters.values()
                needed = [p for p in listed if p.default is p.empty]
                count = sum(p.kind is not p.VAR_POSITIONAL for p in needed)
                for mix in itertools.product(values, repeat=count):
                    fresh = [v(b"\x01\xff") if v is io.BytesIO else v for v in mix]
                    yield getattr(make(), name), fresh


def test_a_docstring_names_what_its_method_raises(package):
    seen, unnamed = set(), set()
    for method, arguments in attempts(package):
        try:
            method(*arguments)
        except Exception as error:
            kinds = {kind.__name__ for kind in type(error).__mro__}
            named = kinds & set(re.findall(r"\w+(?:Error|Exception)", method.__doc__))
            seen |= named
            if not named:
                unnamed.add(f"{method.__qualname__}: {type(error).__name__}")
    assert not unnamed, "\n".join(sorted(unnamed))
    assert len(seen) >= 5
