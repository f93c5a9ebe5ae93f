import os
import re
import shlex
import time

import pytest

from passdown import RemoteError, UsageError
from passdown.kinds.corpus import sync
from passdown.kinds.corpus.remotes import remote
from tests.kinds.corpus.remotes.fake_github import (
    PATH,
    TOKEN,
    FakeGitHub,
    after,
    answer,
    dropped,
    reply_lost,
)

CALLS = ["user", "repo", "ref", "commit", "tree", "blob"]
CALLS += ["new_blob", "new_tree", "new_commit", "update"]
FAULTS = {"5xx": answer(502), "dropped": dropped, "garbled": lambda _: (200, b"<html>")}


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(sync, "time", type("Clock", (), {"sleep": waited.append}))
    return waited


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("call", CALLS)
def test_a_failure_at_each_call(github, repo, corpus, stored, mirror, call, fault):
    github.push({PATH: stored.replace("baker", "miller")})
    before = github.files
    github.fail(call, FAULTS[fault], FAULTS[fault])
    with pytest.raises(RemoteError) as failure:
        corpus.set("Skills", "- Oats")
    assert github.names.count(call) == 2
    assert mirror.read_text() == stored and github.files == before
    assert corpus.status().state == "PERSIST_FAILED"

    github.fail(call, FAULTS[fault])  # one failure is retried
    resend = re.search(r"`passdown (corpus set .*)`", failure.value.hint)[1]
    assert repo.run(*shlex.split(resend)).code == 0
    wanted = "# Career Corpus\n\n## Profile\n\nA miller.\n\n## Skills\n\n- Oats\n"
    assert github.files == before | {PATH: wanted.encode()} and mirror.read_text() == wanted
    found = corpus.status()
    assert (found.state, found.drafts, found.last_write.commit) == ("CORPUS_READY", [], github.tip)


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS[:6])
def test_a_failed_read_leaves_the_mirror_to_answer(github, corpus, stored, mirror, call):
    github.push({PATH: "Newer."})
    github.fail(call, *[answer(500)] * 4)
    with pytest.raises(RemoteError, match="500"):
        corpus.pull()
    shown = corpus.show()
    assert (shown.text, shown.source) == (stored, "mirror") and "may be behind" in shown.notices[1]


def test_with_no_mirror_an_outage_is_an_error(github, corpus):
    github.fail("user", *[dropped] * 4)
    for read in (corpus.show, corpus.status):
        with pytest.raises(RemoteError, match="did not answer"):
            read()


@pytest.mark.parametrize("body", [b"Altered.", {"encoding": "base64", "content": "QWx0ZXJlZC4="}])
def test_a_blob_must_match_its_sha(github, corpus, stored, mirror, body):
    github.fail("blob", *[lambda _: (200, body)] * 2)
    with pytest.raises(RemoteError, match="did not match its SHA"):
        corpus.pull()
    assert mirror.read_text() == stored


@pytest.mark.parametrize(
    ("call", "status", "cause"),
    [("user", 401, "GITHUB_TOKEN is bad"), ("new_blob", 403, "scope"), ("update", 422, "protects")],
)
def test_a_refusal_is_not_retried(github, corpus, stored, call, status, cause):
    github.fail(call, answer(status))
    with pytest.raises(RemoteError, match="nothing was saved") as failure:
        corpus.set("Skills", "- Oats")
    assert github.names.count(call) == 1 and cause in failure.value.hint


def test_a_repository_hidden_from_the_token(github, corpus, stored):
    github.fail("repo", answer(404), answer(404))
    with pytest.raises(RemoteError) as failure:
        corpus.pull()
    assert "give the token access" in failure.value.hint


@pytest.mark.parametrize("status", [403, 429])
def test_short_throttling_is_waited_out(github, corpus, stored, waits, status):
    github.fail("new_tree", answer(status, retry_after=3))
    assert corpus.set("Skills", "- Oats").commit
    github.fail("user", answer(status, x_ratelimit_remaining=0, x_ratelimit_reset=1))
    corpus.pull()
    assert waits == [3, 0]


@pytest.mark.parametrize(
    "fault",
    [
        answer(429, retry_after=120),
        answer(403, x_ratelimit_remaining=0, x_ratelimit_reset=int(time.time()) + 3600),
        answer(403, "You have exceeded a secondary rate limit."),
    ],
)
def test_long_throttling_says_how_long(github, corpus, stored, waits, fault):
    github.fail("new_blob", fault)
    with pytest.raises(RemoteError) as failure:
        corpus.set("Skills", "- Oats")
    assert re.search(r"Wait \d{2,4} s", failure.value.hint) and not waits


def test_a_time_out(github, corpus, stored, monkeypatch):
    monkeypatch.setattr(remote, "TIMEOUT_SECONDS", 0.2)
    github.fail("user", github.stall, github.stall)
    with pytest.raises(RemoteError, match="timed out"):
        corpus.set("Skills", "- Oats")


@pytest.mark.slow
def test_a_lost_reply_is_settled_by_reading_the_ref(github, corpus, stored, mirror):
    github.fail("update", reply_lost)
    assert corpus.set("Skills", "- Oats").commit == github.tip
    assert github.names[-2:] == ["update", "ref"] and mirror.read_text() == github.text


def test_a_lost_reply_under_a_later_commit(github, corpus, stored):
    github.fail("update", reply_lost)
    github.fail("ref", None, after(lambda: github.push({PATH: "## Skills\n- Later\n"})))
    assert corpus.set("Skills", "- Oats").commit
    assert github.names.count("update") == 1 and "Later" in github.text


def test_a_lost_reply_and_an_unreadable_ref_claim_nothing(github, corpus, stored, mirror):
    github.fail("update", reply_lost)
    github.fail("ref", None, dropped, dropped)
    with pytest.raises(RemoteError, match="not confirmed"):
        corpus.set("Skills", "- Oats")
    assert mirror.read_text() == stored
    (draft,) = mirror.parent.glob("drafts/*")
    assert corpus.set(text=draft.read_text()).commit is None
    assert mirror.read_text() == github.text and corpus.status().state == "CORPUS_READY"


def test_a_ref_that_moves_twice(github, corpus, stored):
    github.fail("update", *[after(lambda: github.push({"other": "x"}))] * 2)
    with pytest.raises(RemoteError, match="moved the branch"):
        corpus.set("Skills", "- Oats")
    assert github.names.count("update") == 2 and github.text == stored


@pytest.mark.slow
def test_an_old_draft_does_not_undo_later_work(github, corpus, stored, mirror):
    github.fail("user", answer(401))
    with pytest.raises(RemoteError):
        corpus.set("Skills", "- Rye\n- Spelt\n- Durum")
    corpus.set("Skills", "- Dark rye\n- Spelt\n- Wheat")
    (draft,) = mirror.parent.glob("drafts/*")
    corpus.set(text=draft.read_text())
    assert corpus.show("Skills").text == "- Dark rye\n- Spelt\n- Durum"


def test_status_tells_of_a_failed_write_in_an_outage_until_it_is_given_up(github, corpus, stored):
    github.fail("user", answer(401), answer(401))
    with pytest.raises(RemoteError):
        corpus.onboard("## Education\nA school.", complete=True)
    found = corpus.status()
    assert (found.state, found.reachable) == ("PERSIST_FAILED", False)
    assert f"onboard --from {found.drafts[0]} --complete" in found.last_write.hint
    os.remove(found.drafts[0])
    assert corpus.status().state == "CORPUS_READY"


def test_a_mirror_that_cannot_follow_does_not_hide_the_save(github, corpus, stored, mirror):
    mirror.with_name(".corpus.md.passdown-tmp").mkdir()
    written = corpus.set("Skills", "- Oats")
    assert written.commit == github.tip and "the mirror is behind" in written.notices[0]


def test_the_token_stays_out_of_output_and_files(github, repo, stored, scratch_home):
    github.fail("update", answer(403, f"Refused: Bearer {TOKEN}"))
    reply = repo.run("corpus", "set", "Skills", "--text", "x")
    assert reply.code == 9 and "Refused" in reply.err and TOKEN not in reply.out + reply.err
    files = [file for file in scratch_home.rglob("*") if file.is_file()]
    assert not any(TOKEN.encode() in file.read_bytes() for file in files)


def test_a_redirect_is_not_followed(github, corpus):
    with FakeGitHub() as other:
        github.fail("repo", answer(301, location=other.url + "/user"))
        with pytest.raises(RemoteError, match="redirect"):
            corpus.pull()
        assert not other.calls


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for gh is a shell script")
def test_where_the_token_comes_from(github, corpus, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("GH_TOKEN", "wrong")
    assert corpus.status().reachable
    monkeypatch.setenv("GITHUB_TOKEN", "two\nlines")
    with pytest.raises(RemoteError, match="stray character"):
        corpus.status()
    monkeypatch.delenv("GITHUB_TOKEN")
    with pytest.raises(RemoteError, match="401"):
        corpus.status()
    monkeypatch.delenv("GH_TOKEN")
    with pytest.raises(RemoteError, match="no token"):
        corpus.status()
    asked = f"auth token --hostname {github.url.removeprefix('http://')}"
    (tmp_path / "gh").write_text(f'#!/bin/sh\n[ "$*" = "{asked}" ] && echo {TOKEN}\n')
    (tmp_path / "gh").chmod(0o755)
    assert corpus.status().reachable


def test_a_bad_address_is_named(github, corpus, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", github.url.replace("//", "//me:hunter2@"))
    with pytest.raises(UsageError, match="GITHUB_API_URL") as failure:
        corpus.status()
    assert "hunter2" not in failure.value.message and not github.calls


def test_status_names_the_owner_when_github_does_not_answer(github, corpus, stored):
    address = corpus.status().remote
    github.fail("user", *[answer(500)] * 4)
    with pytest.raises(RemoteError):
        corpus.set("Skills", "- Oats")
    found = corpus.status()
    assert (found.reachable, found.remote) == (False, address)


def late(commit):
    return lambda _: (200, {"object": {"sha": commit}})


@pytest.mark.slow
@pytest.mark.parametrize("behind", [1, 2])
def test_a_late_head_is_read_again(github, corpus, stored, behind):
    heads = [github.tip, corpus.set("Profile", "A cook.").commit]
    corpus.set("Profile", "A miller.")
    github.fail("ref", late(heads[-behind]))
    earlier = ["A baker.", "A cook."][-behind]
    assert corpus.set("Profile", earlier).commit == github.tip and earlier in github.text


@pytest.mark.slow
def test_a_head_that_stays_late_never_sets_the_mirror_back(github, corpus, stored, mirror):
    old = github.tip
    github.push({PATH: stored.replace("baker", "miller")})
    corpus.pull()
    github.fail("ref", *[late(old)] * 6)
    for command in (corpus.pull, lambda: corpus.set("Profile", "A baker.")):
        with pytest.raises(RemoteError, match="does not show the commit"):
            command()
    shown = corpus.show("Profile")
    assert (shown.text, shown.source) == ("A miller.", "mirror") and "miller" in mirror.read_text()


def test_a_branch_that_was_reset_is_believed_in_the_end(github, repo, corpus, stored, mirror):
    old = github.tip
    corpus.set("Profile", "A cook.")
    github.tip = old
    repo.wait(seconds=sync.LONGEST_LAG)
    assert corpus.pull().changed and mirror.read_text() == stored
