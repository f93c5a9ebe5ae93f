import re
from pathlib import Path

import pytest

import passdown.memory
from passdown import InvalidError

PAGE = Path(__file__).parents[2] / "docs/adding-a-kind.md"
QUESTION = "docs/operator/questions/cache.md"


def test_the_documented_kind_works_in_every_service(repo, monkeypatch, tmp_path):
    example = {}
    exec(re.search(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))[1], example)
    monkeypatch.setattr(passdown.memory, "BUNDLED", (*example["KINDS"], *passdown.memory.BUNDLED))
    memory = repo.memory
    repo.write(QUESTION, "---\nowner: ana\n---\n# Which cache do we use?\n")
    repo.commit()
    assert "## Open questions\n- Which cache do we use?" in memory.prime().text
    assert memory.search("cache")[0].id == memory.list(kind="question").records[0].id
    assert memory.export(tmp_path / "out").manifest["files"]["questions.jsonl"]["rows"] == 1
    with pytest.raises(InvalidError, match="nobody owns it"):
        memory.edit("question_cache", unset=["owner"])
    memory.edit("question_cache", set={"answer": "Redis."})
    assert "Open questions" not in memory.prime().text
    assert memory.review().changed[0].detail == "answer"
    (repo.root / QUESTION).unlink()
    assert repo.problems(since="HEAD") == [("error", "question-deleted")]
