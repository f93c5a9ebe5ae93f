"""`setup`: connect agent clients, and git."""

from collections.abc import Sequence
from typing import Any

import click

from passdown.cli.declare import command
from passdown.cli.session import Session
from passdown.formats.problems import InvalidError, UsageError, errors_in
from passdown.formats.text import columns, count
from passdown.store.operations.catalogue import WRITE_OPTIONS


@command("passdown setup claude git", "passdown setup --check", "passdown setup codex --remove")
@click.argument("names", nargs=-1, metavar="[CLIENT]...")
@click.option("--remove", is_flag=True, help="Take out what set-up added.")
@click.option("--check", is_flag=True, help="Verify the wiring, and name each mend.")
@click.option("--no-stop-hook", is_flag=True, help="Leave out the reminder to hand off.")
@click.option(
    "--no-recall", is_flag=True, help="Leave out the hooks that bring facts during a run."
)
@click.option("--dry-run", is_flag=True, help=WRITE_OPTIONS["dry_run"])
@click.option("--commit", is_flag=True, help=WRITE_OPTIONS["commit"])
@click.option("--allow-secret", is_flag=True, help=WRITE_OPTIONS["allow_secret"])
def setup(
    session: Session,
    names: tuple[str, ...],
    remove: bool,
    check: bool,
    no_stop_hook: bool,
    no_recall: bool,
    **options: Any,
) -> None:
    """Connect an agent client, so that its runs start primed.

    CLIENT is claude, codex, gemini, cursor, vscode, copilot or opencode; with none, those in use.
    `git` adds the commit hook and the merge driver.
    """
    from passdown.clients import setup as wiring

    if remove + check + (no_stop_hook or no_recall) > 1:
        raise UsageError("--remove, --check and the --no- options do not go together", "Give one.")
    if check:
        _check(session, names)
        return
    if remove:
        done = wiring.remove(session.open(), names, **options)
    else:
        done = wiring.add(
            session.open(), names, stop_hook=not no_stop_hook, recall=not no_recall, **options
        )
    table = columns([[file["status"], file["path"]] for file in done.files])
    if done.dry_run:
        text = ""
    elif remove:
        text = table or "Nothing to remove."
    else:
        text = table or f"Already set up: {', '.join(done.clients)}."
        text += "\n\n" + "\n".join(done.trust) if done.trust else ""
    session.reply(done, text)


def _check(session: Session, names: Sequence[str]) -> None:
    from passdown.clients.verify import verify

    found = verify(session.open(), names)
    if errors := errors_in(found.problems):
        mends = dict.fromkeys(problem.hint for problem in [*errors, *found.problems])
        message = f"the wiring has {count(len(errors), 'error')}"
        raise InvalidError(message, "\n      ".join(mends), found.problems)
    lines = [f"{problem}. {problem.hint}" for problem in found.problems]
    session.reply(found, "\n".join([*lines, f"Passed: {', '.join(found.clients) or 'PATH'}."]))
