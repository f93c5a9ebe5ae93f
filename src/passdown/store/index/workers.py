"""Read many files in other processes, while this one stores what they find.

`multiprocessing` would fork a caller that has threads, or run its `__main__` again. These are plain
child processes that write only to a pipe, and whatever one does not deliver is read here instead.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress

from passdown.store.index import rows
from passdown.store.index.rows import FileRows, Job
from passdown.store.index.sources import Sources

_MOST_WORKERS = 4  # more would only wait for the one process that stores
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def read(sources: Sources, batches: list[list[Job]]) -> Generator[list[FileRows], None, None]:
    """Each batch's rows, in order. Closing the generator ends the workers."""
    count = _worker_count()
    with ExitStack() as running:
        workers = [_start(running) for _ in range(count)]
        answers = [_ask(worker, sources, batches[n::count]) for n, worker in enumerate(workers)]
        for n, batch in enumerate(batches):
            found = next(answers[n % count], None) if answers else None
            yield found or rows.read(sources, batch)


def _worker_count() -> int:
    name = os.path.basename(sys.executable or "").lower()
    if getattr(sys, "frozen", False) or not name.startswith(("python", "pypy")):
        return 0  # the executable is the caller's own program
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS) if cores > 1 else 0


def _start(running: ExitStack) -> subprocess.Popen[bytes] | None:
    command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)]
    try:
        worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    except OSError:
        return None
    running.enter_context(suppress(OSError))  # from closing a pipe to one that has died
    running.enter_context(worker)
    running.callback(worker.kill)
    return worker


def _ask(
    worker: subprocess.Popen[bytes] | None, sources: Sources, batches: list[list[Job]]
) -> Iterator[list[FileRows]]:
    """Hand a worker its batches now. Its answers end early if it fails in any way."""
    if worker and worker.stdin:
        with suppress(Exception), worker.stdin:  # a caller's own kind may not be picklable
            worker.stdin.write(pickle.dumps((sources.again, sources.rules(), batches)))
    return _answers(worker)


def _answers(worker: subprocess.Popen[bytes] | None) -> Iterator[list[FileRows]]:
    with suppress(Exception):
        while worker and worker.stdout:
            yield pickle.load(worker.stdout)


def serve() -> None:
    """Be a worker. It ends with its batches, or when nobody reads the pipe."""
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    again, rules, batches = pickle.load(sys.stdin.buffer)
    sources: Sources = again()
    if sources.rules() == rules:  # the code or the settings may have changed since
        for batch in batches:
            pipe.write(pickle.dumps(rows.read(sources, batch)))
            pipe.flush()
