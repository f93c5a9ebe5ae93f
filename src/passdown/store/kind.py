"""`Kind`, which each kind of memory subclasses, and the values that its hooks use."""

from typing import TYPE_CHECKING

from passdown.store.hooks import KindOf, Part, PrimeRequest, Topic, Versions

__all__ = [
    "HEADLINE",
    "PRIME_BUDGET",
    "WARNING",
    "Kind",
    "Part",
    "PrimeRequest",
    "Topic",
    "Versions",
]

PRIME_BUDGET = 9000  # agent clients cut longer context
HEADLINE = 0  # the priority of untitled lines at the top of `prime`
WARNING = 1  # likewise, and reported as warnings

if TYPE_CHECKING:
    from passdown.store.store import Store

    Kind = KindOf[Store]
else:  # the class itself, so that `isinstance` and `dir` work
    Kind = KindOf
