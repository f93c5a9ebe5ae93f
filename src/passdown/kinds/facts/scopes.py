"""Where a fact applies: its `scope`, and those of its sources that are folders or patterns."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from passdown.formats.problems import NotFoundError, UsageError
from passdown.kinds.facts.reading import listed, tables
from passdown.store.index import globs
from passdown.store.store import Store

_PATH_LIKE = re.compile(r"[^\s:]*[/*][^\s:]*")


def patterns(fields: Mapping[str, Any]) -> list[str]:
    own = [
        p for item in listed(fields, "scope") if isinstance(item, str) for p in globs.split(item)
    ]
    for source in tables(fields, "sources"):
        resource = str(source.get("resource", ""))
        if "scope" in source or ("path" not in source and _PATH_LIKE.fullmatch(resource)):
            own.insert(0, str(source.get("scope", resource)))
    return own


def rules(fields: Mapping[str, Any]) -> list[globs.Rule]:
    """The translated patterns. One that cannot be used applies nowhere."""
    found: list[globs.Rule] = []
    for pattern in patterns(fields):
        with suppress(ValueError):
            found += globs.translate(pattern)
    return found


def from_root(store: Store, typed: str) -> str:
    """A pattern as it is stored. A file or folder is found from where the user stands."""
    mark, name = ("!", typed[1:]) if typed.startswith("!") else ("", typed)
    try:
        path = store.typed_path(name.replace("\\", "/"))
    except NotFoundError:
        return typed
    if not store.tree.exists(path):
        here = os.path.join(store.context.start, globs.fixed_folder(name))
        is_nearby = globs.fixed_folder(name) and os.path.isdir(here) and name[0] != "/"
        return mark + store.tree.resolve(name, store.context.start) if is_nearby else typed
    if path == name.rstrip("/"):
        return typed if "[" not in path else mark + path.replace("[", "\\[")
    return mark + ("/" * ("/" not in path) + path.replace("[", "\\[") if path else "**")


def checked(
    store: Store, typed: Sequence[str], notices: list[str], noun: str = "scope"
) -> list[str]:
    """The patterns to store for `--scope`, with a notice for each that matches no file yet."""
    found = [from_root(store, pattern) for each in typed for pattern in globs.split(each)]
    files = store.git.files() if found and store.git.present and not store.name else None
    for pattern in found:
        try:
            own = list(globs.translate(pattern))
        except ValueError as fault:
            hint = "Write a file, a folder or a pattern from the root, such as 'src/**/*.py'."
            raise UsageError(f"{pattern!r} is no {noun}: {fault}", hint) from None
        if files is not None and not any(re.search(r, path) for _, r in own for path in files):
            notices.append(f"The {noun} {pattern} matches no file yet.")
    return found
