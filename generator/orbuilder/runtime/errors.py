# mypy: disable-error-code="misc"
# (Without protobuf's type stubs, the base classes here are Any.)
"""The exceptions that bindings raise, beside Python's own."""

from collections.abc import Sequence

from .backend import DecodeError, EncodeError


class InvalidProtocolBufferException(DecodeError):
    """The input is not a valid message of the type that was asked for."""


class UninitializedMessageException(EncodeError):
    """A message was built without all of its required fields."""

    def __init__(self, missingFields: Sequence[str]) -> None:
        super().__init__(tuple(missingFields))

    def __str__(self) -> str:
        return "Message missing required fields: " + ", ".join(self.args[0])

    def getMissingFields(self) -> Sequence[str]:
        """The path of each missing field, such as `items[0].id`."""
        return list(self.args[0])

    def asInvalidProtocolBufferException(self) -> InvalidProtocolBufferException:
        """The same complaint, as a parser would raise it."""
        return InvalidProtocolBufferException(str(self))


class LimitExceededError(EncodeError, ValueError):
    """A message is too deep or too large for any parser to read back."""
