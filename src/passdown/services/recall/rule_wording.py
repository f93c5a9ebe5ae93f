"""Compare an imported fact with the file that it came from, without parsing the file.

Hooks do this before they tell a rule, so an edit to a rule file counts with no new import.
"""

import re
from itertools import accumulate
from typing import Any

from passdown.formats.text import with_newline
from passdown.store.index.records import Record, normal

OUTSIDE = "outside:"  # before the name of a rule file that is not the project's

# These stay text, since most hooks need none of them compiled.
_MARKS = r"(?:[ \t>]*+(?:[-*+]|\d{1,9}[.)]|#{1,6})(?![^ \t\n]))"
# Our own blocks, comments, and the targets of links, which an import corrects.
_UNSAID = (
    r"(?ms)<!-- passdown:([\w-]+):start -->.*?<!-- passdown:\1:end -->"
    rf"|^{_MARKS}*+[ \t]*+<!--(?:(?!\n[ \t]*<!--).)*?-->|(?<=\])\([^()\n]*\)|(?<=\]): +\S+"
)
_ITEM = rf"{_MARKS}*+"
_ENDS_A_BLOCK = r"\s*(#|```|~~~|[-=*_ ]*$)"
_FRONT_MATTER = r"(?s)\A\s*---[ \t]*\n(?:[\w-]+:.*?\n)?---"
# A blank line or rule, a short heading, an `@FILE` line, or a line of a table of contents.
_NO_RULE = r"[-*_ ]*|#+( +\S+){0,3}|(@\S+ *)+|([-*+]|\d+\.) \[[^\]]*\]"


def origin(record: Record) -> dict[str, Any]:
    found = record.fields.get("origin")
    return found if isinstance(found, dict) else {}


def rule_files(record: Record) -> list[str]:
    """List the rule files that held this fact at the last import."""
    files = origin(record).get("files")
    return [str(file) for file in files] if isinstance(files, list) else []


def _said(text: str) -> str:
    return re.sub(_UNSAID, "", normal(with_newline(text)))


def _lines(said: str) -> list[str]:
    """List the lines without spacing and list marks. A wrapped sentence is one line."""
    lines: list[str] = []
    is_open = False
    for line in said.split("\n"):
        bare = re.sub(_ITEM, "", line, count=1)
        words = " ".join(bare.split())
        if is_open and bare == line and words[:1].islower():
            lines[-1] += " " + words
        elif words:
            lines.append(words)
        is_open = bool(words) and not re.match(_ENDS_A_BLOCK, line)
    return lines


def digest(text: str) -> str:
    """Hash the words of a text, for `origin.words`."""
    from passdown.formats.names import short_hash

    return short_hash(" ".join(_lines(_said(text))), 8)


def is_edited(record: Record) -> bool:
    """Say whether the fact is known to have been reworded here, after its import."""
    return origin(record).get("words") not in (None, digest(record.text))


class Page:
    """What a rule file says now."""

    def __init__(self, text: str) -> None:
        self._source, lines = text, _lines(_said(text))
        self._text = " ".join(lines)
        self._starts = set(accumulate((len(line) + 1 for line in lines), initial=0))

    @property
    def is_emptied(self) -> bool:
        """Say whether the file is gone or has no rule left, and so has handed them all over."""
        lines = re.sub(_FRONT_MATTER, "", _said(self._source)).split("\n")
        return all(re.fullmatch(_NO_RULE, line.strip()) for line in lines)

    def holds(self, rule: str) -> bool:
        """Say whether each paragraph and item of the rule stands here, in order and unextended."""
        at = 0
        for block in re.split(rf"\n\s*\n|\n(?={_MARKS})", _said(rule)):
            if words := " ".join(_lines(block)):
                while (at := self._text.find(words, at)) >= 0:
                    if {at, at + len(words) + 1} <= self._starts:
                        break
                    at += 1
                else:
                    return False
                at += len(words)
        return True
