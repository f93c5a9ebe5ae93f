"""Which words say little, and the stems of other languages. English loads no library."""

import json
import os
import re
from functools import cache, lru_cache
from typing import NamedTuple

from passdown.store.index import words

_MOST_CHARACTERS = 2_000
_HIRAGANA = "[\u3041-\u309f]"  # Japanese writes its particles and endings in these
_KOREAN_ENDING = r"\w{1,2}[요다까]\b"  # of a verb, at any level of politeness
# English words so usual that sharing one says little, however rare it is in a store.
STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between
    both but by can could d did do does doing don during each for from had has have having he her
    here hers him his how i if in into is it its just ll m many me might more most much my no nor
    not of on once only or other our over own re s same shall she should so some such t than that
    the their theirs them then there these they this those through to too ve very was we were what
    when where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)
# Of any talk.
_EVERYDAY = frozenset(
    """able above accept across act actual actually add afternoon against ago agree ahead allow
    almost alone along already alright although always amazing among another answer anybody anyone
    anything anyway apart appear approach area around ask available away awesome back bad based
    basically become begin behind believe below besides best better big bit both bottom break brief
    bring bye call came cannot care careful carry case cause certain chance change check cheers
    choice choose clear close come common complete consider continue cool correct couple course
    cover create current day deal decide detail did didn different difficult directly doesn done
    doubt down early easy eight either else end enough entire even evening ever every everyone
    everything exact example excellent except expect explain extra fact fair far fast favourite feel
    few fifth figure final find fine finish first five fix follow forget forward four fourth free
    friend front full fun further gave general get give glad go going gone good got great guess half
    hand handle happen happy hard haven hear hello help hey hi high hm hmm hold home hope hour
    however huge idea important include indeed inside instead interesting isn issue keep kind knew
    know large last late later lead learn least leave left less let life like likely little live
    long look lost lot love low made main make man matter may maybe mean meant mention middle mind
    mine minute miss mistake moment month morning move must myself name near necessary need neither
    never new next nice night nine nobody none nope normal nothing notice now number obvious off
    often oh ok okay old one ones onto oops open otherwise out outside part particular past people
    per perfect perhaps person pick piece place plan play please point possible prefer present
    pretty previous probably problem proceed proper put question quick quite rather read ready real
    really reason recent remember repeat rest result right run said saw say second see seem seen
    sense set seven several short shouldn show side similar simple since single six slow small
    somebody someone something sometimes somewhere soon sorry sort sound speak special start stay
    step still stop story stuff suggest summarise summarize summary suppose sure take talk tell ten
    thank thanks thing think third though thought three thus till time today together told tomorrow
    tonight took top toward tried true try turn twice two under understand unless until up upon us
    use useful usual via wait want wasn watch way week welcome well went whatever whenever whether
    whole wish within without won wonder word work world worry worse worth wouldn wow write wrong
    yeah year yep yes yesterday yet young yours yourself""".split()  # noqa: SIM905
)
# Of any software project: git's verbs, and the words in the commit subjects of each of ten
# unrelated repositories, less those that can name a part of one, such as `cache`.
_GENERIC = frozenset(
    """acceptance action addition additional amend arg argument attempt auto avoid base block
    branch broken bug build bump checkout chore clarified clarify clean cleanup code comment commit
    config consistency consistent contain context copied copies copy correction default
    define delete deletion depend dependencies dependency deprecate deprecation diff directories
    directory disable doc document documentation drop duplicate duplication empty enable entries
    entry error exist existence existent explicit fail feat file format function functional
    functionality generalize generate generation generic git helpful ignore implement
    implementation import improve improvement incorrect instruction integrate integration length
    line link list load log loop master match merge message method minor mode module multiple
    multiplication non note option optional order override parameter pass path pr prevent process
    pull push readme rebase refactor refer reference removal remove rename replace replacement repo
    require requirement resolve return revert root separate separation separator setup simplified
    simplify skip space specific specified specify split squash stash statement status string style
    suggestion support switch system test text trailing trigger tweak type typo unit unnecessary
    unused update upgrade util utilities utility utilize value variable version warn
    warnings""".split()  # noqa: SIM905
)
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er")


def is_everyday(word: str) -> bool:
    return not _EVERYDAY.isdisjoint(_bare(word))


def is_generic(word: str) -> bool:
    return not _GENERIC.isdisjoint(_bare(word))


def _bare(word: str) -> list[str]:
    """List the word, and what it may be without an ending."""
    if not word.endswith(_ENDINGS):
        return [word]
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    doubled = [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]
    silent_e = [word[:-3] + "e"] if word.endswith("ing") else []
    return [word, *stems, *doubled, *silent_e]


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
