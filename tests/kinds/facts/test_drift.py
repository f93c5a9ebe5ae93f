"""What `show` and `verify` give away of a source that has become private."""

import pytest

CODE = "def token():\n    return 'public'\n"
PRIVATE = "def token():\n    return 'wombat'\n\n\ndef wombat_key():\n    return 1\n"


def untracked(repo, _):
    repo.git("rm", "-rq", "--cached", "conf")
    repo.write(".git/info/exclude", "conf/\n")
    repo.write("conf/keys.py", PRIVATE)


def folder_linked(repo, target):
    repo.git("rm", "-rq", "conf")
    target.mkdir()
    (target / "keys.py").write_text(PRIVATE)
    (repo.root / "conf").symlink_to(target)


def linked_to_ignored(repo, _):
    repo.write(".gitignore", "local/\n")
    folder_linked(repo, repo.root / "local")


@pytest.mark.slow
@pytest.mark.parametrize("anchor", ["", "#token", ":1-2"])
@pytest.mark.parametrize("hide", [untracked, linked_to_ignored, folder_linked])
def test_a_private_source_is_neither_shown_nor_stamped(repo, memory, tmp_path, hide, anchor):
    repo.write("conf/keys.py", CODE)
    fact = memory.remember("It is kept there.", sources=[f"conf/keys.py{anchor}"])
    repo.commit()
    hide(repo, tmp_path / "outside")
    shown = memory.show(fact.id)
    assert "not shown" in shown.drift[0].note
    said = [shown, memory.review(), memory.tidy(), memory.status()]
    said.append(repo.run("verify", fact.id))  # which is refused where the file counts as gone
    assert "wombat" not in repr(said)
    assert memory.show(fact.id).fields["sources"] == shown.fields["sources"]


def test_no_diff_quotes_an_ignored_file(repo, memory):
    repo.write(".gitignore", "AGENTS.md\n")
    repo.write("AGENTS.md", "My password is wombat.\n")
    for diff in (memory.init(dry_run=True).diff, memory.log(memory.init().change).diff):
        assert "b/AGENTS.md" in diff and "wombat" not in diff
