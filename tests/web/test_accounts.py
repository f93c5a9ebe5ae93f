"""In a real browser: that Now, Runs and Scores give a whole and true account."""

import re
import shutil
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from passdown.web.site import Site
from passdown.web.static_site import build
from tests.support import BRIEF, FAKE_TOKEN, Repo
from tests.web.reading import Page, broken_links, drawn, names

PASS = "compliance_pass: true"


def clone_of(repo, tmp_path):
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    return Repo(tmp_path / "clone")


def everything(memory, public):
    return str(drawn(memory, public)).lower()


def test_signs_cells_and_lines_reach_each_page(repo, page, serve):
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    texts = [
        ">= 18 is the oldest Node",
        "+ is escaped in paths",
        "# starts a comment",
        "make clean\nmake all",
        "| When | Run |\n|---|---|\n| CI | lint || true |",
        "Codes:\n\n404. missing\n500. broken",
    ]
    facts = [repo.memory.remember(text) for text in [*texts, "``` only on staging\nreset\n```"]]
    root = serve()[0]
    page.goto(root + "review.html")
    shown = [re.sub(r"\+\s+", "+ ", t) for t in page.locator(".case .prose").all_inner_texts()]
    for text in [*texts[:-1], "only on staging\nreset"]:
        assert any(text in re.sub(" +\n", "\n", each) for each in shown), (text, shown)
    for fact, text in zip(facts, texts[:3], strict=False):
        page.goto(f"{root}records/{fact.id}.html")
        expect(page.locator("h1")).to_have_text(text)
        expect(page.locator("article.prose")).to_have_text(text)
    page.goto(f"{root}records/{facts[5].id}.html")
    assert page.locator("article li").evaluate_all("all => all.map(e => e.value)") == [404, 500]


def test_a_hazard_is_shown_as_typed(repo, page, address):
    hazards = ["* must not be allowed", "> truncates the log", "2. is the risky step"]
    assert repo.run("handoff", *(w for each in hazards for w in ("--hazard", each))).code == 0
    page.goto(address("file") + "index.html")
    assert sorted(page.locator(".hazards li").all_inner_texts()) == sorted(hazards)


@pytest.fixture
def branched(repo, tmp_path):
    """On a branch, with a track that is landed, closed, unmerged, and in another worktree."""
    repo.now = datetime.now(UTC)  # as for the server and git, so that the hazards are fresh
    repo.write("passdown.toml", "tracks = true\n")
    repo.memory.handoff(state="Main is green.", hazards=["Keep the lock file."])
    repo.memory.remember("Ship on Tuesdays.", pin=True)
    repo.commit()
    main = repo.git("branch", "--show-current")
    for name in ("landing", "waiting"):
        repo.git("checkout", "-qb", name, main)
        repo.memory.handoff(
            state=f"{name} work.", next=[f"Finish {name}."], hazards=[f"No {name}."]
        )
        repo.commit()
    repo.git("checkout", "-q", main)
    repo.git("merge", "-q", "landing")
    repo.git("worktree", "add", "-qb", "beside", str(tmp_path / "beside"))
    Repo(tmp_path / "beside").memory.handoff(state="Uncommitted zebra.", hazards=["No zebra."])
    repo.git("worktree", "add", "-qb", "calm", str(tmp_path / "calm"))
    Repo(tmp_path / "calm").memory.handoff(state="Nothing risky.")
    repo.git("checkout", "-qb", "mine")
    repo.memory.handoff(track="dropped", state="Gave up.", hazards=["Leave the old queue."])
    repo.memory.track.close("dropped")
    repo.memory.handoff(state="Mine is half done.", next=["Test mine."], blockers=["No key."])
    return repo


def test_now_has_all_that_prime_has_and_every_track(branched, page, serve):
    page.goto(serve()[0])
    brief = page.get_by_label("The brief")
    for text in (
        *("Mine is half done.", "Test mine.", "No key.", "Main is green.", "Keep the lock file."),
        *("Finish landing.", "No landing.", "Leave the old queue.", "No zebra."),
    ):
        expect(brief).to_contain_text(text)
    expect(brief.locator(".state").first).to_contain_text("Mine is half done.")
    for name, marks in {
        "mine": ["here"],
        "waiting": ["not merged", "1 hazard"],
        "beside": ["another worktree", "1 hazard"],
        "calm": ["another worktree"],
        "landing": ["landed", "1 hazard"],
        "dropped": ["closed", "1 hazard"],
    }.items():
        row = page.get_by_label("Tracks").locator(f"li:has(.name:has-text('{name}'))")
        expect(row.locator(".chip")).to_have_text(marks)
    expect(page.get_by_label("Tracks")).to_contain_text("No waiting.")
    page.get_by_text("tells a run as it starts").click()
    assert page.locator(".ask pre").inner_text() == branched.run("prime").out
    brief.locator(".headline a").first.click()
    expect(page.locator("article")).to_contain_text("Mine is half done.")


@pytest.mark.slow
def test_a_static_now_has_only_what_may_be_published(branched):
    branched.replace(BRIEF, "Main is green.", f"Main is green with {FAKE_TOKEN}.")
    published = everything(branched.memory, True)
    assert "mine is half done" in published and "main is green with [redacted]" in published
    assert not re.search(f"zebra|waiting work|nothing risky|{FAKE_TOKEN.lower()}", published)
    branched.write(".gitignore", "tracks/\n")
    published = everything(branched.memory, True)
    assert "keep the lock file" in Page(drawn(branched.memory, True)["index.html"]).text.lower()
    assert not re.search("half done|old queue|no key", published)


@pytest.mark.slow
def test_drawing_now_does_not_count_as_a_runs_reading(repo):
    repo.memory.handoff(state="Fine.")
    fact = repo.memory.remember("Ship on Tuesdays.", pin=True)
    assert "Ship on Tuesdays." in drawn(repo.open(run="night"))["index.html"]
    assert repo.memory.explain_recall(id=fact.id)[0].told == 0


@pytest.mark.parametrize("first", ["run", "person"])
def test_a_persons_change_beside_a_runs_is_listed_under_the_person(
    repo, page, serve, tmp_path, first
):
    path = repo.memory.note("Start.", slug="day", commit=True).path
    bot = repo.open(run="night", author="bot")
    steps = [lambda: bot.note("By the run.", slug="day"), lambda: repo.replace(path, "Start", "Go")]
    for step in steps if first == "run" else steps[::-1]:
        step()
    repo.commit("Reword the note")
    bot.note("Only the run.", slug="day")
    repo.commit("Nothing by hand")
    clone = clone_of(repo, tmp_path)
    for each in (repo, clone):
        log = [(write.author, write.summary) for write in each.memory.log().changes]
        assert ("Test", "Reword the note") in log and "Nothing by hand" not in str(log)
        assert [author for author, _ in log].count("bot") == 2
    page.goto(serve("-C", clone.root)[0] + "writes.html")
    expect(page.locator("#all .panel", has_text="Reword the note")).to_contain_text("Test")
    expect(page.locator("#all .panel", has_text="Run night")).to_contain_text("2 writes by bot")


def test_a_formatters_layout_is_nobodys_change(repo):
    repo.commit("Start")
    bot = repo.open(run="night", author="bot")
    for path in (bot.note("Green.").path, bot.remember("Use pnpm.").path):
        repo.write(path, repo.read(path) + "\n")
    repo.commit()
    shutil.rmtree(repo.root / ".passdown")
    assert [write.author for write in repo.memory.log().changes] == ["bot", "bot"]


def test_a_static_site_has_no_word_of_an_undone_run(repo, page, tmp_path):
    repo.memory.remember("Kept.")
    repo.open(run="bad").remember("Okapi exports skip review.", commit=True)
    repo.memory.undo(run="bad", commit=True)
    assert "okapi" in everything(repo.memory, False)
    build(repo.memory, str(out := tmp_path / "site"))
    files = [path for path in out.rglob("*") if path.is_file()]
    assert [path for path in files if "okapi" in f"{path.name} {path.read_text()}".lower()] == []
    page.goto(f"{out.as_uri()}/search.html?q=okapi&all=on")
    expect(page.locator("#tally")).to_have_text("0 results")


@pytest.mark.slow
@pytest.mark.parametrize("track", [{}, {"track": "pay"}])
def test_an_undone_handoff_is_marked_and_not_published(repo, track):
    repo.memory.handoff(state="Fine.", commit=True, **track)
    bad = repo.open(run="bad").handoff(state="Okapi.", hazards=["Okapi!"], commit=True, **track)
    repo.memory.undo(run="bad", commit=True)
    assert "okapi" not in everything(repo.memory, True)
    assert broken_links(drawn(repo.memory, True)) == []
    served = Site(repo.memory, False).snapshot
    assert [item.record.id for item in served.items if "undone" in item.labels] == [bad.id]


@pytest.mark.parametrize("run", ["", "night"])
def test_a_purged_write_is_listed_once_and_without_its_text(repo, page, serve, tmp_path, run):
    repo.memory.note("Start.", commit=True)
    fact = repo.open(run=run, author="bot").remember("Ana lives on Okapi Road.")
    repo.commit("Note that Ana lives on Okapi Road")
    purger = clone_of(repo, tmp_path)
    purger.memory.forget(fact.id, purge=True)
    purger.commit("Tidy")
    repo.git("pull", "-q", str(purger.root), "HEAD")
    fresh = clone_of(repo, tmp_path / "later")
    for each in (repo, purger, fresh):
        writes = each.memory.log().changes
        assert "okapi" not in str([each.memory.log(write.id) for write in writes]).lower()
        assert "okapi" not in everything(each.memory, False)
        if each is not purger:
            assert [write.summary for write in writes].count("(purged)") == 2 == len(writes) - 1
    page.goto(serve("-C", fresh.root)[0] + "writes.html")
    expect(page.get_by_role("link", name="(purged)")).to_have_count(2)


@pytest.mark.parametrize("form", ["served", "file"])
@pytest.mark.parametrize("has_journal", [True, False])
def test_a_runs_handoff_leads_to_the_brief_that_it_wrote(repo, page, address, form, has_journal):
    for run in ("one", "two", "three", "four"):
        repo.open(run=run).handoff(state=f"State of {run}.")
    repo.commit()
    if not has_journal:
        shutil.rmtree(repo.root / ".passdown")
    page.goto(address(form) + "writes.html")
    page.locator("#all .panel", has_text="Run two").locator(".files a").click()
    expect(page.locator("article")).to_contain_text("State of two.")


def test_two_tags_find_all_in_either_order(repo, page, serve):
    for number in range(190):  # the 30 with both tags are the worst matches
        tags, text = ["[eu]", "[tax]"][number % 2], "Refund, refund, refund."
        tags, text = ("[eu, tax]", f"A refund{' and so on' * 9}.") if number < 30 else (tags, text)
        fact = f"---\ntype: fact\ntags: {tags}\n---\nRule {number}. {text}\n"
        repo.write(f"docs/operator/facts/f{number}.md", fact)
    root = serve()[0]
    for query in ("facts.html?q=refund&tag=eu&tag=tax", "search.html?q=refund&tag=tax&tag=eu"):
        page.goto(root + query)
        expect(page.locator("#tally")).to_have_text("30 results")
        expect(names(page)).to_have_count(30)


def test_only_changed_words_are_marked(repo, page, serve):
    words = "The cache is warm after the first request, and it stays so for an hour.".split()  # noqa: SIM905
    for figure, cut in ((410, 4), (280, 9)):
        wrapped = f"{' '.join(words[:cut])}\n{' '.join(words[cut:])}"
        written = repo.memory.handoff(state=f"p95 is {figure} ms\n\n{wrapped}")
    root = serve()[0]
    page.goto(root + "compare.html")
    expect(page.locator("#diff mark")).to_have_text(["410", "280"])
    page.goto(f"{root}writes/{written.change}.html")
    expect(page.locator("ins:has-text('p95 is 280') mark")).to_have_text("280")


def test_each_step_of_a_score_has_its_author_and_reason(repo, page, address):
    fact = repo.memory.remember("Port 80.")
    steps = [{"table": "facts", "id": fact.id, "delta": 0.02, "note": "It saved a retry."}]
    run = repo.open(author="bot").learn.propose({"subject": "ports", "adjustments": steps})
    repo.open(author="ci").learn.apply(run.id, gate="tests", report=PASS)
    repo.wait(days=1)
    repo.open(author="human:ana").learn.rollback(run.id, reason="Wrong host.")
    page.goto(address("file") + "scores.html")
    expect(page.locator("tbody tr")).to_contain_text("Rollback of ports")
    page.get_by_role("link", name="Port 80.").click()
    rollback = "Rollback of ports.*Wrong host.*Rolled back by human:ana.*0.52\\s+0.5\\s"
    applied = "It saved a retry.*Applied by ci.*0.5\\s+0.52"
    expect(page.locator("tbody tr")).to_have_text(
        [re.compile(t, re.S) for t in (rollback, applied)]
    )
    page.get_by_role("link", name="Rollback of ports", exact=True).click()
    expect(page.locator("table.data")).to_contain_text(re.compile(r"Had moved.*0.5\s+0.52", re.S))
