"""Which of a brief's hazards a `--drop-hazard` names. Nothing else may go with it."""

import re
from collections.abc import Sequence

from passdown.formats import markdown
from passdown.formats.text import one_line, trim
from passdown.problems import NotFoundError


def essence(item: str) -> str:
    return one_line(markdown.item_text(item)).replace("\\#", "#").casefold().rstrip(".")


def dropped(hazards: list[str], named: Sequence[str], notices: list[str]) -> dict[str, str]:
    """What each hazard becomes that is named by its text, or by words that no other has."""
    changes: dict[str, str] = {}
    for wanted, text in ((essence(text), text) for text in named):
        matches = [h for h in hazards if essence(h) == wanted] or [
            h for h in hazards if wanted in essence(h)
        ]
        if len(set(map(essence, matches))) != 1 or not wanted:
            listed = "; ".join(repr(one_line(essence(h), 70)) for h in (matches or hazards)[:20])
            trouble = f"{len(matches)} hazards match" if matches else "no hazard matches"
            hint = f"Quote words that only one has. They are: {listed}" if listed else ""
            raise NotFoundError(f"{trouble} {text!r}", hint or "The brief has no hazards.")
        for hazard in matches:
            changes[hazard] = _without_part(changes.get(hazard, hazard), wanted)
            if "\n" in hazard and not changes[hazard] and essence(hazard) != wanted:
                whole = one_line(markdown.item_text(hazard), 600)
                notices.append(f"All of this hazard was dropped: {whole}")
    return changes


def _without_part(hazard: str, wanted: str) -> str:
    """A table's rows and a list's sub-items are hazards of their own. Anything else goes whole."""
    lines, text = hazard.split("\n"), markdown.item_text(hazard)
    if len(lines) >= 4 and re.fullmatch(r"[|:\s]*-[-|:\s]*", lines[1]):
        return "\n".join([*lines[:2], *_others(lines[2:], wanted)])
    head, *parts = markdown.blocks(text) or [""]
    if wanted in essence(head) or not any(wanted in essence(part) for part in parts):
        return ""
    return markdown.list_item(trim("".join([head, *_others(parts, wanted)])))


def _others(parts: list[str], wanted: str) -> list[str]:
    others = [part for part in parts if wanted not in essence(part)]
    if (matches := len(parts) - len(others)) != 1:
        message = f"{matches} rows of hazards match {wanted!r}"
        raise NotFoundError(message, "Quote one row's words.")
    return others
