"""Conflict markers: how they are written, found and read."""

import re

from passdown.formats.text import CONFLICT_START, line_at, split_lines

_MARKER = re.compile(r"^(?:(?:<{7,}|\|{7,}|>{7,})(?: .*)?|={7}[ \t]*)\r?(?:\n|\Z)", re.MULTILINE)


def markers(ours: str, theirs: str, newline: str = "\n") -> str:
    ours, theirs = (s + newline if s and s[-1] not in "\r\n" else s for s in (ours, theirs))
    return f"{CONFLICT_START} ours{newline}{ours}======={newline}{theirs}>>>>>>> theirs{newline}"


def marker_line(text: str) -> int:
    """Return the line of the first conflict that git or a merge left in the text, or 0."""
    if CONFLICT_START not in text:
        return 0
    found = _MARKER.finditer(text)
    opening = next((marker for marker in found if marker[0][0] == "<"), None)
    closed = any(marker[0][0] == ">" for marker in found)
    return line_at(text, opening.start()) if opening and closed else 0


def sides_of(text: str) -> tuple[str | None, str, str]:
    """Split a conflicted text into base, ours and theirs. Only the diff3 style has the base."""
    sides: list[list[str]] = [[], [], []]
    inside, has_base = None, False
    for line in split_lines(text):
        marker = line[0] if _MARKER.match(line) else ""
        if marker == "<" or (marker and inside is not None):
            inside = {"|": 0, "<": 1, "=": 2, ">": None}[marker]
            has_base = has_base or marker == "|"
        else:
            for side in sides if inside is None else [sides[inside]]:
                side.append(line)
    base, ours, theirs = map("".join, sides)
    return base if has_base else None, ours, theirs


def without_markers(text: str) -> str:
    """Remove the markers, which leaves both sides of every conflict in a row."""
    return _MARKER.sub("", text) if marker_line(text) else text
