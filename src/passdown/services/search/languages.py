"""The grammar and the stems of a text that is not in English. English loads neither library."""

import json
import os
import re
from functools import cache, lru_cache
from typing import NamedTuple

from passdown.services.search.everyday import STOP_WORDS, is_everyday, is_generic
from passdown.store.index import words

_MOST_CHARACTERS = 2_000
_HIRAGANA = "[\u3041-\u309f]"  # Japanese writes its particles and endings in these
_KOREAN_ENDING = r"\w{1,2}[요다까]\b"  # of a verb, at any level of politeness


class Language(NamedTuple):
    code: str = "en"
    grammar: frozenset[str] = frozenset()  # folded words, and pairs of an unspaced script

    def is_grammar(self, word: str) -> bool:
        if word in self.grammar:
            return True
        return words.is_unspaced(word) and (
            len(word) == 1 or self.grammar.issuperset(word) or bool(re.search(_HIRAGANA, word))
        )

    def stems(self, text: str) -> dict[str, str]:
        """Map each word, folded, to the start that its other forms share."""
        if self.code == "en":
            return {}
        import Stemmer

        own = [w for w in words.split(text.lower()) if w[1:] and not words.is_unspaced(w)]
        try:
            stems = Stemmer.Stemmer(self.code).stemWords(own)
        except KeyError:  # Snowball lacks the language, so the last letters stand for an ending
            stems = [word[: max(4, len(word) - 2)] for word in own]
        pairs = zip(map(words.fold, own), map(words.fold, stems), strict=True)
        return {
            word: stem
            for word, stem in pairs
            if len(stem) >= (4 if stem.isascii() else 3) and word not in self.grammar
        }


@cache
def _stop_words() -> dict[str, list[str]]:
    """Read the library's data, since importing it would take longer than the rest of a search."""
    from importlib.util import find_spec

    library = find_spec("stopwordsiso")
    assert library and library.origin
    with open(os.path.join(os.path.dirname(library.origin), "stopwords-iso.json"), "rb") as file:
        return {code: listed for code, listed in json.load(file).items() if code != "en"}


@lru_cache(maxsize=1)  # each step of one search asks
def language_of(text: str) -> Language:
    """Choose the language whose stop words, or else whose letters, the text has most of."""
    text = text[:_MOST_CHARACTERS].lower()
    tokens = [word for word in words.split(text) if not word.isdigit()]
    english = [
        word for word in tokens if word in STOP_WORDS or is_everyday(word) or is_generic(word)
    ]
    letters = {letter for word in tokens for letter in word if not letter.isascii()}
    if len(english) >= len(tokens) / 2 or (not letters and len(english) >= len(tokens) / 3):
        return Language()
    runs = [word for word in tokens if words.is_unspaced(word)]
    own = {*tokens, *"".join(runs), *(pair for run in runs for pair in words.pairs_of(run))}

    def fit(code: str) -> tuple[int, int]:
        listed = _stop_words()[code]
        return len(own.intersection(listed)), len(letters and letters.intersection("".join(listed)))

    code = max(_stop_words(), key=fit)
    if not letters and fit(code)[0] < 2:
        return Language()
    listed = words.fold(" ".join([*_stop_words()[code], *re.findall(_KOREAN_ENDING, text)])).split()
    pairs = (pair for word in listed if words.is_unspaced(word) for pair in words.pairs_of(word))
    return Language(code, frozenset([*listed, *pairs]))
