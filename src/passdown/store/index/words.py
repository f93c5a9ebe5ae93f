"""Prepare text in any script for search. SQLite's tokenizer does the rest, stemming included."""

import re
import unicodedata
from functools import cache
from itertools import groupby

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
# Scripts that omit spaces or attach particles: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = (
    (0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3041, 0x30FF),
    (0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0x20000, 0x323AF),
)  # fmt: skip
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|[A-Z][a-z][a-z])")
_INNER_CAPITAL = r"(?a)(?<![^\W_])(?=[^\W_]{3})[^\W_][a-z0-9]*+[A-Z][^\W_]*"
_PARTS = re.compile(r"[A-Z]+(?![a-z]{2})[a-z]?\d*|[A-Z]?[a-z]+\d*|\d+")


@cache
def _folding() -> dict[int, str | None]:
    """Accents, Hebrew and Arabic vowel points, and letters whose stroke does not decompose."""
    marks = [*range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x64B, 0x656), 0xFE0F]
    letters = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ß": "ss", "’": "'"}
    letters |= {"ي": "ی", "ى": "ی", "ك": "ک", "ـ": ""}  # Arabic and Persian keyboards differ
    return dict.fromkeys(marks) | {ord(letter): plain for letter, plain in letters.items()}


@cache
def _unspaced_runs() -> re.Pattern[str]:
    return re.compile("[" + "".join(f"{chr(a)}-{chr(b)}" for a, b in _UNSPACED) + "]+")


def is_unspaced(word: str) -> bool:
    return word >= "\u0e00" and any(first <= ord(word[0]) <= last for first, last in _UNSPACED)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = unicodedata.normalize("NFKD", text).casefold().translate(_folding())
    return unicodedata.normalize("NFC", bare)


def parts_of(identifier: str) -> list[str]:
    """List the words inside `camelCase`, or none for a plain word."""
    return _PARTS.findall(identifier) if identifier.isascii() and _HUMP.search(identifier) else []


def pairs_of(run: str) -> list[str]:
    return [run[n : n + 2] for n in range(len(run) - 1)]


def indexed(text: str) -> str:
    """Add its parts to each identifier, and cut unspaced runs into pairs, for the tokenizer."""
    if _HUMP.search(text):
        text = re.sub(_INNER_CAPITAL, lambda m: " ".join([m[0], *parts_of(m[0])]), text)
    if text.isascii():
        return text
    text = fold(text)
    if max(text, default="") < "\u0e00":
        return text
    # The last character stands alone too, so that a prefix query finds any single one.
    return _unspaced_runs().sub(lambda m: f" {' '.join(pairs_of(m[0]))} {m[0][-1]} ", text)


def split(text: str) -> list[str]:
    """Find the runs of letters, marks and digits, cut where an unspaced script starts or ends."""
    if text.isascii():
        return re.findall(r"[A-Za-z0-9]+", text)
    runs = re.findall(r"[^\0-/:-@\[-`{-\x7f]+", unicodedata.normalize("NFKC", text))
    return [word for run in runs for word in ([run] if run.isascii() else _split_slowly(run))]


def _split_slowly(run: str) -> list[str]:
    def script(character: str) -> bool | None:
        return is_unspaced(character) if unicodedata.category(character)[0] in "LMN" else None

    words = ("".join(letters) for of, letters in groupby(run, script) if of is not None)
    return [word for word in words if fold(word)]
