"""Remember, verify and forget facts."""

from typing import Any

import click

from passdown.cli.declare import command, pairs, writes
from passdown.cli.session import Session
from passdown.formats.frontmatter import typed_value

_WHEN = "A date, a time, or a span such as 90d."


@command(
    'passdown remember "Use pnpm, not npm." --type convention --source package.json',
    'passdown remember "Deploys go through CI." --supersedes deploy-by-hand-3fa2c1 --pin',
)
@click.argument("text", required=False)
@click.option("--file", metavar="FILE", help="Take the text from a file; - is standard input.")
@click.option("--title", help="By default, the first line.")
@click.option("--type", help="Any word, such as decision, convention, gotcha or preference.")
@click.option("--tag", "tags", multiple=True, help="Repeat it for more.")
@click.option("--source", "sources", multiple=True, help="A URL, or a file to watch for changes.")
@click.option("--supersedes", multiple=True, metavar="ID", help="Retire this fact too.")
@click.option("--stale-after", metavar="WHEN", help=_WHEN)
@click.option("--pin", is_flag=True, help="Show it in every prime.")
@click.option("--set", "values", multiple=True, metavar="KEY=VALUE", help="Another field.")
@writes
def remember(
    session: Session, text: str | None, file: str | None, values: tuple[str, ...], **options: Any
) -> None:
    """Keep a fact that later runs will need."""
    fields = {key: typed_value(value) for key, value in pairs(values, "--set").items()}
    written = session.memory.remember(session.text(text, file) or "", fields=fields, **options)
    session.wrote(written, "Remembered")


@command(
    'passdown forget use-npm-3fa2c1 --reason "We left npm."',
    "passdown forget home-address-77ab01 --purge",
)
@click.argument("id")
@click.option("--reason", default="", help="Why it no longer holds.")
@click.option("--purge", is_flag=True, help="Erase it from the files, the index and the journal.")
@writes
def forget(session: Session, id: str, **options: Any) -> None:
    """Retire a fact, or erase it."""
    session.wrote(session.memory.forget(id, **options), "Purged" if options["purge"] else "Retired")


@command("passdown verify use-pnpm-3fa2c1 --by human:ana")
@click.argument("id")
@click.option("--by", help="Who confirmed it; write human:NAME for a person.")
@click.option("--stale-after", metavar="WHEN", help=_WHEN)
@writes
def verify(session: Session, id: str, **options: Any) -> None:
    """Confirm that a fact still holds."""
    session.wrote(session.memory.verify(id, **options), "Verified")
