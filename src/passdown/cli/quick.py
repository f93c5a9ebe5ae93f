"""The usual ways to call the most frequent commands, read without click.

Importing click takes about as long as all the rest of such a call. Any line that is not plainly
one of these goes to click, which alone gives help and errors. A test holds the two in step.
"""

from collections.abc import Sequence
from typing import Any

# Each option's name in the method or the Session, and its type. `bool` is a flag; `tuple` repeats.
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
    "note": {},
    "remember": {
        "--title": ("title", str),
        "--type": ("type", str),
        "--tag": ("tags", tuple),
        "--source": ("sources", tuple),
        "--scope": ("scope", tuple),
        "--supersedes": ("supersedes", tuple),
    },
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
        given = shared if word in GLOBAL else own
        try:
            if kind is tuple:
                given[name] = (*given.get(name, ()), next(words))
            else:
                given[name] = kind is bool or kind(next(words))
        except (StopIteration, ValueError):
            return None
    if plain in (["prime"], ["check"]):
        return plain[0], own, shared
    if plain[:1] == ["search"] and plain[1:]:
        return "search", own | {"query": " ".join(plain[1:])}, shared
    if plain[:1] in (["note"], ["remember"]) and len(plain) == 2:
        return plain[0], own | {"text": plain[1]}, shared
    return None
