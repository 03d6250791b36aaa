"""Answers the keywords of `onnx.load` and `onnx.save` with what to write instead."""

import functools
from collections.abc import Callable
from typing import Any, Final, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_NAME_THE_FILE: Final = 'external_data="NAME", which names the weights file'
_ADVICE: Final = {
    "load_external_data": "external_data=False to leave the weights in their files",
    "save_as_external_data": _NAME_THE_FILE,
    "all_tensors_to_one_file": _NAME_THE_FILE,
    "location": _NAME_THE_FILE,
}


def with_advice(function: F) -> F:
    """The function with its own signature, so type checkers still flag each habit."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        for name in keywords:
            if name in _ADVICE:
                raise TypeError(
                    f"{function.__name__}() takes no {name}: use {_ADVICE[name]}"
                )
        return function(*arguments, **keywords)

    return cast(F, call)
