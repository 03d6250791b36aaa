"""A fixture for the folders whose tests compile the same releases many times."""

import copy

import pytest

from orbuilder.onnx import flavors

_compiled = {}


@pytest.fixture(autouse=True)
def flavors_compiled_once(monkeypatch):
    """Releases are still found and read. Only protoc's answer to a text is kept."""
    compile_flavor = flavors._compile

    def once(texts, core):
        key = frozenset(texts.items()), core
        if key not in _compiled:
            _compiled[key] = compile_flavor(texts, core)
        return copy.deepcopy(_compiled[key])

    monkeypatch.setattr(flavors, "_compile", once)
