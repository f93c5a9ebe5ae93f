"""List a large store's folders in a child process, while the command is still importing its code.

The two take about as long. A thread would not do, since it waits for the interpreter's lock after
each file. The index notes which folders are large. What the scout finds is used once, and only if
it is fresh and the folder has not changed since; otherwise the command lists the folder itself.
"""

import atexit
import gc
import marshal
import os
import sys
import time
from collections.abc import Callable

from passdown.store.index.listing import Choice, Stamp, digest, list_folder
from passdown.worktree import stamps

TYPE_CHECKING = False  # `typing` is left for after the fork
if TYPE_CHECKING:
    from typing import Any

NOTE = "large-folders"
SMALL = 500  # files; a fork takes about as long as listing these
_FRESH = 1_000_000_000  # nanoseconds
_LONGEST_WAIT = 0.1  # seconds, for a folder's stamp to settle
_KILL = 9  # importing `signal` would take a tenth of what is saved

Task = tuple[str, Choice]
# A folder's digest, its stamps, which are mostly not needed, and the folders to enter.
Found = tuple[str, Callable[[], list[Stamp]], list[str]]


class _Scout:
    def __init__(self, tasks: list[Task]) -> None:
        self.tasks, self.sent_at = tasks, time.time_ns()
        self._answers: list[dict[Task, Any]] = []
        reading, writing = os.pipe()
        if not (process := os.fork()):
            try:
                os.closerange(0, writing)  # so that nobody waits for this process's output
                gc.disable()
                _look(tasks, writing)
            finally:
                os._exit(0)
        os.close(writing)
        self._pipe = open(reading, "rb")  # noqa: SIM115
        atexit.register(self._end, process)

    def _end(self, process: int) -> None:
        """Leave no orphan behind, which in a container nothing might ever clear away."""
        self._pipe.close()
        try:
            if not os.waitpid(process, os.WNOHANG)[0]:
                os.kill(process, _KILL)
                os.waitpid(process, 0)
        except OSError:
            return

    def _answer(self, number: int, task: Task) -> "Any":
        while len(self._answers) <= number:
            size = int.from_bytes(self._pipe.read(8))
            data = self._pipe.read(size)
            self._answers.append(marshal.loads(data) if 0 < size == len(data) else {})
        return self._answers[number].get(task)

    def take(self, task: Task) -> Found | None:
        def files() -> list[Stamp]:
            found: list[Stamp] = (self._answer(1, task) or list_folder(*task))[0]
            return found

        self.tasks.remove(task)
        then, summary, inner = self._answer(0, task) or (None, "", [])
        return (summary, files, inner) if _stamp(task[0]) == then else None


_sent: list[_Scout] = []


def _stamp(folder: str) -> list[int]:
    return stamps.of_paths("", [folder])[folder]


def _look(tasks: list[Task], pipe: int) -> None:
    """Send each folder's own stamp, digest and inner folders; and then all the listings."""
    summaries: dict[Task, Any] = {}
    listings: dict[Task, Any] = {}
    for task in tasks:
        stamp = _stamp(task[0])
        # Once that has settled, it is sure to change if a file comes or goes.
        if (wait := (stamps.settles_at(stamp) - time.time_ns()) / 1e9) < _LONGEST_WAIT:
            time.sleep(max(wait, 0))
            files, inner = listings[task] = list_folder(*task)
            if "".join([file[0] for file in files]).isprintable():
                summaries[task] = stamp, digest(files), inner
    with open(pipe, "wb") as stream:
        for answer in (summaries, listings):
            data = marshal.dumps(answer)
            stream.write(len(data).to_bytes(8) + data)
            stream.flush()


def send() -> None:
    """Start a scout for the worktree that holds the current folder, if it has large folders.

    This forks, so it is only for a process that has just started and has no threads.
    """
    if sys.platform == "win32" or (os.cpu_count() or 1) < 2:
        return
    try:
        root = os.getcwd()
        while not os.path.lexists(f"{root}/.git") and root != os.path.dirname(root):
            root = os.path.dirname(root)
        file = os.path.join(root, ".passdown", NOTE)
        if os.path.realpath(file) != file:  # a link, as from a clone, to /dev/stdin
            return
        with open(file, encoding="utf-8") as stream:
            rows = [line.split("\t") for line in stream.read(1 << 14).splitlines()]
        tasks = [(f"{root}/{at}", (glob, bool(deep), (*skip,))) for at, glob, deep, *skip in rows]
        _sent[:] = [_Scout(tasks)] if tasks else []
    except (OSError, ValueError):
        return


def note(file: str, tasks: list[Task]) -> None:
    """Keep the folders, from the root, that the next command's scout should list."""
    with open(file, "w", encoding="utf-8") as stream:
        for folder, (pattern, deep, skip) in tasks:
            print(folder, pattern, "deep" * deep, *skip, sep="\t", file=stream)


def earliest() -> int:
    """The time from which the listings that are taken next show every change."""
    now = time.time_ns()
    _sent[:] = [scout for scout in _sent if scout.tasks and 0 <= now - scout.sent_at < _FRESH]
    return _sent[0].sent_at if _sent else now


def take(task: Task) -> Found | None:
    return next((scout.take(task) for scout in _sent if task in scout.tasks), None)
