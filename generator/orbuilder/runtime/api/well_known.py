"""What the well-known types have beyond their fields."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from ..errors import InvalidProtocolBufferException
from ..hints import MessageLike
from ..ops import conversion, masks
from ..schema import times
from ..state import wrap
from .message import Message

M = TypeVar("M", bound=Message)
T = TypeVar("T")
# Not `typing.Self`, which jedi takes for the class that declares the method.
Self = TypeVar("Self", bound=Message)


class _GoogleMessage(Protocol):
    """Not its class, which is `Any` to a type checker that lacks protobuf's stubs."""

    def SerializePartialToString(self) -> bytes: ...


Packable: TypeAlias = MessageLike | _GoogleMessage
Held = TypeVar("Held", bound=Packable)
Masked = TypeVar("Masked", bound=MessageLike)


class AnyMessage(Message):
    """The base of `google.protobuf.Any`.

    It can hold a message of any generated package, or of `google.protobuf`.
    """

    __slots__ = ()

    @classmethod
    def pack(
        cls: type[Self],
        message: Packable,
        typeUrlPrefix: str = "type.googleapis.com",
    ) -> Self:
        """An `Any` that holds `message`. Raises `TypeError` if that is no message."""
        return cls(**conversion.packed(message, typeUrlPrefix))

    def is_(self, clazz: type[Packable]) -> bool:
        """Whether this holds a message of that class. In Java, `is`.

        Raises `TypeError` if `clazz` is no message class.
        """
        return conversion.of_class(clazz).is_named_by(self._type_url())

    def isSameTypeAs(self, message: Packable) -> bool:
        """Whether this holds a message of the same type as `message`.

        Raises `TypeError` if that is no message.
        """
        return conversion.of_message(message).is_named_by(self._type_url())

    def unpack(self, clazz: type[Held]) -> Held:
        """The message inside. Raises `InvalidProtocolBufferException` for another."""
        url, binding = self._type_url(), conversion.of_class(clazz)
        if not binding.is_named_by(url):
            name = binding.full_name
            raise InvalidProtocolBufferException(f"the Any holds {url!r}, not {name}")
        message: Held = binding.read(self._layout.by_number[2].stored(self))
        return message

    def unpackSameTypeAs(self, message: Held) -> Held:
        """The message inside, which is of the same type as `message`.

        Raises `InvalidProtocolBufferException` if it is not, and `TypeError` if
        `message` is no message.
        """
        conversion.of_message(message)
        return self.unpack(type(message))

    def _type_url(self) -> str:
        return str(self._layout.by_number[1].stored(self))


class FieldMaskMessage(Message):
    """The base of `google.protobuf.FieldMask`. It does the work of `FieldMaskUtil`."""

    __slots__ = ()

    def trim(self, message: Masked) -> Masked:
        """`message` with only the masked fields: their merge into an empty message.

        Raises `ValueError` for a path that the type lacks, `TypeError` for anything but
        a message, and `UninitializedMessageException` if a required field is left out.
        """
        trimmed: Masked = masks.trim(self, message)
        return trimmed

    def merge(
        self,
        source: Masked,
        destination: Masked,
        *,
        replaceMessageFields: bool = False,
        replaceRepeatedFields: bool = False,
        replacePrimitiveFields: bool = False,
    ) -> Masked:
        """`destination` with the masked fields of `source`.

        A scalar becomes just as it is in `source`, set or not, whatever Java's option
        `replacePrimitiveFields` says. Messages are merged and lists are appended,
        unless their keyword has them replaced in the same way.

        Raises `ValueError` for a path that the type lacks, `TypeError` unless both are
        messages of one class, and `UninitializedMessageException` if the result lacks a
        required field.
        """
        replace = masks.Replace(replaceMessageFields, replaceRepeatedFields)
        merged: Masked = masks.merge(self, source, destination, replace)
        return merged


class TimestampMessage(Message):
    """The base of `google.protobuf.Timestamp`."""

    __slots__ = ()

    @classmethod
    def __from_python__(cls, value: object) -> Any:
        return cls.fromDatetime(value) if isinstance(value, datetime) else None

    @classmethod
    def fromDatetime(cls: type[Self], moment: datetime) -> Self:
        """The same moment.

        Raises `TypeError` for another type, and `ValueError` if `moment` has no time
        zone or, in UTC, is outside the years 1 to 9999.
        """
        _require(moment, datetime)
        return _of_time(cls, *times.from_datetime(moment))

    def toDatetime(self) -> datetime:
        """The same moment in UTC, less what is finer than a microsecond.

        Raises `ValueError` if the fields are outside a timestamp's range.
        """
        known: Any = self
        return times.to_datetime(known.seconds, known.nanos)


class DurationMessage(Message):
    """The base of `google.protobuf.Duration`."""

    __slots__ = ()

    @classmethod
    def __from_python__(cls, value: object) -> Any:
        return cls.fromTimedelta(value) if isinstance(value, timedelta) else None

    @classmethod
    def fromTimedelta(cls: type[Self], span: timedelta) -> Self:
        """The same length of time.

        Raises `TypeError` for another type, and `ValueError` for over 10,000 years.
        """
        _require(span, timedelta)
        return _of_time(cls, *times.from_timedelta(span))

    def toTimedelta(self) -> timedelta:
        """The same length of time, less what is finer than a microsecond.

        Raises `ValueError` if the fields are out of range or differ in sign.
        """
        known: Any = self
        return times.to_timedelta(known.seconds, known.nanos)


class StructMessage(Message):
    """The base of `google.protobuf.Struct`."""

    __slots__ = ()

    @classmethod
    def __from_python__(cls, value: object) -> Any:
        return cls.fromDict(value) if isinstance(value, Mapping) else None

    @classmethod
    def fromDict(cls: type[Self], members: Mapping[str, Any]) -> Self:
        """The reverse of `toDict`. Every number becomes a float.

        Raises `TypeError` if `members` is no mapping, and `ValueError` if it holds
        something that JSON cannot, or an integer that a float would round.
        """
        _require(members, Mapping)
        try:
            return cls.parseDict(members)
        except InvalidProtocolBufferException as error:
            raise ValueError(str(error)) from None


class WrapperMessage(Message, Generic[T]):
    """The base of `google.protobuf.Int32Value` and the other wrappers of one value."""

    __slots__ = ()

    @classmethod
    def of(cls: type[Self], value: T) -> Self:
        """The wrapper of a value. Raises `TypeError` or `ValueError` as `setValue`."""
        builder: Any = cls._layout.builder()
        wrapper: Self = builder.setValue(value).build()
        return wrapper


def _require(value: object, cls: type) -> None:
    if not isinstance(value, cls):
        raise TypeError(f"expected a {cls.__name__}, got {type(value).__qualname__}")


def _of_time(cls: type[M], seconds: int, nanos: int) -> M:
    return wrap(cls, cls._layout.raw(field_seconds=seconds, field_nanos=nanos))
