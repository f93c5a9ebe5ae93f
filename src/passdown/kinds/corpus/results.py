"""What the corpus's methods return."""

from dataclasses import dataclass
from typing import Literal

from passdown.store.change import Written

State = Literal["NO_REPO", "REPO_NO_CORPUS", "CORPUS_READY", "PERSIST_FAILED"]
MirrorState = Literal["absent", "current", "stale", "edited", "unknown"]


@dataclass(frozen=True, kw_only=True)
class CorpusWritten(Written):
    """`path` is in the remote. `change` and `commit` name the commit, where one was made."""

    remote: str
    mirror: str
    sections: list[str]
    onboarding_complete: bool


@dataclass(frozen=True, kw_only=True)
class CorpusPulled:
    """`kept` is where a mirror that the remote could not give back was set aside."""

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
    """`source` is `mirror` where the remote did not vouch for it. It goes on at `next_offset`."""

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
    """What could not be learned from the remote is None, or `unknown`."""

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
