"""Problems as values with a location, and the errors that carry them."""

from __future__ import annotations

import errno
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from passdown.formats.problem import Problem as Problem
else:

    def __getattr__(name: str) -> type:
        """Load `Problem` on request. That spares a hook `dataclasses`: 0.85 of a bare start."""
        if name != "Problem":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from passdown.formats.problem import Problem

        return Problem


def error(path: str, line: int, code: str, message: str, hint: str = "") -> Problem:
    from passdown.formats.problem import Problem

    return Problem(path, line, "error", code, message, hint)


def warning(path: str, line: int, code: str, message: str, hint: str = "") -> Problem:
    from passdown.formats.problem import Problem

    return Problem(path, line, "warning", code, message, hint)


def errors_in(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


class PassdownError(Exception):
    """A failure with an exit `code`, a next step in `hint`, and the `problems` behind it."""

    code: ClassVar[int] = 1

    def __init__(self, message: str, hint: str = "", problems: Iterable[Problem] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.problems = list(problems)


class StorageError(PassdownError):
    """The system failed: a full disk, no permission, a lock that was not obtained."""

    code = 1


class UsageError(PassdownError):
    """The arguments do not make a request."""

    code = 2


class ConflictError(PassdownError):
    """Something is in the way: a collision, a stale revision, a merge conflict."""

    code = 4


class InvalidError(PassdownError):
    """A schema, budget, rule or limit was broken, or the text holds a secret."""

    code = 6


class NotFoundError(PassdownError):
    """There is no such record, or the path is refused."""

    code = 8


class RemoteError(PassdownError):
    """A remote failed, and nothing is claimed as saved there."""

    code = 9


def invalid(path: str, line: int, code: str, message: str, hint: str = "") -> InvalidError:
    """The error for a file that one problem makes unusable."""
    hint = hint or f"Correct line {line} of {path}."
    return InvalidError(f"{path}:{line}: {message}", hint, [error(path, line, code, message, hint)])


def conflict_error(path: str, line: int) -> InvalidError:
    hint = "Run `passdown resolve`. To quote such markers on purpose, indent them."
    return invalid(path, line, "conflict", "a merge left conflict markers here", hint)


def storage_error(cause: OSError) -> StorageError:
    where = f" ({cause.filename})" if cause.filename else ""
    hint = "Check the free space and the permissions, then run the command again."
    if isinstance(cause, FileExistsError | NotADirectoryError):
        hint = "A file stands where a folder is needed. Move it, or name another folder."
    elif cause.errno == errno.EBUSY:
        hint = "Close the program that holds it, or check the permissions. Then try again."
    return StorageError(f"{cause.strerror or cause}{where}", hint)
