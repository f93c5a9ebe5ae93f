import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown import InvalidError
from passdown.formats import json_text

ALIGNED = """\
{
    "range": [0.01, 0.05],
    "rows": [
        { "id": "a",   "score": 0.80 },
        { "id": "b",   "score": 1e2 }
    ],
    "empty": []
}"""
values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.text('aé"\\', max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=12,
)


def test_one_changed_value_is_the_only_change():
    value = json_text.load(ALIGNED, "a.json")
    value["rows"][0]["score"] += Decimal("0.02")
    assert json_text.rewrite(ALIGNED, value) == ALIGNED.replace("0.80", "0.82")


def test_a_new_row_follows_the_indentation_and_goes_without_trace():
    value = json_text.load(ALIGNED, "a.json")
    value["rows"].insert(0, {"id": "c"})
    grown = json_text.rewrite(ALIGNED, value)
    assert (
        '"rows": [\n        {\n            "id": "c"\n        },\n        { "id": "a",  ' in grown
    )
    assert json_text.rewrite(grown, json_text.load(ALIGNED, "a.json")) == ALIGNED


@pytest.mark.slow
@given(values, values, st.sampled_from([None, 2, "\t"]))
def test_any_value_can_become_any_other(old, new, indent):
    text = json.dumps(old, indent=indent)
    assert json_text.rewrite(text, old) == text
    rewritten = json.loads(json_text.rewrite(text, new))
    assert json.dumps(rewritten, sort_keys=True) == json.dumps(new, sort_keys=True)


def test_comments_and_trailing_commas_survive():
    text = '{\r\n  // mine\r\n  "a": "http://x", /* b */\r\n}\r\n'
    value = json_text.load(text, "a.json", comments=True)
    grown = json_text.rewrite(text, value | {"b": {"c": 1}}, comments=True)
    assert json_text.load(grown, "a.json", comments=True) == {"a": "http://x", "b": {"c": 1}}
    assert json_text.rewrite(grown, value, comments=True) == text


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('{\n"a": 1,\n}', (2, 3), "invalid JSON"),
        ('{"NaN":\n NaN}', (2,), "NaN is not"),
        ('{"a": 1,\n"b": {"a": 1},\n"a": 2}', (3,), "lines 1 and 3"),
        ('[\n"\\ud83d"]', (2,), "half a character"),
        ("[" * 65 + "]" * 65, (1,), "limit of 64"),
        ("[" * 100_000, (1,), "limit of 64"),
        ("1" * 5000, (1,), "out of range"),
        ("[" + "9" * 5000 + "]]]", (1,), "out of range"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_faults_are_located(text, line, words):
    with pytest.raises(InvalidError, match=words) as raised:
        json_text.load(text, "a.json")
    assert raised.value.problems[0].line in line


def test_lines_of_nested_values():
    line_of = json_text.Lines(ALIGNED)
    assert [line_of(at) for at in ([], ["rows", 1, "score"], ["rows", 9], ["empty"])] == [
        1,
        5,
        3,
        7,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "it is empty"),
        ("// mine\n{}", "no comments"),
        ('{"a": [1,\n]}', "comma"),
        ('{"a": 1, }', "comma"),
        ("{'a': 1}", "double quotes"),
        ("{“a”: 1}", "straight"),
        ('{"a":\u00a01}', "no-break space"),
        ('{"a": True}', "write true"),
    ],
)
def test_the_usual_slips_are_named(text, cause):
    with pytest.raises(InvalidError, match=cause):
        json_text.load(text, "a.json")


def test_true_in_place_of_one_is_a_change_in_a_long_list():
    rows = [{"id": n, "on": 1} for n in range(300)]
    text = json.dumps(rows)
    rows[150]["on"] = True
    assert json_text.rewrite(text, rows) == json.dumps(rows)
