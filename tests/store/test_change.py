import pytest

from passdown import InvalidError, StorageError, UsageError
from tests.support import BRIEF, FAKE_TOKEN, Repo

PRIVATE_KEY = "-----BEGIN OPENSSH PRIV" + "ATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAE"


@pytest.mark.parametrize("secret", [FAKE_TOKEN, PRIVATE_KEY])
def test_a_secret_reaches_neither_disk_nor_journal(repo, memory, secret):
    memory.plan.open("p", outcome="Rotate the password")
    for write in (
        lambda: memory.note(f"use {secret}"),
        lambda: memory.handoff(hazards=[secret]),
        lambda: memory.plan.close("p", summary=secret),
        lambda: memory.edit("plan_p", set={"x": secret}),
        lambda: memory.report("1", secret),
    ):
        with pytest.raises(InvalidError, match="secret") as raised:
            write()
        assert secret not in str(vars(raised.value))
    assert list(repo.files()) == ["docs/operator/plans/p.md"]
    assert len(list(repo.root.glob(".passdown/journal/*"))) == 1


def test_an_allowed_false_alarm_blocks_no_later_write(repo, memory):
    memory.handoff(hazards=[f"The example is {FAKE_TOKEN}"], allow_secret=True)
    memory.handoff(state="next")
    assert FAKE_TOKEN in repo.read(BRIEF)


def test_a_dry_run_gives_the_diff_and_leaves_no_trace(repo, memory):
    written = memory.handoff(state="Shipped.", dry_run=True)
    assert written.change is None and "+Shipped.\n" in written.diff
    assert {path.name for path in repo.root.iterdir()} <= {".git"}


def test_commit_takes_only_the_files_of_its_write(repo, memory):
    memory.handoff(state="one", slug="one", commit=True)
    repo.write("app.py", "print()\n")
    repo.git("add", "app.py")
    memory.note("not part of the handoff", slug="n")
    written = memory.handoff(state="two", commit=True)
    assert written.commit == repo.git("rev-parse", "HEAD")
    assert repo.git("show", "--name-only", "--format=").split() == sorted(written.paths)
    assert repo.git("status", "--porcelain").split("\n") == [
        "A  app.py",
        "?? docs/operator/progress/",
    ]


def test_a_refused_commit_says_that_the_write_is_saved(repo, memory):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho no >&2; exit 1\n")
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(StorageError, match=r"saved as change \w+, but not committed"):
        memory.handoff(state="kept", commit=True)
    assert "kept" in repo.read(BRIEF)


def test_a_folder_outside_git_works_but_cannot_commit(tmp_path):
    folder = Repo(tmp_path)
    with pytest.raises(UsageError, match="needs git"):
        folder.memory.note("x", commit=True)
    assert folder.files() == {}
    folder.memory.handoff(state="here")
    assert "here" in Repo(tmp_path / "docs").memory.prime().text


@pytest.mark.parametrize("way", ["argument", "variable", "setting"])
def test_read_only_refuses_every_write(repo, monkeypatch, way):
    if way == "setting":
        repo.write("passdown.toml", "read_only = true\n")
    monkeypatch.setenv("PASSDOWN_READ_ONLY", "1" if way == "variable" else "0")
    with pytest.raises(InvalidError, match="read-only"):
        repo.open(read_only=way == "argument").note("x")
    assert not (repo.root / "docs").exists()


def test_a_mistyped_option_is_not_ignored(memory):
    with pytest.raises(TypeError, match="dryrun"):
        memory.note("x", dryrun=True)
