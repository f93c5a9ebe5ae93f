"""The rules for facts: the format's schema, the project's own for a type, and supersession."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from passdown.formats.document import Document
from passdown.formats.problems import Problem, error
from passdown.formats.schema import Schema, packaged
from passdown.kinds.facts.reading import GUARDS, KIND, describe_fork, forks
from passdown.store.index.records import Record
from passdown.store.rules import check_supersession, line_of
from passdown.store.store import Store
from passdown.worktree import settings

_GUARD_HINT = "Write one command such as 'git push --force', a glob such as 'gen/**', or some text."


def schema() -> Schema:
    return packaged(__package__, "fact")


def check(document: Document, store: Store) -> Iterator[Problem]:
    fields = schema().typed(document.fields)
    yield from schema().problems_in(document, fields)
    for at, message, hint in schema().misspellings(fields):
        yield document.warning(str(at[0]), "misspelled-field", message, hint)
    if fields.keys() & GUARDS:
        from passdown.kinds.facts import guarding

        guards, faults = guarding.read(fields)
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
    for id, successors in forks(store).items():
        newest = store.find(successors[-1], KIND)
        message, hint = describe_fork(id, successors)
        yield error(newest.path, line_of(newest, "supersedes"), "two-successors", message, hint)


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
CHECK_TOGETHER = {KIND: check_together}
