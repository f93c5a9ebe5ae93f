import json

import pytest

TITLE = "An earlier run here has not handed off"


def hook(repo, session, *flags, **event):
    sent = json.dumps({"session_id": session} | event).encode()
    return repo.spawn("prime", "--hook", "claude", *flags, stdin=sent).out


@pytest.fixture(autouse=True)
def project(repo, memory):
    memory.handoff(state="Start.")
    memory.note("From long ago.")
    repo.write("app.py", "one")
    repo.commit()


def said(text):
    return text.partition(TITLE)[2].partition("## ")[0]


@pytest.mark.slow
def test_every_prime_names_the_files_and_notes_until_a_handoff(repo, memory):
    hook(repo, "first")
    repo.write("app.py", "two")
    memory.note("The parser is half moved.")
    assert TITLE not in hook(repo, "first", source="compact")
    told = [repo.run("prime").out, hook(repo, "second"), memory.prime(full=True).text]
    for text in map(said, [*told, repo.open(run="third").prime().text]):
        assert "1 file: app.py" in text and "may still be at work" in text
        assert "half moved" in text and "long ago" not in text
    memory.handoff(state="Moved.")
    assert TITLE not in repo.run("prime").out


@pytest.mark.slow
def test_a_named_run_is_watched_without_hooks_and_keeps_only_its_own_files(repo):
    env = {"PASSDOWN_RUN": "night"}
    repo.spawn("prime", env=env)
    repo.write("app.py", "two")
    assert TITLE not in repo.spawn("prime", env=env).out
    assert "1 file: app.py" in said(repo.open(run="day").prime().text)
    repo.write("new.py", "one")
    assert "1 file: app.py" in said(repo.open(run="day").prime().text)


@pytest.mark.slow
def test_edits_after_a_run_stopped_are_not_its_own_unless_it_went_on(repo):
    hook(repo, "first")
    hook(repo, "first", "--stop")
    repo.write("app.py", "by a person")
    assert TITLE not in repo.run("prime").out
    hook(repo, "first", "--at", "prompt", prompt="Go on with the parser.")
    assert "app.py" in said(repo.run("prime").out)


@pytest.mark.slow
def test_a_handoff_that_was_undone_does_not_count(repo, memory):
    hook(repo, "first")
    repo.write("app.py", "two")
    repo.commit()
    memory.undo(memory.handoff(state="Wrong.").change)
    assert "app.py" in said(repo.run("prime").out)
