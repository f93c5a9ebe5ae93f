import pytest

from tests.support import BRIEF, with_id

ERROR, WARNING = "error", "warning"


@pytest.fixture
def chain(repo, memory):
    memory.handoff(text=with_id("a", "One."))
    memory.handoff(text=with_id("b", "Two."))
    repo.commit()
    return "docs/operator/briefs/2026-05-17-a.md"


def test_the_seven_fields(repo, chain):
    repo.write("CLAUDE.md", "")
    repo.replace(BRIEF, "[]", '["docs/adr/1.md", "rfcs/2.md"]')
    expected = {
        "path": str(repo.root / BRIEF),
        "brief_id": "brief_2026-05-17_b",
        "supersedes": "brief_2026-05-17_a",
        "scope_links": ["docs/adr/1.md", "rfcs/2.md"],
        "context_budget_lines": 300,
        "retrieval_priority": "high",
        "cold_start_paths": ["AGENTS.md", "CLAUDE.md", BRIEF, "docs/adr/1.md", "rfcs/2.md"],
    }
    assert repo.run("operator", "current-brief", "--json").data == expected
    lines = repo.run("brief").out.splitlines()
    assert [line.partition(": ")[0] for line in lines] == list(expected)
    assert lines[3] == "scope_links: docs/adr/1.md, rfcs/2.md"


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"current"', '"superseded"', 8),
        ("---\nschema", "schema", 8),
        ('"high"', '"urgent"', 6),
        ("300", "3", 6),
        ("[]", "[@x]", 6),
    ],
)
def test_an_unsound_brief_is_refused(repo, chain, old, new, code):
    repo.replace(BRIEF, old, new)
    assert repo.run("brief", "--json").error["code"] == code


def test_only_a_regular_file_is_a_brief(repo, chain):
    file = repo.root / BRIEF
    file.rename(repo.root / "real.md")
    assert repo.run("brief").code == 8
    file.symlink_to(repo.root / "real.md")
    assert repo.run("brief").code == 8
    file.unlink()
    file.mkdir()
    assert repo.run("brief").code == 8
    assert repo.run("prime").code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("[]", '["README.md"]', [(ERROR, "bad-link")]),
        ("[]", '["docs/rfcs/1.md"]', [(WARNING, "missing-link")]),
        ('"brief_2026-05-17_a"', '"gone"', [(WARNING, "dangling-supersedes")]),
        ('"brief_2026-05-17_a"', '"brief_2026-05-17_b"', [(ERROR, "cycle")]),
        ('supersedes: "brief_2026-05-17_a"\n', "", [(WARNING, "missing-field")]),
        ('status: "current"\n', "", [(ERROR, "missing-field")]),
        ('"high"', "medium", [(WARNING, "unlisted-value")]),
        ('"high"', "High", [(ERROR, "bad-value")]),
        ("Two.", "Two." + "\n" * 300, [(WARNING, "over-budget")]),
        ("Two.", "Two.\n" * 300, [(ERROR, "over-budget")]),
        ("## State", "State\n=====", []),
        ("300", "'300'", []),
    ],
    ids=lambda value: str(value)[:24],
)
def test_each_deviation_has_its_severity(repo, chain, old, new, expected):
    repo.replace(BRIEF, old, new)
    assert repo.problems() == expected


def test_rfc_folders_are_a_setting(repo, memory):
    repo.write("passdown.toml", 'rfc_folders = ["docs/specs"]\n')
    repo.write("docs/specs/a.md", "")
    memory.handoff(links=["docs/specs/a.md"])
    assert repo.problems() == []


def test_only_briefs_under_the_root_count_as_current(repo, chain):
    repo.write("elsewhere/old.md", repo.read(BRIEF))
    assert repo.problems() == []
    repo.replace("elsewhere/old.md", '"high"', "[@")
    repo.replace(chain, '"superseded"', '"current"')
    assert repo.problems() == [(ERROR, "two-current"), (ERROR, "yaml")]


def test_a_cycle_is_an_error_and_history_still_ends(repo, memory, chain):
    repo.replace(chain, "null", '"brief_2026-05-17_b"')
    assert repo.problems() == [(ERROR, "cycle")]
    assert len(memory.brief_history()) == 2


def test_hand_edits_are_judged_since_a_revision(repo, memory, chain):
    memory.handoff(state="Three.")
    assert repo.problems(since="HEAD") == []
    repo.commit()
    repo.replace(BRIEF, "Three.", "In place.")
    repo.replace(chain, "One.", "Rewritten.")
    assert repo.problems(since="HEAD") == [(ERROR, "archive-changed"), (WARNING, "not-rotated")]
    assert repo.run("check", "--since", "nowhere").code == 8


def test_later_work_on_the_other_branch_is_not_a_deletion(repo, memory, chain):
    repo.git("branch", "feature")
    memory.plan.open("later", outcome="x", commit=True)
    repo.git("checkout", "-q", "feature")
    assert repo.problems(since="main") == []
