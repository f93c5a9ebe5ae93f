import os
import re
import shlex
import shutil
from itertools import count

import pytest

from passdown import ConflictError, Memory, NotFoundError, StorageError
from passdown.worktree import durable, journal
from tests.store.index.test_reach import settle
from tests.support import Repo, need


def local_state(repo):
    files = [*repo.root.glob(".passdown/**/*"), *repo.root.glob(".git/*passdown*")]
    held = [path.read_bytes() for path in files if path.is_file()]
    for file in repo.root.glob(".passdown/journal/0*"):
        held += [data or b"" for edit in journal.load(file)[1] for data in edit[1:]]
    return b"".join(held).lower()


def test_the_id_leaves_the_journal_and_the_kept_versions(repo, memory):
    fact = memory.remember("Quokka Street is home.")
    memory.remember("Moved away.", supersedes=fact.id)
    memory.undo(memory.note(f"See {fact.id}.").change)
    other = memory.remember("Tabs are wide.")
    repo.write(f".passdown/kept/abc/{fact.path}", "Quokka Street")
    repo.write(".passdown/kept/abc/docs/mine.md", f"My work on {fact.id}.")
    repo.write(".passdown/journal/.pending.passdown-tmp", "Quokka Street")
    memory.forget(fact.id, purge=True)
    assert b"quokka" not in local_state(repo) and b"my work on (purged)." in local_state(repo)
    assert memory.undo(other.change).undone == [other.change]


def test_a_crash_copy_in_the_git_folder_goes_too(repo, memory):
    need("git")
    fact = memory.remember("Quokka Street is home.")
    entry = max(repo.root.glob(".passdown/journal/0*"))
    (repo.root / ".git/.passdown-pending.passdown-tmp").write_bytes(entry.read_bytes())
    memory.forget(fact.id, purge=True)
    assert b"quokka" not in local_state(repo)


def test_an_id_that_is_a_plain_word_spares_other_history(repo, memory):
    repo.write("docs/operator/facts/deploy.md", "---\ntype: note\n---\nBy hand.\n")
    other = memory.remember("We deploy on Fridays.")
    assert len(memory.forget("deploy", purge=True).notices) == 1
    assert memory.undo(other.change).undone == [other.change]


def test_records_that_name_the_fact_are_listed(memory):
    fact = memory.remember("Quokka Street is home.")
    other = memory.remember(f"Post goes to the place in {fact.id}.")
    assert other.path in memory.forget(fact.id, purge=True).notices[-1]


def test_a_purge_that_failed_half_way_can_be_run_again(repo, memory, monkeypatch):
    fact = memory.remember("Quokka Street is home.")
    write = durable.write

    def refuse_old_entries(file, data):
        if os.path.basename(file).startswith("0"):
            raise PermissionError(13, "Access is denied", file)
        write(file, data)

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(durable, "write", refuse_old_entries)
        memory.forget(fact.id, purge=True)
    memory.forget(fact.id, purge=True)
    assert b"quokka" not in local_state(repo)
    with pytest.raises(NotFoundError):
        memory.forget(fact.id, purge=True)


def test_a_failure_of_git_is_not_an_all_clear(repo, memory):
    fact = memory.remember("Quokka Street is home.", commit=True)
    (repo.root / ".git/refs/heads/broken").write_text("1" * 40 + "\n")
    assert "Git may still hold the text" in memory.forget(fact.id, purge=True).notices[0]


@pytest.mark.slow
def test_a_purge_reaches_what_the_file_hook_asks(repo, memory):
    fact = memory.remember("That client pays late.", scope=["clients/quokka/**"])
    settle(repo)
    memory.forget(fact.id, purge=True)
    assert b"quokka" not in local_state(repo)


def test_a_project_keeps_no_id_of_a_purged_personal_fact(repo, memory):
    personal = Memory.open(personal=True)
    fact = personal.remember("Quokka says that wombat deploys need the marmoset flag.")
    memory.handoff(state="Broken.", next=["Give wombat deploys the marmoset flag."])
    assert memory.prime().facts == memory.prime().facts == [fact.id]
    personal.forget(fact.id, purge=True)
    assert b"quokka" not in local_state(repo)


@pytest.mark.parametrize("spelling", ["quokka", "quokka.md", "docs/operator/facts/quokka.md"])
def test_a_successor_no_longer_names_the_fact_however_it_was_typed(repo, memory, spelling):
    repo.write("docs/operator/facts/quokka.md", "---\ntype: note\n---\nHome.\n")
    moved = "docs/operator/facts/moved.md"
    repo.write(moved, f"---\ntype: note\nsupersedes: [{spelling}]\n---\nMoved away.\n")
    memory.forget("quokka", purge=True)
    assert repo.read(moved) == "---\ntype: note\n---\nMoved away.\n"


def test_a_successor_that_names_the_fact_twice_inherits_once(repo, memory):
    repo.write("docs/operator/facts/first.md", "---\ntype: note\n---\nFirst.\n")
    repo.write("docs/operator/facts/old.md", "---\ntype: note\nsupersedes: first\n---\nOld.\n")
    both = "supersedes: [old, docs/operator/facts/old.md]"
    repo.write("docs/operator/facts/new.md", f"---\ntype: note\n{both}\n---\nNew.\n")
    memory.forget("old", purge=True)
    assert memory.show("new").fields["supersedes"] == ["first"]


HOME = "The quokka sleeps at number nine, behind the red door."


def holders(repo):
    return [path for path, data in repo.files().items() if b"quokka" in data.lower()]


def live_ids(memory):
    return {fact.id for fact in memory.list(kind="fact").records if fact.status != "deprecated"}


def logged(memory):
    """All that `log` can be made to print."""
    changes = memory.log().changes
    return repr([changes, *(memory.log(change.id).diff for change in changes)]).lower()


@pytest.mark.slow
def test_a_purge_that_is_killed_at_any_step_is_finished_or_dropped(repo, tmp_path):
    old = repo.memory.remember("Nobody lives there.")
    fact = repo.open(run="night").remember(HOME, supersedes=old.id)
    repo.memory.search("door")
    finished = 0
    for step in count(1, 3):
        copy = Repo(shutil.copytree(repo.root, tmp_path / str(step)))
        if not copy.interrupted(f"memory.forget({fact.id!r}, purge=True)", step):
            break
        (live,) = live_ids(copy.memory)
        assert live == (fact.id if fact.path in copy.files() else old.id)
        if live == old.id:
            finished += 1
            assert b"quokka" not in local_state(copy) and not holders(copy)
    assert finished > 1


@pytest.mark.slow
def test_no_subject_or_log_gives_the_text_or_the_id(repo, memory):
    fact = memory.remember(HOME, commit=True)
    memory.verify(fact.id, commit=True)
    memory.undo(memory.forget(fact.id, reason="The quokka left.", commit=True).change, commit=True)
    memory.note("Unrelated work.", commit=True)
    subjects = repo.git("log", "--reverse", "--format=%B").lower()
    assert subjects.startswith("add 1 fact\n") and "quokka" not in subjects
    memory.forget(fact.id, purge=True, commit=True)
    assert "quokka" not in logged(memory) and "unrelated work" in logged(memory)


@pytest.mark.parametrize("committed", [False, True])
def test_each_earlier_name_and_wording_goes(repo, memory, committed):
    fact = memory.remember(HOME, commit=committed)
    alike = memory.remember("The tapir sleeps at number two.")
    memory.undo(alike.change)
    moved = "docs/operator/facts/home/door.md"
    repo.write(moved, repo.read(fact.path).replace("quokka", "guest"))
    (repo.root / fact.path).unlink()
    if committed:
        repo.commit()
    said = memory.forget("home/door", purge=True).notices[0]
    assert b"quokka" not in local_state(repo) and "quokka" not in logged(memory)
    assert (f"--path {fact.path}" in said) == committed
    assert "tapir" in memory.log(alike.change).diff


def test_the_same_text_goes_from_undone_writes(repo, memory):
    memory.undo(memory.remember(HOME).change)
    memory.undo(memory.note("They say:\n> " + HOME.upper().replace(", ", ",\n> ")).change)
    memory.forget(memory.remember(HOME).id, purge=True)
    assert b"quokka" not in local_state(repo)


def test_a_record_that_quotes_the_text_is_named(memory):
    fact, note = memory.remember(HOME), memory.note(f"Heard today: {HOME}")
    assert note.path in memory.forget(fact.id, purge=True).notices[-1]


def on_a_branch(repo):
    repo.git("checkout", "-qb", "side")
    repo.commit()
    repo.git("checkout", "-q", "main")


def in_a_reflog(repo):
    on_a_branch(repo)
    repo.git("branch", "-D", "side")


def in_an_older_stash(repo):
    repo.git("stash", "-u")
    repo.write("other.txt", "x")
    repo.git("stash", "-u")


def staged(repo):
    repo.git("add", "-A")


def staged_once(repo):
    staged(repo)
    repo.git("reset", "-q")


def in_a_message(repo):
    repo.git("commit", "--allow-empty", "-m", f"Remember: {HOME}")


PLACES = {
    on_a_branch: "history of side",
    in_a_reflog: "Only a reflog",
    in_an_older_stash: "It is in stash@{1}.",
    staged: "staging area",
    staged_once: "outside any commit",
    in_a_message: "--replace-message",
}


@pytest.mark.slow
@pytest.mark.parametrize("put", PLACES)
def test_the_reply_names_the_place_in_git_and_no_other(repo, memory, put):
    repo.commit()
    fact = memory.remember(HOME)
    put(repo)
    said = memory.forget(fact.id, purge=True).notices[0]
    expected = {put, staged_once} if put is staged else {put}
    assert {place for place, words in PLACES.items() if words in said} == expected


def test_the_advice_can_be_run_whatever_the_file_is_called(repo, memory):
    repo.commit()
    repo.write("docs/operator/facts/it's $HOME.md", f"---\ntype: note\n---\n{HOME}\n")
    staged(repo)
    commands = re.findall("`(.+?)`", memory.forget("it's $HOME", purge=True).notices[0])
    blob = repo.git("ls-files", "--stage").split()[1]
    for command in commands:
        repo.git(*shlex.split(command)[1:])
    assert not repo.git("cat-file", "-t", blob, check=False)


def test_another_worktree_is_named(repo, memory, tmp_path):
    fact = memory.remember(HOME, commit=True)
    repo.git("worktree", "add", "-qd", str(tmp_path / "second tree"))
    command = memory.forget(fact.id, purge=True).notices[-1].partition(": ")[2]
    assert Repo(shlex.split(command)[2]).run(*shlex.split(command)[3:]).code == 0
    assert not holders(Repo(tmp_path / "second tree"))


@pytest.mark.parametrize("deleted_first", [False, True])
def test_only_what_nothing_else_retired_is_live_again(repo, memory, deleted_first):
    plain, forgotten, forked = (memory.remember(f"Use {n}.").id for n in ("npm", "yarn", "bun"))
    wrong = memory.remember(HOME, supersedes=[plain, forgotten, forked])
    memory.forget(forgotten, reason="Wrong too.")
    rival = memory.remember("Use deno.", supersedes=forked).id
    if deleted_first:
        (repo.root / wrong.path).unlink()
    assert f"{plain}, which is live again" in memory.forget(wrong.id, purge=True).notices[1]
    assert live_ids(memory) == {plain, rival}
    with pytest.raises(ConflictError, match="purged"):
        memory.undo()


def test_a_superseded_copy_of_the_text_goes_and_does_not_come_back(repo, memory):
    first = memory.remember("Nobody lives there.").id
    copy = memory.remember(HOME, supersedes=first)
    memory.forget(memory.remember(HOME, supersedes=copy.id).id, purge=True)
    assert not holders(repo) and live_ids(memory) == {first}


def test_requests_and_decisions_no_longer_name_it(repo, memory):
    fact = memory.remember(HOME).id
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    agent = repo.open(agent=True)
    agent.remember("Nobody lives there.", supersedes=fact)
    asked = agent.edit(fact, set={"tags": ["home"]}).waiting[0]
    memory.reject(asked, reason=f"{HOME} That stays.", by="human:ana")
    repo.open(author="human:ana").forget(fact, purge=True)
    assert not holders(repo) and b"quokka" not in local_state(repo)


def test_a_purge_follows_no_link_in_the_state(repo, memory, tmp_path):
    fact = memory.remember(HOME)
    (outside := tmp_path / "mine.md").write_text(HOME)
    (repo.root / ".passdown/kept/abc").mkdir(parents=True)
    for name in ("kept/abc/mine.md", "journal/000000000-abc", "vectors.db"):
        (repo.root / ".passdown" / name).symlink_to(outside)
    memory.forget(fact.id, purge=True)
    assert outside.read_text() == HOME and not holders(repo)
