import shutil

import pytest

from passdown import NotFoundError
from passdown.services import runs
from passdown.services.timeline import Timeline


@pytest.fixture
def written(repo):
    """Two runs and a write of none, committed, with no journal left. Gives the first fact."""
    repo.commit("Start")
    fact = repo.open(run="Night 1", author="ann").remember("Use pnpm.")
    repo.wait(days=1)
    repo.open(run="night 1", author="bo").remember("Use uv.", supersedes=[fact.id])
    repo.wait(days=1)
    repo.open(run="Night 1", author="cy").note("Still here.")
    repo.commit()
    repo.memory.edit(fact.id, set={"title": "Packages"}, commit=True)
    shutil.rmtree(repo.root / ".passdown")
    return fact


def timeline(repo):
    return Timeline(repo.memory._store())


def test_runs_are_paged_and_each_is_whole(repo, written):
    first = runs.runs(timeline(repo), 1)
    [run] = first.runs
    assert (first.total, first.next_offset) == (2, 1)
    assert (run.name, run.authors, run.writes, run.undone) == ("Night 1", ["ann", "cy"], 2, 0)
    assert (run.first, run.last) == ("2026-05-17T09:30:00Z", "2026-05-19T09:30:00Z")
    assert runs.runs(timeline(repo), 1, 1).runs == [runs.run_named(timeline(repo), "night 1")]
    with pytest.raises(NotFoundError):
        runs.run_named(timeline(repo), "night")


def test_the_writes_to_a_fact_are_found_by_its_id_or_path(repo, written):
    for name in (written.id, written.path):
        found = [(write.run, write.author) for write in runs.touching(timeline(repo), name)]
        assert sorted(found) == [("", "Test"), ("Night 1", "ann"), ("night 1", "bo")]


def test_a_review_names_the_runs_and_their_authors(repo, written):
    [fact] = (d for d in repo.memory.review("HEAD~2").added if d.id == written.id)
    assert (fact.runs, fact.by) == (["Night 1", "night 1"], ["ann", "bo", "Test"])
    assert "Night 1" in repo.run("review", "--since", "HEAD~2").out
