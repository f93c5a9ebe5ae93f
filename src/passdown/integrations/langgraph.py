"""A LangGraph `BaseStore` that keeps each item as a file of the project's memory."""

import asyncio
import json
import operator
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any

from langgraph.store import base

from passdown.formats import json_text
from passdown.formats.times import parse_instant
from passdown.index.records import Scope
from passdown.kinds.frameworks import items
from passdown.kinds.frameworks.kind import ITEM
from passdown.memory import Memory
from passdown.operations.declare import context_of
from passdown.problems import UsageError
from passdown.search.hits import searchable
from passdown.search.ranking import rank
from passdown.store import store as stores
from passdown.store.change import Change

__all__ = ["Store"]

_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


class Store(base.BaseStore):
    """A batch's reads see the store as it was, and its puts are one write that `undo` reverses."""

    def __init__(self, memory: Memory) -> None:
        self._context = context_of(memory)

    def batch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        store, every = stores.Store(self._context), list(ops)
        results = [_answer(store, op) for op in every]
        if puts := [op for op in every if isinstance(op, base.PutOp)]:
            first = "/".join([*puts[0].namespace, puts[0].key])
            with store.change(f"Store {first}", {}) as change:
                for put in puts:
                    _put(change, put)
        return results

    async def abatch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        return await asyncio.to_thread(self.batch, list(ops))


def _answer(store: stores.Store, op: base.Op) -> base.Result:
    if isinstance(op, base.GetOp):
        document = store.tree.read(items.path_of(ITEM.folder(store), op.namespace, op.key))
        return base.Item(**_arguments(items.read(document))) if document else None
    if isinstance(op, base.SearchOp):
        wanted = (op.filter or {}).items()
        found = (
            base.SearchItem(**_arguments(item), score=score)
            for item, score in _ordered(store, op)
            if all(_matches(item["value"].get(key), rule) for key, rule in wanted)
        )
        return list(islice(found, op.offset, op.offset + op.limit))
    if isinstance(op, base.ListNamespacesOp):
        every = (tuple(json.loads(key)) for key in store.index.keys_from(items.NAMESPACE, ["["]))
        kept = (name for name in every if all(_fits(name, c) for c in op.match_conditions or ()))
        return sorted({name[: op.max_depth] for name in kept})[op.offset : op.offset + op.limit]
    return None


def _arguments(item: dict[str, Any]) -> dict[str, Any]:
    times = {time: parse_instant(item[time]) for time in ("created_at", "updated_at")}
    return {
        "namespace": tuple(item["namespace"]),
        "key": item["key"],
        "value": item["value"],
    } | times


def _ordered(store: stores.Store, op: base.SearchOp) -> Iterator[tuple[Any, float | None]]:
    """The items under a namespace: the query's matches, best first, and then the newest."""
    within, ranked = (items.WITHIN, items.key_of(op.namespace_prefix)), set()
    if op.query:
        most = store.index.count_with_key(*within) if op.filter else op.offset + op.limit
        scope = Scope(ITEM.name, key=within)
        for match in rank([store], searchable(op.query), scope, max(most, 1)).matches:
            if match.record.text:  # else it was put with `index=False`
                ranked.add(match.record.path)
                yield match.record.data, match.score
    rest = store.index.with_key(*within, -1 if op.filter else op.offset + op.limit, text=False)
    yield from ((record.data, None) for record in rest if record.path not in ranked)


def _matches(value: Any, rule: Any) -> bool:
    if isinstance(rule, dict) and any(key.startswith("$") for key in rule):
        return all(_compares(value, name, other) for name, other in rule.items())
    if isinstance(rule, dict):
        return isinstance(value, dict) and all(_matches(value.get(k), v) for k, v in rule.items())
    if isinstance(rule, list | tuple):
        same_length = isinstance(value, list) and len(value) == len(rule)
        return same_length and all(map(_matches, value, rule))
    return bool(value == rule)


def _compares(value: Any, name: str, other: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == other) == (name == "$eq")
    if name not in _ORDERINGS:
        raise ValueError(f"a filter has no operator {name}: use $eq, $ne, {', '.join(_ORDERINGS)}")
    with suppress(TypeError, ValueError):  # an item without such a number does not match
        return bool(_ORDERINGS[name](float(value), float(other)))
    return False


def _fits(namespace: tuple[str, ...], condition: base.MatchCondition) -> bool:
    path = condition.path
    start = 0 if condition.match_type == "prefix" else len(namespace) - len(path)
    steps = zip(path, namespace[start:], strict=False)
    return len(path) <= len(namespace) and all(wanted in ("*", step) for wanted, step in steps)


def _put(change: Change, put: base.PutOp) -> None:
    path = items.path_of(ITEM.folder(change.store), put.namespace, put.key)
    if put.value is None:
        change.delete(path)
        return
    try:
        value = json.loads(json.dumps(put.value, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as fault:
        hint = "Give text, numbers, booleans, None, lists and dicts."
        raise UsageError(f"the value of {put.key!r} is not JSON: {fault}", hint) from None
    item = {"namespace": list(put.namespace), "key": put.key, "value": value}
    item |= {} if put.index is None else {"index": put.index}
    old = items.read(before) if (before := change.read(path)) else {}
    was, new = (json.dumps([each.get(key) for key in (*item, "index")]) for each in (old, item))
    if was != new:
        now = _stamp(change.store.now())
        times = {"created_at": old.get("created_at", now), "updated_at": now}
        change.put_text(path, json_text.dump(item | times))


def _stamp(time: datetime) -> str:
    """The time with microseconds, so that items put within one second keep their order."""
    return f"{time:%Y-%m-%dT%H:%M:%S.%f}Z"
