import re

import click
import pytest

from passdown.cli import app, running
from tests.support import BRIEF


def listed_in(help):
    commands = help[help.index("Every run:") : help.index("Examples:")]
    return set(re.findall(r"(?m)^  ([a-z-]+) ", commands))


def test_help_lists_the_everyday_commands_and_says_how_to_see_all(repo):
    short, whole = repo.run("--help"), repo.run("--help-all")
    assert short.code == whole.code == 0 and "`passdown --help-all` lists all" in short.out
    assert listed_in(short.out) == app._EVERYDAY and len(app._EVERYDAY) <= 18
    assert listed_in(whole.out) == set(app.passdown.list_commands(click.Context(app.passdown)))
    assert {"merge-driver", "measure", "mcp"} <= listed_in(whole.out) - listed_in(short.out)
    assert "Did you mean `measure`?" in repo.run("mesure").err


def test_global_options_go_before_or_after(repo):
    assert repo.run("--json", "plan", "list").data == repo.run("plan", "--json", "list").data
    written = repo.run("note", "x", "--json", "--operator-docs-root", "m").data
    assert written["path"].startswith("m/") and written["id"] and written["change"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("prim", 2),
        ("note", 2),
        ("prime --budget x", 2),
        ("show nothing", 8),
        ("note --file gone", 8),
    ],
)
def test_failures_have_one_shape(repo, line, code):
    failure = repo.run(*line.split(), "--json").error
    assert failure["code"] == code and failure["message"] and failure["hint"]
    assert list(failure) == ["code", "message", "hint", "problems"]
    reply = repo.run(*line.split())
    assert (reply.code, reply.out) == (code, "") and failure["message"] in reply.err


def test_check_reports_every_problem_and_can_be_strict(repo, memory):
    memory.handoff()
    repo.write("docs/operator/plans/bare.md", "# Bare\n")
    assert (repo.run("check").code, repo.run("check", "--strict").code) == (0, 6)
    repo.replace(BRIEF, '"high"', '"x"')
    assert repo.run("check", "docs/operator/plans").code == 0
    lines = repo.run("check").err.splitlines()
    assert lines[0].startswith(f"{BRIEF}:8: error bad-value: ")
    assert lines[1].startswith("docs/operator/plans/bare.md:1: warning no-front-matter: ")


@pytest.mark.slow
def test_real_pipes_under_another_locale(repo):
    env = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PASSDOWN_AUTHOR": "codex"}
    text = "★🎉 \x1b[2J".encode("utf-16")
    path = repo.spawn("note", "--file", "-", "--json", stdin=text, env=env).data["path"]
    assert "author: codex" in repo.read(path)
    shown = repo.spawn("prime", env=env).out
    assert "★🎉" in shown and "\x1b" not in shown


def test_a_long_list_is_paged(repo):
    for n in range(500):
        repo.write(f"docs/operator/plans/p{n}.md", f"# Plan {n}\n")
    reply = repo.run("list")
    assert len(reply.out.splitlines()) == 51 and "50 of 500. Next: --offset 50" in reply.out
    assert repo.run("list", "--offset", 490, "--json").data["next_offset"] is None
    assert repo.run("list", "--where", "title=plan 7", "--json").data["total"] == 1


def test_a_bug_shows_no_traceback(repo, monkeypatch):
    monkeypatch.delenv("PASSDOWN_DEBUG")
    monkeypatch.setattr(running.Session, "context", lambda _: 1 / 0)
    reply = repo.run("prime")
    assert reply.code == 1 and "ZeroDivisionError" in reply.err and "Traceback" not in reply.err


def test_text_may_start_with_a_dash(repo):
    assert "\n- did it\n" in repo.read(repo.run("note", "- did it", "--json").data["path"])
    assert repo.run("remember", "--force is risky", "--title=--a title", "--tag", "- a b").code == 0
    (hit,) = repo.run("search", "--limit", 1, "--force", "--json").data["results"]
    assert (hit["title"], hit["snippet"]) == ("--a title", "--force is risky")
    assert repo.run("search", "risky", "--limt", 3).code == repo.run("note", "--comit").code == 2


@pytest.mark.parametrize(
    "line",
    [
        "list --tag cli --tag lint",
        "search x --tag=cli --tag lint",
        "search x --kind fact --kind plan",
        "remember Text. --title One --title Two",
    ],
)
def test_an_option_with_one_value_is_refused_twice(repo, line):
    reply = repo.run(*line.split())
    assert reply.code == 2 and "was given 2 times" in reply.err and repo.files() == {}


def test_words_after_two_dashes_repeat_no_option(repo):
    assert repo.run("search", "--limit", "3", "--", "--limit").code == 0
