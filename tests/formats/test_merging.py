import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.formats.document import Document
from passdown.formats.git_text import marker_line, sides_of
from passdown.formats.merge_values import merge_fields, merge_keys
from passdown.formats.merging import merge_documents, merge_json, merge_text
from tests.support import need

BASE = """\
---
tags: [a, b]  # topics
owner: ana
odd: 1.10
---

# Plan

## One

first
second
third

## Two

text
"""
texts = st.lists(st.sampled_from("abcdef"), max_size=6).map(
    lambda ls: "".join(f"{c}\n" for c in ls)
)


def merge(ours, theirs, prefer=None):
    merged = merge_documents(*(Document.from_text("a.md", t) for t in (BASE, ours, theirs)), prefer)
    return merged.data.decode(), list(merged.conflicts)


def test_lists_merge_as_sets_and_unknown_fields_stay():
    ours, theirs = BASE.replace("[a, b]", "[b]"), BASE.replace("[a, b]", "[a, b, c]")
    assert merge(ours, theirs) == merge(theirs, ours) == (BASE.replace("[a, b]", '["b", "c"]'), [])


def test_neighbouring_fields_and_new_sections_merge():
    need("git")
    ours = BASE.replace("ana", "bo").replace("first", "1st") + "\n## Mine\n\nx\n"
    theirs = BASE.replace("1.10", "1.20").replace("third", "3rd") + "\n## Yours\n\ny\n"
    text, conflicts = merge(ours, theirs)
    assert (text, conflicts) == merge(theirs, ours)
    assert "owner: bo\nodd: 1.20\n" in text and "1st\nsecond\n3rd" in text
    assert "## Mine\n\nx\n" in text and "## Yours\n\ny\n" in text


def test_a_true_conflict_keeps_both_until_a_side_is_named():
    ours, theirs = (BASE.replace("ana", name).replace("text", name) for name in ("bo", "cy"))
    text, conflicts = merge(ours, theirs)
    assert conflicts == ["the field `owner`", "the text under `## Two`"]
    assert marker_line(text) and sides_of(text) == (None, ours, theirs)
    text, conflicts = merge(ours, theirs, "theirs")
    assert not conflicts and "bo" not in text
    assert Document.from_text("a.md", text).fields["owner"] == "cy"


def test_an_addition_to_a_removed_section_is_a_conflict():
    assert merge(BASE.replace("\n## Two\n\ntext\n", ""), BASE + "more\n")[1]


def test_two_added_lists_share_their_common_items():
    ours, theirs = "- base\n- one\n  more\n- zero\n", "- base\n- one\n  more\n- two\n"
    merged = ("- base\n- one\n  more\n- two\n- zero\n", False)
    assert merge_text("- base\n", ours, theirs) == merge_text("- base\n", theirs, ours) == merged
    assert merge_text("x\n", "x\n\nA:\n- cheap\n", "x\n\nB:\n- cheap\n")[0].count("- cheap") == 2


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("- [ ] a\n- [ ] b\n", "- [x] a\n- [ ] b\n", "- [ ] a\n- [x] b\n", "- [x] a\n- [x] b\n"),
        ("- a", "- a\n- b", "- a\n- c", "- a\n- b\n- c"),
        ("- a\n", "- a\r\n- b\r\n", "- a\n- c\n", "- a\r\n- b\r\n- c\r\n"),
        ("- a\r", "- a\r- b\r", "- a\r- c\r", "- a\r- b\r- c\r"),
        ("|k|\n|-|\n", "|k|\n|-|\n|a|\n", "|k|\n|-|\n|b|\n", "|k|\n|-|\n|a|\n|b|\n"),
        ("# T\n", "# T\n\n## A\n", "# T\n\nz\n", "# T\n\nz\n\n## A\n"),
        ("## T\n", "## T\n\n## A\n", "## T\n\n### Z\n", "## T\n\n### Z\n\n## A\n"),
        ("a\n\nb\n", "a\n", "a\n\nb\n\nc\n", "a\n\nc\n"),
    ],
)
def test_whole_blocks_that_only_touch_both_stay(base, ours, theirs, merged):
    assert merge_text(base, ours, theirs) == merge_text(base, theirs, ours) == (merged, False)


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("Do\nit\n", "Never do\nit\n", "Do\nit daily\n"),
        ("```\n- a\n```\n", "```\n- a\n- b\n```\n", "```\n- a\n- c\n```\n"),
        ("- a\n- b\n", "- a\n", "- a\n- b\n  - part of b\n"),
        ("## A\n\n## B\n", "## A\n", "## A\n\n## B\n\n### Part of B\n"),
    ],
)
def test_changes_that_may_depend_on_each_other_conflict(base, ours, theirs):
    assert merge_text(base, ours, theirs)[1] and merge_text(base, theirs, ours)[1]


def test_a_named_side_decides_only_what_is_disputed():
    need("git")
    base = "One\ntwo\n\n## List\n\n- a\n"
    ours, theirs = base.replace("One", "1") + "- b\n", base.replace("two", "2") + "- c\n"
    assert merge_text(base, ours, theirs, "ours") == (ours + "- c\n", False)


def test_text_still_merges_where_git_is_not_installed(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert merge_text("a\n\nb\n", "A\n\nb\n", "a\n\nB\n") == ("A\n\nB\n", False)
    assert merge_text("a\n", "b\n", "c\n")[1]


def test_comments_stay_beside_a_value_that_the_other_side_changed():
    ours = BASE.replace("owner: ana", "# who\nowner: ana  # ask first")
    theirs = BASE.replace("ana", "bo")
    assert merge(ours, theirs) == merge(theirs, ours) == (ours.replace("ana", '"bo"'), [])
    assert merge(ours, BASE.replace("owner: ana\n", ""))[1] == ["the field `owner`"]
    assert merge(ours, BASE.replace("ana", "ana # gone"))[1] == ["the field `owner`"]


def test_one_key_added_on_two_lines_stands_once():
    ours, theirs = BASE.replace("tags:", "due: 1\ntags:"), BASE.replace("1.10\n", "1.10\ndue: 1\n")
    text, conflicts = merge(ours, theirs)
    assert text in (ours, theirs) and not conflicts


def test_one_tag_added_on_two_lines_stands_once():
    tags = ("ab", "cab", "abc")
    texts = ("---\ntags:\n" + "".join(f"- {tag}\n" for tag in side) + "---\n" for side in tags)
    merged = merge_documents(*(Document.from_text("a.md", text) for text in texts))
    assert sorted(Document("a.md", merged.data).fields["tags"]) == ["a", "b", "c"]


def test_an_addition_to_a_removed_file_is_a_conflict():
    assert merge("", BASE + "\n## Three\n")[1]


def test_a_moved_key_stays_moved():
    assert merge_keys([*"abc"], [*"cab"], [*"abcd"]) == [*"cdab"]


def test_json_takes_the_indentation_from_the_side_that_changed_it():
    values = {"rows": [{"a": 1}]}, {"rows": [{"a": 1}]}, {"rows": [{"a": 1}], "more": {"b": 2}}
    base, ours, theirs = (
        Document.from_text("a.json", json.dumps(value, indent=indent))
        for value, indent in zip(values, (4, 1, 4), strict=True)
    )
    merged = merge_json(base, ours, theirs, None, lambda _: merge_fields(*values, None))
    assert merged.data.decode() == json.dumps(values[2], indent=1)


@pytest.mark.slow
@given(texts, texts, texts)
def test_text_merges_are_symmetric_and_lose_no_new_line(base, ours, theirs):
    text, conflicted = merge_text(base, ours + "ours\n", "theirs\n" + theirs)
    swapped = merge_text(base, "theirs\n" + theirs, ours + "ours\n")
    assert conflicted == swapped[1]
    assert conflicted or text == swapped[0]
    assert set(ours + theirs) - set(base) <= set(text)
    assert {"ours", "theirs"} <= set(text.split("\n"))
    assert merge_text(base, base, theirs) == (theirs, False)
