"""Between Python's times and the seconds and nanos of a `Timestamp` or `Duration`.

Each function raises `ValueError` for a time that is outside the type's range.
"""

from datetime import UTC, datetime, timedelta
from typing import Final

_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_YEARS_1_TO_9999: Final = range(-62_135_596_800, 253_402_300_800)
_TEN_THOUSAND_YEARS: Final = 315_576_000_000


def from_datetime(moment: datetime) -> tuple[int, int]:
    if moment.utcoffset() is None:
        raise ValueError(
            f"{moment} has no time zone; use replace(tzinfo=...), or astimezone()"
            " for local time"
        )
    since = moment - _EPOCH
    return check_timestamp(_seconds(since), since.microseconds * 1000)


def to_datetime(seconds: int, nanos: int) -> datetime:
    check_timestamp(seconds, nanos)
    return _EPOCH + timedelta(0, seconds, nanos // 1000)


def from_timedelta(span: timedelta) -> tuple[int, int]:
    sign, span = -1 if span.days < 0 else 1, abs(span)
    return check_duration(sign * _seconds(span), sign * span.microseconds * 1000)


def to_timedelta(seconds: int, nanos: int) -> timedelta:
    check_duration(seconds, nanos)
    return timedelta(0, seconds, int(nanos / 1000))


def check_timestamp(seconds: int, nanos: int) -> tuple[int, int]:
    if not 0 <= nanos < 10**9:
        raise ValueError(f"a Timestamp's nanos must be 0 to 999,999,999, not {nanos}")
    if seconds not in _YEARS_1_TO_9999:
        raise ValueError(
            f"a Timestamp of {seconds} seconds is outside the years 1 to 9999"
        )
    return seconds, nanos


def check_duration(seconds: int, nanos: int) -> tuple[int, int]:
    if abs(seconds) > _TEN_THOUSAND_YEARS:
        raise ValueError(f"a Duration of {seconds} seconds is over 10,000 years")
    if abs(nanos) >= 10**9 or seconds * nanos < 0:
        raise ValueError(f"a Duration of {seconds} seconds cannot have {nanos} nanos")
    return seconds, nanos


def _seconds(span: timedelta) -> int:
    return span.days * 86_400 + span.seconds
