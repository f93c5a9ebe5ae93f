"""Both forms of the site in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from passdown.web.site import Site
from tests.web.reading import names

RUN = "window.ran=1"
PAYLOAD = f'</title>"><script>{RUN}</script><img src=x onerror={RUN}>'


def one_of_each(memory, form):
    """Every page at the top, and one page of each sort of record, score and write."""
    site = Site(memory, public=form != "served")
    nouns = {item.url: item.noun for item in site.snapshot.items}
    pages = (path for path in site.routes if path.endswith(".html"))
    return {nouns.get(path, path.partition("/")[0]): path for path in pages}.values()


@pytest.mark.parametrize("form", ["served", "file"])
def test_every_page_opens_and_fits_a_phone(shop, page, address, form):
    root = address(form)
    page.set_viewport_size({"width": 360, "height": 700})
    for path in one_of_each(shop.memory, form):
        page.goto(root + path)
        shape = "[document.querySelectorAll('h1').length, document.documentElement.scrollWidth]"
        assert page.evaluate(shape) == [1, 360], path
        assert page.evaluate("getComputedStyle(document.body).display") == "flex", path


@pytest.mark.parametrize("form", ["served", "file", "prefix"])
def test_search_by_keyboard_then_follow_links_filter_and_compare(shop, page, address, form):
    page.goto(address(form) + "index.html")
    page.keyboard.press("/")
    page.keyboard.type("floats banana")
    page.keyboard.press("Enter")
    expect(names(page)).to_have_text(["Money is stored in minor units"])
    names(page).click()
    page.get_by_role("link", name="the plan").click()
    expect(page.locator("h1")).to_have_text("Card payments")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    expect(page.locator("h1")).to_have_text("Card payments")

    page.get_by_role("link", name="Now").click()
    page.get_by_role("link", name="1 stale fact").click()
    expect(names(page)).to_have_text(["VAT is a flat 20% for every region."])
    page.get_by_label("State", exact=True).select_option("live")
    page.get_by_label("Tag", exact=True).select_option("tooling")
    page.reload()
    expect(names(page)).to_have_text(["Install with pnpm"])
    page.get_by_label("Search facts").fill("zebra")
    expect(page.get_by_text("Nothing matches")).to_be_visible()

    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="What changed").last.click()
    expect(page.locator("#diff ins").first).to_have_text("The basket works.")
    page.locator("select[name=to]").select_option(index=0)
    expect(page.locator("#diff ins").first).to_contain_text("Card payments work")
    expect(page.locator("#diff del").first).to_have_text("The catalogue is live.")


@pytest.mark.parametrize("form", ["served", "file"])
def test_stored_script_is_shown_and_never_runs(repo, page, address, form):
    memory = repo.open(author=PAYLOAD, run=PAYLOAD)
    body = (
        f"{PAYLOAD}\n\n[one](javascript:{RUN}) [two](JaVa&#83;cript:{RUN}) <javascript:{RUN}>\n\n"
        f'<a href="javascript:{RUN}">three</a> ![four](x.png)\n\n'
        f"| cell |\n|---|\n| {PAYLOAD} |\n"
    )
    sources, fields = [f"javascript:{RUN}"], {PAYLOAD: f"javascript:{RUN}"}
    fact = memory.remember(body, title=PAYLOAD, tags=[PAYLOAD], sources=sources, fields=fields)
    memory.handoff(state="Plain.")
    memory.handoff(state=body)
    memory.note(body)
    memory.plan.open(PAYLOAD, outcome=body)
    memory.measure.record(PAYLOAD, subject=PAYLOAD, value=PAYLOAD, source="file", tool=PAYLOAD)
    memory.measure.priority(rank="P0", summary=PAYLOAD, url=f"javascript:{RUN}")
    steps = [{"table": "facts", "id": fact.id, "delta": 0.02}]
    run = memory.learn.propose({"subject": PAYLOAD, "overview": body, "adjustments": steps})
    memory.learn.apply(run.id, gate="tests", report="compliance_pass: true")
    root = address(form)
    # Counted too, because the content policy alone would keep injected markup from running.
    injected = "main script, main img, [onerror], [href^='javascript' i]"
    asked = {"facts.html?q=script": "#found .row", "search.html?q=script": ".row"}
    asked["compare.html"] = "#diff ins"
    for path in [*(one_of_each(repo.memory, form) if form == "served" else ()), *asked]:
        page.goto(root + path)
        page.wait_for_selector(asked.get(path, "h1"))
        found = page.evaluate("q => [window.ran, document.querySelectorAll(q).length]", injected)
        assert found == [None, 0], path
    page.goto(f"{root}facts.html")
    names(page).click()
    expect(page.locator("h1")).to_have_text(PAYLOAD)
    expect(page.locator(".prose td")).to_have_text(PAYLOAD)
    expect(page).to_have_title(re.compile(re.escape(PAYLOAD)))


@pytest.mark.parametrize("form", ["served", "file"])
def test_the_content_policy_stops_script_that_got_into_a_page(repo, browser, address, form):
    tab = browser.new_page()
    tab.goto(address(form) + "index.html")
    inject = f"Object.assign(document.createElement('script'), {{text: '{RUN}'}})"
    tab.evaluate(f"document.body.append({inject})")
    assert tab.evaluate("window.ran") is None
    tab.close()


def test_an_open_page_follows_the_files(repo, page, serve):
    page.goto(serve()[0])
    expect(page.get_by_role("heading", name="No brief yet")).to_be_visible()
    repo.memory.handoff(state="Login works.")
    expect(page.locator(".state")).to_contain_text("Login works.")
    repo.replace("docs/operator/BRIEF.md", "Login works.", "Login broke.")
    expect(page.locator(".state")).to_contain_text("Login broke.")


def test_filters_reach_past_the_first_page_in_any_script(repo, page, address):
    for number in range(120):
        repo.write(f"docs/operator/facts/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")
    text = "Agenda.\n\n## Later\n\nA reunião sobre 部署流程."
    repo.write("docs/operator/facts/a.md", f"---\ntype: fact\n---\n{text}\n")
    page.goto(address("file") + "facts.html")
    expect(names(page)).to_have_count(50)
    for word in ("REUNIAO", "部署"):
        page.get_by_label("Search facts").fill(word)
        expect(page.locator(".gist:visible")).to_contain_text("A reunião sobre 部署流程.")
    page.get_by_label("Search facts").fill("rule")
    expect(page.locator("#tally")).to_have_text("120 results")
    for shown in (100, 120):
        page.get_by_role("button", name="Show more").click()
        expect(names(page)).to_have_count(shown)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()


def test_a_served_search_reaches_past_its_first_hits(repo, page, serve):
    for number in range(120):
        repo.write(f"docs/operator/facts/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")
    page.goto(serve()[0] + "search.html?q=rule")
    for shown in (100, 120):
        page.get_by_role("button", name="Show more").click()
        expect(names(page)).to_have_count(shown)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    expect(page.locator("#tally")).to_have_text("120 results")


def test_neither_a_long_command_nor_the_projects_name_is_cut_off(repo, page, address):
    fact = repo.memory.remember(
        f"Deploy so:\n\n```sh\ndeploy {'--with-a-flag ' * 30}--dry-run\n```"
    )
    repo.write("docs/operator/memory-tool/a.md", "One more entry in the navigation.\n")
    page.set_viewport_size({"width": 900, "height": 700})
    page.goto(f"{address('file')}records/{fact.id}.html")
    for part in (".prose pre", ".brand span", "html"):
        assert page.locator(part).evaluate("e => e.scrollWidth <= e.clientWidth"), part


def test_dark_follows_the_system(repo, page, address):
    page.goto(address("file") + "index.html")
    lightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(lightness) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(lightness) < 50


def test_a_nested_field_stands_on_one_line_with_its_name(repo, serve, page):
    repo.write("docs/operator/facts/a.md", "---\ntype: fact\norigin: {line: 3, id: b}\n---\nA.\n")
    page.goto(serve()[0] + "records/a.html")
    names, values = (
        [each.bounding_box()["y"] for each in page.locator(f".nested {tag}").all()]
        for tag in ("dt", "dd")
    )
    assert names == values and names[0] < names[1]
