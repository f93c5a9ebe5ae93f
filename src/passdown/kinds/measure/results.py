"""What `memory.measure` returns, all of it plain JSON, and how it reads as text."""

import json
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from passdown.formats.problems import InvalidError, Problem
from passdown.formats.text import at_most, columns, count, one_line
from passdown.kinds.measure.observations import evidence, shown
from passdown.kinds.measure.rows import Row, label_of, minute, title
from passdown.store.change import Written
from passdown.store.operations.replies import compact_json

_LISTED = 20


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
class _About:
    id: str
    metric: str
    subject: str
    label: str


@dataclass(frozen=True)
class Window(_About):
    """`status` is open, due or closed, as of now. `delta` is `latest` less `start`."""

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
class Goal(_About):
    """`bound` is max or min, and `status` is met, missed or unmeasured. `summary` says it all."""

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
class Series(_About):
    """One baseline. `observations` are oldest first; `earlier` counts those that were left out."""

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


def _name(item: _About) -> str:
    row = {"metric": item.metric, "query_or_url": item.subject, "label": item.label}
    return one_line(title(row), 120)


def _trend(item: Window | Series | Recorded) -> str:
    if not item.start or not item.latest:
        return "no value yet"
    start, latest = (
        f"{shown(one.value)} ({minute(one.observed_at)[:10]}, {one.evidence})"
        for one in (item.start, item.latest)
    )
    if item.start == item.latest:
        return f"start {start}"
    change = "" if item.delta is None else f", change {item.delta:+}"
    return f"start {start}, latest {latest}{change}"


def json_of(*names: str) -> Callable[[Written], str]:
    """Give some of a result's fields as JSON, for a model."""
    return lambda done: compact_json({name: getattr(done, name) for name in names})


def _written(done: Written, headline: str, lines: Sequence[str]) -> list[str]:
    first = f"{headline} in {done.path}" if done.change else f"Nothing to change in {done.path}"
    return [*([] if done.dry_run else [first]), *lines]


def _state(window: Window) -> str:
    if window.status == "closed":
        return f"dropped: {one_line(window.drop_reason, 120)}" if window.drop_reason else "closed"
    return f"{'due since' if window.status == 'due' else 'open until'} {minute(window.ends_at)}"


def recorded(done: Recorded) -> list[str]:
    value = shown(done.observation.value, done.label)
    lines = [f"  {_trend(done)}"] if done.start != done.latest else []
    lines += [f"  {_receipt(done.observation)}"] if done.observation.receipt else []
    lines += [f"  {window.id}: {_state(window)}" for window in done.windows[:_LISTED]]
    return _written(done, f"Recorded {done.id} = {value}", lines)


def goal_set(done: Written, *, drop: bool = False) -> list[str]:
    return _written(done, f"{'Dropped' if drop else 'Set'} {done.id}", [])


def goals(found: Goals) -> str:
    if not found.ok:
        message = f"goals not met: {len(found.problems):,} of {len(found.goals):,}"
        hint = "Measure it under the goal's own name, or change it with `passdown measure goal`."
        raise InvalidError(message, hint, found.problems)
    lines = [one_line(goal.summary, 400) for goal in found.goals]
    return "\n".join(lines) or "No goal is set. Run `passdown measure goal --help`."


def applied(done: Applied) -> list[str]:
    dropped = [f"{' '.join(filter(None, [d.section, d.id]))}: {d.reason}" for d in done.discarded]
    groups = {"added": done.added, "updated": done.updated, "closed": done.closed}
    lines = []
    for verb, items in (groups | {"discarded": dropped}).items():
        said = [f"{verb} {one_line(item, 300)}" for item in items]
        lines += [f"  {line}" for line in at_most(said, _LISTED, "--json lists them all")]
    return _written(done, f"Applied {done.id}", lines)


def _section(name: str, rows: Sequence[Sequence[str]], total: int) -> list[str]:
    heading = f"## {name}" + (f" ({len(rows)} of {total:,})" if total > len(rows) else "")
    return [f"{heading}\n{columns(rows)}"] if rows else []


def due(found: Due) -> str:
    blocks = []
    for name, heading, windows in (
        ("due", "Due: recheck these", found.due),
        ("waiting", "Waiting: do not spend a fetch on these", found.waiting),
    ):
        rows = [[f"{_name(w)}: {_state(w)} ({w.id})\n  {_trend(w)}"] for w in windows]
        blocks += _section(heading, rows, found.totals[name])
    return "\n\n".join(blocks) or "No window is due or waiting."


def _vitals(value: Any, name: str) -> Iterator[list[str]]:
    if isinstance(value, dict) and name.count(".") < 1 and name != "gsc":
        for key, item in value.items():
            yield from _vitals(item, f"{name}.{key}".lstrip("."))
        return
    for row in value if isinstance(value, list) else [value]:
        text = row if isinstance(row, str) else json.dumps(row, ensure_ascii=False)
        yield [name, one_line(text, 300)]


def _baseline(row: Row) -> list[str]:
    measured = f"{one_line(title(row), 120)}: {shown(row.get('value'), label_of(row))}"
    backing = [row.get("source"), evidence(row), row.get("field")]
    said = ", ".join(str(part) for part in backing if part and part != "unavailable")
    return [row["id"], measured, minute(row.get("observed_at")), said]


def ledger(found: Slice) -> str:
    site = ""
    if found.site and found.market:
        site = f" for {found.site['host']} ({found.market['country']}, {found.market['language']})"
    tables = {
        "priorities": [
            [row["id"], row["rank"], row["status"], one_line(row["summary"], 200)]
            for row in found.priorities
        ],
        "observation_windows": [
            [w["id"], w["status"], minute(w["ends_at"]), w["metric"], w.get("query_or_url") or ""]
            for w in found.observation_windows
        ],
        "baselines": [_baseline(row) for row in found.baselines],
        "actions": [
            [minute(row["at"]), row["mode"], row["outcome"], one_line(row["summary"], 200)]
            for row in found.actions
        ],
        "vitals": list(_vitals(found.vitals, "")),
    }
    blocks = [
        block
        for name, rows in tables.items()
        for block in _section(name.replace("_", " ").capitalize(), rows, found.totals.get(name, 0))
    ]
    empty = "Nothing is recorded here. Run `passdown measure record --help`."
    return "\n\n".join([f"# {found.path}{site}", *(blocks or [empty])])


def _receipt(one: Observation) -> str:
    """Describe a value's receipt. The command in it is shown, and never run."""
    if not (receipt := one.receipt):
        return "" if one.value is None else one.evidence
    command = receipt.get("command")
    origin = shlex.join(map(str, command)) if isinstance(command, list) else receipt.get("file")
    commit = f" at {str(receipt['commit'])[:10]}" if receipt.get("commit") else ""
    edits = " with uncommitted edits" if receipt.get("uncommitted_edits") else ""
    excerpt = one_line(str(receipt.get("excerpt", "")), 80)
    return f"receipt: `{one_line(str(origin or command), 120)}`{commit}{edits} gave `{excerpt}`"


def _observation(one: Observation, label: str) -> list[str]:
    origin = [one.source or "", one.tool or "", _receipt(one)]
    return [minute(one.observed_at), shown(one.value, label), *origin]


def history(found: History) -> str:
    blocks = []
    for series in found.series:
        lines = [f"## {_name(series)} ({series.id})", _trend(series)]
        lines += [one_line(series.goal.summary, 400)] if series.goal else []
        lines += ["Field: unavailable"] if series.field_unavailable else []
        if series.earlier:
            every = series.earlier + len(series.observations)
            lines.append(f"{count(series.earlier, 'earlier observation')} left out: --last {every}")
        rows = [_observation(one, series.label) for one in series.observations]
        lines += [columns(rows)] if rows else []
        lines += [f"{window.id}: {_state(window)}" for window in series.windows]
        lines += [f"{row['id']}: {one_line(row['summary'], 120)}" for row in series.actions]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) or "Nothing found."
