"""Any text as search terms. Nothing that a user types is query syntax."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from passdown.services.search import english, prompts
from passdown.store.index import words

_MOST_WORDS = 400
_MOST_PAIRS = 300
_LONGEST_PHRASE = 32  # words; SQLite opens a cursor for each
_SHORT = 24  # words; only in a query this short are other endings of a word looked for
_LOOSE = 0.5  # the worth of a match that only shares the start of a word
_PAIR = 0.5  # the worth of two words that stand side by side in the query and in a record
_SHORTEST_STEM = 4
_RARITY_POWER = 1.4  # lets one rare word outweigh several common ones
_REPEATS = 0.5  # the most that repeating a word in the query adds to it
_NOISE = re.compile(r"\d{1,2}|(?=.*\d)[0-9a-f]{7,}")  # counters, hashes and addresses in a log


class Term(NamedTuple):
    match: str  # an FTS5 expression
    weight: float  # high for rare terms
    holders: int  # how many records have it; 0 for a pair, which is not counted
    word: str
    leads: bool  # it is in the part of the query that says what is wanted
    exact: bool = True


def _quoted(*tokens: str) -> str:
    return f'"{" ".join(tokens)}"'


def _spellings(text: str) -> Iterator[tuple[str, bool]]:
    """Each word or phrase to look for, and whether it says anything by itself."""
    for chunk in text.split():
        tokens = words.split(chunk)
        phrase = []
        for token in tokens:
            folded = words.fold(token)
            pieces = words.pairs_of(folded) if words.is_unspaced(folded) else []
            pieces = pieces or [part.lower() for part in words.parts_of(token)]
            if not words.is_unspaced(folded) or not pieces:
                yield folded, folded not in english.STOP_WORDS
            yield from ((piece, piece not in english.STOP_WORDS) for piece in pieces)
            if len(pieces) > 1:
                yield " ".join(pieces[:_LONGEST_PHRASE]), True
            phrase.append(folded)
        if len(phrase) > 1:  # an identifier, a path or a contraction
            yield " ".join(phrase[:_LONGEST_PHRASE]), "'" not in words.fold(chunk)


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Each two words that stand side by side in a line."""
    for line in text.split("\n"):
        tokens = words.split(words.indexed(line).lower())
        yield from (pair for pair in pairwise(tokens) if english.STOP_WORDS.isdisjoint(pair))


def _exact(word: str) -> str:
    if words.is_unspaced(word):
        return _quoted(word) + ("*" if len(word) == 1 else "")
    return " OR ".join(map(_quoted, english.FORMS.get(word, [word])))


def _loose(word: str, is_known: bool) -> str:
    """The expression for the word with another ending, or nothing for a word that has none."""
    if len(word) < _SHORTEST_STEM or not word.isalpha() or words.is_unspaced(word):
        return ""
    if not word.isascii():  # the stemmer knows only English endings
        return _quoted(word[: max(_SHORTEST_STEM, len(word) - 3)]) + "*"
    if is_known:
        return f"{_exact(word)} OR {_quoted(word)}*"
    lengths = range(max(_SHORTEST_STEM, len(word) // 2), min(len(word), 30))
    return " OR ".join([_quoted(word) + "*", *(_quoted(word[:length]) for length in lengths)])


def terms_of(
    query: str, total: int, holders: Callable[[str], int]
) -> tuple[list[Term], dict[str, bool]]:
    """The terms that some record has, rarest first, and whether each word of the query leads.

    `holders` says how many of the `total` records match an expression.
    """
    lead, text = prompts.read(query)
    spellings = [*_spellings(text)]
    counts = Counter([word for word, telling in spellings if telling] or dict(spellings).keys())
    leading = {word for word, _ in _spellings(lead)}
    is_short = len(counts) <= _SHORT
    wanted = [word for word in counts if is_short or word in leading or not _NOISE.fullmatch(word)]
    wanted = sorted(wanted, key=lambda word: word not in leading)[:_MOST_WORDS]

    def rarity(n: int) -> float:
        return float(math.log(1 + (total - n + 0.5) / (n + 0.5)) ** _RARITY_POWER)

    terms, rarities = [], {}
    for word in wanted:
        stress = counts[word] * (1 + _REPEATS) / (counts[word] + _REPEATS)
        if n := holders(match := _exact(word)):
            rarities[word] = rarity(n)
            terms.append(Term(match, stress * rarity(n), n, word, word in leading))
        if is_short and (loose := _loose(word, n > 0)) and (more := holders(loose)) > n:
            terms.append(Term(loose, _LOOSE * rarity(more), more, word, word in leading, False))
    terms.sort(key=lambda term: -term.weight)
    first = dict.fromkeys(_pairs(lead))
    known = [pair for pair in first | dict.fromkeys(_pairs(text)) if rarities.keys() >= {*pair}]
    for pair in known[:_MOST_PAIRS]:
        if (phrase := " ".join(pair)) not in counts:
            weight = _PAIR * (rarities[pair[0]] + rarities[pair[1]])
            terms.append(Term(_quoted(phrase), weight, 0, phrase, pair in first))
    return terms, {word: word in leading for word in wanted}
