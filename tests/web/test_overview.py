"""A large memory, whose whole figures come from another process."""

import time

from passdown.web.overview import MOST_AT_ONCE
from passdown.web.site import Site
from tests.web.reading import Page, ask

FACTS = "docs/operator/facts"
OVERDUE = "---\ntype: fact\nstale_after: 2020-01-01\n---\nOld.\n"


def test_pages_that_are_behind_still_show_each_record_as_it_is(repo):
    for name in ("gone", "verified", "kept"):
        repo.write(f"{FACTS}/{name}.md", OVERDUE.replace("Old", name))
    known = Site(repo.memory, False).overview()
    (repo.root / FACTS / "gone.md").unlink()
    repo.memory.verify("verified")
    new = repo.memory.remember("New.")
    site = Site(repo.memory, False, known=known, behind=True)

    def listed(*query):
        links = Page(site.route("facts.html", query)()).all("a", "name")
        return {link["href"][len("records/") : -len(".html")] for link in links}

    assert listed() == {new.id, "verified", "kept"}
    assert listed(("state", "stale")) == {"kept"}
    assert "1 stale fact " in Page(site.route("index.html")()).text


def test_with_an_overview_a_page_reads_only_the_records_that_it_shows(repo):
    for number in range(150):
        repo.write(f"{FACTS}/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")
    known = Site(repo.memory, False).overview()
    # Now reads the pairs that it would have a person tidy.
    for path, most in (("index.html", 30), ("facts.html", 50), ("records/f7.html", 1)):
        site = Site(repo.memory, False, known=known, behind=True)
        site.route(path)()
        assert len(site.snapshot._items) <= most and site.snapshot.known.keys() == known.keys()


def test_the_counts_of_a_large_memory_catch_up(repo, serve):
    for number in range(MOST_AT_ONCE + 1):
        repo.write(f"{FACTS}/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")
    url, _ = serve()
    assert "0 stale facts" in Page(ask(url, "/").text).text
    repo.write(f"{FACTS}/old.md", OVERDUE)
    text = Page(ask(url, "/").text).text
    assert "0 stale facts" in text and "counts are being brought up to date" in text
    for _ in range(300):
        if "-" not in ask(url, "/version").text:
            break
        time.sleep(0.2)
    text = Page(ask(url, "/").text).text
    assert "1 stale fact " in text and "brought up to date" not in text
