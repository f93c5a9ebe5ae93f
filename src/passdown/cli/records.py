"""Show, list and edit records of any kind."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click

from passdown.cli.declare import command, paged, pairs, writes
from passdown.cli.output import columns
from passdown.cli.session import Session
from passdown.formats.text import one_line

if TYPE_CHECKING:
    from passdown.store.listing import Listing


@command("passdown show plan_login", "passdown show docs/operator/BRIEF.md")
@click.argument("id")
@paged(30_000)
def show(session: Session, id: str, **options: Any) -> None:
    """Print one record, by its id or path."""
    shown = session.memory.show(id, **options)
    lines = [f"{shown.id} ({', '.join([shown.kind, *shown.labels])})"]
    path = session.located(shown.path, shown.labels)
    lines += [path + (f", revision {shown.revision}" if shown.revision else "")]
    lines += [f"Superseded by {id}: passdown show {id}" for id in shown.successors]
    lines += [
        f"  {key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in shown.fields.items()
        if value not in (None, []) and key not in ("schema_version", "artifact_kind")
    ]
    more = [f"There is more. Next: --offset {shown.next_offset}"] if shown.next_offset else []
    session.reply(shown, "\n".join([*lines, "", shown.text.strip("\n")]), more)


def reply_with_page(session: Session, page: Listing) -> None:
    rows = [[r.id, ", ".join(r.labels), r.date[:10], one_line(r.title, 80)] for r in page.records]
    text = columns(rows) or "Nothing found."
    if page.next_offset:
        text += f"\n{len(rows)} of {page.total:,}. Next: --offset {page.next_offset}"
    session.reply(page, text, [str(problem) for problem in page.problems])


@command("passdown list --kind plan --where state=open", name="list")
@click.option("--kind", help="Such as brief, plan, note or fact.")
@click.option("--where", multiple=True, metavar="KEY=VALUE", help="Only those with this field.")
@paged(50)
def list_records(session: Session, where: tuple[str, ...], **options: Any) -> None:
    """List records, newest first."""
    reply_with_page(session, session.memory.list(where=pairs(where, "--where"), **options))


@command(
    "passdown edit plan_login --set retrieval_priority=high",
    'passdown edit plan_login --section "Open questions" --append --text "- Which provider?"',
)
@click.argument("id")
@click.option("--set", "values", multiple=True, metavar="KEY=VALUE", help="Text, or JSON.")
@click.option("--unset", multiple=True, metavar="KEY", help="Remove a field.")
@click.option("--section", metavar="HEADING", help="Without it, the text is the whole body.")
@click.option("--text", help="The new text.")
@click.option("--file", metavar="FILE", help="Take the text from a file; - is standard input.")
@click.option("--append", is_flag=True, help="Add the text instead of replacing.")
@click.option("--expect", metavar="REV", help="Stop unless `show` still gives this revision.")
@writes
def edit(
    session: Session,
    id: str,
    values: tuple[str, ...],
    text: str | None,
    file: str | None,
    **options: Any,
) -> None:
    """Change a field or a section, and no other byte."""
    from passdown.formats.frontmatter import typed_value

    fields = {key: typed_value(value) for key, value in pairs(values, "--set").items()}
    written = session.memory.edit(id, set=fields, text=session.text(text, file), **options)
    session.wrote(written, "Edited")
