"""`prime`, alone in its module because every run starts with it."""

from typing import Any

import click

from passdown.cli.session import Session, command


@command("passdown prime", 'passdown prime --for "the login flow" --budget 4000')
@click.option("--budget", type=int, metavar="BYTES", help="The most to print.  [default: 9000]")
@click.option("--full", is_flag=True, help="Print AGENTS.md, the brief and its links whole.")
@click.option("--for", "topic", default="", help="Choose facts for this task.")
@click.option("--files", multiple=True, metavar="PATH", help="Choose facts about this file.")
def prime(session: Session, **request: Any) -> None:
    """Start a run: hazards, blockers, next actions and state."""
    primed = session.memory.prime(**request)
    session.reply(primed, primed.text)
