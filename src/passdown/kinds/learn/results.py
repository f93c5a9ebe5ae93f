"""What `memory.learn` returns, and how it reads as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from passdown.formats.problems import Problem
from passdown.formats.text import columns, count, one_line
from passdown.store.change import Written
from passdown.store.operations.declare import Aside
from passdown.store.operations.replies import compact_json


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


def _move(*values: object) -> str:
    return " -> ".join("none" if value is None else str(value) for value in values)


def learned(run: Learned) -> Iterator[str]:
    status, revision = run.status.replace("_", " "), f" as revision {run.revision}"
    revision = revision if run.revision else ""
    if not run.paths:
        yield f"Nothing to change: {run.id} is already {status}{revision}"
    elif not run.dry_run:
        yield f"{status.capitalize()} {run.id}{revision}"
        if run.status != "discarded" and run.adjustments:
            yield columns([[f"  {a.table}", a.id, _move(a.old, a.new)] for a in run.adjustments])
        yield f"Log: {run.log}"


def moves(run: Learned) -> list[str]:
    """The revision, and the adjustments as JSON, for a model."""
    revision = [f"Revision: {run.revision}"] if run.revision else []
    return [] if run.status == "discarded" else [*revision, compact_json(run.adjustments)]


def _values(score: Score) -> str:
    values = [step.old for step in score.history[:1]] + [step.new for step in score.history]
    return _move(*["…"] * bool(score.earlier_steps), *values)


def _details(score: Score) -> str:
    text = f"{score.table} {score.id}: {score.value} (base {score.base}, "
    text += f"{count(score.runs, 'live run')}, evidence {score.evidence_count})"
    if score.earlier_steps:
        text += f"\n{count(score.earlier_steps, 'earlier step')} left out. Raise --history."
    rows = [
        [s.time[:10], _move(s.old, s.new), s.event.replace("_", " "), s.run, s.revision]
        for s in score.history
    ]
    return f"{text}\n{columns(rows)}".rstrip()


def scores(page: Scores, id: str | None = None) -> Iterator[str]:
    rows = [[s.table, s.id, str(s.value), str(s.evidence_count), _values(s)] for s in page.scores]
    if not rows:
        yield "No scores yet. See `passdown learn propose --help`."
    elif id is not None:
        yield from map(_details, page.scores)
    else:
        yield columns([["TABLE", "ID", "VALUE", "EVIDENCE", "HISTORY"], *rows])
    yield from map(Aside, page.problems)


def runs(page: Runs) -> Iterator[str]:
    rows = [
        [r.id, r.status, count(len(r.adjustments), "change"), one_line(r.overview or r.subject, 60)]
        for r in page.runs
    ]
    yield columns(rows) or "No runs."
    yield from map(Aside, page.problems)


def actions(page: Actions) -> str:
    lines = (
        one_line(f"{a.run or a.path} #{a.number}: {a.action} ({a.owner}, due {a.due})")
        for a in page.actions
    )
    return "\n".join(lines) or "No pending actions."
