"""`prime` and `search` as click knows them."""

from typing import Any

import click

from passdown.cli import reads
from passdown.cli.declare import command
from passdown.cli.session import Session


@command(
    "passdown prime",
    'passdown prime --for "the login flow" --budget 4000',
    "passdown prime --hook claude",
)
@click.option("--budget", type=int, metavar="BYTES", help="The most to print.  [default: 9000]")
@click.option("--full", is_flag=True, help="Print AGENTS.md, the brief and its links whole.")
@click.option("--for", "topic", default="", help="Choose facts for this task.")
@click.option("--files", multiple=True, metavar="PATH", help="Choose facts about this file.")
@click.option(
    "--hook", metavar="CLIENT", help="Answer the hook of claude, codex, gemini or cursor."
)
@click.option("--stop", is_flag=True, help="With --hook: remind a run that is ending to hand off.")
def prime(session: Session, **options: Any) -> None:
    """Start a run: hazards, blockers, next actions and state."""
    reads.prime(session, **options)


@command('passdown search "why did we drop npm"', "passdown search src/main.py --kind fact --all")
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", default=5, show_default=True, help="The most hits.")
@click.option("--kind", help="Such as fact, brief, plan or note.")
@click.option("--tag", help="Only records with this tag.")
@click.option("--all", is_flag=True, help="Include superseded and deprecated records.")
@click.option(
    "--semantic/--keywords", default=None, help="Also match by meaning, with a local model."
)
@click.option("--model", help="The embedding model: a Hugging Face name or a folder.")
def search(session: Session, **options: Any) -> None:
    """Find records of any kind, best first."""
    reads.search(session, **options)
