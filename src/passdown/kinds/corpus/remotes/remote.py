"""What a back end must do, and how it fails."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from passdown.formats.problems import ConflictError, RemoteError

TIMEOUT_SECONDS = 15.0
PAUSE_SECONDS = 0.5
LARGEST_GUIDE = 256 * 1024  # bytes
FILE_MODES = ("100644", "100755")


class Head(NamedTuple):
    """The tip of the default branch, and one file there. What does not exist yet is empty."""

    branch: str = ""
    commit: str = ""
    tree: str = ""
    blob: str = ""
    guide: str = ""  # the blob of a file that describes its format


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


class Remote(Protocol):
    """A back end. Call `exists` first. No method retries, and each raises RemoteError."""

    address: str  # fit to print and store: it holds no credential
    public: bool  # known to be readable by others

    def exists(self) -> bool: ...

    def create(self) -> None:
        """Make the repository, private, and confirm that it is there."""

    def look(self, path: str, guides: Sequence[str] = ()) -> Head:
        """Find the file, and the first of the `guides` that is a plain file of a fit size."""

    def is_public(self) -> bool:
        """Find out whether others can read the repository, as far as that can be known."""

    def lags(self, head: Head, commit: str) -> bool:
        """Say whether the head may be a late answer, since it lacks a commit that was seen."""

    def read(self, blob: str) -> bytes | None:
        """Return the bytes that have this id, or None where the repository has no such blob."""

    def commit(self, head: Head, path: str, data: bytes, message: str) -> str:
        """Prepare a commit on `head` that changes this file alone. No branch shows it yet."""

    def advance(self, head: Head, commit: str) -> None:
        """Move the branch to the commit, never by force."""

    def holds(self, head: Head, commit: str) -> bool:
        """Tell whether a commit that was prepared on `head` is on the branch now."""

    def close(self) -> None: ...


def in_the_way(path: str, address: str) -> ConflictError:
    message = f"{path} in {address} is not a plain file in a plain folder"
    return ConflictError(message, "Rename or remove what stands there.")
