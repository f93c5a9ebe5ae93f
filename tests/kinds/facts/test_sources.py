import re
import shutil
import subprocess
import sys

import pytest

from passdown import UsageError
from passdown.worktree.git import Git
from tests.support import Repo
from tests.web.reading import drawn

DELAY = "def retry_delay(tries):\n    return tries * 30\n"
REST = "".join(f"def step_{n}():\n    return {n}\n" for n in range(9))


@pytest.fixture
def fact(repo):
    repo.write("pay.py", DELAY + REST)
    written = repo.memory.remember("retry_delay is linear.", sources=["pay.py"])
    repo.commit()
    return written


def doubt(repo, fact):
    """Why the fact is stale, which must be the same from the cache and from scratch."""
    cached = repo.memory.show(fact.id).labels
    shutil.rmtree(repo.root / ".passdown")
    assert repo.memory.show(fact.id).labels == cached
    return cached[-1].removeprefix("needs a look: ") if "stale" in cached else ""


@pytest.mark.parametrize("words_hash", [True, False])
def test_only_a_changed_word_makes_a_source_stale(repo, memory, words_hash):
    repo.write("guide.md", "* Use __pnpm__\n")
    fact = memory.remember("We use pnpm.", sources=["guide.md"])
    if not words_hash:
        repo.write(fact.path, re.sub(r', "words_sha256": "\w+"', "", repo.read(fact.path)))
    repo.commit()
    repo.write("guide.md", "- Use **pnpm**\n")
    repo.commit()
    assert "stale" not in repo.run("show", fact.id).out
    repo.write("guide.md", "- Use **yarn**\n")
    assert "guide.md changed" in repo.run("show", fact.id).out


@pytest.mark.slow
def test_only_what_the_text_names_is_watched_and_show_gives_its_diff(repo, fact):
    assert fact.watching == ["pay.py: retry_delay"]
    repo.replace("pay.py", "return 3", "return 33")
    repo.commit("Elsewhere")
    assert not doubt(repo, fact)
    repo.replace("pay.py", "* 30", "* 60")
    repo.commit("Wait longer")
    assert doubt(repo, fact) == "pay.py changed in retry_delay"
    (drift,) = repo.memory.show(fact.id).drift
    assert drift.diff.endswith("-    return tries * 30\n+    return tries * 60\n")
    assert [commit.partition(": ")[2] for commit in drift.commits] == ["Wait longer"]
    assert drift.diff in repo.run("show", fact.id).out
    repo.memory.verify(fact.id)
    repo.replace("pay.py", "* 60", "* 90")
    assert repo.memory.show(fact.id).drift[0].note == "The latest change is not committed."


@pytest.mark.slow
def test_the_served_view_draws_the_diff_as_text_and_a_static_site_omits_it(repo, fact):
    repo.replace("pay.py", "* 30", "<b> 60")
    served, static = (drawn(repo.memory, p)[f"records/{fact.id}.html"] for p in (False, True))
    assert "<ins>    return tries &lt;b&gt; 60</ins>" in served
    assert "Needs a look" in static and "return tries" not in static


def test_show_says_when_git_lacks_the_old_text(repo):
    repo.write("pay.py", DELAY)
    fact = repo.memory.remember("It is linear.", sources=["pay.py#retry_delay"])
    repo.write("pay.py", REST)
    assert doubt(repo, fact) == "pay.py no longer has retry_delay"
    assert "Git lacks" in repo.memory.show(fact.id).drift[0].note


def test_a_whole_file_stays_whole_and_ignores_comments(repo):
    repo.write("pay.py", DELAY + REST)
    fact = repo.memory.remember("retry_delay is last.", sources=["pay.py"], whole_file=True)
    repo.memory.verify(fact.id)
    repo.replace("pay.py", "return 3", "return 3  # why")
    assert not doubt(repo, fact)
    repo.replace("pay.py", "return 3", "return 33")
    assert doubt(repo, fact) == "pay.py changed"


def test_a_source_with_one_hash_is_watched_whole_until_verified(repo, fact):
    repo.write(fact.path, re.sub(r', "watch": \[.*?\]', "", repo.read(fact.path)))
    repo.replace("pay.py", "return 3", "return 33")
    assert doubt(repo, fact) == "pay.py changed"
    assert "Now watching pay.py: retry_delay." in repo.memory.verify(fact.id).notices
    repo.replace("pay.py", "return 4", "return 44")
    assert not doubt(repo, fact)


def test_two_anchors_in_one_file_and_one_that_is_absent(repo):
    repo.write("pay.py", DELAY + REST)
    fact = repo.memory.remember("Mind.", sources=["pay.py#step_1", "pay.py#step_2", "pay.py#retry"])
    assert fact.watching == ["pay.py: step_1", "pay.py: step_2", "pay.py: the whole file"]
    assert "#retry_delay" in fact.notices[0]
    assert (
        "Watching pay.py: step_3." in repo.run("remember", "step_3 is slow.", "--source=pay.py").out
    )


def test_changed_lines_are_found_again_by_verify(repo):
    repo.write("run.cfg", "a=1\nb=2\nc=3\nd=4\n")
    fact = repo.memory.remember("Mind.", sources=["run.cfg:2-3"])
    repo.commit()
    repo.write("run.cfg", "x=0\ny=0\na=1\nb=5\nc=3\nd=4\n")
    assert repo.memory.show(fact.id).drift[0].diff.endswith("-b=2\n+b=5\n c=3\n")
    repo.memory.verify(fact.id)
    assert repo.memory.show(fact.id).fields["sources"][0]["title"] == "run.cfg:4-5"


@pytest.mark.slow
@pytest.mark.parametrize("how", ["unstaged", "staged", "committed", "shallow"])
@pytest.mark.parametrize("whole_file", [False, True])
def test_a_renamed_file_is_followed(repo, tmp_path, how, whole_file):
    repo.write("pay.py", DELAY + REST)
    fact = repo.memory.remember("retry_delay grows.", sources=["pay.py"], whole_file=whole_file)
    repo.commit()
    repo.git("mv", "pay.py", "bill.py")
    repo.commit()
    repo.git("mv", "bill.py", "charge.py")
    if how == "unstaged":
        repo.git("reset", "-q")
    elif how != "staged":
        repo.commit()
    if how == "shallow":
        repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
        repo = Repo(tmp_path / "clone")
    before = repo.files()
    assert not doubt(repo, fact)
    assert fact.id in repo.run("recall", "--files", "charge.py").out
    assert repo.files() == before and not repo.memory.tidy().findings
    repo.memory.verify(fact.id)
    repo.replace("charge.py", "* 30", "* 60")
    assert doubt(repo, fact).startswith("charge.py changed")
    assert "pay.py" not in repo.read(fact.path)


@pytest.mark.slow
def test_a_definition_that_moved_unchanged_is_followed(repo, fact):
    repo.write("pay.py", REST)
    repo.write("waits.py", DELAY)
    assert not doubt(repo, fact)
    repo.git("add", "-A")
    assert not doubt(repo, fact)
    assert fact.id in repo.run("recall", "--files", "waits.py").out
    repo.replace("waits.py", "* 30", "* 60")
    assert doubt(repo, fact)
    repo.replace("waits.py", "* 60", "* 30")
    assert repo.memory.verify(fact.id).notices == ["Now watching waits.py: retry_delay."]


def test_an_old_twin_is_no_move(repo):
    repo.write("pay.py", DELAY + REST)
    repo.write("mail.py", DELAY)
    fact = repo.memory.remember("retry_delay is linear.", sources=["pay.py"])
    repo.commit()
    repo.write("pay.py", REST)
    assert doubt(repo, fact) == "pay.py no longer has retry_delay"


def test_verify_keeps_the_watch_of_a_file_that_is_gone_until_told(repo, fact):
    repo.git("rm", "-q", "pay.py")
    refusal = repo.run("verify", fact.id)
    assert refusal.code and "--unwatch pay.py" in refusal.err
    assert doubt(repo, fact) == "pay.py is gone"
    for wrong in ({"unwatch": ["other.py"]}, {"sources": ["other.py"]}):
        with pytest.raises(UsageError, match=r"other\.py"):
            repo.memory.verify(fact.id, **wrong)
    repo.write("waits.cfg", "retry_delay = 1\n")
    assert repo.run("verify", fact.id, "--source", "waits.cfg").code == 0
    assert not doubt(repo, fact)
    repo.write("waits.cfg", "retry_delay = 2\n")
    assert doubt(repo, fact)
    assert repo.run("verify", fact.id, "--unwatch", "waits.cfg").code == 0
    assert repo.memory.show(fact.id).fields["sources"] == []


@pytest.mark.slow
def test_a_warm_read_loads_no_grammar_and_starts_no_git(repo, fact):
    repo.git("mv", "pay.py", "bill.py")
    repo.replace("bill.py", "* 30", "* 60")
    script = (
        "import sys, passdown; text = passdown.Memory.open().prime(files=['bill.py']).text;"
        "print('stale' in text, 'tree_sitter' in sys.modules, 'subprocess' in sys.modules)"
    )
    command = [sys.executable, "-c", script]
    said = [subprocess.check_output(command, cwd=repo.root, text=True).split() for _ in range(2)]
    assert said == [["True", "True", "True"], ["True", "False", "False"]]


@pytest.mark.parametrize("source", ["pya.py", "pya.py#retry_delay", "src/pay.py:3-9", ".env"])
def test_a_missing_or_ignored_file_is_said_to_be_unwatched(repo, source):
    repo.write(".gitignore", ".env\n")
    repo.write(".env", "PORT=80\n")
    written = repo.memory.remember("The port is 80.", sources=[source])
    assert not written.watching
    assert written.notices == [
        f"{source} is no file that git would track here, so it is not watched."
    ]


@pytest.mark.parametrize("source", ["https://example.com/a.html", "the call with Ana", "v1.2"])
def test_a_source_that_is_no_path_needs_no_notice(repo, source):
    assert repo.memory.remember("The port is 80.", sources=[source]).notices == []


def rename_and_edit(repo, name):
    repo.git("mv", "pay.py", name)
    repo.replace(name, "* 30", "* 60")
    repo.commit()


def test_a_rename_is_found_once_the_clone_is_deepened(repo, fact, tmp_path):
    rename_and_edit(repo, "bill.py")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert clone.memory.show(fact.id).labels[-1].endswith("pay.py is gone")
    clone.git("fetch", "-q", "--deepen=1")
    assert doubt(clone, fact).startswith("bill.py changed")


def test_a_rename_is_found_again_after_a_merge_is_aborted(repo, fact):
    repo.git("checkout", "-qb", "other")
    rename_and_edit(repo, "charge.py")
    repo.git("checkout", "-q", "-")
    rename_and_edit(repo, "bill.py")
    subprocess.run(["git", "merge", "other"], cwd=repo.root, capture_output=True)
    assert repo.memory.show(fact.id).labels[-1].endswith("pay.py is gone")
    repo.git("merge", "--abort")
    assert doubt(repo, fact).startswith("bill.py changed")


def test_what_a_failing_git_said_is_not_kept(repo, fact):
    rename_and_edit(repo, "bill.py")
    config = repo.read(".git/config")
    repo.write(".git/config", config + "[broken")
    assert repo.memory.show(fact.id).labels[-1].endswith("pay.py is gone")
    repo.write(".git/config", config)
    assert doubt(repo, fact).startswith("bill.py changed")


def test_a_rename_is_asked_again_after_its_commit_is_replaced(repo, fact):
    rename_and_edit(repo, "charge.py")
    assert "charge.py changed" in repo.memory.show(fact.id).labels[-1]
    repo.git("mv", "charge.py", "bill.py")
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert doubt(repo, fact).startswith("bill.py changed")


def test_git_is_asked_again_only_about_what_a_commit_changed(repo, fact, monkeypatch):
    repo.write("pay.py", REST)
    repo.write("waits.py", DELAY)
    repo.commit()
    assert not doubt(repo, fact)
    repo.git("mv", "waits.py", "pauses.py")
    repo.commit()
    asked, attempt = [], Git.attempt

    def noting(git, *arguments, **options):
        asked.append(arguments)
        return attempt(git, *arguments, **options)

    monkeypatch.setattr(Git, "attempt", noting)
    assert "stale" not in repo.memory.show(fact.id).labels
    (search,) = (arguments for arguments in asked if arguments[0] == "grep")
    assert set(search[search.index("--") + 1 :]) == {":(literal)waits.py", ":(literal)pauses.py"}
    assert not any(":(literal)pay.py" in arguments for arguments in asked)
