import os
from contextlib import closing
from pathlib import Path

import pytest

from passdown import ConflictError, RemoteError, UsageError
from passdown.formats.names import blob_id
from passdown.kinds.corpus.layout import FORMAT_PATHS, PATH
from passdown.kinds.corpus.remotes.git_url import GitUrl, locate, without_credentials
from passdown.kinds.corpus.remotes.remote import MovedError, TransientError
from tests.support import Repo


@pytest.fixture
def bare(tmp_path, repo):
    repo.git("init", "-q", "--bare", "-b", "trunk", str(tmp_path / "bare.git"))
    return Repo(tmp_path / "bare.git")


@pytest.fixture
def remote(bare):
    with closing(GitUrl(str(bare.root))) as opened:
        yield opened


def write(remote, data):
    head = remote.look()
    remote.advance(head, remote.commit(head, data, "Write"))


def test_an_empty_repository_keeps_its_branch_name_and_needs_no_identity(
    bare, remote, scratch_home
):
    (scratch_home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    write(remote, b"one")
    assert bare.git("show", f"trunk:{PATH}") == "one"


def test_other_files_and_exact_bytes_survive_over_a_url(repo, bare, scratch_home):
    repo.write("CareerCorpus/other.md", "Mine.")
    repo.git("push", "-q", str(bare.root), f"{repo.commit()}:refs/heads/trunk")
    repo.git("config", "--global", "core.autocrlf", "true")
    with closing(GitUrl(bare.root.as_uri())) as remote:
        write(remote, b"a\r\n")
        assert remote.look().blob == blob_id(b"a\r\n")
        assert (remote.read(blob_id(b"a\r\n")), remote.read("0" * 40)) == (b"a\r\n", None)
    assert bare.git("show", "trunk:CareerCorpus/other.md") == "Mine."


@pytest.mark.slow
def test_a_moved_branch_is_never_forced(remote):
    write(remote, b"one")
    head = remote.look()
    won, lost = (remote.commit(head, data, "Write") for data in (b"won", b"lost"))
    remote.advance(head, won)
    with pytest.raises(MovedError):
        remote.advance(head, lost)
    write(remote, b"later")
    assert remote.holds(head, won) and not remote.holds(head, lost)


@pytest.mark.skipif(os.name == "nt", reason="the hook is a shell script")
def test_a_hook_that_refuses_is_final(bare, remote):
    bare.write("hooks/pre-receive", "#!/bin/sh\necho Closed today >&2\nexit 1\n")
    (bare.root / "hooks/pre-receive").chmod(0o755)
    with pytest.raises(RemoteError, match="Closed today") as failure:
        write(remote, b"one")
    assert not isinstance(failure.value, TransientError)


def test_a_file_in_place_of_the_folder(repo, bare, remote):
    repo.write("CareerCorpus", "Mine.")
    repo.git("push", "-q", str(bare.root), f"{repo.commit()}:refs/heads/trunk")
    with pytest.raises(ConflictError):
        remote.look()


@pytest.mark.parametrize("typed", ["", "--upload-pack=x", "ext::true", "a\nb"])
def test_what_is_no_location(typed):
    with pytest.raises(UsageError):
        locate(typed, "/")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:p@ss@example.com/r.git", "https://example.com/r.git"),
        ("https://token@example.com/r.git", "https://example.com/r.git"),
        ("ssh://git@example.com:22/r.git", "ssh://git@example.com:22/r.git"),
        ("git@example.com:me/r.git", "git@example.com:me/r.git"),
    ],
)
def test_an_address_is_shown_without_credentials(url, shown):
    assert without_credentials(locate(url, "/")) == shown


@pytest.mark.parametrize(("theirs", "default"), [("sha1", "sha256"), ("sha256", "sha1")])
def test_the_remotes_hash_wins_over_the_default(repo, tmp_path, monkeypatch, theirs, default):
    folder = str(tmp_path / "hashed.git")
    repo.git("init", "-q", "--bare", f"--object-format={theirs}", folder)
    monkeypatch.setenv("GIT_DEFAULT_HASH", default)
    for data in (b"one", b"two"):
        with closing(GitUrl(folder)) as remote:
            write(remote, data)
            assert remote.read(remote.look().blob) == data


@pytest.mark.parametrize("first", [FORMAT_PATHS[0], f"{FORMAT_PATHS[0]}/inner.md"])
def test_a_guide_is_the_first_plain_file_of_those_named(repo, bare, remote, first):
    repo.write(first, "Near.")
    repo.write(FORMAT_PATHS[1], "Far.")
    repo.git("push", "-q", str(bare.root), f"{repo.commit()}:refs/heads/trunk")
    assert remote.look().guide == blob_id(b"Near." if first in FORMAT_PATHS else b"Far.")


@pytest.mark.slow
@pytest.mark.parametrize("hash", ["sha1", "sha256"])
def test_another_devices_change_is_merged_under_either_hash(repo, corpus, tmp_path, hash):
    repo.git("init", "-q", "--bare", f"--object-format={hash}", str(tmp_path / "cv.git"))
    here, there = (corpus.at(remote=tmp_path / "cv.git", mirror_dir=tmp_path / n) for n in "ab")
    here.set("Skills", "- Rye\n- Spelt\n- Wheat")
    there.pull()
    there.set("Skills", "- Dark rye\n- Spelt\n- Wheat")
    here.set("Skills", "- Rye\n- Spelt\n- Durum")
    assert there.show("Skills").text == "- Dark rye\n- Spelt\n- Durum"


@pytest.mark.slow
@pytest.mark.parametrize("hash", ["sha1", "sha256"])
def test_a_draft_older_than_the_mirror_is_merged_under_either_hash(repo, corpus, tmp_path, hash):
    repo.git("init", "-q", "--bare", f"--object-format={hash}", str(folder := tmp_path / "cv.git"))
    corpus = corpus.at(remote=folder)
    corpus.set("Skills", "- Rye\n- Spelt\n- Wheat")
    away = folder.rename(tmp_path / "away.git")
    folder.write_text("No repository.")
    with pytest.raises(RemoteError):
        corpus.set("Skills", "- Rye\n- Spelt\n- Durum")
    folder.unlink()
    away.rename(folder)
    corpus.set("Skills", "- Dark rye\n- Spelt\n- Wheat")
    corpus.set("Profile", "A baker.")
    (draft,) = corpus.status().drafts
    corpus.set(text=Path(draft).read_text())
    assert corpus.show("Skills").text == "- Dark rye\n- Spelt\n- Durum"
