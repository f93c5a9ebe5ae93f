"""The formats in which one markdown file is one record, and little else needs saying."""

import json
import re
from collections.abc import Iterator

from passdown.formats.document import Document
from passdown.importers.item import Format, Item, text_of
from passdown.importers.readers.pages import (
    ENDINGS,
    base_name,
    format_of,
    item_of,
    most_pages,
    pages,
)
from passdown.importers.source import Source

_CLAUDE_TYPES = ("user", "feedback", "project", "reference")
_INDEX_LINE = re.compile(r"\s*(#.*|([-*+] +)?\[[^\]]*\]\((?P<file>[^):]*\.md)\)(?P<remark>.*))?")
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*[\r\n].*?[\r\n]---")
_ONE_LINE_TEXT = re.compile(r"([\r\n](?:name|description): +)(\S[^\r\n]*)(?=[\r\n]+\S)")
_QUOTED = re.compile(r"""("([^"\\]|\\.)*"|'([^']|'')*'|[|>][+-]?) *""")
_NOT_PLAIN = re.compile(r"""^[][{}`'"@%*&!|>#?,-]|:(\s|$)|\s#""")
_BANK = {"projectbrief", "productcontext", "activecontext", "systempatterns", "techcontext"}


def _markdown(source: Source) -> Iterator[Item]:
    return (item_of(source, page, "note") for page in pages(source))


def _has_markdown(source: Source) -> bool:
    return any(name.lower().endswith(ENDINGS) for name in source.files(ENDINGS))


def _okf(source: Source) -> Iterator[Item]:
    for page in pages(source):
        if base_name(page.path) in ("index", "log"):
            source.skip(page.path, 1, "index", "the format reserves this name; it is no concept")
        else:
            yield item_of(source, page, "fact")


def _has_type(page: Document) -> bool:
    return bool(text_of(page.fields.get("type")))


def _claude_type(page: Document) -> str:
    metadata = page.fields.get("metadata")
    nested = metadata.get("type") if isinstance(metadata, dict) else None
    return text_of(page.fields.get("type") or nested)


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


def _only_lists(index: Document, files: dict[str, Document]) -> bool:
    """Whether each line is a heading, or a link whose remark stands in the linked file too."""
    for line in index.body_lines:
        if not (entry := _INDEX_LINE.fullmatch(line.rstrip())):
            return False
        linked = files.get((entry["file"] or "").removeprefix("./"))
        if _words(entry["remark"] or "") not in _words(linked.text if linked else ""):
            return False
    return True


def _claude(source: Source) -> Iterator[Item]:
    files = {page.path: page for page in pages(source, _quote_prose)}
    for page in files.values():
        # Notes may also stand in the index itself, and then it is a memory like the others.
        if page.path == "MEMORY.md" and _only_lists(page, files):
            source.skip(page.path, 1, "index", "it only lists the other files")
            continue
        item = item_of(source, page, _claude_type(page) or "note")
        if name := text_of(page.fields.get("name")):
            item.title = text_of(page.fields.get("title")) or name
            item.names.append(name)
        yield item


def _is_claude(source: Source) -> bool:
    return "MEMORY.md" in source.files(ENDINGS) or most_pages(
        source,
        lambda page: "name" in page.fields and _claude_type(page) in _CLAUDE_TYPES,
        _quote_prose,
    )


def _cline(source: Source) -> Iterator[Item]:
    for page in pages(source):
        item = item_of(source, page, "context")
        if "/" not in page.path and base_name(page.path).lower() == "activecontext":
            # It is rewritten all the time, and each version is a brief of its own.
            item.kind, item.key = "brief", str(item.content)
        yield item


def _is_cline(source: Source) -> bool:
    return any(name.lower().removesuffix(".md") in _BANK for name in source.files(ENDINGS))


MARKDOWN = Format("markdown", "markdown notes", ENDINGS, (), _has_markdown, _markdown)
OKF = format_of("okf", "an OKF bundle", _has_type, _okf, "okf", ".okf")
CLAUDE = Format(
    "claude", "Claude Code's memory", ENDINGS, ("memory", ".claude/memory"), _is_claude, _claude
)
CLINE = Format("cline", "a Cline Memory Bank", ENDINGS, ("memory-bank",), _is_cline, _cline)
