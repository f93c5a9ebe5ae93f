"""The log and undo in a clone that has only git: after a squash merge whose branch is gone."""

import json
import random

import pytest

from passdown import ConflictError, InvalidError
from tests.mixed_writes import SETTINGS, TABLE, WRITES
from tests.support import BRIEF, Repo

RECORDS = "docs/operator/.runs/"


@pytest.fixture
def started(repo):
    repo.memory.init()
    repo.write("passdown.toml", SETTINGS)
    repo.write("trust.json", TABLE)
    repo.commit("Start")
    repo.git("checkout", "-qb", "work")
    return repo


def squashed_clone(repo):
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--squash", "work")
    repo.commit("Squashed")
    repo.git("branch", "-D", "work")
    repo.git("clone", "-q", "--no-local", ".", "../clone")
    clone = Repo(repo.root.parent / "clone")
    clone.now = repo.now
    return clone


def stored(repo):
    return "".join(data.decode() for data in repo.files().values())


def write_everything(repo, run):
    for write in WRITES:
        repo.wait(seconds=20)
        write(repo.open(run=run, author=f"{run}-agent"), f"{run}mark")


def memory_text(repo):
    history = (".runs/", "retractions/", "briefs/")
    kept = (d for p, d in repo.files().items() if not any(folder in p for folder in history))
    return b"".join(kept).decode()


@pytest.mark.slow
@pytest.mark.parametrize("order", [["one", "two", "three"], ["two", "three", "one"]])
def test_each_run_of_one_squashed_commit_is_undone_alone(started, order):
    for run in ("one", "two", "three"):
        write_everything(started, run)
    clone = squashed_clone(started)
    for number, run in enumerate(order, 1):
        base = clone.git("rev-parse", "HEAD")
        done = clone.memory.undo(run=run)
        assert len(done.undone) == len(WRITES) + 1, done.notices
        assert f"{run}mark" not in memory_text(clone)
        for other in order[number:]:
            assert f"Mind {other}mark" in clone.read(BRIEF)
            assert f"Fact {other}mark" in memory_text(clone)
            assert f'"tool": "{other}mark"' in memory_text(clone)
            assert clone.read("docs/operator/progress/2026-05-17-shared.md").count(f"{other}mark")
        assert json.loads(clone.read("trust.json"))["rows"]["shared"] == (13 - number) / 100
        assert clone.memory.check(since=base).errors == 0
        clone.commit("Undo")


def test_a_clone_lists_each_write_once_and_commits_of_no_run(started):
    fact = started.open(run="night", author="ann").remember("Use pnpm.")
    started.memory.note("By nobody's run.")
    started.commit()
    assert [c.source for c in started.memory.log().changes if c.source != "git"] == ["journal"] * 3
    assert "Work" not in [c.summary for c in started.memory.log().changes]
    memory = squashed_clone(started).memory
    [own] = memory.log(run="night").changes
    assert (own.id, own.author, own.paths) == (fact.change, "ann", fact.paths)
    assert (own.source, own.summary) == ("record", f"Added {fact.id}")
    assert "+Use pnpm." in memory.log(own.id).diff
    squash = next(c for c in memory.log().changes if c.summary == "Squashed")
    assert [path.split("/")[2] for path in squash.paths] == ["progress"]
    assert "+By nobody's run." in memory.log(squash.id).diff
    with pytest.raises(ConflictError, match="is a commit"):
        memory.undo(squash.id)


@pytest.mark.slow
def test_a_supersession_and_a_closed_plan_are_put_back_without_their_old_versions(started):
    first, second = started.open(run="first"), started.open(run="second")
    old = first.remember("Deploy on Fridays.")
    plan = first.plan.open("login", outcome="People can log in.")
    before = started.read(old.path), started.read(plan.path)
    new = second.remember("Deploy on Mondays.", supersedes=[old.id])
    second.plan.close("login", summary="Done.")
    clone = squashed_clone(started)
    assert clone.memory.undo(run="second").notices == []
    assert (clone.read(old.path), clone.read(plan.path)) == before
    assert new.path not in clone.files()


def test_a_write_that_later_work_rests_on_is_named_and_left(started):
    first = started.open(run="first")
    plan = first.plan.open("login", outcome="People can log in.")
    fact = first.remember("Use pnpm.")
    started.open(run="second").plan.close("login", summary="Done.")
    clone = squashed_clone(started)
    done = clone.memory.undo(run="first")
    assert done.undone == [fact.change]
    assert f"cannot be undone, because {plan.path} has changed since" in done.notices[0]
    assert "Done." in clone.read(plan.path)


def test_an_undo_is_known_in_the_next_clone(started):
    started.open(run="bad").remember("Use yarn.")
    clone = squashed_clone(started)
    clone.memory.undo(run="bad", commit=True)
    started.git("pull", "-q", str(clone.root), "main")
    assert [c.undone for c in started.memory.log(run="bad").changes] == [True]
    assert started.memory.undo(run="bad").paths == []


@pytest.mark.slow
def test_undoing_an_uncommitted_run_leaves_only_its_brief_in_the_archive(started):
    before = started.files()
    write_everything(started, "brief")
    assert any(path.startswith(RECORDS) for path in started.files())
    done = started.open(run="cleaner").undo(run="brief")
    differing = {path for path, _ in started.files().items() ^ before.items()}
    assert {path.split("/")[2] for path in differing} == {"BRIEF.md", "INDEX.md", "briefs"}
    assert "briefmark" not in memory_text(started)
    assert not (started.root / RECORDS).exists()
    started.memory.undo(done.change)
    assert sum(path.startswith(RECORDS) for path in started.files()) == len(WRITES) + 1


@pytest.mark.slow
def test_a_record_holds_no_text_and_a_purge_takes_its_ids_out(started):
    memory = started.open(run="night")
    memory.note("The walrus sleeps.")
    memory.handoff(state="The walrus wakes.", hazards=["Never feed the walrus."])
    old = memory.remember("Zebra is the code word.")
    memory.remember("There is no code word.", supersedes=[old.id])
    records = [data for path, data in started.files().items() if path.startswith(RECORDS)]
    assert len(records) == 4
    assert b"walrus" not in b"".join(records)
    memory.forget(old.id, purge=True)
    assert "zebra" not in (stored(started) + "".join(started.files())).lower()
    assert "zebra" not in repr(squashed_clone(started).memory.log(run="night")).lower()


def test_commit_takes_the_record_unless_git_ignores_it(started):
    written = started.open(run="night").remember("Use pnpm.", commit=True)
    assert written.paths == [written.path]
    assert started.git("status", "--porcelain") == ""
    assert RECORDS in started.git("show", "--name-only")
    started.write(".git/info/exclude", ".runs\n")
    assert started.open(run="night").remember("Use uv.", commit=True).commit


@pytest.mark.slow
def test_a_damaged_record_is_named_and_one_cannot_reach_other_files(started):
    memory = started.open(run="night")
    first, _, last = (memory.remember(f"Use {tool}.") for tool in ("pnpm", "uv", "just"))
    started.write("main.py", started.read(first.path))
    one, two, _ = sorted(path for path in started.files() if path.startswith(RECORDS))
    started.replace(one, first.path, "main.py")
    started.write(two, '{"files": [')
    clone = squashed_clone(started)
    done = clone.memory.undo(run="night")
    assert done.undone == [last.change] and (clone.root / "main.py").exists()
    assert "main.py is not memory" in done.notices[0]
    with pytest.raises(ConflictError, match="its record is damaged"):
        clone.memory.undo(run="night")


def test_a_brief_that_was_edited_since_is_not_deleted(started):
    started.open(run="night").handoff(state="Half done.")
    started.replace(BRIEF, "Half done.", "Half done. A person adds: mind the cache.")
    with pytest.raises(ConflictError, match=f"{BRIEF} has changed since"):
        squashed_clone(started).memory.undo(run="night")


@pytest.mark.slow
def test_any_run_of_eight_landed_worktrees_is_undone_alone(repo):
    repo.memory.init(tracks=True)
    repo.git("config", "--remove-section", "merge.passdown")
    start, chance, trees = repo.commit(), random.Random(4), {}
    for number in range(8):
        root = repo.root.parent / f"tree-{number}"
        repo.git("worktree", "add", "-q", "-b", f"work-{number}", str(root), start)
        trees[f"work-{number}"] = tree = Repo(root)
        for turn in "abc":
            tree.wait(minutes=1)
            mark = f"{number}{turn}"
            tree.open(run=mark).handoff(state=f"At {mark}.", hazards=[f"Mind {mark}."], commit=True)
    ways = chance.sample(["squash", "merge", "rebase"] * 3, 8)
    for branch, way in zip(chance.sample(sorted(trees), 8), ways, strict=True):
        if way == "rebase":
            trees[branch].git("rebase", "main")
        repo.git("merge", "--squash" if way == "squash" else "--no-edit", branch)
        repo.commit()
        repo.git("worktree", "remove", "--force", str(trees[branch].root))
        repo.git("branch", "-D", branch)
    repo.git("clone", "-q", "--no-local", ".", "../clone")
    clone, marks = Repo(repo.root.parent / "clone"), [f"{n}{t}" for n in range(8) for t in "abc"]
    assert clone.problems() == []
    whole = clone.files()
    for mark in marks:
        assert clone.memory.undo(run=mark).notices == []
        assert {h.text for h in clone.memory.track.hazards()} == {
            f"Mind {other}." for other in marks if other != mark
        }
        assert whole.items() < clone.files().items()
        states = {track.name: track.state for track in clone.memory.track.list()}
        assert states[f"work-{mark[0]}"] == f"At {mark[0]}{'b' if mark[1] == 'c' else 'c'}."
        assert clone.problems(since="HEAD") == []
        clone.git("reset", "-q", "--hard")
        clone.git("clean", "-qfdx")


def test_a_purge_scrubs_the_record_of_a_fact_that_is_gone_already(started):
    fact = started.open(run="night").remember("Zebra is the code word.")
    clone = squashed_clone(started)
    (clone.root / fact.path).unlink()
    clone.memory.forget(fact.id, purge=True)
    assert "zebra" not in stored(clone).lower()


@pytest.mark.slow
def test_sections_and_fields_are_taken_back_one_by_one(started):
    plan = started.memory.plan.open("login", outcome="People can log in.")
    started.commit()
    started.git("branch", "-f", "main")
    started.open(run="first").edit(plan.id, section="Outcome", text="Nobody can log in.")
    started.open(run="first").edit(plan.id, set={"scope_ref": "wrong"})
    started.open(run="second").edit(plan.id, section="Open questions", text="Which hash?")
    clone = squashed_clone(started)
    assert clone.memory.undo(run="first").notices == []
    shown = clone.memory.show(plan.id)
    assert shown.fields["scope_ref"] == "login"
    assert "People can" in shown.text and "Which hash?" in shown.text and "Nobody" not in shown.text


@pytest.mark.slow
def test_one_runs_rule_goes_and_anothers_stays(started):
    started.write("passdown.toml", f'[learn]\nrules = "rules.md"\n{SETTINGS}')
    started.write("rules.md", "# Rules\n\n## Soups\n\n- Taste it.\n")
    for run in ("one", "two", "three"):
        rule = {"section": "Soups", "under": "Hard No", "text": f"No {run}.", "source": "Cook"}
        rule["feedback"] = "The chef said so."
        learn = started.open(run=run).learn
        proposed = learn.propose(
            {"subject": run, "overview": run, "adjustments": [], "rules": [rule]}
        )
        learn.apply(proposed.id, report="compliance_pass: true")
    clone = squashed_clone(started)
    clone.memory.undo(run="one")
    lines = [line.partition(" (")[0] for line in clone.read("rules.md").splitlines()[4:]]
    assert lines == ["- Taste it.", "- Hard No:", "  - No two.", "  - No three."]
    assert clone.memory.check(since="HEAD").errors == 0


def test_an_approval_is_taken_back_and_the_fact_waits_again(started):
    started.write("passdown.toml", "[facts]\napproval = true\n")
    fact = started.open(run="agent").remember("Use pnpm.")
    started.commit()
    started.git("branch", "-f", "main")
    started.open(run="sitting").approve(fact.id, by="human:ana")
    memory = squashed_clone(started).open(author="human:ana")
    assert memory.undo(run="sitting").notices == []
    assert memory.show(fact.id).labels == ["pending"]


@pytest.mark.slow
def test_a_killed_write_leaves_its_record_and_its_fact_or_neither(repo):
    program = "import passdown; passdown.Memory.open(run='night').remember('Use pnpm.')"
    for step in (*range(4, 16, 2), 999):
        trial = Repo.create(repo.root.with_name(str(step)))
        trial.interrupted(program, step)
        facts = len(trial.memory.list().records)
        assert facts == sum(path.startswith(RECORDS) for path in trial.files())
    assert facts == 1


@pytest.mark.slow
def test_a_clone_knows_who_repeated_a_fact_and_who_was_an_agent(started):
    fact = started.open(run="first", agent=True).remember("Logs rotate daily.")
    started.open(run="second").remember("Logs rotate daily.")
    clone = squashed_clone(started)
    agent = clone.open(run="third", agent=True)
    with pytest.raises(ConflictError, match="second said the same"):
        agent.undo(run="first")
    with pytest.raises(InvalidError, match="needs a person"):
        agent.undo(run="second")
    clone.memory.undo(run="second", commit=True)
    assert fact.path in clone.files()
    assert agent.undo(run="first").undone == [fact.change]
