"""Find the project's own JSON Schema for a type of fact."""

from functools import lru_cache

from passdown.formats import json_text
from passdown.formats.document import Document
from passdown.formats.schema import Schema
from passdown.store.store import Store
from passdown.worktree import settings


@lru_cache(maxsize=32)
def _compiled(path: str, data: bytes) -> Schema:
    return Schema(json_text.load(Document(path, data).text, path), path)


def schema_for(type: str, store: Store) -> Schema | None:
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
