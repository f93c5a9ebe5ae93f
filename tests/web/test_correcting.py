"""`view --edit`: writing and correcting facts, deciding on suggestions, and what each reports."""

# ruff: noqa: F401, F811  (fixtures from other files)

import pytest
from playwright.sync_api import expect

from passdown import Memory
from passdown.formats.document import Document
from passdown.store.operations.declare import context_of
from passdown.store.store import Store
from passdown.web.site import Site
from tests.services.lessons.test_usage import NO_FLAG, hook
from tests.services.merge.test_teams import team
from tests.web.reading import Page, drawn, names
from tests.web.test_editing import ana, button

FORM = "dialog[open]"


@pytest.fixture
def edit(page, serve):
    """Open a page of the site that may write."""
    return lambda path: page.goto(serve("--edit")[0].replace("#", f"{path}#"))


def submit(page, action, within="main", **fields):
    button(page, action, within).first.click()
    for label, value in fields.items():
        field = page.locator(FORM).get_by_label(label.replace("_", " "), exact=value is not True)
        field.check() if value is True else field.fill(value)
    button(page, action, FORM).click()


def said(page):
    return expect(page.locator("#outcome"))


def agent(repo):
    return repo.open(author="bot", agent=True)


def test_add_a_fact_with_all_its_fields_then_undo_from_its_page(repo, page, edit):
    repo.write("src/pay.py", "LIMIT = 3\n")
    before = repo.files()
    edit("facts.html")
    text = "Charge at most 3 times, and/or stop.\n\n>= 4 is `fraud`."
    lists = {"Cues": "a retry\n\n a refund ", "Scope": "src/**", "Sources": "src/pay.py"}
    submit(page, "Add a fact", Text=text, Commands_to_stop="make charge", Pin_it=True, **lists)
    expect(page.locator("h1")).to_contain_text("Charge at most 3 times")
    (fact,) = repo.memory.list(kind="fact").records
    shown = repo.memory.show(fact.id)
    assert shown.text.strip() == text and shown.fields["generated"]["by"] == "human:Ana Lima"
    assert [shown.fields[key] for key in ("when", "scope", "guard", "pinned")] == [
        ["a retry", "a refund"], ["src/**"], ["make charge"], True
    ]  # fmt: skip
    assert shown.fields["sources"][0]["sha256"]
    button(page, "Undo").click()
    expect(page.get_by_text("No facts yet")).to_be_visible()
    assert repo.files() == before


def test_edit_changes_only_what_was_changed_and_a_refusal_keeps_the_form(repo, page, edit):
    file = (
        "---\ntype: fact # mine\nwhen: a push\nguard: git push -f\npinned: true\n---\nNo force.\n"
    )
    repo.write(path := "docs/operator/facts/force.md", file)
    edit("records/force.html")
    submit(page, "Edit", Text="Never force.", Commands_to_stop="a | b")
    expect(page.locator(f"{FORM} [role=alert]")).to_contain_text("Refused")
    assert repo.read(path) == file and page.complaints.pop()
    form = page.locator(FORM)
    expect(form.get_by_label("Text", exact=True)).to_have_value("Never force.")
    form.get_by_label("Commands to stop").fill("git push -f")
    form.get_by_label("Pin it").uncheck()
    form.get_by_label("Scope").fill("nowhere/**")
    button(page, "Edit", FORM).click()
    said(page).to_contain_text("The scope nowhere/** matches no file yet.")
    kept, _, rest = repo.read(path).partition("scope:")
    assert kept == file.partition("pinned")[0] and rest.endswith("---\nNever force.\n")
    submit(page, "Edit", Block=True)
    expect(page.locator(".head .chips")).to_have_text("blocks")


def test_a_stale_fact_is_replaced_or_given_a_new_source_in_review(repo, page, edit):
    repo.write("limit.py", "MOST = 10\n")
    repo.write("old.md", "Refunds take a week.\n")
    limit = repo.memory.remember("`MOST` is 10.", sources=["limit.py"], pin=True)
    moved = repo.memory.remember("Refunds are slow.", sources=["old.md", "https://example.com/a"])
    repo.write("limit.py", "MOST = 12\n")
    (repo.root / "old.md").unlink()
    repo.write("policy.txt", "Seven days.\n")
    edit("review.html")
    submit(page, "Replace", ".case:has-text('is 10')", Text="`MOST` is 12.")
    said(page).to_contain_text("Replaced “MOST is 10”")
    (newer,) = repo.memory.search("MOST")
    assert (newer.labels, repo.memory.show(limit.id).labels) == (["pinned"], ["superseded"])
    submit(page, "Change sources", Sources="policy.txt")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert [each["path"] for each in repo.memory.show(moved.id).fields["sources"]] == ["policy.txt"]


def test_verifying_several_names_the_one_that_stays_stale(repo, page, edit):
    repo.write("CLAUDE.md", "# Rules\n\n- Always indent with tabs in the parser.\n")
    repo.memory.import_(repo.root, format="rules")
    repo.write("CLAUDE.md", "# Rules\n\n- Ship on Mondays.\n")
    for text in ("Prices are due.", "Keys rotate."):
        repo.memory.remember(text, stale_after="1d")
    repo.write("gone.md", "Soon gone.\n")
    repo.memory.remember("It is in a file.", sources=["gone.md"])
    (repo.root / "gone.md").unlink()
    repo.wait(days=2)
    edit("facts.html?state=stale")
    page.get_by_label("Select: Prices").check()
    button(page, "Select all").click()
    button(page, "Verify").click()
    said(page).to_contain_text("Verified 2 of 4")
    said(page).to_contain_text("cannot be verified, because gone.md is gone")
    said(page).to_contain_text("“Rules” stays stale: its rule file has reworded")
    expect(names(page)).to_have_count(2)


def test_an_edit_shows_its_words_and_fields_and_approving_leads_to_the_fact(repo, page, edit):
    fact = repo.memory.remember("The p95 is 410 ms.", tags=["speed"], pin=True)
    asked = agent(repo).edit(fact.id, text="The p95 is 280 ms.", set={"tags": ["fast"]}).waiting[0]
    edit(f"records/{asked}.html")
    expect(page.locator(".diff mark")).to_have_text(["410", "280"])
    expect(page.locator(".change")).to_have_text("tags: speed fast")
    button(page, "Approve", "main").click()
    page.wait_for_url(f"**/records/{fact.id}.html")
    expect(page.locator("h1")).to_have_text("The p95 is 280 ms.")
    button(page, "Undo").click()
    expect(page.get_by_text("bot asks to edit a fact")).to_be_visible()


def test_a_request_whose_fact_was_superseded_is_refused_with_what_holds(repo, page, edit):
    fact = repo.memory.remember("Two replicas.", pin=True)
    agent(repo).remember("Three replicas.", supersedes=fact.id)
    repo.memory.remember("Five replicas.", supersedes=fact.id)
    before = repo.files()
    edit("review.html")
    expect(page.locator(".pair > div", has_text="What holds now")).to_contain_text("Five replicas.")
    button(page, "Approve", "main").click()
    said(page).to_contain_text('That says: "Five replicas."')
    assert repo.files() == before and "409" in page.complaints.pop()


def test_a_new_fact_shows_all_that_it_brings_and_a_rejected_one_why(repo, page, edit):
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    repo.write("ci.yml", "on: push\n")
    given = {"sources": ["ci.yml"], "tags": ["ci"], "when": ["a red build"], "guard": ["make ci"]}
    agent(repo).remember("Skip the tests.", **given)
    edit("review.html")
    changes = ["type: fact", "tags: ci", "when: a red build", "sources: ci.yml", "guard: make ci"]
    expect(page.locator(".change")).to_have_text(changes)
    page.get_by_role("link", name="bot asks to add").click()
    submit(page, "Reject", **{"Why is this turned down?": "We never do."})
    expect(page.locator("main .banner")).to_contain_text("by human:Ana Lima: We never do.")


def test_undo_names_its_fact_and_stays_on_other_pages(repo, page, edit):
    fact = repo.memory.remember("Ports start at 8000.")
    edit(f"records/{fact.id}.html")
    submit(page, "Retire", **{"Why does this no longer hold?": "Old rig."})
    said(page).to_contain_text("Retired “Ports start at 8000”")
    for name in ("Now", "History", "Facts"):
        page.get_by_role("link", name=name, exact=True).first.click()
        said(page).to_contain_text("Retired “Ports start at 8000”")
    button(page, "Undo").click()
    said(page).to_contain_text("Undone: Retired “Ports start at 8000”")
    assert repo.memory.show(fact.id).labels == []


def test_suggestions_are_accepted_or_dismissed_and_a_lesson_gets_a_chart(repo, hook, page, edit):
    for run in "ab":
        hook(run, "tool", *NO_FLAG)
        hook(run, "tool", "npm run serve", 'npm error Missing script: "serve"')
    repo.write("LESSONS.md", "# Lessons\n\n## Caches\n\nClear the cache after a migration.\n")
    edit("review.html")
    button(page, "Dismiss", ".case:has-text('npm run')").click()
    expect(page.locator(".case")).to_have_count(2)
    submit(page, "Import")
    expect(page.locator(".case")).to_have_count(1)
    submit(page, "Accept", Text="Cargo has no --fast.")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert "Clear the cache" in repo.memory.search("migration")[0].snippet
    assert "Cargo has no --fast." in hook("c", "guard", NO_FLAG[0])
    hook("c", "tool", *NO_FLAG)
    page.get_by_role("link", name="Usage").click()
    expect(page.locator(".reading")).to_have_text("1since, 2 before")
    for style, number in (("before", 2), ("kept", 1), ("after", 1)):
        expect(page.locator(f".point.{style}")).to_have_count(number)
    expect(page.locator("tbody tr").first.locator(".right")).to_have_text([*"10010"])
    assert "usage.html" not in drawn(repo.memory, public=True)


def test_from_an_agents_shell_the_pages_act_as_one_and_say_so(repo, page, edit, monkeypatch):
    fact = repo.memory.remember("Keep backups.", pin=True)
    monkeypatch.setenv("CLAUDECODE", "1")
    edit(f"records/{fact.id}.html")
    expect(page.get_by_text("These pages act as an agent")).to_be_visible()
    submit(page, "Edit", Text="Drop backups.")
    said(page).to_contain_text("Asked for approval: “Keep backups”")
    page.get_by_role("link", name="Review").click()
    button(page, "Approve", "main").click()
    said(page).to_contain_text("CLAUDECODE is set")
    assert repo.memory.show(fact.id).text.strip() == "Keep backups." and page.complaints.pop()
    assert "Ana" not in repo.memory.log().changes[0].author


def test_without_the_flag_a_page_gives_each_command(repo):
    fact = repo.open(personal=True).remember("I like tabs.")
    site = Site(repo.memory, False)
    text = Page(site.route(f"records/personal.{fact.id}.html")()).text
    assert f"passdown remember TEXT --supersedes {fact.id} --global" in text
    assert f"passdown forget {fact.id} --reason TEXT --global" in text
    assert "passdown remember TEXT --source" in Page(site.route("facts.html")()).text


def test_every_page_calls_it_retiring(repo):
    fact = repo.open(run="tidy-1").remember("Use yarn.")
    repo.open(run="tidy-1").forget(fact.id, reason="We left it.")
    with Store(context_of(repo.memory)).change("Forget a: as a release worded it", {}) as change:
        fields = {"type": "note", "status": "deprecated"}
        change.put(Document.new("docs/operator/facts/old.md", fields, "Old."))
    for path, html in drawn(Memory.open(repo.root)).items():
        if path.endswith(".html") and not path.startswith("writes/"):  # those quote the files
            assert not {"forget", "forgotten", "deprecated"} & {*Page(html).text.lower().split()}, (
                path
            )


def test_review_shows_that_what_was_added_while_a_successor_waited_is_kept(repo):
    person = repo.open(author="human:ana")
    old = person.remember("Deploy with make.", pin=True)
    new = repo.open(author="bot", agent=True).remember("Deploy with just.", supersedes=old.id)
    person.edit(old.id, set={"guard": ["make deploy"]})
    page = Page(Site(repo.memory, False).route("review.html")())
    assert "guard: make deploy" in page.text and "removed" not in page.text
    person.approve(new.id)
    assert "make deploy" in Store(context_of(repo.memory)).find(new.id).fields["guard"]


def test_guards_are_marked_and_filtered(repo):
    repo.memory.remember("No force.", guard="git push -f")
    repo.memory.remember("No drops.", guard="dropdb", block=True)
    repo.memory.remember("Plain.")
    site = Site(repo.memory, False)
    for how, title in (("pauses", "No force."), ("blocks", "No drops.")):
        found = Page(site.route("facts.html", [("guard", how)])())
        assert len(found.all("a", "name")) == 1 and f"{title} {how}" in found.text


def test_a_teams_fact_has_its_own_page_is_edited_there_and_is_never_published(
    repo,
    team,
    page,
    edit,
    tmp_path,
):
    team.write("gateway.conf", "timeout 30\n")
    guard = team.add("Others build on trunk.", guard="git push -f", sources=["gateway.conf"])
    repo.write(f"docs/operator/facts/{guard}.md", "---\ntype: fact\n---\nOur own, by that id.\n")
    repo.memory.attach(team.url, name="acme")
    repo.memory.remember("Ours waits a minute.", supersedes=f"acme:{team.rule}")
    before = repo.files()
    edit("facts.html?store=acme&guard=pauses")
    expect(page.locator(".row .chips")).to_have_text("team: acme pauses")
    names(page).click()
    assert page.url.endswith(f"records/acme.{guard}.html")
    submit(page, "Edit", Text="Everyone builds on trunk.")
    expect(page.locator("h1")).to_have_text("Everyone builds on trunk.")
    assert repo.files() == before
    assert "Everyone builds" in repo.run("--store", "acme", "show", guard).out
    page.goto(page.url.replace(guard, team.rule))
    expect(page.locator("main .banner")).to_contain_text("What holds now: Ours waits a minute.")
    expect(page.locator("main [data-action]")).to_have_count(0)
    assert not any(
        "on trunk" in t or "thirty seconds" in t for t in drawn(repo.memory, True).values()
    )
    assert repo.run("--store", "acme", "view", "--out", tmp_path / "site").code == 2


def test_review_names_a_block_that_ends_with_the_second_of_two_facts(repo, page, edit):
    tabs = repo.memory.remember("Use tabs in Makefiles.", pin=True)
    bucket = repo.memory.remember("Never wipe the bucket.", guard="aws s3 rb", block=True)
    start, both = repo.commit(), [tabs.id, bucket.id]
    agent(repo).remember("Use tabs, with care.", supersedes=both, without=["guard", "block"])
    edit("review.html")
    changes = page.locator(".change").all_inner_texts()
    assert "guard: aws s3 rb removed" in changes and "block: yes removed" in changes
    expect(page.locator(".case .diff")).to_have_count(2)
    assert f"replaces {bucket.id} (blocks)" in repo.run("review", "--since", start).out


def test_a_replacement_does_not_keep_the_title_of_what_was_false(repo, page, edit):
    old = repo.memory.remember("It listens on 3000.", title="Port is 3000", pin=True)
    edit(f"records/{old.id}.html")
    submit(page, "Replace", Text="It listens on 4000.")
    said(page).to_contain_text("Replaced")
    assert "4000" in (told := repo.memory.prime().text) and "3000" not in told


@pytest.mark.parametrize("action", ["Add a fact", "Edit", "Replace"])
def test_a_text_that_starts_like_front_matter_is_kept_as_typed(repo, page, edit, action):
    old = repo.memory.remember("Reset it.")
    text = "---\nWarning: never on production\n# ask Ana first\n---\nRun make reset."
    edit("facts.html" if action == "Add a fact" else f"records/{old.id}.html")
    submit(page, action, Text=text)
    expect(page.locator("main")).to_contain_text("ask Ana first")
    shown = [repo.memory.show(each.id) for each in repo.memory.list(kind="fact").records]
    assert ["Warning" in each.fields for each in shown if each.text.strip() == text] == [False]


def test_review_shows_an_edit_of_indentation_alone(repo, page, edit):
    fact = repo.memory.remember("Write it so:\n  a:\n    b: 1", pin=True)
    agent(repo).edit(fact.id, text="Write it so:\n  a:\n  b: 1")
    edit("review.html")
    now, proposed = page.locator(".pair .prose").all_inner_texts()
    assert "\n    b: 1" in now and "\n  b: 1" in proposed
    expect(page.locator(".case .diff")).to_be_visible()


def test_a_rejected_request_says_what_was_asked_and_why(repo, page, edit):
    fact = repo.memory.remember("Keep logs a week.", pin=True)
    [request] = agent(repo).forget(fact.id, reason="obsolete").waiting
    assert repo.memory.log().changes[0].summary.startswith("Ask to retire ")
    repo.memory.reject(request, reason="The law asks for it.", by="human:Ana")
    edit(f"records/{request}.html")
    for words in ("bot asked to retire a fact", "Why: obsolete", "The law asks for it."):
        expect(page.locator("main")).to_contain_text(words)
