import pytest

from passdown.formats.comparison import comparison_key, document_key
from passdown.formats.document import Document


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Title\n===\n* a\n* b", "# Title\n\n- a\n- b\n"),
        ("3) a\n4) b", "3. a\n1. b"),
        ("__a__ *b* 2 * 3 &amp;", "**a** _b_ 2 \\* 3 &"),
        ("a|b\n-|-\n1|2", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"),
        ("a  \r\nb", "a\\\nb"),
        ("    x = 1", "```\nx = 1\n```"),
        ("[a][R]\n\n[R]: <u>\n\nb", "[a][r]\n\nb\n\n[r]: u"),
        ("~~~js\nf({a:'x'})\n~~~", '```js\nf({ a: "x" });\n```'),
    ],
)
def test_layout_does_not_count(first, second):
    assert comparison_key(first) == comparison_key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Do deploy.", "Do not deploy."),
        ("now here", "nowhere"),
        ("x < 1", "x > 1"),
        ("-5", "5"),
        ("`rm *`", "`rm`"),
        ("Keep it.", "~~Keep it.~~"),
        ("- [ ] a", "- [x] a"),
        ("## Hazards", "Hazards"),
        ("404. Gone", "410. Gone"),
        ("[a][r]\n\n[r]: u", "[a][r]\n\n[r]: v"),
        ("<!-- a -->", "<!-- b -->"),
        ("```py\nif a:\n  b\n```", "```py\nif a:\nb\n```"),
        ("```js\nf(10)\n```", "```js\nf(1)\n```"),
    ],
)
def test_what_is_said_counts(first, second):
    assert comparison_key(first) != comparison_key(second)


def test_data_is_compared_by_value():
    texts = ('{"a":0.50,"b":10}', '{ "b": 10, "a": 0.5 }', '{"a":0.5,"b":1}', '{"a":"0.5","b":10}')
    first, same, *others = (document_key(Document.from_text("a.json", text)) for text in texts)
    assert first == same
    assert first not in others
