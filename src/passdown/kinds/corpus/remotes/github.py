"""The back end for GitHub's Git Data API: the address, the token, the requests and their use."""

import base64
import os
import re
import subprocess
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2
from httpx2 import Response

from passdown.formats.names import blob_id
from passdown.formats.problems import RemoteError, UsageError
from passdown.formats.text import one_line
from passdown.kinds.corpus.layout import PATH
from passdown.kinds.corpus.remotes import remote
from passdown.kinds.corpus.remotes.remote import Head, MovedError, TransientError, UnansweredError

_JSON = "application/vnd.github+json"
_RAW = "application/vnd.github.raw"
_DEFAULT_URL = "https://api.github.com"
_API_VERSION = "2022-11-28"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_UNSTATED_WAIT = 60.0  # what GitHub asks for when it throttles and names no time
_SHA = r"[0-9a-f]{40}"
_DEEPEST_SEARCH = 30  # commits that others may have added while one reply was on its way
_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def base_url() -> str:
    url = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/") or _DEFAULT_URL
    with suppress(ValueError, httpx2.InvalidURL):
        parts = urlsplit(url)
        host = httpx2.URL(url).host
        safe = parts.scheme == "https" or (parts.scheme == "http" and _LOOPBACK.fullmatch(host))
        if safe and host and parts.port != 0 and not re.search("[@?#]", url):
            return url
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
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["gh", "auth", "token", "--hostname", site]
        done = subprocess.run(
            command, input=b"", capture_output=True, timeout=remote.TIMEOUT_SECONDS
        )
        if not done.returncode and done.stdout.strip():
            return done.stdout.decode(errors="replace").strip(), "`gh auth token`"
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


def _stated_wait(headers: httpx2.Headers) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", after := headers.get("retry-after", "")):
        return float(after)
    if headers.get("x-ratelimit-remaining") != "0":
        return None
    reset = headers.get("x-ratelimit-reset", "")
    known = re.fullmatch(r"[0-9]{1,12}", reset)
    return max(0.0, int(reset) - time.time()) if known else _UNSTATED_WAIT


def _shaped(value: str, shape: str = _SHA) -> str:
    """Return a reply's value if it has this shape. It may go into the path of a request."""
    if not re.fullmatch(shape, value):
        raise ValueError(value)
    return value


class GitHub(remote.Remote):
    """The repository of this name that the token's user owns."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._url, self._name = base_url(), name
        self._site = site_of(self._url)
        self._token, self._token_source = find_token(self._site)
        # The client would quote a header that it cannot send.
        if not re.fullmatch(r"[!-~]+", self._token):
            message = f"the token from {self._token_source} holds a space or a stray character"
            raise RemoteError(message, _sign_in(self._site))
        headers = {"Authorization": f"Bearer {self._token}", "X-GitHub-Api-Version": _API_VERSION}
        self._client = self.enter_context(client_for(self._url, headers))  # it follows no redirect
        self._repo = self._branch = ""
        self._just_created = False
        self.address = f"{self._site}/{name}"

    def exists(self) -> bool:
        if not self._repo:
            with self._reading(self._call("GET", "/user")) as user:
                owner = _shaped(user["login"], r"\w[\w.\[\]-]*")
            self._repo = f"/repos/{quote(owner)}/{self._name}"
            self.address = f"{self._site}/{owner}/{self._name}"
        reply = self._call("GET", self._repo, allow=[404])
        if reply.is_success:
            with self._reading(reply) as repo:
                self._branch = _shaped(repo["default_branch"], ".+")
            # An "internal" repository is called private, yet a whole enterprise can read it.
            is_private = repo.get("visibility") in (None, "private")
            self.public = not (is_private and repo.get("private") is True)
        return reply.is_success

    def create(self) -> None:
        body = {"name": self._name, "private": True, "auto_init": True}
        # 422 says that the name is taken, perhaps by another client a moment ago.
        reply = self._call("POST", "/user/repos", body, allow=[422])
        self._just_created = True
        if self.exists():
            return
        hint = f"If {self.address} exists, give the token access to it; else create it, private."
        if reply.is_success:
            raise TransientError(f"{self.address} was created, but cannot be seen", hint)
        raise RemoteError(self._answered(reply), hint)

    def _ref(self) -> str:
        # A new repository is briefly "empty" too. Wait for it once, before believing that.
        empty, self._just_created = [404] if self._just_created else [404, 409], False
        reply = self._call("GET", f"{self._repo}/git/ref/heads/{quote(self._branch)}", allow=empty)
        if not reply.is_success:
            return ""
        with self._reading(reply) as ref:
            return _shaped(ref["object"]["sha"])

    def _tip(self) -> Head:
        if not (sha := self._ref()):
            return Head(self._branch)
        with self._reading(self._call("GET", f"{self._repo}/git/commits/{sha}")) as commit:
            return Head(self._branch, sha, _shaped(commit["tree"]["sha"]))

    def _entries(self, tree: str) -> dict[str, remote.TreeEntry]:
        entries, truncated = self._listing(f"{tree}?recursive=1")
        if truncated:  # then one folder at a time
            entries, truncated = self._listing(tree)
            if (folder := entries.get(remote.FOLDER)) and folder.type == "tree":
                inner, truncated = self._listing(folder.sha, f"{remote.FOLDER}/")
                entries |= inner
        if truncated and PATH not in entries:
            message = f"{self.address} has too many files in one folder to find {PATH}"
            raise RemoteError(message, "Reach it with --remote and its git URL.")
        return entries

    def _listing(self, tree: str, prefix: str = "") -> tuple[dict[str, remote.TreeEntry], bool]:
        """Return a tree's entries at the wanted paths, and whether the reply was cut short."""
        entries = {}
        with self._reading(self._call("GET", f"{self._repo}/git/trees/{tree}")) as listed:
            for entry in listed["tree"]:
                if (path := prefix + entry["path"]) in remote.WANTED:
                    sha, size = _shaped(entry["sha"]), int(entry.get("size") or 0)
                    entries[path] = remote.TreeEntry(entry["mode"], entry["type"], sha, size)
            return entries, bool(listed.get("truncated"))

    def read(self, blob: str) -> bytes | None:
        reply = self._call("GET", f"{self._repo}/git/blobs/{blob}", allow=[404])
        if not reply.is_success:
            return None
        # The hash, not the content type, tells bare bytes from JSON: a file may itself be JSON.
        if blob_id(data := reply.content) != blob:
            with suppress(*_MISSHAPEN):
                found = reply.json()
                content = found["content"].encode()
                data = content if found.get("encoding") == "utf-8" else base64.b64decode(content)
        _check_arrival(data, blob)
        return data

    def commit(self, head: Head, data: bytes, message: str) -> str:
        if not head.commit:
            head = self._initialise()
        body = {"content": base64.b64encode(data).decode(), "encoding": "base64"}
        _check_arrival(data, blob := self._make("blobs", body))
        entry = {"path": PATH, "mode": remote.FILE_MODES[0], "type": "blob", "sha": blob}
        # Without `base_tree`, every other file would vanish.
        tree = self._make("trees", {"base_tree": head.tree, "tree": [entry]})
        return self._make("commits", {"message": message, "tree": tree, "parents": [head.commit]})

    def _make(self, objects: str, body: Any) -> str:
        """Create a git object, and return its SHA."""
        with self._reading(self._call("POST", f"{self._repo}/git/{objects}", body)) as made:
            return _shaped(made["sha"])

    def _initialise(self) -> Head:
        """Make the repository's first commit, without which Git Data calls fail."""
        content = base64.b64encode(f"# {self._name}\n".encode()).decode()
        body = {"message": "Initial commit", "content": content}
        reply = self._call("PUT", f"{self._repo}/contents/README.md", body, allow=[409, 422])
        head = self.look()
        if head.blob:
            raise MovedError(head.branch)
        if not head.commit:
            message = f"{self.address} has no branch {head.branch}; {self._answered(reply)}"
            raise TransientError(message, "Add any file to the repository.")
        return head

    def advance(self, head: Head, commit: str) -> None:
        path = f"{self._repo}/git/refs/heads/{quote(head.branch)}"
        reply = self._call("PATCH", path, {"sha": commit, "force": False}, allow=[422])
        if not reply.is_success:
            moved = re.search(r"(?i)fast.forward|cannot be updated", reply.text)
            raise MovedError(head.branch) if moved else self._failure(reply)
        with self._reading(reply) as ref:
            _shaped(ref["object"]["sha"], commit)

    def holds(self, head: Head, commit: str) -> bool:
        return self._reaches(self._ref(), commit, stop=head.commit)

    def lags(self, head: Head, commit: str) -> bool:
        return not self._reaches(head.commit, commit)

    def _reaches(self, tip: str, commit: str, stop: str = "") -> bool:
        """Say whether the commit is the tip or one of its nearer ancestors."""
        waiting = [tip]
        for _ in range(_DEEPEST_SEARCH):
            waiting = [sha for sha in waiting if sha not in ("", stop)]
            if not waiting or commit in waiting:
                break
            reply = self._call("GET", f"{self._repo}/git/commits/{waiting.pop(0)}")
            with self._reading(reply) as found:
                waiting += [_shaped(parent["sha"]) for parent in found["parents"]]
        return commit in waiting

    def _call(self, verb: str, path: str, body: Any = None, allow: Container[int] = ()) -> Response:
        """Send a request, and raise unless it succeeds or its status is in `allow`."""
        headers = {"Accept": _RAW if path.startswith(f"{self._repo}/git/blobs") else _JSON}
        try:
            reply = self._client.request(verb, self._url + path, json=body, headers=headers)
        except httpx2.RequestError as cause:
            why = "timed out" if isinstance(cause, httpx2.TimeoutException) else str(cause)
            message = self._clean(f"{self._site} did not answer {verb} {path}: {why}")
            hint = "Check the network, GITHUB_API_URL and any proxy, such as HTTPS_PROXY."
            raise UnansweredError(message, hint) from None
        if reply.is_success or reply.status_code in allow:
            return reply
        raise self._failure(reply)

    @contextmanager
    def _reading(self, reply: Response) -> Iterator[Any]:
        """Give a reply's JSON. If the block finds it misshapen, the reply counts as lost."""
        try:
            yield reply.json()
        except _MISSHAPEN:
            message = f"{self._answered(reply)}, but not as GitHub's API does"
            raise UnansweredError(message, "Check GITHUB_API_URL, and any proxy.") from None

    def _failure(self, reply: Response) -> RemoteError:
        status, message = reply.status_code, self._answered(reply)
        wait, token = _stated_wait(reply.headers), f"token from {self._token_source}"
        speaks_of_limit = wait is not None or "rate limit" in message.lower()
        if status == 429 or (status == 403 and speaks_of_limit):
            wait = _UNSTATED_WAIT if wait is None else wait
            return TransientError(message, f"Wait {wait:.0f} s for the rate limit to lift.", wait)
        if status >= 500 or status == 408:
            return UnansweredError(message, "Wait until the server is well again.", wait)
        if status == 409:
            return TransientError(message, "Wait a moment; the repository may be in the making.")
        if status < 400:
            message += ", a redirect, which is not followed"
            hint = "Give the repository its name back if it moved, or correct GITHUB_API_URL."
        elif status == 401:
            hint = f"The {token} is bad. {_sign_in(self._site)}"
        elif status == 403 and reply.request.url.path.endswith("/user"):
            hint = (
                f"The {token} names no user, as those of Actions and apps do not. Set "
                f"{_token_variables(self._site)[0]} to a personal access token, or add --remote "
                "and the repository's git URL."
            )
        else:
            hint = (
                f"Give the {token} the `repo` scope, or write access to the repository's "
                "contents, and see that no rule protects the branch."
            )
        return RemoteError(message, hint)

    def _answered(self, reply: Response) -> str:
        """Describe a reply, with the server's own words if it is a refusal."""
        request = f"{reply.request.method} {reply.request.url.path}"
        answered = f"{self._site} answered {reply.status_code} to {request}"
        with suppress(*_MISSHAPEN):
            answered += f": {reply.json()['message']}" if reply.is_error else ""
        return self._clean(answered)

    def _clean(self, text: str) -> str:
        """Remove secrets from a reply, since servers may quote the request's headers."""
        return one_line(text.replace(self._token, "[REDACTED]"), 400)


def _check_arrival(data: bytes, blob: str) -> None:
    if blob_id(data) != blob:
        message = f"the bytes of blob {blob[:10]} did not match its SHA on arrival"
        raise TransientError(message, "Check any proxy on the way.")
