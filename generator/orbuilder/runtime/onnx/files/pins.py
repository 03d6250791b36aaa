"""Keeps a note with a message in memory, where it is no part of the message's value."""

from typing import Any

from ..classes import runtime_module


def pinned(message: Any, note: object) -> Any:
    """An equal message that has the note, and passes it on to its edits.

    `message` must be one that `parseFrom` gave, or an edit of that, and no mere part.
    """
    _memo(message)["onnx"] = note
    # A parent takes a copy of a small child, unless the child has been edited.
    if hasattr(message, "data_location"):
        return message.replace(data_location=message.data_location)
    return message.toBuilder().setUnknownFields(message.getUnknownFields()).build()


def note_of(message: Any) -> Any:
    return _memo(message).get("onnx")


def _memo(message: Any) -> Any:
    state = runtime_module(type(message), "state")
    return state.memo(state.original(message))
