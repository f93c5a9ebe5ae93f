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


@pytest.mark.slow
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


@pytest.mark.slow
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


def forbidden(memory):
    checked = memory.check(since="HEAD")
    found = [(p.path, p.line) for p in checked.problems if p.code == "forbidden-text"]
    assert checked.passed == (not found)
    return found


def test_added_text_that_a_block_forbids_fails(repo, memory):
    repo.write("app/old.js", "console.log(1)\nrun()\n")
    repo.write("app/moved.js", "console.log(0)\n")
    repo.commit()
    id = memory.remember("Not console.log.", guard_text="console.log", scope="*", block=True).id
    memory.edit(id, set={"scope": ["*", "!tools/"]})
    memory.remember("Only a pause.", guard_text="run()")
    repo.write("app/old.js", "run()\r\nrun()\r\n  console.log(1)\r\n")
    repo.write("tools/free.js", "console.log(2)\n")
    (repo.root / "app/moved.js").rename(repo.root / "app/here.js")
    assert forbidden(memory) == []
    repo.write("app/old.js", "console.log(1)\nrun()\nconsole.log(3)\n")
    assert forbidden(memory) == [("app/old.js", 3)]
    repo.commit()
    repo.write("app/né w.js", b"// caf\xe9\nconsole.log(4)\n")
    assert forbidden(memory) == [("app/né w.js", 2)]
    repo.git("add", "-A")
    repo.write("app/né w.js", "")
    assert forbidden(memory) == [("app/né w.js", 2)]
    repo.git("add", "-A")
    assert forbidden(memory) == []
