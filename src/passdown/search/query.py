"""Any text as search terms. Nothing that a user types is query syntax."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from passdown.index import words
from passdown.search import english

_MOST_LOOKED_UP = 48
_MOST_TERMS = 16
_LOOSE = 0.5  # the worth of a match that only shares the start of a word
_SHORTEST_STEM = 4


class Term(NamedTuple):
    match: str  # an FTS5 expression
    weight: float  # high for rare terms
    holders: int  # how many records have it
    word: str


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
                yield " ".join(pieces), True
            phrase.append(folded)
        if len(phrase) > 1:  # an identifier, a path or a contraction
            yield " ".join(phrase), "'" not in words.fold(chunk)


def _matches(word: str, count: Callable[[str], int]) -> Iterator[tuple[str, float]]:
    """The word itself, and then the same word with another ending."""
    if words.is_unspaced(word):
        yield _quoted(word) + ("*" if len(word) == 1 else ""), 1.0
        return
    exact = " OR ".join(map(_quoted, english.FORMS.get(word, [word])))
    yield exact, 1.0
    if len(word) < _SHORTEST_STEM or " " in word or any(c.isdigit() for c in word):
        return
    shortest = max(_SHORTEST_STEM, len(word) // 2)
    if not word.isascii():  # the stemmer knows only English endings
        loose = _quoted(word[: max(_SHORTEST_STEM, len(word) - 3)]) + "*"
    elif count(exact):
        loose = f"{exact} OR {_quoted(word)}*"
    else:
        stems = (_quoted(word[:length]) for length in range(shortest, min(len(word), 30)))
        loose = " OR ".join([_quoted(word) + "*", *stems])
    if count(loose) > count(exact):
        yield loose, _LOOSE


def terms_of(text: str, total: int, holders: Callable[[str], int]) -> list[Term]:
    """The text's most telling terms, given how many of `total` records hold each expression."""
    counts: dict[str, int] = {}

    def count(match: str) -> int:
        if match not in counts:
            counts[match] = holders(match)
        return counts[match]

    spellings = dict(_spellings(text[:4000]))
    wanted = [word for word, telling in spellings.items() if telling] or list(spellings)
    terms = [
        Term(match, worth * math.log(1 + (total - n + 0.5) / (n + 0.5)), n, word)
        for word in wanted[:_MOST_LOOKED_UP]
        for match, worth in _matches(word, count)
        if (n := count(match))
    ]
    return sorted(terms, key=lambda term: -term.weight)[:_MOST_TERMS]
