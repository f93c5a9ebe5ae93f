"""`memory.learn`: propose a run, apply it after a gate, roll it back, and read the scores."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, Unpack

from passdown.formats import times
from passdown.formats.limits import check_timeout
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.formats.text import command_line
from passdown.kinds.learn import gates, reading, writing
from passdown.kinds.learn.proposal import read_proposal
from passdown.kinds.learn.reading import Actions, Learned, Runs, Scores
from passdown.kinds.learn.replay import LearningState
from passdown.kinds.learn.runs import Run
from passdown.store.change import WriteOptions, Written
from passdown.store.operations.declare import Api, Arg, File, command, tool
from passdown.store.operations.replies import compact_json

_ROWS = 10  # for a model, in one reply
Reason = Annotated[str, "For the log."]
Gate = Callable[[LearningState, Run], str]  # describes a pass, or raises ClosedError
Facts = Sequence[str]


class Learn(Api):
    """Move scores within bounds, after a gate."""

    prefix = "learn"

    @contextmanager
    def _editing(self, summary: str, options: WriteOptions) -> Iterator[LearningState]:
        with self._store().change(summary, options) as change:
            yield LearningState(change)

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
        move = _given(table=table, id=id, delta=delta, successes=successes, failures=failures)
        backing = _given(evidence_count=evidence_count, origin=origin, note=note)
        shared = backing if (helped or misled) and not move else {}
        adjustments = [move | backing] if (move or backing) and not shared else []
        adjustments += [{"table": "facts", "id": id, "successes": 1} | shared for id in helped]
        adjustments += [{"table": "facts", "id": id, "failures": 1} | shared for id in misled]
        if file and (adjustments or subject or overview):
            raise UsageError("both a file and flags describe the run", "Put it all in the file.")
        if file:
            return self.propose(file.read(), name=file.name, **options)
        if not (subject and adjustments):
            hint = "Give --file, or --subject with --helped, --misled, or --table --id --delta."
            raise UsageError("a run needs a subject and an adjustment", hint)
        run = {"subject": subject, "overview": overview, "adjustments": adjustments}
        return self.propose(run, name="flags", **options)

    @tool(
        "learn propose", "run", "a run that adjusts scores", says="Queued", text=reading.moves_text
    )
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
        proposal = read_proposal(run, name)
        with self._editing(f"Propose a run on {proposal.values['subject']}", options) as state:
            queued = writing.propose(state, proposal)
        return _learned(state, queued)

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
        try:
            report = gate.read() if gate else None
        except (NotFoundError, PermissionError):
            report = None  # `apply` says what that means for the run
        except InvalidError as fault:
            fault.message += "; the run stays queued"
            raise
        name = gate.typed if gate and gate.typed != "-" else None
        return self.apply(id, gate=name, report=report, **options)

    @tool("learn apply", "id gate", "it after a gate", says="Applied", text=reading.moves_text)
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
        return self._apply_if(id, partial(gates.pass_report, path=gate, text=report), options)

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
        # A gate may be slow: see first that the run can be applied, and hold no lock meanwhile.
        preview = self._apply_if(id, lambda *_: passed, options | {"dry_run": True})
        if options.get("dry_run"):
            preview.notices.append("The gate's command was not run.")
            return preview
        if preview.paths and not store.read_only:
            with _stays_queued(preview.id):
                gates.pass_command(command, store.context.start, timeout)
        return self._apply_if(id, lambda *_: passed, options)

    def _apply_if(self, id: str, gate: Gate, options: WriteOptions) -> Learned:
        with self._editing(f"Apply {id}", options) as state:
            run = state.find(id)
            if run.status != "applied":
                writing.require_queued(run)
                with _stays_queued(run.id):
                    passed = gate(state, run)
                writing.apply(state, run, passed)
        return _learned(state, run)

    @command("passdown learn discard RUN", text=reading.learned_text)
    @tool("learn discard", "id reason", "a queued run", says="Discarded", text=reading.moves_text)
    def discard(self, id: str, *, reason: Reason = "", **options: Unpack[WriteOptions]) -> Learned:
        """Drop a queued run. Its record and log stay, marked as discarded."""
        with self._editing(f"Discard {id}", options) as state:
            run = state.find(id)
            if run.status != "discarded":
                writing.require_queued(run)
                writing.discard(state, run, reason)
        return _learned(state, run)

    @command('passdown learn rollback RUN --reason "The oven was cold."', text=reading.learned_text)
    @tool(
        "learn rollback", "id reason", "an applied one", says="Rolled back", text=reading.moves_text
    )
    def rollback(self, id: str, *, reason: Reason = "", **options: Unpack[WriteOptions]) -> Learned:
        """Reverse a run, named by its id or revision. Later runs keep their effect."""
        with self._editing(f"Roll back {id}", options) as state:
            run = state.find(id)
            if "applied" not in run.data:
                hint = f"To drop a queued run, use {run.command('discard')}."
                raise ConflictError(f"{run.id} was never applied", hint)
            if run.status == "applied":
                writing.roll_back(state, run, reason)
        return _learned(state, run)

    @command("passdown learn done RUN 1", says="Closed actions of")
    @tool("learn done", "id number", "close a pending action")
    def done(self, id: str, number: int | None = None, **options: Unpack[WriteOptions]) -> Written:
        """Close one of a run's pending actions, or all of them."""
        with self._editing(f"Close pending actions of {id}", options) as state:
            run = state.find(id)
            if number is not None and not 1 <= number <= len(run.many("pending_actions")):
                hint = "Run `passdown learn actions`."
                raise NotFoundError(f"{run.id} has no pending action {number}", hint)
            for open_number, _ in run.open_actions():
                if number in (None, open_number):
                    time = times.stamp(state.store.now())
                    run.data.setdefault("done", {})[str(open_number)] = time
            state.save_run(run)
        return state.change.written(run.id, run.path)

    @tool("lookup scores", "name offset", text=compact_json)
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
    @tool(
        "lookup runs",
        "name=status offset",
        "of learning",
        text=compact_json,
        fixed={"limit": _ROWS},
    )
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
    @tool("lookup pending", "offset", "actions", text=compact_json, fixed={"limit": 3 * _ROWS})
    def actions(self, *, limit: int = 50, offset: int = 0) -> Actions:
        """List the pending actions that are still open, the newest run's first."""
        return reading.actions(self._store(), limit, offset)


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


@contextmanager
def _stays_queued(id: str) -> Iterator[None]:
    try:
        yield
    except gates.ClosedError as closed:
        command = command_line("passdown learn apply", id, options="--gate REPORT")
        hint = f"With a gate that passes, run `{command}`, or end it in `-- COMMAND`."
        raise InvalidError(f"{closed}; the run stays queued", hint, closed.problems) from None


def _learned(state: LearningState, run: Run) -> Learned:
    return Learned(
        **state.change.outcome(run.id, run.path),
        status=run.status,
        revision=run.revision,
        previous_revision=run.data[run.event].get("previous_revision"),
        log=run.latest_log(state.layout),
        adjustments=reading.adjustments(run),
    )
