"""A LangGraph item's file: where it lies, how it is read, and how two versions merge."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from passdown.formats import json_text, names
from passdown.formats.document import Document
from passdown.formats.merge_values import merge_fields
from passdown.formats.merging import Merged, Side, merge_json, one_sided, whole_file_conflict
from passdown.formats.problems import Problem, error, invalid
from passdown.formats.text import one_line
from passdown.formats.times import parse_instant
from passdown.store.index.records import Record
from passdown.store.store import Store

NAMESPACE = "namespace"  # the key that has each item's own
WITHIN = "within"  # the key that has every start of it
_TIMES = ("created_at", "updated_at")


def key_of(namespace: Sequence[str]) -> str:
    return json.dumps(list(namespace))


def path_of(folder: str, namespace: Sequence[str], key: str) -> str:
    """A path that is valid on every system. The words are for people; the hash keeps it apart."""
    name = f"{names.words(key, 40) or 'item'}-{names.short_hash(key_of([*namespace, key]), 16)}"
    return f"{folder}/in-{names.words(' '.join(namespace), 40) or 'namespace'}/{name}.json"


def read(document: Document) -> dict[str, Any]:
    """The item, with floats for its decimals."""
    json_text.load(document.text, document.path)  # which names the line of any fault
    item = json.loads(document.text)
    steps = item.get("namespace") if isinstance(item, dict) else None
    if not (
        isinstance(steps, list)
        and all(isinstance(step, str) for step in [*steps, item.get("key")])
        and isinstance(item.get("value"), dict)
        and all(parse_instant(item.get(time)) for time in _TIMES)
    ):
        hint = "It needs `namespace`, `key`, `value`, `created_at` and `updated_at`."
        raise invalid(document.path, 1, "bad-item", "this is not an item of a store", hint)
    return dict(item)


def _lines(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lines(inner, f"{name}.{key}".removeprefix("."))
    elif isinstance(value, list):
        yield from (line for inner in value for line in _lines(inner, name))
    else:
        yield f"{name}: {value}"


def record_of(document: Document, kind: str) -> Record:
    item = read(document)
    steps, value, chosen = item["namespace"], item["value"], item.get("index", True)
    if isinstance(chosen, list):  # LangGraph's paths, of which the first step is enough here
        tops = {str(path).partition(".")[0].partition("[")[0] for path in chosen}
        value = value if tops & {"$", "*"} else {k: v for k, v in value.items() if k in tops}
    id = "item_" + document.path.rpartition("/")[2].removesuffix(".json")
    title = one_line("/".join([*steps, item["key"]]), 120)
    record = Record(id, kind, document.path, title, "\n".join(_lines(value, "")) if chosen else "")
    record.date, record.data = item["updated_at"], item
    record.keys = {NAMESPACE: [key_of(steps)]}
    record.keys[WITHIN] = [key_of(steps[:length]) for length in range(len(steps) + 1)]
    return record


def problems(document: Document, folder: str) -> Iterator[Problem]:
    item = read(document)
    if (path := path_of(folder, item["namespace"], item["key"])) != document.path:
        message = "the store looks for this namespace and key in another file"
        yield error(document.path, 1, "misplaced-item", message, f"Move it to {path}.")


def merge(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge the value by its keys. The item keeps its first time and its last."""
    if lone := one_sided(base, ours, theirs):
        return lone
    if not (ours.data and theirs.data):
        return whole_file_conflict(ours, theirs, prefer, "whether the item exists")
    old, mine, other = (read(side) if side and side.data else {} for side in (base, ours, theirs))

    def merged(side: Side) -> tuple[Any, list[str]]:
        value, disputed = merge_fields(old.get("value", {}), mine["value"], other["value"], side)
        first, last = ([mine[time], other[time]] for time in _TIMES)
        newer = max(mine, other, key=lambda item: str(item["updated_at"]))
        times = {"created_at": min(first), "updated_at": max(last)}
        return newer | {"value": value} | times, [f"`{key}`" for key in disputed]

    return merge_json(base, ours, theirs, prefer, merged)
