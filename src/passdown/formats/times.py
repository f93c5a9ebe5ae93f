"""ISO 8601 dates and times. One with no zone is local time, and all are written in UTC."""

import re
from datetime import UTC, date, datetime, timedelta

from passdown.formats.problems import UsageError

_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


def stamp(moment: datetime, timespec: str = "seconds") -> str:
    return moment.astimezone(UTC).isoformat(timespec=timespec).replace("+00:00", "Z")


def parse_time(text: object) -> datetime | None:
    """Return the instant, or None for anything but an ISO 8601 time with a zone."""
    try:
        moment = datetime.fromisoformat(str(text).strip().upper())
        return moment.astimezone(UTC) if moment.tzinfo else None
    except (ValueError, OverflowError):
        return None


def parse_date(text: object) -> date | None:
    """Return the day of an ISO 8601 date or time."""
    try:
        return datetime.fromisoformat(str(text).strip().upper()).date()
    except ValueError:
        return None


def parse_instant(text: object) -> datetime | None:
    """Return the instant of any ISO 8601 time, or the start of a bare date in UTC."""
    typed = str(text).strip().upper()
    try:
        return parse_time(f"{typed}T00:00:00Z") or datetime.fromisoformat(typed).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None


def is_time(text: str) -> bool:
    return parse_time(text) is not None


def parse_when(text: str, now: datetime) -> datetime:
    """Read a moment as a user types it: a date, a time, or a span from now."""
    if span := re.fullmatch(r"(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?", text.strip().lower()):
        return now + timedelta(**{_UNITS[span[2]]: int(span[1])})
    if moment := parse_instant(text):
        return moment
    raise UsageError(
        f"{text!r} is not a date, a time, or a span",
        "Write it as 2026-05-17, 2026-05-17T09:30:00Z, 12h, 30d or 6w.",
    )
