"""The usual ways to call `prime`, `search` and `check`, read without click.

Importing click takes about as long as all the rest of such a call. Any line that is not plainly
one of these goes to click, which alone gives help and errors. A test holds the two in step.
"""

from collections.abc import Sequence
from typing import Any

# Each option's name in the function or the Session, and its type. `bool` is a flag.
GLOBAL: dict[str, tuple[str, type]] = {"--json": ("json", bool), "-C": ("directory", str)}
OPTIONS: dict[str, dict[str, tuple[str, type]]] = {
    "prime": {
        "--budget": ("budget", int),
        "--for": ("topic", str),
        "--track": ("track", str),
        "--hook": ("hook", str),
        "--stop": ("stop", bool),
        "--at": ("at", str),
        "--plugin": ("plugin", bool),
    },
    "search": {"--limit": ("limit", int), "--kind": ("kind", str), "--all": ("all", bool)},
    "check": {"--since": ("since", str), "--strict": ("strict", bool)},
}


def parse(arguments: Sequence[str]) -> tuple[str, dict[str, Any], dict[str, Any]] | None:
    """The command, its options and the global ones, or None to leave the line to click."""
    plain: list[str] = []
    own: dict[str, Any] = {}
    shared: dict[str, Any] = {}
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            plain.append(word)
            continue
        known = GLOBAL | (OPTIONS.get(plain[0], {}) if plain else {})
        if word not in known:
            return None
        name, kind = known[word]
        try:
            (shared if word in GLOBAL else own)[name] = kind is bool or kind(next(words))
        except (StopIteration, ValueError):
            return None
    if plain in (["prime"], ["check"]):
        return plain[0], own, shared
    if plain[:1] == ["search"] and plain[1:]:
        return "search", own | {"query": " ".join(plain[1:])}, shared
    return None
