"""The site as files. A manifest names those that are ours, and no other is replaced or removed."""

import json
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from passdown.formats.problems import (
    ConflictError,
    NotFoundError,
    Problem,
    UsageError,
    storage_error,
)
from passdown.memory import Memory
from passdown.store.operations.declare import context_of
from passdown.store.store import Store
from passdown.web.drawing import declared
from passdown.web.site import Site
from passdown.worktree import durable

MANIFEST = ".passdown-site.json"
FORMAT = "passdown.site.v1"
# A manifest may have come with a clone, so it is believed only about names that we could write.
_OURS = r"((%s)/)?[a-z0-9][a-z0-9._~-]*\.html|data/[a-z0-9._-]+\.js|site\.(css|js)|icon\.svg"
_ELSEWHERE = "Choose a new or empty folder for --out."


@dataclass(frozen=True)
class Built:
    """Reports a built site. `ignored` names the memory files left out because git ignores them."""

    out: str
    index: str
    pages: int
    ignored: list[str]
    problems: list[Problem]


def build(memory: Memory, out: str) -> Built:
    if context_of(memory).name:
        message = "personal and team memory is never written to a static site"
        raise UsageError(message, "Leave out --out to see it on this machine.")
    out = _real_folder(memory, out)
    try:
        before = _written_before(out)
        site = Site(memory, public=True)
        snapshot, routes = site.snapshot, site.routes
        _refuse_obstacles(out, routes.keys(), before)
        # First the manifest, so that the next build can take over from an interrupted one.
        _declare(out, {*before, *routes})
        for name in snapshot.store.progress(list(routes), "Writing pages"):
            file = Path(out, name)  # not flushed, since building the site again mends any loss
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(routes[name]().encode(errors="replace"))
        for name in before - routes.keys():
            Path(out, name).unlink(missing_ok=True)
        _declare(out, routes)
    except OSError as cause:
        raise storage_error(cause) from cause
    pages = sum(name.endswith(".html") for name in routes)
    index = os.path.join(out, "index.html")
    return Built(
        out, index, pages, sorted(snapshot.withheld), site.warnings + snapshot.unreadable()
    )


def _real_folder(memory: Memory, out: str) -> str:
    """Resolve `out`, refusing a symlink that leads out of the repository, as a clone's may."""
    real, named = os.path.realpath(out), Path(out).absolute()
    for step in (named, *named.parents):
        if step.is_symlink() and step.parent.resolve().is_relative_to(memory.root):
            try:
                Store(context_of(memory)).tree.resolve(str(step))
            except NotFoundError:
                message = f"{step} is a symlink that leads away from the repository's files"
                hint = f"Remove it. To write to {real}, give that path to --out."
                raise ConflictError(message, hint) from None
    return real


def _written_before(out: str) -> set[str]:
    if not os.path.exists(out):
        return set()
    if not os.path.isdir(out):
        raise ConflictError(f"{out} is a file, not a folder", _ELSEWHERE)
    if set(os.listdir(out)) <= {".git", ".DS_Store"}:  # such as a fresh worktree for publishing
        return set()
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        with open(os.path.join(out, MANIFEST), "rb") as stream:
            manifest = json.load(stream)
        if manifest["format"] == FORMAT:
            folders = (folder for each in declared()[0].values() for folder in each.folders)
            ours = re.compile(_OURS % "|".join(["records", "history", *folders]))
            return {name for name in manifest["files"] if ours.fullmatch(name)}
    raise ConflictError(f"{out} holds files that `passdown view` did not write", _ELSEWHERE)


def _refuse_obstacles(out: str, wanted: Collection[str], before: set[str]) -> None:
    every = {*wanted, *before}
    for name in sorted({MANIFEST, *every, *filter(None, map(os.path.dirname, every))}):
        file = os.path.join(out, name)
        if os.path.islink(file):
            raise ConflictError(f"{file} is a symlink", f"Remove it. Or: {_ELSEWHERE}")
        if name in every and name not in before and os.path.exists(file):
            message = f"{file} is in the way, and `passdown view` did not write it"
            raise ConflictError(message, f"Move it. Or: {_ELSEWHERE}")


def _declare(out: str, names: Iterable[str]) -> None:
    manifest = json.dumps({"format": FORMAT, "files": sorted(names)}, indent=0)
    durable.write(os.path.join(out, MANIFEST), f"{manifest}\n".encode())
