"""List a large store's folders in a child process, while the command is still importing its code.

The two take about as long. A thread would not do, since it waits for the interpreter's lock after
each file. The index notes which folders are large. What the scout finds is used once, and only if
it is fresh and the folder has not changed since; otherwise the command lists the folder itself.
"""

import gc
import marshal
import os
import sys
import time

from passdown.index.listing import Choice, Listing, list_folder
from passdown.worktree import stamps

NOTE = "large-folders"
SMALL = 500  # files; a fork takes about as long as listing these
_FRESH = 1_000_000_000  # nanoseconds
_LONGEST_WAIT = 0.1  # seconds, for a folder's stamp to settle

Task = tuple[str, Choice]


class _Scout:
    def __init__(self, tasks: list[Task]) -> None:
        self.tasks, self.sent_at = tasks, time.time_ns()
        self._found: dict[Task, tuple[list[int], Listing]] | None = None
        self._pipe, answer = os.pipe()
        self._process = os.fork()
        if not self._process:
            try:
                os.closerange(0, answer)  # so that nobody waits for this process's output
                gc.disable()
                with open(answer, "wb") as stream:
                    stream.write(marshal.dumps(dict(filter(None, map(_look, tasks)))))
            finally:
                os._exit(0)
        os.close(answer)

    def take(self, task: Task) -> Listing | None:
        if self._found is None:
            self._found = {}
            with open(self._pipe, "rb") as stream:
                answer = stream.read()
            try:
                self._found = marshal.loads(answer)
                os.waitpid(self._process, 0)
            except (EOFError, ValueError, ChildProcessError):
                pass
        then, listing = self._found.pop(task, (None, None))
        return listing if _stamp(task[0]) == then else None


_sent: list[_Scout] = []


def _stamp(folder: str) -> list[int]:
    return stamps.of_paths("", [folder])[folder]


def _look(task: Task) -> tuple[Task, tuple[list[int], Listing]] | None:
    """The folder's listing, with a stamp that is sure to change if a file comes or goes."""
    stamp = _stamp(task[0])
    if (wait := (stamps.settles_at(stamp) - time.time_ns()) / 1e9) > _LONGEST_WAIT:
        return None
    time.sleep(max(wait, 0))
    return task, (stamp, list_folder(*task))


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
        with open(f"{root}/.passdown/{NOTE}", encoding="utf-8") as stream:
            rows = [line.split("\t") for line in stream.read(1 << 14).splitlines()]
        tasks = [
            (f"{root}/{at}", (name, bool(deep), tuple(skip))) for at, name, deep, *skip in rows
        ]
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


def take(folder: str, choice: Choice) -> Listing | None:
    for scout in _sent:
        if (folder, choice) in scout.tasks:
            scout.tasks.remove((folder, choice))
            return scout.take((folder, choice))
    return None
