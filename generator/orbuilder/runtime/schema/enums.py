"""The base classes of generated enums."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple, TypeVar, cast, overload

from ..backend import EnumDescriptor, EnumValueDescriptor
from ..containers import ImmutableList

# Not `typing.Self`, which jedi takes for the class that declares the method.
Self = TypeVar("Self", bound="_JavaEnum")

UNRECOGNIZED: Final = -(2**31) - 1
"""The value of an open enum's catch-all member. No schema can declare it."""

descriptors: dict[type, Callable[[], EnumDescriptor]] = {}
"""How to get each enum's descriptor. On the class it would pass for a member."""


class UnknownEnumValue(NamedTuple):
    """What reflection gives for a number that an open enum does not declare."""

    name: str
    number: int
    type: EnumDescriptor


class _JavaEnum(enum.IntEnum):
    __objclass__: type

    def getNumber(self) -> int:
        """The number. Raises `ValueError` for the member `UNRECOGNIZED` itself."""
        if int(self) == UNRECOGNIZED:
            raise ValueError("UNRECOGNIZED stands for any number that is not declared")
        return int(self)

    @classmethod
    def forNumber(cls: type[Self], value: int) -> Self | None:
        """The member with this number, or None."""
        return cast("Self | None", cls._value2member_map_.get(value))

    @classmethod
    def values(cls: type[Self]) -> Sequence[Self]:
        """The members in the order of the schema, without aliases.

        Unlike a loop over the class, this ends in an open enum's `UNRECOGNIZED`.
        """
        return ImmutableList(dict.fromkeys(cls.__members__.values()))

    def ordinal(self) -> int:
        """The position in `values()`, which is not the number."""
        return self.values().index(self)

    def compareTo(self: Self, other: Self) -> int:
        """The difference of the two ordinals. Raises `TypeError` for another enum."""
        if getattr(other, "__objclass__", None) is not self.__objclass__:
            raise TypeError(f"expected a {type(self).__qualname__}, got {other!r}")
        return self.ordinal() - other.ordinal()

    def equals(self, other: object) -> bool:
        """Whether `other` is the same member. Unlike `==`, a number is not."""
        enum = getattr(other, "__objclass__", None)
        return enum is self.__objclass__ and self == other

    def hashCode(self) -> int:
        """A hash that agrees with `equals`."""
        return self.ordinal()

    def toString(self) -> str:
        """The member's name."""
        return self.name

    @classmethod
    def _named(cls: type[Self], name: str) -> Self:
        if name not in cls.__members__ or cls[name].name != name:
            raise ValueError(f"{cls.__qualname__} has no value named {name!r}")
        return cls[name]


class OneofCase(_JavaEnum):
    """Says which field of a oneof is set. A member's number is its field's."""

    @overload
    @classmethod
    def valueOf(cls: type[Self], value: str, /) -> Self:
        """The member with this name.

        Raises `ValueError` if there is none.
        """

    @overload
    @classmethod
    def valueOf(cls: type[Self], value: int, /) -> Self | None:
        """The member with this number, or None."""

    @classmethod
    def valueOf(cls: type[Self], value: str | int, /) -> Self | None:
        """The member with this name; for a number, `forNumber`.

        Raises `ValueError` for a name of no member.
        """
        return cls._named(value) if isinstance(value, str) else cls.forNumber(value)


class ProtocolMessageEnum(_JavaEnum):
    """An enum of the schema."""

    def __init_subclass__(cls) -> None:
        # A loop over the class gives only what a setter takes.
        if not issubclass(cls, Unrecognized):
            if (member := cls._value2member_map_.pop(UNRECOGNIZED, None)) is not None:
                cls._member_names_.remove(member.name)

    @classmethod
    def _missing_(cls, value: object) -> Any:
        """`Enum(value)` keeps an unrecognized value, with its number."""
        if isinstance(value, cls):
            return value
        return next((each for each in cls.__members__.values() if each == value), None)

    @classmethod
    def getDescriptor(cls) -> EnumDescriptor:
        """The enum's descriptor."""
        return descriptors[cls]()

    def getDescriptorForType(self) -> EnumDescriptor:
        """The enum's descriptor."""
        return self.getDescriptor()

    def getValueDescriptor(self) -> EnumValueDescriptor:
        """This value's descriptor. Raises `ValueError` for `UNRECOGNIZED`."""
        if self == UNRECOGNIZED:
            raise ValueError("an unrecognized enum value has no descriptor")
        number = int(self)
        values: Sequence[Any] = self.getDescriptor().values
        found: EnumValueDescriptor = next(v for v in values if v.number == number)
        return found

    @overload
    @classmethod
    def valueOf(cls: type[Self], value: int, /) -> Self | None:
        """The member with this number, or None."""

    @overload
    @classmethod
    def valueOf(
        cls: type[Self], value: str | EnumValueDescriptor | UnknownEnumValue, /
    ) -> Self:
        """The member with this name or descriptor.

        Raises `ValueError` if there is none or the name is only an alias, and
        `TypeError` for any other type.
        """

    @classmethod
    def valueOf(cls, value: Any, /) -> Any:
        """The member with this name or descriptor; for a number, `forNumber`.

        Raises `ValueError` for a name or descriptor of no member, and `TypeError` for
        any other type.
        """
        if isinstance(value, int):
            return cls.forNumber(value)
        descriptor = cls.getDescriptor()
        if isinstance(value, str):
            declared = descriptor.values_by_name.get(value)
            if declared is None:
                return cls._named(value)
            member = cls(declared.number)
            if member.getValueDescriptor().name != value:
                raise ValueError(f"{value} is only an alias of {member.name}")
            return member
        if not isinstance(value, (EnumValueDescriptor, UnknownEnumValue)):
            raise TypeError(f"expected a name, number or descriptor, got {value!r}")
        if not same_type(value.type, descriptor):
            raise ValueError(f"{value.name} is not a value of {descriptor.full_name}")
        return unrecognized(cls, value.number)


class Unrecognized:
    """A number that an open enum lacks. It equals that enum's `UNRECOGNIZED` too."""

    __slots__ = ()

    def __eq__(self: Any, other: object) -> bool:
        if isinstance(other, int) and int(other) == UNRECOGNIZED:
            return True
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(UNRECOGNIZED)

    def __reduce_ex__(self: Any, protocol: object) -> tuple[Any, ...]:
        return unrecognized, (type(self).__bases__[1], int(self))


def unrecognized(cls: type[Self], number: int) -> Self:
    """The value of an open enum for any number. Stored pickles call this by name."""
    if (known := cls.forNumber(number)) is not None:
        return known
    value: Self = int.__new__(_unrecognized_class(cls), number)
    vars(value).update(vars(cls(UNRECOGNIZED)), _value_=number)
    return value


@functools.cache
def _unrecognized_class(cls: type[enum.Enum]) -> Any:
    # The metaclass itself refuses to extend an enum that has members.
    names = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    return type.__new__(type(cls), cls.__name__, (Unrecognized, cls), names)


def same_type(left: Any, right: Any) -> bool:
    """Whether two descriptors are one declaration; two pools may hold one file."""
    return left is right or (
        left.full_name == right.full_name
        and left.file.serialized_pb == right.file.serialized_pb
    )
