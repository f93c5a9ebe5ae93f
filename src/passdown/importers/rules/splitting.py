"""Cut a page of instructions into pieces, by section and item, that can each be read alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from passdown.formats import markdown
from passdown.formats.text import trim

_SORTS = {
    "gap": r"\s*+(([-*_] *+){3,}+\s*+)?\Z",
    # Comments, imports of other files and tables of contents mean nothing in another place.
    "aside": r"(?s:\s*<!--(?:(?!-->).)*+-->\s*\Z)|(\s*+@\S++)++\s*\Z"
    r"|(\s*+([-*+]|\d+\.) \[[^\]\n]*\]\(#[^)\n]*\))++\s*\Z",
    "step": r" {0,3}\d{1,9}[.)]\s",
    "item": r" {0,3}[-*+]\s",
    "exhibit": r" {0,3}(```|~~~|\|)| {4}|\t",
}
_ANNOUNCES = re.compile(r"(?i)[:\uff1a][*_ ]*\Z|\A(\*\*|__)[^\n]*\1\Z|\b(following|these|below)\b")
_REFERS_BACK = re.compile(
    r"(?i)([-*+] +)?[*_]*((it|its|this (is|means|keeps|ensures|prevents|avoids|makes|way)|that"
    r"|they|those|otherwise|then|however|but|or|instead|for example|e\.g)\b"
    r"|(why|reason|rationale|cause|solution|fix|example|exception)[*_]*:)"
)
_FEWEST_WORDS = 4  # of a sentence; fewer are a label
_FEWEST_IN_ITEM = 5  # on average; shorter items without full stops are a list of names
_LONGEST_LEAD = 400


@dataclass
class Piece:
    """Text that can be read alone. `lines` count from 0, and take in the headings just above."""

    headings: list[str]
    parts: list[str]
    line: int
    lines: range

    @property
    def text(self) -> str:
        return trim("".join(self.parts))


class _Block(NamedTuple):
    sort: str
    text: str
    line: int
    lines: range
    headings: list[str]


def _blocks(text: str) -> Iterator[_Block]:
    """Yield the blocks that say something, and a `heading` or `aside` wherever one parts them."""
    sections = {section.start: section for section in markdown.sections(text)}
    above: list[markdown.Section] = []
    line = first = 0
    for block in markdown.blocks(text):
        stop = line + block.count("\n") + (not block.endswith("\n"))
        sort = next((name for name, sign in _SORTS.items() if re.match(sign, block)), "prose")
        if section := sections.get(line):
            above = [outer for outer in above if outer.level < section.level]
            if section.stop <= stop and len(section.title.split()) >= _FEWEST_WORDS:
                sort, block = "headline", section.title  # the heading is itself the rule
            else:
                sort, above = "heading", [*above, section]
        if sort != "gap":
            yield _Block(sort, block, line, range(first, stop), [s.title for s in above])
        first = first if sort in ("gap", "heading") else stop
        line = stop


def _are_rules(items: list[_Block]) -> bool:
    """Tell whether each item is a rule by itself, unlike those of a checklist or an inventory."""
    if all(re.match(r"\s*. +\[[ xX]\]", item.text) for item in items):
        return False
    if all(re.search(r"\w\W?[.!。]\Z", item.text.rstrip()) for item in items):
        return True
    # Scripts without spaces have about a word for every two letters.
    words = sum(len(re.findall(r"[\u3040-\u9fff]{1,2}|\S+", item.text)) - 1 for item in items)
    return words >= _FEWEST_IN_ITEM * len(items)


def split(text: str) -> list[Piece]:
    """Split a text with LF line ends into pieces.

    Each item of a list is one, under the sentence that leads into the list. Numbered steps stay
    together, and code, tables and sentences that refer back stay with what precedes them.
    """
    pieces: list[Piece] = []
    last: Piece | None = None  # the one that the next block may belong to

    def add(block: _Block, to: Piece | None, lead: str = "") -> Piece:
        if to is None:
            pieces.append(to := Piece(block.headings, [lead], block.line, block.lines))
        to.parts.append(block.text)
        to.lines = range(to.lines.start, block.lines.stop)
        return to

    for sort, group in groupby(_blocks(text), key=lambda block: block.sort):
        blocks = list(group)
        if sort in ("heading", "aside", "headline"):
            for block in blocks if sort == "headline" else ():
                add(block, None)
            last = None
        elif sort == "prose":
            for block in blocks:
                is_awaited = last and last.parts[-1].rstrip("*_ \n").endswith(":")
                last = add(block, last if is_awaited or _REFERS_BACK.match(block.text) else None)
        elif sort == "item" and _are_rules(blocks):
            led = last if _announces(last) else None
            lead = "".join(led.parts) if led else ""
            last = add(blocks[0], led)
            for block in blocks[1:]:
                stays = len(lead) > _LONGEST_LEAD or _REFERS_BACK.match(block.text)
                last = add(block, last if stays else None, lead)
        else:
            goes_on = sort == "step" and not blocks[0].text.lstrip().startswith(("1.", "1)"))
            last = last if sort == "exhibit" or goes_on or _announces(last) else None
            for block in blocks:
                last = add(block, last)
    return pieces


def _announces(piece: Piece | None) -> bool:
    """Tell whether the piece ends in a paragraph that leads into what follows."""
    end = piece.parts[-1] if piece else ""
    is_prose = not any(re.match(sign, end) for sign in _SORTS.values())
    return is_prose and bool(_ANNOUNCES.search(end.strip()) or len(end.split()) < _FEWEST_WORDS)
