"""What a back end must do, and how it fails."""

import posixpath
from abc import abstractmethod
from contextlib import ExitStack
from typing import NamedTuple

from passdown.formats import limits
from passdown.formats.problems import ConflictError, RemoteError
from passdown.kinds.corpus.layout import FORMAT_PATHS, PATH

TIMEOUT_SECONDS = 15.0
PAUSE_SECONDS = 0.5
FILE_MODES = ("100644", "100755")
FOLDER = posixpath.dirname(PATH)
WANTED = (FOLDER, PATH, *FORMAT_PATHS)
_LARGEST_GUIDE = 256 * 1024  # bytes


class Head(NamedTuple):
    """The tip of the default branch, and the corpus there. What does not exist yet is empty."""

    branch: str = ""
    commit: str = ""
    tree: str = ""
    blob: str = ""
    guide: str = ""  # the blob of a file that describes its format


class TreeEntry(NamedTuple):
    mode: str
    type: str
    sha: str
    size: int


class TransientError(RemoteError):
    """The same request may succeed after `wait` seconds."""

    def __init__(self, message: str, hint: str = "", wait: float | None = None) -> None:
        super().__init__(message, hint)
        self.wait = PAUSE_SECONDS if wait is None else wait


class UnansweredError(TransientError):
    """No usable reply came, so the request may or may not have taken effect."""


class MovedError(TransientError):
    """Another writer moved the branch first."""

    def __init__(self, branch: str) -> None:
        super().__init__(f"another writer moved the branch {branch} first")


class Remote(ExitStack):
    """A back end, to be closed. Call `exists` first. Methods raise RemoteError; none retries."""

    address: str  # fit to print and store: it holds no credential
    public = False  # known to be readable by others

    def look(self) -> Head:
        """Find the corpus, and the first format file that is a plain file of a fit size."""
        head = self._tip()
        entries = self._entries(head.tree) if head.commit else {}
        folder, file = entries.get(FOLDER), entries.get(PATH)
        if (folder and folder.type != "tree") or (file and file.mode not in FILE_MODES):
            message = f"{PATH} in {self.address} is not a plain file in a plain folder"
            raise ConflictError(message, "Rename or remove what stands there.")
        limits.check_size(PATH, file.size if file else 0)
        guides = (entries[path] for path in FORMAT_PATHS if path in entries)
        fit = (g.sha for g in guides if g.mode in FILE_MODES and g.size <= _LARGEST_GUIDE)
        return head._replace(blob=file.sha if file else "", guide=next(fit, ""))

    def is_public(self) -> bool:
        """Find out whether others can read the repository, as far as that can be known."""
        return self.public

    def lags(self, head: Head, commit: str) -> bool:
        """Say whether the head may be a late answer, since it lacks a commit that was seen."""
        return False

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def create(self) -> None:
        """Make the repository, private, and confirm that it is there."""

    @abstractmethod
    def _tip(self) -> Head:
        """Give the default branch with its commit and tree."""

    @abstractmethod
    def _entries(self, tree: str) -> dict[str, TreeEntry]:
        """Give what the tree has at the `WANTED` paths."""

    @abstractmethod
    def read(self, blob: str) -> bytes | None:
        """Return the bytes that have this id, or None where the repository has no such blob."""

    @abstractmethod
    def commit(self, head: Head, data: bytes, message: str) -> str:
        """Prepare a commit on `head` that changes the corpus alone. No branch shows it yet."""

    @abstractmethod
    def advance(self, head: Head, commit: str) -> None:
        """Move the branch to the commit, never by force."""

    @abstractmethod
    def holds(self, head: Head, commit: str) -> bool:
        """Tell whether a commit that was prepared on `head` is on the branch now."""
