import pytest


def test_nothing_waits_in_a_new_memory(repo, memory):
    memory.init(commit=True)
    assert memory.status().waiting == [] and "Nothing waits" in repo.run("status").out


@pytest.mark.slow
def test_each_thing_that_waits_has_its_command(repo, memory):
    repo.write("a.cfg", "one")
    stale = memory.remember("About a.", sources=["a.cfg"]).id
    memory.learn.propose(
        {"subject": "s", "adjustments": [{"table": "facts", "id": stale, "failures": 1}]}
    )
    (repo.root / "a.cfg").unlink()
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    for n in range(40):
        memory.remember(f"Guess {n}.")
    repo.write("docs/operator/facts/broken.md", "---\ntype: [\n---\n")
    waiting = {topic.name: topic for topic in memory.status().waiting}
    assert {name: topic.total for name, topic in waiting.items()} == {
        "unreadable": 1,
        "queued_runs": 1,
        "pending": 40,
        "likely-wrong": 1,
    }
    assert waiting["likely-wrong"].ids == [stale]
    screen = repo.run("status").out
    assert len(screen.splitlines()) <= 24 and "and 37 more" in screen
    for topic in waiting.values():
        assert f"`{topic.command}`" in screen
        assert "there is no command" not in repo.run(*topic.command.split()[1:]).err


@pytest.mark.slow
def test_the_brief_and_the_tracks_stand_until_one_lands(repo, memory):
    memory.init(tracks=True, commit=True)
    memory.handoff(state="The cart works.", hazards=["Mind the till."], commit=True)
    main = memory.status().branch
    for name in ("refunds", "coupons"):
        repo.git("switch", "-c", name, main)
        memory.handoff(state=f"Started {name}.", commit=True)
    brief, tracks = memory.status().standing
    assert brief.items == ["The cart works."] and "1 hazard" in brief.title
    assert tracks.items == ["coupons (today): Started coupons."]
    repo.git("switch", main)
    repo.git("merge", "refunds")
    assert not memory.status().waiting
    assert [topic.name for topic in memory.status().standing] == ["brief"]
