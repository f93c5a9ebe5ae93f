import signal
import socket
import sys
import time

import pytest

from passdown.store.operations.declare import context_of
from passdown.store.store import Store
from passdown.web import server
from tests.web.reading import Page, ask, origin


@pytest.mark.slow
def test_it_serves_only_memory_and_only_to_this_machine(repo, serve):
    repo.memory.handoff(state="See [the key](../../.env).")
    repo.write(".env", "PRIVATE=1")
    (repo.root / "docs/operator/facts").mkdir()
    (repo.root / "docs/operator/facts/env.md").symlink_to(repo.root / ".env")
    before = repo.files()
    url, _ = serve()
    assert url.startswith("http://127.0.0.1:")
    home = ask(url, "/")
    assert (home.status, "See [the key](../../.env)." in Page(home.text).text) == (200, True)
    assert home.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert home.headers["Cross-Origin-Resource-Policy"] == "same-origin"
    for path in ("/.env", "/../.env", "/records/%2e%2e/.env", "/records/env.html", "/.git/config"):
        assert (reply := ask(url, path)).status == 404
        assert "PRIVATE" not in reply.text
    for host, status in (("localhost:9", 200), ("example.com", 421), ("localhost.example", 421)):
        assert ask(url, "/", Host=host).status == status
    foreign = {"Sec_Fetch_Site": "cross-site"}
    assert ask(url, "/data/writes.js", Sec_Fetch_Dest="script", **foreign).status == 403
    assert ask(url, "/", Sec_Fetch_Dest="document", **foreign).status == 200
    assert [ask(url, "/", method).status for method in ("POST", "PUT", "DELETE")] == [405] * 3
    assert repo.files() == before


@pytest.mark.slow
def test_nothing_is_served_without_the_secret_of_this_launch(repo, serve):
    repo.open(personal=True).remember("My locker is number 88.")
    (url, _), (other, _) = serve(), serve()
    secret, foreign = (address.split("/")[3] for address in (url, other))
    assert "number 88" in ask(url, "/search.html?q=locker").text
    for start in ("", "/", f"/{foreign}", f"/{secret[:-1]}", f"/{secret}0", "/%C3%A9"):
        for path in ("/", "/search.html?q=locker", "/version", "/data/writes.js"):
            reply = ask(origin(url), start + path)
            assert (reply.status, "`passdown view` printed" in reply.text) == (403, True)
    assert ask(origin(url), f"/{secret}").headers["Location"] == url
    missing = Page(ask(url, "/records/deep/gone.html").text)
    assert [base["href"] for base in missing.all("base")] == [f"/{secret}/"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the browser is a shell script")
def test_a_browsers_command_line_gets_an_address_that_works_once(serve, tmp_path, monkeypatch):
    browser, given = tmp_path / "browser", tmp_path / "browser.given"
    browser.write_text('#!/bin/sh\nprintf %s "$1" >"$0.new" && mv "$0.new" "$0.given"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    url, _ = serve("--open", "--edit")
    deadline = time.monotonic() + 120
    while not given.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert ask(given.read_text(), "").headers["Location"] == url
    assert ask(given.read_text(), "").status == 403


@pytest.mark.slow
def test_search_is_the_one_that_agents_use(repo, serve):
    old = repo.memory.remember("Deploys use npm.")
    repo.memory.remember("Use pnpm.", supersedes=old.id)
    mine = repo.open(personal=True).remember("I like terse deploys.")
    url, _ = serve()
    found = Page(ask(url, "/search.html?q=deploying").text)
    assert "Use pnpm." in found.text and "I like terse deploys. personal" in found.text
    assert "use npm" not in found.text
    assert "Deploys use npm. superseded" in Page(ask(url, "/search.html?q=npm&all=on").text).text
    assert ask(url, f"/records/personal.{mine.id}.html").status == 200
    assert ask(url, "/search.html?q=%22%00%FF+NOT").status == 200
    wrong = ask(url, "/search.html?q=npm&kind=nonsense")
    assert (wrong.status, "The kinds are" in wrong.text) == (400, True)
    assert "terse" in ask(serve("--global")[0], "/facts.html").text


@pytest.mark.slow
def test_it_outlives_broken_settings(repo, serve):
    url, _ = serve()
    repo.write("passdown.toml", "[")
    broken = ask(url, "/")
    assert (broken.status, "passdown.toml" in broken.text) == (500, True)
    assert f'data-version="{ask(url, "/version").text}"' in broken.text
    assert repo.run("view", "--port", "0").code == 6
    repo.write("passdown.toml", "")
    assert ask(url, "/").status == 200


def test_the_version_moves_with_all_that_pages_show_and_else_stays(repo):
    repo.write("a.py", "1")
    fact = repo.memory.remember("One.", sources=["a.py"])

    def version():
        return server.version_of(Store(context_of(repo.memory)))

    seen = [version()]
    assert version() == seen[0]
    for step in (
        lambda: repo.write("a.py", "22"),
        repo.commit,
        lambda: repo.wait(hours=1),
        lambda: repo.open(personal=True).remember("Mine."),
        (repo.root / fact.path).unlink,
    ):
        step()
        seen.append(version())
    assert len(set(seen)) == len(seen)


@pytest.mark.slow
def test_a_busy_port_is_refused_when_named_and_else_passed_over(repo, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = repo.run("view", "--json", "--port", port).error
        assert (error["code"], error["message"]) == (4, f"port {port} is in use")
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server._listen(None) as other:
            assert other.getsockname()[0] == "127.0.0.1"
            assert other.getsockname()[1] != port


@pytest.mark.parametrize("wrong", [["--port", "70000"], ["--port", "0", "--out", "x"], ["--out="]])
def test_wrong_usage(repo, wrong):
    assert repo.run("view", *wrong).code == 2
    assert repo.files() == {}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGINT to send")
def test_ctrl_c_ends_it_quietly(serve):
    url, process = serve()
    assert ask(url, "/").status == 200
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
