"""Eight agents write in parallel worktrees, and their branches come together in any order."""

import json
import random

import pytest

from tests.mixed_writes import SETTINGS, TABLE, WRITES, score
from tests.support import Repo


@pytest.mark.parametrize("driver", [True, False])
def test_all_two_hundred_writes_survive(repo, tmp_path, driver):
    chance = random.Random(driver)
    repo.write("passdown.toml", SETTINGS)
    repo.write("trust.json", TABLE)
    repo.memory.init()
    if not driver:
        repo.git("config", "--remove-section", "merge.passdown")
    repo.commit()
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
    assert repo.problems() == []
    assert repo.memory.list(kind="brief", where={"status": "current"}).total == 1
    text, primed = b"".join(repo.files().values()).decode(), repo.memory.prime(budget=99_000).text
    assert [mark for mark in made if mark not in text] == [] and len(made) == 200
    assert all(f"Mind {mark}" in primed for mark, write in made.items() if write is WRITES[0])
    scored = list(made.values()).count(score)
    assert json.loads(repo.read("trust.json"))["rows"]["shared"] == (10 + scored) / 100
