import json
import re
from html import escape

import pytest

from passdown.web.site import Site
from tests.support import BRIEF, with_id
from tests.web.reading import Page, broken_links, drawn, page_of

FACTS = "docs/operator/facts"


@pytest.mark.slow
def test_each_page_says_what_the_memory_holds(shop):
    site = drawn(shop.memory)
    expected = {
        "index.html": [
            "0 days and 1 commit old",
            "Hazards The payment sandbox allows 60 calls a minute. Never run migrations",
            "Open plans 2 Card payments in progress",
            "09:20 3-D Secure passes",
            "Open priorities 1 A retried webhook can charge twice P1",
            "Due for a recheck 1 coverage of src due 2 days ago",
            "Stale facts 1 VAT is a flat 20% for every region. src/tax.py changed",
            "Queued learning runs 1 refunds",
            "0 problems",
        ],
        "history.html": ["_cards current", "40 days ago"],
        "writes.html": ["Run cards-7 7 writes by builder", "tester 1 write"],
        "plans.html": ["Basket closed Shipped behind no flag."],
        "records/money": ["human-reviewed human:owner", "0.62 after 3 runs", "example.com/iso"],
        "records/install-with-npm": ["Superseded. What holds now: Install with pnpm"],
        "records/install-with-pnpm": ["Supersedes Install with npm.", "package.json watched"],
        "records/p95": ["251 −161 since 7 Apr 2026", "19 Apr 2026, 09:30 unavailable analytics"],
        "scores/facts-vat": ["−0.06 from a base of 0.5 ", "9 May 2026, 09:30 0.47 0.44"],
    }
    for start, phrases in expected.items():
        for phrase in phrases:
            assert phrase in page_of(site, start).text
    assert "Basket" not in page_of(site, "index.html").text
    assert broken_links(site) == broken_links(drawn(shop.memory, public=True)) == []


@pytest.mark.slow
def test_now_has_the_last_seven_notes(repo):
    for number in range(9):
        repo.memory.note(f"Day {number}.")
        repo.wait(days=1)
    text = page_of(drawn(repo.memory), "index.html").text.partition("What would an agent")[0]
    assert [number for number in range(9) if f"Day {number}." in text] == [*range(2, 9)]
    assert "2 more" in text


def test_an_empty_memory_says_how_to_begin_and_gains_no_file(repo):
    site = drawn(repo.memory)
    for name in ("index", "history", "compare", "facts", "plans", "notes", "ledger", "runs"):
        assert Page(site[f"{name}.html"]).all("div", "empty")
        assert "passdown " in Page(site[f"{name}.html"]).text
    assert [path.name for path in repo.root.iterdir()] == [".git"]


@pytest.mark.slow
@pytest.mark.parametrize("public", [False, True])
def test_the_frameworks_are_in_the_navigation_once_they_have_stored_something(repo, public):
    repo.memory.remember("Use pnpm.")
    assert "Frameworks" not in Page(drawn(repo.memory, public)["facts.html"]).text
    repo.write("docs/operator/memory-tool/tastes.md", "Likes tea.\n")
    site = drawn(repo.memory, public)
    assert "tool_files.html" in Page(site["facts.html"]).targets("facts.html")
    assert "Likes tea." in Page(site["tool_files.html"]).text


def test_what_a_framework_stored_is_shown_as_it_is(repo):
    text = "<tastes>\n    # tea\n    - milk\n</tastes>\n"
    repo.write("docs/operator/memory-tool/tastes.xml", text)
    item = {"namespace": ["ana"], "key": "k", "value": {"drink": "tea"}, "index": False}
    item |= dict.fromkeys(["created_at", "updated_at"], "2026-05-17T09:30:00+00:00")
    repo.write("docs/operator/langgraph/in-ana/k.json", json.dumps(item))
    site = drawn(repo.memory)
    assert f"<pre>{escape(text)}</pre>" in page_of(site, "records/memories").html
    assert '{ "drink": "tea" }' in page_of(site, "records/item").text
    (repo.root / "docs/operator/memory-tool/tastes.xml").unlink()
    assert "graph_items.html" in Page(drawn(repo.memory)["facts.html"]).targets("facts.html")


def test_a_fact_leads_to_the_change_that_waits_for_it(repo):
    old = repo.memory.remember("Deploy by hand.")
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    new = repo.open(author="bot").remember("Deploy through CI.", supersedes=old.id)
    page = page_of(drawn(repo.memory), f"records/{old.id}")
    assert "A change waits for approval: bot asks to replace a fact" in page.text
    assert f"records/{new.id}.html" in page.targets(f"records/{old.id}.html")


def test_a_run_of_two_authors_says_who_made_each_write(repo):
    for author in ("ana", "bot"):
        repo.open(author=author, run="shared").remember(f"From {author}.")
    site = drawn(repo.memory)
    for text in (page_of(site, start).text for start in ("writes.html", "history/shared")):
        assert "From ana. ana, " in text and "From bot. bot, " in text


def test_a_records_page_reads_no_other_fact(repo):
    ids = [repo.memory.remember(text).id for text in ("Use pnpm.", "Tabs are four wide.")]
    site = Site(repo.memory, False)
    assert "Use pnpm." in site.route(f"records/{ids[0]}.html")()
    assert [item.record.id for item in site.snapshot._made.values()] == ids[:1]


def test_a_warning_about_one_question_stays_on_its_page(repo):
    repo.memory.remember("Use pnpm.")
    site = Site(repo.memory, False)
    for _ in range(2):
        assert len(Page(site.route("recall.html", [("path", "../a")])()).all("div", "banner")) == 1
    assert not Page(site.route("index.html")()).all("div", "banner")


@pytest.mark.slow
def test_a_long_list_is_paged_and_loses_nothing(repo):
    for number in range(101):
        repo.write(f"{FACTS}/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")
    site = drawn(repo.memory)
    listed = [Page(site[f"facts{n}.html"]).all("a", "name") for n in ("", "~2", "~3")]
    assert list(map(len, listed)) == [50, 50, 1]
    assert len({link["href"] for links in listed for link in links}) == 101
    assert "51–100 of 101" in Page(site["facts~2.html"]).text


def test_a_long_text_is_cut_and_says_how_to_go_on(repo, monkeypatch):
    monkeypatch.setattr("passdown.services.pages.snapshot.LONGEST_TEXT", 20)
    monkeypatch.setattr("passdown.services.pages.snapshot.LONGEST_TEXT", 20)
    repo.write(f"{FACTS}/long.md", "---\ntype: fact\ntitle: Long\n---\n" + "word " * 9 + "end")
    text = page_of(drawn(repo.memory), "records/long").text
    assert "passdown show long --offset 20" in text
    assert "word end" not in text


def test_broken_files_are_named_and_hide_nothing_else(repo):
    repo.memory.remember("Sound fact.")
    repo.write(f"{FACTS}/bad.md", "---\nowner: [@me]\n---\n")
    repo.write(BRIEF, "---\nbrief_id: [\n---\n")
    repo.write("docs/operator/operator-memory.json", "{")
    site = drawn(repo.memory)
    assert "A brief's file is damaged" in Page(site["index.html"]).text
    assert f"{BRIEF}:" in Page(site["index.html"]).text
    assert "Sound fact." in Page(site["facts.html"]).text
    for page in ("facts.html", "problems.html"):
        assert f"{FACTS}/bad.md:2" in Page(site[page]).text
    assert "operator-memory.json:1" in Page(site["measurements.html"]).text


@pytest.mark.slow
@pytest.mark.parametrize("value", ["7", "true", "text", "[1, [2], {a: b}]", "{at: 1, by: [x]}", ""])
def test_fields_of_any_shape_are_drawn(repo, value):
    keys = """type tags sources verified deprecated supersedes generated description stale_after
        scope_links merges closure_summary scope_kind state opened_at note_date items keys"""
    text = "---\n" + "".join(f"{key}: {value}\n" for key in keys.split()) + "---\nStill here.\n"
    for path in ("facts/a.md", "plans/b.md", "progress/c.md", "BRIEF.md", "briefs/d.md"):
        repo.write(f"docs/operator/{path}", text)
    for public in (False, True):
        site = drawn(repo.memory, public)
        records = [html for path, html in site.items() if path.startswith("records/")]
        assert ["Still here." in html for html in records] == [True] * 5
        assert broken_links(site) == []


def test_ids_that_repeat_or_are_no_file_names_get_pages_of_their_own(repo):
    ids = ["same", "same", "SAME", "../../up", "CON", "🐘", "a?b#c", "x" * 300]
    for number, id in enumerate(ids):
        repo.write(f"docs/operator/plans/{number}.md", f'---\nplan_id: "{id}"\n---\n# P{number}\n')
    site = drawn(repo.memory)
    urls = {link["href"] for link in Page(site["plans.html"]).all("a", "name")}
    assert len(urls) == len(ids)
    assert all(url in site and url.count("/") == 1 and len(url) < 120 for url in urls)


def test_the_chain_shows_a_missing_archive_and_what_lies_beyond_it(repo):
    for slug in ("first", "second", "third"):
        repo.memory.handoff(text=with_id(slug, f"The {slug}."))
    (repo.root / "docs/operator/briefs/2026-05-17-second.md").unlink()
    text = page_of(drawn(repo.memory), "history.html").text
    assert "_second missing" in text
    assert "_first not in the chain" in text


@pytest.mark.slow
def test_a_write_has_its_diff_and_a_rollback_its_step(repo):
    fact = repo.memory.remember("Port 80.")
    steps = [{"table": "facts", "id": fact.id, "delta": 0.02}]
    run = repo.memory.learn.propose({"subject": "ports", "adjustments": steps})
    repo.memory.learn.apply(run.id, gate="tests", report="compliance_pass: true")
    repo.wait(days=1)
    repo.memory.learn.rollback(run.id)
    site = drawn(repo.memory)
    assert "<ins>Port 80.</ins>" in site[f"writes/{fact.change}.html"]
    assert re.search("Rollback of ports .* 0.52 0.5 .* 0.5 0.52 ", page_of(site, "scores/").text)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sample", "to", "start", "least"),
    [
        ("striatum/tree", "", "records/plan_", 3),
        ("striatum/later", "", "records/plan_", 6),
        ("okf/acme_retail", FACTS, "records/", 5),
        ("fig", "fig", "records/", 3),
        ("kitchen", "", "scores/", 10),
    ],
)
def test_real_memories_are_drawn_whole(repo, samples, sample, to, start, least):
    repo.copy(samples / sample, to)
    site = drawn(repo.memory, public=True)
    assert sum(path.startswith(start) for path in site) >= least
    assert sum(path.startswith("records/") for path in site) == repo.memory.list().total
    assert broken_links(site) == []


@pytest.mark.slow
def test_a_write_shows_only_memory_files_and_only_so_much(repo, monkeypatch):
    repo.write("AGENTS.md", "Zebra rules.\n")
    path = f"writes/{repo.memory.init().change}.html"
    text = Page(drawn(repo.memory)[path]).text
    assert "AGENTS.md Not a memory file" in text and "brief_id" in text
    assert "Zebra" not in text and "The diff goes on" not in text
    monkeypatch.setattr("passdown.web.own_pages.LONGEST_TEXT", 80)
    assert "The diff goes on" in drawn(repo.memory)[path]


def test_a_large_memory_is_searched_for_repeats_only_on_request(repo, monkeypatch):
    for size in (10, 50):
        repo.memory.remember(f"The upload limit of the media service is {size} MB.")
    monkeypatch.setattr("passdown.web.own_pages._MOST_TIDIED_UNASKED", 1)
    site = Site(repo.memory, False)
    assert "to tidy" not in Page(site.route("index.html")()).text
    assert "tidy.html" in Page(site.route("review.html")()).targets("review.html")
    assert "findings" not in vars(site.attention)
    assert len(Page(site.route("tidy.html")()).all("article", "case")) == 1
