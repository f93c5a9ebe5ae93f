import functools
import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown import Memory, UsageError
from passdown.cli import app, hooks, running
from passdown.cli.session import Session
from passdown.store.context import Context

WORDS = ["prime", "search", "300", "x y", "", "-", "--", "--full", *running.GLOBAL]
WORDS += [option for options in running.OPTIONS.values() for option in options]


class CalledError(Exception):
    pass


ENDINGS = CalledError, UsageError


def call_made(dispatch, line):
    """The function that a line ends in, with all of its arguments and the global options."""
    session = Session()

    def recording(function):
        @functools.wraps(function)
        def record(_, *ordered, **named):
            bound = inspect.signature(function).bind(None, *ordered, **named)
            bound.apply_defaults()
            raise CalledError(function.__name__, bound.arguments)

        return record

    with pytest.MonkeyPatch.context() as patch, pytest.raises(ENDINGS) as called:
        patch.setattr(Session, "context", lambda _: Context("", "", [], None, "", ""))
        patch.setattr(hooks, "_hook_reply", recording(hooks._hook_reply))
        for name in {*running.OPTIONS, "_briefing"} - {"prime"}:  # each `prime` ends there
            owner = next(api for api in Memory.__mro__ if name in vars(api))
            patch.setattr(owner, name, recording(getattr(owner, name)))
        dispatch(line, session)
    if called.type is UsageError:  # such as for `--stop` without `--hook`
        return called.value.message
    name, given = called.value.args
    given |= given.pop("request", {})
    return name, {key: value for key, value in given.items() if value}, vars(session)


def assert_same(line):
    assert running.parse(line)
    assert call_made(running._dispatch, line) == call_made(app.dispatch, line)


@pytest.mark.parametrize(
    "line",
    [
        "prime",
        "--json -C src prime --budget 300 --for --json --hook claude",
        "prime --hook codex --at tool",
        "prime --hook codex --stop",
        "check --since HEAD --strict",
        "search two --all words --limit 3 --kind fact --json",
        "remember text --source a.py --tag x --source b.py --type gotcha",
        "note text --json",
    ],
)
def test_the_usual_lines_are_read_as_click_reads_them(line):
    assert_same(line.split())


@pytest.mark.slow
@given(st.sampled_from(list(running.OPTIONS)), st.lists(st.sampled_from(WORDS), max_size=4))
def test_any_other_line_is_read_the_same_or_left_to_click(name, words):
    if running.parse([name, *words]):
        assert_same([name, *words])


def test_the_defaults_are_the_same(repo, memory):
    for n in range(7):
        memory.remember(f"Fact {n}.")
    for line in (["prime"], ["search", "fact"]):
        assert repo.run(*line) == repo.run(*line, "--read-only")
