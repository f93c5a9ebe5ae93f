import re
import shlex

import pytest

from passdown import InvalidError, RemoteError
from passdown.kinds.corpus.remotes import git_url
from tests.kinds.corpus.remotes.fake_github import PATH, answer
from tests.support import FAKE_TOKEN

LEAKS = {
    "section": lambda c, **o: c.set({"Skills": "- Oats", "Metadata": f"Key: {FAKE_TOKEN}"}, **o),
    "résumé": lambda c, **o: c.onboard(f"# Ana\n\n## Hobbies\n\n{FAKE_TOKEN}\n", **o),
    "front matter": lambda c, **o: c.onboard(f"---\nkey: {FAKE_TOKEN}\n---\n# Ana\n", **o),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_secret_is_refused_unless_the_user_insists(github, corpus, stored, scratch_home, leak):
    for dry_run in (True, False):
        with pytest.raises(InvalidError, match="secret") as refused:
            LEAKS[leak](corpus, dry_run=dry_run)
        assert "GitHub token" in refused.value.problems[0].message
    files = [file for file in scratch_home.rglob("*") if file.is_file()]
    assert not github.calls and not any(FAKE_TOKEN.encode() in f.read_bytes() for f in files)
    assert LEAKS[leak](corpus, allow_secret=True).commit and FAKE_TOKEN in github.text


def test_only_a_secret_that_this_remote_has_passes(github, corpus, stored, mirror, tmp_path):
    mirror.write_text(stored.replace("Rye", FAKE_TOKEN))
    with pytest.raises(InvalidError, match="secret"):
        corpus.set(text=mirror.read_text())
    corpus.set("Skills", FAKE_TOKEN, allow_secret=True)
    assert corpus.set("Skills", f"{FAKE_TOKEN}\n- Oats").commit
    with pytest.raises(InvalidError, match="secret"):
        corpus.at(remote=tmp_path / "other.git").onboard(mirror.read_text())


@pytest.mark.slow
@pytest.mark.parametrize(
    "said", [{"private": False}, {"private": True, "visibility": "internal"}, {}]
)
def test_a_repository_that_others_can_read_gets_nothing(github, repo, corpus, stored, said):
    github.fail("repo", *[lambda _: (200, {"default_branch": "main"} | said)] * 9)
    for dry_run in (True, False):
        with pytest.raises(InvalidError, match="is public") as refused:
            corpus.onboard("## Education\n\nA school.", dry_run=dry_run)
    assert "new_blob" not in github.names and "is public" in corpus.pull().notices[0]
    resend = shlex.split(re.search(r"`passdown (.*)`", refused.value.hint)[1])
    assert repo.run(*resend).code != 0 and github.text == stored
    assert repo.run(*resend, "--allow-public").code == 0 and "A school." in github.text


@pytest.mark.slow
def test_the_command_that_resends_keeps_what_the_user_allowed(github, repo, corpus, stored):
    github.private = False
    github.fail("update", answer(403))
    with pytest.raises(RemoteError) as failure:
        corpus.set("Skills", FAKE_TOKEN, allow_secret=True, allow_public=True)
    resend = shlex.split(re.search(r"`passdown (.*)`", failure.value.hint)[1])
    assert repo.run(*resend).code == 0 and FAKE_TOKEN in github.files[PATH].decode()


@pytest.mark.parametrize(
    ("status", "type", "public"),
    [
        (200, "application/x-git-upload-pack-advertisement", True),
        (200, "text/html", False),
        (401, "text/plain", False),
    ],
)
def test_a_git_url_is_public_if_it_answers_a_stranger(github, status, type, public):
    asked = []

    def respond(line, headers, _):
        asked.append((line, "authorization" in headers))
        return status, b"", {"content-type": type}

    github.respond = respond
    remote = git_url.GitUrl(github.url.replace("//", "//ana:hunter2@") + "/cv.git")
    assert remote.is_public() is public
    remote.close()
    assert asked == [("GET /cv.git/info/refs?service=git-upload-pack", False)]


@pytest.mark.parametrize(
    ("address", "web"),
    [
        ("git@github.com:ana/cv.git", "https://github.com/ana/cv.git"),
        ("ssh://git@ssh.github.com:443/ana/cv", "https://github.com/ana/cv"),
        ("ssh://git@gitlab.com/team/ana/cv", "https://gitlab.com/team/ana/cv"),
        ("git@github.com.example.com:ana/cv", None),
        ("/srv/github.com/cv.git", None),
    ],
)
def test_where_a_stranger_would_clone(address, web):
    assert git_url.web_address(address) == web
