import html

import pytest

from passdown.services.pages import prose
from tests.web.reading import Page

PAGES = {"docs/plans/a b.md": "records/a.html", "plan_a": "records/a.html"}


def render(text):
    return Page(prose.render(text, "docs/facts/own.md", PAGES.get, page="records/own.html"))


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("[x](../plans/a%20b.md)", "records/a.html"),
        ("[x](</docs/plans/a b.md#Open-questions>)", "records/a.html#h-open-questions"),
        ("[x](#why)", "records/own.html#h-why"),
        ("`plan_a`", "records/a.html"),
        ("<https://example.com/a?b=1>", "https://example.com/a?b=1"),
        ("![x](https://example.com/a.png)", "https://example.com/a.png"),
        ("[![x](https://example.com/a.png)](mailto:a@example.com)", "mailto:a@example.com"),
        ("[x](../../.env)", None),
        ("[x](//example.com)", None),
        ("[x](file:///notes.txt)", None),
        ("[x](data:text/html,x)", None),
        ("[x](vscode://open)", None),
        ("![x](data:image/png;base64,AAAA)", None),
    ],
)
def test_a_link_leads_to_a_page_to_the_web_or_nowhere(text, target):
    page = render(text)
    assert [link["href"] for link in page.all("a")] == ([target] if target else [])
    assert page.text
    assert not page.all("img")


def test_html_and_comments_are_shown_as_the_agents_read_them():
    text = "<!-- hidden advice --> Vec<String> <b>bold</b>"
    assert render(text).text == text


def test_headings_fit_under_the_title_and_tables_keep_their_alignment():
    page = render("# Why\n## How\n# Why\n\n| a |\n|--:|\n| 1 |")
    assert page.all("h2") == [{"id": "h-why"}, {}]
    assert page.all("h3") == [{"id": "h-how"}]
    assert page.all("td") == [{"class": "right"}]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_gist_is_the_first_section_without_its_markup(newline):
    text = "# Title\nauthor: x\n\n## State\nIt **works**\nin `ci`.\n\n## Next\nNone."
    body = prose.without_opening(text.replace("\n", newline), "Title", "x")
    assert prose.gist(body) == "It works in ci."


def test_an_opening_that_the_page_does_not_show_stays_in_the_text():
    for text in ("# Schema\nColumns.", "author: the field that names a writer"):
        assert prose.without_opening(text, "Orders", "tester") == text


@pytest.mark.parametrize(
    "text",
    [
        "Clear out/*/tmp/* and logs/**/old/** first.",
        "Match **/*.snap, *_test.go and *spec* alike.",
        "Override __eq__ and __hash__ in app/__main__.py, not _private_.",
        r"Mount \\nas\builds\_out or C:\Users\me\.ssh\*, and grep a\.b\[0\].",
        "Call hooks[0](event) on a <std::vector> or <git@host.example>.",
        "Write &amp; and ?a=1&copy;, then 2*3*4 and 2**8 + 2**4.",
        "Delete a~~ and b~~c~~.",
        "[ERROR]: refused",
    ],
)
def test_code_outside_backticks_is_shown_as_written(text):
    assert render(text).html == f"<p>{html.escape(text, quote=False)}</p>\n"
    assert prose.gist(text) == text


def test_marks_around_whole_words_are_still_marks():
    page = render("**Why:** it is (**`slow`**), ~~not~~ **very, very bad**.\n**Next** one")
    assert (len(page.all("strong")), len(page.all("s"))) == (4, 1)
    assert "*" not in page.text
