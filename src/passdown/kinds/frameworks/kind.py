"""The two kinds. They need no framework, so any clone can search, view and merge them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats.problems import InvalidError, error, invalid
from passdown.formats.text import one_line
from passdown.formats.times import parse_instant
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.problems import Problem
    from passdown.store.change import Change
    from passdown.store.store import Store

INERT = ".inert"  # ends the name on disk of a file that another tool might run or obey
NAMESPACE = "namespace"  # the key that has each item's own
WITHIN = "within"  # the key that has every start of it
_TIMES = ("created_at", "updated_at")


class _FrameworkKind(Kind):
    editable = False
    folder_name: str

    def folder(self, store: Store) -> str:
        return join(store.settings.root, self.folder_name)

    def screen(self, change: Change, paths: Sequence[str]) -> None:
        """Refuse a file that no commit would hold, unless the user ignores the whole folder."""
        any_file = join(self.folder(change.store), "any-file-at-all")
        ignored = change.store.git.ignored([any_file, *filter(change.after, paths)])
        if ignored and any_file not in ignored:
            message = f"git ignores {min(ignored)}, so no commit would hold it; nothing was written"
            raise InvalidError(message, "Use another name, or make an exception in .gitignore.")


class FileKind(_FrameworkKind):
    name = "tool_file"
    folder_name = "memory-tool"

    def inner(self, path: str, store: Store) -> str:
        """Give the path below `/memories` by which the model knows a file."""
        return path.removeprefix(self.folder(store) + "/").removesuffix(INERT)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store), "*", deep=True, skip=(), rare=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        id = f"/memories/{self.inner(document.path, store)}"
        first = document.text.lstrip().partition("\n")[0][:400].lstrip("# ")
        return [Record(id, self.name, document.path, one_line(first, 120) or id, document.text)]


def key_of(namespace: Sequence[str]) -> str:
    return json.dumps(list(namespace))


def path_of(folder: str, namespace: Sequence[str], key: str) -> str:
    """A path that is valid on every system. The words are for people; the hash keeps it apart."""
    from passdown.formats import names

    name = f"{names.words(key, 40) or 'item'}-{names.short_hash(key_of([*namespace, key]), 16)}"
    return f"{folder}/in-{names.words(' '.join(namespace), 40) or 'namespace'}/{name}.json"


def read(document: Document) -> dict[str, Any]:
    """The item, with floats for its decimals."""
    from passdown.formats import json_text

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


class ItemKind(_FrameworkKind):
    """LangGraph's items, one JSON file each."""

    name = "graph_item"
    folder_name = "langgraph"

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store), "*.json", deep=True, rare=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        item = read(document)
        steps, value, chosen = item["namespace"], item["value"], item.get("index", True)
        if isinstance(chosen, list):  # LangGraph's paths, of which the first step is enough here
            tops = {str(path).partition(".")[0].partition("[")[0] for path in chosen}
            value = {k: v for k, v in value.items() if tops & {k, "$", "*"}}
        id = "item_" + document.path.rpartition("/")[2].removesuffix(".json")
        title = one_line("/".join([*steps, item["key"]]), 120)
        text = "\n".join(_lines(value, "")) if chosen else ""
        record = Record(id, self.name, document.path, title, text)
        record.date, record.data = item["updated_at"], item
        record.keys = {NAMESPACE: [key_of(steps)]}
        record.keys[WITHIN] = [key_of(steps[:length]) for length in range(len(steps) + 1)]
        return [record]

    def check(self, document: Document, store: Store) -> Iterator[Problem]:
        item = read(document)
        if (path := path_of(self.folder(store), item["namespace"], item["key"])) != document.path:
            message = "the store looks for this namespace and key in another file"
            yield error(document.path, 1, "misplaced-item", message, f"Move it to {path}.")

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        """Merge the value by its keys. The item keeps its first time and its last."""
        from passdown.formats.merge_values import merge_fields
        from passdown.formats.merging import merge_json, one_sided, whole_file_conflict

        if lone := one_sided(base, ours, theirs):
            return lone
        if not (ours.data and theirs.data):
            return whole_file_conflict(ours, theirs, prefer, "whether the item exists")
        old, mine, other = read(base) if base and base.data else {}, read(ours), read(theirs)

        def merged(side: Side) -> tuple[Any, list[str]]:
            was = old.get("value", {})
            value, disputed = merge_fields(was, mine["value"], other["value"], side)
            first, last = ([mine[time], other[time]] for time in _TIMES)
            newer = max(mine, other, key=lambda item: str(item["updated_at"]))
            times = {"created_at": min(first), "updated_at": max(last)}
            return newer | {"value": value} | times, [f"`{key}`" for key in disputed]

        return merge_json(base, ours, theirs, prefer, merged)


FILE, ITEM = FileKind(), ItemKind()
