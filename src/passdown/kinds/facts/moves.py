"""Ask git where a file or a definition went, and for a file's earlier versions.

The answers depend only on HEAD and on git's index, and are cached until either changes.
"""

import hashlib
import os
import posixpath
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from passdown.store.store import Store
from passdown.worktree.git import literal

Value = TypeVar("Value")
Other = TypeVar("Other")

_HOOK_SECONDS = 0.3  # for all of one hook's questions together
_MOST_RENAMES = 20
_MOST_COMPARED = 1000
_MOST_VERSIONS = 200
_BATCH = 20
_spent: WeakKeyDictionary[Store, float] = WeakKeyDictionary()


class Version(NamedTuple):
    commit: str
    summary: str
    path: str
    data: bytes


def text_hash(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def nearness(one: str, other: str) -> int:
    """How many folders two paths share."""
    return len(posixpath.commonpath([f"/{one}/", f"/{other}/"]).rstrip("/").split("/"))


def _git(store: Store, *arguments: str, stdin: bytes = b"") -> bytes:
    """Git's output. Raises TimeoutError once a hook has used up its time."""
    left = _HOOK_SECONDS - _spent.get(store, 0) if store.context.hasty else None
    if left is not None and left <= 0:
        raise TimeoutError
    began = time.monotonic()
    done = store.git.attempt(*arguments, stdin=stdin, timeout=left)
    _spent[store] = _spent.get(store, 0) + time.monotonic() - began
    if done.returncode == 124:
        raise TimeoutError
    return done.stdout


def _fields(store: Store, *arguments: str) -> list[str]:
    return [os.fsdecode(field) for field in _git(store, *arguments).split(b"\0") if field]


def _blobs(store: Store, names: Sequence[str]) -> Iterator[bytes | None]:
    for start in range(0, len(names), _BATCH):
        began = time.monotonic()
        if store.context.hasty and _spent.get(store, 0) > _HOOK_SECONDS:
            raise TimeoutError
        batch = store.git.blobs(names[start : start + _BATCH])
        _spent[store] = _spent.get(store, 0) + time.monotonic() - began
        yield from batch


def cached(store: Store, name: str, ask: Callable[[], Value], otherwise: Other) -> Value | Other:
    """An answer from git. Without git, or in a hook that is out of time, it is `otherwise`."""
    if not store.git.present:
        return otherwise
    stamp = store.git.head()
    with suppress(OSError), open(os.path.join(store.git.folder, "index"), "rb") as index:
        status = os.fstat(index.fileno())
        index.seek(max(status.st_size - 20, 0))  # its checksum
        stamp += f" {status.st_mtime_ns} {status.st_ino} {index.read().hex()}"
    shallow = os.path.exists(os.path.join(store.git.common_folder, "shallow"))
    try:
        return store.index.cached(name, f"{stamp} {shallow}", ask)
    except TimeoutError:
        return otherwise


def _renamed(store: Store, path: str) -> str | None:
    """The name that a missing file got next. Nothing if it was deleted; None if git cannot say."""
    pathspec = ("--", *literal([path]))
    span = ["--cached"]
    if not _git(store, "diff", "--cached", "--name-only", "--diff-filter=D", *pathspec):
        if _git(store, "ls-files", *pathspec):
            return ""
        if not (commit := _git(store, "rev-list", "-1", "HEAD", *pathspec).decode().strip()):
            return None
        span = [f"{commit}^", commit]
    options = ("-z", "--name-status", "--find-renames", "--diff-filter=R")
    fields = _fields(store, "diff", *options, *span, "--")
    return dict(zip(fields[1::3], fields[2::3], strict=True)).get(path, "")


def _same_content(store: Store, path: str, sha256: str) -> str:
    """The one tracked file of this type with this content, for a clone that lacks the history."""
    name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]
    files = [f for f in _fields(store, "ls-files", "-z") if posixpath.splitext(f)[1] == suffix]
    files.sort(key=lambda f: (posixpath.basename(f) != name, -nearness(f, path)))
    del files[_MOST_COMPARED:]
    blobs = zip(files, _blobs(store, [f":0:{file}" for file in files]), strict=True)
    same = [file for file, data in blobs if data and text_hash(data) == sha256]
    return same[0] if len(same) == 1 else ""


def names_of(store: Store, path: str, sha256: str) -> list[str]:
    """Each name that the file has had since it had this one. The last is missing if it is gone."""
    names = [path]
    while len(names) <= _MOST_RENAMES and not store.tree.exists(last := names[-1]):
        found = cached(store, f"renamed {last}", lambda: _renamed(store, names[-1]), "")
        if found is None:
            key = f"content {last} {sha256}"
            found = cached(store, key, lambda: _same_content(store, names[-1], sha256), "")
        if not found or found in names:
            break
        names.append(found)
    return names


def files_with(store: Store, word: str, suffixes: Sequence[str], unstaged: bool) -> list[str]:
    """The files that hold a word, as git's index has them or else as they are on disk."""
    where = "--untracked" if unstaged else "--cached"
    patterns = [f"*{suffix}" for suffix in suffixes]

    def search() -> list[str]:
        options = ("-zlIFw", "--no-color", where, "-e", word, "--")
        return _fields(store, "grep", *options, *patterns)

    return search() if unstaged else cached(store, f"holders {word} {patterns}", search, [])


def at(store: Store, commit: str, path: str) -> bytes:
    return _git(store, "cat-file", "blob", f"{commit}:{path}")


def versions(store: Store, names: Sequence[str]) -> Iterator[Version]:
    """The committed versions of a file that had these names in turn, newest first."""
    options = (f"-{_MOST_VERSIONS}", "-z", "--no-show-signature", "--format=%H %h %as %an: %s")
    log = _git(store, "log", *options, "HEAD", "--", *literal(names)).decode(errors="replace")
    commits = [entry.split(" ", 1) for entry in log.split("\0") if entry]
    blobs = _blobs(store, [f"{commit}:{name}" for commit, _ in commits for name in names])
    for commit, summary in commits:
        held = [(name, data) for name in names if (data := next(blobs)) is not None]
        yield Version(commit, summary, *(held[-1] if held else (names[-1], b"")))
