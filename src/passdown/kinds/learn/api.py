"""`memory.learn`: propose a run, apply it after a gate, roll it back, and read the scores."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Unpack

from passdown.formats import times
from passdown.kinds.learn import gate as gates
from passdown.kinds.learn import lifecycle, reading
from passdown.kinds.learn.book import Book
from passdown.kinds.learn.layout import LOG_NAME
from passdown.kinds.learn.proposal import read_proposal
from passdown.kinds.learn.reading import Actions, Adjustment, Runs, Scores
from passdown.kinds.learn.runs import Run
from passdown.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.store.change import WriteOptions, Written
from passdown.store.store import Store


@dataclass(frozen=True, kw_only=True)
class Learned(Written):
    """`id` is the run's and `path` its record. `revision` is None until it is applied."""

    status: str
    revision: str | None
    previous_revision: str | None
    log: str
    adjustments: list[Adjustment]


class Learn:
    def __init__(self, open_store: Callable[[], Store]) -> None:
        self._open_store = open_store

    @contextmanager
    def _book(self, summary: str, options: WriteOptions) -> Iterator[Book]:
        with self._open_store().change(summary, options) as change:
            yield Book(change)

    def propose(
        self, run: Mapping[str, Any] | str, *, name: str = "run", **options: Unpack[WriteOptions]
    ) -> Learned:
        """Check a run, queue it and write its log. No score changes yet.

        `run` is its fields, or their JSON or YAML text. `name` stands for it in problems.
        """
        proposal = read_proposal(run, name)
        with self._book(f"Propose a run on {proposal.values['subject']}", options) as book:
            queued = lifecycle.propose(book, proposal)
        return _learned(book, queued)

    def apply(
        self,
        id: str,
        *,
        gate: str | None = None,
        report: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Learned:
        """Apply a queued run if its report says `compliance_pass: true`.

        `gate` is the report's path in the repository. With `report`, its text, it is only a name.
        """
        return self._apply(id, lambda store: gates.pass_report(store, gate, report), options)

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
        if isinstance(command, str) or not command:
            raise UsageError("the command must be a list of words", 'Write ["pytest", "-q"].')
        store, passed = self._open_store(), f"{gates.describe(command)} exited with 0"
        # A gate may be slow: see first that the run can be applied, and hold no lock meanwhile.
        preview = self._apply(id, lambda _: passed, options | {"dry_run": True})
        if options.get("dry_run"):
            preview.notices.append("The gate's command was not run.")
            return preview
        if preview.paths and not store.read_only:
            with _stays_queued(preview.id):
                gates.pass_command(command, store.context.start, timeout)
        return self._apply(id, lambda _: passed, options)

    def _apply(self, id: str, gate: Callable[[Store], str], options: WriteOptions) -> Learned:
        with self._book(f"Apply {id}", options) as book:
            run = book.find(id)
            if run.status != "applied":
                lifecycle.require_queued(run)
                with _stays_queued(run.id):
                    passed = gate(book.store)
                lifecycle.apply(book, run, passed)
        return _learned(book, run)

    def discard(self, id: str, *, reason: str = "", **options: Unpack[WriteOptions]) -> Learned:
        """Drop a queued run. Its record and log stay, marked as discarded."""
        with self._book(f"Discard {id}", options) as book:
            run = book.find(id)
            if run.status != "discarded":
                lifecycle.require_queued(run)
                lifecycle.discard(book, run, reason)
        return _learned(book, run)

    def rollback(self, id: str, *, reason: str = "", **options: Unpack[WriteOptions]) -> Learned:
        """Reverse an applied run as a new revision. Later runs keep their effect."""
        with self._book(f"Roll back {id}", options) as book:
            run = book.find(id)
            if "applied" not in run.data:
                hint = f"To drop a queued run, use `passdown learn discard {run.id}`."
                raise ConflictError(f"{run.id} was never applied", hint)
            if run.status == "applied":
                lifecycle.roll_back(book, run, reason)
        return _learned(book, run)

    def done(self, id: str, number: int | None = None, **options: Unpack[WriteOptions]) -> Written:
        """Close one of a run's pending actions, or all of them."""
        with self._book(f"Close pending actions of {id}", options) as book:
            run = book.find(id)
            if number is not None and not 1 <= number <= len(run.many("pending_actions")):
                hint = "Run `passdown learn actions`."
                raise NotFoundError(f"{run.id} has no pending action {number}", hint)
            for open_number, _ in run.open_actions():
                if number in (None, open_number):
                    time = times.stamp(book.store.now())
                    run.data.setdefault("done", {})[str(open_number)] = time
            book.save_run(run)
        return book.change.written(run.id, run.path)

    def scores(
        self,
        table: str | None = None,
        id: str | None = None,
        *,
        history: int = 10,
        limit: int = 50,
        offset: int = 0,
    ) -> Scores:
        """Each score with its evidence and its last `history` steps."""
        return reading.scores(self._open_store(), table, id, history, limit, offset)

    def runs(self, *, status: str | None = None, limit: int = 20, offset: int = 0) -> Runs:
        """Runs, newest first. `status` is queued, applied, rolled_back or discarded."""
        return reading.runs(self._open_store(), status, limit, offset)

    def actions(self, *, limit: int = 50, offset: int = 0) -> Actions:
        """The pending actions that are still open, the newest run's first."""
        return reading.actions(self._open_store(), limit, offset)


@contextmanager
def _stays_queued(id: str) -> Iterator[None]:
    try:
        yield
    except gates.ClosedError as closed:
        command = f"passdown learn apply {id}"
        hint = f"With a gate that passes, run `{command} --gate REPORT`, or end it in `-- COMMAND`."
        raise InvalidError(f"{closed}; the run stays queued", hint, closed.problems) from None


def _learned(book: Book, run: Run) -> Learned:
    return Learned(
        **book.change.outcome(run.id, run.path),
        status=run.status,
        revision=run.revision,
        previous_revision=run.data[run.event].get("previous_revision"),
        log=f"{run.folder(book.layout)}/{LOG_NAME}",
        adjustments=reading.adjustments(run),
    )
