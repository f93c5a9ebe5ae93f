"""Where a fact applies, by its `scope` and its sources, and what it guards against there."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from passdown.formats.problems import NotFoundError, UsageError
from passdown.kinds.facts.reading import listed, tables
from passdown.store.index import globs
from passdown.store.store import Store

if TYPE_CHECKING:
    from passdown.store.index.actions import Guard

_PATH_LIKE = re.compile(r"[^\s:]*[/*][^\s:]*")
_PASTED = r"\u00a0|(?<!\S)[\u2013\u2014\u2018\u201c]\S"  # from a web page, so no call would match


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


def guards(fields: Mapping[str, Any]) -> tuple[list["Guard"], list[tuple[str, str]]]:
    """List the guards, and for each value that cannot be one, its field and what is wrong."""
    from passdown.formats.calls import Pattern  # few facts have a guard
    from passdown.store.index.actions import COMMAND, FIELDS, FILE, Guard

    found, faults = [], []
    spared = rules({"scope": [each for each in guarded(fields, FILE) if each.startswith("!")]})
    for field in FIELDS:
        for text in guarded(fields, field):
            try:
                if not text.strip():
                    raise ValueError("it is empty")
                if field == COMMAND and re.search(_PASTED, text):
                    raise ValueError("retype its no-break space, long dash or curly quote")
                if field == COMMAND:
                    found.append(Guard(field, text, Pattern.read(text)))
                elif field != FILE:
                    found.append(Guard(field, text, rules(fields)))
                elif (own := list(globs.translate(text))) and not text.startswith("!"):
                    found.append(Guard(field, text, own + spared))
            except ValueError as fault:
                faults.append((field, f"{text!r} cannot be a `{field}`: {str(fault).lower()}"))
    return found, faults


def guarded(fields: Mapping[str, Any], field: str) -> list[str]:
    """List the values of one of the guards' fields, with each glob by itself."""
    texts = [text for text in listed(fields, field) if isinstance(text, str)]
    return [p for t in texts for p in globs.split(t) or [""]] if field == "guard_file" else texts


def _from_root(store: Store, typed: str) -> str:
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
    here = Store(store.context.at("", store.context.project)) if store.is_team else store
    found = [_from_root(here, pattern) for each in typed for pattern in globs.split(each)]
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
