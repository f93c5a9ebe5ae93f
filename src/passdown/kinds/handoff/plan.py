"""A plan goes from open to in_progress to closed, and is never deleted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from passdown.formats.text import one_line
from passdown.index.records import Place, Record
from passdown.kinds.handoff.artifact import Artifact, stem, text_field
from passdown.problems import InvalidError, NotFoundError, Problem, error
from passdown.store.kind import Versions

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.store.store import Store

_CLOSED_WEIGHT = 0.6


def folder(store: Store) -> str:
    return store.settings.folder("plans")


def summary_line(plan: Record, width: int) -> str:
    gist = text_field(plan.fields, "closure_summary") or plan.data["outcome"] or plan.title
    return f"- {plan.id} ({plan.status}): {one_line(gist, width)}"


def find_plan(store: Store, name: str) -> Record:
    """A plan by its id, slug or path."""
    from passdown.formats.names import slug

    if not store.index.get(name):
        for short in (name, slug(name)):
            path = f"{folder(store)}/{short}.md"
            found = store.index.at(path) or store.index.get(f"plan_{short}")
            if len(found) == 1:
                return found[0]
            if broken := [problem for problem in store.index.problems() if problem.path == path]:
                raise InvalidError(f"{path} cannot be read", broken[0].hint, broken)
    try:
        return store.find(name, PLAN.name)
    except NotFoundError as missing:
        missing.hint = missing.hint.replace("passdown list", "passdown plan list")
        raise


class PlanKind(Artifact):
    name = "work_plan"
    id_field = "plan_id"
    needs_front_matter = False

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(folder(store), deep=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.formats.markdown import content_of

        record = self.record(document, f"plan_{stem(document.path)}")
        record.status = text_field(record.fields, "state") or "unknown"
        record.date = text_field(record.fields, "opened_at")
        if record.status == "closed":
            record.weight *= _CLOSED_WEIGHT
        elif document.has_front_matter:
            record.keys["plan"] = ["active"]
        parts = [section for section in document.sections if section.level > 1]
        outcome = [section for section in parts if section.title.lower() == "outcome"] or parts
        text = content_of(document.body_lines, outcome[0]) if outcome else ""
        record.data["outcome"] = one_line(text.partition("\n\n")[0], 600)
        return [record]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status, *(["superseded"] if store.is_superseded(record) else [])]

    def check_rules(self, document: Document, store: Store) -> Iterator[Problem]:
        fields = self.fields(document)
        for key in ("closed_at", "closure_summary") if fields.get("state") == "closed" else ():
            if not text_field(fields, key).strip():
                hint = f"Run `passdown plan close {stem(document.path)} --summary TEXT`."
                where = key if key in fields else "state"
                yield document.error(where, "no-closure", f"a closed plan needs `{key}`", hint)

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterator[Problem]:
        before, after = versions.before(path), versions.after(path)
        if before is None:
            return
        if after is None:
            if not self._moved(before, versions, store):
                hint = "Restore it, and close it with `passdown plan close`."
                yield error(path, 1, "plan-deleted", "a plan was deleted", hint)
            return
        hint = "Open a new plan with `passdown plan open SLUG --supersedes ID`."
        old, new = self.fields(before), self.fields(after)
        if old.get("plan_id") not in (None, new.get("plan_id")):
            yield after.warning("plan_id", "id-changed", "a plan's id was changed", hint)
        if old.get("state") == "closed" != new.get("state"):
            yield after.warning("state", "plan-reopened", "a closed plan was reopened", hint)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        """A plan that one side started and the other closed is closed."""
        from passdown.formats.merging import one_sided, whole_file_conflict

        if lone := one_sided(base, ours, theirs):
            return lone
        # Git takes a removed plan and a similar new one for a rename.
        ids = {text_field(plan.fields, "plan_id") for plan in (ours, theirs)}
        if len(ids) == 2 and all(ids):
            return whole_file_conflict(ours, theirs, prefer, "which plan this is")
        states = {text_field(plan.fields, "state") for plan in (ours, theirs)}
        if base and base.fields.get("state") == "open" and states == {"in_progress", "closed"}:
            ours, theirs = (plan.with_fields({"state": "closed"}) for plan in (ours, theirs))
        return super().merge(base, ours, theirs, prefer, store)

    def _moved(self, plan: Document, versions: Versions, store: Store) -> bool:
        try:
            id = plan.fields.get("plan_id")
        except InvalidError:
            return False
        added = (versions.after(path) for path in versions.paths if store.kind_of(path) is self)
        return bool(id) and any(new and new.fields.get("plan_id") == id for new in added)


PLAN = PlanKind()
