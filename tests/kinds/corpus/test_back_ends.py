"""The same flows against the third-party emulator, our loopback server, and git."""

import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from threading import Barrier, Lock

import pytest

from passdown import NotFoundError
from passdown.kinds.corpus.remotes.git_url import GitUrl
from passdown.kinds.corpus.remotes.github import GitHub
from tests.support import need

USERS = ["flow", "race"]


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("emulator")
    tokens = "".join(f"  token-{user}:\n    login: {user}\n" for user in USERS)
    users = "".join(f"    - login: {user}\n" for user in USERS)
    (folder / "seed.yaml").write_text(f"tokens:\n{tokens}github:\n  users:\n{users}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    options = ["--service", "github", "--host", address[0], "--port", str(address[1])]
    command = [need("emulate"), "start", *options, "--seed", "seed.yaml"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while not is_listening(address):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            yield "http://{}:{}".format(*address)
        finally:
            process.kill()


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


@pytest.fixture(params=["emulator", "loopback", "git"])
def clients(request, corpus, tmp_path, monkeypatch):
    """Gives two devices of a user who has no repository yet."""

    def of(user):
        remote = tmp_path / "corpus.git" if request.param == "git" else "github"
        if request.param == "emulator":
            monkeypatch.setenv("GITHUB_API_URL", request.getfixturevalue("emulator"))
            monkeypatch.setenv("GITHUB_TOKEN", f"token-{user}")
        return [corpus.at(remote=remote, mirror_dir=tmp_path / name) for name in "ab"]

    return of


@pytest.mark.slow
def test_the_whole_flow(clients, tmp_path):
    first, second = clients("flow")
    assert first.status().state == "NO_REPO"
    with pytest.raises(NotFoundError):
        first.pull()
    assert first.status().state == "REPO_NO_CORPUS"
    first.onboard("# Zoë 🥖\n\n## Employment\n\nA bakery.\n")
    assert first.set({"Skills": "- 部署", "Education": "A school."}).commit
    assert second.pull().changed and second.show("skills").text == "- 部署"
    assert second.set("Skills", "- 部署").commit is None
    second.onboard(complete=True)
    first.set("Projects", "An oven.")
    found = second.status()
    assert (found.state, found.onboarding_complete) == ("CORPUS_READY", True)
    assert found.mirror_state == "stale"
    assert second.show().text == (tmp_path / "a/CareerCorpus/corpus.md").read_text("utf-8")


@pytest.mark.slow
def test_two_clients_write_different_sections_at_once(request, clients, monkeypatch):
    first, second = clients("race")
    first.onboard()
    both_ready, updates = Barrier(2), []
    # The emulator reads the ref before it awaits a request's body, so it can accept two updates
    # that overlap. There, both writes build on one head, and then their updates take turns.
    turn = Lock() if request.node.callspec.id == "emulator" else nullcontext()
    for back_end in (GitHub, GitUrl):

        def advance(self, head, commit, real=back_end.advance):
            updates.append(head.commit)
            if len(updates) <= 2:
                both_ready.wait(60)
            with turn:
                real(self, head, commit)

        monkeypatch.setattr(back_end, "advance", advance)
    with ThreadPoolExecutor() as pool:
        writes = [pool.submit(first.set, "Skills", "S"), pool.submit(second.set, "Profile", "P")]
        assert all(write.result().commit for write in writes)
    assert updates[0] == updates[1] != updates[2]
    assert (first.show("Profile").text, second.show("Skills").text) == ("P", "S")
