import hashlib
import json

import pytest

from tests.support import BRIEF

INDEX = "docs/operator/INDEX.md"


def test_init_writes_a_valid_tree_once(repo, memory):
    repo.write("AGENTS.md", "# Ours\r\n\r\nRules.")
    repo.write("docs/INDEX.md", "# Docs\n")
    memory.init()
    files = repo.files()
    assert repo.read("AGENTS.md").startswith("# Ours\r\n\r\nRules.\r\n\r\n<!-- passdown")
    assert BRIEF in repo.read("AGENTS.md") and "(operator/INDEX.md)" in repo.read("docs/INDEX.md")
    assert repo.problems() == []
    assert memory.init().change is memory.init(force=True).change is None and repo.files() == files


def test_memory_written_before_init_is_not_foreign(repo, memory):
    memory.note("x")
    memory.plan.open("p", outcome="x")
    memory.init()
    assert "plan_p" in repo.read(INDEX)


@pytest.mark.parametrize("extra", [0, 400])
def test_the_newest_old_handoff_seeds_the_brief(repo, memory, extra):
    repo.write("docs/handoffs/2026-01-01-old.md", "Old.\n")
    newest = (
        "# Handoff\n\n## State\n\nNewest.\n" + "more\n" * extra + "\n## Hazards\n\n- Careful.\n"
    )
    repo.write("docs/handoffs/2026-02-01-new.md", newest)
    memory.init()
    assert all(words in memory.prime().text for words in ("Newest.", "Careful.", "02-01-new.md"))
    assert "(../operator/BRIEF.md)" in repo.read("docs/handoffs/README.md")
    assert repo.problems() == []


def test_foreign_content_stops_init_unless_forced(repo):
    repo.write(BRIEF, "Our on-call brief\n")
    repo.write("docs/operator/runbook.md", "Steps\n")
    before, refusal = repo.files(), repo.run("init", "--json").error
    assert refusal["code"] == 4
    assert all(way in refusal["hint"] for way in ("--dry-run", "--operator-docs-root", "--force"))
    planned = {
        f["path"]: f["status"] for f in repo.run("init", "--dry-run", "--json").data["files"]
    }
    assert (planned[BRIEF], planned[INDEX]) == ("would_collide", "would_create")
    assert repo.files() == before
    assert repo.run("init", "--force").code == 0
    (event,) = json.loads(repo.read("docs/operator/prior_sha256.json"))["events"]
    assert event["event"] == "operator.tree_force_init"
    assert event["files"] == [
        {"path": BRIEF, "prior_sha256": hashlib.sha256(before[BRIEF]).hexdigest()}
    ]
    assert repo.read("docs/operator/runbook.md") == "Steps\n" and repo.problems() == []


def test_a_chosen_root_is_remembered(repo):
    repo.run("init", "--operator-docs-root", "memory")
    assert repo.memory.note("x").path.startswith("memory/progress/")


@pytest.mark.slow
def test_the_index_lists_open_plans_and_seven_notes(repo, memory):
    memory.init()
    before = repo.read(INDEX)
    for n in range(9):
        memory.note("x", slug=f"n{n}")
        memory.plan.open(f"p{n}", outcome="a | b")
        repo.wait(days=1)
    memory.plan.close("p0", summary="Done.")
    assert repo.read(INDEX) == before
    repo.write(INDEX, f"Mine.\n{before}Also mine.\n")
    memory.index(roadmap=True, todo=True)
    page = repo.read(INDEX)
    assert page.startswith("Mine.\n") and page.endswith("-->\nAlso mine.\n")
    assert (page.count("(progress/"), page.count("(plans/")) == (7, 8) and "_n1]" not in page
    assert repo.read("docs/ROADMAP.md").count("(operator/plans/") == 8
    assert "| ID      | Item   | Status | Plan link  " in repo.read("docs/TODO.md")
    assert "| plan_p0 | a \\| b | closed | [p0.md](operator/plans/p0.md) |" in repo.read(
        "docs/TODO.md"
    )


def test_a_hand_kept_page_waits_for_adoption(repo, memory):
    repo.write(INDEX, "# By hand\n")
    memory.handoff()
    assert "--adopt" in memory.index().notices[0] and repo.read(INDEX) == "# By hand\n"
    memory.index(adopt=True)
    assert repo.read(INDEX).startswith("# By hand\n\n<!-- passdown:derived:start -->")


@pytest.mark.parametrize("existing", [False, True])
def test_after_a_plain_init_two_branches_merge_under_plain_git(repo, memory, existing):
    if existing:
        memory.handoff(state="Older than tracks.")
        repo.write("passdown.toml", "# Ours\n[recall]\nbudget = 9000\n")
    memory.init()
    repo.commit()
    for name in ("tax", "ship"):
        repo.git("switch", "-qc", name, "main")
        assert memory.handoff(next=[f"Finish {name}."], commit=True).track == name
    repo.git("merge", "--no-edit", "tax")
    assert repo.problems() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "text", "track"),
    [
        ("passdown.toml", "tracks = false\n", ""),
        ("striatum.toml", "", ""),
        (".striatum/state", "", ""),
        ("workflow.json", '{"workflow": {"operator_docs_root": "ops"}}', ""),
        ("workflow.json", '{"nodes": []}', "topic"),
    ],
)
def test_init_leaves_tracks_off_where_they_are_unwanted(repo, memory, path, text, track):
    repo.write(path, text)
    memory.init()
    repo.commit()
    repo.git("switch", "-qc", "topic")
    assert (memory.handoff(state="One.").track or "") == track
    assert "--tracks" not in repo.run("setup", "claude").err
    memory.init(tracks=True)
    assert memory.handoff(state="Two.").track == "topic"
