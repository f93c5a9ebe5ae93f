import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest

from passdown.worktree import lock
from tests.support import BRIEF, need

CLIENTS = ["claude", "codex", "gemini", "cursor"]
HAZARDS = [f"Hazard {n}: never touch ★ number {n}. " + "Mind it. " * 20 for n in range(12)]


def hook(repo, client, *flags, **event):
    """The hook's reply. It must succeed, and print nothing but JSON."""
    event = {"session_id": "one", "cwd": str(repo.root)} | event
    reply = repo.spawn(
        "prime", "--hook", client, *flags, stdin=json.dumps(event).encode(), cwd=".."
    )
    assert (reply.code, reply.err) == (0, "")
    return json.loads(reply.out) if reply.out else None


def context(reply):
    return reply.get("additional_context") or reply["hookSpecificOutput"]["additionalContext"]


def stop(repo, client="claude", **event):
    return hook(repo, client, "--stop", **event)


@pytest.fixture
def running(repo, memory):
    """A run that has just started, in a project that had unfinished edits already."""
    memory.handoff(state="Start.")
    repo.write("app.py", "one")
    repo.write("lib/old.py", "one")
    repo.commit()
    repo.write("draft.txt", "from before")
    hook(repo, "claude", source="startup")


@pytest.mark.slow
@pytest.mark.parametrize("client", CLIENTS)
def test_hazards_arrive_whole_within_the_cap(repo, memory, client):
    memory.handoff(hazards=HAZARDS, state="\n\n".join(["Détail. " * 200] * 60))
    reply = hook(repo, client, "--budget", "90000")
    assert list(reply) == ["additional_context" if client == "cursor" else "hookSpecificOutput"]
    cap = {"claude": 10_000, "gemini": 50_000}.get(client, 9_900)
    assert cap * 0.9 < len(context(reply).encode()) <= cap
    assert all(hazard.strip() in context(reply) for hazard in HAZARDS)


def fire(repo, path, name, **event):
    """Run the commands that the settings hold for an event, as a client does."""
    sent = json.dumps({"session_id": "one", "hook_event_name": name} | event).encode()
    return b"".join(
        subprocess.run(
            entry["command"], shell=True, cwd=repo.root, input=sent, capture_output=True, check=True
        ).stdout
        for group in json.loads(repo.read(path))["hooks"].get(name, [])
        if group.get("matcher") in (None, event.get("source"), event.get("trigger"))
        for entry in group.get("hooks", [group])
    ).count(b"Mind the gap.")


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the commands are not written for cmd.exe")
def test_memory_is_loaded_once_at_each_point_of_a_run(repo, memory):
    memory.handoff(hazards=["Mind the gap."])
    repo.run("setup", *CLIENTS)
    repo.run("setup", *CLIENTS)
    claude, gemini = ".claude/settings.json", ".gemini/settings.json"
    for source in ("startup", "resume", "clear", "compact"):
        assert fire(repo, claude, "SessionStart", source=source) == 1
    assert fire(repo, claude, "PreCompact") == fire(repo, claude, "UserPromptSubmit") == 0
    assert fire(repo, ".codex/hooks.json", "SessionStart", source="compact") == 1
    assert fire(repo, gemini, "SessionStart", source="startup") == 1
    for trigger, loads in (("auto", [0, 0]), ("manual", [1, 0])):
        assert fire(repo, gemini, "PreCompress", trigger=trigger) == 0
        assert [fire(repo, gemini, "BeforeAgent") for _ in range(2)] == loads
    cursor = {"workspace_roots": [str(repo.root)], "cursor_version": "2"}
    assert fire(repo, ".cursor/hooks.json", "sessionStart", **cursor) == 1
    assert fire(repo, claude, "SessionStart", **cursor) == 0
    repo.run("setup", "cursor", "--remove")
    assert fire(repo, claude, "SessionStart", **cursor) == 1


def test_without_memory_it_is_silent_and_leaves_no_trace(repo):
    assert hook(repo, "claude") is None
    repo.write("app.py", "one")
    assert stop(repo) is None
    assert set(os.listdir(repo.root)) - {".git"} == {"app.py"}


@pytest.mark.slow
def test_a_personal_corpus_does_not_wake_the_plugin(repo, tmp_path):
    assert repo.spawn("remember", "--global", "I like tea.").code == 0
    assert repo.spawn("corpus", "onboard", "--remote", str(tmp_path / "corpus.git")).code == 0
    assert hook(repo, "claude", "--plugin") is None
    repo.write("docs/operator/facts/a.md", "---\ntype: fact\n---\nText.\n")
    assert "I like tea." in context(hook(repo, "claude", "--plugin"))


def test_the_first_run_after_set_up_is_asked_to_hand_off(repo):
    need("git")
    repo.run("setup", "claude")
    shutil.rmtree(repo.root / ".passdown")  # as in a new clone
    assert hook(repo, "claude") is None
    repo.write("app.py", "one")
    assert "1 file (app.py)" in stop(repo)["reason"]


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [("passdown.toml", "a = \n", "passdown.toml:1"), (BRIEF, b"\xff\xff\xff", f"{BRIEF}:1")],
)
def test_broken_memory_is_said(repo, path, content, said):
    repo.write(path, content)
    assert said in context(hook(repo, "claude"))
    assert stop(repo) is None


@pytest.mark.slow
@pytest.mark.parametrize("sent", [b"", b"\xff{", b"[]", b'{"cwd": 1, "workspace_roots": {}}'])
def test_a_garbled_event_still_gets_the_memory(repo, memory, sent):
    memory.handoff(state="Fine.")
    assert "Fine." in context(json.loads(repo.spawn("prime", "--hook", "codex", stdin=sent).out))


@pytest.mark.slow
def test_a_pipe_that_stays_open_does_not_hang_it(repo, memory):
    memory.handoff(state="Fine.")
    command = [sys.executable, "-m", "passdown", "prime", "--hook", "claude"]
    with subprocess.Popen(command, cwd=repo.root, stdin=-1, stdout=-1) as process:
        assert process.wait(60) == 0 and b"Fine." in process.stdout.read()


@pytest.mark.slow
def test_a_warm_hook_loads_no_more_libraries_than_prime(repo, running):
    def loaded(*flags):
        command = [sys.executable, "-X", "importtime", "-m", "passdown", "prime", *flags]
        log = subprocess.run(command, cwd=repo.root, input="{}", capture_output=True, text=True)
        return {line.rpartition("|")[2].strip().split(".")[0] for line in log.stderr.splitlines()}

    assert "sqlite3" in loaded() and loaded("--hook", "claude") - loaded() <= {"select"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("client", "key", "decision"),
    [
        ("claude", "reason", "block"),
        ("codex", "reason", "block"),
        ("gemini", "reason", "deny"),
        ("cursor", "followup_message", None),
    ],
)
def test_the_reminder_comes_once(repo, running, client, key, decision):
    assert stop(repo, client) is None
    repo.write("app.py", "two")
    reply = stop(repo, client)
    assert "1 file (app.py)" in reply[key] and reply.get("decision") == decision
    repo.write("app.py", "three")
    assert stop(repo, client) is None


@pytest.mark.slow
def test_commits_and_deletions_count_and_outlast_compaction(repo, memory, running):
    repo.write("app.py", "two")
    repo.git("commit", "-qam", "Work")
    shutil.rmtree(repo.root / "lib")
    memory.remember("A fact is no handoff.")
    hook(repo, "claude", source="compact")
    assert "2 files (app.py, lib/old.py)" in stop(repo)["reason"]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["note", "handoff", "by hand"])
def test_no_reminder_after_a_note_or_handoff(repo, memory, running, way):
    repo.write("app.py", "two")
    if way == "by hand":
        repo.write("docs/operator/progress/2026-05-17-a.md", "# Progress\n")
    else:
        memory.note("Done.") if way == "note" else memory.handoff(state="Done.")
        repo.commit()
    assert stop(repo) is None


@pytest.mark.slow
def test_no_reminder_where_it_could_loop_or_not_be_followed(repo, running):
    repo.write("app.py", "two")
    assert stop(repo, stop_hook_active=True) is None
    assert stop(repo, "cursor", loop_count=1) is None
    assert stop(repo, "cursor", status="aborted") is None
    assert stop(repo, "unknown") is None
    assert stop(repo, session_id="another") is None
    assert hook(repo, "claude", "--stop", "--read-only") is None
    assert stop(repo)["decision"] == "block"


@pytest.mark.slow
def test_state_that_cannot_be_kept_costs_only_the_reminder(repo, memory):
    memory.handoff(state="Fine.")
    (repo.root / ".git/passdown-seen.sqlite").mkdir()
    assert "Fine." in context(hook(repo, "claude"))
    repo.write("app.py", "one")
    assert stop(repo) is None


def test_wrong_usage(repo):
    assert "claude, codex, gemini, cursor" in repo.spawn("prime", "--hook", "vim").err
    assert repo.run("prime", "--stop").code == 2


@pytest.mark.slow
@pytest.mark.parametrize("holder", ["a writer", "git", "the index", "the whole index"])
def test_no_hook_waits_and_a_hand_edit_still_shows(repo, running, holder):
    """In these processes, to sleep is to fail, and a busy index would be waited for an hour."""
    program = (
        "import os, sys, time; from passdown.cli import running;"
        "from passdown.store.index.scan import Sources; usual = Sources.patience.fget;"
        "Sources.patience = property(lambda own: 3600 if usual(own) > 1 else usual(own));"
        "time.sleep = lambda _: os._exit(9);"
        "sys.exit(running.run(['prime', '--hook', 'claude', *sys.argv[1:]]))"
    )

    def answer(*flags):
        command, sent = [sys.executable, "-c", program, *flags], '{"session_id": "one"}'
        options = {"cwd": repo.root, "input": sent, "text": True, "timeout": 100}
        return subprocess.check_output(command, **options)

    repo.write("docs/operator/progress/2026-05-18-hand.md", "# Progress\n\nTyped by hand.\n")
    with contextlib.ExitStack() as held:
        if "index" in holder:
            db = sqlite3.connect(repo.root / ".passdown/index.db", isolation_level=None)
            held.callback(db.close)
            db.execute(f"PRAGMA locking_mode = {'EXCLUSIVE' if 'whole' in holder else 'NORMAL'}")
            db.execute("BEGIN EXCLUSIVE")
        else:
            repo.write(".passdown/journal/pending", "under way")
        if holder == "git":
            repo.write(".git/index.lock", "")
        elif holder == "a writer":
            held.enter_context(lock.locked_folder(str(repo.root / ".git")))
            held.enter_context(lock.locked(str(repo.root / ".passdown/lock")))
        said = answer()
        assert "Typed by hand." in said and ("unfinished" in said) == ("index" not in holder)
        repo.write("app.py", "two")
        assert "app.py" in answer("--stop")


@pytest.mark.slow
@pytest.mark.parametrize("way", ["note", "handoff"])
def test_work_after_early_word_is_still_asked_about(repo, memory, running, way):
    repo.write("lib/old.py", "two")
    assert repo.spawn(*(["note"] if way == "note" else ["handoff", "--state"]), "Begun.").code == 0
    assert stop(repo) is None
    repo.write("app.py", "two")
    assert "1 file (app.py)" in stop(repo)["reason"]


@pytest.mark.slow
def test_a_deletion_before_the_first_note_is_covered_by_it(repo, memory):
    repo.run("setup", "claude")
    repo.write("app.py", "one")
    repo.commit()
    hook(repo, "claude")
    (repo.root / "app.py").unlink()
    memory.note("Took it out.")
    assert stop(repo) is None


@pytest.mark.slow
def test_each_fact_that_the_run_made_wrong_is_named_once_even_after_a_handoff(repo, memory):
    ids = {}
    for name in ("oven", "mixer", "till"):
        repo.write(f"{name}.txt", "one")
        ids[name] = memory.remember(f"The {name} is at `one`.", sources=[f"{name}.txt"]).id
    ids["touched"] = memory.remember("Mind the heat.", sources=["oven.txt"]).id
    repo.commit()
    repo.write("till.txt", "from before the run")
    hook(repo, "claude")
    for name in ("oven", "mixer"):
        repo.write(f"{name}.txt", "two")
        memory.handoff(state=f"Changed the {name}.")
        reason = stop(repo)["reason"]
        assert [each for each, id in ids.items() if id in reason] == [name]
        assert all(word in reason for word in ("verify", "--supersedes", "forget"))
        assert "1 other fact went stale" in reason
        assert "left no note" not in reason and stop(repo) is None
