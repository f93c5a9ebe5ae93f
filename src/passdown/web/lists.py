"""Lists of records: their order, their filters, and the one search that all of them use."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from passdown.formats import secrets
from passdown.services.pages.declare import List, by_noun, by_tag
from passdown.services.pages.snapshot import Item, Snapshot
from passdown.services.search.hits import Hit
from passdown.store.index.records import Record

PAGE_SIZE = 50
MOST_SHOWN = 1000
_MOST_CHOICES = 100  # every page of a list repeats them
_SEARCHED_TEXT = 20_000
_PATH = re.compile(r"(?=\S*[/\\.]\w)([^\s:#]+)(:\d[\d-]*|#\S+)?")
_Hits = dict[Item, Hit | None]


def _state(item: Item) -> list[str]:
    labels = (label for label in item.labels if " " not in label and label != item.noun)
    return ["live"] * (not item.retired) + [*labels]


SEARCH = List("search", "Search", (), {"kind": by_noun, "state": _state, "tag": by_tag}, "")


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


class Table:
    """A list's items in order, each with the pairs of a facet and a value that it has."""

    def __init__(self, each: List, snapshot: Snapshot) -> None:
        self._is_search, self._snapshot = each is SEARCH, snapshot
        items = snapshot.items if each is SEARCH else snapshot.of_kind(*each.kinds)
        self.rows = {item: each.pairs(item) for item in sorted(items, key=each.order)}
        self.filters = {}  # each menu's commonest values with their counts, and if they combine
        for facet in each.facets:
            values = [[value for name, value in own if name == facet] for own in self.rows.values()]
            if choices := Counter(chain.from_iterable(values)).most_common(_MOST_CHOICES):
                self.filters[facet] = sorted(choices), max(map(len, values)) > 1

    def find(self, asked: Asked) -> Found:
        """Find the rows that pass the filters. With a query, they are an agent's hits."""
        rows, wanted, noun = self.rows, set(asked.filters), dict(asked.filters).get("kind")
        if self._is_search and noun and all(item.noun != noun for item in rows):  # a kind's name
            kind, wanted = self._snapshot.store.kind_name(noun), wanted - {("kind", noun)}
            rows = {item: pairs for item, pairs in rows.items() if item.record.kind == kind}
        kept = [item for item, pairs in rows.items() if wanted <= pairs]
        found, cut = _Hits.fromkeys(kept), False
        # Each hit takes time, so more are read only while too few have passed.
        for limit in (asked.shown, 4 * asked.shown, MOST_SHOWN) if asked.query else ():
            found, cut = self._hits({*kept}, asked, min(limit, MOST_SHOWN))
            if not cut or len(found) >= asked.shown:
                break
        more = len(found) + cut > asked.shown
        return Found([*found.items()][: asked.shown], len(found), more, cut)

    def _hits(self, kept: set[Item], asked: Asked, limit: int) -> tuple[_Hits, bool]:
        """Give those of the best hits that are among the items, and whether others may be."""
        library, kinds = self._snapshot.memory, sorted({item.record.kind for item in kept})
        tag = min((value for name, value in asked.filters if name == "tag"), default=None)
        retired = asked.retired or ("state" in dict(asked.filters) and any(i.retired for i in kept))
        replies = [
            library.search(asked.query, limit, kind=kind, tag=tag, all=retired, semantic=False)
            for kind in ([None] if self._is_search and kinds[1:] else kinds)
        ]
        hits = sorted((hit for reply in replies for hit in reply), key=lambda hit: -hit.score)
        if path := _PATH.fullmatch(asked.query):  # what cites it or has it in scope comes first
            hits[:0] = library.recall(files=[path[1].replace("\\", "/")], limit=limit)
        found: _Hits = {}
        for hit in hits:
            if (item := self._snapshot.at(hit.path, hit.id)) and item in kept:
                found.setdefault(item, hit)
        return found, len(found) < len(kept) and any(reply.more for reply in replies)


def searchable(item: Item, pairs: set[tuple[str, str]]) -> dict[str, object]:
    """Return what the browser needs to search and filter one row of a static site."""
    hide = secrets.redact
    return {
        "head": hide("\n".join([item.record.heading, *_cited(item)])),
        "text": " ".join(item.body(_SEARCHED_TEXT).split()),
        "scope": _scope(item.record),
        "retired": item.retired,
        "facets": [f"{name}={hide(value)}" for name, value in sorted(pairs)],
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
