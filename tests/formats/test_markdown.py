import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.formats import markdown

PAGE = """\
# Title

## One

first

```sh
# install
```

Two
---
- ## in a list

## Three
last"""
LINES = ["", "text", "# a", "## b", "### 09:00", "---", "===", "```", "~~~~", "<!--", "<pre>"]
LINES += ["- item", "  ## indented", "> # quoted", "    code", "<div>", "1. x", "[a]: b", "#"]
texts = st.lists(st.sampled_from(LINES), max_size=8).map("\n".join)


def outline(text, level=6):
    return [section.title for section in markdown.sections(text) if section.level <= level]


def test_only_real_headings_are_boundaries():
    assert outline(PAGE) == ["Title", "One", "Two", "Three"]


@pytest.mark.slow
@given(texts, st.integers(1, 3), st.sampled_from(["\n", "\r\n"]))
def test_replacing_a_section_changes_nothing_outside_it(text, position, newline):
    page = PAGE.replace("\n", newline)
    section, lines = markdown.sections(page)[position], page.splitlines(keepends=True)
    for write in (markdown.replace_section, markdown.append_to_section):
        edited = write(page, section, text)
        assert outline(edited, 2) == outline(page)
        assert edited.startswith("".join(lines[: section.content]))
        assert edited.endswith("".join(lines[section.stop :]))
        assert edited.count("\n") == edited.count(newline)


@given(texts, texts)
def test_an_appended_entry_is_always_an_entry(before, text):
    grown = markdown.append(before, "### 23:59\n\n" + markdown.contain(text, 3))
    assert grown.startswith(before)
    assert outline(markdown.append(grown, "### end"), 3)[-2:] == ["23:59", "end"]


@given(texts)
def test_a_list_item_stays_one_item(text):
    page = f"## A\n\n{markdown.list_item('x' + text)}\n- next\n\n## B\n"
    assert outline(page) == ["A", "B"]
    assert len(markdown.blocks(page)) == 4


@pytest.mark.parametrize("text", ["a\n\n---\n\nb\n\n---\n\nc", "```\n# x\n```", "#### deeper"])
def test_harmless_text_is_left_alone(text):
    assert markdown.contain(text, 3) == text


LINES = (
    "||# h|## x #|  # i|#no|- a|* b|  - c|1. o|2. p|```|  ```|~~~|<!--|-->|<div>|<pre>|</pre>"
    "|text|===|---|-|> q|    code|[a]: b|- # h|- ```|- a\n- b|- a\n\n+ b|- a -->"
)
PLAIN_LINES = (
    "||# h|###  *x*\t y |## |###### six|- a|1. o|> q|> # q|- # h|- ```|> <div>|    code|\t# t"
    "|text|[a]:|[a]: b 'c|d'|***|- - -|`|    ==="
)


@pytest.mark.slow
@given(st.lists(st.sampled_from(LINES.split("|")), max_size=20))
def test_headings_among_fences_and_html_are_those_that_the_parser_finds(lines):
    text = "\n".join(lines)
    tokens = markdown.parser().parse(text)
    whole = [token.map for token in tokens if token.type == "heading_open" and not token.level]
    assert [[section.start, section.content] for section in markdown.sections(text)] == whole


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_long_plain_list_is_kept_from_the_parser(gap, monkeypatch):
    parsed, parse = [], markdown.parse
    monkeypatch.setattr(markdown, "parse", lambda t, *rest: parsed.append(t) or parse(t, *rest))
    items = f"- an item{gap}" * 500
    page = f"# A\n{items}```\n# no\n{items}```\n<!--\n- a\n- b -->\n- c\n## B\n{items}~~~\n"
    found = [(section.title, section.start) for section in markdown.sections(page)]
    assert found == [("A", 0), ("B", page.split("\n").index("## B"))]
    assert markdown.without_open_block(page) == page.replace("~~~", "\\~~~")
    assert max(text.count("an item") for text in parsed) == 3


@given(st.lists(st.sampled_from(PLAIN_LINES.split("|")), max_size=20))
def test_plain_headings_are_those_that_the_parser_finds(lines):
    text = "\n".join(lines)
    tokens = markdown.parser().parse(text)
    whole = [
        (int(token.tag[1]), " ".join(tokens[n + 1].content.split()), *token.map)
        for n, token in enumerate(tokens)
        if token.type == "heading_open" and not token.level
    ]
    assert [section[:4] for section in markdown.sections(text)] == whole
