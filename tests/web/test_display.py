import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.services.pages import display
from tests.web.reading import Page

PAGES = {"docs/plans/a b.md": "records/a.html", "plan_a": "records/a.html"}


def render(text):
    return Page(display.render(text, "docs/facts/own.md", PAGES.get, page="records/own.html"))


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("[x](../plans/a%20b.md)", "records/a.html"),
        ("[x](</docs/plans/a b.md#Open-questions>)", "records/a.html#h-open-questions"),
        ("[x](#why)", "records/own.html#h-why"),
        ("`plan_a`", "records/a.html"),
        ("<https://example.com/a?b=1>", "https://example.com/a?b=1"),
        ("![x](https://example.com/a.png)", "https://example.com/a.png"),
        ("[`x`](mailto:a@example.com)", "mailto:a@example.com"),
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
    assert page.text if target else page.text == text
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
    body = display.without_opening(text.replace("\n", newline), "Title", "x")
    assert display.gist(body) == "It works ↵ in ci."


def test_an_opening_that_the_page_does_not_show_stays_in_the_text():
    for text in ("# Schema\nColumns.", "author: the field that names a writer"):
        assert display.without_opening(text, "Orders", "tester") == text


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
        ">= 3.11 is needed",
        "# is the comment sign",
        "## Languages like C #",
        "~~~ is no fence",
        "007. Bond",
        "___",
    ],
)
def test_code_outside_backticks_is_shown_as_written(text):
    assert render(text).html == f"<p>{html.escape(text, quote=False)}</p>\n"
    assert display.gist(text) == text


def test_marks_around_whole_words_are_still_marks():
    page = render("**Why:** it is (**`slow`**), ~~not~~ **very, very bad**.\n**Next** one")
    assert (len(page.all("strong")), len(page.all("s"))) == (4, 1)
    assert "*" not in page.text


SIGNS = r"""# ## > >= + - * 1. 7) 500. 01. | || \| |---| |:-:|--:| --- === *** ** ~~ ~~~ ``` `
    _ __ \ [ ] ( ) ]( ![ < > &amp; &#35; <b> <!-- " : [x]: https://example.com/a%20b
    plan_a a Z 部""".split()  # noqa: SIM905
GAPS = ["", " ", " ", " ", "\n", "\n", "\n\n", "\n  ", "\n    ", "\n\t", "  \n", "\r\n"]
BLOCKS = ["| a | b |\n|---|--:|\n| c ", "```sh x\n", "\n```\n", "[w](https://e.com)", "- " * 12]
PIECES = st.tuples(st.sampled_from(SIGNS + BLOCKS * 2), st.sampled_from(GAPS)).map("".join)
# How each element that a page draws was written, as the signs before and after its text.
WRITTEN = {
    "code": ("`*", "`*"),
    "pre": ("(`{3,}|~{3,})?", "(`{3,}|~{3,})?"),
    "strong": (r"\*\*", r"\*\*"),
    "s": ("~~", "~~"),
    "hr": ("---+", ""),
    "tr": (r"\|", ""),
    "td": ("", r"\|"),
    "th": ("", r"\|"),
    "thead": ("", r"\|(:?-+:?\|)+"),
} | dict.fromkeys(["h2", "h3", "h4", "h5", "h6"], ("#+", ""))


class Source(Page):
    """A pattern for all that the HTML may have been made from, less its spaces."""

    def __init__(self, html):
        self.pattern, self._ends = "", []
        super().__init__(re.sub(r'<li>(?=<span class="sign">)', '<li class="signed">', html))

    def handle_starttag(self, tag, attributes):
        named, (before, after) = dict(attributes), WRITTEN.get(tag, ("", ""))
        if tag == "li" and "class" not in named:
            before = f"0*{named['value']}[.)]" if "value" in named else "-"
        elif tag == "a" and named["href"].startswith("https"):
            before, after = r"[\[<]", rf"(>|\]\(<?{re.escape(named['href'])}>?\))"
        elif tag == "a":
            before, after = r"\[?", r"(\]\(.+?\))?"
        self.pattern += before
        self._ends += [after] * (tag not in ("br", "hr"))

    def handle_endtag(self, tag):
        self.pattern += self._ends.pop()

    def handle_data(self, data):
        self.pattern += re.escape("".join(data.split()))


@pytest.mark.slow
@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=14).map("".join))
def test_every_character_is_on_the_page_or_is_markup_that_it_draws(text):
    drawn = render(text).html
    assert re.fullmatch(Source(drawn).pattern, "".join(text.split())), drawn


def test_a_gist_keeps_code_and_keeps_commands_apart():
    text = "Run:\n```sh\nnpm ci\nnpm test\n```\n+ is kept\n\n| a |\n|---|"
    assert display.gist(text) == "Run: sh npm ci ↵ npm test ↵ + is kept"


def test_only_wrapped_sentences_lose_their_line_ends():
    long = "the release and all of its assets to the shared bucket"
    assert not render(f"Upload {long}\nbefore you tag it.").all("br")
    for start in ("RFC 12 puts", "[`a.md`](a.md) puts", "`push` puts", "**Note:** put"):
        assert not render(f"{start} {long}\nin these steps:").all("br")
    assert render(f"`upload {long}`\n`make all`.").all("br")
    assert not render(f"Upload {long}\nwith `cp -r out/ .` or [this](a/b.md).").all("br")
    for command in ("rm -rf dist", "cat out/log", "make && make check", "CI=1 make"):
        assert render(f"Upload {long} with\n{command} and then go on.").all("br")
    for text in (f"upload {long}\ncp -r out .", f"To upload {long}:\nmake all.", "Go on\nStop."):
        assert render(text).all("br")
