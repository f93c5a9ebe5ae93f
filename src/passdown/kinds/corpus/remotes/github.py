"""The back end for GitHub's Git Data API: the address, the token, the requests and their use."""

import base64
import os
import re
import subprocess
import time
from collections.abc import Container, Sequence
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2
from httpx2 import Response

from passdown.formats import limits
from passdown.formats.names import blob_id
from passdown.formats.problems import RemoteError, UsageError
from passdown.formats.text import one_line
from passdown.kinds.corpus.remotes import remote
from passdown.kinds.corpus.remotes.remote import (
    FILE_MODES,
    LARGEST_GUIDE,
    Head,
    MovedError,
    TransientError,
    UnansweredError,
    in_the_way,
)

_JSON = "application/vnd.github+json"
_RAW = "application/vnd.github.raw"
_DEFAULT_URL = "https://api.github.com"
_API_VERSION = "2022-11-28"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_UNSTATED_WAIT = 60.0  # what GitHub asks for when it throttles and names no time
_SHA = r"[0-9a-f]{40}"
_DEEPEST_SEARCH = 30  # commits that others may have added while one reply was on its way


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
    """Return the name by which people, and `gh`, know the server behind an API address."""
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
    """Return the token, and where it came from."""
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


class _Requests:
    def __init__(self) -> None:
        self._url = base_url()
        self.site = site_of(self._url)
        self._token, self._token_source = find_token(self.site)
        # The client would quote a header that it cannot send.
        if not re.fullmatch(r"[!-~]+", self._token):
            message = f"the token from {self._token_source} holds a space or a stray character"
            raise RemoteError(message, _sign_in(self.site))
        headers = {
            "Authorization": f"Bearer {self._token}",
            "X-GitHub-Api-Version": _API_VERSION,
        }
        self._client = client_for(self._url, headers)  # which follows no redirect

    def close(self) -> None:
        self._client.close()

    def call(
        self,
        method: str,
        path: str,
        body: dict[str, Any] | None = None,
        *,
        accept: str = _JSON,
        allow: Container[int] = (),
    ) -> httpx2.Response:
        """Send a request, and raise unless it succeeds or its status is in `allow`."""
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
        """Return one field of a reply, which must have this shape."""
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


class GitHub:
    """The repository of this name that the token's user owns."""

    def __init__(self, name: str) -> None:
        self._api = _Requests()
        self._name = name
        self._repo = self._branch = ""
        self._just_created = False
        self._commits: dict[str, Response] = {}
        self.address = f"{self._api.site}/{name}"
        self.public = False

    def close(self) -> None:
        self._api.close()

    def exists(self) -> bool:
        api = self._api
        if not self._repo:
            owner = api.text(api.call("GET", "/user"), "login", shape=r"\w[\w.\[\]-]*")
            self._repo = f"/repos/{quote(owner)}/{self._name}"
            self.address = f"{api.site}/{owner}/{self._name}"
        reply = api.call("GET", self._repo, allow=[404])
        if reply.is_success:
            self._branch = api.text(reply, "default_branch")
            # An "internal" repository is called private, yet a whole enterprise can read it.
            is_private = api.field(reply, "visibility") in (None, "private")
            self.public = not (is_private and api.field(reply, "private") is True)
        return reply.is_success

    def is_public(self) -> bool:
        return self.public

    def create(self) -> None:
        body = {"name": self._name, "private": True, "auto_init": True}
        # 422 says that the name is taken, perhaps by another client a moment ago.
        reply = self._api.call("POST", "/user/repos", body, allow=[422])
        self._just_created = True
        if self.exists():
            return
        hint = f"If {self.address} exists, give the token access to it; else create it, private."
        if reply.is_success:
            raise TransientError(f"{self.address} was created, but cannot be seen", hint)
        raise RemoteError(self._api.failure(reply).message, hint)

    def look(self, path: str, guides: Sequence[str] = ()) -> Head:
        if not (commit := self._tip()):
            return Head(self._branch)
        reply = self._commits[commit] = self._commit(commit)
        tree = self._api.text(reply, "tree", "sha", shape=_SHA)
        entries, truncated = self._entries(tree, "?recursive=1")
        blob = self._locate(tree, path, entries, truncated)
        guide = next((entries[name]["sha"] for name in guides if _is_guide(entries.get(name))), "")
        return Head(self._branch, commit, tree, blob, guide)

    def _commit(self, sha: str) -> Response:
        return self._api.call("GET", f"{self._repo}/git/commits/{sha}")

    def _tip(self) -> str:
        # A new repository is briefly "empty" too. Wait for it once, before believing that.
        empty, self._just_created = [404] if self._just_created else [404, 409], False
        path = f"{self._repo}/git/ref/heads/{quote(self._branch)}"
        reply = self._api.call("GET", path, allow=empty)
        return self._api.text(reply, "object", "sha", shape=_SHA) if reply.is_success else ""

    def _entries(self, tree: str, query: str = "") -> tuple[dict[str, dict[str, Any]], bool]:
        """Return a tree's entries by path, and whether some were left out."""
        reply = self._api.call("GET", f"{self._repo}/git/trees/{tree}{query}")
        try:
            entries = {entry["path"]: entry for entry in self._api.field(reply, "tree")}
        except (TypeError, KeyError):
            raise self._api.garbled(reply) from None
        return entries, bool(self._api.field(reply, "truncated"))

    def _locate(
        self, tree: str, path: str, entries: dict[str, dict[str, Any]], truncated: bool
    ) -> str:
        one_by_one = truncated and path not in entries
        steps = path.split("/")
        for depth, step in enumerate(steps, 1):
            if one_by_one:
                entries, truncated = self._entries(tree)
                if truncated and step not in entries:
                    message = f"{self.address} has too many files in one folder to find {path}"
                    raise RemoteError(message, "Reach it with --remote and its git URL.")
            entry = entries.get(step if one_by_one else "/".join(steps[:depth]))
            if entry is None:
                if one_by_one or path not in entries:
                    return ""
                continue
            is_file = entry.get("mode") in FILE_MODES
            fits = is_file if depth == len(steps) else entry.get("type") == "tree"
            if not fits or not re.fullmatch(_SHA, tree := str(entry.get("sha"))):
                raise in_the_way(path, self.address)
            if is_file and isinstance(size := entry.get("size"), int):
                limits.check_size(path, size)
        return tree

    def read(self, blob: str) -> bytes | None:
        reply = self._api.call("GET", f"{self._repo}/git/blobs/{blob}", accept=_RAW, allow=[404])
        if not reply.is_success:
            return None
        # The hash, not the content type, tells bare bytes from JSON: a file may itself be JSON.
        if blob_id(reply.content) == blob:
            return reply.content
        try:
            found = reply.json()
            content = found["content"].encode()
            data = content if found.get("encoding") == "utf-8" else base64.b64decode(content)
            if blob_id(data) == blob:
                return data
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            pass
        raise self._damaged(blob)

    def _damaged(self, blob: str) -> RemoteError:
        message = f"the bytes of blob {blob[:10]} did not match its SHA on arrival"
        return TransientError(message, "Check any proxy on the way.")

    def commit(self, head: Head, path: str, data: bytes, message: str) -> str:
        api, git = self._api, f"{self._repo}/git"
        if not head.commit:
            head = self._initialise(path)
        body = {"content": base64.b64encode(data).decode(), "encoding": "base64"}
        blob = api.text(api.call("POST", f"{git}/blobs", body, accept=_RAW), "sha")
        if blob != blob_id(data):
            raise self._damaged(blob_id(data))
        entry = {"path": path, "mode": FILE_MODES[0], "type": "blob", "sha": blob}
        # Without `base_tree`, every other file would vanish.
        reply = api.call("POST", f"{git}/trees", {"base_tree": head.tree, "tree": [entry]})
        tree = api.text(reply, "sha", shape=_SHA)
        commit = {"message": message, "tree": tree, "parents": [head.commit]}
        return api.text(api.call("POST", f"{git}/commits", commit), "sha", shape=_SHA)

    def _initialise(self, path: str) -> Head:
        """Make the repository's first commit, without which Git Data calls fail."""
        content = base64.b64encode(f"# {self._name}\n".encode()).decode()
        body = {"message": "Initial commit", "content": content}
        reply = self._api.call("PUT", f"{self._repo}/contents/README.md", body, allow=[409, 422])
        head = self.look(path)
        if head.blob:
            raise MovedError(head.branch)
        if not head.commit:
            said = "" if reply.is_success else f": {self._api.said(reply)}"
            message = f"{self.address} has no branch {head.branch}{said}"
            raise TransientError(message, "Add any file to the repository.")
        return head

    def advance(self, head: Head, commit: str) -> None:
        path = f"{self._repo}/git/refs/heads/{quote(head.branch)}"
        reply = self._api.call("PATCH", path, {"sha": commit, "force": False}, allow=[422])
        if not reply.is_success:
            moved = re.search(r"(?i)fast.forward|cannot be updated", self._api.said(reply))
            raise MovedError(head.branch) if moved else self._api.failure(reply)
        if self._api.field(reply, "object", "sha") != commit:
            raise self._api.garbled(reply)

    def holds(self, head: Head, commit: str) -> bool:
        return self._reaches(self._tip(), commit, stop=head.commit)

    def lags(self, head: Head, commit: str) -> bool:
        return not self._reaches(head.commit, commit)

    def _reaches(self, tip: str, commit: str, stop: str = "") -> bool:
        """Say whether the commit is the tip or one of its nearer ancestors."""
        waiting = [tip]
        for _ in range(_DEEPEST_SEARCH):
            waiting = [sha for sha in waiting if sha != stop and re.fullmatch(_SHA, sha)]
            if not waiting or commit in waiting:
                break
            reply = self._commits.get(sha := waiting.pop(0)) or self._commit(sha)
            try:
                waiting += [str(parent["sha"]) for parent in self._api.field(reply, "parents")]
            except (TypeError, KeyError):
                raise self._api.garbled(reply) from None
        return commit in waiting


def _is_guide(entry: dict[str, Any] | None) -> bool:
    if not entry or entry.get("mode") not in FILE_MODES:
        return False
    too_large = isinstance(size := entry.get("size"), int) and size > LARGEST_GUIDE
    return not too_large and bool(re.fullmatch(_SHA, str(entry.get("sha"))))
