"""Work out what takes reading a large memory whole in another process, so that no page waits.

A thread would not do: each of a page's queries would wait for the interpreter's lock.
"""

import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from passdown.memory import Memory
from passdown.operations.declare import context_of
from passdown.web.attention import FINDINGS, first_findings
from passdown.web.site import Site

MOST_AT_ONCE = 300  # records; a smaller memory is read whole while the page waits


class Overview(NamedTuple):
    """The answers for `Snapshot.whole`. `mark` is empty once all are of the present version."""

    known: Mapping[str, Any]
    mark: str


class Overviews:
    """`tidy` is slower than all the rest, so it has a worker of its own that nothing waits for."""

    def __init__(self, memory: Memory) -> None:
        self._counts, self._findings = (_Worker(memory, job) for job in ("counts", FINDINGS))

    def latest(self, version: str, records: int) -> Overview:
        """The newest answers. Those of another version are now being worked out again."""
        if records <= MOST_AT_ONCE:
            return Overview({}, "")
        counted, known = self._counts.latest(version, wait=True)
        tidied, findings = self._findings.latest(version, wait=False)
        mark = "-behind" if counted != version else "-tidying" if tidied != version else ""
        return Overview({**known, FINDINGS: None, **findings}, mark)


class _Worker:
    def __init__(self, memory: Memory, job: str) -> None:
        self._context, self._job = context_of(memory), job
        self._latest: tuple[str, Mapping[str, Any]] = "", {}
        self._thread: threading.Thread | None = None

    def latest(self, version: str, wait: bool) -> tuple[str, Mapping[str, Any]]:
        """Its last version and answers. With `wait`, it waits if there have been none yet."""
        if self._latest[0] != version and not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._work, args=[version], daemon=True)
            self._thread.start()
        if wait and self._thread and not self._latest[0]:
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
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        # After a failure the pages do the counting themselves, and so show what went wrong.
        self._latest = version, {} if done.returncode else pickle.loads(done.stdout)


def _answers(job: str, memory: Memory) -> Mapping[str, Any]:
    if job == FINDINGS:
        return {FINDINGS: first_findings(memory)}
    return Site(memory, public=False, known={FINDINGS: None}).overview()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # two workers would leave a two-core machine nothing for the pages
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr  # another package's kind may print
    pickle.dump(_answers(sys.argv[1], Memory.open(**json.loads(sys.argv[2]))), pipe)
