"""Find the facts that a change made stale, and show what changed under one and since when.

Facts store hashes, so the old text comes from git.
"""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from passdown.formats import git_text
from passdown.formats.text import one_line
from passdown.formats.times import parse_instant, stamp
from passdown.kinds.facts import moves, sources
from passdown.kinds.facts.anchors.outline import LINES, Watch
from passdown.kinds.facts.anchors.parsing import outline_of
from passdown.kinds.facts.reading import KIND, examined, latest, overdue_since, stale_paths, tables
from passdown.kinds.facts.sources import Finding
from passdown.services.recall import scopes
from passdown.store.findings import LONG, Drift
from passdown.store.index.records import Record
from passdown.store.store import Store

_MOST_SOURCES = 5
_MOST_COMMITS = 10
_MOST_HUNKS = 3
_LONGEST_DIFF = 1500
_NO_OLD_TEXT = (
    "Git lacks the text that was confirmed: it was never committed, or this clone's history "
    "does not reach it."
)
_PRIVATE = "It is not shown, because git ignores it or it leads out of the repository."


def _shifted(span: tuple[int, int], old: str, new: str) -> tuple[int, int]:
    """Where a run of lines stands after an edit, with whatever took the place of its lines."""
    before, after = 0, 0
    kept: dict[int, int] = {0: 0}  # unchanged lines in and around the hunks, from old to new
    for line in (git_text.diff(old.rstrip("\n") + "\n", new.rstrip("\n") + "\n") or "").split("\n"):
        if hunk := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            before, after = int(hunk[1]) - 1, int(hunk[2]) - 1
            continue
        before, after = before + line.startswith((" ", "-")), after + line.startswith((" ", "+"))
        if line.startswith(" "):
            kept[before] = after
    kept[old.rstrip("\n").count("\n") + 2] = new.rstrip("\n").count("\n") + 2
    above = max(n for n in kept if n <= span[0])
    below = min((n for n in kept if n >= span[1]), default=max(kept))
    first, last = kept[above] + span[0] - above, kept[below] - (below - span[1])
    return first, max(first, last)


def span_now(found: Finding, piece: Watch) -> tuple[int, int]:
    """Where watched lines are now, changed or not. Without the old text, where they were."""
    new = outline_of(found.path, moves.read(found.store, found.path))
    if span := piece.span_in(new):
        return piece.span if span[0] == piece.span[0] and span[1] <= piece.span[1] else span
    for version in found.since_stamp()[-1:]:
        old = outline_of(version.path, version.data)
        return _shifted(piece.span_in(old) or piece.span, old.text, new.text)
    return piece.span


def _diffs(found: Finding, base: moves.Version) -> Iterator[str]:
    old = outline_of(base.path, base.data)
    new = outline_of(found.path, moves.read(found.store, found.path))
    pieces = found.lost or found.differing
    if not pieces and old.text and (new.text or not found.store.tree.exists(found.path)):
        yield git_text.diff(old.text, new.text) or ""
    if found.lost:  # only the changes around what is gone matter
        names = [re.escape(piece.name.rpartition(".")[2]) for piece in found.lost]
        hunks = re.split(r"(?m)^(?=@@)", git_text.diff(old.text, new.text) or "")
        removes = re.compile(rf"(?m)^-.*(?<!\w)({'|'.join(names)})(?!\d)").search
        yield from list(filter(removes, hunks))[:_MOST_HUNKS] or hunks
        return
    for piece in {(each.how, each.name): each for each in pieces}.values():
        now = piece
        if piece.how == LINES:
            now = piece._replace(name="{}-{}".format(*span_now(found, piece)))
        texts = (text and text + "\n" for text in (piece.text_in(old), now.text_in(new)))
        heading = f"@@ {sources.spelled([piece])} @@"
        yield re.sub(r"(?m)^@@.*", heading.replace("\\", r"\\"), git_text.diff(*texts) or "")


def _explain(found: Finding) -> Drift:
    if sources.is_private(found.store, found.path):
        return Drift(found.path, found.reason, "", [], _PRIVATE)
    if not (versions := found.since_stamp()):
        return Drift(found.path, found.reason, "", [], _NO_OLD_TEXT)
    diff, notes = "".join(_diffs(found, versions[-1])), []
    parsed = versions[: sources.MOST_PARSED]
    states = [found.state_in(each) for each in parsed]
    changes = zip(versions, states, states[1:], strict=False)
    commits = [one_line(version.summary, 160) for version, new, old in changes if new != old]
    now = moves.Version("", "", found.path, moves.read(found.store, found.path))
    if found.state_in(now) != states[0]:
        notes.append("The latest change is not committed.")
    if len(diff) > _LONGEST_DIFF or len(commits) > _MOST_COMMITS or parsed != versions:
        command = shlex.join(["git", "diff", versions[-1].commit[:12], "--", found.path])
        notes.append(f"There is more: {command}")
        diff = diff[:_LONGEST_DIFF].rpartition("\n")[0] + "\n"
    return Drift(found.path, found.reason, diff, commits[:_MOST_COMMITS], " ".join(notes))


def drift(record: Record, store: Store) -> list[Drift]:
    if not store.standing(record).doubt:
        return []
    stale = [found for found in examined(record, store) if found.reason]
    stale.sort(key=lambda found: not (found.lost or found.is_gone))
    return [_explain(found) for found in stale[:_MOST_SOURCES]]


def _was_stale(store: Store, record: Record, commit: str) -> bool:
    """Whether a source that makes the fact stale, with the same stamp, did so at that commit."""

    def differed(found: Finding, data: bytes) -> bool:
        if moves.text_hash(data) == found.sha256 or found.is_gone:
            return False
        with suppress(TimeoutError):  # a needless reminder costs less than a missed one
            then = sources.state(store, found.path, data, found.lost or found.differing)
            if found.lost:  # to be merely stale then is no excuse
                return not any(then)
            return then != found.stamped_state()
        return False

    stampers = [record, *latest(store, record.data["claim"])]
    for found in examined(record, store):
        if found.reason:
            paths = [*(each.path for each in stampers), *found.names]
            blobs = list(store.git.blobs([f"{commit}:{path}" for path in paths]))
            stamps, files = blobs[: len(stampers)], blobs[len(stampers) :]
            is_same_stamp = any(found.sha256.encode() in (each or b"") for each in stamps)
            # A file that the commit lacks may be ignored, or may have been added later.
            held = [data for data in files if data is not None]
            if is_same_stamp and held and differed(found, held[-1]):
                return True
    return False


def made_stale(paths: Collection[str], since: str, store: Store) -> Iterator[Record]:
    """Find the live facts that one of these files made stale, and that were not at the commit."""
    if not store.index.has_key("source"):
        return
    for found in scopes.placed(store, list(paths), 10**6):
        is_own = found.store is store and found.record.kind == KIND
        if is_own and not store.is_retired(found.record):
            cited = found.record.keys["source"]
            stale = stale_paths(store, found.record)
            is_cause = any(path in paths for path in stale) or (stale and set(cited) <= set(paths))
            if is_cause and not (since and _was_stale(store, found.record, since)):
                yield found.record


def confirmed_at(fact: Record) -> datetime | None:
    entries = tables(fact.fields, "generated") + tables(fact.fields, "verified")
    return max(filter(None, (parse_instant(entry.get("at")) for entry in entries)), default=None)


def _changes_long_ago(store: Store) -> dict[str, datetime]:
    """For each file, the time of its last commit that is not recent."""
    with store.noting():  # a partial clone may lack the history, which other findings do not need
        commits = store.git.last_commits(f"--until={stamp(store.now() - LONG)}")
        return {path: datetime.fromtimestamp(time, UTC) for path, (_, time) in commits.items()}
    return {}


def long_stale_since(fact: Record, store: Store) -> datetime | None:
    times, confirmed = [overdue_since(fact, store)], confirmed_at(fact)
    if confirmed is None or store.now() - confirmed > LONG:
        last = (store.once(_changes_long_ago).get(path) for path in stale_paths(store, fact))
        times += [time for time in last if time and (confirmed is None or time > confirmed)]
    return min((time for time in times if time and store.now() - time > LONG), default=None)


DRIFT = {KIND: drift}
