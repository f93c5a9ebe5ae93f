"""Markdown structure from a real parser: sections, list items, and text that stays text."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from passdown.formats.text import (
    display_width,
    newline_of,
    quote_markers,
    split_lines,
    trim,
    with_newline,
)

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Most texts are plain enough to do without the parser, which takes longer to load than a write.
_MAY_STAY_OPEN = r" {0,3}(?:```|~~~|<)"
_DOUBTFUL_LINE = re.compile(rf"(?m)\n((?: {{0,3}}(?:#|[=-]+[ \t]*$)|{_MAY_STAY_OPEN}).*)")
_PLAIN_ITEM = re.compile(r"[-*+] +\w")
# Without a `>`, it ends no HTML block. So the next item does all that it does to later lines.
_ITEM_BEFORE_ITEM = re.compile(rf"{_PLAIN_ITEM.pattern}[^>\n]*+\n++(?={_PLAIN_ITEM.pattern})")
_PLAIN_HEADING = re.compile(r"(#{1,6}) ([^#]*)")
_BULLET = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)")
_HTML_ENDS = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>", "<!": ">"} | {
    f"<{tag}": f"</{tag}>" for tag in ("script", "pre", "style", "textarea")
}


class Section(NamedTuple):
    """A heading and all under it, deeper headings included. Lines count from 0."""

    level: int
    title: str
    start: int
    content: int
    stop: int


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


class _Stream(list["Token"]):
    """Stands in for the parser's list of tokens, which takes 400 times the size of a long list."""

    def __init__(self, take: Callable[["Token"], None]) -> None:
        self._take = take
        self._unfinished: Token | None = None

    def append(self, token: "Token | None") -> None:
        # The parser fills a token in after it has added it.
        if self._unfinished:
            self._take(self._unfinished)
        self._unfinished = token


def parse(text: str, take: Callable[["Token"], None], definitions: dict[str, Any]) -> None:
    """Pass on each block token of a text with LF line ends, and gather its link definitions."""
    stream = _Stream(take)
    parser().block.parse(text, parser(), definitions, stream)
    stream.append(None)


def _top_level(text: str) -> list[tuple[int, int, "Token"]]:
    """List each top-level block and each item of a top-level list, after its range of lines."""
    kept: list[Token] = []

    def take(token: "Token") -> None:
        if token.level == (1 if token.type == "list_item_open" else 0):
            kept.append(token)
        elif token.type == "inline" and token.level == 1:
            kept[-1].content = token.content

    parse(text, take, {})
    return [(token.map[0], token.map[1], token) for token in kept if token.map]


def _outline(text: str) -> list[tuple[int, int, "Token"]]:
    """Do the same without most items of a plain list, over which the parser takes long."""
    lines = split_lines(text)
    offsets = accumulate(map(len, lines), initial=0)
    kept = [n for n in range(len(lines)) if not _ITEM_BEFORE_ITEM.match(text, next(offsets))]
    found = _top_level("".join(lines[n] for n in kept))
    return [(kept[start], kept[stop - 1] + 1, token) for start, stop, token in found]


def sections(text: str) -> list[Section]:
    """List every heading outside code, quotes and lists, in order."""
    text = with_newline(text)
    total = text.count("\n") + (not text.endswith("\n"))
    found: list[Section] = []
    unfinished: list[int] = []
    for level, title, start, content in _headings(text):
        while unfinished and found[unfinished[-1]].level >= level:
            ended = unfinished.pop()
            found[ended] = found[ended]._replace(stop=start)
        unfinished.append(len(found))
        found.append(Section(level, " ".join(title.split()), start, content, total))
    return found


def _headings(text: str) -> list[tuple[int, str, int, int]]:
    """List each heading's level, title and lines. Parse only if one is not a plain `# Title`."""
    padded, headings, line, done = "\n" + text, [], 0, 0
    for found in _DOUBTFUL_LINE.finditer(padded):
        if not (plain := _PLAIN_HEADING.fullmatch(found[1])):
            return [
                (int(token.tag[1]), token.content, start, stop)
                for start, stop, token in _outline(text)
                if token.type == "heading_open"
            ]
        line, done = line + padded.count("\n", done, found.start()), found.start()
        headings.append((len(plain[1]), plain[2], line, line + 1))
    return headings


def content_of(lines: list[str], section: Section) -> str:
    return trim("".join(lines[section.content : section.stop]))


def blocks(text: str) -> list[str]:
    """Cut the text before each top-level block and list item. Joined, the parts are the text."""
    lines = split_lines(text)
    starts = [n for n, line in enumerate(lines) if not line.isspace()]
    if not all(_PLAIN_ITEM.match(lines[n]) for n in starts):
        starts = [start for start, _, _ in _top_level(with_newline(text))]
    cuts = sorted({0, *starts, len(lines)})
    return ["".join(lines[cuts[n] : cuts[n + 1]]) for n in range(len(cuts) - 1)]


def item_text(block: str) -> str:
    """Strip a list item of its bullet and of the indentation that goes with it."""
    first, *rest = trim(block).split("\n")
    bullet = _BULLET.match(first)
    if not bullet:
        return trim(block)
    indent = re.compile(f"^ {{0,{bullet.end()}}}")
    return trim("\n".join([first[bullet.end() :], *(indent.sub("", line) for line in rest)]))


def list_item(text: str, bullet: str = "-") -> str:
    """Make an item that `item_text` reads back. Whatever the text opens ends with the item."""
    first, *rest = trim(text.strip()).split("\n")
    indent = " " * (len(bullet) + 1)
    return "\n".join([f"{bullet} {first}", *(indent + line if line else "" for line in rest)])


def closer(text: str) -> str:
    """Return the line that ends a code fence or HTML block left open at the end of the text."""
    return _left_open(text)[1]


def _left_open(text: str) -> tuple[int, str]:
    """Give the first line of the block that is left open, and what would end it, or nothing."""
    text = with_newline(text)
    if not re.search(f"(?m)^{_MAY_STAY_OPEN}", text):
        return 0, ""
    start, _, last = _outline(text + "\n\nend")[-1]  # only an open block swallows that line
    if last.type != "html_block":
        return start, last.markup if last.type == "fence" else ""
    opening = last.content.lstrip().lower()
    return start, next((end for tag, end in _HTML_ENDS.items() if opening.startswith(tag)), "")


def without_open_block(text: str) -> str:
    """Escape a fence that is never closed, so that it hides no later heading."""
    start, end = _left_open(text)
    if not end:
        return text
    lines = split_lines(text)
    lines[start] = "\\" + lines[start].lstrip()
    return "".join(lines)


def contain(text: str, level: int) -> str:
    """Make the text safe to stand under a heading of this level without ending its section."""
    text = quote_markers(trim(text))
    # Escaping one heading can join lines into another, so look again until none is left.
    while too_high := [section for section in sections(text) if section.level <= level]:
        lines = text.split("\n")
        for section in too_high:
            last = section.content - 1
            if last == section.start:
                lines[last] = lines[last].replace("#", "\\#", 1)
            else:
                lines[last] = "\n" + lines[last]  # an underline becomes a rule or plain text
        text = "\n".join(lines)
    end = closer(text)
    return f"{text}\n{end}" if end else text


def nested(text: str, level: int = 2) -> str:
    """Move the text's headings down as far as they must go to stand under this level."""
    text = trim(text)
    headings = sections(text)
    shift = level + 1 - min((heading.level for heading in headings), default=level + 1)
    if shift > 0:
        lines = split_lines(text)
        for heading in reversed(headings):
            marks = "#" * min(heading.level + shift, 6)
            lines[heading.start : heading.content] = [f"{marks} {heading.title}\n"]
        text = "".join(lines)
    return contain(text, level)


def append(text: str, addition: str, newline: str = "") -> str:
    """Add a blank line and the addition to the text, and change nothing before them."""
    newline = newline or newline_of(text)
    if text and not text.endswith(("\n", "\r")):
        text += newline
    if end := closer(text):
        text += end + newline
    if text and with_newline(text[-4:]).removesuffix("\n").rpartition("\n")[2].strip():
        text += newline
    return text + with_newline(addition + "\n", newline)


def replace_section(text: str, section: Section, content: str, newline: str = "") -> str:
    """Replace the content under one heading. The blank lines around it stay."""
    newline = newline or newline_of(text)
    lines = split_lines(text)
    filled = [n for n in range(section.content, section.stop) if lines[n].strip()]
    start, stop = (filled[0], filled[-1] + 1) if filled else (section.content, section.content)
    before, after = "".join(lines[:start]), "".join(lines[stop:])
    content = with_newline(contain(content, section.level), newline)
    if not content:
        return before + after
    if not filled:
        before = append(before, "", newline).removesuffix(newline)
    if after or text.endswith(("\n", "\r")):
        content += newline
    if after and lines[stop].strip():
        content += newline  # keeps the next heading out of a closing list, quote or HTML block
    return before + content + after


def append_to_section(text: str, section: Section, addition: str, newline: str = "") -> str:
    newline = newline or newline_of(text)
    lines = split_lines(text)
    stop = max(n for n in range(section.start, section.stop) if lines[n].strip()) + 1
    before, after = "".join(lines[:stop]), "".join(lines[stop:])
    addition = contain(addition, section.level)
    if _BULLET.match(addition) and _BULLET.match(lines[stop - 1]) and not closer(before):
        grown = before.rstrip("\r\n") + with_newline(f"\n{addition}\n", newline)
    else:
        grown = append(before, addition, newline)
    return grown + (newline if after and lines[stop].strip() else "") + after


def table(header: list[str], rows: list[list[str]]) -> str:
    """Write a table whose columns are padded as Prettier pads them."""
    cells = [[" ".join(c.split()).replace("|", "\\|") for c in row] for row in (header, *rows)]
    widths = [max(3, *map(display_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    padded = (
        [c + " " * (w - display_width(c)) for c, w in zip(r, widths, strict=True)] for r in cells
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]
