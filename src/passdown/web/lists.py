"""Lists of records: their order, their filters, and the one search that all of them use."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from passdown.formats import secrets
from passdown.services.pages.declare import List, by_noun, by_tag
from passdown.services.pages.item import Item
from passdown.services.pages.snapshot import Snapshot
from passdown.services.search.hits import Hit
from passdown.store.index.records import Record

PAGE_SIZE = 50
MOST_SHOWN = 1000
_MOST_CHOICES = 100  # every page of a list repeats them
_SEARCHED_TEXT = 20_000
_PATH = re.compile(r"(?=\S*[/\\.]\w)([^\s:#]+)(:\d[\d-]*|#\S+)?")


def _state(item: Item) -> list[str]:
    labels = (label for label in item.labels if " " not in label and label != item.noun)
    return ["live"] * (not item.retired) + [*labels]


SEARCH = List("search", "Search", (), {"kind": by_noun, "state": _state, "tag": by_tag}, "")


class Filter(NamedTuple):
    """A menu: its commonest values with their counts, and whether a record may have several."""

    choices: list[tuple[str, int]]
    combines: bool


class Table(NamedTuple):
    """A list's items in order, each with the pairs of a facet and a value that it has."""

    rows: dict[Item, set[tuple[str, str]]]
    filters: dict[str, Filter]


class Asked(NamedTuple):
    """A query and filters, all of which must hold, and how many rows to show."""

    query: str = ""
    filters: Sequence[tuple[str, str]] = ()
    retired: bool = False
    shown: int = PAGE_SIZE

    @classmethod
    def of(cls, each: List, pairs: Sequence[tuple[str, str]]) -> "Asked":
        given = dict(pairs)
        number = given.get("n", "")
        shown = int(number) if number.isdecimal() and len(number) < 9 else 0
        filters = [(name, value) for name, value in pairs if name in each.facets and value]
        shown = min(max(shown, PAGE_SIZE), MOST_SHOWN)
        return cls(given.get("q", "").strip(), filters, "all" in given, shown)


class Found(NamedTuple):
    """Holds the rows to show. `more` says that there are more, `cut` that hits went unread."""

    rows: list[tuple[Item, Hit | None]]
    total: int
    more: bool
    cut: bool = False


def table(each: List, snapshot: Snapshot) -> Table:
    items = sorted(snapshot.of_kind(*each.kinds), key=each.order) if each.kinds else snapshot.items
    values, filters = {item: each.values(item) for item in items}, {}
    for name in each.facets:
        if counted := Counter(value for own in values.values() for value in set(own[name])):
            combines = any(own[name][1:] for own in values.values())
            filters[name] = Filter(sorted(counted.most_common(_MOST_CHOICES)), combines)
    rows = {item: {(n, v) for n in own for v in own[n]} for item, own in values.items()}
    return Table(rows, filters)


def find(each: List, table: Table, asked: Asked, snapshot: Snapshot) -> Found:
    """Find the rows that pass the filters. With a query, they are the hits an agent would get."""
    rows, wanted, noun = table.rows, set(asked.filters), dict(asked.filters).get("kind")
    if each is SEARCH and noun and not any(item.noun == noun for item in rows):  # a kind's name
        kind, wanted = snapshot.store.kind_name(noun), wanted - {("kind", noun)}
        rows = {item: pairs for item, pairs in rows.items() if item.record.kind == kind}
    kept = [item for item, pairs in rows.items() if wanted <= pairs]
    found: list[tuple[Item, Hit | None]] = [(item, None) for item in kept]
    cut = False
    # Each hit takes time, so more are read only while too few have passed.
    for limit in (asked.shown, 4 * asked.shown, MOST_SHOWN) if asked.query else ():
        found, cut = _hits(each, {*kept}, asked, min(limit, MOST_SHOWN), snapshot)
        if not cut or len(found) >= asked.shown:
            break
    return Found(found[: asked.shown], len(found), len(found) + cut > asked.shown, cut)


def _hits(
    each: List, kept: set[Item], asked: Asked, limit: int, snapshot: Snapshot
) -> tuple[list[tuple[Item, Hit | None]], bool]:
    """Give those of the best hits that are among the items, and whether others may be."""
    library, kinds = snapshot.memory, sorted({item.record.kind for item in kept})
    tag = min((value for name, value in asked.filters if name == "tag"), default=None)
    retired = asked.retired or ("state" in dict(asked.filters) and any(i.retired for i in kept))
    replies = [
        library.search(asked.query, limit, kind=kind, tag=tag, all=retired, semantic=False)
        for kind in ([None] if each is SEARCH and kinds[1:] else kinds)
    ]
    hits = sorted((hit for reply in replies for hit in reply), key=lambda hit: -hit.score)
    if path := _PATH.fullmatch(asked.query):  # what cites it or has it in scope comes first
        hits[:0] = library.recall(files=[path[1].replace("\\", "/")], limit=limit)
    found: dict[Item, Hit | None] = {}
    for hit in hits:
        if (item := snapshot.at(hit.path, hit.id)) and item in kept:
            found.setdefault(item, hit)
    return [*found.items()], len(found) < len(kept) and any(reply.more for reply in replies)


def searchable(each: List, item: Item) -> dict[str, object]:
    """Return what the browser needs to search and filter one row of a static site."""
    hide = secrets.redact
    return {
        "head": hide("\n".join([item.record.heading, *_cited(item)])),
        "text": " ".join(item.body(_SEARCHED_TEXT).split()),
        "scope": _scope(item.record),
        "retired": item.retired,
        "facets": {name: list(map(hide, of)) for name, of in each.values(item).items()},
    }


def _cited(item: Item) -> list[str]:
    named = (source.get(key) for source in item.tables("sources") for key in ("title", "resource"))
    patterns = (pattern for pattern, _ in item.record.data.get("scope", ()))
    return [item.record.path, *(name for name in named if isinstance(name, str)), *patterns]


def _scope(record: Record) -> list[tuple[bool, str]]:
    """List whether each scope rule includes its matches, and its expression for a browser."""
    return [
        (not pattern.startswith("!"), regex.replace("(?P<", "(?<"))
        for pattern, regex in record.data.get("scope", ())
        if secrets.redact(pattern) == pattern
    ]
