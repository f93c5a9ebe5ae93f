"""What the markdown formats share: a file as an item, with its front matter and wiki links."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from passdown.formats import secrets
from passdown.formats.document import Document
from passdown.formats.text import one_line, trim, with_newline
from passdown.importers.item import (
    SUPERSEDED_BY,
    SUPERSEDES,
    Format,
    Item,
    Link,
    Reader,
    instant,
    take,
    take_all,
    text_of,
)
from passdown.importers.readers import statuses
from passdown.importers.source import Source, readable

ENDINGS = (".md", ".markdown")
# Put first in a pattern, this takes fenced and inline code, so that no link is found inside.
CODE = r"(?ms)^ {0,3}(?P<fence>```|~~~).*?(?:^ {0,3}(?P=fence)|\Z)|`[^`\n]{1,500}`"
# In a table, the pipe before a link's label is escaped.
WIKI_LINK = r"\[\[(?P<target>[^\[\]|#\n]{1,300}?)(?:(?:\\?\||#)[^\[\]\n]{0,300})?\]\]"
_WIKI_LINKS = re.compile(f"{CODE}|{WIKI_LINK}")
_DATES = ("modified", "updated", "date", "created")
_READ = ("title", "type", "status", "tags", "aliases", SUPERSEDES, SUPERSEDED_BY, *_DATES)
_SAMPLE = 20

# Rewrites what a tool saves, before its front matter is read.
Mend = Callable[[Document], Document]
Test = Callable[[Document], object]


def base_name(name: str) -> str:
    return posixpath.splitext(posixpath.basename(readable(name)))[0]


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


def wiki_links(text: str) -> list[Link]:
    targets = (found["target"] for found in _WIKI_LINKS.finditer(text))
    return [Link("links_to", target.strip()) for target in targets if target]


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


def format_of(name: str, label: str, test: Test, read: Reader, *places: str) -> Format:
    """Declare a format of pages, which is recognised where most of them pass the test."""
    return Format(name, label, ENDINGS, places, lambda source: most_pages(source, test), read)
