import pytest

from passdown import UsageError
from passdown.kinds.corpus.remotes.github_http import base_url, site_of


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
