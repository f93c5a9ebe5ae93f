"""One record of any source, in terms that belong to no format."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from passdown.formats import times
from passdown.importers.source import Source
from passdown.services.search.query import periods

SUPERSEDES = "supersedes"
SUPERSEDED_BY = "superseded_by"
PARTLY = "partly_"  # before either of them, it retires nothing
# Put first in a pattern, this takes fenced and inline code, so that no link is found inside.
CODE = r"(?ms)^ {0,3}(?P<fence>```|~~~).*?(?:^ {0,3}(?P=fence)|\Z)|`[^`\n]{1,500}`"
# In a table, the pipe before a link's label is escaped.
WIKI_LINK = r"\[\[(?P<target>[^\[\]|#\n]{1,300}?)(?:(?:\\?\||#)[^\[\]\n]{0,300})?\]\]"
_WIKI_LINKS = re.compile(f"{CODE}|{WIKI_LINK}")


class Link(NamedTuple):
    relation: str
    target: str  # as the source names it


@dataclass(kw_only=True)
class Item:
    file: str  # within the source
    line: int = 1
    key: str = ""  # which record this is; it outlasts edits, and holds no machine's path
    content: Any = None  # what the record says, to tell whether it has changed
    kind: Literal["fact", "plan", "brief"] = "fact"
    id: str = ""  # the source's own
    names: list[str] = field(default_factory=list)  # what else links may call it
    whole_file: bool = False  # a link to the file means this item
    personal: bool = False  # it is about the user, and so stays out of a project
    title: str = ""
    name: str = ""  # the words for its id, where the title does not tell it from others
    body: str = ""
    type: str = "fact"
    status: str = ""  # of a fact: draft, stable or deprecated
    date: str = ""
    author: str = ""
    tags: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # those of the project that it is about
    links: list[Link] = field(default_factory=list)
    plan: dict[str, Any] = field(default_factory=dict)  # a plan's own front matter
    fields: dict[str, Any] = field(default_factory=dict)  # all else that the record has
    origin: dict[str, Any] = field(default_factory=dict)  # more on where it came from


class Format(NamedTuple):
    name: str
    label: str
    endings: tuple[str, ...]  # of the files that it reads
    places: tuple[str, ...]  # where a project usually keeps it
    recognises: Callable[[Source], object]
    read: Callable[[Source], Iterable[Item]]


def wiki_links(text: str) -> list[Link]:
    targets = (found["target"] for found in _WIKI_LINKS.finditer(text))
    return [Link("links_to", target.strip()) for target in targets if target]


def text_of(value: Any) -> str:
    """Return a text or a number as text, and nothing for any other value."""
    return str(value).strip() if type(value) in (str, int, float) else ""


def take(fields: dict[str, Any], key: str) -> str:
    """Remove a field and return its text. One of another shape stays, so that it is not lost."""
    return text_of(fields.pop(key)) if type(fields.get(key)) in (str, int, float) else ""


def take_all(fields: dict[str, Any], key: str) -> list[str]:
    """Remove a field and return its texts, from a list or from one text with commas."""
    value = fields.get(key)
    values = value if isinstance(value, list) else text_of(value).split(",")
    texts = [text for each in values if (text := text_of(each))]
    if len(texts) == len(values):
        del fields[key]
    return list(dict.fromkeys(texts))


def instant(*values: Any) -> str:
    """Return the first value that is an ISO 8601 time or a date with its month's name, in UTC."""
    for text in filter(None, map(text_of, values)):
        if moment := times.parse_instant(text):
            return times.stamp(moment)
        for first, last in periods(text[:100])[:1]:
            if first == last:
                return f"{first}T00:00:00Z"
    return ""
