"""Rank records for a query: FTS5 finds candidates, then their best passages decide.

A record's score is the mean of its BM25 as a whole and of its best short passage, each scaled by
the best candidate's. A date in the query, and the record's weight, then multiply it.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date, timedelta
from typing import TYPE_CHECKING, NamedTuple

from passdown.formats.text import with_newline
from passdown.index import words
from passdown.index.records import Record, Scope
from passdown.search import english
from passdown.search.query import Term, terms_of

if TYPE_CHECKING:
    from passdown.store.store import Store

_FEWEST_CANDIDATES = 30
_LONG_TEXT = 20_000
_LONGEST_LINE = 600
_MOST_LINES = 400
_SATURATION, _LENGTH_SHARE = 1.2, 0.75  # BM25's usual k1 and b
_HEADING_LINES = 3  # how many lines a match in the heading is worth
_WINDOWS = (1, 2, 4)  # lines; terms that stand close together count in all three
_DATE_BOOST = 0.6
_WRITTEN_WITHIN = timedelta(days=10)  # an event is mostly written down soon after it
_LITERAL_BOOST = 0.3
_UNPLACED = 0.01


class Candidate(NamedTuple):
    record: Record
    store: Store


class Match(NamedTuple):
    record: Record
    store: Store
    score: float
    offset: int  # of the best line, counted from the record's first
    passage: str

    @property
    def key(self) -> tuple[str, str, str]:
        return self.store.tree.root, self.record.path, self.record.id


class _Lines:
    """Many texts' lines in a scratch index, so that one tokenizer finds every match."""

    def __init__(self, records: Sequence[Record], wanted: Sequence[str]) -> None:
        self.lines = [list(_likely_lines(record.text, wanted)) for record in records]
        self.db = sqlite3.connect(":memory:")
        self.db.execute(
            f'CREATE VIRTUAL TABLE l USING fts5(t, content="", tokenize="{words.TOKENIZER}")'
        )
        rows = (
            (number << 20 | position, words.indexed(text))
            for number, (record, lines) in enumerate(zip(records, self.lines, strict=True))
            for position, (_, text) in enumerate([(0, record.heading), *lines])
        )
        self.db.executemany("INSERT INTO l (rowid, t) VALUES (?, ?)", rows)

    def holding(self, match: str) -> dict[int, list[int]]:
        """For each record with a match, the positions of its lines. Position 0 is the heading."""
        found: dict[int, list[int]] = {}
        for (row,) in self.db.execute("SELECT rowid FROM l WHERE l MATCH ?", [match]):
            found.setdefault(row >> 20, []).append(row & 0xFFFFF)
        return found

    def close(self) -> None:
        self.db.close()


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line that has text, with its offset. A long line comes in pieces."""
    for offset, line in enumerate(with_newline(text).split("\n")):
        start = 0
        while start < len(line):
            end = start + _LONGEST_LINE
            if end < len(line) and (space := line.rfind(" ", start + 1, end)) > 0:
                end = space
            piece, start = line[start:end].strip(), end
            if piece:
                yield offset, piece


def _likely_lines(text: str, wanted: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Of a long text, only some lines with each word or its start. A common one hides no other."""
    if not wanted or len(text) <= _LONG_TEXT:
        yield from lines_of(text)
        return
    starts = {word[:length] for word in wanted for length in (3, 5, None)}
    room = Counter(dict.fromkeys(starts, _MOST_LINES // len(starts)))
    for offset, line in lines_of(text):
        if held := list(filter(words.fold(line).__contains__, room)):
            yield offset, line
            room -= Counter(held)  # which also drops a start that has no room left
            if not room:
                return


def rank(
    stores: Sequence[Store], query: str, scope: Scope, limit: int, extra: Sequence[Candidate] = ()
) -> list[Match]:
    """The matches, best first, and at least `limit` where there are that many.

    `extra` adds records that no index holds.
    """
    wanted = max(_FEWEST_CANDIDATES, 2 * min(limit, 10**9))
    total = sum(store.index.count() for store in stores) + len(extra)
    with closing(_Lines([candidate.record for candidate in extra], ())) as unindexed:

        def holders(match: str) -> int:
            return len(unindexed.holding(match)) + sum(s.index.holders(match) for s in stores)

        terms = terms_of(query, total, holders)
    if not words.split(query):
        return _literal_matches(stores, query.strip(), scope, wanted)
    # In a large store, a term that most records hold adds much work and no candidate of worth.
    selective = [term for term in terms if term.holders <= max(500, total // 5)]
    found: dict[tuple[int, str, int, str], Candidate] = {}
    for chosen in (selective, terms) if len(selective) < len(terms) else (terms,):
        if chosen and len(found) < limit:
            match = " OR ".join(f"({term.match})" for term in chosen)
            for n, store in enumerate(stores):
                for record in store.index.matching(match, scope, wanted):
                    found[n, record.path, record.line, record.id] = Candidate(record, store)
    candidates = [*found.values(), *(c for c in extra if scope.takes(c.record))]
    matches = _score(candidates, terms) if terms and candidates else []
    # The index saw the word, even if it is in none of the lines that were taken from a long text.
    scored = {id(match.record) for match in matches}
    matches += [
        Match(record, store, _UNPLACED, 0, record.title)
        for record, store in found.values()
        if id(record) not in scored
    ]
    return weighted(matches, query)


def _literal_matches(stores: Sequence[Store], text: str, scope: Scope, limit: int) -> list[Match]:
    """A query of punctuation or emoji alone has no words, so it is looked for as it stands."""
    matches = []
    for store in stores if text else ():
        for record in store.index.containing(text, scope, limit):
            lines = (line for line in lines_of(record.text) if text in line[1])
            matches.append(Match(record, store, 1.0, *next(lines, (0, record.title))))
    return weighted(matches, text)


def _score(candidates: list[Candidate], terms: list[Term]) -> list[Match]:
    records = [candidate.record for candidate in candidates]
    with closing(_Lines(records, [term.word for term in terms])) as scratch:
        places = [scratch.holding(term.match) for term in terms]
    mean_size = sum(len(record.text) + 1 for record in records) / len(records)
    scored = []
    for number, (record, store) in enumerate(candidates):
        held = [(t.weight, p[number]) for t, p in zip(terms, places, strict=True) if number in p]
        if not held:
            continue
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * len(record.text) / mean_size)
        counts = [(weight, len(at) + (0 if at[0] else _HEADING_LINES - 1)) for weight, at in held]
        whole = sum(weight * lines / (lines + damping) for weight, lines in counts)
        passages = [_best_window(held, size) for size in _WINDOWS]
        lines = scratch.lines[number]
        offset, text = lines[passages[0][1] - 1] if lines else (0, record.title)
        match = Match(record, store, 0.0, offset, text)
        scored.append((match, whole, sum(score for score, _ in passages)))
    best_whole = max((whole for _, whole, _ in scored), default=1)
    best_passage = max((passage for _, _, passage in scored), default=1)
    return [m._replace(score=(w / best_whole + p / best_passage) / 2) for m, w, p in scored]


def _best_window(held: list[tuple[float, list[int]]], size: int) -> tuple[float, int]:
    """The greatest weight of distinct terms in `size` lines under the heading, and where."""
    everywhere = sum(weight for weight, positions in held if positions[0] == 0)
    totals: dict[int, float] = {}
    for weight, positions in held:
        # A term of the heading counts everywhere already; its own lines only break ties.
        worth = weight if positions[0] else weight / 1000
        for start in {max(p - back, 1) for p in positions if p for back in range(size)}:
            totals[start] = totals.get(start, 0.0) + worth
    start = max(sorted(totals), key=totals.__getitem__, default=1)
    return everywhere + totals.get(start, 0.0), start


def _is_from(record: Record, periods: list[tuple[date, date]]) -> bool:
    own = english.periods(record.title) or english.periods(record.date[:10])
    return any(a <= end and start <= b + _WRITTEN_WITHIN for start, end in own for a, b in periods)


def weighted(matches: list[Match], query: str) -> list[Match]:
    """The matches in order, once all that is not their words has had its say."""
    periods = english.periods(query)
    literals = [c for chunk in query.lower().split() if not (c := chunk.strip("?!.,;:")).isalnum()]
    literals = [literal for literal in literals[:8] if literal and "'" not in literal]
    results = []
    for match in matches:
        record = match.record
        factor = record.weight * match.store.weights.get(record.id, 1.0)
        if periods and _is_from(record, periods):
            factor *= 1 + _DATE_BOOST
        text = f"{record.heading}\n{record.text}".lower() if literals else ""
        if any(literal in text for literal in literals) or record.title.lower() == query.lower():
            factor *= 1 + _LITERAL_BOOST
        results.append(match._replace(score=match.score * factor))
    return ordered(results)


def ordered(matches: list[Match]) -> list[Match]:
    """Best first, and of equals the newest."""
    return sorted(
        matches, key=lambda m: (round(m.score, 6), m.record.date, m.record.id), reverse=True
    )
