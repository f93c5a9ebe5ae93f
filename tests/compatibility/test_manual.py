"""Programs as the released manual shows them. Unlike the docs' own examples, these stay put."""

import pytest

import passdown
from passdown import ConflictError, Memory


def test_the_librarys_example(repo):
    memory = Memory.open(repo.root, author="planner", run="nightly-42")
    memory.handoff(state="Nothing yet.")
    seen = memory.brief().brief_id
    assert "Nothing yet." in memory.prime(topic="login", budget=4000).text
    fact = memory.remember("Sessions expire after 12 hours.", type="gotcha", tags=["auth"])
    (hit,) = memory.search("session expiry", limit=5)
    assert (hit.id, hit.path, hit.kind) == (fact.id, fact.path, "fact")
    memory.plan.open("logout", outcome="Users can sign out.")
    memory.measure.record("p95_ms", subject="login", source="agent_recorded", value=182)
    memory.handoff(state="Login works.", next=["Add logout."], links=["logout"], expect=seen)
    with pytest.raises(ConflictError) as conflict:
        memory.handoff(state="Too late.", expect=seen)
    assert conflict.value.message and conflict.value.hint


def test_the_errors_codes():
    codes = {"Storage": 1, "Usage": 2, "Conflict": 4, "Invalid": 6, "NotFound": 8, "Remote": 9}
    assert {name: getattr(passdown, f"{name}Error").code for name in codes} == codes


@pytest.mark.slow
def test_the_environment(repo, tmp_path):
    env = {"PASSDOWN_AUTHOR": "ana", "PASSDOWN_RUN": "night", "PASSDOWN_HOME": str(tmp_path / "h")}
    assert repo.spawn("note", "Signed.", env=env).code == 0
    assert [write.author for write in repo.memory.log(run="night").changes] == ["ana"]
    assert repo.spawn("remember", "--global", "I like tea.", env=env).code == 0
    assert len(list(tmp_path.glob("h/**/i-like-tea-*.md"))) == 1
    refused = repo.spawn("--json", "note", "No.", env={"PASSDOWN_READ_ONLY": "1"})
    assert refused.error["code"] == 6


SETTINGS = """\
operator_docs_root = "notes"
rfc_folders = ["ideas"]
reports_folder = "runs"
repository_id = "pottery"
tracks = false
default_branch = "main"
read_only = false
facts = {folder = "known", approval = "protected", schemas = {rule = "rule.json"}}
search.folders = ["wiki"]
measure = {path = "ledger.json", sources = ["probe"]}
learn = {folder = "taught", logs = "diary"}
recall.budget = 24000
"""


def test_the_settings(repo):
    repo.write("passdown.toml", SETTINGS)
    repo.write("rule.json", '{"required": ["owner"]}')
    repo.write("wiki/kiln.md", "# Kiln\n\nFire it slowly.\n")
    memory = repo.memory
    memory.init()
    assert [problem for problem in memory.check().problems if "toml" in problem.path] == []
    assert memory.note("Glazed.").path.startswith("notes/progress/")
    assert memory.remember("Clay dries.").path.startswith("known/")
    assert memory.report("7", "# Run 7\n\nIt went well.\n").path.startswith("runs/7/")
    assert memory.measure.record("heat", subject="a", source="probe", value=9).path == "ledger.json"
    assert memory.search("slowly")[0].path == "wiki/kiln.md"
    with pytest.raises(passdown.InvalidError, match="owner"):
        memory.remember("Wear gloves.", type="rule")
