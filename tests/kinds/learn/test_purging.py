import pytest

from tests.kinds.learn.kitchen import PASS

TEXT = "Wombat lease ends in June."


def scored(repo, *ids, **more):
    steps = [{"table": "facts", "id": id, "successes": 1} for id in ids]
    return repo.memory.learn.propose({"subject": "move", "adjustments": steps, **more})


def holders(repo):
    files = (p for p in repo.root.rglob("*") if p.is_file() and ".git" not in p.parts)
    return [p.name for p in files if b"wombat" in p.read_bytes().lower()]


@pytest.mark.slow
def test_a_purged_fact_leaves_the_runs_and_other_scores_stay(repo):
    memory = repo.memory
    gone, kept = memory.remember(TEXT).id, memory.remember("Use pnpm.").id
    first = scored(repo, gone, kept, overview="We read that wombat lease\nends in June, twice.")
    memory.learn.apply(first.id, report=PASS)
    memory.learn.rollback(memory.learn.apply(scored(repo, gone).id, report=PASS).id, reason=gone)
    queued = scored(repo, gone, kept)
    repo.write("docs/operator/learning/logs/old/memory_log.md", f"# Old\n\nSee {gone}.\n")
    repo.commit()

    memory.forget(gone, purge=True)

    assert not holders(repo)
    assert [(s.id, str(s.value)) for s in memory.learn.scores("facts").scores] == [(kept, "0.52")]
    assert "We read that (purged), twice." in repo.read(first.path)
    assert "error" not in dict(repo.problems(since="HEAD"))
    assert memory.learn.apply(queued.id, report=PASS).status == "applied"


def test_a_purge_reaches_the_journal_of_an_undone_run(repo):
    gone = repo.memory.remember(TEXT).id
    scored(repo, gone)
    repo.memory.undo()
    repo.memory.forget(gone, purge=True)
    assert not holders(repo)


def test_a_purge_merges_with_an_apply_on_another_branch(kitchen):
    gone = kitchen.memory.remember(TEXT).id
    run = scored(kitchen, gone)
    base = kitchen.files()[run.path]
    kitchen.learn.apply(run.id, report=PASS)
    applied = kitchen.files()[run.path]
    kitchen.memory.undo()
    kitchen.memory.forget(gone, purge=True)
    merged = kitchen.merged(run.path, base, kitchen.files()[run.path], applied)
    kitchen.write(run.path, merged.data.decode())
    assert b"wombat" not in merged.data
    assert [one.status for one in kitchen.learn.runs().runs] == ["applied"]
