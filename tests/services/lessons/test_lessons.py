"""Which streams of calls teach a lesson, and which guard is then safe."""

import itertools

import pytest

from passdown.services.lessons.mistakes import Call, Ledger, Scratch, lessons
from passdown.worktree.tree import Tree

EDIT = ("", None, "")
NO_SCRIPT = ("npm run serve", 1, 'npm error Missing script: "serve"')
NO_FLAG = ("cargo build --fast | tail", 0, "error: unexpected argument '--fast' found")
NO_MODULE = ("pytest -q", 2, "E   ModuleNotFoundError: No module named 'shop'")
RED = ("pytest -q", 1, "E   AssertionError: 3 != 4\n1 failed in 0.2s")
NO_FILE = ("cat out/report.txt", 1, "cat: out/report.txt: No such file or directory")


def ok(command):
    return command, 0, "done"


def fed(ledger, *runs):
    clock = itertools.count()
    for run, calls in enumerate(runs):
        for command, code, output in calls:
            at = next(clock)
            ledger.add(Call(f"run{run}", f"call{at}", at, command, "/srv/shop", code, output))
    return ledger


def taught(tmp_path, *runs):
    return list(lessons([fed(Scratch(Tree(str(tmp_path)), in_memory=True), *runs)]))


@pytest.mark.parametrize(
    ("failing", "right", "guards"),
    [
        (NO_SCRIPT, "npm run dev", ["npm run serve"]),
        (NO_FLAG, "cargo build --release", ["cargo build --fast"]),
        (NO_MODULE, "uv run pytest -q", ["pytest"]),
        (NO_MODULE, "PYTHONPATH=src pytest -q", []),
        (("python x.py", 127, "bash: python: command not found"), "python3 x.py", ["python"]),
        (("./seed.sh", 1, "DATABASE_URL is not set"), "DATABASE_URL=sqlite ./seed.sh", []),
        (("make", 2, "make: *** No targets specified.  Stop."), "make -C native", []),
        (("yarn build", 1, "error Couldn't find a package.json"), "cd web && yarn build", []),
    ],
)
def test_a_mistake_of_two_runs_is_a_lesson_with_its_correction(tmp_path, failing, right, guards):
    run = [failing, ok("git status"), ok(right)]
    [lesson] = taught(tmp_path, run, run)
    assert (lesson.runs, lesson.example.correction, lesson.guards) == (2, right, guards)
    assert taught(tmp_path, run * 3) == []


@pytest.mark.parametrize(
    "run",
    [
        [RED, EDIT, ok("pytest -q")],
        [RED, EDIT, ok("pytest -q tests/test_cart.py")],
        [RED, ok("pytest -q -k other")],
        [NO_MODULE, ok("pip install -e ."), ok("pytest -q")],
        [("ruff check .", 1, "a.py:1:1: F401 unused\nFound 1 error."), ok("ruff check --fix .")],
        [("grep -rn TODO src", 1, ""), ok("grep -rn FIXME src")],
        [("git push", 1, "error: failed to push some refs"), ok("git pull"), ok("git push")],
        [("git commit -m a", 1, "nothing to commit, working tree clean")],
        [("cargo build", 101, "error: could not compile `shop` due to 2 previous errors")],
        [("glab mr merge 4 -R a/b", 1, "ERROR: it has conflicts"), ok("glab mr rebase 4 -R a/b")],
        [NO_FILE, ok("make report"), ok("cat out/report.txt")],
        [("python -c 'f()'", 1, "TypeError: no"), ok("python -c 'g()'"), ok("python -c 'f()'")],
    ],
)
def test_ordinary_work_teaches_nothing(tmp_path, run):
    assert taught(tmp_path, run, run, run) == []


@pytest.mark.parametrize(
    "worked", ["timeout 9 npm --silent run serve", "cd a; npm run serve -- -p", "npm A=1 run serve"]
)
def test_a_pattern_that_ever_succeeded_gets_no_guard(tmp_path, worked):
    [lesson] = taught(tmp_path, [ok(worked)], [NO_SCRIPT], [NO_SCRIPT])
    assert lesson.guards == []


def test_what_is_kept_is_short_bounded_and_has_no_secret_or_success(repo, monkeypatch):
    monkeypatch.setitem(Ledger.most_rows, "failures", 3)
    token = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zC3"
    failing = (f"deploy --token {token} --eu {'x' * 900}", 2, f"unknown flag: --eu with {token}")
    run = [failing, ok("wc -l /srv/shop/salaries.csv"), ok(f"deploy --token {token} {'x' * 900}")]
    kept = fed(Ledger(Tree(str(repo.root))), *[run] * 5).failures()
    assert [each.run for each in kept] == ["run2", "run3", "run4"]
    assert {len(each.command) for each in kept} == {300} and kept[0].correction
    data = (repo.root / ".git/passdown-seen.sqlite").read_bytes()
    assert b"--eu" in data and token[8:].encode() not in data and b"salaries" not in data


def test_a_withdrawn_sub_command_is_a_lesson_without_a_correction(tmp_path):
    run = [("npm bin", 1, "This command is no longer available")]
    assert [lesson.guards for lesson in taught(tmp_path, run, run)] == [["npm bin"]]


def test_the_same_call_with_its_secret_is_no_correction(tmp_path):
    command = "PGPASSWORD=kX83jq0Zr71m psql shop"
    run = [(command, 2, "psql: error: connection refused"), ok(command)]
    kept = fed(Scratch(Tree(str(tmp_path)), in_memory=True), run).failures()
    assert [each.correction for each in kept] == [""]


def test_after_a_month_only_the_times_of_failures_are_left(repo):
    ledger = fed(Ledger(Tree(str(repo.root))), [NO_SCRIPT], [NO_SCRIPT], [NO_SCRIPT])
    key = ledger.failures()[0].key
    ledger._write("UPDATE failures SET at = at - 31 * 86400")
    assert ledger.failures() == [] and [t < 1.5 for t in ledger.times(key)] == [True, True, False]
