"""`view --edit`: what a person does from the pages, and who else cannot."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from passdown.formats.problems import ConflictError
from passdown.store import writing
from passdown.web.server import Editor
from passdown.web.site import Site
from tests.web.reading import Page, ask, drawn, names, origin


@pytest.fixture(autouse=True)
def ana(repo):
    repo.git("config", "user.name", "Ana Lima")


def request(repo, action, *facts, reason=""):
    """What a page that was drawn now would send."""
    site = Page(Site(repo.memory, False, "v", "human:ana").route("facts.html")())
    targets = [json.loads(box["data-target"]) for box in site.all("input", "pick")]
    by_id = {target["id"]: target for target in targets}
    form = {"now": {"reason": reason}, "was": {}}
    return {"action": action, "targets": [by_id[fact.id] for fact in facts], **form}


def button(page, name, within="body"):
    return page.locator(within).get_by_role("button", name=name, exact=True)


def test_approve_beside_what_it_replaces_and_undo(repo, page, serve):
    old = repo.memory.remember("Deploy by hand.")
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    new = repo.open(author="bot").remember("Deploy through CI.", supersedes=old.id)
    before = repo.files()
    page.goto(serve("--edit")[0])
    assert "key=" not in page.url
    page.get_by_role("link", name="1 to approve").click()
    expect(page.locator(".pair .prose")).to_have_text(["Deploy by hand.", "Deploy through CI."])
    left, right = (side.bounding_box() for side in page.locator(".pair > div").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    button(page, "Approve", "main").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert repo.memory.show(new.id).labels == ["human-reviewed"]
    assert repo.memory.log().changes[0].author == "human:Ana Lima"
    button(page, "Undo").click()
    expect(page.get_by_text("bot asks to replace a fact")).to_be_visible()
    assert repo.files() == before


def test_reject_and_verify_by_keyboard_alone(repo, page, serve):
    repo.write("limits.py", "MOST = 10\n")
    stale = repo.memory.remember("At most ten.", sources=["limits.py"])
    repo.commit()
    repo.write("limits.py", "MOST = 12\n")
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    asked = repo.memory.remember("Skip the tests.")

    def press(text):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == text:
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab does not reach {text}")

    page.goto(serve("--edit")[0])
    press("Review")
    expect(page.locator(".diff ins")).to_have_text("MOST = 12")
    press("Reject")
    page.keyboard.type("We never do.")
    page.keyboard.press("Enter")
    expect(page.locator("#outcome")).to_contain_text("Rejected “Skip the tests”")
    expect(page.locator("#outcome")).to_be_focused()
    press("Verify")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert repo.memory.show(asked.id).labels == ["rejected"]
    assert repo.memory.show(stale.id).fields["verified"][0]["by"] == "human:Ana Lima"


def test_the_keyboard_goes_on_from_where_it_acted(repo, page, serve):
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    for word in ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"]:
        repo.memory.remember(f"Prefer {word}.")
        repo.wait(minutes=1)
    page.goto(serve("--edit")[0].replace("#", "review.html#"))
    button(page, "Approve", "main").nth(2).press("Enter")
    expect(page.locator("#outcome")).to_be_focused()
    top = page.evaluate("scrollY")
    page.keyboard.press("Tab")
    expect(button(page, "Undo")).to_be_focused()
    assert page.evaluate("scrollY") == top
    page.keyboard.press("Escape")
    expect(page.get_by_label("Select: Prefer delta.")).to_be_focused()
    for key in ("Space", "Enter"):
        page.keyboard.press(key)
    expect(button(page, "Approve", "#picked")).to_be_focused()
    button(page, "Clear").press("Enter")
    expect(page.get_by_label("Select: Prefer delta.")).to_be_focused()
    assert page.evaluate("scrollY") == top


def test_retire_and_restore_several_in_two_stores(repo, page, serve):
    repo.memory.remember("Ports start at 8000.")
    repo.memory.remember("Logs rotate weekly.")
    repo.open(personal=True).remember("I like tabs.")
    page.goto(serve("--edit")[0])
    page.get_by_role("link", name="Facts", exact=True).click()
    page.get_by_label("Select: Ports").check()
    button(page, "Select all").click()
    expect(button(page, "Restore")).to_be_hidden()
    button(page, "Retire").click()
    button(page, "Cancel", "dialog[open]").click()
    assert repo.memory.log().total == 2
    button(page, "Retire").click()
    page.get_by_role("textbox", name="Why does this no longer hold?").fill("Old rig.")
    button(page, "Retire", "dialog[open]").click()
    expect(page.locator(".row.retired")).to_have_count(3)
    button(page, "Undo").click()
    expect(page.locator("#outcome")).to_contain_text("Undone: Retired 3 of 3")
    expect(page.locator(".row.retired")).to_have_count(0)
    repo.memory.forget(repo.memory.search("ports")[0].id, reason="No.")
    page.reload()
    names(page).last.click()
    button(page, "Restore", "main").click()
    expect(button(page, "Verify", "main")).to_be_visible()


def test_a_pair_from_tidy_stands_side_by_side_until_it_is_dismissed(repo, page, serve):
    texts = [f"The upload limit of the media service is {size} MB." for size in (10, 50)]
    for text in texts:
        repo.memory.remember(text)
        repo.wait(minutes=1)
    page.goto(serve("--edit")[0])
    page.get_by_role("link", name="1 to tidy").click()
    expect(page.locator(".pair .prose")).to_have_text(texts[::-1])
    button(page, "Dismiss", "main").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert repo.memory.tidy().total == 0
    button(page, "Undo").click()
    expect(page.locator(".pair .prose")).to_have_count(2)
    assert repo.memory.tidy().total == 1


def test_a_record_that_changed_since_it_was_shown_is_refused(repo, page, serve):
    fact = repo.memory.remember("Retry twice.")
    page.goto(serve("--edit")[0].replace("#", "facts.html#"))
    page.get_by_label("Select: Retry").check()
    repo.replace(fact.path, "twice", "forever")
    before = repo.files()
    button(page, "Verify").click()
    expect(page.locator("#outcome")).to_contain_text("has changed since this page showed it")
    assert repo.files() == before and "409" in page.complaints.pop()


@pytest.mark.parametrize("what", ["fact", "replaced", "source"])
def test_a_change_just_before_the_lock_is_refused_too(repo, monkeypatch, what):
    repo.write("a.py", "A = 1\n")
    old = repo.memory.remember("One replica.", sources=["a.py"])
    repo.write("a.py", "A = 2\n")
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    new = repo.memory.remember("Two replicas.", supersedes=old.id)
    asked = request(repo, "verify", old) if what == "source" else request(repo, "approve", new)
    edit = {"fact": (new.path, "Two "), "replaced": (old.path, "One "), "source": ("a.py", "2")}

    def overtaken(store, locked=writing.locked):
        repo.replace(*edit[what], "3")
        return locked(store)

    monkeypatch.setattr(writing, "locked", overtaken)
    with pytest.raises(ConflictError, match="has changed since"):
        Editor(repo.memory).answer(asked)
    assert repo.memory.log().total == 2


@pytest.mark.slow
def test_only_its_own_origin_with_the_secret_can_write(repo, serve):
    fact = repo.memory.remember("Keep me.")
    body, before = json.dumps(request(repo, "retire", fact, reason="x")), repo.files()
    url, secret = serve("--edit")[0].split("#key=")
    other = serve("--edit")[0].partition("#key=")[2]
    good = {"Origin": origin(url), "X_Passdown_Secret": secret}
    for wrong in (
        {"X_Passdown_Secret": ""},
        {"X_Passdown_Secret": other},
        {"X_Passdown_Secret": "é"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "http://example.com", "Host": "example.com"},
    ):
        assert ask(url, "/act", "POST", body, **good | wrong).status == 403
    assert ask(url, "/act", "POST", body, X_Passdown_Secret=secret).status == 403
    assert ask(url, "/act", "GET", **good).status == 404
    unseen = body.replace('"seen": {', '"seen": {}, "x": {')
    for bad, status in (("{", 400), ("[]", 400), ('{"undo": "x"}', 409), (unseen, 409)):
        assert ask(url, "/act", "POST", bad, **good).status == status
    assert not any(secret in ask(url, path).text for path in ("/", "/facts.html", "/edit.js"))
    plain = serve()[0]
    assert ask(plain, "/act", "POST", body, **good | {"Origin": origin(plain)}).status == 405
    assert repo.files() == before
    assert json.loads(ask(url, "/act", "POST", body, **good).text)["ok"]


def test_a_page_of_another_origin_cannot_write_even_with_the_secret(
    repo, browser, serve, host, tmp_path
):
    fact = repo.memory.remember("Keep me.")
    body, before = json.dumps(request(repo, "retire", fact, reason="x")), repo.files()
    address = serve("--edit")[0]
    url, secret = address.split("#key=")
    (tmp_path / "other").mkdir()
    form = f'<form method=post action="{url}act" enctype=text/plain><button>Go</button></form>'
    (tmp_path / "other/index.html").write_text(form)
    tab = browser.new_page()
    tab.goto(address)
    tab.goto(host(tmp_path / "other"))
    assert urlsplit(tab.url).port != urlsplit(url).port
    post = """([url, body, secret, mode]) => fetch(url + "act",
        {method: "POST", body, mode, headers: {"X-Passdown-Secret": secret}}
    ).then(reply => reply.ok, () => false)"""
    for mode in ("cors", "no-cors"):
        assert tab.evaluate(post, [url, body, secret, mode]) is False
    tab.get_by_role("button").click()
    expect(tab.get_by_text("Only this site's own pages may write.")).to_be_visible()
    tab.close()
    assert repo.files() == before


@pytest.mark.slow
def test_without_the_flag_and_in_a_static_site_no_page_can_act(shop):
    for public in (False, True):
        site = drawn(shop.memory, public)
        pages = [html for path, html in site.items() if path != "site.js"]
        assert not any("data-action" in html or "edit.js" in html for html in pages)


@pytest.mark.slow
def test_it_needs_a_name_a_server_and_the_right_to_write(repo):
    assert repo.run("view", "--edit", "--out", "site").code == 2
    assert "read-only" in repo.run("--read-only", "view", "--edit").err
    repo.git("config", "user.name", "")
    assert "git config user.name" in repo.run("view", "--edit").err
