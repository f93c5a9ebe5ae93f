"""The formats in which one markdown file is one record, and little else needs saying."""

import json
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.text import split_lines, with_newline
from passdown.importers.item import Format, Item, text_of
from passdown.importers.readers import journals
from passdown.importers.readers.pages import (
    ENDINGS,
    base_name,
    claude_type,
    format_of,
    item_of,
    most_pages,
    pages,
)
from passdown.importers.source import Source

_CLAUDE_TYPES = ("user", "feedback", "project", "reference")
_LINK = r"\[(?P<label>[^\]]*)\]\(<?(?P<file>[^):#>]*\.md)[^)]*\)"
_INDEX_LINE = re.compile(rf"\s*([-*+] +|\d+\. +)?{_LINK}(?P<remark>.*)")
_FILE_NAME = re.compile(r"[\w%.-]+\.md\b")
_USERS_FILE = re.compile(
    r"(?i)user([-_ ](profile|role|prefs|preferences|background|info))?|user_.*"
)
_USERS_SECTION = re.compile(
    r"(?i)\W*(about )?(the |my )?(user('s)?|me|personal)"
    r"( (profile|role|prefs|preferences|background|info\w*|notes|details|context|memor\w+))?\W*"
)
_LONGEST_LABEL = 3  # words; a longer heading or link may be a note of its own
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*[\r\n].*?[\r\n]---")
_ONE_LINE_TEXT = re.compile(r"([\r\n](?:name|description): +)(\S[^\r\n]*)(?=[\r\n]+\S)")
_QUOTED = re.compile(r"""("([^"\\]|\\.)*"|'([^']|'')*'|[|>][+-]?) *""")
_NOT_PLAIN = re.compile(r"""^[][{}`'"@%*&!|>#?,-]|:(\s|$)|\s#""")
_BANK = {"projectbrief", "productcontext", "activecontext", "systempatterns", "techcontext"}


def _markdown(source: Source) -> Iterator[Item]:
    for page in pages(source):
        yield from journals.items(item_of(source, page, "note"), page)


def _has_markdown(source: Source) -> bool:
    return any(name.lower().endswith(ENDINGS) for name in source.files(ENDINGS))


def _okf(source: Source) -> Iterator[Item]:
    for page in pages(source):
        if base_name(page.path) in ("index", "log"):
            source.skip(page.path, 1, "index", "the format reserves this name; it is no concept")
        else:
            item = item_of(source, page, "fact")
            yield from journals.items(item, page) if item.type.lower() == "journal" else [item]


def _has_type(page: Document) -> bool:
    return bool(text_of(page.fields.get("type")))


def _quote_prose(page: Document) -> Document:
    """Quote the fields that hold prose, in which YAML would misread a `: ` or a ` #`."""

    def quoted(line: re.Match[str]) -> str:
        key, text = line.groups()
        if _QUOTED.fullmatch(text) or not _NOT_PLAIN.search(text):
            return line[0]
        return key + json.dumps(text.rstrip(), ensure_ascii=False)

    text = _FRONT_MATTER.sub(lambda head: _ONE_LINE_TEXT.sub(quoted, head[0]), page.text)
    return page.with_text(text)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _adds_nothing(line: str, files: dict[str, Document]) -> bool:
    """Say whether the line is a link to a note that has all that the line says."""
    entry = _INDEX_LINE.fullmatch(line.rstrip())
    if not entry or not (linked := files.get(unquote(entry["file"]).removeprefix("./"))):
        return False
    label = entry["label"] if len(entry["label"].split()) > _LONGEST_LABEL else ""
    return all(_words(text) in _words(linked.text) for text in (label, entry["remark"]))


def _index(
    source: Source, index: Document, files: dict[str, Document], private: set[str]
) -> Iterator[Item]:
    """Make an item of each thing that only the index says. `private` names the user's notes."""
    whole, text = item_of(source, index, "note"), with_newline(index.body)
    lines, sections = split_lines(text), markdown.sections(text)
    users = [s for s in sections if _USERS_SECTION.fullmatch(s.title)]
    personal = {number for section in users for number in range(section.start, section.stop)}
    for number, line in enumerate(lines):
        named = (base_name(unquote(name)) for name in _FILE_NAME.findall(line))
        goes_on = number - 1 in personal and line[:1].isspace() and line.strip()
        if goes_on or any(name in private or _USERS_FILE.fullmatch(name) for name in named):
            personal.add(number)
    lines = ["\n" if _adds_nothing(line, files) else line for line in lines]
    for own in (False, True):
        part = [line if (n in personal) == own else "\n" for n, line in enumerate(lines)]
        for item in journals.pieces(whole, "".join(part), index.body_line):
            item.personal = own
            yield item


def _claude(source: Source) -> Iterator[Item]:
    files = {page.path: page for page in pages(source, _quote_prose)}
    indexes = [page for page in files.values() if posixpath.basename(page.path) == "MEMORY.md"]
    # A note that cannot be read may be about the user too.
    private = {base_name(name) for name in source.files(ENDINGS) if name not in files}
    notes: list[Item] = []
    for page in (page for page in files.values() if page not in indexes):
        item = item_of(source, page, claude_type(page) or "note")
        item.personal |= not claude_type(page) and bool(_USERS_FILE.fullmatch(base_name(page.path)))
        private |= {base_name(page.path)} if item.personal else set()
        if name := text_of(page.fields.get("name")):
            item.title = text_of(page.fields.get("title")) or name
            item.names.append(name)
        notes += journals.items(item, page)
    for index in indexes:
        if not (own := list(_index(source, index, files, private))):
            source.skip(index.path, 1, "index", "it only lists the other files")
        yield from own
    yield from notes


def _is_claude(source: Source) -> bool:
    return "MEMORY.md" in source.files(ENDINGS) or most_pages(
        source,
        lambda page: "name" in page.fields and claude_type(page) in _CLAUDE_TYPES,
        _quote_prose,
    )


def _cline(source: Source) -> Iterator[Item]:
    for page in pages(source):
        item = item_of(source, page, "context")
        if "/" not in page.path and base_name(page.path).lower() == "activecontext":
            # It is rewritten all the time, and each version is a brief of its own.
            item.kind, item.key = "brief", str(item.content)
        yield from journals.items(item, page) if item.kind == "fact" else [item]


def _is_cline(source: Source) -> bool:
    return any(name.lower().removesuffix(".md") in _BANK for name in source.files(ENDINGS))


MARKDOWN = Format("markdown", "markdown notes", ENDINGS, (), _has_markdown, _markdown)
OKF = format_of("okf", "an OKF bundle", _has_type, _okf, "okf", ".okf")
CLAUDE = Format(
    "claude", "Claude Code's memory", ENDINGS, ("memory", ".claude/memory"), _is_claude, _claude
)
CLINE = Format("cline", "a Cline Memory Bank", ENDINGS, ("memory-bank",), _is_cline, _cline)
