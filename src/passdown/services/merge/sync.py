"""`sync`: bring the personal store and a git remote to the same commit."""

import os
import random
import time
from dataclasses import dataclass

from passdown.formats import secrets
from passdown.formats.merging import Side
from passdown.formats.problems import ConflictError, NotFoundError, RemoteError, error
from passdown.services.merge.resolve import resolve
from passdown.store.store import Store
from passdown.store.writing import locked, start_personal
from passdown.worktree.git import Git, literal

_BRANCH = "refs/heads/main"
_THEIRS = "refs/remotes/origin/main"
_MOST_RACES = 12
_TIMEOUT = 120


@dataclass(frozen=True)
class Synced:
    """`pulled` and `pushed` count commits; in a dry run, those that would move."""

    remote: str
    pulled: int
    pushed: int
    commit: str | None
    dry_run: bool


def sync(store: Store, remote: str | None, prefer: Side | None, dry_run: bool) -> Synced:
    git = store.git
    if not dry_run:
        store.refuse_if_read_only()
    url = remote or git.ask("config", "remote.origin.url")
    if not url:
        raise NotFoundError(
            "the personal memory has no remote", "Run `passdown sync --remote URL`."
        )
    url = os.path.abspath(url) if os.path.exists(url) else url
    start_personal(store)
    if remote and not dry_run:
        if git.ask("config", "remote.origin.url"):
            _fetch(git, url)  # a mistyped address must not replace one that works
        git.run("config", "--", "remote.origin.url", url)
    pulled = 0
    for attempt in range(_MOST_RACES):
        theirs = _fetch(git, url)
        pulled += _count(git, theirs, git.head())
        if not dry_run:
            with locked(store):
                _merge(store, theirs, prefer)
        head = git.head()
        pushed = _count(git, head, theirs)
        done = (
            git.attempt("push", "--quiet", "--", url, f"{head}:{_BRANCH}", timeout=_TIMEOUT)
            if pushed and not dry_run
            else None
        )
        if done is None or not done.returncode:
            return Synced(secrets.redact(url), pulled, pushed, head or None, dry_run)
        time.sleep(random.uniform(0.02, 0.1 * (attempt + 1)))
        if _fetch(git, url) == theirs:  # nobody else pushed, so trying again cannot help
            break
    raise _failure("did not take the push", done.stderr if done else b"")


def _failure(what: str, said: bytes) -> RemoteError:
    cause = secrets.redact(" ".join(said.decode(errors="replace").split()))[:400]
    hint = (
        "Nothing is lost: your memory is committed here. "
        "Run the command again later, or correct the address with --remote."
    )
    return RemoteError(f"the remote {what}: {cause}", hint)


def _fetch(git: Git, url: str) -> str:
    """The remote's commit, or nothing where it has none yet."""
    # With a pattern, a remote that lacks the branch is no failure.
    options = ("--quiet", "--prune", "--no-tags")
    done = git.attempt("fetch", *options, "--", url, f"+{_BRANCH}*:{_THEIRS}*", timeout=_TIMEOUT)
    if done.returncode:
        raise _failure("cannot be reached", done.stderr)
    return git.ask("rev-parse", "-q", "--verify", _THEIRS)


def _count(git: Git, tip: str, other: str) -> int:
    return int(git.ask("rev-list", "--count", tip, *([f"^{other}"] if other else []))) if tip else 0


def _commit_all(git: Git, message: str) -> None:
    git.run("add", "--all")
    if git.operation() or git.ask("status", "--porcelain"):
        git.run("commit", "--quiet", "-m", message)


def _merge(store: Store, theirs: str, prefer: Side | None) -> None:
    git = store.git
    if git.operation():  # an earlier sync was killed
        _finish(store, prefer)
    _commit_all(git, "Keep edits made by hand")
    if not _count(git, theirs, git.head()):
        return
    options = ("--no-commit", "--ff", "--allow-unrelated-histories", "-Xno-renames")
    done = git.attempt("merge", *options, theirs)
    if done.returncode and not git.unmerged():
        raise _failure("has commits that git cannot merge", done.stderr)
    _finish(store, prefer)


def _finish(store: Store, prefer: Side | None) -> None:
    """Finish the merge, or take it back on a true conflict so that the store stays usable."""
    git = store.git
    try:
        left = resolve(store, (), prefer, {}).left
        if left and not prefer:
            problems = [error(path, 1, "conflict", "both sides changed it") for path in left]
            raise ConflictError(f"both sides changed {', '.join(left)}", "", problems)
        if left:
            git.run("checkout", f"--{prefer}", "--", *literal(left))
    except ConflictError as conflict:
        git.attempt("merge", "--abort")
        conflict.hint = (
            "Both versions are kept: yours here, and the other on the remote. "
            "Choose with `passdown sync --ours` or `passdown sync --theirs`."
        )
        raise
    _commit_all(git, "Merge personal memory")
