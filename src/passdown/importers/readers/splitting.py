"""Cut instructions into pieces, and a journal into entries, that can each be recalled alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.text import one_line, split_lines, trim, with_newline
from passdown.importers.readers.statuses import MONTH
from passdown.importers.source import Item, base_name, instant, wiki_links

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
_JOURNAL = re.compile(
    r"(?i)(?<![a-z])(journal|diary|lessons|learnings|learned|learnt|gotchas|pitfalls|mistakes)"
    r"(?![a-z])"
)
_DATE = re.compile(
    r"(?i)\b(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d"
    rf"|(?:\d\d?(?:st|nd|rd|th)? )?{MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})(?!\d)"
)
_DATED_LINE = re.compile(
    rf"(?im)^(?:[-*+] +|\d+[.)] +)?[*_\[(]*{_DATE.pattern.removeprefix('(?i)')}"
)
_LABEL = re.compile(r"(?im)^[-*+_ ]*(learning|lesson|mistake|date)[*_]*:")
_PARTS = re.compile(
    r"(?i)\W*(problem|symptoms?|context|(root )?cause|fix|solution|lesson|learning|action|rule)\W*"
)
_LONGEST_ENTRY = 1_500  # bytes; a hook would cut a longer one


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


def _entries(lines: list[str], sections: list[markdown.Section]) -> list[markdown.Section]:
    """Find the sections that are one entry each. A month's heading only groups its days."""
    marked = []
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        own = "".join(lines[section.content : following.start if following else None])
        inner = following.title if following and following.level > section.level else ""
        has_parts = _PARTS.fullmatch(inner)
        if not _PARTS.fullmatch(section.title) and (
            _DATE.search(section.title) or len(_LABEL.findall(own)) in (1, 2) or has_parts
        ):
            marked.append(section)
    pairs = zip(marked, [*marked[1:], None], strict=False)
    return [entry for entry, following in pairs if not following or following.start >= entry.stop]


def _part(whole: Item, line: int, title: str, body: str, name: str = "") -> Item:
    """Make an item of a part of the page. One with no `name` is known by its words."""
    return replace(
        whole,
        line=line,
        key=f"{whole.key}\n{name or one_line(body)}",
        content=[title, body.split(), whole.status],
        names=[title] if name else [],
        whole_file=False,
        title=one_line(title, 120),
        name=name or body[:200],
        body=body,
        date=instant(*(d.replace("/", "-") for d in _DATE.findall(f"{title} {body[:40]}")))
        or whole.date,
        links=wiki_links(body),
        # The page's description would be told in place of each entry.
        fields={key: value for key, value in whole.fields.items() if key != "description"},
        origin={"part": True} | {k: v for k, v in whole.fields.items() if k == "description"},
    )


def piece_items(whole: Item, text: str, line: int) -> Iterator[Item]:
    """Make an item of each paragraph and list item of a text that starts at this line."""
    for piece in split(text):
        title = " > ".join(piece.headings[-2:])
        yield _part(whole, line + piece.line, title, piece.text)


def _ends_entry(line: str) -> bool:
    return bool(_DATED_LINE.match(line) or re.match(r"#|\s*$", line))


def journal_items(whole: Item, page: Document) -> list[Item]:
    """Give each entry of a journal, and any other page whole."""
    text = with_newline(page.body)
    lines = split_lines(text)
    entries = _entries(lines, markdown.sections(text))
    entries = [entry for entry in entries if markdown.content_of(lines, entry)]
    is_named = _JOURNAL.search(f"{base_name(page.path)} {whole.type}")
    is_begun = any(_DATE.match(e.title) and e.level > 1 for e in entries) and _LABEL.search(text)
    if not (is_named or is_begun or entries[1:] or _DATED_LINE.findall(text)[2:]):
        return [whole]
    found = []
    for entry in entries:
        body = trim(markdown.content_of(lines, entry))
        if len(body.encode()) <= _LONGEST_ENTRY:
            found.append(_part(whole, page.body_line + entry.start, entry.title, body, entry.title))
            lines[entry.start : entry.stop] = ["\n"] * (entry.stop - entry.start)
    # Each dated line starts an entry, even within a paragraph or a numbered list.
    dated = [n for n, line in enumerate(lines) if _DATED_LINE.match(line)]
    for start in dated if dated[2:] and not entries and "```" not in text else ():
        stop = next((n for n in range(start + 1, len(lines)) if _ends_entry(lines[n])), len(lines))
        found.append(_part(whole, page.body_line + start, "", trim("".join(lines[start:stop]))))
        lines[start:stop] = ["\n"] * (stop - start)
    found += piece_items(whole, "".join(lines), page.body_line)
    return sorted(found, key=lambda item: item.line) or [whole]
