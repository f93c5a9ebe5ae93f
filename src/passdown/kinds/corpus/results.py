"""What the corpus's methods return, and how that reads as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from passdown.formats.text import columns
from passdown.store.change import Written

State = Literal["NO_REPO", "REPO_NO_CORPUS", "CORPUS_READY", "PERSIST_FAILED"]
MirrorState = Literal["absent", "current", "stale", "edited", "unknown"]


@dataclass(frozen=True, kw_only=True)
class CorpusWritten(Written):
    """Reports a write. `path` is in the remote. `change` and `commit` name any new commit."""

    remote: str
    mirror: str
    sections: list[str]
    onboarding_complete: bool


@dataclass(frozen=True, kw_only=True)
class CorpusPulled:
    """Reports a pull. `kept` is where a mirror that the remote lacked was set aside."""

    remote: str
    mirror: str
    commit: str
    changed: bool
    kept: str | None
    notices: list[str]
    dry_run: bool
    diff: str


@dataclass(frozen=True, kw_only=True)
class CorpusText:
    """Holds a page of the corpus. `source` is `mirror` where the remote did not vouch for it."""

    section: str | None
    text: str
    next_offset: int | None
    source: Literal["remote", "mirror"]
    mirror: str
    notices: list[str]


@dataclass(frozen=True, kw_only=True)
class LastWrite:
    """The last write through this mirror. One that failed has `error` and `hint`."""

    time: str
    summary: str
    saved: bool
    commit: str | None = None
    error: str | None = None
    hint: str | None = None
    draft: str | None = None


@dataclass(frozen=True, kw_only=True)
class CorpusStatus:
    """Reports the corpus's state. What the remote could not tell is None, or `unknown`."""

    state: State
    remote: str
    reachable: bool
    onboarding_complete: bool | None
    updated: str | None  # by the corpus's own account, from any device
    last_write: LastWrite | None
    mirror: str
    mirror_state: MirrorState
    drafts: list[str]
    notices: list[str]


def written(done: CorpusWritten) -> Iterator[str]:
    if done.commit:
        what = ", ".join(done.sections) or "the corpus"
        yield f"Saved {what} in {done.remote} as {done.commit[:10]}"
    elif not done.dry_run:
        yield f"Nothing to change in {done.remote}"


def onboarded(done: CorpusWritten) -> Iterator[str]:
    yield from written(done)
    todo = "Fill it in with `passdown corpus set`, then run `passdown corpus onboard --complete`."
    if not done.dry_run:
        yield "Onboarding is complete." if done.onboarding_complete else todo


def pulled(done: CorpusPulled) -> Iterator[str]:
    if not done.dry_run:
        verb = "Pulled into" if done.changed else "Up to date:"
        yield f"{verb} {done.mirror} from {done.remote} at {done.commit[:10]}"


def status(found: CorpusStatus, remote: str | None = None, mirror_dir: str | None = None) -> str:
    onboarding = {True: "complete", False: "not complete", None: "unknown"}
    rows = [
        ["state", found.state],
        ["remote", found.remote or "unknown"],
        ["onboarding", onboarding[found.onboarding_complete]],
        *([["updated", found.updated]] if found.updated else []),
        ["mirror", f"{found.mirror} ({found.mirror_state})"],
    ]
    if last := found.last_write:
        outcome = last.error or (f"saved as {last.commit[:10]}" if last.commit else "no change")
        rows.append(["last write", f"{last.time} {last.summary}: {outcome}"])
    rows += [["unsent", draft] for draft in found.drafts]
    if found.state == "PERSIST_FAILED" and last and last.hint:
        rows.append(["next", last.hint])
    elif found.state != "CORPUS_READY":
        repeated = ["--remote"] * bool(remote) + ["--mirror-dir"] * bool(mirror_dir)
        same = f", with the same {' and '.join(repeated)}" if repeated else ""
        rows.append(["next", f"Start with `passdown corpus onboard [--from RESUME.md]`{same}."])
    return columns(rows)
