"""Measurements."""

import sys
from typing import Any

import click

from passdown.cli import measure_text
from passdown.cli.declare import Function, command, group, paged, writes
from passdown.cli.session import Session
from passdown.formats.limits import JSON_BYTES
from passdown.problems import NotFoundError

measure = group(
    "measure", "Record measurements, and know when to look again.", "passdown measure due"
)
window = group(
    "window",
    "Open and drop observation windows.",
    "passdown measure window open p95_ms --subject /search --ends 14d",
)


def _about(function: Function) -> Function:
    """What is measured."""
    for parameter in (
        click.option("--id", help="The id of a new row; by default one is made."),
        click.option("--label", metavar="lab|field", help="Which sort of speed figure it is."),
        click.option("--subject", required=True, help="The query, URL or thing that is measured."),
        click.argument("metric"),
    ):
        function = parameter(function)
    return function


def _observed(function: Function) -> Function:
    for option in (
        click.option("--close", is_flag=True, help="Close its window, even before the end."),
        click.option("--tool", help="The tool that gave the value."),
        click.option("--pointer", metavar="/JSON/POINTER", help="Where the value is in the JSON."),
    ):
        function = option(function)
    return writes(function)


@command("passdown measure init --site example.com --country GB", on=measure)
@click.option("--site", required=True, metavar="HOST", help="The site's host name.")
@click.option("--country", help="The market's country code; US by default.")
@click.option("--language", help="The market's language code; en by default.")
@writes
def init(session: Session, **options: Any) -> None:
    """Start a Fig ledger for a site. Other projects need no init."""
    session.wrote(session.memory.measure.init(**options), "Started the ledger for")


@command(
    'passdown measure record serp_position --subject "tide tables" --source fig_mcp --value 8',
    "passdown measure record coverage --subject src --from cov.json --pointer /totals/percent",
    on=measure,
)
@_about
@click.option("--source", help="Where it came from, such as fig_mcp, gsc or agent_recorded.")
@click.option("--value", help="The value that was observed.")
@click.option("--from", "file", metavar="FILE", help="Take it from JSON; - is standard input.")
@click.option("--unavailable", is_flag=True, help="It could not be measured.")
@click.option("--at", metavar="TIME", help="When it was observed; now by default.")
@_observed
def record(session: Session, metric: str, file: str | None, **options: Any) -> None:
    """Record a value, with where it came from."""
    if file is not None:
        try:
            stream = sys.stdin.buffer if file == "-" else open(session.path(file), "rb")  # noqa: SIM115
        except (FileNotFoundError, IsADirectoryError):
            raise NotFoundError(f"there is no file {file}", "Check its name.") from None
        options["from_file"] = click.get_current_context().with_resource(stream)
    done = session.memory.measure.record(metric, **options)
    session.reply(done, lambda: measure_text.recorded(done), done.notices)


@command(
    "passdown measure run p95_ms --subject /search --regex 'p95: ([0-9.]+)' -- ./bench.sh",
    on=measure,
)
@_about
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--regex", help="The value is its first group.")
@click.option("--source", default="command", show_default=True, help="Where it came from.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Give up after this long.",
)
@_observed
def run(session: Session, metric: str, words: tuple[str, ...], **options: Any) -> None:
    """Run a command, and record its figure with a receipt. A dry run runs it too."""
    done = session.memory.measure.run(metric, words, **options)
    session.reply(done, lambda: measure_text.recorded(done), done.notices)


measure.add_command(window)


@command(
    "passdown measure window open p95_ms --subject /search --ends 14d --id win:p95",
    name="open",
    on=window,
)
@_about
@click.option(
    "--ends", required=True, metavar="WHEN", help="A date, a time, or a span such as 14d."
)
@click.option("--starts", metavar="WHEN", help="When the change went out; now by default.")
@click.option("--action", metavar="ID", help="The action whose effect it watches.")
@writes
def open_window(session: Session, metric: str, **options: Any) -> None:
    """Say when a recheck will mean something."""
    session.wrote(session.memory.measure.window.open(metric, **options), "Opened")


@command('passdown measure window drop win:p95 --reason "The endpoint is gone."', on=window)
@click.argument("id")
@click.option("--reason", required=True, help="Why it will not be rechecked.")
@writes
def drop(session: Session, id: str, **options: Any) -> None:
    """Close a window without a recheck."""
    session.wrote(session.memory.measure.window.drop(id, **options), "Dropped")


@command("passdown measure due", on=measure)
@paged(50)
def due(session: Session, **options: Any) -> None:
    """List what to recheck now, and what not to fetch yet."""
    found = session.memory.measure.due(**options)
    session.reply(found, lambda: measure_text.due(found))


@command(
    'passdown measure priority pri:docs-links --rank P1 --summary "Nothing links to /pricing."',
    "passdown measure priority pri:docs-links --status closed",
    on=measure,
)
@click.argument("id", required=False)
@click.option("--rank", metavar="P0|P1|P2", help="P0 is the most urgent.")
@click.option("--summary", help="What needs doing.")
@click.option("--status", metavar="open|closed", help="A new one is open.")
@click.option("--url", help="The page that it is about.")
@click.option("--rationale", help="What was observed.")
@writes
def priority(session: Session, id: str | None, **options: Any) -> None:
    """Add a priority, or change one by its id."""
    session.wrote(session.memory.measure.priority(id, **options), "Saved")


@command(
    'passdown measure action --mode automatic --outcome quiet --summary "Nothing moved."',
    on=measure,
)
@click.option("--mode", required=True, help="automatic or strategic.")
@click.option(
    "--outcome", required=True, help="shipped, measured, quiet or deferred; planned if strategic."
)
@click.option("--summary", required=True, help="What the run did.")
@click.option("--specialist", help="Who ran it.")
@click.option("--url", "urls", multiple=True, help="A page that it touched.")
@click.option("--evidence", multiple=True, metavar="ID", help="A baseline that it rests on.")
@click.option("--id", help="By default one is made.")
@writes
def action(session: Session, **options: Any) -> None:
    """Log how a run ended. The newest 20 are kept."""
    session.wrote(session.memory.measure.action(**options), "Logged")


@command("passdown measure apply audit.json", on=measure)
@click.argument("file", metavar="PATCH.json")
@writes
def apply(session: Session, file: str, **options: Any) -> None:
    """Merge a specialist's partial ledger; - is standard input."""
    name = "standard input" if file == "-" else file
    done = session.memory.measure.apply(session.read(file, JSON_BYTES), name=name, **options)
    session.reply(done, lambda: measure_text.applied(done), done.notices)


@command("passdown measure show", "passdown measure show --for fig-site-audit --json", on=measure)
@click.option("--for", "specialist", metavar="NAME", help="Only what this specialist needs.")
@paged(50)
def show(session: Session, **options: Any) -> None:
    """Print the ledger as it stands."""
    found = session.memory.measure.show(**options)
    session.reply(found, lambda: measure_text.ledger(found))


@command("passdown measure history p95_ms --subject /search", on=measure)
@click.argument("name", required=False, metavar="[METRIC|ID]")
@click.option("--subject", help="Only this query, URL or thing.")
@click.option("--last", default=20, show_default=True, help="How many observations of each.")
@paged(20)
def history(session: Session, name: str | None, **options: Any) -> None:
    """Print each observation over time, with its source and receipt."""
    found = session.memory.measure.history(name, **options)
    session.reply(found, lambda: measure_text.history(found))
