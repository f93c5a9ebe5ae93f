"""The rules for briefs, plans and notes: of one file, across files, and between two versions."""

import posixpath
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from passdown.formats.document import Document
from passdown.formats.frontmatter import serialize
from passdown.formats.problems import ConflictError, Problem, error, errors_in, warning
from passdown.formats.text import command_line, trim
from passdown.kinds.handoff import links
from passdown.kinds.handoff.kind import (
    ARTIFACTS,
    BRIEF,
    NOTE,
    PLAN,
    REPORT,
    ROTATE,
    TRACK,
    Artifact,
    stem,
    text_field,
    text_list,
)
from passdown.kinds.handoff.records import entries_of
from passdown.store.index.records import Record, normal
from passdown.store.kind import Versions
from passdown.store.store import Store
from passdown.store.supersession import check_supersession, line_of
from passdown.worktree.tree import is_within

# Values that real trees hold and later validators accept, with the listed value that each means.
_TOLERATED = {"retrieval_priority": ("medium", "normal"), "state": ("planned", "open")}


def _check_file(kind: Artifact, document: Document, store: Store) -> Iterator[Problem]:
    if not document.has_front_matter:
        report = error if kind in (BRIEF, NOTE, TRACK) else warning
        hint = f'Start it with a `---` block that has artifact_kind: "{kind.name}".'
        yield report(document.path, 1, "no-front-matter", "it has no front matter", hint)
        return
    yield from _check_schema(kind, document)
    if kind in (BRIEF, TRACK):
        yield from _check_brief(document, store)
    elif kind is PLAN:
        yield from _check_plan(document)


def _check_schema(kind: Artifact, document: Document) -> Iterator[Problem]:
    fields, definition = kind.fields(document), kind.schema.definition
    for key, rule in definition["properties"].items():
        optional = "default" in rule or "null" in rule.get("type", ())
        if optional and key in definition["required"] and key not in fields:
            fields[key] = rule.get("default")
            hint = f"Add `{key}: {serialize(fields[key])}`."
            yield document.warning(key, "missing-field", f"`{key}` is missing", hint)
        elif key in _TOLERATED and fields.get(key) == _TOLERATED[key][0]:
            written, fields[key] = _TOLERATED[key]
            message = f"`{key}` is {written}, which is read as {fields[key]}"
            yield document.warning(key, "unlisted-value", message, f"Write {fields[key]}.")
    yield from kind.schema.problems_in(document, fields)


def _check_brief(document: Document, store: Store) -> Iterator[Problem]:
    # An archive is a record of what was, so its length and links are no longer judged.
    fields = BRIEF.fields(document)
    if fields.get("status") == "superseded":
        if document.path == BRIEF.current(store):
            yield document.error("status", "not-current", "the brief is not current", ROTATE)
        return
    named = text_list(fields, "scope_links")
    if len(named) > links.MOST:
        message = f"it has {len(named)} links, and the limit is {links.MOST}"
        hint = "Link only what the next run must read; name the rest under Pointers."
        yield document.error("scope_links", "too-many-links", message, hint)
    for link in named:
        if not links.is_valid(link, store):
            message = f"the link {link} is neither a plan nor an RFC"
            hint = "Name it under Pointers, or add its folder to `rfc_folders` in passdown.toml."
            yield document.error("scope_links", "bad-link", message, hint)
    yield from check_budget(document, count_blank=False)


def check_budget(document: Document, count_blank: bool) -> Iterator[Problem]:
    budget = BRIEF.fields(document).get("context_budget_lines", BRIEF.budget)
    total = len(document.body_lines)
    if type(budget) is not int or total <= budget:
        return
    filled = sum(1 for line in document.body_lines if line.strip())
    report = document.error if count_blank or filled > budget else document.warning
    message = f"the body has {total} lines ({filled} not blank), over its budget of {budget}"
    hint = "Hand off a shorter brief, and move the detail into a plan or a note."
    yield report("context_budget_lines", "over-budget", message, hint)


def check_briefs(records: Sequence[Record], store: Store) -> Iterator[Problem]:
    # An id that a merge took from one of two briefs may mean either, so it proves no circle.
    shared = {BRIEF.original_id(r.id) for r in records if BRIEF.original_id(r.id) != r.id}
    for record in records:
        named = record.keys.get("supersedes", [])
        record.keys["supersedes"] = [id for id in named if id not in shared]
    yield from (p for p in check_supersession(records, store, "brief_id") if p.code != "cycle")
    # Nor does `merges`: two branches can each keep their own brief and merge the other's.
    for record in records:
        record.keys["supersedes"] = [*{text_field(record.fields, "supersedes")} - shared - {""}]
    yield from (p for p in check_supersession(records, store, "brief_id") if p.code == "cycle")
    current = BRIEF.current(store)
    for record in records:
        if record.path == current:
            for link in text_list(record.fields, "scope_links"):
                if links.is_valid(link, store) and (doubt := links.doubt(link, store)):
                    yield warning(current, line_of(record, "scope_links"), *doubt)
        elif record.status == "current" and is_within(record.path, store.settings.root):
            message = f"this brief is current, which only {current} may be"
            hint = 'Set status: "superseded" in this file.'
            yield error(record.path, line_of(record, "status"), "two-current", message, hint)


def check_brief_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    before, after = versions.before(path), versions.after(path)
    if before and after and path != BRIEF.current(store):
        was, now = (brief.fields.get("status") for brief in (before, after))
        if was == "superseded" != now:
            message, hint = "an archived brief was made current again", "Hand off its text."
            yield error(path, after.line_of("status"), "archive-changed", message, hint)
    if before is None or (after and BRIEF.content(after) == BRIEF.content(before)):
        return
    paths = [path for path in versions.paths if is_within(path, BRIEF.folder(store))]
    archives = [new for path in paths if (new := versions.after(path))]
    fate = "changed" if after else "deleted"
    if path != BRIEF.current(store):
        # A merge may have given it another name.
        if BRIEF.content(before) not in map(BRIEF.content, archives):
            message = f"an archived brief or a track's brief was {fate}"
            hint = "Restore it, since neither ever changes. `passdown handoff` adds the next brief."
            yield error(path, 1, "archive-changed", message, hint)
        return
    id = str(before.fields.get("brief_id"))
    renewed = after is None or after.fields.get("brief_id") != id
    if not (renewed and any(str(a.fields.get("brief_id")).startswith(id) for a in archives)):
        message = f"the brief was {'rewritten' if after else 'deleted'} without rotation"
        yield warning(path, 1, "not-rotated", message, ROTATE)


def _check_plan(document: Document) -> Iterator[Problem]:
    fields = PLAN.fields(document)
    for key in ("closed_at", "closure_summary") if fields.get("state") == "closed" else ():
        if not text_field(fields, key).strip():
            slug = stem(document.path)
            hint = f"Run `{command_line('passdown plan close', slug, options='--summary TEXT')}`."
            where = key if key in fields else "state"
            yield document.error(where, "no-closure", f"a closed plan needs `{key}`", hint)


def _check_plans(plans: Sequence[Record], store: Store) -> Iterator[Problem]:
    """Check the chains of plans, and warn of each open one whose scope an earlier one covers."""
    yield from check_supersession(plans, store, PLAN.id_field)
    first: dict[str, Record] = {}
    for plan in sorted(plans, key=lambda plan: (plan.date, plan.id)):
        scope = scope_key(plan.fields)
        if scope and "plan" in plan.keys and first.setdefault(scope, plan) is not plan:
            message = f"{first[scope].id} is open for the same scope, {scope}"
            hint = "Close one with `passdown plan close`, or give it a narrower scope_ref."
            yield warning(plan.path, line_of(plan, "scope_ref"), "shared-scope", message, hint)


def scope_key(fields: Mapping[str, Any]) -> str:
    """A plan's scope, in the form in which scopes are compared."""
    scope = normal(" ".join(text_field(fields, "scope_ref").split())).casefold()
    return scope and posixpath.normpath(scope.replace("\\", "/"))


def refuse_shared_scope(plan: Document, store: Store) -> None:
    """Refuse a plan that newly opens for the scope of an open one which it does not supersede."""
    fields, active = PLAN.readable_fields(plan), store.index.with_key("plan", "active", text=False)
    rivals = [other for other in active if scope_key(other.fields) == scope_key(fields) != ""]
    if fields.get("state") == "closed" or any(other.path == plan.path for other in rivals):
        return
    for other in rivals:
        if other.id != fields.get("supersedes") and not store.is_retired(other):
            raise ConflictError(
                f"{other.id} is open for the same scope, {text_field(fields, 'scope_ref')}",
                f"Replace it with `passdown plan open SLUG --supersedes {shlex.quote(other.id)}`, "
                "close it, or name a narrower scope.",
            )


def check_plan_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    before, after = versions.before(path), versions.after(path)
    if before is None:
        return
    if after is None:
        if not _was_moved(before, versions, store):
            hint = "Restore it, and close it with `passdown plan close`."
            yield error(path, 1, "plan-deleted", "a plan was deleted", hint)
        return
    hint = "Open a new plan with `passdown plan open SLUG --supersedes ID`."
    old, new = PLAN.fields(before), PLAN.fields(after)
    if old.get("plan_id") not in (None, new.get("plan_id")):
        yield after.warning("plan_id", "id-changed", "a plan's id was changed", hint)
    if old.get("state") == "closed" != new.get("state"):
        yield after.warning("state", "plan-reopened", "a closed plan was reopened", hint)


def _was_moved(plan: Document, versions: Versions, store: Store) -> bool:
    id = plan.readable_fields.get("plan_id")
    added = (versions.after(path) for path in versions.paths if PLAN.holds(path, store))
    return bool(id) and any(new and new.fields.get("plan_id") == id for new in added)


def _grew(old: str, new: str) -> bool:
    return not old or new == old or new.startswith(old + "\n")


def _check_append_only(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    """Report each old entry that is no longer whole. A merge may put others between them."""
    before, after = versions.before(path), versions.after(path)
    hint = "Restore the text, and add a correction with `passdown note`."
    if before is None:
        return
    if after is None:
        yield error(before.path, 1, "note-deleted", "a note was deleted", hint)
        return
    if _grew(trim(before.body), trim(after.body)):
        return
    from passdown.formats.comparison import comparison_keys

    (old_opening, *old), (opening, *new) = entries_of(before), entries_of(after)
    old_start, *old_keys = comparison_keys([entry.text for entry in (old_opening, *old)])
    start, *keys = comparison_keys([entry.text for entry in (opening, *new)])
    if not _grew(old_start, start):
        message = "existing text of the note was altered or removed"
        intact = posixpath.commonprefix([old_opening.text, opening.text]).count("\n")
        yield error(after.path, after.body_line + intact, "note-altered", message, hint)
    remaining = Counter(keys)
    for entry, text in zip(old, old_keys, strict=True):
        if remaining[text]:
            remaining[text] -= 1
        elif entry is not old[-1] or not any(_grew(text, other) for other in +remaining):
            line = min(before.body_line + entry.line, after.body_line + len(after.body_lines) - 1)
            message = f"the entry of {entry.time} was altered or removed"
            yield error(after.path, line, "note-altered", message, hint)


def _check_tracks(records: Sequence[Record], store: Store) -> Iterable[Problem]:
    # Two clones may each supersede one brief, and a cherry-pick may leave its predecessor out.
    return errors_in(list(check_supersession(records, store, TRACK.id_field)))


CHECK = {each.name: partial(_check_file, each) for each in ARTIFACTS}
CHECK_TOGETHER = {
    BRIEF.name: check_briefs,
    TRACK.name: _check_tracks,
    PLAN.name: _check_plans,
    NOTE.name: partial(check_supersession, id_field=NOTE.id_field),
    REPORT.name: partial(check_supersession, id_field=REPORT.id_field),
}
CHECK_CHANGE = {
    BRIEF.name: check_brief_change,
    TRACK.name: check_brief_change,
    PLAN.name: check_plan_change,
    NOTE.name: _check_append_only,
}
