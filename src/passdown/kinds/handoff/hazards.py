"""Tell when two hazards or actions are the same, and which one some words name."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from passdown.formats import markdown, names
from passdown.formats.problems import NotFoundError
from passdown.formats.text import one_line, trim
from passdown.kinds.handoff import brief_body
from passdown.kinds.handoff.kind import text_list
from passdown.store.store import Store

# Code, quoted text and the indentation of a sub-item keep their spaces.
_SPACING = re.compile(
    r"""((`++)(?s:.*?)\2|"[^"\n]*"|(?<!\w)'[^'\n]*'|\n *(?=[-*+] |\d+[.)] ))|\s+"""
)
# After anything but a plain word, a dot may be part of a path, a range or a host's name.
_FULL_STOP = re.compile(r"((?:^| )[^\W\d_]{2,})\.\Z")


def text_key(text: str) -> str:
    """Put text in the form in which it is compared: unwrapped, and without its full stop."""
    return _FULL_STOP.sub(r"\1", _SPACING.sub(lambda found: found[1] or " ", text.strip()))


def hazard_key(item: str) -> str:
    return text_key(markdown.item_text(item))


def distinct(*lists: Iterable[str]) -> dict[str, str]:
    """Map keys to items, without repeats. The same words under two headings are two items."""
    found: dict[str, str] = {}
    places: dict[str, set[str]] = {}
    for items in lists:
        leads: dict[int, str] = {}
        for item in items:
            key, level = hazard_key(item), brief_body.lead_level(item)
            leads = {n: lead for n, lead in leads.items() if not level or n < level}
            place, seen = " ".join(leads.values()), places.setdefault(key, set())
            if not seen or (place and seen.isdisjoint({place, ""})):
                found[f"{place} {key}" if seen else key] = item
                seen.add(place)
            leads |= {level: key} if level else {}
    return found


def mark(role: str, key: str) -> str:
    """Name an item by a hash, as `ends`, `keeps` and `restated` do."""
    return names.short_hash(key if role == "hazards" else f"{role} {key}", 12)


def marked(body: brief_body.Body) -> dict[str, tuple[str, str]]:
    """Map the mark of each hazard, blocker and next action to its role and its markdown."""
    keyed = ((role, distinct(body.items(role))) for role in ("hazards", "blockers", "next"))
    return {mark(role, key): (role, item) for role, items in keyed for key, item in items.items()}


def ended(
    fields: Mapping[str, Any], store: Store, but_in: Container[str] = ()
) -> dict[str, tuple[str, str]]:
    """Look up the role and markdown of the items that a brief's `ends` names, by their marks."""
    named = (entry.partition(" ") for entry in text_list(fields, "ends"))
    held = (
        (m, r.data.get("items", {}))
        for m, _, id in named
        if id not in but_in
        for r in store.index.get(id)
    )
    return {mark: items[mark] for mark, items in held if mark in items}


def dropped(hazards: list[str], named: Sequence[str], notices: list[str]) -> dict[str, str]:
    """Map each named hazard to what is left of it. A name is its text, or words only it has."""
    changes: dict[str, str] = {}
    for text in named:
        for hazard in matching(hazards, text):
            changes[hazard] = _without(changes.get(hazard, hazard), text, notices)
    return changes


def candidates(hazards: list[str], text: str) -> list[str]:
    """The hazards that the text names best."""
    if not text.strip():
        return []
    # A leading `*` may be one of the words, or a bullet.
    for wanted in (text, markdown.item_text(text) or text):
        found = (
            [h for h in hazards if hazard_key(h) == text_key(wanted)]
            or [h for h in hazards if _words(hazard_key(h)).lower() == _words(wanted).lower()]
            or [h for h in hazards if _mentions(h, wanted, re.NOFLAG)]
            or [h for h in hazards if _mentions(h, wanted)]
        )
        if found:
            break
    return found


def matching(hazards: list[str], text: str, noun: str = "hazard") -> list[str]:
    """The one hazard that the text names, in each of its spellings."""
    matches = candidates(hazards, text)
    if len(set(map(hazard_key, matches))) != 1:
        listed = "; ".join(repr(one_line(hazard_key(h), 70)) for h in (matches or hazards)[:20])
        trouble = f"{len(matches)} {noun}s match" if matches else f"no {noun} matches"
        hint = f"Quote words that only one has. They are: {listed}" if listed else ""
        raise NotFoundError(f"{trouble} {text!r}", hint or f"There are no {noun}s.")
    return matches


def _words(text: str) -> str:
    """Loosen text for a search: one line, with no escaped `#` and no full stop."""
    return re.sub(r"(?<=[\w`)])\.\Z", "", one_line(text).replace("\\#", "#"))


def _mentions(hazard: str, text: str, flags: int = re.IGNORECASE) -> bool:
    """Whether the hazard has these words whole: `80` is not in `8080`, nor `.` in `..`."""
    uncut = r"(?!(?<=[0-9A-Za-z])[0-9A-Za-z]|(?<=\.)\.)"
    return bool(
        re.search(uncut + re.escape(_words(text)) + uncut, _words(hazard_key(hazard)), flags)
    )


def _without(hazard: str, text: str, notices: list[str]) -> str:
    """The hazard without the named table row or sub-item, or nothing if it has no such part."""
    lines, wanted = hazard.split("\n"), hazard_key(text) or text
    if len(lines) >= 4 and re.fullmatch(r"[|:\s]*-[-|:\s]*", lines[1]):
        rows = matching(lines[2:], text)
        return "\n".join(line for line in lines if line not in rows)
    head, *parts = markdown.blocks(markdown.item_text(hazard)) or [""]
    if _mentions(head, wanted) or not any(_mentions(part, wanted) for part in parts):
        if len(lines) > 1 and _words(hazard_key(hazard)).lower() != _words(wanted).lower():
            whole = one_line(markdown.item_text(hazard), 600)
            notices.append(f"All of this hazard was dropped: {whole}")
        return ""
    remains = {part: _without(trim(part), text, notices) for part in matching(parts, text)}
    rest = "".join(p if p not in remains else remains[p] and remains[p] + "\n" for p in parts)
    only_led_in = not rest and head.rstrip().endswith(":")
    return "" if only_led_in else markdown.list_item(trim(head + rest))
