"""Write notes and reports, and open, start and close plans."""

import os
import shlex
import sys
from functools import partial

from passdown.formats import frontmatter, markdown, names
from passdown.formats.document import Document
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.formats.text import command_line, one_line, trim, with_newline
from passdown.kinds.handoff import tracks
from passdown.kinds.handoff.checks import refuse_shared_scope
from passdown.kinds.handoff.kind import (
    ARTIFACTS,
    BRIEF,
    NOTE,
    PLAN,
    REPORT,
    Artifact,
    byline,
    id_of,
    opening,
    stem,
    text_field,
    with_byline,
)
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.git import Git
from passdown.worktree.roots import harm

_PLAN_SECTIONS = ("Workstreams", "Decisions made", "Open questions")


def worktree_slug(store: Store) -> str:
    """A name for notes that differs between machines, worktrees and branches, so none collide."""
    host = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else os.uname().nodename
    root, branch = store.tree.root, store.git.branch()
    line = branch or _detachment(store.git)
    if branch and tracks.chosen(store):
        # A committed file must not grow: after a squash merge, git would see two files of one name.
        line += f" {store.git.head()}"
    place = names.short_hash(f"{host} {root} {os.stat(root).st_ino} {line}")
    return f"{names.words(branch, 30) or 'work'}-{place}"


def _detachment(git: Git) -> str:
    """What stands in for a branch on a detached HEAD: the checkouts so far, else the commit."""
    checkouts = git.ask("log", "--walk-reflogs", "--grep-reflog=^checkout: ", "--format=%H")
    return checkouts or git.head()


def add_note(
    store: Store, text: str, slug: str | None, plan: str | None, options: WriteOptions
) -> Written:
    if not text.strip():
        raise UsageError("the note is empty", 'Say what happened: passdown note "TEXT"')
    slug = names.slug(slug) if slug else worktree_slug(store)
    entry = markdown.contain(text, 3)
    with store.change(f"Note: {text}", options) as change:
        now, plan_id = store.now(), PLAN.find(store, plan).id if plan else None
        path = f"{NOTE.folder(store)}/{now:%Y-%m-%d}-{slug}.md"
        brief = store.tree.try_read(BRIEF.current(store))
        related = {"related_plan": plan_id, "related_brief": (brief and id_of(brief)) or None}
        header = NOTE.header(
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
        if plan_id not in (None, document.fields.get("related_plan")):
            own.append(f"plan: {plan_id}")
        if store.run and f"\n\n{entry}" in with_newline(document.text):  # undo tells runs apart
            own.append(f"run: {one_line(store.run)}")
        heading = f"### {now:%H:%M}\n\n" + "\n".join(own)
        change.put(document.appended(f"{heading.rstrip()}\n\n{entry}"))
    return change.written(NOTE.id_at(path), path)


def add_report(store: Store, run: str, text: str, options: WriteOptions) -> Written:
    given = Document.from_text("the report", frontmatter.unwrapped(text))
    if not run.strip() or not given.body.strip():
        raise UsageError("a report needs a run's name and some text", "Give the text with --file.")
    folders = REPORT.folders(store)
    paths = [f"{folder}/{names.slug(run)}/{REPORT.file_name}" for folder in folders]
    path = next(filter(store.tree.exists, paths), paths[-1 if harm(store.tree, folders[0]) else 0])
    body = with_byline(trim(given.body), f"Operator Report: {run}", store.author)
    document = Document.new(path, REPORT.header() | given.fields, body)
    with store.change(f"Report on run {run}", options) as change:
        old = change.read(path)
        if old and old.data != document.data:
            id = shlex.quote(REPORT.id_at(path))
            hint = f"Change it with `passdown edit {id}`, or name another run."
            raise ConflictError(f"the run {run} already has a report in {path}", hint)
        change.put(document)
    return change.written(REPORT.id_at(path), path)


def open_plan(
    store: Store, slug: str, outcome: str, fields: dict[str, str | None], options: WriteOptions
) -> Written:
    """Open a plan with these fields. One that it supersedes is closed in the same write."""
    if not slug.strip() or not outcome.strip():
        raise UsageError("a plan needs a slug and an outcome", "Say what done looks like.")
    with store.change(f"Open plan {slug}", options) as change:
        replaced = PLAN.find(store, fields["supersedes"]) if fields["supersedes"] else None
        plan = new_plan(store, slug, outcome)
        id = plan.fields["plan_id"]
        twins = [record.path for record in store.index.get(id)]
        if twins or change.read(plan.path):
            raise ConflictError(
                f"the plan {id} already exists in {[*twins, plan.path][0]}",
                f"Read it with `{command_line('passdown show', id)}`, or choose another slug.",
            )
        plan = plan.with_fields(fields | {"supersedes": replaced.id if replaced else None})
        refuse_shared_scope(plan, store)
        change.put(plan)
        if replaced and replaced.status != "closed":
            _close(change, replaced, f"Superseded by {id}.")
            change.notices.append(f"Closed {replaced.id}, which this plan supersedes.")
    return change.written(id, plan.path)


def start_plan(store: Store, slug: str, options: WriteOptions) -> Written:
    """Mark a plan as in progress."""
    with store.change(f"Start plan {slug}", options) as change:
        plan = PLAN.find(store, slug)
        if plan.status == "closed":
            id = shlex.quote(plan.id)
            hint = f"Run `passdown plan open SLUG --outcome TEXT --supersedes {id}`."
            raise ConflictError(f"{plan.id} is closed", hint)
        change.put(_plan_file(change, plan).with_fields({"state": "in_progress"}))
    return change.written(plan.id, plan.path)


def close_plan(store: Store, slug: str, summary: str, options: WriteOptions) -> Written:
    """Close a plan with today's date and a summary. It stays as a record."""
    if not summary.strip():
        raise InvalidError("closing a plan needs a summary", "Say how it ended with --summary.")
    with store.change(f"Close plan {slug}", options) as change:
        plan = PLAN.find(store, slug)
        earlier = text_field(plan.fields, "closure_summary")
        if plan.status == "closed" and earlier not in ("", summary):
            edit = command_line("passdown edit", plan.id, options="--set closure_summary=TEXT")
            raise ConflictError(
                f"{plan.id} is already closed: {one_line(earlier, 200)}",
                f"To reword: `{edit}`.",
            )
        _close(change, plan, summary)
    return change.written(plan.id, plan.path)


def new_plan(store: Store, slug: str, outcome: str) -> Document:
    name = names.slug(slug)
    body = [opening(one_line(slug, 120), store.author), "## Outcome", markdown.contain(outcome, 2)]
    body += [f"## {title}" for title in _PLAN_SECTIONS]
    return Document.new(
        f"{PLAN.folder(store)}/{name}.md", _plan_header(store, name), "\n\n".join(body)
    )


def _plan_header(store: Store, name: str) -> dict[str, object]:
    return PLAN.header(
        plan_id=f"plan_{name}",
        scope_kind="initiative",
        scope_ref=name,
        state="open",
        opened_at=store.now().date().isoformat(),
        closed_at=None,
        closure_summary=None,
        supersedes=None,
        retrieval_priority="normal",
    )


def _plan_file(change: Change, plan: Record) -> Document:
    """The plan's file, given front matter if it has none to hold its state."""
    document = change.read(plan.path)
    if document is None:
        raise NotFoundError(f"{plan.path} is gone", "Run `passdown plan list`.")
    if document.has_front_matter:
        return document
    change.notices.append(f"Added front matter to {plan.path}, with today as its opening date.")
    return document.with_fields(_plan_header(change.store, stem(plan.path)))


def _close(change: Change, plan: Record, summary: str) -> None:
    closed_at = text_field(plan.fields, "closed_at") if plan.status == "closed" else ""
    closed_at = closed_at or change.store.now().date().isoformat()
    fields = {"state": "closed", "closed_at": closed_at, "closure_summary": summary}
    change.put(_plan_file(change, plan).with_fields(fields))


def _edited(kind: Artifact, document: Document, change: Change) -> Document:
    document = kind.schema.retyped(document, change.before(document.path))
    if kind is PLAN:
        refuse_shared_scope(document, change.store)
    return document


EDITED = {kind.name: partial(_edited, kind) for kind in ARTIFACTS}
