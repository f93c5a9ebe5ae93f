"""`Kind`, which each kind of memory subclasses, and the values that its hooks use."""

from typing import TYPE_CHECKING

from passdown.store.hooks import (
    HEADLINE,
    PRIME_BUDGET,
    WARNING,
    KindOf,
    Part,
    PrimeRequest,
    Versions,
)

__all__ = ["HEADLINE", "PRIME_BUDGET", "WARNING", "Kind", "Part", "PrimeRequest", "Versions"]

if TYPE_CHECKING:
    from passdown.store.store import Store

    Kind = KindOf[Store]
else:  # the class itself, so that `isinstance` and `dir` work
    Kind = KindOf
