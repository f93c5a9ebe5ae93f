"""Guards are fields of a fact, and only a person sets or lifts a block."""

import pytest

from passdown import InvalidError, PassdownError

GUARDS = {"guard": ["make clean"], "guard_file": ["gen/**"], "guard_text": ["eval("]}


def guards_of(memory, id):
    fields = memory.show(id).fields
    return {key: fields[key] for key in (*GUARDS, "block") if key in fields}


def test_the_command_stores_guards_and_says_so(repo, memory):
    typed = ["--guard", "make clean", "--guard-file", "gen/**", "--guard-text", "eval(", "--block"]
    reply = repo.run("remember", "Careful.", *typed).out
    for said in ("running `make clean`", "editing `gen/**`", "adding `eval(`"):
        assert f"It blocks {said}." in reply
    id = memory.remember("Careful.").id
    assert guards_of(memory, id) == GUARDS | {"block": True}
    assert "make clean" in repo.run("show", id).out


@pytest.mark.parametrize(
    "given",
    [
        {"guard": "make && make install"},
        {"guard": "--force"},
        {"guard": "echo 'open"},
        {"guard": [" "]},
        {"guard": "make\u00a0clean"},
        {"guard": "npm publish \u2014force"},
        {"guard": "\u201cmake clean\u201d"},
        {"guard_file": "../gen"},
        {"guard_file": [""]},
        {"guard_text": [" "]},
        {"block": True},
    ],
)
def test_a_bad_guard_is_refused(repo, memory, given):
    with pytest.raises(PassdownError, match=r"guard|nothing was written"):
        memory.remember("Careful.", **given)
    assert not memory.list(kind="fact").records


def test_check_names_a_bad_pattern_from_a_hand_edit(repo, memory):
    path = memory.remember("Careful.", guard="make clean").path
    repo.replace(path, "make clean", "make | tee")
    (problem,) = memory.check().problems
    assert (problem.code, problem.path) == ("bad-guard", path) and "make | tee" in problem.message
    assert repo.read(path).splitlines()[problem.line - 1].startswith("guard:")


def test_guards_are_inherited_unless_declined_and_undone(memory):
    first = memory.remember("One.", **GUARDS, block=True).id
    second = memory.remember("Two.", supersedes=[first], guard="make purge")
    assert guards_of(memory, second.id) == GUARDS | {"guard": ["make purge"], "block": True}
    assert "blocks adding `eval(`" in second.guarding
    declined = ["guard", "guard-file", "guard_text"]
    assert not guards_of(
        memory, memory.remember("Three.", supersedes=[second.id], without=declined).id
    )
    id = memory.remember("Four.", guard="a").id
    memory.remember("Four.", guard="b")
    assert guards_of(memory, id) == {"guard": ["a", "b"]}
    memory.undo()
    assert guards_of(memory, id) == {"guard": ["a"]}


def test_an_agent_sets_a_pause_and_asks_for_a_block(repo, memory):
    agent = repo.open(agent=True)
    pause = agent.remember("Careful.", guard="make clean")
    assert not pause.waiting
    asked = [
        agent.remember("Careful.", block=True),
        agent.edit(pause.id, set={"block": "yes"}),
        agent.remember("More careful.", supersedes=[pause.id], block=True),
        agent.remember("Other.", guard="make clean", block=True),
    ]
    assert all(each.waiting for each in asked)
    assert [hit.snippet for hit in memory.recall(command="make clean")] == ["Careful."]
    assert guards_of(memory, pause.id) == {"guard": ["make clean"]}
    memory.approve(asked[0].waiting, by="human:ana")
    assert guards_of(memory, pause.id)["block"] is True


def test_an_agent_cannot_lift_a_block(repo, memory):
    made = memory.remember("Careful.", **GUARDS, block=True)
    id, agent = made.id, repo.open(agent=True)
    with pytest.raises(InvalidError, match="needs a person"):
        agent.undo(made.change)
    with pytest.raises(InvalidError, match="needs a person"):
        agent.forget(id, purge=True)
    assert agent.edit(id, set={"block": False}).waiting
    assert agent.edit(id, set={"guard": "make other"}).waiting
    assert agent.edit(id, set={"scope": "nowhere/**"}).waiting
    assert agent.remember("Free.", supersedes=[id], without=["block"]).waiting
    assert agent.forget(id, reason="It is in my way.").waiting
    assert not agent.verify(id).waiting
    assert guards_of(memory, id) == GUARDS | {"block": True}
    assert [hit.id for hit in memory.recall(command="make clean")] == [id]


@pytest.mark.slow
def test_two_branches_guards_are_merged_and_reviewed(repo, memory):
    memory.init()
    id = memory.remember("Careful.", guard="a").id
    repo.commit()
    repo.git("checkout", "-b", "other")
    memory.remember("Careful.", guard="b")
    repo.commit()
    repo.git("checkout", "-")
    memory.remember("Careful.", guard="c", block=True)
    repo.commit()
    repo.git("merge", "other", "--no-edit")
    merged = guards_of(memory, id)
    assert (sorted(merged["guard"]), merged["block"]) == (["a", "b", "c"], True)
    assert "block: yes" in repo.run("review", "--since", "other").out
