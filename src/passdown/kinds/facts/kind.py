"""A fact is live until another supersedes it or it is forgotten."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats.text import one_line
from passdown.index.records import PRIORITY_WEIGHTS, Place, Record
from passdown.problems import Problem, UsageError, error
from passdown.store.kind import Kind, Part, PrimeRequest
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.schema import Schema
    from passdown.store.change import Change
    from passdown.store.store import Store

VERIFY_AGAIN = "It was verified for the old text. Run `passdown verify` again."


def folder(store: Store) -> str:
    return store.settings.path("facts.folder", join(store.settings.root, "facts"))


def listed(fields: Mapping[str, Any], key: str) -> list[Any]:
    """A field that may hold one value or a list of them."""
    value = fields.get(key)
    return list(value) if isinstance(value, list) else [] if value is None else [value]


def tables(fields: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [item for item in listed(fields, key) if isinstance(item, dict)]


def tags_of(fields: Mapping[str, Any]) -> list[str]:
    tags = fields.get("tags")
    names = tags.split(",") if isinstance(tags, str) else listed(fields, "tags")
    return [name for tag in names if (name := str(tag).strip())]


def fingerprint(text: str) -> str:
    """The same for texts that differ only in spacing."""
    from passdown.formats.names import short_hash
    from passdown.index.indexing import normal

    return short_hash(normal(" ".join(text.split())), 20)


def _mismatch(base: Document, ours: Document, theirs: Document) -> str:
    """Why one side's changes do not apply to the other side's text, or nothing."""
    if not (ours.data and theirs.data) or fingerprint(ours.body) == fingerprint(theirs.body):
        return ""
    # Git takes a purged fact and a similar new one for a rename.
    if ours.fields.get("generated") != theirs.fields.get("generated"):
        return "which fact this is"
    old = listed(base.fields, "verified")
    for verifier, other in ((ours, theirs), (theirs, ours)):
        verified = any(entry not in old for entry in listed(verifier.fields, "verified"))
        if verified and fingerprint(other.body) != fingerprint(base.body):
            return "a text that one side verified and the other reworded"
    return ""


def refuse_signatures(store: Store, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    """Keep an agent from setting the fields that trust is derived from."""
    for key in ("generated", "verified") if store.context.agent else ():
        if new.get(key) not in (None, old.get(key)):
            hint = "Leave it out. To vouch for a fact, call revise with the action verify."
            raise UsageError(f"`{key}` says who stands behind a record, and cannot be set", hint)


class FactKind(Kind):
    name = "fact"
    settings = ("facts.folder", "facts.schemas")
    answers_for_retired = True

    @property
    def schema(self) -> Schema:
        from passdown.formats.schema import packaged

        return packaged("passdown.kinds.facts", "fact")

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(folder(store), deep=True, skip=("index.md", "log.md", "readme.md"))]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        fields, body = self.schema.typed(document.fields), document.body
        id = document.path[len(folder(store)) :].lstrip("/")[:-3]
        first_line = body.strip().partition("\n")[0].lstrip("# ")
        title = one_line(str(fields.get("title") or first_line[:400] or id), 120)
        record = Record(id, self.name, document.path, title, body, document.body_line)
        generated = next(iter(tables(fields, "generated")), {})
        record.fields, record.status = fields, str(fields.get("status") or "stable").lower()
        record.retired = record.status == "deprecated"
        record.date = str(generated.get("at") or "")
        record.author = str(generated.get("by") or "").removeprefix("process:")
        record.weight = PRIORITY_WEIGHTS.get(str(fields.get("retrieval_priority")), 1.0)
        record.keys = {
            "tag": tags_of(fields),
            "supersedes": [str(name).removesuffix(".md") for name in listed(fields, "supersedes")],
            "source": [str(s["path"]) for s in tables(fields, "sources") if s.get("path")],
            "text": [fingerprint(body)],
            "fact": ["pinned"] if fields.get("pinned") is True and not record.retired else [],
        }
        if record.keys["supersedes"]:
            record.data["lines"] = {"supersedes": document.line_of("supersedes")}
        return [record]

    def check(self, document: Document, store: Store) -> Iterator[Problem]:
        def line_of(at: Sequence[str | int]) -> int:
            return document.line_of(str(at[0])) if at else 1

        fields = self.schema.typed(document.fields)
        yield from self.schema.problems(fields, document.path, line_of)
        for at, message, hint in self.schema.misspellings(fields):
            yield document.warning(str(at[0]), "misspelled-field", message, hint)
        if store.settings.get("facts.schemas", {}):
            from passdown.kinds.facts.types import schema_for

            if own := schema_for(str(fields.get("type")), store):
                yield from own.problems(own.typed(fields), document.path, line_of)

    def check_together(self, records: Sequence[Record], store: Store) -> Iterator[Problem]:
        from passdown.kinds.facts.reading import describe_fork, forks
        from passdown.store.rules import check_supersession, line_of

        yield from check_supersession(records, store, "")
        for id, rivals in forks(store).items():
            newest, (message, hint) = store.find(rivals[-1], self.name), describe_fork(id, rivals)
            yield error(newest.path, line_of(newest, "supersedes"), "two-successors", message, hint)

    def edited(self, document: Document, change: Change) -> Document:
        from passdown.kinds.facts.writing import retire

        before = change.before(document.path)
        refuse_signatures(change.store, before.fields if before else {}, document.fields)
        for id in listed(document.fields, "supersedes"):
            if before and id not in listed(before.fields, "supersedes"):
                retire(change, change.store.find(str(id), self.name), document.path)
        reworded = before and fingerprint(before.body) != fingerprint(document.body)
        if reworded and document.fields.get("verified"):
            document = document.with_fields({}, ["verified"])
            change.notices.append(VERIFY_AGAIN)
        return self.schema.retyped(document, before)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.formats.merging import one_sided, whole_file_conflict

        if base and not one_sided(base, ours, theirs) and (what := _mismatch(base, ours, theirs)):
            return whole_file_conflict(ours, theirs, prefer, what)
        return super().merge(base, ours, theirs, prefer, store)

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        from passdown.kinds.facts.reading import labels

        return labels(record, store)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        if not any(each.index.count(self.name) for each in store.with_personal):
            return ()
        from passdown.kinds.facts.reading import parts

        return parts(store, request)


FACT = FactKind()
