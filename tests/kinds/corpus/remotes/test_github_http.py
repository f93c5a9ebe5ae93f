import pytest

from passdown import RemoteError, UsageError
from passdown.kinds.corpus.remotes.github_http import base_url, find_token, site_of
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
SERVER = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"]


@pytest.mark.parametrize(
    ("site", "order"), [("github.com", CLOUD), ("acme.ghe.com", CLOUD), ("git.example.com", SERVER)]
)
def test_the_order_of_tokens(monkeypatch, site, order):
    for variable in SERVER:
        monkeypatch.setenv(variable, variable.lower())
    for variable in order:
        assert find_token(site) == (variable.lower(), variable)
        monkeypatch.delenv(variable)


def test_a_token_without_a_user_is_explained(github, corpus):
    github.fail("user", answer(403, "Resource not accessible by integration"))
    with pytest.raises(RemoteError) as refused:
        corpus.status()
    assert "personal access token" in refused.value.hint and "scope" not in refused.value.hint
