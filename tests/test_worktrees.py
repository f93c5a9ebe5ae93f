"""Eight agents write in parallel worktrees, and their branches come together in any order."""

import json
import random

import pytest

from tests.mixed_writes import SETTINGS, TABLE, WRITES, score
from tests.support import Repo


@pytest.fixture(params=[True, False], ids=["driver", "no driver"])
def driver(request, repo):
    repo.write("passdown.toml", "tracks = false\n" + SETTINGS)
    repo.write("trust.json", TABLE)
    repo.memory.init()
    if not request.param:
        repo.git("config", "--remove-section", "merge.passdown")
    repo.commit()
    return request.param


def assert_whole(repo, made):
    """`made` has each mark, with the write that left it."""
    assert repo.memory.list(kind="brief", where={"status": "current"}).total == 1
    text, primed = b"".join(repo.files().values()).decode(), repo.memory.prime(budget=99_000).text
    assert [mark for mark in made if mark not in text] == []
    hazards = [f"Mind {mark}" for mark, write in made.items() if write is WRITES[0]]
    assert [hazard for hazard in hazards if hazard not in primed] == []
    scored = list(made.values()).count(score)
    assert json.loads(repo.read("trust.json"))["rows"]["shared"] == (10 + scored) / 100


@pytest.mark.slow
def test_all_two_hundred_writes_survive(repo, tmp_path, driver):
    chance = random.Random(driver)
    trees, made = [Repo(tmp_path / f"agent{n}") for n in range(8)], {}
    for tree in trees:
        repo.git("worktree", "add", "-q", str(tree.root))
        for number in range(25):
            tree.wait(seconds=chance.randint(1, 120))
            mark = f"{tree.root.name}-{number:02}x"
            made[mark] = chance.choice(WRITES)
            made[mark](tree.memory, mark)
            if number % 8 == 0:
                tree.commit()
    chance.shuffle(trees)
    for turn, tree in enumerate(trees):
        if turn % 2:
            tree.git("rebase", "main", check=False)
            tree.finish_merge()
        repo.git("merge", "--no-edit", tree.root.name, check=False)
        repo.finish_merge()
    repo.wait(days=1)
    assert repo.problems() == [] and len(made) == 200
    assert_whole(repo, made)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_branches_that_take_each_other_in_any_order_lose_nothing(repo, driver, seed):
    """With no trunk, two branches may have several common ancestors, which git merges first."""
    chance, made = random.Random(seed), {name: {} for name in "abc"}
    for name in made:
        repo.git("branch", name)
    for step in range(16):
        into, other = chance.sample(sorted(made), 2)
        how = "write" if step < 4 else chance.choice(["write", "merge", "merge", "merge", "rebase"])
        repo.git("checkout", "-q", into)
        repo.wait(minutes=1)
        if how == "write":
            for number, write in enumerate(WRITES):
                if chance.random() < 0.8:
                    made[into][mark := f"s{step}w{number}x"] = write
                    write(repo.memory, mark)
            repo.commit()
        else:
            repo.git(how, other, check=False)
            repo.finish_merge()
            made[into] |= made[other]
        assert repo.problems() == []
        assert_whole(repo, made[into])
