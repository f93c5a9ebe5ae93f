"""Learning: runs and scores."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from passdown.cli.declare import command, group, paged, writes
from passdown.cli.output import columns
from passdown.cli.session import Session
from passdown.formats.text import count, one_line
from passdown.problems import InvalidError, NotFoundError, UsageError

if TYPE_CHECKING:
    from passdown.kinds.learn.api import Learned
    from passdown.kinds.learn.reading import Actions, Runs, Score, Scores

learn = group("learn", "Move scores within bounds, after a gate.", "passdown learn scores")

_ADJUSTMENT = ("table", "id", "delta", "successes", "failures", "evidence_count", "origin", "note")


def _move(old: object, new: object) -> str:
    return " -> ".join("none" if value is None else str(value) for value in (old, new))


def _reply(session: Session, run: Learned, verb: str) -> None:
    if run.dry_run or run.change is None:
        revision = f" as revision {run.revision}" if run.revision else ""
        text = f"{run.diff}Dry run: nothing was written."
        if not run.paths:
            text = (
                f"Nothing to change: {run.id} is already {run.status.replace('_', ' ')}{revision}"
            )
        return session.reply(run, text, run.notices)
    lines = [f"{verb} {run.id}" + (f" as revision {run.revision}" if run.revision else "")]
    if run.status != "discarded" and run.adjustments:
        lines.append(
            columns([[f"  {a.table}", a.id, _move(a.old, a.new)] for a in run.adjustments])
        )
    lines.append(f"Log: {run.log}")
    lines += [f"Committed {run.commit[:10]}"] if run.commit else []
    return session.reply(run, "\n".join(lines), run.notices)


def _reply_with(session: Session, page: Scores | Runs | Actions, text: str, shown: int) -> None:
    if page.next_offset:
        text += f"\n{shown} of {page.total:,}. Next: --offset {page.next_offset}"
    session.reply(page, text, [str(problem) for problem in getattr(page, "problems", [])])


@command(
    "passdown learn propose --file run.json",
    "passdown learn propose --subject chili --table ingredients --id ING-001 --delta 0.02",
    "passdown learn propose --subject login --helped use-pnpm-80e7f6 --misled old-port-3fa2c1",
    on=learn,
)
@click.option("--file", metavar="FILE", help="The run as JSON or YAML; - is standard input.")
@click.option("--subject", help="What the run was about, such as a dish or a task.")
@click.option("--overview", help="What happened.")
@click.option("--helped", multiple=True, metavar="FACT", help="A fact that proved right.")
@click.option("--misled", multiple=True, metavar="FACT", help="A fact that proved wrong.")
@click.option("--table", help="The table of one adjustment.")
@click.option("--id", help="Its row.")
@click.option("--delta", metavar="NUMBER", help="How far to move it.")
@click.option("--successes", type=int, help="With --failures, in place of --delta.")
@click.option("--failures", type=int, help="With --successes, in place of --delta.")
@click.option("--evidence-count", "--evidence", type=int, help="How many observations back it.")
@click.option("--origin", help="Where its numbers come from.")
@click.option("--note", help="Why, for the log.")
@writes
def propose(
    session: Session,
    file: str | None,
    subject: str | None,
    overview: str | None,
    helped: tuple[str, ...],
    misled: tuple[str, ...],
    **options: Any,
) -> None:
    """Check a run, queue it and write its log."""
    single = {key: value for key in _ADJUSTMENT if (value := options.pop(key)) is not None}
    about_facts = (helped or misled) and single.keys() <= {"note", "origin", "evidence_count"}
    shared = single if about_facts else {}
    adjustments = [single] if single and not about_facts else []
    adjustments += [{"table": "facts", "id": id, "successes": 1} | shared for id in helped]
    adjustments += [{"table": "facts", "id": id, "failures": 1} | shared for id in misled]
    if file is not None:
        if adjustments or subject or overview:
            raise UsageError("both a file and flags describe the run", "Put it all in the file.")
        name = "standard input" if file == "-" else file
        queued = session.memory.learn.propose(session.read(file), name=name, **options)
    elif subject and adjustments:
        run = {"subject": subject, "overview": overview, "adjustments": adjustments}
        queued = session.memory.learn.propose(run, name="flags", **options)
    else:
        hint = (
            "Give --file RUN, or --subject with --helped, --misled, or --table, --id and --delta."
        )
        raise UsageError("a run needs a subject and an adjustment", hint)
    _reply(session, queued, "Queued")


@command(
    "passdown learn apply RUN --gate compliance_report.md",
    "passdown learn apply RUN -- pytest -q",
    on=learn,
)
@click.argument("id")
@click.argument("words", nargs=-1, metavar="[-- COMMAND...]")
@click.option("--gate", metavar="REPORT", help="It must say `compliance_pass: true`.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="SECONDS",
    help="How long the command may take.",
)
@writes
def apply(
    session: Session,
    id: str,
    words: tuple[str, ...],
    gate: str | None,
    timeout: float | None,
    **options: Any,
) -> None:
    """Apply a queued run, if a report or a command passes it."""
    if words and gate is not None:
        raise UsageError("both a report and a command were given", "Give one gate.")
    if words:
        applied = session.memory.learn.apply_after(id, words, timeout=timeout, **options)
    else:
        try:
            report = None if gate is None else session.read(gate)
        except (NotFoundError, PermissionError):
            report = None  # the library says what that means for the run
        except InvalidError as fault:
            fault.message += "; the run stays queued"
            raise
        name = None if gate == "-" else gate
        applied = session.memory.learn.apply(id, gate=name, report=report, **options)
    _reply(session, applied, "Applied")


@command("passdown learn discard RUN", on=learn)
@click.argument("id")
@click.option("--reason", default="", help="Why, for the log.")
@writes
def discard(session: Session, id: str, **options: Any) -> None:
    """Drop a queued run."""
    _reply(session, session.memory.learn.discard(id, **options), "Discarded")


@command('passdown learn rollback RUN --reason "The oven was miscalibrated."', on=learn)
@click.argument("id")
@click.option("--reason", default="", help="Why, for the log.")
@writes
def rollback(session: Session, id: str, **options: Any) -> None:
    """Reverse a run, named by its id or revision. Later runs keep their effect."""
    _reply(session, session.memory.learn.rollback(id, **options), "Rolled back")


def _trail(score: Score) -> str:
    values = [step.old for step in score.history[:1]] + [step.new for step in score.history]
    shown = ["…"] * bool(score.earlier_steps) + ["none" if v is None else str(v) for v in values]
    return " -> ".join(shown)


def _story(score: Score) -> str:
    text = f"{score.table} {score.id}: {score.value} (base {score.base}, "
    text += f"{count(score.runs, 'live run')}, evidence {score.evidence_count})"
    if score.earlier_steps:
        text += f"\n{count(score.earlier_steps, 'earlier step')} left out. Raise --history."
    rows = [
        [s.time[:10], _move(s.old, s.new), s.event.replace("_", " "), s.run, s.revision]
        for s in score.history
    ]
    return f"{text}\n{columns(rows)}".rstrip()


@command("passdown learn scores", "passdown learn scores ingredients ING-001", on=learn)
@click.argument("table", required=False)
@click.argument("id", required=False)
@click.option("--history", default=10, show_default=True, help="How many steps to show of each.")
@paged(50)
def scores(session: Session, table: str | None, id: str | None, **options: Any) -> None:
    """Show scores with their evidence and history."""
    page = session.memory.learn.scores(table, id, **options)
    rows = [[s.table, s.id, str(s.value), str(s.evidence_count), _trail(s)] for s in page.scores]
    text = columns([["TABLE", "ID", "VALUE", "EVIDENCE", "HISTORY"], *rows])
    if id is not None:
        text = "\n".join(map(_story, page.scores))
    empty = "No scores yet. See `passdown learn propose --help`."
    _reply_with(session, page, text if rows else empty, len(rows))


@command("passdown learn runs --status queued", on=learn)
@click.option("--status", help="queued, applied, rolled_back or discarded.")
@paged(20)
def runs(session: Session, **options: Any) -> None:
    """List runs, newest first."""
    page = session.memory.learn.runs(**options)
    rows = [
        [r.id, r.status, count(len(r.adjustments), "change"), one_line(r.overview or r.subject, 60)]
        for r in page.runs
    ]
    _reply_with(session, page, columns(rows) or "No runs.", len(rows))


@command("passdown learn actions", on=learn)
@paged(50)
def actions(session: Session, **options: Any) -> None:
    """List the pending actions that are still open."""
    page = session.memory.learn.actions(**options)
    lines = [
        one_line(f"{a.run or a.path} #{a.number}: {a.action} ({a.owner}, due {a.due})")
        for a in page.actions
    ]
    _reply_with(session, page, "\n".join(lines) or "No pending actions.", len(lines))


@command("passdown learn done RUN 1", on=learn)
@click.argument("id")
@click.argument("number", type=int, required=False)
@writes
def done(session: Session, id: str, number: int | None, **options: Any) -> None:
    """Close one of a run's pending actions, or all of them."""
    session.wrote(session.memory.learn.done(id, number, **options), "Closed actions of")
