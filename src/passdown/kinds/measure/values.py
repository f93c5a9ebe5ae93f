"""Measured values: read from text, compared exactly, and handed out as plain JSON."""

import math
import re
from decimal import Decimal
from typing import Any

from passdown.formats import json_text
from passdown.formats.problems import InvalidError
from passdown.formats.text import one_line
from passdown.kinds.measure.rows import NO_FIELD, UNAVAILABLE

Value = str | int | float | bool | Decimal

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_GROUPED = re.compile(r"[-+]?[0-9.]*[0-9](?:[,_' ][0-9.]+)+")
_NOT_VALUES = {"", "nan", "inf", "infinity", "null", "none", "undefined", "n/a", "unavailable"}
_LONGEST = 500
_AMOUNT = (
    r"[-+#$€£]?(?:\.?\d|(?:an? )?(?:half|third|quarter|dozen|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million)\b)"
)
_GUESS = (
    r"(?:roughly|approx\w*|estimate[ds]?|guess\w*|assum\w+|typical(?:ly)?|probably|presumably"
    r"|likely|maybe|perhaps|ballpark)"
)
# These are ordinary words too, so they count only just before an amount.
_NEAR = r"(?:about|around|circa|ca?|est|nearly|almost|close to|usually|say|between)"
_ESTIMATE = re.compile(
    rf"\W*(?:[a-z']+\W+){{0,2}}(?:{_GUESS}\b|(?:{_NEAR}\b[.:]? ?|[~≈≃∼～] ?){_AMOUNT})"
    rf"|{_AMOUNT}(?:.*(?:\b(?:{_GUESS}|est|or so|give or take|more or less)|[\d%-]ish)\W*$"
    r"|[\d.]* ?(?:%|m?s)? ?\?$|[\d.]*%? ?(?:-|–|to) ?[\d.]+ ?(?:%|m?s)$)",
    re.IGNORECASE,
)
# Text that is copied from a page or written for a reader may say anything.
_WORDING = re.compile(
    r"(?i)title|description|heading|h1|text|snippet|excerpt|answer|query|prompt|summary|note"
)
IF_MISSING = "If it could not be measured, use `passdown measure record` with --unavailable."


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def is_gap(value: Any) -> bool:
    """Whether this stands for data that was missing."""
    if isinstance(value, str):
        return value in (UNAVAILABLE, NO_FIELD) or value.strip().lower() in _NOT_VALUES
    return value in (None, [])


def ambiguity(value: Any) -> str:
    grouped = isinstance(value, str) and _GROUPED.fullmatch(value.strip()[:_LONGEST])
    return "can be read as more than one number" if grouped else ""


def is_estimate(value: Any, name: str) -> bool:
    """Whether the text given for this metric or key is a guess, as `roughly 3%` is."""
    is_figure = isinstance(value, str) and not _WORDING.search(name)
    return is_figure and bool(_ESTIMATE.match(one_line(value, _LONGEST)))


def parse(value: Value) -> Value:
    """A number or a truth value where the text spells one, or else the text."""
    if not isinstance(value, Value):
        raise InvalidError(f"{one_line(repr(value), 80)} is not a number or a text", IF_MISSING)
    text = one_line(str(value)).replace("−", "-")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text.lower().lstrip("+-") in _NOT_VALUES:
        raise InvalidError(f"{text!r} is not a measured value", IF_MISSING)
    if len(text) > _LONGEST:
        raise InvalidError(f"a value may have {_LONGEST} characters", "Record one figure.")
    if fault := ambiguity(text):
        message = f"{text!r} {fault}"
        raise InvalidError(message, "Write it with a decimal point and no separators, as 1234.5.")
    if not _NUMBER.fullmatch(text):
        return text
    if math.isinf(float(text)):
        raise InvalidError(f"{one_line(text, 40)} is too large a number", IF_MISSING)
    return int(text) if text.lstrip("+-").isdigit() else Decimal(text)


def difference(start: Any, latest: Any) -> Any:
    """`latest` less `start` in decimal arithmetic, or None unless both are numbers."""
    if is_number(plain(start)) and is_number(plain(latest)):
        return plain(latest - start)
    return None


def plain(value: Any) -> Any:
    """The value with floats for its decimals. One that no float holds becomes text."""
    return json_text.mapped(value, _as_float)


def _as_float(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value) if math.isfinite(float(value)) else str(value)
    return value


def shown(value: Any, label: str = "") -> str:
    if is_gap(value):
        return NO_FIELD if label == "Field" else "unavailable"
    return one_line(value if isinstance(value, str) else json_text.serialize(value), 120)
