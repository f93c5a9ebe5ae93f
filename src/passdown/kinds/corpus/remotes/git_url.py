"""The back end for any git URL or local bare repository. It works in a throw-away repository."""

import os
import re
import shlex
import tempfile
from functools import partial
from subprocess import CompletedProcess

from passdown.formats import secrets
from passdown.formats.names import blob_id
from passdown.formats.problems import RemoteError, UsageError
from passdown.formats.text import one_line
from passdown.kinds.corpus.layout import PATH
from passdown.kinds.corpus.remotes import remote
from passdown.kinds.corpus.remotes.remote import Head, MovedError, TreeEntry, UnansweredError
from passdown.worktree.git import Git

_URL = re.compile(r"[^/\\]{2,}:")  # as git tells one from a path; one letter is a drive
_CREDENTIALS = re.compile(r"(?i)(?:(?<=http://)|(?<=https://))[^/\s]*@|(?<=://)[^/\s:]*:[^/\s]*@")
_LOST_RACE = re.compile(r"\[rejected\]|failed to update ref|cannot lock ref|incorrect old value")
_FORGE_BY_SSH = re.compile(
    r"(?i)(?:ssh://)?(?:[^@/]+@)?(?:ssh\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)"
    r"(?::\d+/|:/?|/)(.+)"
)
_FETCHED = "refs/heads/fetched"


def locate(typed: str, start: str) -> str:
    """Return a URL as it is, or a folder's absolute path."""
    if not typed.strip() or typed.startswith("-") or re.search(r"[\0-\x1f]|^[\w+.-]+::", typed):
        raise UsageError("the remote is not a git URL or a folder", "Correct --remote.")
    if _URL.match(typed):
        return typed
    return os.path.realpath(os.path.join(start, os.path.expanduser(typed)))


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def web_address(address: str) -> str | None:
    """Give the address at which a stranger would clone the repository, where that is known."""
    if forge := _FORGE_BY_SSH.fullmatch(address):
        return f"https://{forge[1]}/{forge[2]}"
    return address if re.match(r"(?i)https?://", address) else None


def _answers_strangers(url: str) -> bool:
    import httpx2

    from passdown.kinds.corpus.remotes.github import client_for

    refs = f"{url.rstrip('/')}/info/refs?service=git-upload-pack"
    try:
        with client_for(url, {}) as web, web.stream("GET", refs, follow_redirects=True) as reply:
            # A page that asks for a password may be a success too.
            return reply.is_success and "x-git-" in reply.headers.get("content-type", "")
    except (httpx2.HTTPError, httpx2.InvalidURL, RemoteError):
        return False  # git may have a way there that we lack, such as a certificate


class GitUrl(remote.Remote):
    def __init__(self, location: str) -> None:
        super().__init__()
        self._location, self._is_folder = location, not _URL.match(location)
        scratch = tempfile.TemporaryDirectory(prefix="passdown-", ignore_cleanup_errors=True)
        self._scratch = self.enter_context(scratch)
        self.address = without_credentials(location)
        self._use_hash("sha1")

    def _use_hash(self, name: str) -> None:
        """Work in a repository with this hash, which must be the remote's and not the default."""
        self._git = Git(folder := os.path.join(self._scratch, name))
        if not os.path.isdir(folder):
            os.mkdir(folder)
            self._run("init", "--quiet", "--bare", "--template=", f"--object-format={name}")

    def _attempt(self, *arguments: str, stdin: bytes = b"") -> CompletedProcess[bytes]:
        # One git command is several requests.
        timeout = 4 * remote.TIMEOUT_SECONDS
        options = ("--git-dir=.", "-c", "gc.auto=0", "-c", "maintenance.auto=false")
        return self._git.attempt(*options, *arguments, stdin=stdin, timeout=timeout)

    def _run(self, *arguments: str, stdin: bytes = b"") -> str:
        done = self._attempt(*arguments, stdin=stdin)
        if done.returncode:
            raise self._unanswered(done)
        return done.stdout.decode(errors="replace").strip()

    def _unanswered(self, done: CompletedProcess[bytes]) -> RemoteError:
        command = shlex.join(["git", "ls-remote", self.address])
        hint = f"See that `{command}` works, and that you may push there."
        return UnansweredError(f"git failed on {self.address}: {_said(done.stderr)}", hint)

    def exists(self) -> bool:
        """Tell whether the folder exists. Git cannot tell a missing URL, so a URL always does."""
        folder = self._location
        if not self._is_folder:
            return True
        if not os.path.isdir(os.path.dirname(folder)):  # as when a disk is not mounted
            message = f"there is no folder {os.path.dirname(folder)} to hold the remote"
            raise RemoteError(message, "Create or mount that folder, or correct --remote.")
        return bool(os.listdir(folder)) if os.path.isdir(folder) else os.path.lexists(folder)

    def is_public(self) -> bool:
        url = web_address(self.address)
        self.public = _answers_strangers(url) if url else self.address.startswith("git://")
        return self.public

    def create(self) -> None:
        """Make a bare repository aside and rename it, so that nobody meets half of one."""
        try:
            parent = os.path.dirname(self._location)
            with tempfile.TemporaryDirectory(prefix=".passdown-", dir=parent) as aside:
                made = os.path.join(aside, "new")
                os.mkdir(made, 0o700)
                options = ("--bare", "--initial-branch=main", "--object-format=sha1")
                self._run("init", "--quiet", *options, made)
                if os.name == "nt" and os.path.isdir(self._location):
                    os.rmdir(self._location)  # there, a rename cannot replace an empty folder
                os.rename(made, self._location)
        except OSError as cause:
            if not self.exists():
                message = f"{self.address} cannot be created: {cause.strerror}"
                raise RemoteError(message, "Check the permissions, or correct --remote.") from None

    def _default_branch(self) -> tuple[str, bool]:
        """Return the default branch's name, and whether it has a commit."""
        listed = self._run("ls-remote", "--symref", "--", self._location, "HEAD", "refs/heads/*")
        if re.search(r"(?m)^\w{64}\t", listed):
            self._use_hash("sha256")
        if named := re.search(r"(?m)^ref: refs/heads/(\S+)\tHEAD$", listed):
            return named[1], True
        # HEAD names a branch with no commit, which git does not show over the wire.
        branches = re.findall(r"(?m)^\w+\trefs/heads/(\S+)$", listed)
        if branches:
            return next(name for name in ("main", "master", *branches) if name in branches), True
        if self._is_folder:
            ask = partial(Git(self._location).attempt, "--git-dir=.")
            if b"sha256" in ask("rev-parse", "--show-object-format").stdout:
                self._use_hash("sha256")
            done = ask("symbolic-ref", "--short", "HEAD")
            return done.stdout.decode(errors="replace").strip() or "main", False
        return "main", False

    def _tip(self) -> Head:
        branch, born = self._default_branch()
        if not born:
            return Head(branch)
        options = ("--quiet", "--no-tags", "--no-write-fetch-head")
        self._run("fetch", *options, "--", self._location, f"+refs/heads/{branch}:{_FETCHED}")
        return Head(branch, *self._run("rev-parse", _FETCHED, _FETCHED + "^{tree}").split())

    def _entries(self, tree: str) -> dict[str, TreeEntry]:
        listed = self._run("ls-tree", "-t", "--long", tree, *remote.WANTED).splitlines()
        return {
            path: TreeEntry(mode, type, sha, int(size) if type == "blob" else 0)
            for mode, type, sha, size, path in (line.split(maxsplit=4) for line in listed)
        }

    def read(self, blob: str) -> bytes | None:
        done = self._attempt("cat-file", "blob", blob)  # git hashed it when it was fetched
        if not done.returncode:
            return done.stdout
        # A draft names its base by SHA-1, which a SHA-256 repository does not know.
        history = self._attempt("rev-list", "--objects", "--full-history", _FETCHED, "--", PATH)
        ids = re.findall(rf"(?m)^(\w{{64}}) {PATH}$", history.stdout.decode(errors="replace"))
        versions = (self._attempt("cat-file", "blob", id).stdout for id in ids)
        return next((data for data in versions if blob_id(data) == blob), None)

    def commit(self, head: Head, data: bytes, message: str) -> str:
        blob = self._run("hash-object", "-w", "--stdin", "--no-filters", stdin=data)
        self._run("read-tree", head.tree or "--empty")
        self._run("update-index", "--add", "--cacheinfo", f"{remote.FILE_MODES[0]},{blob},{PATH}")
        parents = ["-p", head.commit] if head.commit else []
        nameless = self._attempt("var", "GIT_COMMITTER_IDENT").returncode
        identity = ["-c", "user.name=Passdown", "-c", "user.email=passdown@localhost"]
        arguments = ["commit-tree", *parents, "-m", message, self._run("write-tree")]
        return self._run(*(identity if nameless else []), *arguments)

    def advance(self, head: Head, commit: str) -> None:
        target = f"{commit}:refs/heads/{head.branch}"
        done = self._attempt("push", "--porcelain", "--", self._location, target)
        if not done.returncode:
            return
        verdict = done.stdout.decode(errors="replace")
        if _LOST_RACE.search(verdict):
            raise MovedError(head.branch)
        if "[remote rejected]" in verdict:
            hint = "Use a bare repository, and see that no hook or rule protects the branch."
            raise RemoteError(f"{self.address} refused the commit: {_said(done.stderr)}", hint)
        raise self._unanswered(done)

    def holds(self, head: Head, commit: str) -> bool:
        tip = self._tip().commit  # where there is none, git fails too
        return not self._attempt("merge-base", "--is-ancestor", commit, tip).returncode


def _said(output: bytes) -> str:
    return one_line(secrets.redact(without_credentials(output.decode(errors="replace"))), 240)
