import pytest

from passdown import ConflictError, NotFoundError
from tests.support import Repo


def ids(page):
    return [record.id for record in page.records]


@pytest.fixture
def stale(repo, memory):
    repo.write("limits.cfg", "a")
    found = [memory.remember(f"Limit {n}.", sources=["limits.cfg"], tags=[n]).id for n in "xy"]
    memory.remember("Sound.", tags=["x"])
    repo.write("limits.cfg", "b")
    return found


def test_list_by_staleness_and_tag(repo, memory, stale):
    assert sorted(ids(memory.list(stale=True))) == stale
    assert ids(memory.list(stale=True, tag="X")) == stale[:1]
    assert memory.list(where={"stale": "TRUE"}).total == 2
    assert memory.list(where={"stale": "false"}).total == 1
    assert repo.run("list", "--stale", "--tag", "y", "--json").data["records"][0]["id"] == stale[1]


def test_many_facts_are_verified_in_one_write_or_none(repo, memory, stale):
    with pytest.raises(NotFoundError):
        memory.verify([stale[0], "no-such-fact"])
    assert memory.list(stale=True).total == 2
    reply = repo.run("verify", stale[0][-6:], stale[1][-6:-2].upper(), stale[0])
    assert reply.out.count(stale[1]) == 1 and memory.list(stale=True).total == 0
    memory.undo()
    assert memory.list(stale=True).total == 2


def test_verify_says_which_facts_stay_stale_and_why(repo, memory, stale):
    repo.write("local.cfg", "a")
    hidden = memory.remember("Set here.", sources=["local.cfg"]).id
    repo.write("local.cfg", "b")
    repo.write(".gitignore", "local.cfg\n")
    said = [notice for notice in memory.verify([stale[0], hidden]).notices if "stale" in notice]
    assert said == [f"{hidden} stays stale: local.cfg changed."]
    reply = repo.run("verify", stale[1], "--stale-after", "2001-02-03")
    assert f"{stale[1]} stays stale: due since 2001-02-03." in reply.err


def test_a_hash_of_two_facts_names_neither(repo, memory):
    for name in ("one-abcd12", "two-abcd34"):
        repo.write(f"docs/operator/facts/{name}.md", "---\ntype: fact\n---\nText.\n")
    with pytest.raises(ConflictError) as raised:
        memory.show("abcd")
    assert "one-abcd12" in raised.value.hint and memory.show("abcd3").id == "two-abcd34"
    with pytest.raises(NotFoundError):
        memory.show("abc")


def test_restore_in_another_clone(repo, memory, tmp_path):
    first, other = (memory.remember(f"The port is {n}.").id for n in (80, 81))
    second = memory.remember("The port is 90.", supersedes=[first, other]).id
    third = memory.remember("The port is 99.", supersedes=[second]).id
    before = repo.commit()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone").memory
    assert third in clone.restore(first).notices[0]
    assert [clone.show(id).labels for id in (first, other, third)] == [[], ["superseded"], []]
    assert f"passdown restore {second}" in clone.forget(third, reason="Wrong.").notices[0]
    clone.restore(third)
    assert "deprecated" not in clone.show(third).fields and clone.restore(third).change is None
    assert clone.check(since=before, strict=True).passed
