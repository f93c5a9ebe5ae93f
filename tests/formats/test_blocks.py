import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.formats import blocks, markdown

LINES = (
    "||# h|## x #|  # i|#no|- a|* b|  - c|1. o|2. p|```|  ```|~~~|<!--|-->|<div>|<pre>|</pre>"
    "|text|===|---|-|> q|    code|[a]: b|- # h|- ```"
)
PLAIN_LINES = (
    "||# h|###  *x*\t y |## |###### six|- a|1. o|> q|> # q|- # h|- ```|> <div>|    code|\t# t"
    "|text|[a]:|[a]: b 'c|d'|***|- - -|`|    ==="
)


@pytest.mark.slow
@given(st.lists(st.sampled_from(LINES.split("|")), max_size=20))
def test_headings_among_fences_and_html_are_those_that_the_parser_finds(lines):
    text = "\n".join(lines)
    tokens = blocks.parser().parse(text)
    whole = [token.map for token in tokens if token.type == "heading_open" and not token.level]
    assert [[section.start, section.content] for section in markdown.sections(text)] == whole


@given(st.lists(st.sampled_from(PLAIN_LINES.split("|")), max_size=20))
def test_plain_headings_are_those_that_the_parser_finds(lines):
    text = "\n".join(lines)
    tokens = blocks.parser().parse(text)
    whole = [
        (int(token.tag[1]), " ".join(tokens[n + 1].content.split()), *token.map)
        for n, token in enumerate(tokens)
        if token.type == "heading_open" and not token.level
    ]
    assert [section[:4] for section in markdown.sections(text)] == whole
