import random
import time

import pytest

from passdown import ConflictError, InvalidError, NotFoundError, UsageError
from tests.support import BRIEF, Repo


@pytest.fixture
def main(tmp_path):
    repo = Repo.create(tmp_path / "main")
    repo.git("checkout", "-qB", "main")
    repo.memory.init(tracks=True)
    repo.memory.handoff(state="Version 1 is out.", next=["Plan 2."], hazards=["Never log tokens."])
    repo.git("config", "--remove-section", "merge.passdown")
    repo.commit()
    return repo


def worktree(main, branch, start="main"):
    root = main.root.parent / f"tree-{len(list(main.root.parent.iterdir()))}"
    main.git("worktree", "add", "-q", "-b", branch, str(root), start)
    return Repo(root)


def hand_off(repo, run=None, **given):
    repo.wait(minutes=1)
    done = repo.open(run=run).handoff(**given)
    repo.commit()
    return done


def squash(main, branch):
    main.git("merge", "--squash", branch)
    main.commit()


def in_force(repo):
    return {h.text for h in repo.memory.track.hazards() if h.origin != "worktree"}


@pytest.mark.slow
def test_a_branch_hands_off_to_one_new_file_and_carries_over(main):
    main.git("checkout", "-qb", "feature/login")
    first = hand_off(main, state="Form done.", next=["Add logout."], hazards=["Keep the salt."])
    second = hand_off(main, state="Logout done.", expect=first.id)
    assert (second.paths, second.supersedes) == ([second.path], first.id)
    assert second.track == "feature/login"
    text = main.memory.prime().text
    for line in ("Logout done.", "Add logout.", "Keep the salt.", "Never log tokens.", "Plan 2."):
        assert text.count(line) == 1
    assert "Form done." not in text
    assert main.memory.show("brief").id == second.id
    assert [hit.id for hit in main.memory.search("salt")] == [second.id]
    assert main.problems(since="main") == []
    quotes = [quote for added in main.memory.review("main").added for quote in added.quotes]
    assert {"label": "adds the hazard", "text": "Keep the salt."} in quotes
    with pytest.raises(ConflictError):
        main.memory.handoff(expect=first.id)
    with pytest.raises(InvalidError, match="track's brief"):
        main.memory.edit("brief", section="State", text="Rewritten.")


@pytest.mark.slow
def test_eight_worktrees_land_in_any_way_and_order_without_a_conflict(main):
    trees = {f"work/{n}": worktree(main, f"work/{n}") for n in range(8)}
    wanted = {"Never log tokens."}
    for name, tree in trees.items():
        for turn in range(3):
            tree.memory.note(f"Turn {turn}.")
            hand_off(tree, state=f"Turn {turn}.", hazards=[f"Mind {name} at {turn}."])
            wanted.add(f"Mind {name} at {turn}.")
    for n, name in enumerate(random.Random(18).sample(sorted(trees), 8)):
        if n % 3 == 0:
            squash(main, name)
            continue
        if n % 3 == 1:
            trees[name].git("rebase", "main")
        main.git("merge", "--no-edit", name)
    assert main.problems() == []
    assert in_force(main) == wanted
    text = main.memory.prime().text
    assert all(text.count(hazard) == 1 for hazard in wanted)
    assert "Other tracks" not in text and main.memory.track.list() == []
    assert [track.landed for track in main.memory.track.list(all=True)] == [True] * 8


@pytest.mark.slow
def test_a_branch_goes_on_after_a_squash_while_main_closes_its_track(main):
    tree = worktree(main, "pay")
    tree.memory.note("Before.")
    hand_off(tree, next=["Add refunds."], hazards=["Old.", "Outdated."])
    squash(main, "pay")
    closed = main.memory.track.close("pay")
    main.commit()
    assert (closed.left, closed.paths) == (["Add refunds."], [closed.path])
    assert main.memory.track.list() == []
    assert "[pay] Old." in main.memory.prime().text
    tree.memory.note("After.")
    hand_off(tree, hazards=["New."], drop_hazards=["Outdated."])
    squash(main, "pay")
    assert in_force(main) == {"Never log tokens.", "Old.", "New."}
    assert [track.status for track in main.memory.track.list(all=True)] == ["open"]
    assert main.problems() == []


@pytest.mark.slow
def test_a_name_used_again_in_two_clones_keeps_every_hazard(main):
    hand_off(main, track="fix", state="First use.", hazards=["One."])
    main.memory.track.close("fix")
    main.commit()
    for n, tree in enumerate([worktree(main, "a"), worktree(main, "b")]):
        tree.wait(hours=n + 1)
        hand_off(tree, track="fix", next=[f"Step {n}."], hazards=[f"From {n}."])
        assert "First use." not in tree.memory.prime(track="fix").text
    squash(main, "a"), squash(main, "b")
    text = main.memory.prime(track="fix").text
    assert all(text.count(s) == 1 for s in ("One.", "From 0.", "From 1.", "Step 0.", "Step 1."))
    assert main.problems() == []
    done = hand_off(main, track="fix")
    assert all(s in main.read(done.path) for s in ("One.", "From 0.", "From 1."))


@pytest.mark.slow
def test_names_that_look_alike_and_stacked_branches_are_tracks_of_their_own(main):
    for name in ("a/b", "a-b", "A/B", "../é", "123"):
        hand_off(main, track=name, state=f"Of {name}")
    assert {t.name: t.state for t in main.memory.track.list()} == {
        name: f"Of {name}" for name in ("a/b", "a-b", "A/B", "../é", "123")
    }
    assert not any(track.landed for track in main.memory.track.list())
    lower = worktree(main, "lower")
    hand_off(lower, state="Lower.", hazards=["Low."])
    upper = worktree(main, "upper", "lower")
    assert hand_off(upper, expect=main.memory.brief().brief_id).supersedes is None
    assert "[lower] Low." in upper.memory.prime().text
    hand_off(lower, state="Lower again.")
    squash(main, "lower"), squash(main, "upper")
    with pytest.raises(NotFoundError, match="no track"):
        main.memory.track.close("uper")


@pytest.mark.slow
def test_one_drop_ends_a_hazard_wherever_it_stands_once_it_has_landed(main):
    hand_off(main, track="db", hazards=["Lock the table.", "Never log tokens", "Stay."])
    tree = worktree(main, "one")
    hand_off(tree, run="bad", drop_hazards=["tokens", "Lock"])
    assert in_force(tree) == {"Stay."} and len(in_force(main)) == 3
    quotes = [quote for added in tree.memory.review("main").added for quote in added.quotes]
    assert {"label": "drops the hazard", "text": "Lock the table."} in quotes
    hand_off(main, state="Carried on meanwhile.")
    squash(main, "one")
    assert in_force(main) == {"Stay."}
    hand_off(main, track="db", hazards=["Lock the table."])
    hand_off(main)
    assert in_force(main) == {"Stay.", "Lock the table."} and "tokens" not in main.read(BRIEF)
    main.memory.undo(run="bad")
    assert len(in_force(main)) == 3 and main.problems() == []


def land(main, name, **given):
    main.git("checkout", "-qb", name)
    hand_off(main, **given)
    main.git("checkout", "-q", "main")
    main.git("merge", "-q", name)


def test_search_finds_only_what_still_stands(main):
    main.git("checkout", "-qb", "zoo")
    hand_off(main, next=["Feed the okapi."], hazards=["Avoid zebras.", "Avoid lions."])
    main.git("checkout", "-qb", "tidy")
    hand_off(main, drop_hazards=["zebras", "log tokens"], done=["okapi"])
    for words in ("zebras", "tokens", "okapi"):
        assert main.memory.search(words) == []
        assert words in main.memory.search(words, all=True)[0].snippet
    (hit,) = main.memory.search("zebras lions")
    assert main.read(hit.path).split("\n")[hit.line - 1] == hit.snippet == "- Avoid lions."


def test_the_actions_that_are_left_are_numbered_from_one(main):
    hand_off(main, next=["Plan 2.", "Hire.", "Train.", "Rest."])
    main.git("checkout", "-qb", "staff")
    hand_off(main, done=["Plan 2.", "Train."])
    assert "\n1. Hire.\n2. Rest.\n" in main.memory.prime().text


def test_no_words_finish_nothing(main):
    with pytest.raises(NotFoundError, match=r"no action matches ' '"):
        main.memory.handoff(done=[" "])


def test_a_hazard_is_kept_as_it_is_added_but_not_as_it_is_dropped(main):
    main.git("checkout", "-qb", "login")
    hand_off(main, hazards=["Keep the salt.", "Mind the form."], keep_hazards=["salt"])
    origins = {hazard.text: hazard.origin for hazard in main.memory.track.hazards()}
    assert (origins["Keep the salt."], origins["Mind the form."]) == ("project", "track")
    before = main.files()
    with pytest.raises(UsageError, match="both kept and dropped"):
        main.memory.handoff(keep_hazards=["Mind"], drop_hazards=["the form"])
    assert main.files() == before


@pytest.mark.parametrize("track", ["main", "db"])
def test_the_reply_names_the_guards_of_new_hazards_however_they_were_given(main, track):
    text = "## State\n\nFine.\n\n## Gotchas\n\n- Never run `make clean`.\n"
    done = main.memory.handoff(text=text, hazards=["Never run `npm publish`."], track=track)
    assert done.guarding == ["pauses running `make clean`", "pauses running `npm publish`"]
    assert main.memory.handoff(text=text, track=track).guarding == []


@pytest.mark.slow
def test_a_landed_tracks_work_joins_the_projects_until_a_branch_has_done_it(main):
    land(main, "tax", state="Taxed.", next=["Round the cents.", "Print."], blockers=["No rates."])
    main.wait(days=3)
    hand_off(main, next=["Plan 2.", "Hire."])
    text = main.memory.prime().text
    assert "- Round the cents. (tax, 3 days old)" in text and "- No rates. (tax" in text
    assert "Taxed." not in text
    main.git("checkout", "-qb", "cents")
    with pytest.raises(NotFoundError, match="no action"):
        main.memory.handoff(done=["Fly."])
    assert main.run("handoff", "--done", "cents", "--done", "plan 2", "--done", "rates").code == 0
    main.commit()
    main.git("checkout", "-q", "main")
    assert "Round the cents." in main.memory.prime().text
    squash(main, "cents")
    main.memory.track.close("tax")
    hand_off(main)
    text = main.memory.prime().text
    assert not any(words in text for words in ("the cents", "Plan 2", "No rates"))
    assert "1. Hire.\n- Print. (tax" in text
    hand_off(main, next=["Round the cents."])
    assert "Round the cents." in main.memory.prime().text


@pytest.mark.slow
def test_a_hazard_ages_from_its_landing_and_stays_in_force(main, monkeypatch):
    tree = worktree(main, "slow")
    hand_off(tree, hazards=["Mind the quota.", "Mind the zone."])
    main.wait(days=30)
    monkeypatch.setenv("GIT_COMMITTER_DATE", main.now.isoformat())
    squash(main, "slow")
    main.wait(days=13)
    assert "[slow] Mind the quota." in main.memory.prime().text
    main.wait(days=1)
    land(main, "keeper", keep_hazards=["zone"])
    main.wait(days=20)
    text = main.memory.prime().text
    assert "quota" not in text and "1 older hazard" in text
    assert "## Hazards\n- Never log tokens.\n- Mind the zone." in text
    aged = main.memory.track.hazards()[-1]
    assert (aged.text, aged.age_days, aged.in_prime) == ("Mind the quota.", 64, False)
    assert main.memory.search("quota")


@pytest.mark.slow
def test_pins_and_the_projects_hazards_outlast_a_flood_in_a_subagent_too(main):
    pins = [f"Rule {n}: ask the owner of the service before you change it." for n in range(5)]
    for pin in pins:
        main.open(author="human:ana").remember(pin, pin=True)
    flood = [f"Step {n} must wait until the queue has drained everywhere." for n in range(200)]
    main.memory.handoff(track="busy", hazards=flood)
    event = b'{"session_id": "s", "agent_id": "a"}'
    subagent = main.spawn("prime", "--hook", "claude", "--at", "subagent", stdin=event).out
    for text in (main.memory.prime().text, main.memory.prime(track="busy").text, subagent):
        assert all(words in text for words in (*pins, "Never log tokens."))


@pytest.mark.slow
def test_forty_landings_leave_a_short_prime(main):
    main.open(author="human:ana").remember("Two people read each migration.", pin=True)
    main.memory.remember("Invoices are rounded half to even.")
    assert "half to even" in main.memory.prime(topic="Round the invoices.").text
    actions = {0: "Round the invoices.", 20: "Retire the old host.", 39: "Tell support."}
    for n in range(40):
        land(main, f"fix-{n}", state=f"Fixed {n}.", next=[actions[n]] if n in actions else None)
    primed = main.memory.prime()
    assert primed.bytes < 1500 and "half to even" not in primed.text
    assert all(s in primed.text for s in (*actions.values(), "Plan 2.", "Two people read"))
    assert "Round the invoices. (fix-0, today, passed by 39 landings)" in primed.text
    assert "Tell support. (fix-39, today)" in primed.text


def test_a_fact_and_two_handoffs_are_a_small_diff(main):
    main.git("checkout", "-qb", "small")
    main.memory.remember("The cache is per user.")
    main.commit()
    for state in ("Begun.", "Done."):
        hand_off(main, state=state, next=[f"After {state}"], hazards=[f"Mind it: {state}"])
    changed = main.git("diff", "--numstat", "main").splitlines()
    assert len(changed) == 3 and sum(int(line.split()[0]) for line in changed) <= 45
    assert main.read(hand_off(main, track="line", state="One line.").path).count("\n") <= 11


@pytest.mark.slow
@pytest.mark.parametrize("branch", ["main", "new"])
def test_a_run_replaces_only_the_brief_that_it_has_met(main, branch):
    one, two = main.open(run="one"), main.open(run="two")
    one.prime(), two.prime()
    main.git("checkout", "-qB", branch)
    one.handoff(blockers=["No key."])
    one.handoff(state="Mine again.")
    two.handoff(hazards=["Adding replaces nothing."])
    for run in (one, two):
        with pytest.raises(ConflictError, match="has not read"):
            run.handoff(blockers=["No paper."])
    assert "No key." in two.prime().text
    two.handoff(blockers=["No key.", "No paper."])


@pytest.mark.slow
def test_a_hand_edit_in_another_worktree_shows_even_in_a_file_that_both_have(main):
    tree = worktree(main, "edit")
    path = hand_off(tree, hazards=["First."]).path
    for old, new in (("- First.", "- Second."), ("- Second.", "- Third.")):
        main.memory.prime()
        with (tree.root / path).open("r+") as file:
            text = file.read().replace(old, f"{old}\n{new}")
            file.seek(0), file.write(text)
        assert f"[edit] {new[2:]}" in main.memory.prime().text
        tree.commit()
        main.git("merge", "-q", "edit")
    tree.memory.handoff(hazards=["Fourth."])
    hand_off(main, drop_hazards=["Fourth"])
    assert "Fourth" not in main.memory.prime().text


@pytest.mark.slow
def test_other_worktrees_hazards_show_at_once_and_are_only_read(main):
    tree, stale = worktree(main, "busy"), worktree(main, "stale")
    tree.memory.handoff(hazards=["Port 5432 is shared."])
    hand_off(main, drop_hazards=["tokens"], hazards=["Freeze on Friday."])
    text = main.memory.prime().text
    assert "- [busy] Port 5432 is shared." in text
    assert "tokens" not in text
    assert not (stale.root / ".passdown").exists()
    assert "- [main] Freeze on Friday." in tree.memory.prime().text
    tree.memory.handoff(drop_hazards=["5432"])
    assert "5432" not in main.memory.prime().text


def test_a_detached_head_needs_a_name_but_a_rebase_has_its_branch(main):
    main.git("checkout", "-q", "--detach")
    with pytest.raises(UsageError, match="detached"):
        main.memory.handoff(state="Lost?")
    assert "Version 1" in main.memory.prime().text
    assert hand_off(main, run="nightly").track == "nightly"
    assert hand_off(main, track="main").path == BRIEF
    main.git("checkout", "-qb", "topic")
    main.git("rebase", "--exec", "false", "main", check=False)
    assert main.git("branch", "--show-current") == ""
    assert main.memory.handoff(state="Rebasing.").track == "topic"


@pytest.mark.parametrize("default", ["master", "production"])
def test_the_first_branch_is_the_default_before_any_commit(tmp_path, default):
    repo = Repo.create(tmp_path / "new")
    repo.git("checkout", "-qB", default)
    repo.memory.init(tracks=True)
    assert hand_off(repo).path == BRIEF
    assert repo.memory.init(tracks=True).paths == []
    repo.git("checkout", "-qb", "next")
    assert hand_off(repo).track == "next"


def test_without_the_setting_a_branch_writes_the_projects_brief(main):
    main.write("passdown.toml", "")
    main.git("checkout", "-qb", "topic")
    assert hand_off(main).path == BRIEF


@pytest.mark.slow
def test_undo_takes_a_run_out_of_a_track(main):
    main.git("checkout", "-qb", "topic")
    before = main.files()
    hand_off(main, run="bad", state="Wrong.", hazards=["False."])
    hand_off(main, run="good", next=["Go on."], hazards=["True."])
    main.memory.undo(run="bad")
    text = main.memory.prime().text
    assert ("Wrong." in text, "False." in text, "True." in text) == (False, False, True)
    assert main.problems(since="HEAD") == []
    main.memory.undo(run="good")
    assert "True." not in main.memory.prime().text and in_force(main) == {"Never log tokens."}
    assert main.files()[BRIEF] == before[BRIEF] and main.problems() == []


def test_a_broken_track_file_hides_no_hazard(main):
    done = hand_off(main, track="db", hazards=["Lock the table."])
    main.replace(done.path, 'track: "db"', 'track: ["db')
    assert "Lock the table." in main.memory.prime().text


@pytest.mark.slow
def test_twenty_tracks_fit_and_what_is_left_out_is_named(main):
    for n in range(20):
        hazards = [f"Hazard {k} of {n}: {'mind the gap, ' * 12}" for k in range(3)]
        main.memory.handoff(track=f"t{n}", state=f"State of {n}.", next=["Go."], hazards=hazards)
    primed = main.memory.prime(track="t3")
    assert primed.bytes <= 9000
    assert all(s in primed.text for s in ("State of 3.", "Hazard 2 of 3", "tokens", "Version 1"))
    assert {"passdown track hazards", "passdown track list"} <= {
        part["command"] for part in primed.omitted
    }
    assert main.run("track", "hazards").out.count("mind the gap,\n") == 60


@pytest.mark.slow
def test_a_warm_prime_starts_no_process_and_loads_no_parser(main):
    tree, other = worktree(main, "one"), worktree(main, "two")
    hand_off(tree, hazards=["Landed."])
    squash(main, "one")
    other.memory.handoff(hazards=["Not committed."])
    time.sleep(0.1)  # a file written within a clock tick of one scan is hashed again by the next
    for repo in (main, tree):
        repo.spawn("prime")
        reply = repo.spawn("prime", env={"PYTHONPROFILEIMPORTTIME": "1"})
        loaded = {line.rpartition("|")[2].strip() for line in reply.err.splitlines()}
        assert "Landed." in reply.out and "Not committed." in reply.out and "sqlite3" in loaded
        assert not loaded & {"subprocess", "yaml", "markdown_it"}


@pytest.mark.slow
def test_setup_and_a_conflict_suggest_tracks_until_they_are_on(main):
    assert "--tracks" not in main.run("setup", "claude").err
    main.write("passdown.toml", "")
    assert "init --tracks" in main.run("setup", "claude").err
    main.commit()
    hand_off(worktree(main, "topic"), state="Theirs.")
    hand_off(main, state="Ours.")
    main.git("merge", "topic", check=False)
    assert "init --tracks" in main.memory.prime().text
    assert "init --tracks" in main.run("resolve").err


@pytest.mark.slow
def test_undo_reaches_through_the_handoff_that_joined_two_clones(main):
    hand_off(main, track="db", hazards=["Base."])
    other = worktree(main, "other")
    hand_off(main, run="bad", track="db", hazards=["False."])
    other.wait(hours=1)
    hand_off(other, track="db", hazards=["True."])
    squash(main, "other")
    main.wait(hours=2)
    hand_off(main, track="db", state="Joined.")
    main.memory.undo(run="bad")
    assert in_force(main) == {"Never log tokens.", "Base.", "True."}
    assert main.problems() == []
