"""Pages of a feature from another package."""

import os

import pytest

from tests.store.operations.test_features import KIND, install

PAGES = """
from passdown.services.pages.declare import Page, Pages, Section
from passdown.services.pages.snapshot import Item
class PAGES(Pages):
    sections = [Section(25, "Oddities", "", {"oddities": ""})]
    news = "Odd news"
    def routes(self):
        yield Page("oddities", "odd/all.html", self.snapshot.of_kind("odd"))
"""


@pytest.fixture
def build(repo, tmp_path, monkeypatch):
    """Build the site with this `pages` module installed. Gives its warnings and its pages."""

    def run(pages):
        repo.memory.remember("Use pnpm.")
        repo.write("docs/operator/odd/one.md", "Some text.\n")
        install(tmp_path / "packages", KIND)
        folder = tmp_path / "packages/odd"
        (folder / "pages.py").write_text(pages)
        (folder / "templates").mkdir()
        (folder / "templates/all.html").write_text("{{ rows[0].record.title }}")
        (folder / "templates/blocks.html").write_text(
            "{% macro side() %}{{ own.news }}{% endmacro %}"
        )
        monkeypatch.setenv("PYTHONPATH", str(folder.parent), prepend=os.pathsep)
        reply = repo.spawn("view", "--out", tmp_path / "site")
        assert reply.code == 0
        site = {file.stem: file.read_text() for file in (tmp_path / "site").rglob("*.html")}
        return reply.out + reply.err, site

    return run


@pytest.mark.slow
def test_a_feature_adds_a_section_a_page_and_a_block(build):
    said, site = build(PAGES)
    assert "broken" not in said and site["oddities"] == "The first title"
    assert "Odd news" in site["index"] and 'href="oddities.html"' in site["facts"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "pages",
    [
        "1 / 0",
        "PAGES = 3",
        PAGES.replace("of_kind", "of_knid"),
        PAGES.replace("news =", "olds ="),
        PAGES.replace("odd/all.html", "odd/none.html"),
        PAGES + "    def rows(self, item): 1 / 0",
        PAGES + "    items = {'odd': type('Odd', (Item,), {'noun': property(lambda _: 1 / 0)})}",
        PAGES + "    items = {'odd': type('Odd', (Item,), {'template': 'odd/none.html'})}",
    ],
    ids=["import", "no class", "routes", "block", "page", "rows", "item", "record page"],
)
def test_broken_pages_are_named_and_hide_nothing(build, pages):
    said, site = build(pages)
    assert "The kind odd is broken" in said and "The kind odd is broken" in site["index"]
    assert "Use pnpm" in site["facts"] and "Some text." in site["odd-one"]
