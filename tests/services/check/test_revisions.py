"""`check --since` after a revert, and in a shallow clone."""

import pytest

from passdown import NotFoundError
from tests.support import Repo


@pytest.fixture
def logged(repo):
    """Four commits: a brief, two entries of one note, and a second brief."""
    repo.memory.handoff(state="First.")
    repo.commit()
    for text in ("Entry one.", "Entry two."):
        repo.wait(minutes=1)
        repo.note = repo.memory.note(text, slug="log").path
        repo.commit()
    repo.memory.handoff(state="Second.")
    repo.commit()
    repo.git("tag", "before")
    return repo


def passes(repo, since):
    return repo.memory.check(since=since).passed


@pytest.mark.parametrize("commits", ["HEAD", "HEAD~3..HEAD"])
@pytest.mark.parametrize("apart", [True, False])
def test_a_revert_is_no_breach(logged, commits, apart):
    logged.git("revert", "--no-commit" if apart else "--no-edit", commits)
    assert passes(logged, "before")


def test_a_merge_that_brings_a_revert_is_no_breach(logged):
    logged.git("checkout", "-qb", "side")
    logged.git("revert", "--no-edit", "HEAD~3..HEAD")
    logged.git("checkout", "-q", "main")
    logged.git("merge", "--no-ff", "--no-commit", "side")
    assert passes(logged, "HEAD")


def test_a_revert_excuses_no_other_edit(logged):
    logged.git("revert", "--no-edit", "HEAD")
    logged.git("revert", "--no-commit", "before~1")
    assert "Entry two." not in logged.read(logged.note) and passes(logged, "before")
    logged.replace(logged.note, "Entry one.", "Rewritten.")
    assert not passes(logged, "before")


def test_a_shallow_clone_passes_or_asks_for_history(logged, tmp_path):
    logged.git("branch", "behind", "HEAD~2")
    address, folder = logged.root.as_uri(), tmp_path / "shallow"
    logged.git("clone", "-q", "--depth=1", "--no-single-branch", address, str(folder))
    clone = Repo(folder)
    assert passes(clone, "origin/behind")
    clone.git("checkout", "-q", "behind")
    for call in (clone.memory.check, clone.memory.review):
        with pytest.raises(NotFoundError, match="shallow clone lacks"):
            call(since="origin/main")
    clone.git("fetch", "-q", "--unshallow")
    assert passes(clone, "origin/main")
