import mdformat
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from passdown import InvalidError
from passdown.formats import frontmatter
from passdown.formats.document import Document
from passdown.formats.frontmatter import FrontMatter
from passdown.formats.schema import Schema

HAND_WRITTEN = """\
---
# Reviewed in May
title:   Rollout   # keep short
version: 1.10
country: NO
empty:
tags:
  # oldest first
  - api   # public
  - db
notes: |
  two
  lines

# the owner
owner: {name: Ünï, on_call: true}
quoted: 'it''s'
---
Body

---

more

---
"""
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=5,
)


def document(text):
    return Document.from_text("a.md", text)


def refusal(text):
    with pytest.raises(InvalidError) as raised:
        print(document(text).fields)
    return raised.value.problems[0]


@pytest.mark.parametrize("text", ["1.10", "NO", "0123", "12:30", "2025-10-24", "1e3", "12", "true"])
def test_text_stays_as_written(text):
    fields = document(f"---\nname: {text}\n---\n").fields
    assert Schema({"properties": {"name": {"type": "string"}}}, "s").typed(fields) == {"name": text}


def test_setting_one_field_changes_one_line():
    edited = document(HAND_WRITTEN).with_fields({"title": "KB: fix #12"})
    assert edited.text == HAND_WRITTEN.replace("Rollout", '"KB: fix #12"')
    assert edited.fields["title"] == "KB: fix #12"


def test_a_block_list_keeps_its_comments():
    edited = document(HAND_WRITTEN).with_fields({"tags": ["api", "ui"]})
    assert edited.text == HAND_WRITTEN.replace("  - db", '  - "ui"')


def test_rules_in_the_body_are_not_a_header():
    assert document(HAND_WRITTEN).body == "Body\n\n---\n\nmore\n\n---\n"


@pytest.mark.slow
@given(
    key=st.sampled_from([*document(HAND_WRITTEN).fields, "new", "odd key"]),
    value=values,
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
)
def test_an_edit_changes_nothing_outside_its_field(key, value, newline, encoding):
    text = HAND_WRITTEN.replace("\n", newline).rstrip()
    before = Document("a.md", text.encode(encoding))
    after = before.with_fields({key: value})
    assert after.fields == before.fields | {key: value}
    assert after.data == after.text.encode(encoding)
    lines = text.splitlines(keepends=True)
    first = before.line_of(key) - 1 if key in before.fields else 17
    length = {"tags": 4, "notes": 3}.get(key, int(key in before.fields))
    assert after.text.startswith("".join(lines[:first]))
    assert after.text.endswith("".join(lines[first + length :]))


@pytest.mark.slow
@given(st.dictionaries(st.sampled_from(["a", "b_c", "two words"]), values, min_size=1))
def test_what_is_written_reads_the_same_in_any_yaml_parser(fields):
    text = frontmatter.render(fields)
    assert document(text).fields == fields
    assert document(text.replace("---\n", "---\n# forces YAML\n", 1)).fields == fields
    assert yaml.safe_load(text[4:-4]) == fields


@pytest.mark.parametrize("key", document(HAND_WRITTEN).fields)
def test_removing_a_field_keeps_the_others(key):
    before = document(HAND_WRITTEN)
    after = before.with_fields({}, [key])
    assert after.fields == {name: value for name, value in before.fields.items() if name != key}
    assert "# the owner\n" in after.text


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_repeated_key_names_both_lines(quote):
    problem = refusal(f"---\nstate: {quote}a{quote}\nx: 1\nstate: {quote}b{quote}\n---\n")
    assert (problem.code, problem.line) == ("duplicate-key", 4)
    assert "lines 2 and 4" in problem.message


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("---\na: 1\nowner: [@me]\n---\n", "yaml", 3),
        ('---\na: 1\nb: "open\n---\n', "yaml", 3),
        ("---\na: é\nb: \x07\n---\n", "yaml", 3),
        ("---\na: 1\n", "front-matter", 1),
        ("---\n- a\n---\n", "front-matter", 2),
        ("---\na: " + "[" * 100_000 + "\n---\n", "too-deep", 2),
        ("---\na: " + "[" * 65 + "]" * 65 + "\n---\n", "too-deep", 2),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_front_matter_is_located(text, code, line):
    assert (refusal(text).code, refusal(text).line) == (code, line)


def test_aliases_cannot_expand_past_the_limit():
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    assert "8 MiB" in refusal("\n".join(["---", "a0: &a0 x", *levels, "---"])).message


def test_an_edit_that_would_change_an_alias_is_refused():
    with pytest.raises(InvalidError, match="cannot be edited in place"):
        document("---\na: &x 1\nb: *x\n---\n").with_fields({"a": 2})


def test_an_encoding_that_cannot_be_told_is_named():
    with pytest.raises(InvalidError, match=r"a\.md:2: the encoding cannot be told"):
        print(Document("a.md", "a\ncafé".encode("cp1252")).text)


@pytest.mark.parametrize(
    ("header", "said"),
    [("a:\u00a0x\nb: y\n", r"a.md:2: .* no-break space"), ("a:\n\t- x\n", r"a.md:3: .* a tab")],
)
def test_the_wrong_sort_of_space_is_named_at_its_line(header, said):
    with pytest.raises(InvalidError, match=said):
        _ = FrontMatter(f"---\n{header}---\n", "a.md").fields


def test_a_value_past_the_depth_limit_is_refused_as_such():
    with pytest.raises(InvalidError, match="deeper than the limit"):
        FrontMatter("---\n---\n", "a.md").updated(
            {"a": frontmatter.typed_value("[" * 70 + "]" * 70)}
        )


@pytest.mark.parametrize("value", ["Ellipsis", None])
def test_a_new_field_is_written_whatever_its_value(value):
    text = FrontMatter("---\na: 1\n---\n", "f.md").updated({"b": value})
    assert FrontMatter(text, "f.md").fields["b"] == value


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n"])
def test_flattened_fields_are_read_and_an_edit_restores_them(newline):
    fields = {"a": "x: *y* [z]", "links": ["long " * 20 + "end"], "by": {"b": None}, "n": 3}
    text = mdformat.text(Document.new("a.md", fields, "Body.").text)
    flat = Document.from_text("a.md", text.replace("\n", newline))
    assert (flat.fields, flat.body.strip()) == (fields, "Body.")
    mended = flat.with_fields({"n": 4})
    assert mended.text.startswith("---")
    assert (mended.fields, mended.body) == (fields | {"n": 4}, flat.body)
