"""Rank records for a query: FTS5 finds candidates, then their best passages decide.

A record's score is the mean of its BM25 as a whole and of its best short passage, each scaled by
the best candidate's. The lead of a long query is also scored by itself. A date in the query, and
the record's weight, then multiply it.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from passdown.formats.text import with_newline
from passdown.services.search.query import Term, lead_and_text, periods, terms_of
from passdown.store import roles
from passdown.store.index import words
from passdown.store.index.records import Record, Scope
from passdown.store.store import Store

_FEWEST_CANDIDATES = 30
_COUNTED = 1_000  # records with a term are counted up to this many, or a twentieth of all
_MOST_SOUGHT = 200  # terms that pick the candidates
_MOST_ROWS = 5_000
_LEAD = 1.3  # the worth of a long query's lead, beside 1 for the whole
_LONG_TEXT = 20_000
_MOST_IN_A_HOOK = 1_500_000  # characters of long texts, which share them equally
_LONGEST_LINE = 600
_MOST_LINES = 400
_SATURATION, _LENGTH_SHARE = 1.2, 0.75  # BM25's usual k1 and b
_HEADING_LINES = 3  # how many lines a match in the heading is worth
_WINDOWS = (1, 2, 4)  # lines; terms that stand close together count in all three
_DATE_BOOST = 0.6
_WRITTEN_WITHIN = timedelta(days=10)  # an event is mostly written down soon after it
_LITERAL_BOOST = 0.3
_UNPLACED = 0.01
_ATTACHED = 0.8  # the weight of another store's record, so that the project's own come first

Held = list[tuple[Term, list[int]]]  # a record's terms, each with the positions of its lines


class Candidate(NamedTuple):
    record: Record
    store: Store


class Match(NamedTuple):
    record: Record
    store: Store
    score: float
    offset: int  # of the best line, counted from the record's first
    passage: str
    terms: Sequence[Term] = ()  # those that it has
    headed: frozenset[str] = frozenset()  # the query's words that its heading has
    closeness: float = 0.0  # in meaning, as a cosine, where a model was asked

    @property
    def key(self) -> tuple[str, str, str]:
        return self.store.tree.root, self.record.path, self.record.id


class _Lines:
    """Many texts' lines in a scratch index, so that one tokenizer finds every match."""

    def __init__(self, records: Sequence[Record], wanted: Sequence[str], waits: bool = True):
        long = sum(len(record.text) > _LONG_TEXT for record in records)
        end = None if waits or not long else max(_MOST_IN_A_HOOK // long, 2 * _LONG_TEXT)
        self.lines = [list(_likely_lines(record.text[:end], wanted)) for record in records]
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
    """Yield each line that has text, with its offset. A long line comes in pieces."""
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


class Ranked(NamedTuple):
    matches: list[Match]  # best first
    terms: list[Term]
    words: dict[str, bool]  # all of the query's, and whether each is in its lead
    records: int  # in the stores


def searchable(text: str) -> str:
    """The text without what SQLite cannot take: a NUL, or half of a character."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def rank(
    stores: Sequence[Store],
    query: str,
    scope: Scope,
    limit: int,
    extra: Sequence[Candidate] = (),
    *,
    rare_only: bool = False,
) -> Ranked:
    """Find the matches: at least `limit` where there are that many.

    `extra` adds records that no index holds. With `rare_only`, a record that has only common words
    of the query is not looked for.
    """
    wanted = max(_FEWEST_CANDIDATES, 2 * min(limit, 10**9))
    total = sum(store.index.count() for store in stores) + len(extra)
    if not words.split(query[:_LONG_TEXT]):
        return Ranked(_literal_matches(stores, query.strip(), scope, wanted), [], {}, total)
    common = max(_COUNTED, total // 20)
    with ExitStack() as stack:
        unindexed = [_Lines([candidate.record for candidate in extra], ())] if extra else []
        for lines in unindexed:
            stack.callback(lines.close)

        def holders(match: str) -> int:
            n = sum(store.index.holders(match, common) for store in stores)
            n += sum(len(lines.holding(match)) for lines in unindexed)
            return n if n < common else max(n, total // 4)

        terms, looked_for = terms_of(query, total, holders)
    counted = [term for term in terms if term.holders]
    # In a large store, a term that many records hold adds much work and no candidate of worth.
    rare = [term for term in counted if term.holders < common]
    found: dict[tuple[int, str, int, str], Candidate] = {}

    def find(chosen: list[Term]) -> None:
        match = " OR ".join(f"({term.match})" for term in chosen)
        for n, store in enumerate(stores if chosen else ()):
            most = (
                max(wanted // (len(stores) - 1), min(limit, wanted)) if n else wanted
            )  # they share
            for record in store.index.matching(match, store.narrowed(scope), most):
                found[n, record.path, record.line, record.id] = Candidate(record, store)

    find(_affordable(rare))
    if not all(term.leads for term in rare):
        find(_affordable([term for term in rare if term.leads]))
    if len(found) < limit and len(rare) < len(counted) and not rare_only:
        find(counted[:_MOST_SOUGHT])
    cut = set() if scope.retired else {key for key in found if _cut_ended(*found[key])}
    candidates = [*found.values(), *(c for c in extra if scope.takes(c.record))]
    matches = _score(candidates, terms) if terms and candidates else []
    # The index saw the word, even if it is in none of the lines that were taken from a long text.
    scored = {id(match.record) for match in matches}
    matches += [
        Match(record, store, _UNPLACED, 0, record.title)
        for key, (record, store) in found.items()
        if id(record) not in scored and key not in cut
    ]
    return Ranked(weighted(matches, query), terms, looked_for, total)


def _cut_ended(record: Record, store: Store) -> bool:
    """Take what has ended, such as a dropped hazard, out of the text, and return if any had."""
    standing = not record.recallable and roles.STANDING.of(store.kind_named(record.kind))
    whole, record.text = record.text, standing(record, store) if standing else record.text
    return record.text != whole


def _affordable(terms: list[Term]) -> list[Term]:
    """Take the rarest terms, for as long as the records that hold them stay few."""
    rows = accumulate(term.holders for term in terms[:_MOST_SOUGHT])
    return [
        term
        for n, (term, held) in enumerate(zip(terms, rows, strict=False))
        if not n or held <= _MOST_ROWS
    ]


def _literal_matches(stores: Sequence[Store], text: str, scope: Scope, limit: int) -> list[Match]:
    """Look for a query as it stands, since punctuation or emoji alone make no words."""
    matches = []
    for store in stores if text else ():
        for record in store.index.containing(text, store.narrowed(scope), limit):
            lines = (line for line in lines_of(record.text) if text in line[1])
            matches.append(Match(record, store, 1.0, *next(lines, (0, record.title))))
    return weighted(matches, text)


def _score(candidates: list[Candidate], terms: list[Term]) -> list[Match]:
    records = [candidate.record for candidate in candidates]
    held: dict[int, Held] = {}
    wanted = [term.word for term in terms[:_MOST_SOUGHT]]
    with closing(_Lines(records, wanted, candidates[0].store.context.waits)) as scratch:
        for term in terms:
            for number, positions in scratch.holding(term.match).items():
                held.setdefault(number, []).append((term, positions))
    mean_size = sum(len(record.text) + 1 for record in records) / len(records)
    sizes = {number: len(records[number].text) / mean_size for number in held}
    scores = _scores(held, sizes)
    if not all(term.leads for term in terms):
        leading = {n: [pair for pair in pairs if pair[0].leads] for n, pairs in held.items()}
        lead = _scores(leading, sizes)
        scores = {n: (score + _LEAD * lead[n]) / (1 + _LEAD) for n, score in scores.items()}
    matches = []
    for number, pairs in held.items():
        lines, start = scratch.lines[number], _best_window(pairs, 1)[1]
        offset, text = lines[start - 1] if lines else (0, records[number].title)
        own = [term for term, _ in pairs]
        headed = frozenset(t.word for t, at in pairs if t.exact and t.holders and not at[0])
        matches.append(Match(*candidates[number], scores[number], offset, text, own, headed))
    return matches


def _scores(held: dict[int, Held], sizes: dict[int, float]) -> dict[int, float]:
    """Score each record from 0 to 1, given where it has each term, and its relative size."""
    wholes, passages = {}, {}
    for number, pairs in held.items():
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * sizes[number])
        counts = [(t.weight, len(at) + (0 if at[0] else _HEADING_LINES - 1)) for t, at in pairs]
        wholes[number] = sum(weight * lines / (lines + damping) for weight, lines in counts)
        if all(at[-1] <= 1 for _, at in pairs):  # every window holds the same terms
            close = len(_WINDOWS) * sum(term.weight for term, _ in pairs)
        else:
            close = sum(_best_window(pairs, size)[0] for size in _WINDOWS)
        passages[number] = close / (1 + damping) ** 0.5
    best_whole, best_passage = (max(each.values(), default=0) or 1 for each in (wholes, passages))
    return {n: (wholes[n] / best_whole + passages[n] / best_passage) / 2 for n in held}


def _best_window(held: Held, size: int) -> tuple[float, int]:
    """Find the greatest weight of distinct terms in `size` lines under the heading, and where."""
    everywhere = sum(term.weight for term, positions in held if positions[0] == 0)
    totals: dict[int, float] = {}
    for term, positions in held:
        # A term of the heading counts everywhere already; its own lines only break ties.
        worth = term.weight if positions[0] else term.weight / 1000
        previous = 0
        for position in positions:  # count it once in each window that it stands in
            for start in range(max(position - size, previous) + 1, position + 1):
                totals[start] = totals.get(start, 0.0) + worth
            previous = position
    start = max(sorted(totals), key=totals.__getitem__, default=1)
    return everywhere + totals.get(start, 0.0), start


def _is_from(record: Record, named: list[tuple[date, date]]) -> bool:
    own = periods(record.title) or periods(record.date[:10])
    return any(a <= end and start <= b + _WRITTEN_WITHIN for start, end in own for a, b in named)


def weighted(matches: list[Match], query: str) -> list[Match]:
    """Adjust the scores by dates, exact spellings and the records' weights, and sort."""
    query = lead_and_text(query)[0]
    named = periods(query)
    chunks = [chunk.strip("?!.,;:`()") for chunk in query.lower().split()]
    literals = [chunk for chunk in chunks if chunk and not chunk.isalnum() and "'" not in chunk][:8]
    # An exact spelling decides a short query, and counts for little among many words.
    boost = _LITERAL_BOOST * min(1, 2 / max(len(chunks), 1)) ** 2
    results = []
    for match in matches:
        record = match.record
        factor = record.weight * match.store.weights.get(record.id, 1.0)
        factor *= _ATTACHED if match.store.is_attached else 1
        if named and _is_from(record, named):
            factor *= 1 + _DATE_BOOST
        text = f"{record.heading}\n{record.text}".lower() if literals else ""
        if record.title.lower() == query.lower():
            factor *= 1 + _LITERAL_BOOST
        elif any(literal in text for literal in literals):
            factor *= 1 + boost
        results.append(match._replace(score=match.score * factor))
    return ordered(results)


def ordered(matches: list[Match]) -> list[Match]:
    """Best first, and of equals the newest."""
    return sorted(
        matches, key=lambda m: (round(m.score, 6), m.record.date, m.record.id), reverse=True
    )
