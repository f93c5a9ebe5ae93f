"""Which of a brief's hazards a `--drop-hazard` names. Nothing else may go with it."""

import re
from collections.abc import Sequence

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.text import one_line, trim
from passdown.kinds.handoff import brief_body
from passdown.problems import NotFoundError


def hazard_key(item: str) -> str:
    """The form in which hazards are compared: one line, with no bullet or full stop."""
    return one_line(markdown.item_text(item)).replace("\\#", "#").rstrip(".")


def by_key(body: brief_body.Body) -> dict[str, str]:
    return {hazard_key(item): item for item in body.items("hazards")}


def keys_of(*briefs: Document | None) -> set[str]:
    """The hazards of these briefs, in the form in which they are compared."""
    return {key for brief in briefs if brief for key in by_key(brief_body.of(brief))}


def dropped(hazards: list[str], named: Sequence[str], notices: list[str]) -> dict[str, str]:
    """Map each named hazard to what is left of it. A name is its text, or words only it has."""
    changes: dict[str, str] = {}
    for text in named:
        for hazard in matching(hazards, text):
            changes[hazard] = _without(changes.get(hazard, hazard), text, notices)
    return changes


def candidates(hazards: list[str], text: str) -> list[str]:
    """The hazards that the text names best."""
    wanted = hazard_key(text)
    return (
        [h for h in hazards if hazard_key(h) == wanted]
        or [h for h in hazards if hazard_key(h).casefold() == wanted.casefold()]
        or [h for h in hazards if wanted in hazard_key(h)]
        or [h for h in hazards if _mentions(h, wanted)]
    )


def matching(hazards: list[str], text: str) -> list[str]:
    """The one hazard that the text names, in each of its spellings."""
    matches = candidates(hazards, text)
    if len(set(map(hazard_key, matches))) != 1 or not hazard_key(text):
        listed = "; ".join(repr(one_line(hazard_key(h), 70)) for h in (matches or hazards)[:20])
        trouble = f"{len(matches)} hazards match" if matches else "no hazard matches"
        hint = f"Quote words that only one has. They are: {listed}" if listed else ""
        raise NotFoundError(f"{trouble} {text!r}", hint or "The brief has no hazards.")
    return matches


def _mentions(hazard: str, words: str) -> bool:
    return words.casefold() in hazard_key(hazard).casefold()


def _without(hazard: str, text: str, notices: list[str]) -> str:
    """The hazard without the named table row or sub-item, or nothing if it has no such part."""
    lines, wanted = hazard.split("\n"), hazard_key(text)
    if len(lines) >= 4 and re.fullmatch(r"[|:\s]*-[-|:\s]*", lines[1]):
        rows = matching(lines[2:], text)
        return "\n".join(line for line in lines if line not in rows)
    head, *parts = markdown.blocks(markdown.item_text(hazard)) or [""]
    if _mentions(head, wanted) or not any(_mentions(part, wanted) for part in parts):
        if len(lines) > 1 and hazard_key(hazard).casefold() != wanted.casefold():
            whole = one_line(markdown.item_text(hazard), 600)
            notices.append(f"All of this hazard was dropped: {whole}")
        return ""
    remains = {part: _without(trim(part), text, notices) for part in matching(parts, text)}
    rest = "".join(p if p not in remains else remains[p] and remains[p] + "\n" for p in parts)
    only_led_in = not rest and head.rstrip().endswith(":")
    return "" if only_led_in else markdown.list_item(trim(head + rest))
