"""What `memory.measure` returns. Every value in them is plain JSON."""

from dataclasses import dataclass
from typing import Any

from passdown.formats.problems import Problem
from passdown.store.change import Written


@dataclass(frozen=True)
class Observation:
    """`evidence` is receipt, reported, unsourced or unavailable. A gap's `value` is None."""

    value: Any
    observed_at: str | None
    source: str | None
    tool: str | None
    evidence: str
    receipt: dict[str, Any] | None


@dataclass(frozen=True)
class Window:
    """`status` is open, due or closed, as of now. `delta` is `latest` less `start`."""

    id: str
    metric: str
    subject: str
    label: str
    status: str
    starts_at: str
    ends_at: str
    action_id: str | None
    drop_reason: str | None
    baseline: str | None
    start: Observation | None
    latest: Observation | None
    delta: int | float | None


@dataclass(frozen=True)
class Due:
    """Recheck what is `due`, and spend no fetch on what is `waiting`. Earliest end first."""

    due: list[Window]
    waiting: list[Window]
    totals: dict[str, int]
    next_offset: int | None


@dataclass(frozen=True)
class Goal:
    """`bound` is max or min, and `status` is met, missed or unmeasured. `summary` says it all."""

    id: str
    metric: str
    subject: str
    label: str
    bound: str
    limit: Any
    status: str
    latest: Observation | None
    summary: str


@dataclass(frozen=True)
class Goals:
    """Every goal, the missed ones first. Each that is not met is also a problem, at its line."""

    ok: bool
    goals: list[Goal]
    problems: list[Problem]


@dataclass(frozen=True)
class Series:
    """One baseline. `observations` are oldest first; `earlier` counts those that were left out."""

    id: str
    metric: str
    subject: str
    label: str
    field_unavailable: bool  # a Lab figure with no Field figure beside it
    start: Observation | None
    latest: Observation | None
    delta: int | float | None
    observations: list[Observation]
    earlier: int
    windows: list[Window]
    actions: list[dict[str, Any]]  # those that cite it, or that opened one of its windows
    goal: Goal | None = None


@dataclass(frozen=True)
class History:
    series: list[Series]
    total: int
    next_offset: int | None


@dataclass(frozen=True)
class Slice:
    """Rows under the file's own names, without their `history`. `totals` counts each list."""

    path: str
    site: dict[str, Any] | None
    market: dict[str, Any] | None
    vitals: dict[str, Any]
    baselines: list[dict[str, Any]]
    priorities: list[dict[str, Any]]
    observation_windows: list[dict[str, Any]]
    actions: list[dict[str, Any]]
    totals: dict[str, int]
    next_offset: int | None


@dataclass(frozen=True, kw_only=True)
class Recorded(Written):
    """`start` is the value when the window opened, or without a window the first value."""

    observation: Observation
    label: str
    start: Observation | None
    latest: Observation | None
    delta: int | float | None
    windows: list[Window]  # those that were not closed before, as they are now
    goal: Goal | None = None


@dataclass(frozen=True)
class Discarded:
    section: str
    id: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Applied(Written):
    added: list[str]
    updated: list[str]
    closed: list[str]  # windows
    discarded: list[Discarded]


class Report:
    """What a patch did, gathered for an Applied."""

    def __init__(self) -> None:
        self.added: list[str] = []
        self.updated: list[str] = []
        self.closed: list[str] = []
        self.discarded: list[Discarded] = []

    def note(self, id: str, is_new: bool) -> None:
        (self.added if is_new else self.updated).append(id)

    def discard(self, section: str, id: str, reason: str) -> None:
        self.discarded.append(Discarded(section, id, reason))
