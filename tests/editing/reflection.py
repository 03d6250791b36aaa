"""The editing functions as plain recursions over `google.protobuf` messages."""

from google.protobuf.unknown_fields import UnknownFieldSet

from tests.support.rebuild import is_map, is_repeated


def slots(message):
    """Each item that is set: its field, its index or key, and its value."""
    for field, value in message.ListFields():
        if is_map(field):
            yield from ((field, key, value[key]) for key in sorted(value))
        elif is_repeated(field):
            yield from ((field, *pair) for pair in enumerate(value))
        else:
            yield field, None, value


def is_message(value):
    return hasattr(value, "ListFields")


def walk(message, full_name):
    if message.DESCRIPTOR.full_name == full_name:
        yield message
    for _, _, value in slots(message):
        if is_message(value):
            yield from walk(value, full_name)


def transform(message, full_name, fn):
    """In place, below the message. `fn` edits a message, and says how many stay."""
    counts = []
    for field, index, value in list(slots(message)):
        if is_message(value):
            transform(value, full_name, fn)
            if value.DESCRIPTOR.full_name == full_name:
                counts.append((field, index, fn(value)))
    for field, index, count in reversed(counts):
        extension = field.is_extension
        held = message.Extensions[field] if extension else getattr(message, field.name)
        if count == 0 and index is None:
            (
                message.ClearExtension(field)
                if extension
                else message.ClearField(field.name)
            )
        elif count == 0:
            del held[index]
        elif count == 2 and (index is None or is_map(field)):
            raise ValueError(field.name)
        elif count == 2:
            held.insert(index, held[index])


def leaves(message, prefix=""):
    """Each scalar by its path. An empty message is a leaf too."""
    found = {prefix: ()}
    for field, index, value in slots(message):
        name = f"({field.full_name})" if field.is_extension else field.name
        path = prefix + name + ("" if index is None else f"[{index!r}]")
        found |= leaves(value, path + ".") if is_message(value) else {path: repr(value)}
    if unknown := [record.field_number for record in UnknownFieldSet(message)]:
        found[prefix + "<unknown>"] = unknown
    return found
