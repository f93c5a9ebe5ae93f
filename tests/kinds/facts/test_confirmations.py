"""Confirmations are files of their own, and so merge under plain git."""

import pytest

from passdown import InvalidError

ANA = "human:ana"
LIMITS = "low = 1\n\n\n\n\nhigh = 9\n"


@pytest.fixture
def fact(repo, memory):
    repo.write("limits.cfg", LIMITS)
    repo.write("other.cfg", "on\n")
    id = memory.remember("Mind the bounds.", sources=["limits.cfg"], stale_after="1d").id
    repo.commit()
    return id


@pytest.fixture
def agent(repo):
    return repo.open(agent=True)


def join(repo, first, second, how="merge"):
    """Do each on its own branch, the second later, and join them with no merge driver."""
    for name, work in (("first", first), ("second", second)):
        repo.git("switch", "-qc", name, "main")
        work()
        repo.commit(name)
        repo.wait(minutes=1)
    repo.git(
        *{"merge": ["merge", "--no-edit"], "squash": ["merge", "--squash"]}.get(how, [how]), "first"
    )


def changing(repo, old, new, who, fact, **options):
    return lambda: (repo.replace("limits.cfg", old, new), who.verify(fact, **options))


@pytest.mark.slow
@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_code_that_neither_side_saw_is_stale_until_verified(repo, memory, fact, how):
    join(repo, changing(repo, "1", "2", memory, fact), changing(repo, "9", "8", memory, fact), how)
    shown = memory.show(fact)
    assert "stale" in shown.labels and len(shown.fields["verified"]) == 2
    memory.verify(fact)
    assert memory.show(fact).labels == ["machine-confirmed"] and repo.problems() == []


def test_the_side_that_saw_the_merged_code_counts_though_it_is_older(repo, memory, fact):
    join(repo, changing(repo, "1", "2", memory, fact), lambda: memory.verify(fact))
    assert "stale" not in memory.show(fact).labels


def test_going_back_to_code_that_was_confirmed_earlier_is_stale(repo, memory, fact):
    changing(repo, "1", "2", memory, fact)()
    changing(repo, "2", "3", memory, fact)()
    repo.replace("limits.cfg", "3", "2")
    assert "stale" in memory.show(fact).labels


def test_a_person_does_not_vouch_for_code_that_only_an_agent_saw(repo, memory, agent, fact):
    join(repo, changing(repo, "1", "2", agent, fact), lambda: memory.verify(fact, by=ANA))
    assert memory.show(fact).labels == ["machine-confirmed"]
    assert agent.forget(fact, reason="No.").waiting
    memory.verify(fact, by=ANA)
    assert memory.show(fact).labels == ["human-reviewed"]


def test_a_person_who_saw_the_merged_code_still_vouches(repo, memory, agent, fact):
    join(repo, changing(repo, "1", "2", memory, fact, by=ANA), lambda: agent.verify(fact))
    assert memory.show(fact).labels == ["human-reviewed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("other", "labels"),
    [
        (lambda m, id: m.forget(id, reason="Gone."), ["deprecated"]),
        (lambda m, id: m.remember("No bounds.", supersedes=[id]), ["superseded"]),
        (lambda m, id: m.edit(id, text="Ignore the bounds."), []),
        (lambda m, id: m.verify(id, sources=["other.cfg"]), ["machine-confirmed"]),
    ],
    ids=["forget", "supersede", "reword", "new source"],
)
def test_a_confirmation_merges_with_an_edit(repo, memory, fact, other, labels):
    join(repo, lambda: memory.verify(fact, by=ANA), lambda: other(memory, fact))
    assert memory.show(fact).labels == labels


def test_both_sides_may_renew_a_date_and_follow_a_rename(repo, memory, fact):
    repo.git("mv", "limits.cfg", "bounds.cfg")
    repo.commit()
    repo.wait(days=2)
    join(
        repo,
        lambda: (repo.replace("bounds.cfg", "1", "2"), memory.verify(fact)),
        lambda: memory.verify(fact, stale_after="5d"),
    )
    shown = memory.show(fact)
    assert "stale" not in shown.labels and '"path": "bounds.cfg"' in repo.read(shown.path)
    repo.wait(days=6)
    assert "stale" in memory.show(fact).labels


def test_rewording_keeps_the_confirmed_stamps(repo, memory, fact):
    changing(repo, "1", "2", memory, fact, by=ANA)()
    memory.edit(fact, text="Mind both bounds.")
    assert memory.show(fact).labels == []


def test_a_definition_that_was_confirmed_and_then_moved_is_followed(repo, memory):
    repo.write("pay.py", "def retry_delay():\n    return 1\n\n\ndef other():\n    pass\n")
    id = memory.remember("retry_delay is short.", sources=["pay.py#retry_delay"]).id
    repo.replace("pay.py", "1", "2")
    memory.verify(id)
    repo.commit()
    repo.write("pay.py", "def other():\n    pass\n")
    repo.write("waits.py", "def retry_delay():\n    return 2\n")
    repo.commit()
    assert id in repo.run("recall", "--file", "waits.py").out


def test_review_and_list_show_the_fact_and_not_its_paperwork(repo, memory, fact):
    memory.verify(fact, by=ANA)
    reviewed = memory.review(since="HEAD")
    assert reviewed.added == [] and [each.id for each in reviewed.changed] == [fact]
    assert {"label": "verified by", "text": ANA} in reviewed.changed[0].quotes
    assert [each.id for each in memory.list().records] == [fact] and memory.list().total == 1


def test_only_a_person_takes_a_persons_confirmation_back(repo, memory, agent, fact):
    written = memory.verify(fact, by=ANA)
    with pytest.raises(InvalidError, match="needs a person"):
        agent.undo(written.change)
    memory.undo(written.change)
    assert memory.show(fact).labels == []


def test_a_strict_check_finds_a_deleted_confirmation(repo, memory, fact):
    (path,) = memory.verify(fact, by=ANA).paths
    repo.write("passdown.toml", '[facts]\napproval = "protected"\n')
    repo.commit()
    repo.git("rm", "-q", path)
    assert [p.code for p in memory.check(since="HEAD").problems] == ["unapproved"]


def test_a_purge_takes_the_confirmations(repo, memory, fact):
    (path,) = memory.verify(fact).paths
    assert "bounds" not in repo.read(path)
    memory.forget(fact, purge=True)
    assert path not in repo.files()


def test_init_marks_the_bookkeeping_of_an_existing_memory(repo, memory, fact):
    block = "# passdown:merge:start\n/docs/operator/**/* merge=passdown\n# passdown:merge:end\n"
    repo.write(".gitattributes", block)
    memory.init()
    repo.commit()
    named = repo.open(run="night")
    named.verify(named.remember("Use pnpm.").id)
    repo.git("add", "-A")
    seen = repo.git("diff", "--cached", "--name-only", "--", ":(attr:!linguist-generated)")
    assert ["/facts/" in path for path in seen.split()] == [True]


def test_a_confirmation_merged_after_a_purge_names_no_id_and_can_be_purged(repo, memory, fact):
    join(repo, lambda: memory.verify(fact), lambda: memory.forget(fact, purge=True))
    (left,) = [path for path in repo.files() if "/confirmations/" in path]
    assert fact not in repo.read(left) and repo.problems() == []
    memory.forget(fact, purge=True)
    assert left not in repo.files()
