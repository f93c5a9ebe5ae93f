"""`Kind`, which each kind of memory subclasses, and the values that its hooks use."""

from typing import TYPE_CHECKING, Any

from passdown.store.hooks import KindOf, Versions
from passdown.store.offers import Part, PrimeRequest, Topic

__all__ = [
    "HEADLINE",
    "PRIME_BUDGET",
    "WARNING",
    "Kind",
    "Part",
    "PrimeRequest",
    "Topic",
    "Versions",
    "defer",
]

PRIME_BUDGET = 9000  # agent clients cut longer context
HEADLINE = 0  # the priority of untitled lines at the top of `prime`
WARNING = 1  # likewise, and reported as warnings

if TYPE_CHECKING:
    from passdown.store.store import Store

    Kind = KindOf[Store]
else:  # the class itself, so that `isinstance` and `dir` work
    Kind = KindOf


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, function: str) -> Any:
        def call(*arguments: Any, **named: Any) -> Any:
            module = __import__(self._module, fromlist=[function])
            return getattr(module, function)(*arguments, **named)

        return call


def defer(names: dict[str, Any], modules: str) -> None:
    """Import modules of the caller's package, but load each only when a function of it is called.

    Every command loads every kind, so a kind names the functions behind its hooks this way.
    `names` is the caller's `globals()`. It imports the same modules under TYPE_CHECKING.
    """
    names |= {name: _Deferred(f"{names['__package__']}.{name}") for name in modules.split()}
