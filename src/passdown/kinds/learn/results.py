"""What `memory.learn` returns."""

from dataclasses import dataclass
from decimal import Decimal

from passdown.formats.problems import Problem
from passdown.store.change import Written


@dataclass(frozen=True)
class Step:
    """One point in a score's past. `event` is `applied` or `rolled_back`."""

    time: str
    event: str
    run: str
    subject: str
    revision: str
    old: Decimal | None  # None before a row was added
    new: Decimal | None  # None once it was taken back
    evidence_count: int


@dataclass(frozen=True)
class Score:
    """`history` is oldest first, and leaves out `earlier_steps` steps before it."""

    table: str
    id: str
    value: Decimal
    base: Decimal
    evidence_count: int  # of the live runs
    runs: int
    history: list[Step]
    earlier_steps: int


@dataclass(frozen=True)
class Scores:
    scores: list[Score]
    tables: list[str]
    total: int
    next_offset: int | None
    problems: list[Problem]


@dataclass(frozen=True)
class Adjustment:
    """`delta` is None for a new row, and `stopped` is true at the edge of the range."""

    table: str
    id: str
    old: Decimal | None
    delta: Decimal | None
    new: Decimal | None
    evidence_count: int
    stopped: bool


@dataclass(frozen=True, kw_only=True)
class Learned(Written):
    """`id` is the run's and `path` its record. `revision` is None until it is applied."""

    status: str
    revision: str | None
    previous_revision: str | None
    log: str
    adjustments: list[Adjustment]


@dataclass(frozen=True)
class RunSummary:
    id: str
    subject: str
    status: str
    time: str
    author: str
    overview: str
    revision: str | None
    path: str
    log: str
    adjustments: list[Adjustment]


@dataclass(frozen=True)
class Runs:
    runs: list[RunSummary]
    total: int
    next_offset: int | None
    problems: list[Problem]


@dataclass(frozen=True)
class Action:
    """`run` is None for an action in a hand-written log."""

    run: str | None
    number: int
    owner: str
    action: str
    due: str
    path: str


@dataclass(frozen=True)
class Actions:
    actions: list[Action]
    total: int
    next_offset: int | None
