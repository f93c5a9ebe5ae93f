import os
import subprocess

import pytest

from passdown import ConflictError, InvalidError, NotFoundError, UsageError
from tests.support import BRIEF, Repo

PLAN = "docs/operator/plans/p.md"


@pytest.fixture(params=["driver", "no driver", "diff3"])
def base(request, repo, memory):
    repo.write("passdown.toml", "tracks = false\n")
    memory.init()
    memory.handoff(slug="base", hazards=["Shared hazard."])
    memory.plan.open("p", outcome="x")
    memory.edit("plan_p", set={"tags": ["a", "b"], "odd": "1.10"})
    memory.note("Shared.", slug="day")
    repo.commit()
    if request.param != "driver":
        repo.git("config", "--remove-section", "merge.passdown")
    if request.param == "diff3":
        repo.git("config", "merge.conflictstyle", "diff3")
    return request.param


def diverge(repo, theirs, ours, how="merge"):
    """Do one thing on a branch and a later one on main, then bring the branch in."""
    repo.git("checkout", "-qb", "side")
    for work, then in ((theirs, "main"), (ours, "main")):
        repo.wait(minutes=1)
        work(repo.memory)
        repo.commit()
        repo.git("checkout", "-q", then)
    repo.git(how, "side", check=False)


def unmerged(repo):
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


def test_new_records_merge_under_plain_git(repo, tmp_path):
    repo.memory.handoff(commit=True)
    clones = [Repo(tmp_path / name) for name in "ab"]
    for clone in clones:
        repo.git("clone", "-q", ".", str(clone.root))
        clone.memory.remember("The same words.")
        clone.memory.note("The same words.")
        clone.memory.plan.open(clone.root.name, outcome="x")
        clone.commit()
    clones[0].git("pull", "-q", "--no-rebase", "--no-edit", str(clones[1].root), "main")
    assert len({record.id for record in clones[0].memory.list().records}) == 7
    assert clones[0].problems() == []


@pytest.mark.slow
@pytest.mark.parametrize("how", ["merge", "rebase", "cherry-pick"])
def test_fields_lists_and_entries_merge(repo, memory, base, how):
    def theirs(memory):
        memory.edit("plan_p", set={"tags": ["b"]})
        memory.plan.start("p")
        memory.note("Earlier.", slug="day")

    def ours(memory):
        memory.edit("plan_p", set={"tags": ["a", "b", "c"]})
        memory.plan.close("p", summary="Done.")
        memory.note("Later.", slug="day")

    diverge(repo, theirs, ours, how)
    assert bool(unmerged(repo)) == (base != "driver")
    memory.resolve()
    plan = memory.show("plan_p").fields
    assert (plan["tags"], plan["odd"], plan["state"]) == (["b", "c"], "1.10", "closed")
    assert memory.show("note_2026-05-17_day").text.endswith(
        "### 09:30\n\nShared.\n\n### 09:31\n\nEarlier.\n\n### 09:32\n\nLater.\n"
    )
    assert unmerged(repo) == [] and repo.problems(since="HEAD") == []


@pytest.mark.slow
def test_a_true_conflict_keeps_both_until_a_flag_settles_it(repo, memory, base):
    def work(value):
        def write(memory):
            memory.edit("plan_p", set={"owner": value, value: 1})
            repo.write("app.py", value)

        return write

    diverge(repo, work("ana"), work("bo"))
    reply = repo.run("resolve", "--json")
    assert reply.code == 4 and "`owner`" in reply.error["problems"][0]["message"]
    assert 'owner: "ana"' in repo.read(PLAN) and 'owner: "bo"' in repo.read(PLAN)
    assert ("error", "conflict") in repo.problems() and "conflict markers" in memory.prime().text
    code = repo.read("app.py")
    assert repo.run("resolve", "--theirs", PLAN, "--json").data["left"] == ["app.py"]
    fields = memory.show("plan_p").fields
    assert (fields["owner"], fields["ana"], fields["bo"]) == ("ana", 1, 1)
    assert unmerged(repo) == ["app.py"] and repo.read("app.py") == code


@pytest.mark.slow
def test_a_file_settled_by_hand_is_taken_as_it_is(repo, memory, base):
    before = repo.read(PLAN)
    diverge(
        repo, lambda m: m.edit(PLAN, set={"odd": "a"}), lambda m: m.edit(PLAN, set={"odd": "b"})
    )
    repo.write(PLAN, before.replace("1.10", "both"))
    memory.resolve()
    assert memory.show("plan_p").fields["odd"] == "both" and unmerged(repo) == []


@pytest.mark.slow
@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_of_two_handoffs_the_later_is_current(repo, memory, base, how):
    diverge(
        repo,
        lambda m: m.handoff(state="Theirs.", next=["Their step."], hazards=["Their hazard."]),
        lambda m: m.handoff(state="Ours.", hazards=["Our hazard."]),
        how,
    )
    memory.resolve()
    current, other = memory.brief_history()[:2]
    assert current.merges == [other.id] and "Theirs." in repo.read(other.path)
    assert "Ours." in repo.read(BRIEF) and current.id in repo.read("docs/operator/INDEX.md")
    assert all(
        words in memory.prime().text for words in ("Their step.", "Their hazard.", "Our hazard.")
    )
    assert unmerged(repo) == [] and repo.git("diff") == "" and repo.problems(since="HEAD") == []
    behind, *more = memory.handoff().notices
    assert behind == f"These blockers and next actions stay behind in {other.path}: Their step."
    assert ["--abort" in notice for notice in more] == ([True] if how == "rebase" else [])
    assert "Their hazard." in repo.read(BRIEF) and "Their step." not in memory.prime().text


@pytest.mark.slow
@pytest.mark.parametrize("theirs", ["same slug", "edited in place"])
def test_a_rival_with_a_taken_id_is_kept_too(repo, memory, base, theirs):
    def their_work(memory):
        if theirs == "same slug":
            memory.handoff(slug="s", hazards=["Their hazard."])
        else:
            repo.replace(BRIEF, "- Shared hazard.", "- Shared hazard.\n- Their hazard.")

    diverge(repo, their_work, lambda m: m.handoff(slug="s", hazards=["Our hazard."]))
    memory.resolve()
    assert all(words in memory.prime().text for words in ("Their hazard.", "Our hazard."))
    assert repo.problems() == []


@pytest.mark.slow
def test_markers_that_were_committed_are_resolved_too(repo, memory, base):
    repo.write(".git/info/attributes", "* merge=text\n")
    diverge(repo, lambda m: m.note("One.", slug="day"), lambda m: m.note("Two.", slug="day"))
    repo.commit()
    with pytest.raises(InvalidError, match="conflict markers"):
        memory.note("This would be lost.", slug="day")
    memory.resolve(commit=True)
    assert memory.show("note_2026-05-17_day").text.endswith("One.\n\n### 09:32\n\nTwo.\n")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.slow
def test_a_deletion_against_a_change_needs_a_choice(repo, memory, base):
    fact = memory.remember("A fact.", commit=True)
    diverge(repo, lambda m: m.forget(fact.id, purge=True), lambda m: m.edit(fact.id, text="New."))
    with pytest.raises(ConflictError):
        memory.resolve()
    memory.resolve(prefer="theirs")
    assert fact.path not in repo.files() and unmerged(repo) == []


def test_a_missing_program_falls_back_to_gits_text_merge(repo, memory):
    memory.init()
    memory.note("Shared.", slug="day")
    repo.commit()
    diverge(
        repo, lambda m: m.note("One.", slug="day"), lambda m: m.note("Two.", slug="day"), "diff"
    )
    path = os.pathsep.join(["/usr/bin", "/bin"])
    merge = subprocess.run(["git", "merge", "side"], cwd=repo.root, env=os.environ | {"PATH": path})
    text = repo.read("docs/operator/progress/2026-05-17-day.md")
    assert merge.returncode == 1 and all(words in text for words in ("<<<<<<<", "One.", "Two."))


def handoffs(name, count, slug=None):
    def write(memory):
        for n in range(count):
            memory.handoff(
                slug=slug, blockers=[f"{name} blocker {n}"], hazards=[f"{name}{n}!"], commit=True
            )

    return write


@pytest.mark.slow
@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize(("theirs", "ours"), [(2, 1), (3, 2), (1, 3)])
@pytest.mark.parametrize("slug", ["eod", None])
def test_several_handoffs_a_side_lose_no_hazard(repo, memory, base, how, theirs, ours, slug):
    diverge(repo, handoffs("T", theirs, slug), handoffs("O", ours, slug), how)
    repo.finish_merge()
    primed = memory.prime().text
    for name, count in (("T", theirs), ("O", ours)):
        assert all(f"{name}{n}!" in primed for n in range(count))
        assert [n for n in range(count) if f"{name} blocker {n}" in primed] == [count - 1]
    assert memory.check(since="side").passed and memory.check(since="ORIG_HEAD").passed
    assert repo.problems() == []


@pytest.mark.slow
def test_a_brief_renamed_by_a_rebase_still_gives_way_to_its_successor(
    repo, memory, base, monkeypatch
):
    def at(second, write):
        return lambda m: (monkeypatch.setenv("GIT_AUTHOR_DATE", f"@{second} +0000"), write(m))

    theirs, ours = handoffs("T", 3, "eod"), handoffs("O", 2, "eod")
    diverge(repo, at(1_900_000_000, theirs), at(1_900_000_001, ours), "rebase")
    repo.finish_merge()
    primed = memory.prime().text
    assert "## Blockers\n- O blocker 1\n" in primed and "O blocker 0" not in primed
    assert all(hazard in primed for hazard in ("T0!", "T1!", "T2!", "O0!", "O1!"))
    assert repo.problems() == []


@pytest.mark.slow
def test_a_brief_that_both_sides_know_stays_merged(repo, memory, base):
    for name in ("a", "b"):
        repo.git("branch", name)
    for name in ("a", "b", "main"):
        repo.git("checkout", "-q", name)
        repo.wait(minutes=1)
        handoffs(name, 1)(memory)
    for into, other in (("main", "b"), ("b", "a"), ("main", "b")):
        repo.git("checkout", "-q", into)
        repo.git("merge", other, check=False)
        repo.finish_merge()
    assert len(memory.brief_history()[0].merges) == 2
    memory.handoff()
    assert all(f"{name}0!" in repo.read(BRIEF) for name in ("a", "b", "main"))


@pytest.mark.slow
def test_a_cherry_picked_brief_is_archived_once(repo, memory, base):
    diverge(repo, handoffs("T", 3), lambda memory: None, "diff")
    for step in (("cherry-pick", "side~2"), ("merge", "side")):
        repo.git(*step, check=False)
        repo.finish_merge()
    assert repo.problems() == [] and "T blocker 2" in repo.read(BRIEF)


@pytest.mark.slow
def test_edits_beside_the_markers_are_kept(repo, memory, base):
    diverge(
        repo, lambda m: m.edit(PLAN, set={"odd": "a"}), lambda m: m.edit(PLAN, set={"odd": "b"})
    )
    repo.write(PLAN, repo.read(PLAN) + "\nBy hand.\n")
    assert repo.run("resolve").code == 4
    memory.resolve(prefer="theirs")
    assert repo.read(PLAN).endswith("By hand.\n") and memory.show(PLAN).fields["odd"] == "a"


@pytest.mark.slow
def test_a_resolved_merge_is_not_undone_into_markers(repo, memory, base):
    diverge(repo, handoffs("T", 1), handoffs("O", 1))
    assert memory.prime().text.count(f"{BRIEF}:") == 2  # its age, and one warning
    repo.finish_merge()
    with pytest.raises(ConflictError, match="conflict back"):
        memory.undo(next(c.id for c in memory.log().changes if c.summary == "Resolve a merge"))


@pytest.mark.slow
def test_no_write_is_committed_or_staged_in_an_unfinished_merge(repo, memory, base):
    diverge(repo, lambda _: repo.write("app.py", "a"), lambda _: repo.write("app.py", "b"))
    before = repo.files()
    with pytest.raises(UsageError, match="unfinished merge"):
        memory.remember("The merge is too hard.", commit=True)
    assert repo.files() == before
    fact = memory.remember("The merge is too hard.")
    repo.git("merge", "--abort")
    assert fact.path in repo.files()


def test_a_path_that_is_not_in_conflict_is_named(repo, memory, base):
    assert memory.resolve([PLAN], prefer="ours").notices[0] == f"Nothing is in conflict at {PLAN}."
    with pytest.raises(NotFoundError, match=r"nowhere\.md"):
        memory.resolve(["nowhere.md"], prefer="ours")


@pytest.mark.slow
def test_what_is_rebuilt_after_a_clean_merge_asks_for_a_commit(repo, memory, base):
    diverge(repo, lambda m: m.plan.open("a", outcome="x"), lambda m: m.plan.open("b", outcome="x"))
    assert memory.resolve().notices == ["No merge is under way, so commit what was staged."]
    assert memory.resolve().notices == []


@pytest.mark.slow
def test_a_record_in_a_conflicted_file_points_to_resolve(repo, memory, base):
    diverge(
        repo, lambda m: m.edit(PLAN, set={"odd": "a"}), lambda m: m.edit(PLAN, set={"odd": "b"})
    )
    assert "passdown resolve" in repo.run("show", "plan_p", "--json").error["hint"]


@pytest.mark.slow
def test_a_source_that_both_sides_verified_counts_once(repo, memory, base):
    repo.write("app.py", "a\n\n\nz\n")
    fact = memory.remember("Use npm.", sources=["app.py"]).id
    repo.commit()

    def verified_after(letter):
        return lambda m: (repo.replace("app.py", letter, letter * 2), m.verify(fact))

    diverge(repo, verified_after("a"), verified_after("z"))
    repo.finish_merge()
    assert "needs a look: app.py changed" in memory.show(fact).labels
    memory.verify(fact)
    assert len(memory.show(fact).fields["sources"]) == 1


@pytest.mark.slow
@pytest.mark.parametrize("prefer", [None, "ours"])
@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_settles_a_deletion_against_a_change(repo, memory, base, order, prefer):
    fact = memory.remember("A fact.", commit=True)
    diverge(
        repo,
        *[lambda m: m.forget(fact.id, purge=True), lambda m: m.edit(fact.id, text="A fact. Yes.")][
            ::order
        ],
    )
    repo.replace(fact.path, "A fact.", "By hand.")
    memory.resolve(prefer=prefer)
    assert "By hand." in repo.read(fact.path) and unmerged(repo) == []


@pytest.mark.slow
def test_a_line_removed_beside_the_markers_stays_removed(repo, memory, base):
    diverge(
        repo, lambda m: m.edit(PLAN, set={"odd": "a"}), lambda m: m.edit(PLAN, set={"odd": "b"})
    )
    repo.replace(PLAN, "## Open questions\n", "")
    assert repo.run("resolve").code == 4
    assert "Open questions" not in repo.read(PLAN)
