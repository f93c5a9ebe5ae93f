import shutil

import pytest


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


def test_a_review_names_the_runs_and_their_authors(repo, written):
    [fact] = (d for d in repo.memory.review("HEAD~2").added if d.id == written.id)
    assert (fact.runs, fact.by) == (["Night 1", "night 1"], ["ann", "bo", "Test"])
    assert "Night 1" in repo.run("review", "--since", "HEAD~2").out
