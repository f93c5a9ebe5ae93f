"""`Kind`, which each kind of memory subclasses, and the values that its hooks use."""

from passdown.store.hooks import (
    HEADLINE,
    PRIME_BUDGET,
    WARNING,
    KindOf,
    Part,
    PrimeRequest,
    Versions,
)
from passdown.store.store import Store

__all__ = ["HEADLINE", "PRIME_BUDGET", "WARNING", "Kind", "Part", "PrimeRequest", "Versions"]

Kind = KindOf[Store]
