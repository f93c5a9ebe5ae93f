import pytest

from tests.support import BRIEF, with_id


@pytest.fixture(autouse=True)
def start(repo, memory):
    memory.handoff(slug="start", commit=True)


def merge(repo, *arguments):
    repo.git("merge", *arguments, check=False)
    repo.finish_merge()


@pytest.mark.slow
@pytest.mark.parametrize("into", ["main", "side"])
@pytest.mark.parametrize("slug", [None, "eod"])
def test_a_brief_gives_way_to_its_descendant_whatever_the_clocks_say(repo, memory, into, slug):
    repo.git("checkout", "-qb", "side")
    repo.wait(days=30)
    memory.handoff(state="Early.", slug=slug, commit=True)
    repo.git("checkout", "-q", "main")
    merge(repo, "--squash", "side")
    repo.wait(days=-30)
    memory.handoff(state="Middle.")
    last = memory.handoff(state="Last.")
    repo.commit()
    repo.git("checkout", "-q", "side")
    repo.replace(BRIEF, "do-not\n\nNone.", "do-not\n\n- Added by hand.")
    repo.commit()
    repo.git("checkout", "-q", into)
    merge(repo, "side" if into == "main" else "main")
    assert memory.brief().brief_id == last.id and "Added by hand." in memory.prime().text
    assert repo.problems() == []


@pytest.mark.slow
def test_branches_that_use_the_same_slugs_end_with_distinct_ids(repo, memory):
    for name in "cab":
        repo.git("checkout", "-qb", name, "main")
        for slug in ("noon", "eod"):
            memory.handoff(text=slug and with_id(slug), hazards=[f"{name} at {slug}."], commit=True)
    repo.git("checkout", "-q", "main")
    for name in "cab":
        merge(repo, name)
        assert memory.check(since="HEAD^").passed
    assert repo.problems() == [] and len(memory.brief_history()) == 7
    memory.handoff()
    assert all(
        f"{name} at {slug}." in repo.read(BRIEF) for name in "abc" for slug in ("noon", "eod")
    )


@pytest.mark.slow
@pytest.mark.parametrize("slug", [None, "eod"])
@pytest.mark.parametrize("then", ["resolve", "handoff"])
def test_the_brief_that_rerere_leaves_out_comes_back(repo, memory, slug, then):
    for key in ("enabled", "autoUpdate"):
        repo.git("config", f"rerere.{key}", "true")
    repo.git("branch", "side")
    for name in ("side", "main"):
        repo.git("checkout", "-q", name)
        repo.wait(minutes=1)
        memory.handoff(text=slug and with_id(slug), hazards=[f"From {name}."], commit=True)
    merge(repo, "side")
    repo.git("reset", "-q", "--hard", "HEAD^")
    repo.git("merge", "side", check=False)
    repo.commit()
    assert "is missing, and its hazards with it" in memory.prime().text
    getattr(memory, then)()
    assert all(f"From {name}." in memory.prime().text for name in ("side", "main"))
    assert repo.problems() == []


def test_a_brief_that_names_a_renamed_one_makes_no_circle(repo, memory):
    memory.handoff(text=with_id("eod"))
    renamed = memory.handoff(slug="middle").archive
    repo.replace(renamed, '_eod"', '_eod-3fa2c1"')
    memory.handoff(text=with_id("last"))
    repo.replace(BRIEF, '_last"', '_eod"')
    assert repo.problems() == []


def test_the_id_of_a_brief_that_is_named_but_gone_is_not_used_again(repo, memory):
    gone = memory.handoff(text=with_id("eod"))
    (repo.root / memory.handoff().archive).unlink()
    assert memory.handoff(text=with_id("eod")).id != gone.id


@pytest.mark.slow
def test_a_picked_brief_follows_an_ancestor_whose_archive_was_not_picked(repo, memory):
    repo.git("checkout", "-qb", "side")
    repo.wait(days=-2)
    memory.handoff(slug="one", commit=True)
    last = memory.handoff(slug="two", commit=True)
    repo.git("checkout", "-q", "main")
    repo.git("cherry-pick", "side", check=False)
    repo.finish_merge()
    assert memory.brief().brief_id == last.id and repo.problems() == []


def test_a_current_brief_whose_archive_arrives_goes_on_under_a_new_id(repo, memory):
    first = memory.handoff(text=with_id("eod"), hazards=["Mind the gap."], commit=True)
    repo.git("checkout", "-qb", "side")
    archived = memory.handoff(commit=True).archive
    repo.git("checkout", "-q", "main")
    repo.git("checkout", "side", "--", archived)
    memory.resolve()
    assert memory.brief().supersedes == first.id != memory.brief().brief_id
    assert "Mind the gap." in memory.prime().text and repo.problems() == []


def test_briefs_that_merged_each_other_are_no_circle(repo, memory):
    one = memory.handoff(slug="one")
    two = memory.handoff(slug="two")
    repo.replace(two.archive, "status:", f'merges: ["{two.id}"]\nstatus:')
    assert repo.problems() == []
    repo.replace(one.archive, "supersedes: null", f'supersedes: "{two.id}"')
    assert repo.problems() == [("error", "cycle")]


@pytest.mark.slow
def test_the_successor_of_a_namesake_does_not_stand_in_for_a_hazard(repo, memory):
    repo.git("branch", "side")
    memory.handoff(text=with_id("eod"), hazards=["From main."], commit=True)
    repo.git("checkout", "-q", "side")
    memory.handoff(text=with_id("eod"), hazards=["From side."], commit=True)
    for slug in ("late", "later"):
        repo.wait(minutes=5)
        memory.handoff(text=slug and with_id(slug), commit=True)
    repo.git("rebase", "main", check=False)
    repo.finish_merge()
    assert all(f"From {name}." in memory.prime().text for name in ("main", "side"))
    assert repo.problems() == []


def test_one_slug_gives_two_branches_two_ids(memory):
    ids = {memory.handoff(slug="eod", dry_run=True).id for _ in range(5)}
    assert len(ids) > 1 and all(id.endswith("_eod") for id in ids)


@pytest.mark.slow
@pytest.mark.parametrize("later", ["main", "side"])
def test_hazards_merge_three_ways(repo, memory, later):
    memory.handoff(hazards=["Lifted here.", "Lifted there.", "Said again.", "Stays."], commit=True)
    repo.git("branch", "side")
    turns = {
        "main": {"drop_hazards": ["here", "again"], "hazards": ["New here."]},
        "side": {"drop_hazards": ["there"], "hazards": ["Said again."]},
    }
    for name in sorted(turns, key=lambda name: name == later):
        repo.git("checkout", "-q", name)
        repo.wait(minutes=1)
        memory.handoff(**turns[name], commit=True)
    merge(repo, "main" if later == "side" else "side")
    for _ in range(2):
        assert {h.text for h in memory.track.hazards()} == {"Said again.", "Stays.", "New here."}
        memory.handoff()
    assert "Lifted" not in repo.read(BRIEF)
