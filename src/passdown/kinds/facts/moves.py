"""Ask git where a file or a definition went, and for a file's earlier versions.

The answers depend only on HEAD's history and on git's index. An old store needs hundreds, so each
is kept through commits and checkouts for as long as those leave its files alone.
"""

import hashlib
import os
import posixpath
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from passdown.formats.problems import PassdownError
from passdown.kinds.facts.anchors.languages import SUFFIXES, largest
from passdown.store.store import Store
from passdown.worktree import stamps
from passdown.worktree.git import literal

Value = TypeVar("Value")
Other = TypeVar("Other")

_HOOK_SECONDS = 0.3  # for all that one hook asks of git and of the parsers
_HOOK_BYTES = 100_000  # that one hook may parse, which takes from 0.2 to 0.7 s
_MOST_RENAMES = 20
_MOST_COMPARED = 1000
_MOST_VERSIONS = 200
_BATCH = 20
_CHANGED = ("-z", "--name-only", "--no-renames")
_MOST_CHANGED, _MOST_PATHSPECS = 2_000, 300
_CHANGES = "changes in git"
_OTHERS, _ANY = "", "/"  # in place of a path: those that git has left alone, and all


class Version(NamedTuple):
    commit: str
    summary: str
    path: str
    data: bytes


def text_hash(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def read(store: Store, path: str) -> bytes:
    """Read as much of a file as could be parsed and a byte more, or nothing if it is gone."""
    try:
        if store.tree.is_file(path):
            with open(os.path.join(store.tree.root, store.tree.resolve(path)), "rb") as stream:
                return stream.read(largest(path) + 1)
    except (OSError, PassdownError):
        pass
    return b""


def nearness(one: str, other: str) -> int:
    """Count the folders that two paths share."""
    return sum(other.startswith(one[: n + 1]) for n, letter in enumerate(one) if letter == "/")


def time_left(store: Store) -> float | None:
    """The seconds that a hook may still spend. Raises TimeoutError once it has none."""
    left = _HOOK_SECONDS - store.seconds_on_sources if not store.context.waits else None
    if left is not None and left <= 0:
        raise TimeoutError
    return left


class TooLargeError(TimeoutError):
    """No hook has time for this file, however often it tries."""


def afford(store: Store, job: str, size: int) -> None:
    """Raise TimeoutError if a hook has no time for a job that is like parsing `size` bytes."""
    jobs = store.once(_jobs)
    cost = size // 50 if job in jobs else size  # the parsers remember their last files
    if not store.context.waits and sum(jobs.values()) + cost > _HOOK_BYTES:
        raise TooLargeError if size > _HOOK_BYTES else TimeoutError
    jobs[job] = jobs.get(job, 0) + cost


def _jobs(store: Store) -> dict[str, int]:
    return {}


@contextmanager
def spending(store: Store) -> Iterator[None]:
    began = time.monotonic()
    yield
    store.seconds_on_sources += time.monotonic() - began


@contextmanager
def parsing(store: Store, path: str, data: bytes) -> Iterator[None]:
    afford(store, f"parse {path} {len(data)}", len(data))
    with spending(store):
        yield


def read_in_time(store: Store, path: str) -> bytes:
    """Read one of many files, unless a hook has no time left."""
    time_left(store)
    with spending(store):
        return read(store, path)


def _git(store: Store, *arguments: str, may_fail: bool = True) -> bytes:
    """Git's output. Unless it `may_fail`, a failure counts as a timeout, so no answer is kept."""
    with spending(store):
        done = store.git.attempt(*arguments, timeout=time_left(store))
    if done.returncode == 124 or (done.returncode and not may_fail):
        raise TimeoutError
    return done.stdout


def _fields(store: Store, *arguments: str) -> list[str]:
    output = _git(store, *arguments, may_fail=False)
    return [os.fsdecode(field) for field in output.split(b"\0") if field]


def _blobs(store: Store, names: Sequence[str]) -> Iterator[bytes | None]:
    for start in range(0, len(names), _BATCH):
        time_left(store)
        with spending(store):
            batch = store.git.blobs(names[start : start + _BATCH])
        yield from batch


def cached(
    store: Store, path: str, name: str, ask: Callable[[], Value], otherwise: Other
) -> Value | Other:
    """Keep an answer from git until git changes the path. Without git or time, give `otherwise`."""
    with suppress(TimeoutError):
        if store.git.present:
            times = store.once(_last_changes)
            return store.index.cached(f"{name} {path}", str(times.get(path, times[_OTHERS])), ask)
    return otherwise


def _last_changes(store: Store) -> dict[str, int]:
    """Map each path to when a commit, a checkout or `git add` was last seen to change it."""
    now, head, stamp = time.time_ns(), store.git.head(), _stamp_of_index(store)
    shallow = str(stamps.of_paths("", [_shallow_file(store)]))
    state, was_staged, times = store.index.kept(_CHANGES, shallow) or ([], [], dict[str, int]())
    if state != [head, stamp]:
        now = max(now, times.get(_ANY, 0) + 1)  # the clock may have been set back
        staged = _fields(store, "diff", "--cached", *_CHANGED, "--")[: _MOST_CHANGED + 1]
        committed = _committed(store, state[0], head) if state else None
        times |= dict.fromkeys([*(committed or ()), *staged, *was_staged, _ANY], now)
        if committed is None or len(times) > _MOST_CHANGED:
            times = {_OTHERS: now, _ANY: now}
        store.index.keep(_CHANGES, shallow, [[head, stamp], staged, times])
    return dict(times)


def files_of_git(store: Store) -> list[str]:
    """List the files whose stamps change whenever an answer from git may."""
    own = (os.path.join(store.git.folder, name) for name in ("index", "HEAD", "logs/HEAD"))
    return [*own, _shallow_file(store)]


def _shallow_file(store: Store) -> str:
    """Where git lists the commits at which a shallow clone's history ends."""
    return os.path.join(store.git.common_folder, "shallow")


def _stamp_of_index(store: Store) -> str:
    with suppress(OSError), open(os.path.join(store.git.folder, "index"), "rb") as index:
        status = os.fstat(index.fileno())
        index.seek(max(status.st_size - 20, 0))  # its checksum
        return f"{status.st_mtime_ns} {status.st_ino} {index.read().hex()}"
    return ""


def _committed(store: Store, one: str, other: str) -> list[str] | None:
    """The paths in the commits that only one of two has. None if they are many, or one is gone."""
    if one == other:
        return []
    span = f"{one}...{other}"
    count = _git(store, "rev-list", "--count", span, "--") if one.isalnum() and other else b""
    if not count or int(count) > _MOST_VERSIONS:
        return None
    log = ("-c", "log.diffMerges=separate", "log", "-m")  # `--diff-merges` needs git 2.31
    options = ("--no-show-signature", "--root", "--format=")
    return _fields(store, *log, *options, *_CHANGED, span, "--")


def names_of(store: Store, path: str, sha256: str) -> list[str]:
    """Each name that the file has had since it had this one. The last is missing if it is gone."""
    names = [path]
    while len(names) <= _MOST_RENAMES and not store.tree.exists(last := names[-1]):
        found = cached(store, last, "renamed", lambda: _renamed(store, names[-1]), "")
        if found is None:
            key = f"content {last} {sha256}"
            found = cached(store, _ANY, key, lambda: _same_content(store, names[-1], sha256), "")
            found = found or ("" if store.context.hasty else last)
        if found == last:
            found = _unstaged_name(store, last, sha256)
        if not found or found in names:
            break
        names.append(found)
    return names


def _renamed(store: Store, path: str) -> str | None:
    """Find the name that a missing file got next. Nothing if it was deleted.

    It is None if git cannot say, and the same name if no commit has seen it go.
    """
    pathspec = ("--", *literal([path]))
    span = ["--cached"]
    if not _git(store, "diff", "--cached", "--name-only", "--diff-filter=D", *pathspec):
        if _git(store, "ls-files", *pathspec):
            return path
        if not (commit := _git(store, "rev-list", "-1", "HEAD", *pathspec).decode().strip()):
            return None
        span = [f"{commit}^", commit]
    options = ("-z", "--name-status", "--find-renames", "--diff-filter=R")
    fields = _fields(store, "diff", *options, *span, "--")
    return dict(zip(fields[1::3], fields[2::3], strict=True)).get(path, "" if span[1:] else path)


def _unstaged(store: Store) -> list[str]:
    """List the files that are new or edited, and that git has not been told of."""
    with suppress(TimeoutError):
        found = (
            _fields(store, "ls-files", "-zmo", "--exclude-standard") if store.git.present else []
        )
        return [path for path in found if store.tree.is_file(path)]
    return []


def _unstaged_name(store: Store, path: str, sha256: str) -> str:
    """Find the new file that has this content, or else most of the missing file's lines."""
    suffix, shares = posixpath.splitext(path)[1], dict[str, float]()
    files = [file for file in store.once(_unstaged) if posixpath.splitext(file)[1] == suffix]
    files.sort(key=lambda file: posixpath.basename(file) != posixpath.basename(path))
    with suppress(TimeoutError):
        old = set(at(store, "HEAD", path).splitlines()) if files else set()
        for file in files[:_MOST_COMPARED]:
            lines = set((data := read_in_time(store, file)).splitlines())
            share = len(old & lines) / max(len(old), len(lines), 1) + (text_hash(data) == sha256)
            if share >= 0.5 and not at(store, "", file):
                shares[file] = share
    return max(shares, key=shares.__getitem__, default="")


def _same_content(store: Store, path: str, sha256: str) -> str:
    """The one tracked file of this type with this content, for a clone that lacks the history."""
    name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]
    files = [f for f in _fields(store, "ls-files", "-z") if posixpath.splitext(f)[1] == suffix]
    files.sort(key=lambda f: (posixpath.basename(f) != name, -nearness(f, path)))
    del files[_MOST_COMPARED:]
    blobs = zip(files, _blobs(store, [f":0:{file}" for file in files]), strict=True)
    same = [file for file, data in blobs if data and text_hash(data) == sha256]
    return same[0] if len(same) == 1 else ""


def files_with(store: Store, words: Sequence[str], left: str) -> list[Sequence[str]]:
    """List the files of code with any of the words that have left one file, each with that word."""
    found = cached(store, _ANY, f"holders {words}", lambda: _grep(store, words), list[Any]())
    if store.context.hasty and not _is_edited_lately(store, left):
        return found
    for path in store.once(_unstaged)[:_MOST_COMPARED]:
        data = read_in_time(store, path) if path.endswith(SUFFIXES) else b""
        found += [(path, word) for word in words if word.encode() in data]
    return found


def _grep(store: Store, words: Sequence[str]) -> list[Sequence[str]]:
    """Search the code in git's index, but only what has changed since the last such search."""
    times, name = store.once(_last_changes), f"searched for {words}"
    then, found = store.index.kept(name, str(times[_OTHERS])) or (0, [])
    changed = {path for path, time in times.items() if time > then and path.endswith(SUFFIXES)}
    is_few = then and len(changed) <= _MOST_PATHSPECS
    if pathspecs := literal(changed) if is_few else [f"*{suffix}" for suffix in SUFFIXES]:
        options = ("-zoIFw", "--no-color", "--no-line-number", "--no-column", "--cached")
        output = _git(store, "grep", *options, *(f"-e{word}" for word in words), "--", *pathspecs)
        found = [(file, word) for file, word in found if is_few and file not in changed]
        found += {os.fsdecode(line).rpartition("\0")[::2] for line in output.split(b"\n") if line}
    store.index.keep(name, str(times[_OTHERS]), [times[_ANY], found])
    return list(found)


def _is_edited_lately(store: Store, path: str) -> bool:
    """Tell, without starting git, whether a file was written since HEAD last moved."""
    with suppress(OSError):
        moved = os.path.getmtime(os.path.join(store.git.folder, "logs/HEAD"))
        return os.path.getmtime(os.path.join(store.tree.root, path)) > moved
    return False


def has_reverts(store: Store, path: str) -> bool:
    def ask() -> bool:
        options = ("-1", "-i", "--grep=^revert", "HEAD", "--", *literal([path]))
        return bool(_git(store, "rev-list", *options))

    return cached(store, path, "reverts of", ask, False)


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
