import pytest

from tests.support import Repo


@pytest.fixture(autouse=True)
def started(memory):
    memory.init(commit=True)


def work(repo, branch, start="main", **given):
    repo.git("switch", "-qC", branch, start)
    repo.wait(minutes=1)
    done = repo.memory.handoff(commit=True, **given)
    repo.git("switch", "-q", "main")
    return done


def rows(repo):
    return {t.name: (t.branch, t.state, t.hazards) for t in repo.memory.track.list()}


def test_a_local_branch_shows_its_latest_state_age_and_hazards(repo, memory):
    work(repo, "fix/tax", state="Begun.", hazards=["Round last.", "Old worry."])
    work(repo, "fix/tax", "fix/tax", state="Half done.", drop_hazards=["Old worry"])
    repo.git("branch", "no-brief")
    repo.wait(days=3)
    assert rows(repo) == {"fix/tax": ("fix/tax", "Half done.", 1)}
    assert memory.track.list()[0].age_days == 3
    shown = repo.run("track", "list").out
    assert "Round last." in shown and "unmerged" in shown and "Old worry" not in shown
    assert "Round last" not in memory.prime().text


@pytest.mark.slow
def test_a_fetched_branch_shows_once_and_until_it_lands(repo, tmp_path):
    work(repo, "tax", state="Begun.")
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert rows(clone) == {"tax": ("origin/tax", "Begun.", 0)}
    clone.git("branch", "tax", "origin/tax")
    assert rows(clone) == {"tax": ("tax", "Begun.", 0)}
    work(repo, "tax", "tax", state="Done.")
    clone.git("fetch", "-q")
    clone.git("switch", "-q", "tax")
    assert rows(clone) == {"tax": ("origin/tax", "Done.", 0)}
    clone.git("switch", "-q", "main")
    repo.git("merge", "--squash", "tax")
    repo.commit()
    clone.git("fetch", "-q")
    assert rows(repo) == rows(clone) == {}


def test_a_damaged_brief_hides_no_other_branch(repo):
    work(repo, "sound", state="Fine.")
    done = work(repo, "broken", state="Lost.")
    repo.git("switch", "-q", "broken")
    repo.write(done.path, b"---\ntrack: [\xff\0")
    repo.commit()
    repo.git("switch", "-q", "main")
    assert rows(repo)["sound"] == ("sound", "Fine.", 0)


@pytest.mark.slow
def test_more_branches_take_no_more_processes(repo, tmp_path, monkeypatch):
    counts = []
    for names in ("a", "bcdef"):
        for name in names:
            work(repo, name, state=name)
        rows(repo)
        with monkeypatch.context() as patch:
            patch.setenv("GIT_TRACE", str(trace := tmp_path / names))
            listed = rows(repo)
        counts.append(trace.read_text().count("built-in: git"))
    assert len(listed) == 6 and 0 < counts[0] == counts[1]
