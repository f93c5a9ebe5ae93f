import os
import shutil
import subprocess
import sys

import pytest

from tests.support import BRIEF, Repo

HOOK = ".git/hooks/pre-commit"
ENDS_IN_EXEC = "#!/usr/bin/env bash\nset -eu\nexec touch .git/ran\n"
IN_PYTHON = f"#!{sys.executable}\nopen('.git/ran', 'w').close()\n"


def commit(repo):
    repo.git("add", "-A")
    command = ["git", "commit", "-q", "--allow-empty", "-m", "Work"]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True)


def refuses_a_broken_brief(repo):
    repo.replace(BRIEF, '"high"', '"x"')
    done = commit(repo)
    repo.replace(BRIEF, '"x"', '"high"')
    return done.returncode != 0 and "bad-value" in done.stderr


def state(repo):
    hooks = (repo.root / ".git/hooks").iterdir()
    modes = {file.name: (file.read_bytes(), file.lstat().st_mode) for file in hooks}
    return repo.files(), modes, repo.read(".git/config")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["none", "exec", "python", "symlink", "switched off"])
def test_both_hooks_run_and_the_original_comes_back(repo, memory, kind):
    memory.handoff(state="Fine.")
    if kind != "none":
        path = "check.sh" if kind == "symlink" else HOOK
        repo.write(path, IN_PYTHON if kind == "python" else ENDS_IN_EXEC)
        os.chmod(repo.root / path, 0o640 if kind == "switched off" else 0o750)
    if kind == "symlink":
        (repo.root / HOOK).symlink_to("../../check.sh")
    before = state(repo)
    assert repo.run("setup", "git").code == 0
    once = state(repo)
    assert repo.run("setup", "git", "--json").data["files"] == [] and state(repo) == once
    assert commit(repo).returncode == 0
    assert (repo.root / ".git/ran").exists() == (kind not in ("none", "switched off"))
    assert refuses_a_broken_brief(repo) and repo.run("setup", "git", "--check").code == 0
    removed = repo.run("setup", "git", "--remove")
    assert removed.code == 0 and state(repo) == before
    assert ("Your own hook is back" in removed.out + removed.err) == (kind not in ("none", "exec"))


def test_the_driver_that_init_installed_stays(repo, memory):
    memory.init()
    before = state(repo)
    repo.run("setup", "git")
    repo.run("setup", "--remove")
    assert state(repo) == before and "merge-driver" in repo.read(".git/config")


@pytest.mark.slow
def test_a_write_can_commit_through_the_hook(repo, memory):
    repo.run("setup", "git")
    assert memory.handoff(state="One.", commit=True).commit
    assert memory.handoff(state="Two.", commit=True).commit
    assert memory.undo(commit=True).commit


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["tools/hooks", "../shared hooks"])
def test_hooks_path_is_honoured(repo, memory, folder):
    memory.handoff(state="Fine.")
    repo.git("config", "core.hooksPath", folder)
    reply = repo.run("setup", "git")
    assert ("outside this project" in reply.err) == folder.startswith("..")
    assert (repo.root / folder / "pre-commit").exists() and refuses_a_broken_brief(repo)


@pytest.mark.slow
def test_husky_keeps_its_own_folder(repo, memory):
    memory.handoff(state="Fine.")
    repo.write(".husky/_/h", "")
    repo.write(".husky/_/pre-commit", "#!/bin/sh\nsh -e .husky/pre-commit\n")
    os.chmod(repo.root / ".husky/_/pre-commit", 0o755)
    repo.write(".husky/pre-commit", "true\n")
    repo.git("config", "core.hooksPath", ".husky/_")
    repo.run("setup", "git")
    assert repo.read(".husky/pre-commit").endswith("check:end\ntrue\n")
    assert refuses_a_broken_brief(repo)


@pytest.mark.slow
def test_a_linked_worktree_shares_the_hook(repo, memory, tmp_path):
    memory.handoff(state="Fine.")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = Repo(tmp_path / "other")
    assert other.run("setup", "git").code == 0
    assert refuses_a_broken_brief(other) and refuses_a_broken_brief(repo)


def test_without_passdown_commits_go_on(repo):
    repo.run("setup", "git")
    done = subprocess.run([repo.root / HOOK], env={"PATH": str(repo.root)}, capture_output=True)
    assert done.returncode == 0 and b"not on PATH" in done.stderr


def test_a_hook_that_lost_its_mode_is_found_and_mended(repo):
    repo.run("setup", "git")
    os.chmod(repo.root / HOOK, 0o644)
    assert "not executable" in repo.run("setup", "git", "--check").err
    repo.run("setup", "git")
    assert repo.run("setup", "git", "--check").code == 0


def test_refusals(repo, tmp_path):
    (plain := tmp_path / "plain").mkdir()
    assert "git init" in Repo(plain).run("setup", "git").err
    repo.write(HOOK, IN_PYTHON)
    repo.write(f"{HOOK}.before-passdown", "older")
    assert repo.run("setup", "git").code == 4 and repo.read(HOOK) == IN_PYTHON
    repo.git("config", "core.hooksPath", os.devnull)
    assert "hooks are off" in repo.run("setup", "git").err and not repo.files()


@pytest.mark.parametrize("through_git_hooks", [False, True])
def test_a_linked_folder_leads_no_hook_outside(repo, tmp_path, through_git_hooks):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / "hooks").symlink_to(outside)
    if through_git_hooks:
        shutil.rmtree(repo.root / ".git/hooks")
        (repo.root / ".git/hooks").symlink_to("../hooks")
    else:
        repo.git("config", "core.hooksPath", "hooks")
    reply = repo.run("setup", "git")
    assert reply.code == 8 and "symlink" in reply.err and not list(outside.iterdir())
    (repo.root / "hooks").unlink()
    (repo.root / "tools").mkdir()
    (repo.root / "hooks").symlink_to("tools")
    assert repo.run("setup", "git").code == 0 and (repo.root / "tools/pre-commit").exists()


@pytest.mark.parametrize("options", [[], ["--remove"]])
def test_a_linked_hook_changes_no_file_outside(repo, tmp_path, options):
    repo.git("config", "core.hooksPath", "hooks")
    repo.run("setup", "git")
    hook, outside = repo.root / "hooks/pre-commit", tmp_path / "pre-commit"
    outside.write_bytes(hook.read_bytes() + b"true\n")
    hook.unlink()
    hook.symlink_to(outside)
    before = outside.read_bytes(), outside.stat().st_mode
    assert repo.run("setup", "git", *options).code == 8
    assert (outside.read_bytes(), outside.stat().st_mode) == before


def test_a_hook_that_acts_by_its_name_is_not_renamed(repo):
    repo.write("all-hooks", '#!/bin/sh\ncase $(basename "$0") in pre-commit) exit 1;; esac\n')
    os.chmod(repo.root / "all-hooks", 0o755)
    os.symlink("../../all-hooks", repo.root / HOOK)
    reply = repo.run("setup", "git")
    assert reply.code == 4 and "its own name" in reply.err and os.path.islink(repo.root / HOOK)


@pytest.mark.slow
def test_what_is_staged_must_be_what_was_checked(repo, memory):
    memory.init()
    repo.run("setup", "git")
    fact = memory.remember("The kiln is hot.")
    sound = repo.read(fact.path)
    for path in (fact.path, "kiln.py"):
        repo.write(path, "---\ntitle: [\n---\n")
    repo.git("add", "-A")
    for path in (fact.path, "kiln.py"):
        repo.write(path, sound)
    with pytest.raises(AssertionError, match="changed after they were staged"):
        repo.git("commit", "-m", "Broken")
    repo.git("add", fact.path)
    repo.git("commit", "-m", "Other files may be partly staged")
