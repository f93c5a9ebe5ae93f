"""Format dates, figures and labels for a page."""

import json
from datetime import datetime
from decimal import Decimal

from passdown.formats.text import count
from passdown.formats.times import parse_instant

_TONES = {
    "good": "current human-reviewed machine-confirmed applied shipped receipt",
    "warn": "pauses stale due queued draft warning P1 missing orphan",
    "bad": "blocks error P0 unsourced contradiction misled missed",
    "info": "open in_progress pinned personal team pending landed here",
}
_TONE_OF = {word: tone for tone, words in _TONES.items() for word in words.split()}
_TONE_OF |= {"likely wrong": "bad", "likely-wrong": "bad"}


def tone(label: str) -> str:
    return _TONE_OF.get(label.partition(":")[0], "plain")


def words(name: object) -> str:
    return str(name).replace("_", " ")


def day(written: object) -> str:
    when = parse_instant(written)
    return f"{when.day} {when:%b %Y}" if when else str(written or "")


def moment(written: object) -> str:
    when = parse_instant(written)
    return f"{day(written)}, {when:%H:%M}" if when and len(str(written)) > 10 else day(written)


def ago(written: object, now: datetime) -> str:
    when = parse_instant(str(written)[:10])
    days = (now.date() - when.date()).days if when else 0
    near = {0: "today", 1: "yesterday", -1: "tomorrow"}
    span = count(abs(days), "day")
    return near.get(days, f"{span} ago" if days > 0 else f"in {span}") if when else ""


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def figure(value: object) -> str:
    """Format a measured value. A gap is said in words, so that nobody takes it for a zero."""
    if value is None:
        return "unavailable"
    return f"{value:,}".replace("-", "−", 1) if is_number(value) else spelled(value)


def signed(value: int | float | Decimal) -> str:
    return f"{'+' * (value > 0)}{figure(value)}"


def spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=float)
