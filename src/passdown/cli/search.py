"""`search`, alone in its module because it runs so often."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from passdown.cli.session import Session, command

if TYPE_CHECKING:
    from passdown.services.search import Hit


def _render(hit: Hit) -> str:
    lines = [f"{hit.id} ({', '.join([hit.kind, *hit.labels])}) {hit.path}:{hit.line}"]
    if not hit.snippet.lstrip("# ").startswith(hit.title.removesuffix("…")):
        lines.append(hit.title)
    return "\n  ".join([*lines, hit.snippet])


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
def search(session: Session, query: tuple[str, ...], **options: Any) -> None:
    """Find records of any kind, best first."""
    hits = session.memory.search(" ".join(query), **options)
    text = "\n".join(map(_render, hits)) or "Nothing found."
    text += f"\nThere are more. Next: --limit {4 * len(hits)}" if hits.more else ""
    session.reply({"results": hits, "more": hits.more, "notices": hits.notices}, text, hits.notices)
