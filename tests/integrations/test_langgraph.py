import asyncio
import tempfile
from datetime import UTC, date, datetime, timedelta, timezone
from types import MappingProxyType
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.store.base import (
    GetOp,
    InvalidNamespaceError,
    ListNamespacesOp,
    MatchCondition,
    PutOp,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

from passdown import InvalidError, Memory, UsageError
from passdown.integrations.langgraph import Store
from tests.support import FAKE_TOKEN

ODD = ["a", "A", "/", "CON", "é", "e\u0301", "🐘", "x" * 300, "a/b", " ", "node_modules"]
names = st.sampled_from([*ODD, "../..", "\0"])
namespaces = st.lists(st.sampled_from(ODD[:4]) | st.sampled_from(ODD), min_size=1, max_size=3).map(
    tuple
)
leaves = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
leaves |= st.floats(allow_nan=False, allow_infinity=False)
nested = st.recursive(
    leaves, lambda x: st.lists(x, max_size=2) | st.dictionaries(names, x, max_size=2), max_leaves=4
)
values = st.fixed_dictionaries({"n": st.integers(0, 3)}, optional={"other": nested})
operators = st.sampled_from(["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"])
rules = st.integers(0, 3) | st.dictionaries(operators, st.integers(0, 3), min_size=1, max_size=2)
filters = st.fixed_dictionaries({}, optional={"n": rules, "other": nested})
paths = st.lists(st.sampled_from(["*", *ODD[:4]]), max_size=2).map(tuple)
conditions = st.builds(MatchCondition, st.sampled_from(["prefix", "suffix"]), paths)
puts = st.builds(PutOp, namespaces, names, st.none() | values | values, ttl=st.none())


def held(result):
    if isinstance(result, list):
        return sorted(repr(held(item)) for item in result)
    return result and (result.namespace, result.key, result.value)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.lists(st.lists(puts, max_size=5), max_size=3), filters, conditions, st.integers(1, 3))
def test_it_answers_as_the_store_in_memory_does(batches, filter, condition, depth):
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Store(Memory.open(folder)), InMemoryStore()
        every = [put for batch in batches for put in batch]
        reads = [GetOp(put.namespace, put.key) for put in every]
        reads += [SearchOp(p.namespace[:depth], f, 99) for p in every[:3] for f in (None, filter)]
        reads += [SearchOp((), filter, 99)]
        for batch in [*batches, []]:
            answers = [store.batch([*batch, *reads]) for store in (ours, theirs)]
            assert [*map(held, answers[0])] == [*map(held, answers[1])]
        # That store also lists a namespace that was only read or was emptied, so ask a new one.
        clean = InMemoryStore()
        clean.batch([PutOp(i.namespace, i.key, i.value) for i in theirs.search((), limit=99)])
        lists = [ListNamespacesOp((condition,), depth), ListNamespacesOp(limit=2, offset=1)]
        assert ours.batch(lists) == clean.batch(lists)
        paged = [item for n in range(0, 16, 2) for item in ours.search((), limit=2, offset=n)]
        assert held(paged) == held(theirs.search((), limit=99))
        assert Memory.open(folder).check().passed


@pytest.mark.slow
def test_a_query_ranks_within_the_namespace(memory):
    store = Store(memory)
    for n in range(40):
        store.put(("other",), str(n), {"text": "Invoices, invoices."})
    store.put(("me",), "a", {"text": "I like rye bread."})
    store.put(("me",), "b", {"text": "Send the invoices by post.", "sent": 1})
    store.put(("me",), "c", {"text": "Invoices are private."}, index=False)
    found = asyncio.run(store.asearch(("me",), query="how is an invoice sent?"))
    assert [item.score is None for item in found] == [False, True, True] and found[0].key == "b"
    assert [i.key for i in store.search(("me",), query="bread", filter={"sent": {"$gt": 0}})] == [
        "b"
    ]


def test_what_cannot_be_kept_is_refused(repo, memory):
    with pytest.raises(InvalidError, match="secret"):
        Store(memory).batch([PutOp(("a",), "ok", {}), PutOp(("a",), "b", {"key": FAKE_TOKEN})])
    with pytest.raises(UsageError, match="not JSON"):
        Store(memory).put(("a",), "b", {"when": {1, 2}})
    with pytest.raises(InvalidNamespaceError):  # `get` could never ask for it
        Store(memory).batch([PutOp(("ana@example.com",), "b", {})])
    with pytest.raises(NotImplementedError, match="expire"):
        Store(memory).batch([PutOp(("a",), "b", {}, ttl=5)])
    assert not repo.files()


@pytest.mark.slow
def test_two_branches_merge_by_key(repo, memory):
    store = Store(memory)
    memory.init()
    store.put(("me",), "profile", {"city": "Porto", "age": 0.1})
    base, created = repo.commit(), repo.now
    for branch, value in (("one", {"city": "Faro"}), ("two", {"age": 0.2})):
        repo.git("checkout", "-qb", branch, base)
        repo.wait(hours=1)
        store.put(("me",), "profile", {"city": "Porto", "age": 0.1} | value)
        store.put(("me",), branch, {})
        repo.commit()
    repo.git("merge", "one")
    item = store.get(("me",), "profile")
    assert item.value == {"city": "Faro", "age": 0.2} and len(store.search(("me",))) == 3
    assert (item.created_at, item.updated_at) == (created, repo.now)


def test_an_item_that_git_would_ignore_is_refused(repo, memory):
    repo.write(".gitignore", "*credentials*\n")
    with pytest.raises(InvalidError, match="git ignores"):
        Store(memory).put(("me",), "teaching credentials", {"degree": "BEd"})
    assert list(repo.files()) == [".gitignore"]


def test_filters_on_text_times_and_nested_fields(memory):
    store, noon, id = Store(memory), datetime(2026, 3, 1, 12, tzinfo=UTC), UUID(int=7)
    earlier = datetime(2026, 3, 1, 14, tzinfo=timezone(timedelta(hours=9)))
    first = {"name": "Ana", "at": earlier, "id": id, "home": MappingProxyType({"floor": 2})}
    store.put(("p",), "a", MappingProxyType(first | {"n": "10", "big": 2**60}))
    store.put(("p",), "b", {"name": "Zoe", "at": noon, "day": noon.date(), "home.floor": 9})
    store.put(("p",), "c", {"name": None, "home": 3, "big": 2**60 + 1})
    assert store.get(("p",), "a").value["at"] == "2026-03-01T14:00:00+09:00"
    for filter, keys in [
        ({"name": {"$gt": "Ana"}}, "b"),
        ({"name": {"$gte": "A", "$lt": "M"}}, "a"),
        ({"at": {"$lt": noon}}, "a"),
        ({"at": noon}, "b"),
        ({"day": {"$gte": date(2026, 1, 1)}}, "b"),
        ({"id": id}, "a"),
        ({"id": {"$ne": id}}, "bc"),
        ({"home.floor": {"$lte": 2}}, "a"),
        ({"home.floor": 9}, "b"),
        ({"n": {"$gt": 9}}, "a"),
        ({"big": {"$gt": 2**60}}, "c"),
    ]:
        assert sorted(item.key for item in store.search(("p",), filter=filter)) == [*keys], filter
    for rule in ({"$gt": None}, {"$in": ["Ana"]}):
        with pytest.raises(ValueError, match=next(iter(rule))[1:]):
            store.search(("p",), filter={"name": rule})
