"""`memory.learn`: propose a run, apply it after a gate, roll it back, and read the scores."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Unpack

from passdown.formats import times
from passdown.formats.limits import check_timeout
from passdown.formats.problems import NotFoundError, UsageError
from passdown.kinds.learn import gates, reading, writing
from passdown.kinds.learn.kind import layout_of
from passdown.kinds.learn.proposal import Proposal
from passdown.kinds.learn.reading import Actions, Learned, Runs, Scores
from passdown.kinds.learn.replay import LearningState
from passdown.kinds.learn.runs import Run
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.operations.declare import Api, Arg, File, command, tool
from passdown.store.operations.replies import compact_json

_ROWS = 10  # for a model, in one reply
_lookup = partial(tool, text=compact_json)
_run_tool = partial(tool, text=reading.moves_text)
Reason = Annotated[str, "For the log."]
Facts = Sequence[str]


class Learn(Api):
    """Move scores within bounds, after a gate."""

    prefix = "learn"

    @command(
        "passdown learn propose --file run.json",
        "passdown learn propose --subject chili --table ingredients --id ING-001 --delta 0.02",
        "passdown learn propose --subject login --helped use-pnpm-80e7f6 --misled old-port-3fa2c1",
        text=reading.learned_text,
    )
    def _propose(
        self,
        *,
        file: Annotated[File | None, "The run as JSON or YAML; - is standard input."] = None,
        subject: Annotated[str | None, "What the run was about, such as a dish or a task."] = None,
        overview: Annotated[str | None, "What happened."] = None,
        helped: Annotated[Facts, Arg("A fact that proved right.", "--helped FACT")] = (),
        misled: Annotated[Facts, Arg("A fact that proved wrong.", "--misled FACT")] = (),
        table: Annotated[str | None, "The table of one adjustment."] = None,
        id: Annotated[str | None, "Its row."] = None,
        delta: Annotated[str | None, Arg("How far to move it.", "--delta NUMBER")] = None,
        successes: Annotated[int | None, "With --failures, in place of --delta."] = None,
        failures: Annotated[int | None, "With --successes, in place of --delta."] = None,
        evidence_count: Annotated[
            int | None, Arg("How many observations back it.", "--evidence-count,--evidence")
        ] = None,
        origin: Annotated[str | None, "Where its numbers come from."] = None,
        note: Annotated[str | None, "For the log."] = None,
        **options: Unpack[WriteOptions],
    ) -> Learned:
        """Check a run, queue it and write its log."""
        trials = {"successes": successes, "failures": failures}
        move = {"table": table, "id": id, "delta": delta} | trials
        backing = {"evidence_count": evidence_count, "origin": origin, "note": note}
        facts = [{"table": "facts", "id": id, "successes": 1} for id in helped]
        facts += [{"table": "facts", "id": id, "failures": 1} for id in misled]
        has_move = any(value is not None for value in move.values())
        adjustments = [move | backing, *facts] if has_move else [fact | backing for fact in facts]
        if file and (adjustments or subject or overview or any(backing.values())):
            raise UsageError("both a file and flags describe the run", "Put it all in the file.")
        if file:
            return self.propose(file.read(), name=file.name, **options)
        if not (subject and adjustments):
            hint = "Give --file, or --subject with --helped, --misled, or --table --id --delta."
            raise UsageError("a run needs a subject and an adjustment", hint)
        run = {"subject": subject, "overview": overview, "adjustments": adjustments}
        return self.propose(run, name="flags", **options)

    @_run_tool("learn propose", "run", "a run that adjusts scores", says="Queued")
    def propose(
        self,
        run: Annotated[
            Mapping[str, Any] | str,
            "JSON or YAML: {subject, adjustments: [{table: facts, id, successes, failures}]}",
        ],
        *,
        name: str = "run",
        **options: Unpack[WriteOptions],
    ) -> Learned:
        """Check a run, queue it and write its log. No score changes yet.

        `run` is its fields, or their JSON or YAML text. `name` stands for it in problems.
        """
        proposal = Proposal(run, name)
        summary = f"Propose a run on {proposal.values['subject']}"
        with self._store().change(summary, options) as change:
            queued = writing.propose(LearningState(change), proposal)
        return _learned(change, queued)

    @command(
        "passdown learn apply RUN --gate compliance_report.md",
        "passdown learn apply RUN -- pytest -q",
        text=reading.learned_text,
    )
    def _apply(
        self,
        id: str,
        words: Annotated[Sequence[str], Arg(typed="[-- COMMAND...]")] = (),
        *,
        gate: Annotated[File | None, "A report that says `compliance_pass: true`."] = None,
        timeout: Annotated[float | None, Arg("The command's limit.", "--timeout SECONDS")] = None,
        **options: Unpack[WriteOptions],
    ) -> Learned:
        """Apply a queued run, if a report or a command passes it."""
        if words and gate:
            raise UsageError("both a report and a command were given", "Give one gate.")
        if words:
            return self.apply_after(id, words, timeout=timeout, **options)
        report = None
        # Where the file is missing, `apply` says what that means for the run.
        with gates.closed_on_error(), suppress(NotFoundError, PermissionError):
            report = gate.read() if gate else None
        name = gate.typed if gate and gate.typed != "-" else None
        return self.apply(id, gate=name, report=report, **options)

    @_run_tool("learn apply", "id gate", "it after a gate", says="Applied")
    def apply(
        self,
        id: str,
        *,
        gate: Annotated[str | None, "A file with compliance_pass: true"] = None,
        report: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Learned:
        """Apply a queued run if its report says `compliance_pass: true`.

        `gate` is the report's path in the repository. With `report`, its text, it is only a name.
        """
        judge = partial(gates.pass_report, path=gate, text=report)
        return self._advance(id, "Apply", partial(writing.apply, gate=judge), options)

    def apply_after(
        self,
        id: str,
        command: Sequence[str],
        *,
        timeout: float | None = None,
        **options: Unpack[WriteOptions],
    ) -> Learned:
        """Run a program, and apply a queued run if it exits 0. A dry run does not start it.

        This executes `command`, so offer it to no caller who may not run programs.
        """
        check_timeout(timeout)
        if isinstance(command, str) or not command:
            raise UsageError("the command must be a list of words", 'Write ["pytest", "-q"].')
        store, passed = self._store(), f"{gates.describe(command)} exited with 0"
        apply = partial(writing.apply, gate=lambda *_: passed)
        # A gate may be slow: see first that the run can be applied, and hold no lock meanwhile.
        preview = self._advance(id, "Apply", apply, options | {"dry_run": True})
        if options.get("dry_run"):
            preview.notices.append("The gate's command was not run.")
            return preview
        if preview.paths and not store.read_only:
            gates.pass_command(command, store.context.start, timeout)
        return self._advance(id, "Apply", apply, options)

    def _advance(
        self, id: str, verb: str, step: Callable[[LearningState, Run], None], options: WriteOptions
    ) -> Learned:
        with self._store().change(f"{verb} {id}", options) as change:
            state = LearningState(change)
            step(state, run := state.find(id))
        return _learned(change, run)

    @command("passdown learn discard RUN", text=reading.learned_text)
    @_run_tool("learn discard", "id reason", "a queued run", says="Discarded")
    def discard(self, id: str, *, reason: Reason = "", **options: Unpack[WriteOptions]) -> Learned:
        """Drop a queued run. Its record and log stay, marked as discarded."""
        return self._advance(id, "Discard", partial(writing.discard, reason=reason), options)

    @command('passdown learn rollback RUN --reason "The oven was cold."', text=reading.learned_text)
    @_run_tool("learn rollback", "id reason", "an applied one", says="Rolled back")
    def rollback(self, id: str, *, reason: Reason = "", **options: Unpack[WriteOptions]) -> Learned:
        """Reverse a run, named by its id or revision. Later runs keep their effect."""
        return self._advance(id, "Roll back", partial(writing.roll_back, reason=reason), options)

    @command("passdown learn done RUN 1", says="Closed actions of")
    @tool("learn done", "id number", "close a pending action")
    def done(self, id: str, number: int | None = None, **options: Unpack[WriteOptions]) -> Written:
        """Close one of a run's pending actions, or all of them."""
        with self._store().change(f"Close pending actions of {id}", options) as change:
            state = LearningState(change)
            run = state.find(id)
            if number is not None and not 1 <= number <= len(run.many("pending_actions")):
                hint = "Run `passdown learn actions`."
                raise NotFoundError(f"{run.id} has no pending action {number}", hint)
            for closing in (n for n, _ in run.open_actions() if number in (None, n)):
                run.data.setdefault("done", {})[str(closing)] = times.stamp(state.store.now())
            state.save_run(run)
        return change.written(run.id, run.path)

    @_lookup("lookup scores", "name offset")
    def _scores_by_name(self, name: str = "", offset: int = 0) -> Scores:
        """of all tables, or by name: TABLE or TABLE/ID"""
        table, _, id = name.partition("/")
        return self.scores(table or None, id or None, history=_ROWS if id else 0, offset=offset)

    @command(
        "passdown learn scores",
        "passdown learn scores ingredients ING-001",
        text=reading.scores_text,
    )
    def scores(
        self,
        table: str | None = None,
        id: str | None = None,
        *,
        history: Annotated[int, "How many steps to show of each."] = 10,
        limit: int = 50,
        offset: int = 0,
    ) -> Scores:
        """Show scores with their evidence and history."""
        return reading.scores(self._store(), table, id, history, limit, offset)

    @command("passdown learn runs --status queued", text=reading.runs_text)
    @_lookup("lookup runs", "name=status offset", "of learning", fixed={"limit": _ROWS})
    def runs(
        self,
        *,
        status: Annotated[str | None, "queued, applied, rolled_back or discarded."] = None,
        limit: int = 20,
        offset: int = 0,
    ) -> Runs:
        """List runs, newest first."""
        return reading.runs(self._store(), status, limit, offset)

    @command("passdown learn actions", text=reading.actions_text)
    @_lookup("lookup pending", "offset", "actions", fixed={"limit": 3 * _ROWS})
    def actions(self, *, limit: int = 50, offset: int = 0) -> Actions:
        """List the pending actions that are still open, the newest run's first."""
        return reading.actions(self._store(), limit, offset)


def _learned(change: Change, run: Run) -> Learned:
    return Learned(
        **change.outcome(run.id, run.path),
        status=run.status,
        revision=run.revision,
        previous_revision=run.data[run.event].get("previous_revision"),
        log=run.latest_log(layout_of(change.store)),
        adjustments=reading.adjustments(run),
    )
