from hypothesis import given
from hypothesis import strategies as st

from passdown.formats.document import Document
from passdown.formats.merging import marker_line, merge_documents, merge_text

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


def test_neighbouring_fields_and_lines_merge():
    ours = BASE.replace("ana", "bo").replace("first", "1st") + "\n## Mine\n\nx\n"
    theirs = BASE.replace("1.10", "1.20").replace("second", "2nd") + "\n## Yours\n\ny\n"
    text, conflicts = merge(ours, theirs)
    assert (text, conflicts) == merge(theirs, ours)
    assert "owner: bo\nodd: 1.20\n" in text and "1st\n2nd\nthird" in text
    assert "## Mine\n\nx\n" in text and "## Yours\n\ny\n" in text


def test_a_true_conflict_keeps_both_until_a_side_is_named():
    ours, theirs = (BASE.replace("ana", name).replace("text", name) for name in ("bo", "cy"))
    text, conflicts = merge(ours, theirs)
    assert conflicts == ["the field `owner`", "the text under `## Two`"]
    assert marker_line(text) and 'owner: "bo"' in text and 'owner: "cy"' in text
    text, conflicts = merge(ours, theirs, "theirs")
    assert not conflicts and "bo" not in text
    assert Document.from_text("a.md", text).fields["owner"] == "cy"


def test_an_addition_to_a_removed_section_is_a_conflict():
    assert merge(BASE.replace("\n## Two\n\ntext\n", ""), BASE + "more\n")[1]


def test_two_added_lists_share_their_common_items():
    ours, theirs = "- base\n- one\n  more\n- zero\n", "- base\n- one\n  more\n- two\n"
    merged = ("- base\n- one\n  more\n- two\n- zero\n", False)
    assert merge_text("- base\n", ours, theirs) == merge_text("- base\n", theirs, ours) == merged
    assert merge_text("x\n", "x\nA:\n- cheap\n", "x\nB:\n- cheap\n")[0].count("- cheap") == 2


@given(texts, texts, texts)
def test_text_merges_are_symmetric_and_lose_no_new_line(base, ours, theirs):
    text, conflicted = merge_text(base, ours + "ours\n", "theirs\n" + theirs)
    swapped = merge_text(base, "theirs\n" + theirs, ours + "ours\n")
    assert conflicted == swapped[1]
    assert conflicted or text == swapped[0]
    assert set(ours + theirs) - set(base) <= set(text)
    assert {"ours", "theirs"} <= set(text.split("\n"))
    assert merge_text(base, base, theirs) == (theirs, False)
