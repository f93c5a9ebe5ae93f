"""The gate of `recall`: does a record share more with a text than chance would give?

Each shared word counts by how unlikely it is, in nats. A store of three records says little about
that, so its counts are blended with what is usual. The sum must pass a bar that rises with the
number of records and with the length of the text, since both give chance more tries.
"""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

from passdown.services.recall.everyday import is_everyday
from passdown.services.search.query import STOP_WORDS, lead_and_text
from passdown.services.search.ranking import Match, Ranked
from passdown.store.index import words

_IMAGINED = 100  # records that stand for what is usual
_USUAL_SHARE = 0.01  # of records that hold an ordinary word
_EVERYDAY_WORTH = 1.0
_COINED = 1.6  # how much more a name such as `ECONNRESET` or `utf8` tells
_COVERAGE = 2.0  # the most that is added for sharing all of the text, or all of the record
_PER_RECORD = 2.3  # times the logarithm of the number of records
_LEAST = 6.4
_PER_CHANCE = 1.8
_USUAL_WORDS = 50  # in a record
_MOST_CHARACTERS = 4_000


class Verdict(NamedTuple):
    evidence: float
    needed: float
    shared: list[str]  # the words, the most telling first

    @property
    def passes(self) -> bool:
        return self.evidence >= self.needed

    def __str__(self) -> str:
        words = ", ".join(self.shared[:6]) or "no whole word"
        return f"shares {words}: evidence {self.evidence:.1f}, of {self.needed:.1f} needed"


class _Part(NamedTuple):
    worths: dict[str, float]  # of its words
    total: float
    chance: float  # what a usual record shares with it


class Gate:
    def __init__(self, ranked: Ranked, text: str) -> None:
        holders = {term.word: term.holders for term in ranked.terms if term.exact}
        coined = {word.lower() for word in re.findall(r"\b[A-Z]{5,}\b", lead_and_text(text)[1])}
        self._worth: dict[str, float] = {}
        self._shares: dict[str, float] = {}
        for word in ranked.words:
            share = (holders.get(word, 0) + _IMAGINED * _USUAL_SHARE) / (ranked.records + _IMAGINED)
            worth = -math.log(share)
            if word in STOP_WORDS:
                worth = 0
            elif word.isdigit() or all(map(_says_little, word.split())):
                worth = min(worth, _EVERYDAY_WORTH)
            elif word in coined or re.search(r"[a-z]\d|\d[a-z]", word):
                worth *= _COINED
            self._worth[word], self._shares[word] = worth, share
        self._bar = max(_LEAST, _PER_RECORD * math.log(max(ranked.records, 1)))
        lead = dict.fromkeys(word for word in ranked.words if ranked.words[word])
        self._parts = [self._part(part) for part in (ranked.words, lead)]

    def _part(self, own: Collection[str]) -> _Part:
        worths = {word: self._worth[word] for word in own}
        chance = sum(self._shares[word] * worth for word, worth in worths.items())
        return _Part(worths, sum(worths.values()), chance)

    def judge(self, match: Match) -> Verdict:
        """The better of two verdicts: on the whole text, and on its lead alone."""
        own = set(words.split(words.indexed(match.record.text[:_MOST_CHARACTERS]).lower()))
        own_telling = len(own - STOP_WORDS) - sum(map(is_everyday, own - STOP_WORDS))
        held = [term.word for term in match.terms if term.exact and term.holders]
        verdicts = []
        for worths, total, chance in self._parts:
            shared = {word: worths[word] for word in held if word in worths}
            telling = sum(worth > _EVERYDAY_WORTH for worth in shared.values())
            evidence = sum(shared.values()) if telling else 0.0
            covered = max(evidence / (total or 1), telling / max(own_telling, telling, 1))
            needed = self._bar + _PER_CHANCE * chance * len(own) / _USUAL_WORDS
            order = sorted(shared, key=lambda word: -shared[word])
            verdicts.append(Verdict(evidence * (1 + _COVERAGE * covered), needed, order))
        return max(verdicts, key=lambda verdict: verdict.evidence / verdict.needed)


def _says_little(word: str) -> bool:
    return word in STOP_WORDS or is_everyday(word)
