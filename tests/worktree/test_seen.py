import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from passdown.worktree import seen as module
from passdown.worktree.seen import NAME, TOLD, Seen, Start
from passdown.worktree.tree import Tree


def seen_in(root):
    return Seen(Tree(str(root)))


def test_reading_leaves_no_file(repo):
    seen = seen_in(repo.root)
    seen.resume("one")
    seen.erase(["a"])
    assert (seen.start("one"), seen.uses("a")[TOLD]) == (None, 0)
    assert not list(repo.root.rglob(NAME))


def test_of_many_at_once_one_claims_a_fact(repo, monkeypatch):
    monkeypatch.setattr(module, "_BUSY_SECONDS", 60)
    with ThreadPoolExecutor(8) as pool:
        claims = list(
            pool.map(lambda _: seen_in(repo.root).claim("one", "a", TOLD, "text"), range(8))
        )
    assert sum(claims) == seen_in(repo.root).uses("a")[TOLD] == 1


def test_worktrees_share_what_was_told_and_not_their_runs(repo, tmp_path):
    repo.write("a.py", "")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    here, there = seen_in(repo.root), seen_in(tmp_path / "other")
    for run in ("one", "two"):
        here.begin(run, Start(1, "abc"))
    assert (here.runs_before("", 5), here.runs_before("two", 5)) == (["two", "one"], ["one"])
    assert there.runs_before("", 5) == []
    assert [each.claim(each.reader("one", ""), "a", TOLD, "text") for each in (here, there)] == [
        True,
        False,
    ]
    assert [each.claim(each.reader("", ""), "a", TOLD, "text") for each in (here, there)] == [
        True,
        True,
    ]


def test_a_damaged_file_is_replaced(repo):
    repo.write(f".git/{NAME}", "no database" * 500)
    assert [seen_in(repo.root).claim("one", "a", TOLD, "text") for _ in range(2)] == [True, False]


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_busy_file_lets_a_fact_be_told_and_sets_no_flag(repo, lock):
    seen_in(repo.root).claim("one", "a", TOLD, "text")
    with closing(sqlite3.connect(repo.root / ".git" / NAME, isolation_level=None)) as db:
        db.execute(f"BEGIN {lock}")
        seen = seen_in(repo.root)
        assert seen.claim("one", "b", TOLD, "text") and not seen.set_flag("one", "reminded")
    assert seen_in(repo.root).uses("a")[TOLD] == 1


def test_outside_git_it_is_with_the_caches_and_no_link_is_followed(tmp_path):
    (root := tmp_path / "plain").mkdir()
    assert [seen_in(root).claim("one", "a", TOLD, "text") for _ in range(2)] == [True, False]
    (file := root / ".passdown" / NAME).rename(outside := tmp_path / "outside")
    file.symlink_to(outside)
    assert seen_in(root).uses("a")[TOLD] == 0


@pytest.mark.slow
def test_a_purge_leaves_no_row_of_the_fact(repo, memory):
    id, seen = memory.remember("Quokka Street is home.").id, seen_in(repo.root)
    seen.claim("one", id, TOLD, "text")
    seen.set_flag("one", "stale", id)
    hashed, file = module.checksum(id).encode(), repo.root / ".git" / NAME
    assert hashed in file.read_bytes()
    memory.forget(id, purge=True)
    assert hashed not in file.read_bytes()
