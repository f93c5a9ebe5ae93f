"""Damaged files through each editor. Raise PASSDOWN_TEST_FUZZ for a longer run."""

import contextlib
import os
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown import InvalidError
from passdown.formats import json_text, markdown, secrets
from passdown.formats.document import Document
from passdown.formats.merging import merge_documents
from passdown.formats.text import split_lines
from tests.formats.test_frontmatter import HAND_WRITTEN
from tests.formats.test_json_text import ALIGNED
from tests.formats.test_markdown import PAGE

fuzz = settings(max_examples=int(os.environ.get("PASSDOWN_TEST_FUZZ", 300)))
SPLINTERS = [
    *"\n\r\t :-#&*!|>'\"[]{},?%@`\\<=\0\x85\ufeff\u2028é🐘",
    "---\n",
    "```",
    "\r\n",
    "//",
    "/*",
]


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(text)))
        splinter = "".join(draw(st.lists(st.sampled_from(SPLINTERS), max_size=3)))
        text = text[:at] + splinter + text[at + draw(st.sampled_from([0, 0, 1, 9])) :]
    return text


def changed_span(old, new):
    """The lines of `old` between what the two texts share at their start and at their end."""
    old, new = split_lines(old), split_lines(new)
    while old and new and old[0] == new[0]:
        old, new = old[1:], new[1:]
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return old


@pytest.mark.slow
@fuzz
@given(damaged(HAND_WRITTEN), st.sampled_from(["title", "empty", "tags", "notes", "owner", "new"]))
def test_the_front_matter_editor(text, key):
    before = Document.from_text("a.md", text)
    try:
        after = before.with_fields({key: ["x"]})
    except InvalidError as refusal:
        assert refusal.problems[0].line <= len(split_lines(text))
        return
    assert after.fields == before.fields | {key: ["x"]} and after.body == before.body
    starts = sorted([*map(before.line_of, before.fields), before.body_line])
    own = [
        range(a - 1, b)
        for a, b in pairwise(starts)
        if key in before.fields and a == before.line_of(key)
    ]
    allowed = [
        split_lines(before.text)[n]
        for span in own
        for n in span[: len(split_lines(before.text)) - span.start]
    ]
    assert all(line in allowed for line in changed_span(before.text, after.text))


@pytest.mark.slow
@fuzz
@given(damaged(PAGE), damaged("## New\n\ntext\n```\n"), st.integers(0, 3))
def test_the_section_editor(page, text, position):
    lines = split_lines(page)
    for section in markdown.sections(page)[position : position + 1]:
        for write in (markdown.replace_section, markdown.append_to_section):
            edited = write(page, section, text)
            assert edited.startswith("".join(lines[: section.content]))
            assert edited.endswith("".join(lines[section.stop :]))
            rivals = [
                [s.title for s in markdown.sections(t) if s.level <= section.level]
                for t in (page, edited)
            ]
            assert rivals[0] == rivals[1]


@pytest.mark.slow
@fuzz
@given(damaged(ALIGNED), st.booleans())
def test_the_json_editor(text, comments):
    try:
        value = json_text.load(text, "a.json", comments=comments)
    except InvalidError as refusal:
        assert refusal.problems[0].line <= len(split_lines(text)) + 1
        return
    if isinstance(value, dict) and value:
        grown = json_text.rewrite(text, value | {"new": [1]}, comments=comments)
        assert json_text.load(grown, "a.json", comments=comments) == value | {"new": [1]}
        assert json_text.rewrite(grown, value, comments=comments) == text


@pytest.mark.slow
@fuzz
@given(st.lists(damaged(HAND_WRITTEN + PAGE), min_size=3, max_size=3))
def test_merging_and_redacting(texts):
    assert secrets.redact(texts[0]) == texts[0]
    base, ours, theirs = (Document.from_text("a.md", text) for text in texts)
    with contextlib.suppress(InvalidError):
        first, second = merge_documents(base, ours, theirs), merge_documents(base, theirs, ours)
        assert sorted(first.conflicts) == sorted(second.conflicts)
