"""`search`: one ranked list over every kind."""

from collections.abc import Iterator
from dataclasses import dataclass

from passdown.formats.limits import check_page
from passdown.formats.text import one_line
from passdown.services.search.languages import STOP_WORDS
from passdown.services.search.ranking import Candidate, Match, lines_of, ordered, rank, searchable
from passdown.store.index import words
from passdown.store.index.records import Scope
from passdown.store.store import Store

_SNIPPET = 240
_FOR_RETIRED = 0.9  # a successor's share of the score of what it replaced


@dataclass
class Hit:
    """Scores order the hits of one search, and mean nothing between searches."""

    id: str
    path: str
    line: int
    kind: str
    title: str
    snippet: str
    labels: list[str]
    score: float
    whole: bool = True  # false where `recall` only names the fact
    root: str = ""  # the folder that `path` starts from, unless that is the project's


class Hits(list[Hit]):
    """A list of hits, best first. `more` says that the limit cut it short."""

    def __init__(self, hits: list[Hit], more: bool, notices: list[str]) -> None:
        super().__init__(hits)
        self.more = more
        self.notices = notices


@dataclass
class Reason:
    """Why a record is recalled or not. `told` counts the runs here that a hook told it to."""

    id: str
    recalled: bool
    why: str
    told: int


def search(
    store: Store,
    query: str,
    *,
    limit: int,
    kind: str | None,
    tag: str | None,
    all: bool,
    model: str | None,
) -> Hits:
    check_page(limit)
    query = searchable(query)
    # Retired facts are ranked too, since each answers with its successor.
    answering = [each.name for each in store.kinds if each.recalled]
    scope = Scope(store.kind_name(kind) if kind else None, tag, all, answering)
    private = [Candidate(r, store) for each in store.kinds for r in each.private_records(store)]
    matches = rank(store.stores, query, scope, limit + 1, private).matches
    if model and query.strip():
        from passdown.services.search.semantic import blend

        matches = blend(store, model, query, scope, matches)
    kept = _with_retired_last(matches, store) if all else _without_retired(matches, scope, store)
    hits = [hit_of(match, query) for match in kept[:limit]]
    notices = [*store.notices, *(f"Warning: {p}" for p in store.index.problems()[:3])]
    return Hits(hits, len(kept) > limit, notices)


def _successors(match: Match, project: Store) -> Iterator[Match]:
    own = project, match.store.overridden.get(match.record.id, [])
    for store, newer in (own, (match.store, match.store.successors(match.record))):
        for record in (each for each in newer if each.id not in store.overridden):
            start = next(lines_of(record.text), (0, record.title))
            yield Match(record, store, match.score, *start)


def _without_retired(matches: list[Match], scope: Scope, store: Store) -> list[Match]:
    live = {match.key: match for match in matches if not match.store.is_retired(match.record)}
    for match in [match for match in matches if match.key not in live]:
        for newer in _successors(match, store) if match.record.kind in scope.retired_kinds else ():
            if scope.takes(newer.record):
                own = live.get(newer.key, newer._replace(score=0.0))
                live[newer.key] = own._replace(score=max(own.score, newer.score * _FOR_RETIRED))
    return ordered(list(live.values()))


def _with_retired_last(matches: list[Match], store: Store) -> list[Match]:
    """Keep each retired record below the one that replaced it."""
    scores = {match.key: match.score for match in matches}
    capped = []
    for match in matches:
        newer = _successors(match, store) if match.store.is_retired(match.record) else ()
        ceilings = [scores[n.key] * _FOR_RETIRED for n in newer if n.key in scores]
        capped.append(match._replace(score=min([match.score, *ceilings])))
    return ordered(capped)


def _snippet(passage: str, query: str) -> str:
    line = one_line(passage)
    folded = words.fold(line)
    starts = [
        w[:5] for word in words.split(query[:2000]) if (w := words.fold(word)) not in STOP_WORDS
    ]
    first = min((at for start in starts if (at := folded.find(start)) >= 0), default=0)
    if len(line) > _SNIPPET and first > _SNIPPET // 3:
        start = min(first - _SNIPPET // 4, len(line) - _SNIPPET + 1)
        line = "…" + line[line.find(" ", start, first) + 1 or start :]
    return one_line(line, _SNIPPET)


def hit_of(match: Match, query: str) -> Hit:
    record = match.record
    is_prose = record.path.lower().endswith(".md")
    return Hit(
        id=record.id,
        path=record.path,
        line=record.line + (match.offset if is_prose else 0),
        kind=record.kind,
        title=record.title,
        snippet=_snippet(match.passage, query),
        labels=match.store.labels(record),
        score=round(match.score, 4),
        root=match.store.tree.root if match.store.name else "",
    )
