"""What a row of the ledger means. `prime` uses this, so it imports no parser."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from passdown.formats import times
from passdown.formats.text import one_line

Row = dict[str, Any]
Location = tuple[str | int, ...]

BASELINES = "baselines"
WINDOWS = "observation_windows"
ACTIONS = "actions"
PRIORITIES = "priorities"
NOUNS = {BASELINES: "baseline", WINDOWS: "window", ACTIONS: "action", PRIORITIES: "priority"}
# Fig's format has no goals, so their list is optional, and named to clash with nobody's own.
GOALS = "passdown_goals"
EVERY_NOUN = NOUNS | {GOALS: "goal"}

KEPT_ACTIONS = 20
OUTCOMES = {"automatic": ("shipped", "measured", "quiet", "deferred"), "strategic": ("planned",)}
RANKS = ("P0", "P1", "P2")
UNAVAILABLE = "measurement_unavailable"
NEVER = datetime.min.replace(tzinfo=UTC)

# Agents write local times with a Z, so allow for any zone.
_CLOCK_SLACK = timedelta(days=1)
# The format names no statuses for a priority, so other writers choose their own.
_FINISHED = {"closed", "done", "resolved", "fixed", "completed", "shipped", "dropped", "wontfix"}
# A short name counts only as a word of its own, so that `forum` is no `rum`.
_SPEED_WORD = re.compile(
    r"(lab|field|mobile|desktop|avg|median)?(crux|rum|cwv|psi|lcp|inp|cls|fcp|fmp|fid|tbt|tti)"
    r"(m?s|sec|seconds|p|score|lab|field|mobile|desktop)?"
)
_SPEED_PHRASE = re.compile(
    r"speed|lighthouse|ttfb|webvital|firstbyte|contentfulpaint|meaningfulpaint|firstpaint|nextpaint"
    r"|layoutshift|inputdelay|blockingtime|timetointeractive|(?<!up)load(ing)?time|pageload"
    r"|responsetime|domcontentloaded|perf(ormance)?score|(html|page|byte)weight|weight(of)?html"
    r"|html\w*(weight|size|bytes)"
)


def stamp(moment: datetime) -> str:
    return times.stamp(moment, "milliseconds")


def time_of(row: Row, *keys: str) -> datetime:
    """Give the first of these fields that holds a time, or NEVER."""
    return next(filter(None, (times.parse_time(row[k]) for k in keys if k in row)), NEVER)


def minute(time: object) -> str:
    """Format a stored time for people, in UTC whatever its own zone."""
    moment = times.parse_time(time)
    return stamp(moment)[:16].replace("T", " ") if moment else "no time"


def is_future(moment: datetime, now: datetime) -> bool:
    return moment > now + _CLOCK_SLACK


def present(**fields: Any) -> Row:
    """Keep the fields that were given. What is missing stays omitted."""
    return {key: value for key, value in fields.items() if value not in (None, "", [])}


def without(row: Row, *keys: str) -> Row:
    return {key: value for key, value in row.items() if key not in keys}


def words_of(text: object) -> list[str]:
    return re.findall(r"[a-z]+", str(text).lower())


@lru_cache(maxsize=1024)  # many rows share a metric
def is_speed(metric: str) -> bool:
    words = _name_words(metric)
    letters = "".join(words)
    short = (*words, *words_of(metric), letters)  # as in `mobileLCP`, `CrUX` and `L.C.P.`
    return bool(_SPEED_PHRASE.search(letters)) or any(map(_SPEED_WORD.fullmatch, short))


def _name_words(name: object) -> list[str]:
    """Split a name into its words, also where only a capital parts them."""
    plain = unicodedata.normalize("NFKC", str(name))
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain))


def labels_in(text: object) -> set[str]:
    return {word.title() for word in _name_words(text) if word in ("lab", "field")}


def label_of(row: Row) -> str:
    """Give Lab or Field, from the row's `label`, or from a speed metric's name or text value."""
    words = words_of(row["label"])[:1] if "label" in row else []
    if not words and is_speed(row.get("metric", "")):
        words = _name_words(row["metric"]) + words_of(row.get("value"))[:1]
    for word in words:
        if word in ("lab", "field"):
            return word.title()
    return ""


def topic(row: Row) -> tuple[str, str]:
    """Give the metric and the subject, however their accents and spaces were typed."""
    metric, subject = one_line(row.get("metric") or ""), one_line(row.get("query_or_url") or "")
    return unicodedata.normalize("NFC", metric), unicodedata.normalize("NFC", subject)


def series_key(row: Row) -> tuple[str, str, str]:
    """Give the metric, subject and label that identify a baseline. Lab and Field stay apart."""
    return (*topic(row), label_of(row))


def title(row: Row) -> str:
    metric, subject, label = series_key(row)
    return metric + (f" ({label})" if label else "") + (f" of {subject}" if subject else "")


def window_status(window: Row, now: datetime) -> str:
    """Tell whether the window is closed, or else by the clock open or due."""
    if window["status"] == "closed":
        return "closed"
    return "due" if time_of(window, "ends_at") <= now else "open"


def is_postponed(before: Row, after: Row, now: datetime) -> bool:
    """Tell whether a window that was due got a later end in place of its recheck."""
    later = time_of(after, "ends_at") > time_of(before, "ends_at")
    return later and window_status(before, now) == "due"


def is_open(priority: Row) -> bool:
    return priority["status"].strip().lower() not in _FINISHED


def mode_fault(action: Row) -> str:
    allowed = OUTCOMES[action["mode"]]
    if action["outcome"] in allowed:
        return ""
    return f"{action['mode']} mode may write only {', '.join(allowed)}, not {action['outcome']}"


def newest_actions(actions: Iterable[Row]) -> list[Row]:
    return sorted(actions, key=lambda row: time_of(row, "at"), reverse=True)[:KEPT_ACTIONS]


def quiet_blockers(data: Row, now: datetime) -> Iterator[tuple[Row, str]]:
    """Yield each row that keeps a run from ending quietly, with the reason."""
    for row in data[PRIORITIES]:
        if row["rank"] == "P0" and is_open(row):
            yield row, f"the P0 {row['id']} is open"
    for row in data[WINDOWS]:
        if window_status(row, now) == "due":
            yield row, f"the window {row['id']} is due"
