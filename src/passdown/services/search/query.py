"""Turn any text into search terms. Nothing that a user types is query syntax.

A long query is first cut down to what it asks for, among the logs and code pasted into it.
"""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from passdown.services.search.languages import STOP_WORDS, language_of
from passdown.store.index import words
from passdown.worktree.settings import switched_on

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LONGEST_LINE = 2_000
_MOST_LINES = 600  # half from each end
_MOST_SKIMMED = 20_000  # lines between those, of which only errors are kept
_MOST_CHARACTERS = 16_000
_MOST_ERRORS = 3
_LEAD = 600
# These stay text, since a prompt of one line needs none of them compiled.
_ERROR = r"(?i:error|exception|fatal|panic|fail(ed|ure))\b|\bE[A-Z]{4,}\b|\bERR"
# A time, a level, a stack frame, a fence or a prompt at the start, or code at the end.
_PASTED = (
    r"^(\W{0,2}\d[\d:./-]{4}|\W?[A-Z]{3,}\b|\s+(at|File)\b|Traceback|```|[$>] )|[;{}]$|\w:\d+\b"
)


def chosen_model(semantic: bool | None, model: str | None) -> str | None:
    """Only the user can ask for a model, never a repository, because it may be downloaded."""
    if semantic is None:
        semantic = bool(model) or switched_on("PASSDOWN_SEMANTIC")
    return (model or os.environ.get("PASSDOWN_MODEL") or DEFAULT_MODEL) if semantic else None


@lru_cache(maxsize=1)  # each step of one search asks
def lead_and_text(query: str) -> tuple[str, str]:
    """Return the lines that say what is wanted, and the text to take words from.

    Those lines are the first one. Where most lines were pasted, they are the first and the last
    that were typed, and the last errors. Lines that differ only in their numbers count once.
    """
    every = query.strip().split("\n")
    if len(every) > _MOST_LINES:
        end = _MOST_LINES // 2
        middle = (
            line for line in every[end:-end][:_MOST_SKIMMED] if re.search(_ERROR, line[:_LEAD])
        )
        every = [*every[:end], *islice(middle, end), *every[-end:]]
    if len(every) == 1:
        return every[0][:_MOST_CHARACTERS], every[0][:_MOST_CHARACTERS]
    lines = [line[:_LONGEST_LINE].rstrip() for line in every if line.strip()]
    typed = [line for line in lines if not re.search(_PASTED, line)]
    lead = lines[:1]
    is_log = 2 * len(typed) <= len(lines) > 3
    lines = list({re.sub(r"\b[\da-f]*\d\w*", "", line): line for line in lines}.values())
    if is_log:
        errors = [line for line in lines if re.search(_ERROR, line)][-_MOST_ERRORS:]
        lead = [line[:_LEAD] for line in dict.fromkeys([*typed[:1], *typed[-1:], *errors])]
    text, half = "\n".join(lines), _MOST_CHARACTERS // 2
    if len(text) > _MOST_CHARACTERS:
        text = "\n".join([*lead, text[:half], text[-half:]])
    return "\n".join(lead), text


# What search knows of English beyond suffixes: irregular forms and dates.
_IRREGULAR = """begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drink drank,
    drive drove driven, eat ate eaten, fall fell fallen, feel felt, fight fought, find found,
    fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go went gone, grow grew grown, hear heard, hide hid hidden, hold held, index indices, keep kept,
    know knew known, lead led, leave left, lose lost, make made, man men, mean meant, meet met,
    pay paid, person people, ride rode, run ran, say said, see saw seen, sell sold, send sent,
    shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
    stand stood, stick stuck, swim swam, take took taken, teach taught, tell told, think thought,
    throw threw thrown, understand understood, wake woke, wear wore worn, win won, woman women,
    write wrote written"""
FORMS = {form: row.split() for row in _IRREGULAR.split(",") for form in row.split()}

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {n: m for m, name in enumerate(_MONTHS.split(), 1) for n in (name, name[:3])}
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"((?:19|20)\d\d)\b"
_SPELLED = rf"(?:{_DAY} (?:of )?)?([a-z]{{3,9}})\.?,? ?(?:{_DAY},? ?)?{_YEAR}"
_DATE = rf"\b{_YEAR}-(\d\d)(?:-(\d\d))?|\b{_SPELLED}"


def periods(text: str) -> list[tuple[date, date]]:
    """Find the first and last day of each day or month that the text names with its year."""
    if "19" not in text and "20" not in text:
        return []
    found = []
    for iso_year, iso_month, iso_day, before, name, after, year in re.findall(_DATE, text.lower()):
        day, month = iso_day or before or after, int(iso_month or _MONTH_NUMBERS.get(name, 0))
        try:
            first = date(int(iso_year or year), month, int(day or 1))
        except ValueError:
            continue
        last = first if day else (first + timedelta(31)).replace(day=1) - timedelta(1)
        found.append((first, last))
    return found


_MOST_WORDS = 400
_MOST_PAIRS = 300
_LONGEST_PHRASE = 32  # words; SQLite opens a cursor for each
_SHORT = 24  # words; only in a query this short are other endings of a word looked for
_LOOSE = 0.5  # the worth of a match that only shares the start of a word
_PAIR = 0.5  # the worth of two words that stand side by side in the query and in a record
_SHORTEST_STEM = 4
_RARITY_POWER = 1.4  # lets one rare word outweigh several common ones
_REPEATS = 0.5  # the most that repeating a word in the query adds to it
_NOISE = r"\d{1,2}|(?=.*\d)[0-9a-f]{7,}"  # counters, hashes and addresses in a log


class Term(NamedTuple):
    match: str  # an FTS5 expression
    weight: float  # high for rare terms
    holders: int  # how many records have it; 0 for a pair, which is not counted
    word: str
    leads: bool  # it is in the part of the query that says what is wanted
    exact: bool = True  # it matches forms of the word, and not any word that starts alike


def _quoted(*tokens: str) -> str:
    return f'"{" ".join(tokens)}"'


def _spellings(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each word or phrase to look for, and whether it says anything by itself."""
    for chunk in text.split():
        tokens = words.split(chunk)
        phrase = []
        for token in tokens:
            folded = words.fold(token)
            pieces = words.pairs_of(folded) if words.is_unspaced(folded) else []
            pieces = pieces or [part.lower() for part in words.parts_of(token)]
            if not words.is_unspaced(folded) or not pieces:
                yield folded, folded not in STOP_WORDS
            yield from ((piece, piece not in STOP_WORDS) for piece in pieces)
            if len(pieces) > 1:
                yield " ".join(pieces[:_LONGEST_PHRASE]), True
            phrase.append(folded)
        if len(phrase) > 1:  # an identifier, a path or a contraction
            yield " ".join(phrase[:_LONGEST_PHRASE]), "'" not in words.fold(chunk)


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Yield each two words that stand side by side in a line."""
    for line in text.split("\n"):
        tokens = words.split(words.indexed(line).lower())
        yield from (pair for pair in pairwise(tokens) if STOP_WORDS.isdisjoint(pair))


def _exact(word: str) -> str:
    if words.is_unspaced(word):
        return _quoted(word) + ("*" if len(word) == 1 else "")
    return " OR ".join(map(_quoted, FORMS.get(word, [word])))


def _loose(word: str, is_known: bool) -> str:
    """Build the expression for the word with another ending, or nothing if it has none."""
    if len(word) < _SHORTEST_STEM or not word.isalpha() or words.is_unspaced(word):
        return ""
    if not word.isascii():  # in a text that is mostly English
        return _quoted(word[: max(_SHORTEST_STEM, len(word) - 3)]) + "*"
    if is_known:
        return f"{_exact(word)} OR {_quoted(word)}*"
    lengths = range(max(_SHORTEST_STEM, len(word) // 2), min(len(word), 30))
    return " OR ".join([_quoted(word) + "*", *(_quoted(word[:length]) for length in lengths)])


def terms_of(
    query: str, total: int, holders: Callable[[str], int]
) -> tuple[list[Term], dict[str, bool]]:
    """Return the terms that some record has, rarest first, and whether each word leads.

    `holders` says how many of the `total` records match an expression.
    """
    lead, text = lead_and_text(query)
    spellings = [*_spellings(text)]
    counts = Counter([word for word, telling in spellings if telling] or dict(spellings).keys())
    leading = {word for word, _ in _spellings(lead)}
    is_short = len(counts) <= _SHORT
    wanted = [
        word for word in counts if is_short or word in leading or not re.fullmatch(_NOISE, word)
    ]
    wanted = sorted(wanted, key=lambda word: word not in leading)[:_MOST_WORDS]

    def rarity(n: int) -> float:
        return float(math.log(1 + (total - n + 0.5) / (n + 0.5)) ** _RARITY_POWER)

    terms, rarities, stems = [], {}, language_of(text).stems(text)
    for word in wanted:
        stress = counts[word] * (1 + _REPEATS) / (counts[word] + _REPEATS)
        if n := holders(match := _exact(word)):
            rarities[word] = rarity(n)
            terms.append(Term(match, stress * rarity(n), n, word, word in leading))
        stemmed = f"{match} OR {_quoted(stems[word])}*" if word in stems else ""
        loose = stemmed or (is_short and _loose(word, n > 0))
        if loose and (more := holders(loose)) > n:
            weight = _LOOSE * rarity(more)
            terms.append(Term(loose, weight, more, word, word in leading, bool(stemmed)))
    terms.sort(key=lambda term: -term.weight)
    first = dict.fromkeys(_pairs(lead))
    known = [pair for pair in first | dict.fromkeys(_pairs(text)) if rarities.keys() >= {*pair}]
    for pair in known[:_MOST_PAIRS]:
        if (phrase := " ".join(pair)) not in counts:
            weight = _PAIR * (rarities[pair[0]] + rarities[pair[1]])
            terms.append(Term(_quoted(phrase), weight, 0, phrase, pair in first))
    return terms, {word: word in leading for word in wanted}
