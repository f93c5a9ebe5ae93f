"""Write notes and reports."""

import os
import sys

from passdown.formats import markdown, names
from passdown.formats.document import Document
from passdown.formats.text import one_line, trim
from passdown.kinds.handoff import note, report
from passdown.kinds.handoff.archive import id_of
from passdown.kinds.handoff.artifact import byline, opening, with_byline
from passdown.kinds.handoff.brief import current_path
from passdown.kinds.handoff.plan import find_plan
from passdown.problems import ConflictError, InvalidError, PassdownError, UsageError
from passdown.store.change import WriteOptions, Written
from passdown.store.store import Store
from passdown.worktree.git import Git


def worktree_slug(store: Store) -> str:
    """Differs between machines, worktrees and branches, so their notes never meet in a merge."""
    host = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else os.uname().nodename
    root, branch = store.tree.root, store.git.branch()
    line = branch or _detachment(store.git)
    place = names.short_hash(f"{host} {root} {os.stat(root).st_ino} {line}")
    return f"{names.words(branch, 30) or 'work'}-{place}"


def _detachment(git: Git) -> str:
    """What stands in for a branch on a detached HEAD: the checkouts so far, else the commit."""
    checkouts = git.ask("log", "--walk-reflogs", "--grep-reflog=^checkout: ", "--format=%H")
    return checkouts or git.head()


def _current_brief_id(store: Store) -> str | None:
    try:
        brief = store.tree.read(current_path(store))
    except PassdownError:
        return None
    return (id_of(brief) if brief else "") or None


def add_note(
    store: Store, text: str, slug: str | None, plan: str | None, options: WriteOptions
) -> Written:
    if not text.strip():
        raise UsageError("the note is empty", 'Say what happened: passdown note "TEXT"')
    slug = names.slug(slug) if slug else worktree_slug(store)
    entry = markdown.contain(text, 3)
    with store.change(f"Note: {text}", options) as change:
        now, plan_id = store.now(), find_plan(store, plan).id if plan else None
        path = f"{note.folder(store)}/{now:%Y-%m-%d}-{slug}.md"
        related = {"related_plan": plan_id, "related_brief": _current_brief_id(store)}
        header = note.NOTE.header(
            note_date=f"{now:%Y-%m-%d}", session_slug=slug, **related, retrieval_priority="low"
        )
        document = change.read(path)
        if document is None or not document.data.strip():
            document = Document.new(path, header, opening(f"Progress {now:%Y-%m-%d}", store.author))
        try:
            unset = {k: v for k, v in related.items() if v and not document.fields.get(k)}
            document = document.with_fields(unset if document.has_front_matter else header)
        except InvalidError as fault:
            fault.hint += " Or write to another file with --slug NAME."
            raise
        # The file names one author and one plan; an entry that differs says so itself.
        own = [f"author: {one_line(store.author)}"] if byline(document) != store.author else []
        own += (
            [f"plan: {plan_id}"]
            if plan_id not in (None, document.fields.get("related_plan"))
            else []
        )
        heading = f"### {now:%H:%M}\n\n" + "\n".join(own)
        change.put(document.appended(f"{heading.rstrip()}\n\n{entry}"))
    return change.written(note.id_of(path), path)


def add_report(store: Store, run: str, text: str, options: WriteOptions) -> Written:
    given = Document.from_text("the report", text)
    if not run.strip() or not given.body.strip():
        raise UsageError("a report needs a run's name and some text", "Give the text with --file.")
    path = f"{report.folder(store)}/{names.slug(run)}/{report.FILE}"
    body = with_byline(trim(given.body), f"Operator Report: {run}", store.author)
    document = Document.new(path, report.REPORT.header() | given.fields, body)
    with store.change(f"Report on run {run}", options) as change:
        old = change.read(path)
        if old and old.data != document.data:
            hint = f"Change it with `passdown edit {report.id_of(path)}`, or name another run."
            raise ConflictError(f"the run {run} already has a report in {path}", hint)
        change.put(document)
    return change.written(report.id_of(path), path)
