"""`memory.measure`: baselines, goals, windows, priorities and actions."""

import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import IO, Annotated, Any, Unpack

from passdown.formats import names, times
from passdown.formats.limits import JSON_BYTES, check_timeout, page
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.formats.text import command_line
from passdown.kinds.measure import observations, reading, receipts, results, rows, scaffold, writing
from passdown.kinds.measure.ledger import Ledger, editing
from passdown.kinds.measure.patch import Merge, Patch
from passdown.kinds.measure.results import Applied, Due, Goals, History, Recorded, Slice
from passdown.kinds.measure.rows import ACTIONS, GOALS, PRIORITIES, present
from passdown.kinds.measure.writing import one_of, required
from passdown.store.change import WriteOptions, Written
from passdown.store.operations.declare import Api, Arg, File, command, many, tool
from passdown.store.operations.replies import compact_json

_ROWS = 10  # for a model, in one reply
_lookup = partial(tool, text=compact_json, fixed={"limit": _ROWS})
_WORST_FIRST = ("missed", "unmeasured", "met")
_FEW_SERIES = {"last": _ROWS, "limit": 3}
Subject = Annotated[str, "A query, URL or other thing."]
Label = Annotated[str | None, Arg("Of a speed figure: lab or field.", "--label lab|field")]
NewId = Annotated[str | None, "The id of a new row; by default one is made."]
Pointer = Annotated[str | None, Arg("Where the value is in the JSON.", "--pointer /JSON/POINTER")]
ToolName = Annotated[str | None, "What gave the value."]
Close = Annotated[bool, "Close its window, even before the end."]
When = str | datetime


class Windows(Api):
    """Open and drop observation windows."""

    prefix = "measure window"

    @command("passdown measure window open p95_ms --subject /search --ends 14d", says="Opened")
    @tool("measure window", "metric subject ends label action_id=action", "wait for a recheck")
    def open(
        self,
        metric: str,
        *,
        subject: Subject,
        ends: Annotated[When, Arg("A date, or a span such as 14d.", "--ends WHEN")],
        starts: Annotated[When | None, Arg("When the change went out.", "--starts WHEN")] = None,
        action: Annotated[str | None, "The action whose effect it watches."] = None,
        label: Label = None,
        id: NewId = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Say when a recheck will mean something. The window starts now by default."""
        about = writing.subject_row(metric, subject, label)
        summary = f"Open a window on {rows.title(about)}"
        with editing(self._store(), summary, options) as (ledger, change):
            start = times.parse_when(str(starts or ledger.now), ledger.now)
            if (end := times.parse_when(str(ends), start)) <= start:
                hint = "Give a later --ends, or an earlier --starts."
                raise InvalidError("a window must end after it starts", hint)
            row = writing.new_window(ledger, about, action or None, id)
            row |= {"starts_at": rows.stamp(start), "ends_at": rows.stamp(end), "status": "open"}
            ledger.touch(ledger.add(rows.WINDOWS, row))
        return change.written(row["id"], ledger.path)

    @command('passdown measure window drop win:p95 --reason "It is gone."', says="Dropped")
    @tool("measure drop_window", "id summary=reason", "give it up")
    def drop(
        self,
        id: str,
        *,
        reason: Annotated[str, "Why it will not be rechecked."],
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Close a window without a recheck. The reason stays on it."""
        reason = required("--reason", reason)
        with editing(self._store(), f"Drop window {id}", options) as (ledger, change):
            window = ledger.find(rows.WINDOWS, id, "Run `passdown measure due`.")
            if window["status"] != "closed":
                ledger.touch(window, status="closed", drop_reason=reason)
            elif window.get("drop_reason") != reason:
                hint = f"Run `{command_line('passdown show', id)}`."
                raise ConflictError(f"the window {id} is already closed", hint)
        return change.written(id, ledger.path)


class Measure(Api):
    """Record measurements, and know when to look again."""

    prefix = "measure"

    @property
    def window(self) -> Windows:
        return Windows(self)

    @command("passdown measure init --site example.com --country GB", says="Started the ledger for")
    @tool("measure init", "site country language", "start a site's ledger")
    def init(
        self,
        *,
        site: Annotated[str, Arg("Its host name.", "--site HOST")],
        country: Annotated[str | None, "A code; US by default."] = None,
        language: Annotated[str | None, "A code; en by default."] = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Start a Fig ledger for a site. Other projects need no init."""
        with self._store().change(f"Start the ledger for {site}", options) as change:
            ledger = scaffold.start(change, site, country, language)
        return change.written(ledger.data["site"]["host"], ledger.path)

    @command(
        'passdown measure record serp_position --subject "tide tables" --source fig_mcp --value 8',
        "passdown measure record coverage --subject src --from cov.json --pointer /totals/percent",
        text=results.recorded,
    )
    @tool(
        "measure record",
        "metric subject value source tool label unavailable",
        "a value that you observed, never a guess",
        says="Recorded",
        text=results.json_of("delta", "start", "windows"),
    )
    def record(
        self,
        metric: str,
        *,
        subject: Subject,
        source: Annotated[str | None, "Such as agent_recorded."] = None,
        value: Annotated[observations.Value | None, "As observed."] = None,
        from_file: Annotated[
            str | os.PathLike[str] | IO[bytes] | None, Arg("Take it from JSON.", "", file="--from")
        ] = None,
        pointer: Pointer = None,
        unavailable: Annotated[bool, "It could not be measured."] = False,
        tool: ToolName = None,
        label: Label = None,
        id: NewId = None,
        at: Annotated[When | None, Arg("When it was observed; else now.", "--at TIME")] = None,
        close: Close = False,
        **options: Unpack[WriteOptions],
    ) -> Recorded:
        """Record a value, with where it came from.

        A value at or after a window's end closes the window.
        """
        store, about = self._store(), writing.subject_row(metric, subject, label)
        if [value is not None, from_file is not None, unavailable].count(True) != 1:
            hint = "Give one of --value, --from and --unavailable."
            raise UsageError("a record needs one value", hint)
        if (from_file is None) != (pointer is None):
            hint = "Write it as --from report.json --pointer /totals/percent."
            raise UsageError("--from and --pointer go together", hint)
        if from_file is not None:
            receipt = receipts.from_file(store, from_file, pointer or "")
            value, source = receipt["value"], source or "file"
        else:
            value = rows.UNAVAILABLE if value is None else observations.parse_value(value)
            receipt = None
        new = writing.observed(value, at, source=source, tool=tool, receipt=receipt)
        return writing.record(store, about, new, id, close, options)

    @command(
        "passdown measure run p95_ms --subject /search --regex 'p95: ([0-9.]+)' -- ./bench.sh",
        text=results.recorded,
    )
    def run(
        self,
        metric: str,
        command: Annotated[Sequence[str], Arg(typed="-- COMMAND...")],
        *,
        subject: Subject,
        pointer: Pointer = None,
        regex: Annotated[str | None, "The value is its first group."] = None,
        source: Annotated[str, "Where it came from."] = "command",
        tool: ToolName = None,
        label: Label = None,
        id: NewId = None,
        close: Close = False,
        timeout: Annotated[float | None, Arg("The command's limit.", "--timeout SECONDS")] = None,
        **options: Unpack[WriteOptions],
    ) -> Recorded:
        """Run a command, and record its figure with a receipt.

        It runs without a shell, and in a dry run too.
        """
        check_timeout(timeout)
        about, command = writing.subject_row(metric, subject, label), many(command)
        required("the command, after --", command[0] if command else None)
        receipts.check_selector(pointer, regex)
        # Whatever would refuse the write does so before a long run. The run itself holds no lock.
        with editing(self._store(), "", options) as (ledger, _):
            writing.check_source(ledger, source)
            writing.baseline_for(ledger, about, id)
        receipt = receipts.from_command(self._store(), command, pointer, regex, timeout)
        store, value = self._store(), receipt["value"]
        new = writing.observed(value, None, source=source, tool=tool, receipt=receipt)
        recorded = writing.record(store, about, new, id, close, options)
        if recorded.dry_run:
            recorded.notices.append("The command did run, to give the value.")
        return recorded

    @command(
        "passdown measure goal p95_ms --subject /search --max 200",
        "passdown measure goal p95_ms --subject /search --drop",
        text=results.goal_set,
    )
    @tool("measure goal", "metric subject max min label", "set a limit", says="Saved")
    def goal(
        self,
        metric: str,
        *,
        subject: Subject,
        max: Annotated[observations.Value | None, Arg("The most allowed.", "--max VALUE")] = None,
        min: Annotated[observations.Value | None, Arg("The least allowed.", "--min VALUE")] = None,
        label: Label = None,
        drop: Annotated[bool, "Remove the goal."] = False,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Set, change or drop the limit that a metric's newest value must keep."""
        about = writing.subject_row(metric, subject, label)
        given = (("max", max), ("min", min))
        limit = {bound: writing.goal_limit(bound, v) for bound, v in given if v is not None}
        if len(limit) + drop != 1:
            raise UsageError("a goal needs one limit", "Give one of --max, --min and --drop.")
        summary = f"{'Drop' if drop else 'Set'} the goal for {rows.title(about)}"
        with editing(self._store(), summary, options) as (ledger, change):
            if not drop:
                goal = writing.set_goal(ledger, about, limit)
            elif goal := ledger.like(GOALS, about) or {}:
                ledger.data[GOALS].remove(goal)
                if not ledger.data[GOALS]:
                    del ledger.data[GOALS]
            else:
                hint = "`passdown measure check` lists the goals. A Lab or Field one needs --label."
                raise NotFoundError(f"{rows.title(about)} has no goal", hint)
        return change.written(goal["id"], ledger.path)

    @command("passdown measure check", text=results.goals)
    def check(self) -> Goals:
        """Compare each goal with its newest value. A miss, or no value, fails with exit code 6."""
        ledger = Ledger(self._store())
        found = list(reading.judged(ledger, ledger.data.get(GOALS, ())))
        found.sort(key=lambda goal: _WORST_FIRST.index(goal.status))
        places = {row["id"]: at for at, row in ledger.saved.rows(GOALS)}
        problems = [
            ledger.saved.error(places[goal.id], f"goal-{goal.status}", goal.summary)
            for goal in found
            if goal.status != "met"
        ]
        return Goals(not problems, found, problems)

    @command(
        'passdown measure priority pri:docs-links --rank P1 --summary "Nothing links to /pricing."',
        "passdown measure priority pri:docs-links --status closed",
        says="Saved",
    )
    @tool("measure priority", "id rank summary status url rationale", "add or change one")
    def priority(
        self,
        id: str | None = None,
        *,
        rank: Annotated[str | None, "P0, the most urgent, P1 or P2."] = None,
        summary: Annotated[str | None, "What needs doing."] = None,
        status: Annotated[str | None, "open or closed."] = None,
        url: Annotated[str | None, "Its page."] = None,
        rationale: Annotated[str | None, "What was observed."] = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Add a priority, or change one by its id."""
        fields = present(
            rank=rank and one_of("rank", rank, rows.RANKS),
            status=status and one_of("status", status, ("open", "closed")),
            summary=summary if summary is None else required("--summary", summary),
            url=url,
            rationale=rationale,
        )
        if id is None and summary:  # whoever reports a finding again means that it is open
            fields.setdefault("status", "open")
        with editing(self._store(), f"Set priority {id or summary}", options) as (ledger, change):
            id = id or writing.priority_id(required("--summary", summary))
            if summary and id not in ledger.by_id[PRIORITIES]:
                required("--rank (P0, P1 or P2)", rank)
                ledger.add(PRIORITIES, {"id": id, "rank": "", "status": "open"})
            row = ledger.find(PRIORITIES, id, "To add one, give --rank and --summary.")
            if row | fields != row:
                ledger.touch(row, **fields)
        return change.written(id, ledger.path)

    @command(
        'passdown measure action --mode automatic --outcome quiet --summary "Nothing moved."',
        says="Logged",
    )
    @tool("measure log", "status=outcome summary evidence urls", "how a run ended")
    def action(
        self,
        *,
        mode: Annotated[str | None, "automatic or strategic; by default the outcome's."] = None,
        outcome: Annotated[str, "shipped, measured, quiet or deferred; planned if strategic."],
        summary: Annotated[str, Arg("What the run did.", obvious=True)],
        specialist: Annotated[str | None, "Who ran it."] = None,
        urls: Annotated[Sequence[str], Arg("A page that it touched.", "--url", obvious=True)] = (),
        evidence: Annotated[Sequence[str], Arg("A baseline it rests on.", "--evidence ID")] = (),
        id: NewId = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Log how a run ended. The newest 20 are kept.

        `quiet` is refused while a P0 is open or a window is due.
        """
        store, modes = self._store(), {o: m for m, each in rows.OUTCOMES.items() for o in each}
        outcome = one_of("run's outcome", outcome, list(modes))
        with editing(store, f"Log a run: {summary}", options) as (ledger, change):
            id = id or f"act:{ledger.now.date()}-{outcome}-{names.random_suffix(4)}"
            row: rows.Row = {
                "id": writing.unused(ledger, ACTIONS, id),
                "at": rows.stamp(ledger.now),
                "mode": one_of("mode", mode or modes[outcome], list(rows.OUTCOMES)),
                "specialist": specialist or (reading.OWNER if ledger.is_fig else store.author),
                "summary": required("--summary", summary),
                "urls": list(many(urls)),
                "outcome": outcome,
                "evidence_refs": list(many(evidence)),
            }
            if fault := writing.action_fault(ledger, row):
                raise InvalidError(*fault)
            for name in many(evidence):
                if not any(name in ledger.by_id[section] for section in rows.NOUNS):
                    ledger.notify(f"The evidence {name} is no row of the ledger.")
            # Rows dated ahead of our clock must not push out the one that we acknowledge.
            others = rows.newest_actions(ledger.data[ACTIONS])[: rows.KEPT_ACTIONS - 1]
            ledger.data[ACTIONS] = rows.newest_actions([row, *others])
        return change.written(row["id"], ledger.path)

    @command("passdown measure apply audit.json", text=results.applied)
    def _apply(
        self, file: Annotated[File, Arg(typed="PATCH.json")], **options: Unpack[WriteOptions]
    ) -> Applied:
        """Merge a specialist's partial ledger; - is standard input."""
        return self.apply(file.read(JSON_BYTES), name=file.name, **options)

    @tool(
        "measure apply",
        "patch",
        "a patch",
        says="Applied",
        text=results.json_of("added", "updated", "closed", "discarded"),
    )
    def apply(
        self,
        patch: Annotated[Mapping[str, Any] | str, "A partial ledger as JSON."],
        *,
        name: str = "patch",
        **options: Unpack[WriteOptions],
    ) -> Applied:
        """Merge a partial ledger, given as an object or as JSON text that errors call `name`."""
        given = Patch(patch, name)
        with editing(self._store(), f"Apply {name}", options) as (ledger, change):
            report = Merge(ledger, given).run()
        return Applied(**change.outcome(name, ledger.path), **report)

    @command("passdown measure due", text=results.due)
    @_lookup("lookup due", "offset", "rechecks")
    def due(self, *, limit: int = 50, offset: int = 0) -> Due:
        """List what to recheck now, and what not to fetch yet."""
        ledger, pager = Ledger(self._store()), reading.Pager(limit, offset)
        ordered = sorted(ledger.data[rows.WINDOWS], key=lambda row: rows.time_of(row, "ends_at"))

        def having(status: str, name: str) -> list[results.Window]:
            found = (row for row in ordered if rows.window_status(row, ledger.now) == status)
            return [reading.window(ledger, row) for row in pager(name, found)]

        return Due(having("due", "due"), having("open", "waiting"), pager.totals, pager.next_offset)

    @command(
        "passdown measure show",
        "passdown measure show --for fig-site-audit --json",
        text=results.ledger,
    )
    @_lookup("lookup ledger", "name=specialist offset", "all of it, or a specialist's part (name)")
    def show(
        self,
        *,
        specialist: Annotated[str | None, Arg("Only what it needs.", "--for SPECIALIST")] = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Slice:
        """Print the ledger as it stands."""
        return reading.show(Ledger(self._store()), specialist, limit, offset)

    @command("passdown measure history p95_ms --subject /search", text=results.history)
    @_lookup("lookup history", "name offset", "of a metric (name)", fixed=_FEW_SERIES)
    def history(
        self,
        name: Annotated[str | None, Arg(typed="[METRIC|ID]")] = None,
        *,
        subject: Annotated[str | None, "Only this query, URL or thing."] = None,
        last: Annotated[int | None, "How many observations of each."] = 20,
        limit: int = 20,
        offset: int = 0,
    ) -> History:
        """Print each observation over time, with its source and receipt."""
        ledger = Ledger(self._store())
        if last is not None and last < 1:
            raise UsageError("--last must be at least 1")
        shown, total, after = page(reading.baselines_named(ledger, name, subject), limit, offset)
        return History([reading.series(ledger, row, last) for row in shown], total, after)
