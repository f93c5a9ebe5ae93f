"""Open, start and close plans."""

from passdown.formats import markdown, names
from passdown.formats.document import Document
from passdown.formats.text import one_line
from passdown.index.records import Record
from passdown.kinds.handoff.artifact import opening, stem, text_field
from passdown.kinds.handoff.plan import PLAN, find_plan, folder
from passdown.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store

_SECTIONS = ("Workstreams", "Decisions made", "Open questions")


def open_plan(
    store: Store,
    slug: str,
    outcome: str,
    scope_kind: str,
    scope_ref: str | None,
    supersedes: str | None,
    options: WriteOptions,
) -> Written:
    """Open a plan. One that it supersedes is closed in the same write."""
    if not slug.strip() or not outcome.strip():
        raise UsageError("a plan needs a slug and an outcome", "Say what done looks like.")
    with store.change(f"Open plan {slug}", options) as change:
        replaced = find_plan(store, supersedes) if supersedes else None
        plan = new_plan(store, slug, outcome)
        id = plan.fields["plan_id"]
        twins = [record.path for record in store.index.get(id)]
        if twins or change.read(plan.path):
            raise ConflictError(
                f"the plan {id} already exists in {[*twins, plan.path][0]}",
                f"Read it with `passdown show {id}`, or choose another slug.",
            )
        fields = {"scope_kind": scope_kind, "supersedes": replaced.id if replaced else None}
        change.put(plan.with_fields(fields | ({"scope_ref": scope_ref} if scope_ref else {})))
        if replaced and replaced.status != "closed":
            _close(change, replaced, f"Superseded by {id}.")
            change.notices.append(f"Closed {replaced.id}, which this plan supersedes.")
    return change.written(id, plan.path)


def start_plan(store: Store, slug: str, options: WriteOptions) -> Written:
    """Mark a plan as in progress."""
    with store.change(f"Start plan {slug}", options) as change:
        plan = find_plan(store, slug)
        if plan.status == "closed":
            hint = f"Run `passdown plan open SLUG --outcome TEXT --supersedes {plan.id}`."
            raise ConflictError(f"{plan.id} is closed", hint)
        change.put(_document(change, plan).with_fields({"state": "in_progress"}))
    return change.written(plan.id, plan.path)


def close_plan(store: Store, slug: str, summary: str, options: WriteOptions) -> Written:
    """Close a plan with today's date and a summary. It stays as a record."""
    if not summary.strip():
        raise InvalidError("closing a plan needs a summary", "Say how it ended with --summary.")
    with store.change(f"Close plan {slug}", options) as change:
        plan = find_plan(store, slug)
        earlier = text_field(plan.fields, "closure_summary")
        if plan.status == "closed" and earlier not in ("", summary):
            raise ConflictError(
                f"{plan.id} is already closed: {one_line(earlier, 200)}",
                f"To reword that, run `passdown edit {plan.id} --set closure_summary=TEXT`.",
            )
        _close(change, plan, summary)
    return change.written(plan.id, plan.path)


def new_plan(store: Store, slug: str, outcome: str) -> Document:
    name = names.slug(slug)
    body = [opening(one_line(slug, 120), store.author), "## Outcome", markdown.contain(outcome, 2)]
    body += [f"## {title}" for title in _SECTIONS]
    return Document.new(f"{folder(store)}/{name}.md", _header(store, name), "\n\n".join(body))


def _header(store: Store, name: str) -> dict[str, object]:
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


def _document(change: Change, plan: Record) -> Document:
    """The plan's file, given front matter if it has none to hold its state."""
    document = change.read(plan.path)
    if document is None:
        raise NotFoundError(f"{plan.path} is gone", "Run `passdown plan list`.")
    if document.has_front_matter:
        return document
    change.notices.append(f"Added front matter to {plan.path}, with today as its opening date.")
    return document.with_fields(_header(change.store, stem(plan.path)))


def _close(change: Change, plan: Record, summary: str) -> None:
    closed_at = text_field(plan.fields, "closed_at") if plan.status == "closed" else ""
    closed_at = closed_at or change.store.now().date().isoformat()
    fields = {"state": "closed", "closed_at": closed_at, "closure_summary": summary}
    change.put(_document(change, plan).with_fields(fields))
