"""List scores, runs and pending actions, as values and as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from passdown.formats.limits import page
from passdown.formats.names import did_you_mean
from passdown.formats.problems import InvalidError, NotFoundError, Problem, UsageError, warning
from passdown.formats.text import columns, count, one_line
from passdown.kinds.learn.kind import FACTS, RUN, STATE, Layout, layout_of
from passdown.kinds.learn.replay import Scoreboard, Step
from passdown.kinds.learn.runs import STATUSES, Item, Run, from_record, item_of
from passdown.store.change import Written
from passdown.store.operations.declare import Aside
from passdown.store.operations.replies import compact_json
from passdown.store.store import Store

_SEE_SCORES = "Run `passdown learn scores`."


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


def adjustments(run: Run) -> list[Adjustment]:
    """Say what the run's latest event did, or for a queued run what it would do."""
    values, found = run.values(run.event) or run.values("proposed"), []
    for step in (step for step in run.steps if item_of(step) in values):
        value = values[item_of(step)]
        numbers = (value["old"], step.get("delta"), value["new"])
        old, delta, new = (None if number is None else Decimal(number) for number in numbers)
        if run.event == "rolled_back" and delta is not None:
            delta = -delta
        evidence, stopped = step["evidence_count"], value.get("stopped", False)
        found.append(Adjustment(*item_of(step), old, delta, new, evidence, stopped))
    return found


def _summary(run: Run, layout: Layout) -> RunSummary:
    return RunSummary(
        id=run.id,
        subject=run.subject,
        status=run.status,
        time=run.time(),
        author=run.data[run.event]["author"],
        overview=run.data.get("overview", ""),
        revision=run.revision,
        path=run.path,
        log=run.log(layout),
        adjustments=adjustments(run),
    )


def runs(store: Store, status: str | None, limit: int, offset: int) -> Runs:
    wanted = status and status.strip().lower().replace("-", "_").replace(" ", "_")
    if wanted and wanted not in STATUSES:
        raise UsageError(f"there is no status {status!r}", f"Use one of: {', '.join(STATUSES)}.")
    layout = layout_of(store)
    records = store.index.with_key(STATE, wanted) if wanted else store.index.of_kind(RUN.name)
    shown, total, next_offset = page(records, limit, offset)
    broken = [p for p in store.index.problems() if p.path.startswith(f"{layout.runs}/")]
    summaries = [_summary(from_record(record), layout) for record in shown]
    return Runs(summaries, total, next_offset, broken)


def actions(store: Store, limit: int, offset: int) -> Actions:
    found = []
    for record in store.index.with_key(STATE, "pending"):
        run = from_record(record) if record.kind == RUN.name else None
        for n, given in run.open_actions() if run else enumerate(record.data["logged"], 1):
            texts = given["owner"], given["action"], given["due"]
            found.append(Action(run.id if run else None, n, *texts, record.path))
    return Actions(*page(found, limit, offset))


def scores(
    store: Store, name: str | None, id: str | None, history: int, limit: int, offset: int
) -> Scores:
    layout = layout_of(store)
    if name is not None and name not in layout.tables:
        hint = f"The tables are: {', '.join(layout.tables)}."
        raise NotFoundError(f"there is no table {name!r}", hint)
    if history < 0:
        raise UsageError("the length of the history must be at least 0")
    board = Scoreboard(store)
    items, problems = list[Item](), board.broken
    for table in [name] if name else layout.tables:
        try:
            ids = sorted(board.tracks_of(FACTS)) if table == FACTS else board.sheet(table).cells
        except (InvalidError, NotFoundError) as fault:
            file = layout.tables[table].file
            problems += fault.problems or [warning(file, 1, "no-table", fault.message)]
            continue
        items += [(table, one) for one in ids if board.written((table, one)) is not None]
        problems += filter(None, map(board.out_of_step, board.tracks_of(table).values()))
    chosen = [item for item in items if id in (None, item[1])]
    if id is not None and not chosen and name == FACTS:
        chosen = [(FACTS, store.find(id, "fact").id)]
    elif id is not None and not chosen:
        alike = did_you_mean(id, (other for _, other in items), 3).strip()
        raise NotFoundError(f"there is no score {id!r}", alike or _SEE_SCORES, problems)
    shown, total, next_offset = page(chosen, limit, offset)
    rows = [_score(board, item, history) for item in shown]
    return Scores(rows, list(layout.tables), total, next_offset, problems)


def _score(board: Scoreboard, item: Item, history: int) -> Score:
    value, track = cast(Decimal, board.written(item)), board.tracks.get(item)
    if track is None:
        return Score(*item, value, value, 0, 0, [], 0)
    steps = list(track.history())
    earlier = max(len(steps) - history, 0)
    evidence = sum(move.step["evidence_count"] for move in track.live)
    return Score(*item, value, track.base, evidence, len(track.live), steps[earlier:], earlier)


def _move(*values: object) -> str:
    return " -> ".join("none" if value is None else str(value) for value in values)


def learned_text(run: Learned) -> Iterator[str]:
    status, revision = run.status.replace("_", " "), f" as revision {run.revision}"
    revision = revision if run.revision else ""
    if not run.paths:
        yield f"Nothing to change: {run.id} is already {status}{revision}"
    elif not run.dry_run:
        yield f"{status.capitalize()} {run.id}{revision}"
        if run.status != "discarded" and run.adjustments:
            yield columns([[f"  {a.table}", a.id, _move(a.old, a.new)] for a in run.adjustments])
        yield f"Log: {run.log}"


def moves_text(run: Learned) -> list[str]:
    """Give the revision, and the adjustments as JSON, for a model."""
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


def scores_text(found: Scores, id: str | None = None) -> Iterator[str]:
    rows = [[s.table, s.id, str(s.value), str(s.evidence_count), _values(s)] for s in found.scores]
    if not rows:
        yield "No scores yet. See `passdown learn propose --help`."
    elif id is not None:
        yield from map(_details, found.scores)
    else:
        yield columns([["TABLE", "ID", "VALUE", "EVIDENCE", "HISTORY"], *rows])
    yield from map(Aside, found.problems)


def runs_text(found: Runs) -> Iterator[str]:
    rows = [
        [r.id, r.status, count(len(r.adjustments), "change"), one_line(r.overview or r.subject, 60)]
        for r in found.runs
    ]
    yield columns(rows) or "No runs."
    yield from map(Aside, found.problems)


def actions_text(found: Actions) -> str:
    lines = (
        one_line(f"{a.run or a.path} #{a.number}: {a.action} ({a.owner}, due {a.due})")
        for a in found.actions
    )
    return "\n".join(lines) or "No pending actions."
