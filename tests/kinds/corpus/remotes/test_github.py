import os
import socket
import threading
from contextlib import suppress

import pytest

from passdown import RemoteError, UsageError
from passdown.kinds.corpus.remotes.github import base_url, find_token, site_of
from tests.kinds.corpus.remotes.fake_github import answer


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("", "github.com"),
        ("https://api.example.com/api/v3/", "api.example.com"),
        ("https://api.acme.ghe.com", "acme.ghe.com"),
    ],
)
def test_the_site_behind_an_address(monkeypatch, url, site):
    monkeypatch.setenv("GITHUB_API_URL", url)
    assert site_of(base_url()) == site


@pytest.mark.parametrize(
    "url", ["example.com", "http://example.com", "http://127.0.0.1.example.com", "https://a:port"]
)
def test_an_address_that_would_expose_the_token_is_refused(monkeypatch, url):
    monkeypatch.setenv("GITHUB_API_URL", url)
    with pytest.raises(UsageError):
        base_url()


CLOUD = ["GH_TOKEN", "GITHUB_TOKEN"]
SERVER = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]


@pytest.mark.parametrize(
    ("site", "order"), [("github.com", CLOUD), ("acme.ghe.com", CLOUD), ("git.example.com", SERVER)]
)
def test_the_order_of_tokens(monkeypatch, site, order):
    monkeypatch.setenv("PATH", "")
    for variable in CLOUD + SERVER:
        monkeypatch.setenv(variable, variable.lower())
    for variable in order:
        assert find_token(site) == (variable.lower(), variable)
        monkeypatch.delenv(variable)
    with pytest.raises(RemoteError, match="no token"):  # another server's is never sent
        find_token(site)


def test_a_token_without_a_user_is_explained(github, corpus):
    github.fail("user", answer(403, "Resource not accessible by integration"))
    with pytest.raises(RemoteError) as refused:
        corpus.status()
    assert "personal access token" in refused.value.hint and "scope" not in refused.value.hint


@pytest.fixture
def wire(monkeypatch):
    """A port that stands for both host and proxy, and the first bytes that reached it."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    heard = []

    def listen():
        with suppress(OSError):  # until the server closes
            while True:
                with server.accept()[0] as connection:
                    heard.append(connection.recv(4096)[:7])

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=listen, daemon=True).start()
        at = f"127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setenv("GITHUB_API_URL", f"https://{at}")
        yield at, heard


@pytest.mark.parametrize(
    ("variables", "proxied"),
    [
        ({"https_proxy": "{}", "all_proxy": "socks://{}"}, True),
        ({"ALL_PROXY": "http://{}", "HTTP_PROXY": "socks4://{}"}, True),
        ({"ALL_PROXY": "socks://{}", "NO_PROXY": "localhost, 127.0.0.1"}, False),
        ({"HTTP_PROXY": "socks://{}"}, False),
    ],
)
def test_only_the_proxy_that_applies_counts(corpus, wire, monkeypatch, variables, proxied):
    at, heard = wire
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(at))
    with pytest.raises(RemoteError, match="did not answer"):
        corpus.status()
    assert (heard[0] == b"CONNECT") is proxied


@pytest.mark.parametrize("variable", ["ALL_PROXY", "HTTPS_PROXY"])
@pytest.mark.parametrize("proxy", ["socks://me:hunter2@{}", "http://me:hunter2@{}x"])
def test_an_unfit_proxy_is_named_and_not_bypassed(corpus, wire, monkeypatch, variable, proxy):
    at, heard = wire
    monkeypatch.setenv(variable, proxy.format(at))
    with pytest.raises(RemoteError, match=variable) as refused:
        corpus.status()
    assert "hunter2" not in refused.value.message and not heard
