import re

import pytest


@pytest.mark.parametrize("words_hash", [True, False])
def test_only_a_changed_word_makes_a_source_stale(repo, memory, words_hash):
    repo.write("guide.md", "* Use __pnpm__\n")
    fact = memory.remember("We use pnpm.", sources=["guide.md"])
    if not words_hash:
        repo.write(fact.path, re.sub(r', "words_sha256": "\w+"', "", repo.read(fact.path)))
    repo.commit()
    repo.write("guide.md", "- Use **pnpm**\n")
    repo.commit()
    assert "stale" not in repo.run("show", fact.id).out
    repo.write("guide.md", "- Use **yarn**\n")
    assert "guide.md changed" in repo.run("show", fact.id).out
