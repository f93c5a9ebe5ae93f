"""In a real browser: what a reader finds, and that nothing is misquoted, hidden or lost."""

import re

import pytest
from playwright.sync_api import expect

from passdown.web.static_site import build
from tests.support import BRIEF, Repo
from tests.web.reading import names

FACTS = "docs/operator/facts"
CODE = r"rm -r out/*/tmp/* app/__main__.py \\nas\share\.cache"


def test_code_reads_as_written_on_every_page(repo, page, address):
    fact = repo.memory.remember(f"Never run {CODE} here.", title="Cleaning")
    repo.memory.handoff(state="Fine.", hazards=[f"Avoid {CODE}"])
    root = address("served")
    for path in ("", "facts.html", "search.html?q=never", f"records/{fact.id}.html"):
        page.goto(root + path)
        expect(page.locator("main")).to_contain_text(CODE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("brief_id:", "brief_id: [:"), ("Fine.", "<<<<<<< HEAD\nFine.\n=======\nBad.\n>>>>>>> b")],
)
def test_a_damaged_brief_keeps_its_hazards(repo, page, address, old, new):
    repo.memory.handoff(state="Fine.", hazards=["Never drop the table."])
    repo.replace(BRIEF, old, new)
    page.goto(address("file") + "index.html")
    expect(page.locator(".brief .banner")).to_contain_text("damaged")
    expect(page.locator(".hazards li")).to_have_text("Never drop the table.")


def test_a_broken_file_is_shown_as_broken_with_its_line(repo, page, serve):
    fact, plan = repo.memory.remember("Use pnpm."), repo.memory.plan.open("Card fees", outcome="x")
    root = serve()[0]
    for each in (fact, plan):
        page.goto(f"{root}records/{each.id}.html")
        repo.write(each.path, "---\ntype: x\nowner: [@me]\n---\nText.\n")
        expect(page.locator("h1")).to_have_text("This file is broken")
        expect(page.locator(".numbered [aria-current]")).to_have_text("owner: [@me]")
        expect(page.locator(".crumb")).to_contain_text(f"{each.path}:3")


def test_a_page_that_waits_for_a_selection_says_that_it_is_behind(repo, page, serve):
    repo.memory.handoff(state="Login works.")
    page.goto(serve()[0])
    page.locator(".state p").select_text()
    repo.memory.handoff(state="Login broke.")
    expect(page.get_by_text("This page is behind")).to_be_visible()
    assert page.evaluate("String(getSelection())").strip() == "Login works."
    page.get_by_role("button", name="Reload").click()
    expect(page.locator(".state")).to_contain_text("Login broke.")


@pytest.mark.parametrize("form", ["served", "file"])
def test_a_reload_and_back_keep_the_focus_and_the_place(repo, page, address, form):
    for number in range(120):
        repo.write(f"{FACTS}/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")
    page.goto(address(form) + "facts.html?state=live")
    page.get_by_role("button", name="Show more").click()
    expect(names(page)).to_have_count(100)
    link = names(page).nth(80)
    link.focus()
    place = page.evaluate("scrollY")
    assert place > 1000
    page.reload()
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == place
    page.keyboard.press("Enter")
    expect(page.locator(".crumb")).to_be_visible()
    page.go_back()
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == place


def test_now_puts_the_plan_in_progress_first_and_shows_tracks_and_the_queue(repo, page, address):
    memory = repo.memory
    memory.plan.start(memory.plan.open("Oldest", outcome="Done.").id)
    for number in range(8):
        repo.wait(days=1)
        memory.plan.open(f"Later {number}", outcome="Done.")
    memory.handoff(track="refunds", state="Half of the API.", hazards=["No live keys."])
    old = memory.remember("Tabs.")
    for text in ("Two spaces.", "Four spaces."):
        memory.remember(text, supersedes=old.id)
    page.goto(address("file") + "index.html")
    expect(page.get_by_label("Open plans").locator("li").first).to_contain_text("Oldest")
    expect(page.get_by_label("Tracks")).to_contain_text(re.compile("refunds.*1 hazard.*Half", re.S))
    expect(page.get_by_label("Facts with two successors")).to_contain_text(old.id)
    page.get_by_role("link", name="refunds").click()
    expect(page.locator("main")).to_contain_text("No live keys.")


@pytest.mark.parametrize("form", ["served", "file"])
def test_the_header_and_a_list_share_one_search_whose_filters_combine(repo, page, address, form):
    memory = repo.memory
    memory.remember("Deploys need a review.", tags=["ops", "rules"], pin=True)
    memory.remember("We deployed on Friday once.", tags=["ops"])
    memory.forget(memory.remember("Deploys are manual.", tags=["ops"]).id, reason="No.")
    root = address(form)
    page.goto(root + "index.html")
    page.get_by_label("Search the memory").fill("deploys")
    page.keyboard.press("Enter")
    expect(names(page)).to_have_count(2 if form == "served" else 1)  # only the server stems
    found = names(page).all_text_contents()
    page.goto(root + "facts.html")
    page.get_by_label("Search facts").fill("deploys")
    expect(names(page)).to_have_text(found)
    page.get_by_label("Include retired").check()
    expect(names(page)).to_have_count(len(found) + 1)
    for name in ("facts", "search"):
        page.goto(f"{root}{name}.html?q=deploy")
        page.get_by_label("Tag", exact=True).select_option("ops")
        expect(names(page)).to_have_count(2)
        page.get_by_label("Another tag").select_option("rules")
        page.get_by_label("State", exact=True).select_option("pinned")
        page.reload()
        expect(names(page)).to_have_text(["Deploys need a review."])
        expect(page.get_by_label("Another tag").first).to_have_value("rules")


@pytest.mark.parametrize("form", ["served", "file"])
def test_a_path_finds_the_facts_about_it(repo, page, address, form):
    repo.write("lib/pay/card.py", "FEE = 1\n")
    repo.memory.remember("Fees are flat.", sources=["lib/pay/card.py"])
    repo.memory.remember("Amounts are integers.", scope=["lib/**/*.py"])
    repo.memory.remember("Headings are short.", scope=["docs/**"])
    root = address(form)
    for typed in ("lib/pay/card.py", "./lib/pay/card.py:12", r"lib\pay\card.py"):
        page.goto(root + "search.html")
        page.get_by_label("Words, a path or an id").fill(typed)
        expect(names(page)).to_have_count(2)
        assert {*names(page).all_text_contents()} == {"Fees are flat.", "Amounts are integers."}


def test_each_entry_of_a_note_stands_under_its_own_author(repo, page, address):
    repo.open(author="builder").note("Built it.")
    repo.wait(hours=1)
    repo.open(author="night tester").note("Broke it.")
    page.goto(address("file") + "index.html")
    entries = ["10:30Broke it.night tester", "09:30Built it.builder"]
    expect(page.locator(".notes div p")).to_have_text(entries)
    page.goto(page.url.replace("index.html", "notes.html?author=night+tester"))
    names(page).click()
    expect(page.locator(".entries small")).to_have_text(["builder", "night tester"])
    expect(page.locator(".entries .prose")).to_have_text(["Built it.", "Broke it."])


def test_no_fact_is_a_dead_end(repo, page, serve):
    old = repo.memory.remember("Use npm.")
    repo.memory.forget(repo.memory.remember("Use yarn.", supersedes=old.id).id, reason="Slow.")
    mine = repo.open(personal=True).remember("I am on leave.", stale_after="2020-01-01")
    root = serve()[0]
    page.goto(f"{root}records/{old.id}.html")
    expect(page.locator("main")).to_contain_text(f"passdown restore {old.id}")
    page.get_by_role("link", name="Use yarn.").click()
    expect(page.locator("main")).to_contain_text("Slow.")
    page.goto(f"{root}records/personal.{mine.id}.html")
    command = page.locator(".commands code").first.text_content().split()
    assert command[-1] == "--global" and repo.run(*command[1:]).code == 0


@pytest.mark.parametrize("form", ["served", "file"])
def test_a_new_clone_has_each_whole_run_and_finds_it_by_name(repo, page, serve, tmp_path, form):
    for number in range(53):
        repo.open(author="bot", run="long-haul").remember(f"Step {number}.")
        repo.wait(hours=1)
    for number in range(20):
        repo.open(run=f"nightly-{number}").note("Green.")
        repo.wait(minutes=1)
    repo.commit()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    build(clone.memory, str(tmp_path / "site"))
    root = serve("-C", clone.root)[0] if form == "served" else f"{(tmp_path / 'site').as_uri()}/"
    page.goto(root + "writes.html")
    expect(page.get_by_text("Run long-haul")).to_have_count(0)
    page.get_by_label("Find a run").fill("haul")
    expect(page.locator("#found .count")).to_have_text("53 writes by bot")
    expect(page.locator("#found .when")).to_have_text("19 May 2026from 17 May 2026")
    page.get_by_role("link", name="Run long-haul").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".head")).to_contain_text("17 May 2026, 09:30 to 19 May 2026, 13:30")
    expect(page.locator(".panel li")).to_have_count(3)
    if form == "served":
        page.locator(".panel .line a").last.click()
        expect(page.locator(".diff ins").last).to_have_text("Step 0.")


def test_a_comparison_marks_only_changed_words_and_refuses_an_unknown_brief(repo, page, address):
    steps = ["Add the refund screen to the order page.", "Move the cache to the edge."]
    repo.memory.handoff(state="Same.", next=steps)
    steps = ["Send the invoice to the bank.", "Add the refund screen to the account page."]
    repo.memory.handoff(state="Same.", next=steps)
    root = address("file")
    page.goto(root + "compare.html")
    lines = page.locator("#diff > :has(mark)")
    expect(lines.filter(has_text="refund").locator("mark")).to_contain_text(["order", "account"])
    assert "refund" not in "".join(lines.locator("mark").all_text_contents())
    page.goto(root + "compare.html?from=brief.nothing")
    expect(page.locator("#tally")).to_contain_text("There is no “brief.nothing”")
    expect(page.locator("#diff")).to_be_hidden()
    page.locator("select[name=from]").select_option(index=1)
    expect(lines.first).to_be_visible()


def test_the_box_says_what_an_agent_would_be_told_and_tells_none(repo, page, serve):
    repo.write("src/pay.py", "")
    fact = repo.memory.remember("The payment client must never retry a charge.", scope=["src/"])
    repo.memory.remember("Headings are short.")
    page.goto(serve()[0])
    page.get_by_label("What would an agent be told?").fill("src/pay.py")
    page.keyboard.press("Enter")
    expect(page.locator("#told .row")).to_contain_text(["has the scope src/"])
    page.get_by_label("A file or folder").fill("")
    for prompt, told in (("add a retry to the payment client", 1), ("rename a colour", 0)):
        page.get_by_label("A prompt").fill(prompt)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        expect(page.locator("#told .row")).to_have_count(told)
    assert repo.memory.explain_recall(id=fact.id)[0].told == 0


def test_charts_keep_a_goal_and_a_shipment_and_runs_say_what_became_of_them(shop, page, address):
    memory = shop.open(author="reviewer")
    memory.measure.goal("p95_ms", subject="search", max=200)
    for _ in range(21):
        shop.wait(minutes=1)
        memory.measure.action(mode="automatic", outcome="measured", summary="Looked.")
    queued, last = memory.list(kind="learning_run").records[:2]
    memory.learn.rollback(last.id, reason="Wrong invoices.")
    shop.write(queued.path, "{")
    root = address("file")
    page.goto(root + "measurements.html")
    chart = page.locator(".metric", has_text="p95_ms")
    expect(chart).to_contain_text("Goal: at most 200")
    expect(chart.locator(".action.own path")).to_be_visible()
    page.goto(f"{root}records/{last.id}.html")
    expect(page.locator("main")).to_contain_text(re.compile("by reviewer.*Wrong invoices."))
    page.goto(root + "runs.html")
    expect(page.locator(".banner")).to_contain_text(queued.path)
