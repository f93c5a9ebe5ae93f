"""Set up the memory and keep it sound."""

from typing import Any

import click

from passdown.cli import output
from passdown.cli.declare import command, writes
from passdown.cli.session import Session
from passdown.formats.text import count
from passdown.problems import InvalidError, Problem

_LINE_ENDS = "\r\n"


@command("passdown init", "passdown init --dry-run --operator-docs-root docs/memory")
@click.option("--force", is_flag=True, help="Use a folder that holds other files, and log that.")
@click.option("--preset", help="Also set up `fig` or `kitchen`.")
@writes
def init(session: Session, **options: Any) -> None:
    """Write the memory's folders, a first brief and a block in AGENTS.md."""
    done = session.memory.init(**options)
    text = output.columns([[file["status"], file["path"]] for file in done.files])
    if done.change:
        text += "\n\nStart each run with `passdown prime`, and end it with `passdown handoff`."
    session.reply(done, text or "Already set up; nothing to change.", done.notices)


def _annotation(problem: Problem) -> str:
    """A workflow command, which GitHub Actions shows beside the line."""

    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in text)

    where = (
        f"file={escaped(problem.path, '%:,' + _LINE_ENDS)},line={problem.line},title={problem.code}"
    )
    message = escaped(f"{problem.message}. {problem.hint}".strip(), "%" + _LINE_ENDS)
    return f"::{problem.severity} {where}::{message}"


@command("passdown check", "passdown check --since origin/main --strict")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--since", metavar="REF", help="Also judge the edits made after this revision.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", type=click.Choice(["text", "github"]), help="github adds annotations.")
def check(session: Session, paths: tuple[str, ...], format: str | None, **options: Any) -> None:
    """Report every problem in the memory."""
    checked = session.memory.check(paths, **options)
    for problem in checked.problems if format == "github" and not session.json else ():
        output.say(_annotation(problem))
    found = f"{count(checked.errors, 'error')} and {count(checked.warnings, 'warning')}"
    summary = f"{found} in {count(checked.files, 'file')}"
    if not checked.passed:
        worst = sorted(checked.problems, key=lambda problem: problem.severity)
        hint = next((f"{p.path}: {p.hint}" for p in worst if p.hint), "Correct the lines above.")
        raise InvalidError(summary, hint, checked.problems)
    session.reply(checked, "\n".join([*map(str, checked.problems), f"Passed: {summary}."]))


@command("passdown index", "passdown index --roadmap --todo --adopt")
@click.option("--roadmap", is_flag=True, help="Also write the open plans to docs/ROADMAP.md.")
@click.option("--todo", is_flag=True, help="Also write the table of plans to docs/TODO.md.")
@click.option("--adopt", is_flag=True, help="Add a derived block to a page that is kept by hand.")
@writes
def index(session: Session, **options: Any) -> None:
    """Rebuild INDEX.md and the other derived pages."""
    session.wrote(session.memory.index(**options), "Rebuilt the")


@command("passdown export --out /tmp/corpus --since v1.2.0")
@click.option("--out", required=True, metavar="DIR", help="The folder to write.")
@click.option("--since", metavar="REF", help="Only files that changed after this revision.")
def export(session: Session, out: str, since: str | None) -> None:
    """Write JSONL and a manifest for retrieval systems."""
    done = session.memory.export(session.path(out), since=since)
    skipped = [f"Left out: {problem}" for problem in done.problems]
    session.reply(done, f"Exported {count(done.rows, 'row')} to {done.out}", skipped)
