"""What a kind answers with: its parts of `prime`, and the labels of a record.

They stand apart from `Kind`, whose postponed annotations would cost each hook 3 ms here.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

PERSONAL = "personal"  # the name of the user's own store, and so the label of its records
PRIME_BUDGET = 9000  # agent clients cut longer context
HEADLINE = 0  # the priority of untitled lines at the top of `prime`
WARNING = 1  # likewise, and reported as warnings
URGENT_BELOW = 10


class PrimeRequest(NamedTuple):
    topic: str = ""
    files: Sequence[str] = ()
    asked: bool = False  # the user named the topic or files; else the topic is the kinds' own
    essentials: bool = False  # only the essential parts are wanted


class Part(NamedTuple):
    """One kind's offer to `prime`, which takes items from the front while they fit.

    Lower priorities are served first. Those under 10 are urgent and come before all else; after
    them, each part may claim up to `reserve` bytes ahead of its turn.
    """

    name: str
    title: str
    items: Sequence[str]
    priority: int
    more: str = ""  # the command that shows it all
    reserve: int = 0
    beyond: int = 0  # how many more items exist than were offered
    essential: bool = False  # a subagent gets it too
    ids: Sequence[str] = ()  # of the recallable record in each item
    whole: Sequence[str] = ()  # each item in full, for where room is left


class Doubt(IntEnum):
    """How much reason there is to think that a record no longer holds. More is worse."""

    NONE = 0
    STALE = 1  # its subject was touched
    LIKELY_WRONG = 2  # something that it says is no longer there


class Label(NamedTuple):
    """A word to show beside a record. A kind's `labels` hook may give a bare word instead."""

    word: str
    reason: str = ""
    doubt: Doubt = Doubt.NONE
    quiet: bool = False  # an agent that is told the record has no use for it

    @classmethod
    def of(cls, given: "str | Label") -> "Label":
        if isinstance(given, Label):
            return given
        return cls(given, doubt=Doubt.STALE if given == "stale" else Doubt.NONE)

    @property
    def text(self) -> list[str]:
        """Spell it out as results do: the word, and then any reason."""
        reason = f"needs a look: {self.reason}" if self.doubt else self.reason
        return [self.word, reason] if self.reason else [self.word]

    @property
    def remark(self) -> str:
        """Say it in one phrase: the reason, or the word where there is none."""
        if self.doubt and self.reason:
            return f"{'needs a look' if self.doubt == Doubt.STALE else self.word}: {self.reason}"
        return self.reason or self.word


class Standing(NamedTuple):
    """All of one record's labels."""

    labels: tuple[Label, ...] = ()

    @property
    def text(self) -> list[str]:
        return [each for label in self.labels for each in label.text]

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(label.word for label in self.labels))

    @property
    def told(self) -> list[Label]:
        """List the labels that an agent is told. What is merely stale gets only the word."""
        told = (label for label in self.labels if not label.quiet)
        return [each._replace(reason="") if each.doubt == Doubt.STALE else each for each in told]

    @property
    def gravest(self) -> Label:
        """Find the label that casts the most doubt. Where none casts any, give an empty one."""
        return max((Label(""), *self.labels), key=lambda label: label.doubt)

    @property
    def doubt(self) -> Doubt:
        return self.gravest.doubt

    @property
    def is_likely_wrong(self) -> bool:
        return self.doubt == Doubt.LIKELY_WRONG
