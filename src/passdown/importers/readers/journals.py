"""Cut a journal into its entries, so that each lesson is recalled by itself."""

import re
from collections.abc import Iterator
from dataclasses import replace

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.text import one_line, split_lines, trim, with_newline
from passdown.importers.item import Item, instant
from passdown.importers.readers.pages import base_name, wiki_links
from passdown.importers.readers.statuses import MONTH
from passdown.importers.rules.splitting import split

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


def pieces(whole: Item, text: str, line: int) -> Iterator[Item]:
    """Make an item of each paragraph and list item of a text that starts at this line."""
    for piece in split(text):
        title = " > ".join(piece.headings[-2:])
        yield _part(whole, line + piece.line, title, piece.text)


def _ends_entry(line: str) -> bool:
    return bool(_DATED_LINE.match(line) or re.match(r"#|\s*$", line))


def items(whole: Item, page: Document) -> list[Item]:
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
    found += pieces(whole, "".join(lines), page.body_line)
    return sorted(found, key=lambda item: item.line) or [whole]
