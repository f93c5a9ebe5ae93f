"""Scores, runs and pending actions, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from passdown.formats.limits import check_page
from passdown.formats.names import nearest
from passdown.kinds.learn.checks import out_of_step
from passdown.kinds.learn.layout import FACTS, Layout, Table, layout_of
from passdown.kinds.learn.priming import STATE
from passdown.kinds.learn.replay import FACT_START, Point, Track, tracks
from passdown.kinds.learn.runs import KIND, STATUSES, Run, from_record, item_of, load_runs
from passdown.kinds.learn.tables import Sheet
from passdown.problems import InvalidError, NotFoundError, Problem, UsageError, warning
from passdown.store.change import Written
from passdown.store.store import Store

Row = TypeVar("Row")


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


def _page(rows: Sequence[Row], limit: int, offset: int) -> tuple[Sequence[Row], int, int | None]:
    check_page(limit, offset)
    end = offset + limit
    return rows[offset:end], len(rows), end if end < len(rows) else None


def _decimal(value: int | Decimal | None) -> Decimal | None:
    return None if value is None else Decimal(value)


def adjustments(run: Run) -> list[Adjustment]:
    """What the run's latest event did, or for a queued run what it would do."""
    values, found = run.values(run.event) or run.values("proposed"), []
    for step in (step for step in run.steps if item_of(step) in values):
        value = values[item_of(step)]
        old, delta, new = map(_decimal, (value["old"], step.get("delta"), value["new"]))
        if run.event == "rolled_back" and delta is not None:
            delta = -delta
        stopped = value.get("stopped", False)
        found.append(Adjustment(*item_of(step), old, delta, new, step["evidence_count"], stopped))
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
    records = store.index.with_key(STATE, wanted) if wanted else store.index.of_kind(KIND)
    page, total, next_offset = _page(records, limit, offset)
    broken = [p for p in store.index.problems() if p.path.startswith(f"{layout.runs}/")]
    return Runs([_summary(from_record(r), layout) for r in page], total, next_offset, broken)


def actions(store: Store, limit: int, offset: int) -> Actions:
    found = []
    for record in store.index.with_key(STATE, "pending"):
        run = from_record(record) if record.kind == KIND else None
        for n, given in run.open_actions() if run else enumerate(record.data["logged"], 1):
            texts = given["owner"], given["action"], given["due"]
            found.append(Action(run.id if run else None, n, *texts, record.path))
    page, total, next_offset = _page(found, limit, offset)
    return Actions(list(page), total, next_offset)


def scores(
    store: Store, name: str | None, id: str | None, history: int, limit: int, offset: int
) -> Scores:
    layout = layout_of(store)
    if name is not None and name not in layout.tables:
        hint = f"The tables are: {', '.join(layout.tables)}."
        raise NotFoundError(f"there is no table {name!r}", hint)
    if history < 0:
        raise UsageError("the length of the history must be at least 0")
    found, problems = load_runs(store, table=name)
    known = tracks(found, layout)
    values: dict[tuple[str, str], Decimal] = {}
    for table in (table for table in layout.tables.values() if name in (None, table.name)):
        if table.name == FACTS:
            values |= {item: known[item].value for item in sorted(known) if item[0] == FACTS}
        else:
            values |= _written(store, table, known, problems)
    items = [item for item in values if id in (None, item[1])]
    if id is not None and not items and name == FACTS:
        items = [(FACTS, store.find(id, "fact").id)]
        values.setdefault(items[0], FACT_START)
    elif id is not None and not items:
        alike = nearest(id, (other for _, other in values))
        hint = f"Did you mean {' or '.join(alike)}?" if alike else "Run `passdown learn scores`."
        raise NotFoundError(f"there is no score {id!r}", hint, problems)
    page, total, next_offset = _page(items, limit, offset)
    rows = [_score(item, values[item], known.get(item), history) for item in page]
    return Scores(rows, list(layout.tables), total, next_offset, problems)


def _written(
    store: Store, table: Table, known: dict[tuple[str, str], Track], problems: list[Problem]
) -> dict[tuple[str, str], Decimal]:
    try:
        document = store.tree.read(table.file)
        if document is None:
            raise NotFoundError(f"the file of table {table.name} is missing")
        sheet = Sheet(table, document)
    except (InvalidError, NotFoundError) as fault:
        problems += fault.problems or [warning(table.file, 1, "no-table", fault.message)]
        return {}
    values = {(table.name, id): v for id in sheet.cells if (v := sheet.value(id)) is not None}
    problems += out_of_step(sheet, (track for item, track in known.items() if item in values))
    return values


def _score(item: tuple[str, str], value: Decimal, track: Track | None, history: int) -> Score:
    if track is None:
        return Score(*item, value, value, 0, 0, [], 0)
    points = list(track.history())
    earlier = max(len(points) - history, 0)
    evidence = sum(move.step["evidence_count"] for move in track.live)
    steps = [_step(point) for point in points[earlier:]]
    return Score(*item, value, track.base, evidence, len(track.live), steps, earlier)


def _step(point: Point) -> Step:
    event, (run, step) = point.event, point.move
    revision, evidence = run.data[event]["revision"], step["evidence_count"]
    time = run.time(event)
    return Step(time, event, run.id, run.subject, revision, point.old, point.new, evidence)
