"""What a kind is asked for and offers in `prime` and `status`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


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


URGENT_BELOW = 10


@dataclass
class Topic:
    """One part of `status`: a title, some lines, their records' ids, and the command to go on."""

    name: str
    title: str
    total: int
    items: list[str]
    ids: list[str]
    command: str
    waits: bool = True  # for a person

    @classmethod
    def of(
        cls, name: str, title: str, items: list[str], command: str, ids: Sequence[str] = ()
    ) -> "Topic":
        return cls(name, title, len(items), items, list(ids), command)
