"""Lists of records: their order, their filters, and the one search that all of them use."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from passdown.formats import secrets
from passdown.index.records import Record
from passdown.pages.declare import List, by_noun, by_tag
from passdown.pages.item import Item
from passdown.pages.snapshot import Snapshot
from passdown.search.hits import Hit

PAGE_SIZE = 50
MOST_SHOWN = 1000
_MOST_FILTERED_HITS, _SPARE_HITS = 200, 10
_MOST_CHOICES = 100  # every page of a list repeats them
_MOST_NEW = 200
_SEARCHED_TEXT = 20_000
_PATH = re.compile(r"(?=\S*[/\\.]\w)([^\s:#]+)(:\d[\d-]*|#\S+)?")


def _state(item: Item) -> list[str]:
    labels = (label for label in item.labels if " " not in label and label != item.noun)
    return ["live"] * (not item.retired) + [*labels]


SEARCH = List("search", "Search", (), {"kind": by_noun, "state": _state, "tag": by_tag}, "")


class Row(NamedTuple):
    url: str
    kind: str
    retired: bool
    facets: Mapping[str, Sequence[str]]


class Filter(NamedTuple):
    """A menu: its commonest values with their counts, and whether a record may have several."""

    choices: list[tuple[str, int]]
    combines: bool


class Table(NamedTuple):
    rows: list[Row]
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
    """`cut` says that the search had more hits than were looked at."""

    rows: list[tuple[Item, Hit | None]]
    total: int
    cut: bool = False


def items_of(each: List, snapshot: Snapshot) -> list[Item]:
    return sorted(snapshot.of_kind(*each.kinds), key=each.order) if each.kinds else snapshot.items


def _row(each: List, item: Item) -> Row:
    return Row(item.url, item.record.kind, item.retired, each.values(item))


def _tabulate(each: List, snapshot: Snapshot) -> Table:
    rows, filters = [_row(each, item) for item in items_of(each, snapshot)], {}
    for name in each.facets:
        if counted := Counter(value for row in rows for value in sorted(set(row.facets[name]))):
            combines = any(len(row.facets[name]) > 1 for row in rows)
            filters[name] = Filter(sorted(counted.most_common(_MOST_CHOICES)), combines)
    return Table(rows, filters)


def table(each: List, snapshot: Snapshot) -> Table:
    """Every row of a list. One that is behind gains the new records, and loses those that went."""
    known = snapshot.whole(f"list {each.name}", lambda: _tabulate(each, snapshot))
    if not snapshot.behind:
        return known
    present, had = snapshot.directory.by_url, {row.url for row in known.rows}
    new = [u for u, e in present.items() if u not in had and e.kind in (each.kinds or [e.kind])]
    rows = [_row(each, item) for item in snapshot.each(new[:_MOST_NEW])]
    return Table(rows + [row for row in known.rows if row.url in present], known.filters)


def find(each: List, asked: Asked, snapshot: Snapshot) -> Found:
    """The rows that pass the filters. With a query, those are the hits that an agent would get."""
    rows = table(each, snapshot).rows
    kinds, chosen = {row.kind for row in rows}, dict(asked.filters)
    noun = chosen.get("kind") if each is SEARCH else None
    if noun and not any(noun in row.facets["kind"] for row in rows):  # a kind's full name
        kind = snapshot.store.kind_name(noun)
        rows = [row for row in rows if row.kind == kind]
        asked = asked._replace(filters=[pair for pair in asked.filters if pair[0] != "kind"])
    kept = [row for row in rows if asked.takes(row.facets)] if asked.filters else rows
    if not asked.query:
        items = snapshot.each([row.url for row in kept[: asked.shown]])
        shown = [item for item in items if asked.takes(each.values(item))]
        return Found([(item, None) for item in shown], len(kept) - len(items) + len(shown))
    left = {row.kind for row in kept}
    retired = asked.retired or ("state" in chosen and any(row.retired for row in kept))
    # A filter that few rows pass needs more hits to fill the page, and each hit takes time.
    narrowed = any(name not in ("kind", "tag") for name in chosen)
    enough = asked.shown * len(rows) // max(len(kept), 1) + _SPARE_HITS
    limit = max(asked.shown, min(enough, _MOST_FILTERED_HITS) if narrowed else 0)
    replies = [
        snapshot.memory.search(
            asked.query, limit, kind=kind, tag=chosen.get("tag"), all=retired, semantic=False
        )
        for kind in ([None] if each is SEARCH and left == kinds else sorted(left))
    ]
    hits = sorted((hit for reply in replies for hit in reply), key=lambda hit: -hit.score)
    if path := _PATH.fullmatch(asked.query):  # what cites it or has it in scope comes first
        about = snapshot.memory.recall(files=[path[1].replace("\\", "/")], limit=limit)
        first = {(hit.path, hit.id): hit for hit in about if hit.kind in left}
        hits = [*first.values(), *(hit for hit in hits if (hit.path, hit.id) not in first)]
    found: list[tuple[Item, Hit | None]] = [
        (item, hit)
        for hit in hits
        if (item := snapshot.at(hit.path, hit.id)) and asked.takes(each.values(item))
    ]
    return Found(found[: asked.shown], len(found), any(reply.more for reply in replies))


def searchable(each: List, item: Item, public: bool) -> dict[str, object]:
    """What the browser needs to search and filter one row."""
    hide = secrets.redact if public else str
    return {
        "head": hide("\n".join([item.record.heading, *_cited(item)])),
        "text": " ".join(item.body(_SEARCHED_TEXT).split()),
        "scope": _scope(item.record, public),
        "retired": item.retired,
        "facets": {name: list(map(hide, of)) for name, of in each.values(item).items()},
    }


def _cited(item: Item) -> list[str]:
    named = (source.get(key) for source in item.tables("sources") for key in ("title", "resource"))
    patterns = (pattern for pattern, _ in item.record.data.get("scope", ()))
    return [item.record.path, *(name for name in named if isinstance(name, str)), *patterns]


def _scope(record: Record, public: bool) -> list[tuple[bool, str]]:
    """Whether each rule includes what it matches, and its expression as a browser reads it."""
    return [
        (not pattern.startswith("!"), regex.replace("(?P<", "(?<"))
        for pattern, regex in record.data.get("scope", ())
        if not public or secrets.redact(pattern) == pattern
    ]
