"""Rules about the runtime's own code."""

import inspect
import re
import typing
from pathlib import Path

import onnx_builders
from onnx_builders import OnnxMl, helpers

RUNTIME = Path(onnx_builders._runtime.__file__).parent


def users_of(pattern):
    """The folders and top-level files of the runtime whose code matches."""
    found = (p for p in RUNTIME.rglob("*.py") if re.search(pattern, p.read_text()))
    return {path.relative_to(RUNTIME).parts[0] for path in found}


def test_only_the_state_folder_and_the_fast_paths_touch_private_state():
    state = onnx_builders._runtime.state
    names = {*state.State.__slots__, *state.BuilderState.__slots__} - {"__weakref__"}
    assert users_of(rf"\.({'|'.join(names)})\b(?!\()") == {"state", "fast_paths.py"}


def functions(scope):
    for name, member in inspect.getmembers(scope):
        member = member.fget if isinstance(member, property) else member
        ours = getattr(member, "__module__", None) or ""
        if ours.startswith("onnx_builders") and (name[0] != "_" or name == "__init__"):
            yield from functions(member) if inspect.isclass(member) else [member]


def test_the_annotations_of_every_public_function_resolve():
    exported = [getattr(onnx_builders, name) for name in onnx_builders.__all__]
    classes = filter(inspect.isclass, exported)
    found = [f for scope in (OnnxMl, helpers, *classes) for f in functions(scope)]
    routines = list(filter(inspect.isroutine, found))
    assert len(routines) > 2000
    for function in routines:
        assert "return" in typing.get_type_hints(function), function
