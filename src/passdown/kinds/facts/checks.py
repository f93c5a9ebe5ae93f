"""The rules for facts: the format's schema, the project's own, supersession and approval."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from passdown.formats.document import Document
from passdown.formats.problems import Problem, error, warning
from passdown.formats.schema import Schema
from passdown.formats.text import command_line
from passdown.kinds.facts import reading
from passdown.kinds.facts.reading import GUARDS, KIND, forks, listed, schema
from passdown.store.index.records import Record
from passdown.store.kind import Versions
from passdown.store.store import Store
from passdown.store.supersession import check_supersession, line_of
from passdown.worktree import settings

_GUARD_HINT = "Write one command such as 'git push --force', a glob such as 'gen/**', or some text."


def check(document: Document, store: Store) -> Iterator[Problem]:
    fields = schema().typed(document.fields)
    yield from schema().problems_in(document, fields)
    for at, message, hint in schema().misspellings(fields):
        yield document.warning(str(at[0]), "misspelled-field", message, hint)
    if fields.keys() & GUARDS:
        from passdown.kinds.facts import scopes

        guards, faults = scopes.guards(fields)
        for field, message in faults:
            yield error(document.path, document.line_of(field), "bad-guard", message, _GUARD_HINT)
        if fields.get("block") is True and not (guards or faults):
            hint = "Add --guard, --guard-file or --guard-text, or go without `block`."
            line = document.line_of("block")
            yield error(document.path, line, "bad-guard", "`block` has no guard to enforce", hint)
    if own := _schema_for(str(fields.get("type")), store):
        yield from own.problems_in(document, own.typed(fields))


def check_together(records: Sequence[Record], store: Store) -> Iterator[Problem]:
    # Few facts are linked, and reading all of them would slow the check after each write.
    linked = sorted(store.index.linked(KIND), key=lambda record: record.path)
    yield from check_supersession(linked, store, "")
    for id, message, hint in forks(store):
        newest = store.find(id, KIND)
        yield error(newest.path, line_of(newest, "supersedes"), "two-successors", message, hint)


def _unapproved_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    """Find a change that needed a person, and that no decision beside it covers."""
    from passdown.kinds.facts import approval

    if approval.is_restricted(path, versions, store):
        after, id = versions.after(path), reading.id_of(path, store)
        if reading.state(path, after) in _decided_states(versions, store):
            return
        message = f"{id} was deleted, and no person approved that"
        hint = "Put it back with git, if that was not meant."
        yield _unapproved(path, id) if after else warning(path, 1, "unapproved", message, hint)


def _lost_confirmation(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    """Find a person's confirmation that was taken from a fact, where that needs a decision."""
    before, after = versions.before(path), versions.after(path)
    if not (before and reading.is_strict(store) and reading.is_human(before.fields)):
        return
    if after is None or after.fields != before.fields:
        states = _decided_states(versions, store)
        for fact in store.index.with_key("claim", str(before.fields.get("claim"))):
            if versions.after(fact.path) and fact.data["state"] not in states:
                yield _unapproved(path, fact.id)


def _decided_states(versions: Versions, store: Store) -> list[str]:
    decisions = map(versions.after, filter(reading.approvals_place(store).holds, versions.paths))
    return [each for d in decisions if d for each in listed(d.fields, "states")]


def _unapproved(path: str, id: str) -> Problem:
    way = command_line("passdown approve", id, options="--by human:NAME")
    hint = f"If it is right, a person runs `{way}`."
    return error(path, 1, "unapproved", f"{id} was written without a person's approval", hint)


@lru_cache(maxsize=32)
def _compiled(path: str, data: bytes) -> Schema:
    from passdown.formats import json_text  # most projects have no schema of their own

    return Schema(json_text.load(Document(path, data).text, path), path)


def _schema_for(type: str, store: Store) -> Schema | None:
    """The schema that `facts.schemas` gives the type, as a table or as a JSON file's path."""
    declared: dict[str, object] = store.settings.get("facts.schemas", {})
    name = next((name for name in declared if name.casefold() == type.casefold()), None)
    if name is None:
        return None
    key, value = f"facts.schemas.{name}", declared[name]
    if isinstance(value, dict):
        return Schema(value, settings.FILE)
    path = store.settings.confine(key, str(value))
    document = store.tree.read(path) if path.lower().endswith(".json") else None
    if document is None:
        raise store.settings.invalid(key, "must name a .json file in the repository")
    return _compiled(path, document.data)


CHECK = {KIND: check}
CHECK_CHANGE = {KIND: _unapproved_change, reading.CONFIRMATION: _lost_confirmation}
CHECK_TOGETHER = {KIND: check_together}
