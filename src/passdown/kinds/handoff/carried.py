"""How long the parts of a brief have stood, read from the archives behind it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from passdown.formats.text import count, with_newline
from passdown.kinds.handoff import brief_body
from passdown.kinds.handoff.artifact import ancestors
from passdown.kinds.handoff.brief_body import Body
from passdown.store.index.records import Record
from passdown.store.store import Store

_MOST_BRIEFS = 500


class Carried(NamedTuple):
    since: dict[str, str]  # by role, such as "unchanged for 2 handoffs, since 2026-05-17"
    hazards: list[str]  # those of the latest handoff first


def trace(body: Body, fields: Mapping[str, Any], store: Store) -> Carried:
    """Follow each section and hazard back for as long as earlier briefs have the same text."""
    hazards, ages, since = body.items("hazards"), Counter[str](), dict[str, str]()
    texts = {role: text for role, text in body.texts.items() if text and role != "hazards"}
    standing = hazards
    for steps, earlier in enumerate(earlier_briefs(fields, store), 1):
        text = with_newline(earlier.text).rstrip() + "\n\n## "
        standing = [hazard for hazard in standing if f"{hazard}\n" in text]
        ages.update(set(standing))
        texts = {role: own for role, own in texts.items() if _has_section(text, role, own)}
        if not (texts or standing):
            break
        day = earlier.date or earlier.id
        since |= dict.fromkeys(texts, f"unchanged for {count(steps, 'handoff')}, since {day}")
    return Carried(since, sorted(hazards, key=ages.__getitem__))


def earlier_briefs(fields: Mapping[str, Any], store: Store) -> Iterator[Record]:
    return islice(ancestors(fields, store, text=True), _MOST_BRIEFS)


def _has_section(brief: str, role: str, text: str) -> bool:
    # A section that was carried over has the standard heading, so most briefs need no parsing.
    if f"\n## {brief_body.HEADINGS[role]}\n\n{text}\n\n## " in brief:
        return True
    return brief_body.parse(brief).texts.get(role) == text
