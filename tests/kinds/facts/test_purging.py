import os

import pytest

from passdown import Memory, NotFoundError, StorageError
from passdown.worktree import durable, journal
from tests.support import need
from tests.worktree.test_quiet import settle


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


def test_a_purge_reaches_the_note_of_the_file_hook(repo, memory):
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
