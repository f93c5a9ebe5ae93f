"""Requests to GitHub's REST API: the address, the token, the headers, and what failures mean."""

import os
import re
import subprocess
import time
from collections.abc import Container
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2

from passdown.formats.problems import RemoteError, UsageError
from passdown.formats.text import one_line
from passdown.kinds.corpus.remotes import remote
from passdown.kinds.corpus.remotes.remote import TransientError, UnansweredError

JSON = "application/vnd.github+json"
RAW = "application/vnd.github.raw"
_DEFAULT_URL = "https://api.github.com"
_API_VERSION = "2022-11-28"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_UNSTATED_WAIT = 60.0  # what GitHub asks for when it throttles and names no time


def base_url() -> str:
    url = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/") or _DEFAULT_URL
    try:
        parts = urlsplit(url)
        host = httpx2.URL(url).host
        safe = parts.scheme == "https" or (parts.scheme == "http" and _LOOPBACK.fullmatch(host))
        if safe and host and parts.port != 0 and not re.search("[@?#]", url):
            return url
    except (ValueError, httpx2.InvalidURL):
        pass
    hint = "Write it as https://HOST/api/v3, with no user or password. Only loopback may use http."
    raise UsageError("GITHUB_API_URL is not an https address", hint)


def site_of(url: str) -> str:
    """The name by which people, and `gh`, know the server behind an API address."""
    parts = urlsplit(url)
    return parts.netloc if parts.path else parts.netloc.removeprefix("api.")


def _token_variables(site: str) -> tuple[str, ...]:
    """Name the variables that `gh` reads for this server, so that no other gets its token."""
    host = urlsplit(f"//{site}").hostname or ""
    if host == "github.com" or host.endswith(".ghe.com"):
        return "GH_TOKEN", "GITHUB_TOKEN"
    local = ("GITHUB_TOKEN", "GH_TOKEN") if _LOOPBACK.fullmatch(host) else ()
    return "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", *local


def _sign_in(site: str) -> str:
    return f"Set {_token_variables(site)[0]}, or run `gh auth login`."


def find_token(site: str) -> tuple[str, str]:
    """The token, and where it came from."""
    for variable in _token_variables(site):
        if token := os.environ.get(variable, "").strip():
            return token, variable
    try:
        done = subprocess.run(
            ["gh", "auth", "token", "--hostname", site],
            input=b"",
            capture_output=True,
            timeout=remote.TIMEOUT_SECONDS,
        )
        if not done.returncode and done.stdout.strip():
            return done.stdout.decode(errors="replace").strip(), "`gh auth token`"
    except (OSError, subprocess.TimeoutExpired):
        pass
    hint = f"{_sign_in(site)} With no account, add --remote and a git URL or folder."
    raise RemoteError(f"there is no token for {site}", hint)


def client_for(url: str, headers: dict[str, str]) -> httpx2.Client:
    """Make a client with the one proxy that applies. Left alone, httpx2 fails on any unfit one."""
    parts, proxies = urlsplit(url), getproxies()
    exempt = {"no": proxies.get("no", "").replace("*.", ".")}
    # Over plain http, a proxy would see the token.
    is_direct = parts.scheme != "https" or proxy_bypass_environment(parts.netloc, exempt)
    name = "https" if proxies.get("https") else "all"
    proxy = None if is_direct else proxies.get(name)
    try:
        transport = httpx2.HTTPTransport(
            proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy or None
        )
    except (ImportError, ValueError, httpx2.InvalidURL):  # their messages may quote a password
        hint = "Set HTTPS_PROXY to an http:// address, or to socks5:// with `socksio` installed."
        raise RemoteError(f"the proxy in {name.upper()}_PROXY cannot be used", hint) from None
    except OSError as cause:
        hint = "Correct SSL_CERT_FILE and SSL_CERT_DIR."
        raise RemoteError(f"the trusted certificates cannot be read: {cause}", hint) from None
    headers = headers | {"User-Agent": "passdown"}
    return httpx2.Client(headers=headers, timeout=remote.TIMEOUT_SECONDS, transport=transport)


class Api:
    def __init__(self) -> None:
        self._url = base_url()
        self.site = site_of(self._url)
        self._token, self._token_source = find_token(self.site)
        # The client would quote a header that it cannot send.
        if not re.fullmatch(r"[!-~]+", self._token):
            message = f"the token from {self._token_source} holds a space or a stray character"
            raise RemoteError(message, _sign_in(self.site))
        headers = {"Authorization": f"Bearer {self._token}", "X-GitHub-Api-Version": _API_VERSION}
        self._client = client_for(self._url, headers)  # which follows no redirect

    def close(self) -> None:
        self._client.close()

    def call(
        self,
        method: str,
        path: str,
        body: dict[str, Any] | None = None,
        *,
        accept: str = JSON,
        allow: Container[int] = (),
    ) -> httpx2.Response:
        """The reply, if it is a success or has a status in `allow`."""
        try:
            reply = self._client.request(
                method, self._url + path, json=body, headers={"Accept": accept}
            )
        except httpx2.RequestError as cause:
            why = "timed out" if isinstance(cause, httpx2.TimeoutException) else str(cause)
            message = f"{self.site} did not answer {method} {path}: {self._clean(why)}"
            hint = "Check the network, GITHUB_API_URL and any proxy, such as HTTPS_PROXY."
            raise UnansweredError(message, hint) from None
        if reply.is_success or reply.status_code in allow:
            return reply
        raise self.failure(reply)

    def text(self, reply: httpx2.Response, *keys: str, shape: str = r".+") -> str:
        """One field of a reply, which must have this shape."""
        value = self.field(reply, *keys)
        if not isinstance(value, str) or not re.fullmatch(shape, value):
            raise self.garbled(reply)
        return value

    def field(self, reply: httpx2.Response, *keys: str) -> Any:
        try:
            value = reply.json()
            for key in keys:
                value = value.get(key)
        except (ValueError, AttributeError, RecursionError):
            raise self.garbled(reply) from None
        return value

    def garbled(self, reply: httpx2.Response) -> RemoteError:
        message = f"{self._answered(reply)}, but not as GitHub's API does"
        return UnansweredError(message, "Check GITHUB_API_URL, and any proxy on the way.")

    def failure(self, reply: httpx2.Response) -> RemoteError:
        status, said = reply.status_code, self.said(reply)
        message = self._answered(reply) + (f": {said}" if said else "")
        wait = _stated_wait(reply.headers)
        if status == 429 or (status == 403 and (wait is not None or "rate limit" in said.lower())):
            wait = _UNSTATED_WAIT if wait is None else wait
            return TransientError(message, f"Wait {wait:.0f} s for the rate limit to lift.", wait)
        if status >= 500 or status == 408:
            return UnansweredError(message, "Wait until the server is well again.", wait)
        if status == 409:
            return TransientError(message, "Wait a moment; the repository may be in the making.")
        if status == 401:
            hint = f"The token from {self._token_source} is bad. {_sign_in(self.site)}"
            return RemoteError(message, hint)
        if status == 403 and reply.request.url.path.endswith("/user"):
            hint = (
                f"The token from {self._token_source} names no user, as those of Actions and apps "
                f"do not. Set {_token_variables(self.site)[0]} to a personal access token, or "
                "add --remote and the repository's git URL."
            )
            return RemoteError(message, hint)
        if status < 400:
            hint = "Give the repository its name back if it moved, or correct GITHUB_API_URL."
            return RemoteError(f"{self._answered(reply)}, a redirect, which is not followed", hint)
        hint = (
            f"Give the token from {self._token_source} the `repo` scope, or write access to the "
            "repository's contents, and see that no rule protects the branch."
        )
        return RemoteError(message, hint)

    def said(self, reply: httpx2.Response) -> str:
        try:
            return self._clean(str(self.field(reply, "message") or ""))
        except RemoteError:
            return ""

    def _answered(self, reply: httpx2.Response) -> str:
        request = f"{reply.request.method} {reply.request.url.path}"
        return f"{self.site} answered {reply.status_code} to {self._clean(request)}"

    def _clean(self, text: str) -> str:
        """Remove secrets from a reply, since servers may quote the request's headers."""
        return one_line(text.replace(self._token, "[REDACTED]"), 200)


def _stated_wait(headers: httpx2.Headers) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", after := headers.get("retry-after", "")):
        return float(after)
    if headers.get("x-ratelimit-remaining") != "0":
        return None
    reset = headers.get("x-ratelimit-reset", "")
    known = re.fullmatch(r"[0-9]{1,12}", reset)
    return max(0.0, int(reset) - time.time()) if known else _UNSTATED_WAIT
