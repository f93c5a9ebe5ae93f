"""Run one command line. No traceback reaches a user.

The usual ways to call the most frequent commands are read here, since click would add 17 to 45 ms
to each. Any other line goes to click, which alone gives help and errors. A test holds the two in
step.
"""

import os
import sys
from collections.abc import Sequence
from typing import Any

from passdown.cli import hooks
from passdown.cli.session import Session, fail
from passdown.formats.problems import PassdownError, storage_error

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
        "--when": ("when", tuple),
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
        name, kind = known.get(word, ("", bool))
        given = shared if word in GLOBAL else own
        if not name or (name in given and kind is not tuple):
            return None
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


def _dispatch(arguments: Sequence[str], session: Session) -> int:
    if "--hook" in arguments:
        from passdown.clients.protocols import as_meant

        arguments = as_meant(arguments)
    if parsed := parse(arguments):
        name, options, shared = parsed
        vars(session).update(shared)
        if name == "prime":
            hooks.prime(session, **options)
        else:
            from passdown.services.api import Services

            api = Services(session.context()) if hasattr(Services, name) else session.open()
            method = getattr(api, name)
            session.answer(method(**options), method.command)
        return 0
    from passdown.cli.app import dispatch

    return dispatch(arguments, session)


def run(arguments: Sequence[str]) -> int:
    """Returns the exit code."""
    session = Session()
    try:
        status = _dispatch(arguments, session)
        sys.stdout.flush()
        return status
    except PassdownError as raised:
        failure = raised
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as cause:
        failure = storage_error(cause)
    except Exception as bug:
        if os.environ.get("PASSDOWN_DEBUG"):
            raise
        from passdown.store.operations.features import unexpected

        failure = unexpected(bug, "Set PASSDOWN_DEBUG=1 to see where, and report it.")
    options = arguments[: arguments.index("--")] if "--" in arguments else arguments
    return fail(failure, session.json or "--json" in options)
