"""Work out what takes reading a large memory whole in another process, so that no page waits.

A thread would not do: each of a page's queries would wait for the interpreter's lock.
"""

import gc
import json
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from passdown.formats.text import one_line
from passdown.memory import Memory
from passdown.store.operations.declare import context_of
from passdown.web.attention import FINDINGS, first_findings
from passdown.web.site import Site

MOST_AT_ONCE = 300  # records; a smaller memory is read whole while the page waits
_RETRY_SECONDS = 30


class Overview(NamedTuple):
    """The answers for `Snapshot.whole`. `mark` is empty once all are of the present version."""

    known: Mapping[str, Any]
    mark: str
    failures: Sequence[str] = ()


class Overviews:
    """Runs the two workers. `tidy` is the slowest, so it has its own, and nothing waits for it."""

    def __init__(self, memory: Memory) -> None:
        self._counts, self._findings = (_Worker(memory, job) for job in ("counts", FINDINGS))

    def latest(self, version: str, records: int) -> Overview:
        """Return the newest answers. Those of another version are now being worked out again."""
        if records <= MOST_AT_ONCE:
            return Overview({}, "")
        counts, findings = self._counts.latest(version, True), self._findings.latest(version, False)
        # With no counts at all, the pages work them out themselves.
        effects = "The counts are behind" if counts.known else "Pages are slow"
        failed = (effects, counts.failure), ("The findings of `tidy` are behind", findings.failure)
        failures = [f"{effect}, because a worker failed: {why}" for effect, why in failed if why]
        mark = "-tidying" if findings.version != version else ""
        mark = "-failed" * len(failures) + ("-behind" if counts.version != version else mark)
        return Overview({**counts.known, FINDINGS: None, **findings.known}, mark, failures)


class _Answers(NamedTuple):
    """A worker's last good answers, and why it has failed since, if it has."""

    version: str = ""
    known: Mapping[str, Any] = {}
    failure: str = ""


class _Worker:
    def __init__(self, memory: Memory, job: str) -> None:
        self._context, self._job = context_of(memory), job
        self._latest = _Answers()
        self._tried = "", 0.0  # a version, and when it may be tried again
        self._thread: threading.Thread | None = None

    def latest(self, version: str, wait: bool) -> _Answers:
        """Return the last answers, and start on new ones if due. `wait` awaits the first."""
        is_busy = self._thread and self._thread.is_alive()
        is_due = self._tried[0] != version or time.monotonic() > self._tried[1]
        if self._latest.version == version:  # as after a change that was taken back
            return self._latest._replace(failure="")
        if is_due and not is_busy:
            self._thread = threading.Thread(target=self._work, args=[version], daemon=True)
            self._thread.start()
        if wait and self._thread and self._latest == _Answers():
            self._thread.join()
        return self._latest

    def _work(self, version: str) -> None:
        context = self._context
        opening = {
            "path": context.start,
            "operator_docs_root": context.operator_root,
            "personal": context.personal,
            "read_only": context.read_only,
        }
        # -P keeps the repository's own files from being imported.
        command = [sys.executable, "-P", "-m", __name__, self._job, json.dumps(opening)]
        try:
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, check=True
            )
            self._latest = _Answers(version, pickle.loads(done.stdout))
        except Exception as fault:  # unpickling can raise anything
            self._latest = self._latest._replace(failure=one_line(_reason(fault), 300))
        self._tried = version, time.monotonic() + _RETRY_SECONDS


def _reason(fault: Exception) -> str:
    if not isinstance(fault, subprocess.CalledProcessError):
        return f"{type(fault).__name__}: {fault}"
    said: str = fault.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    status = fault.returncode
    return f"signal {-status} ended it" if status < 0 else said or f"it exited with {status}"


def _answers(job: str, memory: Memory) -> Mapping[str, Any]:
    if job == FINDINGS:
        return {FINDINGS: first_findings(memory)}
    return Site(memory, public=False, known={FINDINGS: None}).overview()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # two workers would leave a two-core machine nothing for the pages
    gc.disable()  # nearly all that it reads is kept until it ends
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr  # another package's kind may print
    pickle.dump(_answers(sys.argv[1], Memory.open(**json.loads(sys.argv[2]))), pipe)
