"""A large memory, whose whole figures come from another process."""

import os
import time

import pytest

from passdown.web.overview import MOST_AT_ONCE
from passdown.web.site import Site
from tests.store.operations.test_features import KIND, install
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


@pytest.mark.slow
def test_with_an_overview_a_page_reads_only_the_records_that_it_shows(repo):
    for number in range(150):
        repo.write(f"{FACTS}/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")
    known = Site(repo.memory, False).overview()
    # Now reads the pairs that it would have a person tidy.
    for path, most in (("index.html", 30), ("facts.html", 50), ("records/f7.html", 1)):
        site = Site(repo.memory, False, known=known, behind=True)
        site.route(path)()
        assert len(site.snapshot._items) <= most and site.snapshot.known.keys() == known.keys()


def fill(repo):
    for number in range(MOST_AT_ONCE + 1):
        repo.write(f"{FACTS}/f{number}.md", f"---\ntype: fact\n---\nRule {number}.\n")


def now_when(url, is_ready):
    """The text of Now, once the site's version passes the test."""
    for _ in range(300):
        if is_ready(ask(url, "/version").text):
            break
        time.sleep(0.2)
    return Page(ask(url, "/").text).text


@pytest.mark.slow
def test_the_counts_of_a_large_memory_catch_up(repo, serve):
    fill(repo)
    url, _ = serve()
    assert "0 stale facts" in Page(ask(url, "/").text).text
    repo.write(f"{FACTS}/old.md", OVERDUE)
    text = Page(ask(url, "/").text).text
    assert "0 stale facts" in text and "counts are being brought up to date" in text
    text = now_when(url, lambda version: "-" not in version)
    assert "1 stale fact " in text and "brought up to date" not in text


FAILING = """
    def places(self, store):
        import os, sys
        if "passdown.web.overview" in sys.orig_argv and store.tree.exists("fail"):
            FAULT
        return ()
FEATURE"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise SystemExit('It is too large.')", "It is too large. It will be tried again."),
        ("os.kill(os.getpid(), 9)", "signal 9 ended it"),
        ("os._exit(0)", "EOFError"),
    ],
)
def test_pages_say_why_the_counts_are_behind(repo, serve, tmp_path, monkeypatch, fault, reason):
    install(tmp_path / "packages", KIND.replace("\nFEATURE", FAILING.replace("FAULT", fault)))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "packages"), prepend=os.pathsep)
    fill(repo)
    url, _ = serve()
    now_when(url, lambda version: "-" not in version)
    repo.write("fail", "")
    repo.write(f"{FACTS}/old.md", OVERDUE)
    text = now_when(url, lambda version: version.count("failed") == 2)
    assert f"The counts are behind, because a worker failed: {reason}" in text
    assert f"The findings of tidy are behind, because a worker failed: {reason}" in text
    assert "0 stale facts" in text and "brought up to date" not in text
    assert "counts are behind" in Page(ask(url, "/facts.html").text).text
    (repo.root / "fail").unlink()
    repo.write(f"{FACTS}/older.md", OVERDUE)
    text = now_when(url, lambda version: "-" not in version)
    assert "2 stale facts" in text and "a worker failed" not in text


def test_a_kept_diff_is_not_shown_once_its_source_changes_again(repo):
    repo.write("limit.py", "LIMIT = 1\n")
    repo.memory.remember("The limit is one.", sources=["limit.py"])
    repo.commit()
    repo.write("limit.py", "LIMIT = 2\n")
    known = Site(repo.memory, False).overview()
    repo.write("limit.py", "LIMIT = 30\n")
    text = Page(Site(repo.memory, False, known=known, behind=True).route("review.html")()).text
    assert "LIMIT = 30" in text and "LIMIT = 2" not in text
