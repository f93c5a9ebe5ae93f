"""A real Striatum tree, and later files of that project that stray from the format."""

import pytest

from tests.support import BRIEF


@pytest.mark.slow
def test_a_real_tree_works_without_init(repo, samples):
    repo.copy(samples / "striatum/tree")
    repo.commit()
    for command in ("check", "brief", "prime", "prime --full", "list", "brief --history"):
        assert repo.run(*command.split()).code == 0
    assert repo.git("status", "--porcelain") == ""
    assert repo.run("note", "Tried it.").code == 0
    assert repo.run("plan", "close", "rfc-0068-go-daemon-port", "--summary", "Done.").code == 0
    assert repo.run("handoff", "--state", "New.").code == 0
    assert "Do not reopen repo-local SQLite" in repo.run("prime").out
    assert repo.problems(since="HEAD") == []


def test_later_files_get_the_ruled_severities(repo, samples):
    repo.copy(samples / "striatum/later/docs", "docs")
    problems = repo.memory.check().problems
    assert sorted((p.path.split("/")[-1][:12], p.severity, p.code) for p in problems) == [
        ("2026-06-17-r", "warning", "missing-field"),
        ("OPERATOR_REP", "warning", "no-front-matter"),
        ("current-todo", "warning", "dangling-supersedes"),
        ("current-todo", "warning", "shared-scope"),
        *[("ordered-back", "warning", "missing-field")] * 3,
        ("rfc-0050-007", "warning", "dangling-supersedes"),
        ("rfc-0078-go-", "warning", "no-front-matter"),
        ("todo-59-corp", "error", "bad-value"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "errors", "warning"),
    [
        ("2026-05-20", set(), "dangling-supersedes"),
        ("2026-06-01b", {"too-many-links", "bad-link"}, "missing-link"),
        ("2026-06-22", {"bad-link"}, "over-budget"),
    ],
)
def test_later_briefs_are_judged_primed_and_replaced(repo, samples, version, errors, warning):
    text = (samples / f"striatum/later/brief-versions/BRIEF.{version}.md").read_text("utf-8")
    repo.write(BRIEF, text)
    assert {code for severity, code in repo.problems() if severity == "error"} == errors
    assert ("warning", warning) in repo.problems()
    hazards = text.partition("## Hazards / Do Not")[2].partition("\n## ")[0].strip()
    primed = repo.memory.prime()
    assert primed.bytes <= 9000 and hazards in primed.text
    repo.memory.handoff()
    assert repo.memory.check().passed and hazards in repo.read(BRIEF)
