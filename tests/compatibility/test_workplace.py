"""Each `workplace.yaml` is a project and a home, file by file, as a release left them."""

import json
import os
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from passdown.integrations.anthropic import MemoryTool
from passdown.integrations.langgraph import Store
from tests.compatibility.workplace import OWN_SETTINGS, records

RYE, DOUGH = "Buy more rye.", "Rest the dough."
STORES = sorted(Path(__file__).parent.glob("store-*/workplace.yaml"))
SINCE_THE_SECOND = pytest.mark.parametrize("stored", STORES[1:], indirect=True)
CLIENTS = ("claude", "codex", "gemini", "cursor", "vscode", "opencode")


@pytest.fixture(params=STORES, ids=lambda file: file.parent.name)
def stored(request, repo, monkeypatch):
    scratch = repo.root.parent
    for path, content in yaml.safe_load(request.param.read_bytes()).items():
        if isinstance(content, str):
            content = content.replace("{scratch}", scratch.as_posix())
        repo.write(f"../{path}", content)
    monkeypatch.setenv("PASSDOWN_HOME", str(scratch / "home/passdown"))
    repo.commit()
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    return repo


@pytest.mark.slow
def test_a_merged_brief_keeps_both_sides(stored):
    before, memory = stored.files(), stored.memory
    assert memory.check().errors == 0
    current, *earlier = memory.brief_history()
    assert len(earlier) == 2 and current.merges[0] in [past.id for past in earlier]
    assert stored.files() == before
    memory.handoff(state="Both.")
    assert all(f"Mind the {side}." in memory.prime().text for side in ("left", "right"))


def test_the_kitchen_has_its_scores_and_rules_and_can_roll_back(stored):
    learn = stored.memory.learn
    assert float(learn.scores("methods", "braise").scores[0].value) == 0.6
    assert float(learn.scores("flavor_trends", "umami").scores[0].value) == 0.02
    assert "Salt last." in stored.memory.show(stored.memory.search("salt last")[0].id).text
    learn.rollback(learn.runs().runs[0].id)
    assert learn.scores("flavor_trends", "umami").scores[0].value == 0


@pytest.mark.slow
def test_a_corpus_draft_is_found_and_can_be_sent(stored):
    mirror = Path(os.environ["PASSDOWN_HOME"], "CareerCorpus")
    remote = stored.root.parent / "career-corpus-memory.git"
    stored.write("../sender/CareerCorpus/corpus.md", (mirror / "corpus.md").read_bytes())
    for line in ("init -q", "add -A", "commit -qm Start", f"clone -q --bare . ../{remote.name}"):
        stored.git("-C", "../sender", *line.split())
    corpus, (draft,) = stored.memory.corpus, (mirror / "drafts").iterdir()
    status = corpus.status()
    assert (status.state, len(status.drafts)) == ("PERSIST_FAILED", 1)
    assert stored.spawn("corpus", "set", "--file", draft).code == 0
    assert corpus.show("Skills").text.strip() == "- Sourdough"
    assert (corpus.status().state, corpus.status().drafts) == ("CORPUS_READY", [])


def test_the_journal_undoes_a_run_and_keeps_what_came_later(stored):
    memory = stored.open(author="human:ana")
    memory.remember("Soup takes an hour.")
    assert len(memory.undo(run="night").undone) == 2
    titles = {fact.title for fact in memory.list(kind="fact").records if fact.status == "stable"}
    assert titles >= {"Bread takes two.", "Soup takes an hour."}
    assert "Stock takes a day." not in titles
    assert "Skimmed the stock." not in memory.prime().text


@pytest.mark.slow
def test_the_clients_settings_still_work(stored):
    assert stored.spawn("setup", "--check", *CLIENTS).code == 0
    hooks = json.loads(stored.read(".claude/settings.json"))["hooks"]
    start = shlex.split(hooks["SessionStart"][0]["hooks"][0]["command"])
    assert b"Mind the right." in subprocess.check_output(start, cwd=stored.root, input=b"{}")
    server = json.loads(stored.read(".mcp.json"))["mcpServers"]["passdown"]
    subprocess.run([server["command"], *server["args"]], cwd=stored.root, input=b"", check=True)


@pytest.mark.slow
def test_setup_brings_the_settings_up_to_date(stored):
    assert stored.spawn("setup", *CLIENTS, "git").code == 0
    assert stored.spawn("--json", "setup", "--check").data["problems"] == []
    hooks = json.loads(stored.read(".codex/hooks.json"))["hooks"]
    assert [len(hooks[event]) for event in ("SessionStart", "Stop", "PostToolUse")] == [1, 1, 1]
    assert stored.read(".git/hooks/pre-commit").count("after they were staged") == 1


@pytest.mark.slow
def test_the_merge_driver_and_the_commit_hook_still_work(stored):
    for side in ("ours", "theirs"):
        stored.git("checkout", "-q", "-b", side, "main")
        stored.memory.note(f"From {side}.", slug="both")
        stored.commit()
    stored.git("merge", "--no-edit", "ours")
    assert all(f"From {side}." in stored.memory.prime().text for side in ("ours", "theirs"))
    stored.write("docs/operator/facts/broken.md", "---\ntitle: [\n---\nText.\n")
    with pytest.raises(AssertionError):
        stored.commit()


@pytest.mark.slow
@pytest.mark.parametrize("journal", ["kept", "lost"])
def test_remove_takes_out_the_clients_settings_and_leaves_the_users(stored, journal):
    if journal == "lost":
        stored.git("clean", "-fdxq")
    assert stored.spawn("setup", "--remove").code == 0
    folders = (".claude", ".codex", ".gemini", ".cursor", ".vscode", ".mcp", "opencode", "CLAUDE")
    assert {path for path in stored.files() if path.startswith(folders)} == set(OWN_SETTINGS)
    for path, parse in ((".mcp.json", json.loads), (".codex/config.toml", tomllib.loads)):
        assert parse(stored.read(path)) == parse(OWN_SETTINGS[path])
    assert not (stored.root / ".git/hooks/pre-commit").exists()


@pytest.mark.slow
@SINCE_THE_SECOND
def test_every_record_reads_as_it_did_and_nothing_is_rewritten(stored, request):
    file = request.node.callspec.params["stored"].with_name("records.yaml")
    before = stored.files()
    assert records(stored.memory) == yaml.safe_load(file.read_bytes())
    assert stored.problems() == [] and stored.files() == before


@SINCE_THE_SECOND
def test_a_track_keeps_its_hazards_and_a_closed_one_stays_closed(stored):
    assert "Fold it." in stored.memory.prime(track="pastry").text
    assert "Keep butter cold." in [hazard.text for hazard in stored.memory.track.hazards()]
    assert "drinks" not in [track.name for track in stored.memory.track.list()]


@SINCE_THE_SECOND
def test_a_clone_knows_the_run_and_the_retraction(stored):
    stored.git("clean", "-fdxq")
    assert "The soup was free." not in stored.memory.prime().text
    assert stored.memory.check(since="HEAD").errors == 0
    assert stored.memory.list(kind="retraction").total == 1
    assert len(stored.open(author="human:ana").undo(run="night").undone) == 2
    assert "Skimmed the stock." not in stored.memory.prime().text


@pytest.mark.slow
@SINCE_THE_SECOND
def test_decisions_stand_and_what_waited_can_be_decided(stored):
    memory = stored.memory
    assert any("human-reviewed" in hit.labels for hit in memory.search("dough"))
    assert "Skip the salt." not in [hit.title for hit in memory.search("salt")]
    waiting = [record.id for record in memory.list(pending=True).records]

    def told():
        return [text for text in (RYE, DOUGH) if text in memory.prime(topic=text).text]

    assert len(waiting) == 2 and told() == [DOUGH]
    memory.approve(waiting, by="human:ana")
    assert told() == [RYE]


@pytest.mark.slow
@SINCE_THE_SECOND
def test_each_anchor_watches_its_own_part(stored):
    def stale():
        facts = stored.memory.list(kind="fact").records
        return sum("stale" in fact.labels for fact in facts)

    stored.replace("oven.json", '"racks": 2', '"racks": 3')
    stored.replace("oven.md", "Call Bo.", "Call Mina.")
    stored.replace("oven.cfg", "lamp = on", "lamp = off")
    for already, edit in enumerate(
        [
            ("oven.py", "220", "180"),
            ("oven.py", "return 20", "return 25"),
            ("oven.json", "true", "false"),
            ("oven.md", "Weekly", "Daily"),
            ("oven.cfg", "left", "right"),
        ]
    ):
        assert stale() == already
        stored.replace(*edit)
    assert stale() == 5


@SINCE_THE_SECOND
def test_the_frameworks_find_their_items(stored):
    item = Store(stored.memory).get(("guests", "mina"), "diet")
    assert item.value == {"avoids": ["nuts"], "visits": 3}
    assert "Crème." in MemoryTool(stored.memory).call({"command": "view", "path": "/memories/a.md"})
