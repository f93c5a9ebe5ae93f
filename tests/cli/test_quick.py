import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.cli import app, quick, reads
from passdown.cli.session import Session

WORDS = ["prime", "search", "300", "x y", "", "-", "--", "--full", *quick.GLOBAL]
WORDS += [option for options in quick.OPTIONS.values() for option in options]


def by_click(line):
    """What click would call for this line, as quick.parse gives it."""
    session, calls = Session(), []
    with pytest.MonkeyPatch.context() as patch:
        for name in quick.OPTIONS:
            patch.setattr(reads, name, lambda _, name=name, **given: calls.append((name, given)))
        app.dispatch(line, session)
    return *calls[0], vars(session)


def assert_same(line):
    name, own, shared = quick.parse(line)
    default = by_click([name, *(["x"] if name == "search" else [])])
    assert by_click(line) == (name, default[1] | own, default[2] | shared)


@pytest.mark.parametrize(
    "line",
    [
        "prime",
        "--json -C src prime --budget 300 --for --json --hook claude",
        "search two --all words --limit 3 --kind fact --json",
    ],
)
def test_the_usual_lines_are_read_as_click_reads_them(line):
    assert_same(line.split())


@given(st.sampled_from(["prime", "search"]), st.lists(st.sampled_from(WORDS), max_size=4))
def test_any_other_line_is_read_the_same_or_left_to_click(name, words):
    if quick.parse([name, *words]):
        assert_same([name, *words])


def test_the_defaults_are_the_same(repo, memory):
    for n in range(7):
        memory.remember(f"Fact {n}.")
    for line in (["prime"], ["search", "fact"]):
        assert repo.run(*line) == repo.run(*line, "--read-only")
