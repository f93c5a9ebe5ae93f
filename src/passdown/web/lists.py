"""Lists of records: their order, their filters, and the one search that all of them use."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from passdown.formats import secrets
from passdown.services.pages.declare import List, by_noun, by_tag
from passdown.services.pages.item import Item
from passdown.services.pages.snapshot import Snapshot
from passdown.services.search.hits import Hit
from passdown.store.index.records import Record

PAGE_SIZE = 50
MOST_SHOWN = 1000
_MOST_FILTERED_HITS, _SPARE_HITS = 200, 10
_MOST_CHOICES = 100  # every page of a list repeats them
_SEARCHED_TEXT = 20_000
_KIND, _RETIRED = "/kind", ("/retired", "")  # in a table, beside the list's own facets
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
    """A list's pages in order, and the set of those that have each value of each facet."""

    urls: list[str]
    having: Mapping[tuple[str, str], set[str]]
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

    def takes(self, facets: Mapping[str, Sequence[str]]) -> bool:
        return all(value in facets[name] for name, value in self.filters)


class Found(NamedTuple):
    """Holds the rows to show. `more` says that there are more, `cut` that hits went unread."""

    rows: list[tuple[Item, Hit | None]]
    total: int
    more: bool
    cut: bool = False


def items_of(each: List, snapshot: Snapshot) -> list[Item]:
    return sorted(snapshot.of_kind(*each.kinds), key=each.order) if each.kinds else snapshot.items


def table(each: List, snapshot: Snapshot) -> Table:
    items = items_of(each, snapshot)
    having, combining = defaultdict[tuple[str, str], set[str]](set), set()
    for item in items:
        having[_KIND, item.record.kind].add(item.url)
        if item.retired:
            having[_RETIRED].add(item.url)
        for name, values in each.values(item).items():
            if len(values) > 1:
                combining.add(name)
            for value in values:
                having[name, value].add(item.url)
    filters = {}
    for name in each.facets:
        if counted := Counter({v: len(urls) for (of, v), urls in having.items() if of == name}):
            filters[name] = Filter(sorted(counted.most_common(_MOST_CHOICES)), name in combining)
    return Table([item.url for item in items], dict(having), filters)


def find(each: List, table: Table, asked: Asked, snapshot: Snapshot) -> Found:
    """Find the rows that pass the filters. With a query, they are the hits an agent would get."""
    rows, having, _ = table
    chosen = dict(asked.filters)
    noun = chosen.get("kind") if each is SEARCH else None
    wanted = [*asked.filters]
    if noun and ("kind", noun) not in having:  # a kind's full name
        asked = asked._replace(filters=[pair for pair in wanted if pair[0] != "kind"])
        wanted = [*asked.filters, (_KIND, snapshot.store.kind_name(noun))]
    kept = set(rows).intersection(*(having.get(pair, ()) for pair in wanted))
    if not asked.query:
        items = snapshot.each([url for url in rows if url in kept][: asked.shown])
        shown = [item for item in items if asked.takes(each.values(item))]
        total = len(kept) - len(items) + len(shown)
        return Found([(item, None) for item in shown], total, total > len(shown))
    kinds = {kind for name, kind in having if name == _KIND}
    left = {kind for kind in kinds if not kept.isdisjoint(having[_KIND, kind])}
    retired = asked.retired or ("state" in chosen and not kept.isdisjoint(having.get(_RETIRED, ())))
    # A filter that few rows pass needs more hits to fill the page, and each hit takes time.
    narrowed = any(name not in ("kind", "tag") for name in chosen)
    enough = asked.shown * len(rows) // max(len(kept), 1) + _SPARE_HITS
    limit = max(asked.shown, min(enough, _MOST_FILTERED_HITS) if narrowed else 0)
    library = snapshot.memory
    replies = [
        library.search(
            asked.query, limit, kind=kind, tag=chosen.get("tag"), all=retired, semantic=False
        )
        for kind in ([None] if each is SEARCH and left == kinds else sorted(left))
    ]
    hits = sorted((hit for reply in replies for hit in reply), key=lambda hit: -hit.score)
    if path := _PATH.fullmatch(asked.query):  # what cites it or has it in scope comes first
        about = library.recall(files=[path[1].replace("\\", "/")], limit=limit)
        first = {(hit.path, hit.id): hit for hit in about if hit.kind in left}
        hits = [*first.values(), *(hit for hit in hits if (hit.path, hit.id) not in first)]
    found: list[tuple[Item, Hit | None]] = [
        (item, hit)
        for hit in hits
        if (item := snapshot.at(hit.path, hit.id)) and asked.takes(each.values(item))
    ]
    cut = any(reply.more for reply in replies)
    return Found(found[: asked.shown], len(found), len(found) + cut > asked.shown, cut)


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
