"""Pages derived from the other files: the index, the roadmap and the table of plans."""

import posixpath
import re
from collections.abc import Container
from contextlib import suppress

from passdown.formats.document import Document
from passdown.formats.markdown import table
from passdown.formats.marked import block_of, has_block, with_block
from passdown.formats.problems import PassdownError
from passdown.formats.text import one_line
from passdown.kinds.handoff.kind import BRIEF, NOTE, PAGE, PLAN
from passdown.store.change import Change
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.roots import harm
from passdown.worktree.tree import join

_RECENT_NOTES = 7
_TITLE = "Operator Index"


def in_docs(store: Store, name: str) -> str:
    """Place a page in `docs/`, or in the root if it would be published or ignored there."""
    usual = store.settings.follow(f"docs/{name}")
    return join(store.settings.root, name) if harm(store.tree, usual) else usual


def link(text: str, path: str, page: str) -> str:
    relative = posixpath.relpath("/" + path, posixpath.dirname("/" + page))
    label = text.replace("[", "\\[").replace("]", "\\]")
    return f"[{label}](<{relative}>)" if set(relative) & set(" ()") else f"[{label}]({relative})"


def _open_plans(store: Store, page: str) -> str:
    active = store.index.with_key("plan", "active", text=False)
    plans = sorted(active, key=lambda plan: (plan.date, plan.id))
    lines = [f"- {link(plan.id, plan.path, page)} ({plan.status}): {_gist(plan)}" for plan in plans]
    return "\n".join(lines) or "None."


def _gist(plan: Record) -> str:
    return one_line(plan.data["outcome"] or plan.title, 120)


def _index(store: Store, page: str, brief_id: str = "") -> str:
    brief_id = brief_id or "".join(record.id for record in store.index.at(BRIEF.current(store)))
    notes = store.index.of_kind(NOTE.name, _RECENT_NOTES, text=False)
    brief = f"- {link('BRIEF.md', BRIEF.current(store), page)}: {brief_id}" if brief_id else "None."
    recent = "\n".join(f"- {link(note.id, note.path, page)}" for note in notes) or "None."
    plans = _open_plans(store, page)
    return f"## Current brief\n\n{brief}\n\n## Open plans\n\n{plans}\n\n## Recent notes\n\n{recent}"


def _roadmap(store: Store, page: str) -> str:
    state = f"The current state is in {link('the brief', BRIEF.current(store), page)}."
    return f"{state}\n\n## Open plans\n\n{_open_plans(store, page)}"


def _todo(store: Store, page: str) -> str:
    plans = reversed(store.index.of_kind(PLAN.name, text=False))
    rows = [
        [p.id, _gist(p), p.status, link(posixpath.basename(p.path), p.path, page)] for p in plans
    ]
    return table(["ID", "Item", "Status", "Plan link"], rows)


def _page(change: Change, path: str, title: str) -> Document:
    """Read a derived page. One that is missing starts with a title and an empty block."""
    return change.read(path) or with_block(Document.from_text(path, f"# {title}\n"), PAGE.block, "")


def refresh_index(change: Change, brief_id: str) -> None:
    """Refresh the index page. A failure becomes a notice, and does not stop the write."""
    with change.store.noting("The index page was left as it is: "):
        page = _page(change, PAGE.index(change.store), _TITLE)
        if has_block(page, PAGE.block):
            change.put(with_block(page, PAGE.block, _index(change.store, page.path, brief_id)))


def drop_deleted(change: Change) -> None:
    """Take out of the index page its lines about files that the change deletes."""
    path = PAGE.index(change.store)
    gone = (each for each in change.paths if change.after(each) is None)
    targets = [link("", each, path).removeprefix("[") for each in gone]
    with suppress(PassdownError):
        page = change.read(path) if targets else None
        lines = block_of(page, PAGE.block).split("\n") if page else []
        kept = [line for line in lines if not any(target in line for target in targets)]
        if page and kept != lines:
            content = re.sub(r"(?m)^(## .*\n\n?)(?=\n## |\Z)", r"\1None.\n", "\n".join(kept) + "\n")
            change.put(with_block(page, PAGE.block, content.strip()))


def rebuild(change: Change, wanted: Container[str] = (), adopt: bool = False) -> None:
    """Rebuild the wanted pages, of `index`, `roadmap` and `todo`, and those that have markers."""
    store = change.store
    for path, title, content, asked in (
        (PAGE.index(store), _TITLE, _index, "index" in wanted),
        (in_docs(store, "ROADMAP.md"), "Roadmap", _roadmap, "roadmap" in wanted),
        (in_docs(store, "TODO.md"), "Work items", _todo, "todo" in wanted),
    ):
        try:
            page = _page(change, path, title) if asked else change.read(path)
            if page and (has_block(page, PAGE.block) or (adopt and asked)):
                change.put(with_block(page, PAGE.block, content(store, path)))
            elif asked:
                change.notices.append(f"{path} is kept by hand. --adopt adds a derived block.")
        except PassdownError:
            if asked:
                raise
    if "roadmap" in wanted and (page := change.read(in_docs(store, "ROADMAP.md"))):
        change.notices.extend(
            f"Warning: the brief supersedes “{section.title}” at {page.path}:"
            f"{page.body_line + section.start}. Hand off what still holds, and delete the section."
            for section in page.sections
            if re.match(
                r"(?i)[\W\d]*((current )?(state|status) as of|current state)", section.title
            )
        )
