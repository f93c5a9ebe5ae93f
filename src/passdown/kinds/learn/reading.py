"""Scores, runs and pending actions, a page at a time."""

from decimal import Decimal

from passdown.formats.limits import page
from passdown.formats.names import did_you_mean
from passdown.formats.problems import InvalidError, NotFoundError, Problem, UsageError, warning
from passdown.kinds.learn import results
from passdown.kinds.learn.checks import out_of_step
from passdown.kinds.learn.layout import FACTS, Layout, Table, layout_of
from passdown.kinds.learn.priming import STATE
from passdown.kinds.learn.replay import FACT_START, Point, Track, tracks
from passdown.kinds.learn.runs import KIND, STATUSES, Item, Run, from_record, item_of, load_runs
from passdown.kinds.learn.tables import Sheet
from passdown.store.store import Store

_SEE_SCORES = "Run `passdown learn scores`."


def _decimal(value: int | Decimal | None) -> Decimal | None:
    return None if value is None else Decimal(value)


def adjustments(run: Run) -> list[results.Adjustment]:
    """What the run's latest event did, or for a queued run what it would do."""
    values, found = run.values(run.event) or run.values("proposed"), []
    for step in (step for step in run.steps if item_of(step) in values):
        value = values[item_of(step)]
        old, delta, new = map(_decimal, (value["old"], step.get("delta"), value["new"]))
        if run.event == "rolled_back" and delta is not None:
            delta = -delta
        evidence, stopped = step["evidence_count"], value.get("stopped", False)
        found.append(results.Adjustment(*item_of(step), old, delta, new, evidence, stopped))
    return found


def _summary(run: Run, layout: Layout) -> results.RunSummary:
    return results.RunSummary(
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


def runs(store: Store, status: str | None, limit: int, offset: int) -> results.Runs:
    wanted = status and status.strip().lower().replace("-", "_").replace(" ", "_")
    if wanted and wanted not in STATUSES:
        raise UsageError(f"there is no status {status!r}", f"Use one of: {', '.join(STATUSES)}.")
    layout = layout_of(store)
    records = store.index.with_key(STATE, wanted) if wanted else store.index.of_kind(KIND)
    shown, total, next_offset = page(records, limit, offset)
    broken = [p for p in store.index.problems() if p.path.startswith(f"{layout.runs}/")]
    summaries = [_summary(from_record(record), layout) for record in shown]
    return results.Runs(summaries, total, next_offset, broken)


def actions(store: Store, limit: int, offset: int) -> results.Actions:
    found = []
    for record in store.index.with_key(STATE, "pending"):
        run = from_record(record) if record.kind == KIND else None
        for n, given in run.open_actions() if run else enumerate(record.data["logged"], 1):
            texts = given["owner"], given["action"], given["due"]
            found.append(results.Action(run.id if run else None, n, *texts, record.path))
    return results.Actions(*page(found, limit, offset))


def scores(
    store: Store, name: str | None, id: str | None, history: int, limit: int, offset: int
) -> results.Scores:
    layout = layout_of(store)
    if name is not None and name not in layout.tables:
        hint = f"The tables are: {', '.join(layout.tables)}."
        raise NotFoundError(f"there is no table {name!r}", hint)
    if history < 0:
        raise UsageError("the length of the history must be at least 0")
    found, problems = load_runs(store, table=name)
    known = tracks(found, layout)
    values: dict[Item, Decimal] = {}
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
        alike = did_you_mean(id, (other for _, other in values), 3).strip()
        raise NotFoundError(f"there is no score {id!r}", alike or _SEE_SCORES, problems)
    shown, total, next_offset = page(items, limit, offset)
    rows = [_score(item, values[item], known.get(item), history) for item in shown]
    return results.Scores(rows, list(layout.tables), total, next_offset, problems)


def _written(
    store: Store, table: Table, known: dict[Item, Track], problems: list[Problem]
) -> dict[Item, Decimal]:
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


def _score(item: Item, value: Decimal, track: Track | None, history: int) -> results.Score:
    if track is None:
        return results.Score(*item, value, value, 0, 0, [], 0)
    points = list(track.history())
    earlier = max(len(points) - history, 0)
    evidence = sum(move.step["evidence_count"] for move in track.live)
    steps = [_step(point) for point in points[earlier:]]
    return results.Score(*item, value, track.base, evidence, len(track.live), steps, earlier)


def _step(point: Point) -> results.Step:
    event, (run, step) = point.event, point.move
    time, revision, evidence = run.time(event), run.data[event]["revision"], step["evidence_count"]
    return results.Step(time, event, run.id, run.subject, revision, point.old, point.new, evidence)
