"""The gate of `recall`: is the best match worth speaking of?

Each word that a record shares with a text counts by how unlikely it is, in nats. A store of three
records says little about that, so its counts are blended with what is usual. The weights are those
of a logistic regression, which docs/benchmarks.md describes.
"""

import math
from typing import NamedTuple

from passdown.services.search.languages import STOP_WORDS, is_everyday, is_generic, language_of
from passdown.services.search.query import lead_and_text
from passdown.services.search.ranking import Match, Ranked, ordered
from passdown.store.index import words

_IMAGINED = 100  # records that stand for what is usual
_USUAL_SHARE = 0.01  # of records that hold an ordinary word
_EVERYDAY_WORTH = 1.0
_GENERIC_SHARE = 0.5  # of its worth that a word of any project keeps
_HEADING_POWER = 1 / 3
_COVERAGE = 2.0  # the most that is added for sharing all of the text
_PER_RECORD = 2.3  # times the logarithm of the number of records
_LEAST = 6.4
_PER_CHANCE = 1.8
_USUAL_WORDS = 50  # in a record
_MOST_CHARACTERS = 4_000
_EVIDENCE, _HEADING, _LEAD, _SPECIFIC, _NEEDED = 1.9, 1.1, 1.15, 0.5, 2.3
_MEANING, _UNRELATED = 12.0, 0.35  # the weight of a cosine, and where it starts to count


class Verdict(NamedTuple):
    score: float
    shared: list[str]  # the words, the most telling first

    @property
    def passes(self) -> bool:
        return self.score >= _NEEDED

    def __str__(self) -> str:
        words = ", ".join(self.shared[:6]) or "no whole word"
        return f"shares {words}: score {self.score:.1f}, of {_NEEDED} needed"


class Gate:
    def __init__(self, ranked: Ranked, text: str) -> None:
        self._worth: dict[str, float] = {}
        self._specific: set[str] = set()
        self._chance = 0.0  # what a usual record shares with the text
        # A word's stem comes after its spelling, and has more holders.
        holders = {term.word: term.holders for term in ranked.terms if term.exact}
        is_grammar = language_of(lead_and_text(text)[1]).is_grammar
        for word in ranked.words:
            share = (holders.get(word, 0) + _IMAGINED * _USUAL_SHARE) / (ranked.records + _IMAGINED)
            parts = [part for part in word.split() if not (part in STOP_WORDS or is_grammar(part))]
            telling = [part for part in parts if not (part.isdigit() or is_everyday(part))]
            if not telling:
                worth = _EVERYDAY_WORTH if parts else 0
            elif all(map(is_generic, telling)):
                worth = -math.log(share) * _GENERIC_SHARE
            else:
                worth = -math.log(share)
                self._specific.add(word)
            self._worth[word] = worth
            self._chance += share * worth
        self._lead = {word for word in self._specific if ranked.words[word]}
        self._bar = max(_LEAST, _PER_RECORD * math.log(max(ranked.records, 1)))

    def ranked(self, matches: list[Match]) -> list[Match]:
        """Favour the records whose heading fits the text, since that says what they are about."""
        scores = [match.score * (1 + self._headed(match)) ** _HEADING_POWER for match in matches]
        best = max(scores, default=0) or 1
        return ordered([m._replace(score=s / best) for m, s in zip(matches, scores, strict=True)])

    def is_related(self, match: Match) -> bool:
        """Whether the record has more in common with the text than everyday words."""
        return self._meaning(match) > 0 or any(
            word in self._specific or self._worth[word] > _EVERYDAY_WORTH
            for word in self._shared(match)
        )

    def judge(self, match: Match) -> Verdict:
        shared = self._shared(match)
        evidence = sum(self._worth[word] for word in shared)
        evidence *= 1 + _COVERAGE * evidence / (sum(self._worth.values()) or 1)
        size = len(set(words.split(words.indexed(match.record.text[:_MOST_CHARACTERS]).lower())))
        # More records and longer texts give chance more tries.
        by_chance = self._bar + _PER_CHANCE * self._chance * size / _USUAL_WORDS
        score = (
            _EVIDENCE * math.log((1 + evidence) / by_chance)
            + _HEADING * math.log1p(self._headed(match))
            + _LEAD * len(self._lead.intersection(shared)) / max(len(self._lead), 1)
            + _SPECIFIC * math.log1p(len(self._specific))
            + _MEANING * self._meaning(match)
        )
        if self._specific and self._specific <= match.headed:
            score = max(score, _NEEDED)  # the text names its subject, however many facts share that
        return Verdict(score, sorted(shared, key=lambda word: -self._worth[word]))

    def _shared(self, match: Match) -> list[str]:
        held = (term.word for term in match.terms if term.exact and term.holders)
        return [word for word in dict.fromkeys(held) if self._worth[word]]

    def _meaning(self, match: Match) -> float:
        return max(match.closeness - _UNRELATED, 0) if self._specific else 0

    def _headed(self, match: Match) -> float:
        return math.fsum(self._worth[word] for word in match.headed)
