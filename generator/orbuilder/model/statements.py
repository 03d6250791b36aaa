"""Prints a line that declares nothing, such as `reserved 5;`, from the descriptor."""

from collections.abc import Iterable
from typing import Any

from google.protobuf.descriptor_pb2 import EnumDescriptorProto

_LAST_FIELD = 2**29 - 1
_LAST_VALUE = 2**31 - 1


def spelled(
    owner: Any, path: tuple[int, ...], indexes: Iterable[int]
) -> tuple[str, list[str]]:
    """The statement at that path in `owner`, and the extensions in it, if it has any.

    `indexes` are those of the items that it adds to a list of the descriptor. The
    text is empty for `syntax` and `package`, whose comments are about the whole file.
    """
    field = owner.DESCRIPTOR.fields_by_number.get(path[0])
    kind = field.name if field else ""
    if kind == "options" and path[1:]:
        option = field.message_type.fields_by_number.get(path[1])
        return f"option {option.name if option else f'({path[1]})'}", []
    if kind == "dependency":
        return "".join(f'import "{n}";' for n in _at(owner.dependency, path[1:2])), []
    if kind == "extension" and (found := _at(owner.extension, indexes)):
        extendee = found[0].extendee.removeprefix(".")
        return f"extend {extendee}", [each.name for each in found]
    if kind == "reserved_name":
        names = (f'"{name}"' for name in _at(owner.reserved_name, indexes))
        return f"reserved {', '.join(names)};", []
    if kind in ("reserved_range", "extension_range"):
        ranges = (_range(each) for each in _at(getattr(owner, kind), indexes))
        keyword = "reserved" if kind == "reserved_range" else "extensions"
        return f"{keyword} {', '.join(ranges)};", []
    return "", []


def _at(listed: Any, indexes: Iterable[int]) -> list[Any]:
    """A tool may have cut a descriptor down and left its locations as they were."""
    return [listed[index] for index in indexes if 0 <= index < len(listed)]


def _range(numbers: Any) -> str:
    of_enum = isinstance(numbers, EnumDescriptorProto.EnumReservedRange)
    # Only an enum's range includes its end.
    last = numbers.end if of_enum else numbers.end - 1
    if last == numbers.start:
        return str(last)
    is_open = last >= (_LAST_VALUE if of_enum else _LAST_FIELD)
    return f"{numbers.start} to {'max' if is_open else last}"
