"""Briefs, notes and reports."""

from typing import Any

import click

from passdown.cli.declare import command, group, paged, writes
from passdown.cli.output import columns
from passdown.cli.session import Session
from passdown.formats.limits import check_page


@command(
    'passdown handoff --state "Login works." --next "Add logout." --hazard "Never log tokens."',
    'passdown handoff --blocker none --drop-hazard "log tokens" --commit',
)
@click.option("--state", help="What shipped and what is running.")
@click.option("--next", multiple=True, help="A next action. Repeat it for more.")
@click.option("--blocker", "blockers", multiple=True, help="A blocker; `none` clears them.")
@click.option("--hazard", "hazards", multiple=True, help="Add a hazard.")
@click.option(
    "--drop-hazard", "drop_hazards", multiple=True, help="Remove the one with these words."
)
@click.option("--pointer", "pointers", multiple=True, help="Something more to read.")
@click.option(
    "--link", "links", multiple=True, metavar="PATH", help='A plan or RFC; "" clears them.'
)
@click.option("--file", metavar="FILE", help="The new brief in markdown; - is standard input.")
@click.option("--slug", help="A name for the brief's id.")
@click.option("--expect", metavar="BRIEF_ID", help="Stop unless this brief is still current.")
@click.option("--budget-lines", type=int, help="The most lines that a brief may have.")
@writes
def handoff(session: Session, file: str | None, **request: Any) -> None:
    """End a run: archive the brief and write the next.

    Sections and links that you leave out carry over. Hazards go only with --drop-hazard.
    """
    given: dict[str, Any] = {
        name: None if value == () else value for name, value in request.items()
    }
    given |= {name: request[name] for name in ("hazards", "drop_hazards")}
    session.wrote(session.memory.handoff(text=session.text(None, file), **given), "Handed off")


@command('passdown note "The cache test is flaky under load."', "passdown note --file - < log.md")
@click.argument("text", required=False)
@click.option("--file", metavar="FILE", help="Take the text from a file; - is standard input.")
@click.option("--slug", help="The day's file. By default each worktree and branch has its own.")
@click.option("--plan", metavar="ID", help="The plan that this is about.")
@writes
def note(session: Session, text: str | None, file: str | None, **options: Any) -> None:
    """Add a timed entry to today's progress note."""
    session.wrote(session.memory.note(session.text(text, file) or "", **options), "Added to")


@command("passdown report 061 --file report.md")
@click.argument("run")
@click.option("--file", required=True, metavar="FILE", help="The report; - is standard input.")
@writes
def report(session: Session, run: str, file: str, **options: Any) -> None:
    """File the record of one run."""
    session.wrote(session.memory.report(run, session.read(file), **options), "Saved")


def _show_brief(session: Session) -> None:
    current = session.memory.brief()
    values = {k: ", ".join(v) if isinstance(v, list) else v for k, v in vars(current).items()}
    lines = [f"{key}: {'null' if value is None else value}" for key, value in values.items()]
    session.reply(current, "\n".join(lines))


@command("passdown brief", "passdown brief --history")
@click.option("--history", is_flag=True, help="List the chain of briefs, newest first.")
@paged(50)
def brief(session: Session, history: bool, limit: int, offset: int) -> None:
    """Print the current brief's header and the files to read."""
    if not history:
        _show_brief(session)
        return
    check_page(limit, offset)
    chain = session.memory.brief_history()
    page, end = chain[offset : offset + limit], offset + limit
    text = columns([[past.id, past.status, past.author, past.path or ""] for past in page])
    more = [f"{len(chain)} in all. Next: --offset {end}"] if end < len(chain) else []
    session.reply({"history": page, "total": len(chain)}, text, more)


operator = group(
    "operator", "`brief`, as the Striatum tool spells it.", "passdown operator current-brief"
)


@command("passdown operator current-brief --json", on=operator)
def current_brief(session: Session) -> None:
    """Print the current brief's header and the files to read."""
    _show_brief(session)
