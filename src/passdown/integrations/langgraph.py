"""A LangGraph `BaseStore` that keeps each item as a file of the project's memory."""

import asyncio
import json
import operator
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from itertools import islice
from typing import Any
from uuid import UUID

from langgraph.store import base

from passdown.formats import json_text
from passdown.formats.problems import UsageError
from passdown.formats.times import parse_instant
from passdown.kinds.frameworks.kind import ITEM, NAMESPACE, WITHIN, key_of, path_of, read
from passdown.memory import Memory
from passdown.services.search.ranking import rank, searchable
from passdown.store import store as stores
from passdown.store.change import Change
from passdown.store.index.records import Scope
from passdown.store.operations.declare import context_of

__all__ = ["Store"]

_OPERATORS = {
    "$eq": operator.eq,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


class Store(base.BaseStore):
    """A batch's reads see the store as it was, and its puts are one write that `undo` reverses."""

    def __init__(self, memory: Memory) -> None:
        self._context = context_of(memory)

    def batch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        store, every = stores.Store(self._context), list(ops)
        results = [_answer(store, op) for op in every]
        if puts := [op for op in every if isinstance(op, base.PutOp)]:
            first = "/".join(map(str, [*puts[0].namespace, puts[0].key]))
            with store.change(f"Store {first}", {}) as change:
                for put in puts:
                    _put(change, put)
        return results

    async def abatch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        return await asyncio.to_thread(self.batch, list(ops))


def _answer(store: stores.Store, op: base.Op) -> base.Result:
    if isinstance(op, base.GetOp):
        document = store.tree.read(path_of(ITEM.folder(store), op.namespace, op.key))
        return base.Item(**_arguments(read(document))) if document else None
    if isinstance(op, base.SearchOp):
        wanted = (op.filter or {}).items()
        found = (
            base.SearchItem(**_arguments(item), score=score)
            for item, score in _ordered(store, op)
            if all(_matches(_field(item["value"], key), rule) for key, rule in wanted)
        )
        return list(islice(found, op.offset, op.offset + op.limit))
    if isinstance(op, base.ListNamespacesOp):
        every = (tuple(json.loads(key)) for key in store.index.keys_from(NAMESPACE, ["["]))
        kept = (name for name in every if all(_fits(name, c) for c in op.match_conditions or ()))
        return sorted({name[: op.max_depth] for name in kept})[op.offset : op.offset + op.limit]
    return None


def _arguments(item: dict[str, Any]) -> dict[str, Any]:
    times = {name: parse_instant(item[name]) for name in ("created_at", "updated_at")}
    return {name: item[name] for name in ("namespace", "key", "value")} | times


def _ordered(store: stores.Store, op: base.SearchOp) -> Iterator[tuple[Any, float | None]]:
    """The items under a namespace: the query's matches, best first, and then the newest."""
    within, ranked = (WITHIN, key_of(op.namespace_prefix)), set()
    if op.query:
        most = store.index.count_with_key(*within) if op.filter else op.offset + op.limit
        scope = Scope(ITEM.name, key=within)
        for match in rank([store], searchable(op.query), scope, max(most, 1)).matches:
            if match.record.text:  # else it was put with `index=False`
                ranked.add(match.record.path)
                yield match.record.data, match.score
    rest = store.index.with_key(*within, -1 if op.filter else op.offset + op.limit, text=False)
    yield from ((record.data, None) for record in rest if record.path not in ranked)


def _field(value: Any, key: str) -> Any:
    """Look up a filter's key. Dots lead into nested values, unless a field has that very name."""
    if not isinstance(value, dict):
        return None
    first, dot, rest = key.partition(".")
    return _field(value.get(first), rest) if dot and key not in value else value.get(key)


def _matches(value: Any, rule: Any) -> bool:
    if isinstance(rule, Mapping) and any(key.startswith("$") for key in rule):
        return all(_compares(value, name, other) for name, other in rule.items())
    if isinstance(rule, Mapping):
        return isinstance(value, dict) and all(_matches(value.get(k), v) for k, v in rule.items())
    if isinstance(rule, list | tuple):
        same_length = isinstance(value, list) and len(value) == len(rule)
        return same_length and all(map(_matches, value, rule))
    return _compares(value, "$eq", rule)


def _compares(value: Any, name: str, other: Any) -> bool:
    if name == "$ne":
        return not _compares(value, "$eq", other)
    if name not in _OPERATORS:
        raise ValueError(f"a filter has no operator {name}: use $ne, {', '.join(_OPERATORS)}")
    if not isinstance(other, str | int | float | datetime):
        other = _as_json(other, "a filter")
    if name != "$eq" and not isinstance(other, str | int | float | datetime):
        raise ValueError(f"{name} takes a number, a text or a time, and not {other!r}")
    with suppress(TypeError, ValueError):  # an item without such a value does not match
        if isinstance(other, datetime):  # as text, times in two zones would be out of order
            value = datetime.fromisoformat(value)
        elif name != "$eq" and isinstance(value, str) != isinstance(other, str):
            value, other = float(value), float(other)
        return bool(_OPERATORS[name](value, other))
    return False


def _fits(namespace: tuple[str, ...], condition: base.MatchCondition) -> bool:
    path = condition.path
    start = 0 if condition.match_type == "prefix" else len(namespace) - len(path)
    steps = zip(path, namespace[start:], strict=False)
    return len(path) <= len(namespace) and all(wanted in ("*", step) for wanted, step in steps)


def _as_json(value: Any, what: str) -> Any:
    """Give the value as its file will hold it."""
    try:
        return json.loads(json.dumps(value, allow_nan=False, default=_plain))
    except (TypeError, ValueError, RecursionError) as fault:
        hint = "Give text, numbers, booleans, None, times, UUIDs, lists and mappings."
        raise UsageError(f"{what} is not JSON: {fault}", hint) from None


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID):
        return str(value)
    raise TypeError(f"it holds a {type(value).__name__}")


def _put(change: Change, put: base.PutOp) -> None:
    """Refuse what `BaseStore.put` would. Whatever is stored can still be read and deleted."""
    folder = ITEM.folder(change.store)
    if put.value is None:
        change.delete(path_of(folder, put.namespace, put.key))
        return
    base.validate_op_namespace(put)
    if put.ttl is not None:
        raise NotImplementedError("items in this store do not expire: leave out `ttl`")
    path = path_of(folder, put.namespace, put.key)
    value = _as_json(put.value, f"the value of {put.key!r}")
    item = {"namespace": list(put.namespace), "key": put.key, "value": value}
    item |= {} if put.index is None else {"index": put.index}
    old = read(before) if (before := change.read(path)) else {}
    was, new = (json.dumps([each.get(key) for key in (*item, "index")]) for each in (old, item))
    if was != new:
        # With microseconds, so that items put within one second keep their order.
        now = f"{change.store.now():%Y-%m-%dT%H:%M:%S.%f}Z"
        times = {"created_at": old.get("created_at", now), "updated_at": now}
        change.put_text(path, json_text.dump(item | times))
