"""Read markdown: plain notes, OKF, Claude Code's memory, Cline's Memory Bank and Basic Memory.

A file becomes an item, with its front matter and wiki links, and a format may then split it.
"""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote

from passdown.formats import markdown, secrets
from passdown.formats.document import Document
from passdown.formats.text import one_line, split_lines, trim, with_newline
from passdown.importers.readers import statuses
from passdown.importers.readers.splitting import journal_items, piece_items
from passdown.importers.source import (
    SUPERSEDED_BY,
    SUPERSEDES,
    WIKI_LINK,
    Format,
    Item,
    Link,
    Source,
    base_name,
    instant,
    readable,
    take,
    take_all,
    text_of,
    wiki_links,
)

ENDINGS = (".md", ".markdown")
_DATES = ("modified", "updated", "date", "created")
_READ = ("title", "type", "status", "tags", "aliases", SUPERSEDES, SUPERSEDED_BY, *_DATES)
_SAMPLE = 20
_CLAUDE_PLACES = ("memory", ".claude/memory")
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
# A checkbox, a link and a timecode are not categories.
_CATEGORY = re.compile(r"\[(?![ xX-]\]|[\d:.,]+\])([^\[\]()\n]{1,80})\]\s+(?=\S)")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_QUALIFIER = re.compile(r"@(\w+):(\d\S*)\s+(?=\S)")
_RELATION = re.compile(rf"""(?:"(?P<quoted>[^"\n]+)"|(?P<word>[\w-]+)) +{WIKI_LINK}""")

# Rewrites what a tool saves, before its front matter is read.
Mend = Callable[[Document], Document]
Test = Callable[[Document], object]


def is_index(name: str) -> bool:
    return base_name(name).lower() in ("readme", "index", "log")


def pages(source: Source, mend: Mend = lambda page: page) -> Iterator[Document]:
    for name in source.files(ENDINGS):
        with source.skipping(name):
            page = mend(Document(name, source.read(name)))
            if page.fields or page.body.strip():
                yield page
            else:
                source.skip(name, 1, "empty", "the file is empty")


def most_pages(source: Source, test: Test, mend: Mend = lambda page: page) -> bool:
    """Tell whether more than half of a sample of the readable files pass."""
    names = [n for n in source.files(ENDINGS) if n.lower().endswith(ENDINGS) and not is_index(n)]
    sample = source.only(names[:: len(names) // _SAMPLE + 1])
    results = [bool(test(page)) for page in pages(sample, mend)]
    return 2 * sum(results) > len(results)


def fields_of(page: Document) -> dict[str, Any]:
    """Return the front matter, with the keys that are read in lower case."""
    lowered = {key: key.lower() for key in page.fields if key.lower() in _READ}
    renamed = {key: name for key, name in lowered.items() if [*lowered.values()].count(name) == 1}
    return {renamed.get(key, key): value for key, value in page.fields.items()}


def _apply_status(source: Source, item: Item, status: str) -> None:
    """Give the item the status and the supersession that the words state, or a notice."""
    verdict = statuses.read(status)
    item.status, item.links = verdict.status, [*item.links, *verdict.links]
    if verdict.status == "draft" or verdict.refused:
        item.links = [
            Link("would_supersede" if how == SUPERSEDES else how, to) for how, to in item.links
        ]
    if verdict.in_doubt:
        source.notice(
            f"{source.label(item.file)}: nothing is retired on the unclear part of the status "
            f"{one_line(secrets.redact(status), 100)!r}. Check the fact, and edit it if need be."
        )


def claude_type(page: Document) -> str:
    fields = fields_of(page)
    metadata = fields.get("metadata")
    nested = metadata.get("type") if isinstance(metadata, dict) else None
    return text_of(fields.get("type") or nested)


def item_of(source: Source, page: Document, type: str, status: str | None = None) -> Item:
    """Make an item of the page. `status` stands in for that of its front matter."""
    fields, name, body = fields_of(page), base_name(page.path), trim(page.body)
    title = take(fields, "title") or page.title or name
    links = [
        Link(relation, target.strip("[]"))
        for relation in (SUPERSEDES, SUPERSEDED_BY)
        for target in take_all(fields, relation)
        if not statuses.is_blank(target)
    ]
    aliases = take_all(dict(fields), "aliases")
    item = Item(
        file=page.path,
        key=source.label(page.path),
        content=[name, with_newline(page.text).strip()],
        names=[name, readable(page.path), title, text_of(fields.get("id")), *aliases],
        whole_file=True,
        personal=claude_type(page).lower() == "user" and ("name" in fields or type != "fact"),
        title=title,
        body=body,
        type=take(fields, "type") or type,
        date=instant(*map(fields.get, _DATES)),
        tags=[tag.removeprefix("#") or tag for tag in take_all(fields, "tags")],
        links=[*links, *wiki_links(body)],
        fields=fields,
    )
    _apply_status(source, item, text_of(fields.get("status")) if status is None else status)
    return item


def format_of(name: str, label: str, test: Test, *places: str) -> partial[Format]:
    """Declare the reader of a format that is recognised where most pages pass the test."""
    return partial(Format, name, label, ENDINGS, places, lambda source: most_pages(source, test))


def _has_markdown(source: Source) -> bool:
    return any(name.lower().endswith(ENDINGS) for name in source.files(ENDINGS))


@partial(Format, "markdown", "markdown notes", ENDINGS, (), _has_markdown)
def plain(source: Source) -> Iterator[Item]:
    for page in pages(source):
        yield from journal_items(item_of(source, page, "note"), page)


@format_of("okf", "an OKF bundle", lambda page: text_of(page.fields.get("type")), "okf", ".okf")
def okf(source: Source) -> Iterator[Item]:
    for page in pages(source):
        if base_name(page.path) in ("index", "log"):
            source.skip(page.path, 1, "index", "the format reserves this name; it is no concept")
        else:
            item = item_of(source, page, "fact")
            yield from journal_items(item, page) if item.type.lower() == "journal" else [item]


def _quote_prose(page: Document) -> Document:
    """Quote the fields that hold prose, in which YAML would misread a `: ` or a ` #`."""

    def quoted(line: re.Match[str]) -> str:
        key, text = line.groups()
        if _QUOTED.fullmatch(text) or not _NOT_PLAIN.search(text):
            return line[0]
        return key + json.dumps(text.rstrip(), ensure_ascii=False)

    text = _FRONT_MATTER.sub(lambda head: _ONE_LINE_TEXT.sub(quoted, head[0]), page.text)
    return page.with_text(text)


def _plain_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _adds_nothing(line: str, files: dict[str, Document]) -> bool:
    """Say whether the line is a link to a note that has all that the line says."""
    entry = _INDEX_LINE.fullmatch(line.rstrip())
    if not entry or not (linked := files.get(unquote(entry["file"]).removeprefix("./"))):
        return False
    label = entry["label"] if len(entry["label"].split()) > _LONGEST_LABEL else ""
    return all(_plain_words(text) in _plain_words(linked.text) for text in (label, entry["remark"]))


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
        for item in piece_items(whole, "".join(part), index.body_line):
            item.personal = own
            yield item


def _is_claude(source: Source) -> bool:
    return "MEMORY.md" in source.files(ENDINGS) or most_pages(
        source,
        lambda page: "name" in page.fields and claude_type(page) in _CLAUDE_TYPES,
        _quote_prose,
    )


@partial(Format, "claude", "Claude Code's memory", ENDINGS, _CLAUDE_PLACES, _is_claude)
def claude(source: Source) -> Iterator[Item]:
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
        notes += journal_items(item, page)
    for index in indexes:
        if not (own := list(_index(source, index, files, private))):
            source.skip(index.path, 1, "index", "it only lists the other files")
        yield from own
    yield from notes


def _is_cline(source: Source) -> bool:
    return any(name.lower().removesuffix(".md") in _BANK for name in source.files(ENDINGS))


@partial(Format, "cline", "a Cline Memory Bank", ENDINGS, ("memory-bank",), _is_cline)
def cline(source: Source) -> Iterator[Item]:
    for page in pages(source):
        item = item_of(source, page, "context")
        if "/" not in page.path and base_name(page.path).lower() == "activecontext":
            # It is rewritten all the time, and each version is a brief of its own.
            item.kind, item.key = "brief", str(item.content)
        yield from journal_items(item, page) if item.kind == "fact" else [item]


def _list_items(page: Document) -> Iterator[tuple[int, str, str]]:
    """Yield each block's line and text, and what it says if it is a list item."""
    line = page.body_line
    for block in markdown.blocks(page.body):
        text = markdown.item_text(block)
        yield line, block, text if text != trim(block) else ""
        line += len(split_lines(block))


def _observation(note: Item, line: int, text: str) -> Item | None:
    category, tags = _CATEGORY.match(text), _TAG.findall(text.partition("\n")[0])
    if not category and (not tags or text.startswith("[") or _RELATION.match(text)):
        return None
    said = text[category.end() :] if category else text
    qualifier = _QUALIFIER.match(said)
    return Item(
        file=note.file,
        line=line,
        key=f"{note.key}\n{text}",
        content=[note.title, text],
        body=f"{note.title}: {said[qualifier.end() :] if qualifier else said}",
        type=(category[1].strip() if category else "") or "observation",
        status=note.status,
        personal=note.personal,
        date=note.date,
        tags=list(dict.fromkeys([*tags, *note.tags])),
        links=[Link("about", readable(note.file)), *wiki_links(said)],
        fields={qualifier[1]: qualifier[2]} if qualifier else {},
    )


def _without_empty_heading(text: str) -> str:
    lines = split_lines(text)
    for section in reversed(markdown.sections(text)):
        if section.title.lower() == "observations" and not markdown.content_of(lines, section):
            return trim("".join(lines[: section.start] + lines[section.stop :]))
    return text


def _is_note(page: Document) -> bool:
    # A static site's pages have a permalink too, but it starts with a slash.
    if text_of(page.fields.get("permalink"))[:1] not in ("", "/"):
        return True
    titles = {section.title.lower() for section in page.sections}
    return "observations" in titles and any(_CATEGORY.match(t) for *_, t in _list_items(page))


@format_of("basic-memory", "Basic Memory's notes", _is_note, "basic-memory")
def basic_memory(source: Source) -> Iterator[Item]:
    """Make a fact of each observation, and one of the rest of its note."""
    for page in pages(source):
        note = item_of(source, page, "note")
        note.title = text_of(page.fields.get("title")) or base_name(page.path)
        if permalink := text_of(page.fields.get("permalink")):
            note.key = note.id = permalink
        observations, rest, relations = [], [], []
        for line, block, text in _list_items(page):
            if observation := _observation(note, line, text):
                observations.append(observation)
                gap = "\n" if not split_lines(block)[-1].strip() else ""
                rest.append(block if block.lstrip()[0].isdigit() else gap)  # steps stay in order
                continue
            rest.append(block)
            if typed := _RELATION.match(text):
                relations.append(Link(typed["quoted"] or typed["word"], typed["target"].strip()))
        note.body = _without_empty_heading(trim("".join(rest)))
        related = {link.target for link in relations}
        others = [link for link in note.links if link.relation != "links_to"]
        loose = [link for link in wiki_links(note.body) if link.target not in related]
        note.links = [*others, *relations, *loose]
        # A new observation is a new record, and no change to its note.
        fields = {key: value for key, value in page.fields.items() if key != "modified"}
        note.content = [note.title, fields, note.body.split()]
        yield note
        yield from observations
