"""`review`, for a person at a terminal or for a pull request."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from passdown.cli.declare import command
from passdown.cli.session import Session
from passdown.formats.text import one_line

if TYPE_CHECKING:
    from passdown.services.review import Difference, Reviewed


def _line(change: Difference) -> str:
    detail = f" ({change.detail})" if change.detail else ""
    what = f"{change.kind.rpartition('_')[2]} {change.id}: {one_line(change.title, 60).rstrip('.')}"
    who = f"by {' and '.join(change.by[:3])}" if change.by else "not committed"
    return f"{what}{detail}, {who}"


def _render(review: Reviewed, markdown: bool, limit: int) -> Iterator[str]:
    groups = {"Rules broken": [str(problem) for problem in review.problems]}
    for name in ("added", "changed", "retired", "removed"):
        groups[name.title()] = [_line(change) for change in getattr(review, name)]
    yield f"{'## ' if markdown else ''}Memory since {review.since[:10]}"
    if not any(groups.values()):
        yield "\nNothing changed."
    for title, lines in groups.items():
        if lines:
            yield f"\n### {title} ({len(lines)})\n" if markdown else f"\n{title} ({len(lines)})"
        for line in lines[:limit]:
            # Stored text must not become markup, a link or a mention in a pull request.
            quoted = re.sub(r"[\\`*_\[\]<>&|~]", r"\\\g<0>", line).replace("@", "@\u200b")
            yield f"- {quoted}" if markdown else f"  {line}"
        if len(lines) > limit:
            yield f"{'-' if markdown else ' '} and {len(lines) - limit} more; raise --limit"


@command("passdown review --since origin/main", "passdown review --since v1.4.0 --markdown")
@click.option("--since", default="HEAD", metavar="REF", show_default=True, help="A git revision.")
@click.option("--markdown", is_flag=True, help="Write it for a pull request.")
@click.option("--limit", default=10, type=click.IntRange(1), help="The most lines in each group.")
def review(session: Session, since: str, markdown: bool, limit: int) -> None:
    """Show what was added, changed and retired, and by whom."""
    reviewed = session.memory.review(since)
    session.reply(reviewed, "\n".join(_render(reviewed, markdown, limit)))
