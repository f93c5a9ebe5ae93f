"""Take in another tool's memory."""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from passdown.cli.declare import command, writes
from passdown.cli.session import Session
from passdown.formats.text import count

if TYPE_CHECKING:
    from passdown.importers import Imported

_FORMATS = "adr, basic-memory, beads, claude, cline, markdown, mulch, okf or server-memory"
_MOST_LISTED = 50


@command(
    "passdown import memory-bank",
    "passdown import docs/decisions --dry-run",
    "passdown import ~/issues.jsonl --from beads",
    name="import",
)
@click.argument("path")
@click.option("--from", "format", metavar="FORMAT", help=f"Do not guess: {_FORMATS}.")
@click.option("--replace-brief", is_flag=True, help="Let an active context replace the brief.")
@writes
def import_(session: Session, path: str, **options: Any) -> None:
    """Take in another tool's memory, or a folder of markdown."""
    found = session.path(os.path.expanduser(path))
    # As typed where that means the same to the library, so that messages repeat it.
    typed = path if session.directory == "." or not path else os.path.abspath(found)
    done = session.memory.import_(typed, **options)
    session.reply(done, lambda: _report(done), done.notices)


def _report(done: Imported) -> str:
    lines = [str(problem) for problem in done.skipped[:_MOST_LISTED]]
    if len(done.skipped) > _MOST_LISTED:
        lines.append(f"{len(done.skipped) - _MOST_LISTED:,} more; --json lists them all.")
    kinds = Counter(record.kind.rpartition("_")[2] for record in done.added)
    added = ", ".join(count(number, kind) for kind, number in kinds.items())
    verb = "Would import" if done.dry_run else "Imported"
    summary = [f"{verb} {added} from" if added else "Nothing new in", f"{done.id} ({done.format})."]
    summary += [f"{done.known:,} imported before."] if done.known else []
    summary += [f"{len(done.skipped):,} left out, as listed above."] if done.skipped else []
    lines.append(" ".join(summary))
    if done.dry_run:
        lines.append("Dry run: nothing was written.")
    elif done.change:
        lines += [f"Committed {done.commit[:10]}"] if done.commit else []
        lines.append(f"To take it back: passdown undo {done.change}")
    return done.diff + "\n".join(lines)
