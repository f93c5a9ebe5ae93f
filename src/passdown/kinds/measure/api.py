"""`memory.measure`: baselines, windows, priorities and actions."""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import IO, Any, Unpack

from passdown.kinds.measure import reads, rows, values, writes
from passdown.kinds.measure.ledger import Ledger, editing
from passdown.kinds.measure.results import Applied, Due, History, Recorded, Slice
from passdown.kinds.measure.rows import Row, present
from passdown.kinds.measure.writes import one_of, required
from passdown.problems import UsageError
from passdown.store.change import WriteOptions, Written
from passdown.store.store import Store


def _listed(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


class Windows:
    def __init__(self, open_store: Callable[[], Store]) -> None:
        self._open_store = open_store

    def open(
        self,
        metric: str,
        *,
        subject: str,
        ends: str | datetime,
        starts: str | datetime | None = None,
        action: str | None = None,
        label: str | None = None,
        id: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Say when a recheck will mean something: a date, a time, or a span such as `14d`."""
        about = writes.subject_row(metric, subject, label)
        summary = f"Open a window on {rows.title(about)}"
        with editing(self._open_store(), summary, options) as (ledger, change):
            start = writes.moment(starts, ledger.now) if starts else ledger.now
            span = (start, writes.moment(ends, start))
            id = writes.open_window(ledger, about, span, action or None, id, change.notices)
        return change.written(id, ledger.path)

    def drop(self, id: str, *, reason: str, **options: Unpack[WriteOptions]) -> Written:
        """Close a window without a recheck. The reason stays on it."""
        reason = required("--reason", reason)
        with editing(self._open_store(), f"Drop window {id}", options) as (ledger, change):
            writes.drop_window(ledger, id, reason)
        return change.written(id, ledger.path)


class Measure:
    def __init__(self, open_store: Callable[[], Store]) -> None:
        self._open_store = open_store
        self.window = Windows(open_store)

    def init(
        self,
        *,
        site: str,
        country: str | None = None,
        language: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Start a Fig ledger for a site. The market is US and English unless given."""
        from passdown.kinds.measure.site import start

        with self._open_store().change(f"Start the ledger for {site}", options) as change:
            ledger = start(change, site, country, language)
        return change.written(ledger.data["site"]["host"], ledger.path)

    def record(
        self,
        metric: str,
        *,
        subject: str,
        source: str | None = None,
        value: values.Value | None = None,
        from_file: str | os.PathLike[str] | IO[bytes] | None = None,
        pointer: str | None = None,
        unavailable: bool = False,
        tool: str | None = None,
        label: str | None = None,
        id: str | None = None,
        at: str | datetime | None = None,
        close: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Recorded:
        """Record a value, one read from a JSON file, or that it was unavailable.

        A value at or after a window's end closes the window; `close` lets an earlier one do so.
        """
        store, about = self._open_store(), writes.subject_row(metric, subject, label)
        if [value is not None, from_file is not None, unavailable].count(True) != 1:
            raise UsageError(
                "a record needs one value", "Give one of --value, --from and --unavailable."
            )
        if (from_file is None) != (pointer is None):
            hint = "Write it as --from report.json --pointer /totals/percent."
            raise UsageError("--from and --pointer go together", hint)
        if from_file is not None:
            from passdown.kinds.measure import receipts

            found, source = receipts.from_file(store, from_file, pointer or ""), source or "file"
        else:
            found = {"value": rows.UNAVAILABLE if value is None else values.parse(value)}
        return _record(
            store, about, found | present(source=source, tool=tool), id, at, close, options
        )

    def run(
        self,
        metric: str,
        command: Sequence[str],
        *,
        subject: str,
        pointer: str | None = None,
        regex: str | None = None,
        source: str = "command",
        tool: str | None = None,
        label: str | None = None,
        id: str | None = None,
        close: bool = False,
        timeout: float | None = None,
        **options: Unpack[WriteOptions],
    ) -> Recorded:
        """Run a command, without a shell, and record the value in its output with a receipt."""
        from passdown.kinds.measure import receipts

        about, command = writes.subject_row(metric, subject, label), _listed(command)
        required("the command, after --", command[0] if command else None)
        receipts.check_selector(pointer, regex)
        # Whatever would refuse the write does so before a long run. The run itself holds no lock.
        with editing(self._open_store(), "", options) as (ledger, _):
            writes.check_source(ledger, source)
            writes.baseline_for(ledger, about, id)
        found = receipts.from_command(self._open_store(), command, pointer, regex, timeout)
        found |= present(source=source, tool=tool)
        recorded = _record(self._open_store(), about, found, id, None, close, options)
        if recorded.dry_run:
            recorded.notices.append("The command did run, to give the value.")
        return recorded

    def priority(
        self,
        id: str | None = None,
        *,
        rank: str | None = None,
        summary: str | None = None,
        status: str | None = None,
        url: str | None = None,
        rationale: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Add a priority, or change the given fields of one. `status` is open or closed."""
        fields = present(
            rank=rank and one_of("rank", rank, rows.RANKS),
            status=status and one_of("status", status, ("open", "closed")),
            summary=summary if summary is None else required("--summary", summary),
            url=url,
            rationale=rationale,
        )
        if id is None and summary:  # whoever reports a finding again means that it is open
            fields.setdefault("status", "open")
        store = self._open_store()
        with editing(store, f"Set priority {id or summary}", options) as (ledger, change):
            id = writes.set_priority(ledger, id, fields)
        return change.written(id, ledger.path)

    def action(
        self,
        *,
        mode: str,
        outcome: str,
        summary: str,
        specialist: str | None = None,
        urls: Sequence[str] = (),
        evidence: Sequence[str] = (),
        id: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Log how a run ended. `quiet` is refused while a P0 is open or a window is due."""
        store = self._open_store()
        outcomes = [outcome for allowed in rows.OUTCOMES.values() for outcome in allowed]
        with editing(store, f"Log a run: {summary}", options) as (ledger, change):
            fields = {
                "mode": one_of("mode", mode, list(rows.OUTCOMES)),
                "specialist": specialist or (reads.OWNER if ledger.is_fig else store.author),
                "summary": required("--summary", summary),
                "urls": _listed(urls),
                "outcome": one_of("run's outcome", outcome, outcomes),
                "evidence_refs": _listed(evidence),
            }
            id = writes.add_action(ledger, id, fields, change.notices)
        return change.written(id, ledger.path)

    def apply(
        self,
        patch: Mapping[str, Any] | str,
        *,
        name: str = "patch",
        **options: Unpack[WriteOptions],
    ) -> Applied:
        """Merge a partial ledger, given as an object or as JSON text that errors call `name`."""
        from passdown.kinds.measure.patch import Patch

        given = Patch(patch, name)
        with editing(self._open_store(), f"Apply {name}", options) as (ledger, change):
            report = given.apply(ledger)
        return Applied(**change.outcome(name, ledger.path), **report)

    def due(self, *, limit: int = 50, offset: int = 0) -> Due:
        """The windows to recheck now, and those not to spend a fetch on."""
        return reads.due(Ledger.read(self._open_store()), limit, offset)

    def show(self, *, specialist: str | None = None, limit: int = 50, offset: int = 0) -> Slice:
        """The ledger as it stands, or the slice of it that a specialist needs."""
        return reads.show(Ledger.read(self._open_store()), specialist, limit, offset)

    def history(
        self,
        name: str | None = None,
        *,
        subject: str | None = None,
        last: int | None = 20,
        limit: int = 20,
        offset: int = 0,
    ) -> History:
        """Baselines over time, by id or metric. With `last=None`, every observation of each."""
        return reads.history(Ledger.read(self._open_store()), name, subject, last, limit, offset)


def _record(
    store: Store,
    about: Row,
    found: Row,
    id: str | None,
    at: str | datetime | None,
    close: bool,
    options: WriteOptions,
) -> Recorded:
    with editing(store, f"Record {rows.title(about)}", options) as (ledger, change):
        when = writes.observed_time(at, ledger.now)
        new = (
            {"value": found["value"], "observed_at": when} | rows.without(found, "receipt") | found
        )
        id, fields = writes.record(ledger, about, new, id or None, close, change.notices)
    return Recorded(**change.outcome(id, ledger.path), **fields)
