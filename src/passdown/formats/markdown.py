"""Markdown structure from a real parser: sections, list items, and text that stays text."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from passdown.formats.text import newline_of, quote_markers, split_lines, trim, with_newline

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# These only spare the parser's start-up where it could find nothing. It alone finds headings.
_MAY_HOLD_HEADING = re.compile(r"(?<![^\r\n]) {0,3}(?:#|[=-]+[ \t]*(?![^\r\n]))")
_MAY_STAY_OPEN = re.compile(r"(?<![^\r\n]) {0,3}(?:```|~~~|<)")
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
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join"])


def _blocks(text: str) -> "list[Token]":
    return _parser().parse(text)


def sections(text: str) -> list[Section]:
    """Every heading outside code, quotes and lists, in order."""
    if not _MAY_HOLD_HEADING.search(text):
        return []
    tokens, total = _blocks(text), len(split_lines(text))
    found: list[Section] = []
    unfinished: list[int] = []
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            level, (start, content) = int(token.tag[1]), token.map
            while unfinished and found[unfinished[-1]].level >= level:
                ended = unfinished.pop()
                found[ended] = found[ended]._replace(stop=start)
            unfinished.append(len(found))
            title = " ".join(tokens[position + 1].content.split())
            found.append(Section(level, title, start, content, total))
    return found


def content_of(lines: list[str], section: Section) -> str:
    return trim("".join(lines[section.content : section.stop]))


def blocks(text: str) -> list[str]:
    """The text cut before each top-level block and list item. Joined, they are the text."""
    lines = split_lines(text)
    starts = {
        token.map[0]
        for token in _blocks(text)
        if token.map and token.level == (1 if token.type == "list_item_open" else 0)
    }
    cuts = sorted({0, *starts, len(lines)})
    return ["".join(lines[cuts[n] : cuts[n + 1]]) for n in range(len(cuts) - 1)]


def item_text(block: str) -> str:
    """A list item without its bullet and the indentation that goes with it."""
    first, *rest = trim(block).split("\n")
    bullet = _BULLET.match(first)
    if not bullet:
        return trim(block)
    indent = re.compile(f"^ {{0,{bullet.end()}}}")
    return trim("\n".join([first[bullet.end() :], *(indent.sub("", line) for line in rest)]))


def list_item(text: str, bullet: str = "-") -> str:
    first, *rest = contain(text.strip(), 6).split("\n")
    indent = " " * (len(bullet) + 1)
    return "\n".join([f"{bullet} {first}", *(indent + line if line else "" for line in rest)])


def closer(text: str) -> str:
    """The line that ends a code fence or HTML block left open at the end of the text."""
    last = _left_open(text)
    if last is None or last.type == "fence":
        return last.markup if last else ""
    opening = last.content.lstrip().lower()
    return next((end for start, end in _HTML_ENDS.items() if opening.startswith(start)), "")


def _left_open(text: str) -> "Token | None":
    if not _MAY_STAY_OPEN.search(text):
        return None
    last = [token for token in _blocks(text + "\n\n# end\n") if token.level == 0][-1]
    return last if last.type in ("fence", "html_block") else None


def without_open_block(text: str) -> str:
    """The text with a fence that is never closed made plain, so that it hides no later heading."""
    if (last := _left_open(text)) is None or last.map is None:
        return text
    lines = split_lines(text)
    lines[last.map[0]] = "\\" + lines[last.map[0]].lstrip()
    return "".join(lines)


def contain(text: str, level: int) -> str:
    """The text, made safe to stand under a heading of this level without ending its section."""
    text = quote_markers(trim(text))
    # Escaping one heading can join lines into another, so look again until none is left.
    while rivals := [section for section in sections(text) if section.level <= level]:
        lines = text.split("\n")
        for section in rivals:
            last = section.content - 1
            if last == section.start:
                lines[last] = lines[last].replace("#", "\\#", 1)
            else:
                lines[last] = "\n" + lines[last]  # an underline becomes a rule or plain text
        text = "\n".join(lines)
    end = closer(text)
    return f"{text}\n{end}" if end else text


def append(text: str, addition: str, newline: str = "") -> str:
    """The text, unchanged, then a blank line and the addition."""
    newline = newline or newline_of(text)
    if text and not text.endswith(("\n", "\r")):
        text += newline
    if end := closer(text):
        text += end + newline
    if text and with_newline(text[-4:]).removesuffix("\n").rpartition("\n")[2].strip():
        text += newline
    return text + with_newline(addition + "\n", newline)


def replace_section(text: str, section: Section, content: str, newline: str = "") -> str:
    """The text with new content under one heading. The blank lines around it stay."""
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
    def row(cells: list[str]) -> str:
        return "| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in cells) + " |"

    return "\n".join([row(header), "|" + "---|" * len(header), *map(row, rows)])
