"""Makes calls on our bindings, and writes them down for Replay.java to make again.

Values travel as tokens, whose first character says what they are.
"""

import enum
import io
import re
import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from google.protobuf.descriptor import EnumValueDescriptor, FieldDescriptor

from tests.java.subjects import outer_class
from tests.support.rebuild import is_map

_UNSIGNED_BITS = {
    FieldDescriptor.TYPE_UINT32: 32,
    FieldDescriptor.TYPE_FIXED32: 32,
    FieldDescriptor.TYPE_UINT64: 64,
    FieldDescriptor.TYPE_FIXED64: 64,
}

_PARSES = re.compile("(parse|merge)(Partial)?(Delimited)?From")


class Value(NamedTuple):
    """One value, as Java reads it and as we pass it."""

    token: str
    python: object


NULL = Value("n", None)


def boolean(value):
    return Value(f"z{value:d}", value)


def integer(value, bits=32):
    return Value(f"{'i' if bits == 32 else 'l'}{value}", value)


def real(value, bits):
    return Value(("f" if bits == 32 else "d") + struct.pack(">d", value).hex(), value)


def string(value):
    return Value("s" + value.encode().hex(), value)


def byte_string(data):
    return Value("b" + data.hex(), data)


def byte_array(data):
    return Value("a" + data.hex(), bytearray(data))


def stream(data):
    return Value("t" + data.hex(), io.BytesIO(data))


def list_of(items):
    tokens = [f"[{len(items)}", *(item.token for item in items)]
    return Value(" ".join(tokens), [item.python for item in items])


def map_of(pairs):
    tokens = [f"{{{len(pairs)}", *(part.token for pair in pairs for part in pair)]
    return Value(" ".join(tokens), {key.python: item.python for key, item in pairs})


def class_of(cls):
    path = cls.__qualname__.replace(".", "$")
    return Value(f"C{outer_class(cls.__module__)}${path}", cls)


def module_of(module):
    return Value(f"C{outer_class(module.__name__)}", module)


def constant(owner, name):
    return Value(f".{name} {owner.token}", getattr(owner.python, name))


class Step(NamedTuple):
    call: str
    outcome: str


class Recorder:
    def __init__(self, package, strict=False):
        self.package = package
        self.strict = strict
        self.steps = []

    def call(self, target, method, *arguments, field=None):
        """The result, or None after an error. `field` says if numbers are unsigned."""
        slot = len(self.steps)
        tokens = " ".join([target.token, *(each.token for each in arguments)])
        function = getattr(target.python, method)
        try:
            result = function(*self._ours(method, arguments))
        except Exception as error:
            value, outcome = None, "!" + self._kind_of(error)
        else:
            value = Value(f"${slot}", result)
            chained = result is target.python and hasattr(result, "buildPartial")
            outcome = "this" if chained else " ".join(self._tokens(result, field))
        self.steps.append(Step(f"{slot} {method} {tokens}", outcome))
        return value

    def _ours(self, method, arguments):
        """Deliberate: no registry acts as Java's full one, and an empty one as none."""
        values = [each.python for each in arguments]
        if self.strict or not _PARSES.fullmatch(method):
            return values
        if arguments[-1].token[0] == "R":
            return values[:-1] if len(self.steps) % 2 else values
        if arguments[0].token[0] in "abt":
            return [*values, self.package.ExtensionRegistry.getEmptyRegistry()]
        return values

    def _kind_of(self, error):
        kinds = {
            IndexError: "index",
            self.package.InvalidProtocolBufferException: "invalid",
            self.package.UninitializedMessageException: "uninitialized",
            (TypeError, ValueError): "argument",
        }
        named = (kind for cls, kind in kinds.items() if isinstance(error, cls))
        return next(named, type(error).__name__)

    def _tokens(self, value, field):
        package = self.package
        if isinstance(value, package.Builder):
            value = value.buildPartial()
        if isinstance(value, package.Message):
            return ["m" + value.toByteArray().hex()]
        if isinstance(value, package.UnknownFieldSet):
            return ["u" + value.toByteArray().hex()]
        if isinstance(value, Mapping):
            return self._map_tokens(value, field)
        if isinstance(value, (str, bytes)) or not isinstance(value, Sequence):
            return [_token(value, field)]
        if hasattr(value, "number"):
            return ["V" + value.name]
        if value and hasattr(value[0], "getKey"):
            if value[0].getDescriptorForType().GetOptions().map_entry:
                return self._map_tokens({each.getKey(): each for each in value}, field)
        items = (token for item in value for token in self._tokens(item, field))
        return [f"[{len(value)}", *items]

    def _map_tokens(self, mapping, field):
        if field is None:
            pairs = [(_token(f, None), self._tokens(v, f)) for f, v in mapping.items()]
        else:
            key = field.message_type.fields[0]
            pairs = sorted(
                (_token(k, key), self._tokens(v, field)) for k, v in mapping.items()
            )
        return [f"{{{len(pairs)}", *(t for key, item in pairs for t in (key, *item))]


def _token(value, field):
    match value:
        case None:
            return "n"
        case bool():
            return boolean(value).token
        case enum.Enum():
            return "." + value.name
        case int():
            return f"i{_signed(value, field)}"
        case float():
            return real(value if value == value else float("nan"), 64).token
        case str():
            return string(value).token
        case bytes():
            return byte_string(value).token
        case EnumValueDescriptor():
            return "V" + value.name
        case FieldDescriptor():
            return "F" + value.full_name
    return "object"


def _signed(number, field):
    """Deliberate: Java has no unsigned numbers, and gives the same bits signed."""
    if field is not None and is_map(field):
        field = field.message_type.fields[1]
    bits = field and _UNSIGNED_BITS.get(field.type)
    if not bits:
        return number
    assert 0 <= number < 2**bits
    return number - 2**bits if number >> (bits - 1) else number


def differences(java, programs, *options):
    """For each program that Java runs differently, its steps up to the first such."""
    lines = ("\t".join(step) for steps in programs.values() for step in steps)
    replayed = iter(java.run("Replay", *options, input="\n".join(lines)))
    found = {}
    for name, steps in programs.items():
        for at, step in enumerate(steps):
            outcome = next(replayed)
            if name not in found and not _agree(step, outcome):
                shown = [f"{each.call}  ->  {each.outcome}" for each in steps[: at + 1]]
                found[name] = [*shown, f"but Java gives  {outcome}"]
    return found


def _agree(step, outcome):
    if step.outcome != outcome and " findInitializationErrors " in step.call:
        return _without_map_order(step.outcome) == _without_map_order(outcome)
    return step.outcome == outcome


def _without_map_order(outcome):
    """Deliberate: these paths number a map's entries, whose order is not Java's."""
    paths = [bytes.fromhex(token[1:]).decode() for token in outcome.split()[1:]]
    unnumbered = [re.sub(r"\[\d+]\.value\.", "[].value.", path) for path in paths]
    return sorted(unnumbered) if unnumbered != paths else outcome
