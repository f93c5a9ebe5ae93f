"""The back end for GitHub's Git Data API."""

import base64
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from httpx2 import Response

from passdown.formats import limits
from passdown.formats.names import blob_id
from passdown.formats.problems import RemoteError
from passdown.kinds.corpus.remotes.github_http import RAW, Api
from passdown.kinds.corpus.remotes.remote import (
    FILE_MODES,
    LARGEST_GUIDE,
    Head,
    MovedError,
    TransientError,
    in_the_way,
)

_SHA = r"[0-9a-f]{40}"
_DEEPEST_SEARCH = 30  # commits that others may have added while one reply was on its way


class GitHub:
    """The repository of this name that the token's user owns."""

    def __init__(self, name: str) -> None:
        self._api = Api()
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
        """A tree's entries by path, and whether some were left out."""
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
        reply = self._api.call("GET", f"{self._repo}/git/blobs/{blob}", accept=RAW, allow=[404])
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
        blob = api.text(api.call("POST", f"{git}/blobs", body, accept=RAW), "sha")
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
