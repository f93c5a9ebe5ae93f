"""The journal, merges and sync."""

from typing import Any

import click

from passdown.cli.declare import Function, command, paged, writes
from passdown.cli.output import columns
from passdown.cli.session import Session
from passdown.formats.text import count
from passdown.problems import ConflictError, UsageError


@command("passdown log --run nightly-42", "passdown log 3fa2c19b")
@click.argument("change", required=False)
@click.option("--run", help="Only this run's writes.")
@paged(20)
def log(session: Session, change: str | None, **options: Any) -> None:
    """List this worktree's writes, or show one as a diff."""
    page = session.memory.log(change, **options)
    rows = [
        [c.id, c.time, c.author, c.run, c.summary + (" (undone)" if c.undone else "")]
        for c in page.changes
    ]
    text = f"{columns(rows) or 'No writes yet.'}\n{page.diff}".rstrip("\n")
    text += f"\nThere is more. Next: --offset {page.next_offset}" if page.next_offset else ""
    session.reply(page, text)


@command("passdown undo", "passdown undo --run nightly-42 --dry-run")
@click.argument("change", required=False)
@click.option("--run", help="Reverse all that this run wrote.")
@writes
def undo(session: Session, change: str | None, **options: Any) -> None:
    """Reverse a write, by default the last, and keep what came after it."""
    done = session.memory.undo(change, **options)
    summaries = "".join(f"\n  {summary}" for summary in done.summaries[:10])
    session.wrote(done, "Undid", f"{count(len(done.undone), 'write')}:{summaries}")


def _sides(function: Function) -> Function:
    ours = click.option("--ours", is_flag=True, help="Where both changed one thing, keep our side.")
    theirs = click.option("--theirs", is_flag=True, help="Likewise, keep the other side.")
    return ours(theirs(function))


def _side(ours: bool, theirs: bool) -> Any:
    if ours and theirs:
        raise UsageError("both sides were chosen", "Give --ours or --theirs.")
    return "ours" if ours else "theirs" if theirs else None


@command("passdown resolve", "passdown resolve --theirs docs/operator/plans/login.md")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@_sides
@writes
def resolve(
    session: Session, paths: tuple[str, ...], ours: bool, theirs: bool, **options: Any
) -> None:
    """Finish a merge, rebase or cherry-pick for the memory's files.

    The paths say where --ours or --theirs applies. As in git, ours in a rebase is the upstream.
    """
    done = session.memory.resolve(paths, prefer=_side(ours, theirs), **options)
    lines = [f"{'Would settle' if done.dry_run else 'Settled'} {path}" for path in done.settled]
    left = [f"{path} is not memory, and is still in conflict." for path in done.left]
    session.reply(
        done, done.diff + ("\n".join(lines) or "Nothing to settle."), [*done.notices, *left]
    )


@command("passdown merge-driver BASE OURS THEIRS docs/operator/BRIEF.md")
@click.argument("files", nargs=4, metavar="BASE OURS THEIRS PATH")
def merge_driver(session: Session, files: tuple[str, str, str, str]) -> None:
    """What git calls to merge one memory file. `init` installs it."""
    if conflicts := session.memory._merge_for_git(*files):
        raise ConflictError(f"the sides disagree on {conflicts[0]}", "Run `passdown resolve`.")
    session.reply({"path": files[3]}, "")


@command("passdown sync --remote git@example.com:me/memory.git", "passdown sync")
@click.option("--remote", metavar="URL", help="Any git remote. It is remembered.")
@_sides
@click.option("--dry-run", is_flag=True, help="Fetch, and only count what would move.")
def sync(session: Session, ours: bool, theirs: bool, **options: Any) -> None:
    """Fetch, merge and push your personal memory."""
    done = session.open(personal=True).sync(prefer=_side(ours, theirs), **options)
    moved = f"{count(done.pulled, 'commit')} in and {done.pushed} out"
    session.reply(done, f"{'Would sync' if done.dry_run else 'Synced'} with {done.remote}: {moved}")
