"""Whether two texts repeat or contradict each other, judged by their words alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from passdown.services.search.languages import STOP_WORDS, is_everyday
from passdown.services.search.query import FORMS
from passdown.store.index import words

DUPLICATE, CONTRADICTION = "duplicate", "contradiction"
_ALIKE = 0.6  # the share of their terms that two texts on one subject have in common
_ALIKE_BUT_FOR_NAMES = 0.75  # texts on neighbouring subjects differ in names too
_COMPARED_LENGTH = 4_000
_SHORT = 20  # words
_NEARBY = 2  # words on each side that say what a number or a name is of
_RAREST, _LATEST, _CANDIDATES = 10, 30, 4  # these bound the work for each text

_TOKEN = re.compile(r"\d{1,3}(?:,\d{3})+\b|\w+(?:[./:'-]\w+)*|[.,;:!?()\n`]")
_NUMBER = re.compile(r"v?(\d+(?:[.:/-]\d+)*)[a-z]{0,3}")
_ENDING = re.compile(r"(?<=...)(ies|ied|y|ing|ed|es|(?<!s)s|e|ly)$")
_ARTICLE = re.compile(r"(?i)^(the|an?|our|in|on|for) (the )?[`*]*")
_MARKS = re.compile(r"[\d_./]")
_NEGATIONS = ("not", "no", "never", "cannot", "neither", "nor")
_CONTRASTS = ("instead", "rather", "without", "avoid", "unless")
_OPPOSITES = {"disabl": "enabl", "forbid": "allow", "disall": "allow", "unsaf": "saf"}
_OPPOSITES |= {"unsupp": "suppor", "exclud": "includ", "option": "requir", "fals": "tru"}
_FILLERS = STOP_WORDS | {"use", "uses", "used", "using", "must", "always", "longer", "every"}
_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve"
SPELLED = {word: str(value) for value, word in enumerate(_NUMERALS.split()) if word != "one"}


class _Word(NamedTuple):
    text: str
    terms: tuple[str, ...]
    number: str
    is_name: bool


class Claim(NamedTuple):
    """A text as it is compared."""

    words: list[_Word]
    terms: frozenset[str]  # the stems of its words, less numbers and negations
    denied: dict[str, str]  # the term after each negation, and its word
    doubted: set[str]  # every term from a negation or a contrast to the end of its clause
    opens_with_subject: bool  # and not with an order, as "Use pnpm" does


class Likeness(NamedTuple):
    code: str
    share: float
    difference: str = ""


def _stem(word: str) -> str:
    word = FORMS.get(word, [word])[0]
    word = _ENDING.sub("", word)
    return (word[:-1] if word[-2:-1] == word[-1:] else word)[:6]


@lru_cache(maxsize=50_000)
def _word(token: str, starts_sentence: bool, is_code: bool) -> _Word:
    folded = words.fold(token).removesuffix("'s")
    if number := _NUMBER.fullmatch(SPELLED.get(folded, folded).replace(",", "")):
        return _Word(token, (), number[1], False)
    parts = [
        words.fold(part)
        for piece in words.split(words.indexed(token) if not token.isascii() else token)
        for part in words.parts_of(piece) or [piece]
    ]
    terms = tuple(_stem(part) for part in parts if part not in _FILLERS)
    capitals = token[1:] if starts_sentence else token
    is_name = is_code or capitals != capitals.lower() or bool(_MARKS.search(token))
    return _Word(token, terms, "", is_name)


def claim(text: str) -> Claim:
    found: list[_Word] = []
    denied: dict[str, str] = {}
    doubted: set[str] = set()
    starts_sentence, is_code, denies, doubts = True, False, False, False
    for token in _TOKEN.findall(text[:_COMPARED_LENGTH].replace("’", "'")):
        if token == "`":
            is_code = not is_code
        elif token in ".,;:!?()\n":
            starts_sentence, denies, doubts = token in ".:!?\n", False, False
        elif not is_code and ((lower := token.lower()) in _NEGATIONS or lower.endswith("n't")):
            starts_sentence, denies, doubts = False, True, True
        elif not is_code and token.lower() in _CONTRASTS:
            starts_sentence, doubts = False, True
        else:
            word, starts_sentence = _word(token, starts_sentence, is_code), False
            if len(word.terms) == 1 and word.terms[0] in _OPPOSITES:
                word, denies = word._replace(terms=(_OPPOSITES[word.terms[0]],)), not denies
            if doubts or denies:
                doubted.update(word.terms)
            if denies and word.terms:
                denied[word.terms[0]], denies = token, False
            if word.terms or word.number:
                found.append(word)
    terms = frozenset(term for word in found for term in word.terms)
    opening = _ARTICLE.sub("", text.lstrip(" \n`*\"'"))
    return Claim(found, terms, denied, doubted, bool(found) and opening.startswith(found[0].text))


def compare(a: Claim, b: Claim) -> Likeness | None:
    """Whether the texts are duplicates or contradict each other, or None if they do neither."""
    shared, total = len(a.terms & b.terms), len(a.terms) + len(b.terms)
    share = 2 * shared / max(total, 1)
    if share < _ALIKE / 2:
        return None
    difference = _other_number(a, b) or _negation(a, b) if share >= _ALIKE else ""
    if _have_own_subjects(a, b, bool(difference)):
        return None
    if difference:
        return Likeness(CONTRADICTION, share, difference)
    if names := _other_name(a, b):
        unshared = sum(len(set(name.terms) - (a.terms & b.terms)) for name in names)
        if 2 * shared / (total - unshared) >= _ALIKE_BUT_FOR_NAMES and shared > 1:
            return Likeness(CONTRADICTION, share, f"a name: {names[0].text} or {names[1].text}")
    return Likeness(DUPLICATE, share) if share >= _ALIKE else None


def _own(text: Claim, other: Claim) -> list[int]:
    """List the positions of the words that the other text lacks."""
    return [at for at, word in enumerate(text.words) if not other.terms.issuperset(word.terms)]


def _have_own_subjects(a: Claim, b: Claim, differ: bool) -> bool:
    """Tell whether each text is about something that the other does not name."""
    in_a, in_b = _own(a, b), _own(b, a)
    is_parallel = len(in_a) == len(in_b) and _in_same_place(a, in_a, b, in_b) is not None
    are_named = any(a.words[at].is_name for at in in_a) and any(b.words[at].is_name for at in in_b)
    is_first = a.opens_with_subject and b.opens_with_subject and 0 in in_a and 0 in in_b
    if differ:  # the subjects explain the other number, or the negation
        return are_named or is_first or (is_parallel and len(in_a) == 1)
    return is_first and is_parallel and (are_named or len(in_a) == 1)


def says_more(text: Claim, other: Claim, alike: Likeness) -> bool:
    """Tell whether to retire a text could lose something, apart from where the two differ."""
    own = [text.words[at] for at in _own(text, other)]
    numbers = {word.number for word in text.words} - {"", *(word.number for word in other.words)}
    if alike.code == DUPLICATE:
        return bool(own or numbers)
    return len(own) + len(numbers) > (not alike.difference.startswith("a negation"))


def _in_same_place(
    a: Claim, in_a: list[int], b: Claim, in_b: list[int]
) -> tuple[_Word, _Word] | None:
    """Of the words at these positions, one from each text that stand beside the same term."""

    def around(text: Claim, at: int) -> list[str]:
        near = text.words[max(at - _NEARBY, 0) : at] + text.words[at + 1 : at + 1 + _NEARBY]
        return [term for word in near for term in word.terms]

    beside = {term: at for at in reversed(in_b) for term in around(b, at)}
    pairs = ((at, beside[term]) for at in in_a for term in around(a, at) if term in beside)
    return next(((a.words[mine], b.words[theirs]) for mine, theirs in pairs), None)


def _other_number(a: Claim, b: Claim) -> str:
    def own(text: Claim, other: Claim) -> list[int]:
        known = {"", *(word.number for word in other.words)}
        return [at for at, word in enumerate(text.words) if word.number not in known]

    found = _in_same_place(a, own(a, b), b, own(b, a))
    return f"a number: {found[0].text} or {found[1].text}" if found else ""


def _negation(a: Claim, b: Claim) -> str:
    for text, other in ((a, b), (b, a)):
        for term, word in text.denied.items():
            if term in other.terms and term not in other.doubted:
                return f"a negation, at “{word}”"
    return ""


def _other_name(a: Claim, b: Claim) -> tuple[_Word, _Word] | None:
    """Two names of which each text has one, in the same place."""
    in_a, in_b = _own(a, b), _own(b, a)
    # Nothing marks a name such as `ruff`, unless it is all that differs in a sentence or two.
    is_all = len(in_a) == len(in_b) == 1 and len(a.words) <= _SHORT

    def names(text: Claim, positions: list[int]) -> list[int]:
        own = ((at, text.words[at]) for at in positions)
        return [at for at, w in own if w.is_name or (is_all and not is_everyday(w.text.lower()))]

    return _in_same_place(a, names(a, in_a), b, names(b, in_b))


def likely_pairs(claims: Sequence[Claim]) -> Iterator[tuple[int, int]]:
    """For each text, the positions of a few earlier ones that share its rarest terms."""
    counts = Counter(term for each in claims for term in each.terms)
    ranks = {term: rank for rank, term in enumerate(sorted(counts, key=lambda t: (counts[t], t)))}
    thirds = {term: crc32(term.encode()) % 3 for term in counts}
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for position, each in enumerate(claims):
        terms = sorted(each.terms, key=ranks.__getitem__)
        rarest = [term for term in terms if counts[term] > 1][:_RAREST]
        # Where no term is rare: one changed word leaves at least a third of the terms as they were.
        parts = [tuple(term for term in terms if thirds[term] == third) for third in range(3)]
        votes = Counter[int]()
        for term in rarest:
            votes.update(holders[term][-_LATEST:])
            holders[term].append(position)
        for part in filter(None, parts):
            votes.update(holders[part][-_CANDIDATES:] * min(len(part), _RAREST))
            holders[part].append(position)
        yield from ((earlier, position) for earlier, _ in votes.most_common(_CANDIDATES))
