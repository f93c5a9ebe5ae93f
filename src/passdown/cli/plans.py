"""Plans."""

from typing import Any

import click

from passdown.cli.declare import command, group, paged, writes
from passdown.cli.records import reply_with_page
from passdown.cli.session import Session

plan = group("plan", "Open, start, close and list plans.", "passdown plan list")


@command('passdown plan open login --outcome "Users can sign in."', name="open", on=plan)
@click.argument("slug")
@click.option("--outcome", required=True, help="What is true once it is done.")
@click.option("--scope-kind", default="initiative", help="rfc, phase, initiative or bugfix.")
@click.option("--scope-ref", help="What it covers, such as an RFC's path.")
@click.option("--supersedes", metavar="ID", help="A plan that this one replaces and closes.")
@writes
def open_plan(session: Session, slug: str, **options: Any) -> None:
    """Open a plan."""
    session.wrote(session.memory.plan.open(slug, **options), "Opened")


@command("passdown plan start login", on=plan)
@click.argument("slug")
@writes
def start(session: Session, slug: str, **options: Any) -> None:
    """Mark a plan as in progress."""
    session.wrote(session.memory.plan.start(slug, **options), "Started")


@command('passdown plan close login --summary "Shipped in 1.4."', on=plan)
@click.argument("slug")
@click.option("--summary", required=True, help="How it ended.")
@writes
def close(session: Session, slug: str, **options: Any) -> None:
    """Close a plan. It stays as a record."""
    session.wrote(session.memory.plan.close(slug, **options), "Closed")


@command("passdown plan list --state open", name="list", on=plan)
@click.option("--state", help="open, in_progress or closed.")
@paged(50)
def list_plans(session: Session, **options: Any) -> None:
    """List plans, newest first."""
    reply_with_page(session, session.memory.plan.list(**options))
