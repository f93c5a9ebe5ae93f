"""Work out what takes reading a large memory whole in another process, so that no page waits.

A thread would not do: each of a page's queries would wait for the interpreter's lock.
"""

import json
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from passdown.memory import Memory
from passdown.operations.declare import context_of
from passdown.web.site import Site

MOST_AT_ONCE = 300  # records; a smaller memory is read whole while the page waits


class Overview(NamedTuple):
    """The answers for `Snapshot.whole`, as of one version of the memory."""

    version: str
    known: Mapping[str, Any]


class Overviews:
    def __init__(self, memory: Memory) -> None:
        self._context = context_of(memory)
        self._latest: Overview | None = None
        self._worker: threading.Thread | None = None

    def latest(self, version: str, records: int) -> Overview:
        """The newest overview. If it is of another version, the next one is now under way."""
        if records <= MOST_AT_ONCE:
            self._latest = None
            return Overview(version, {})
        is_working = self._worker and self._worker.is_alive()
        if not is_working and not (self._latest and self._latest.version == version):
            self._worker = threading.Thread(target=self._work, args=[version], daemon=True)
            self._worker.start()
        if self._worker and not self._latest:
            self._worker.join()
        return self._latest or Overview(version, {})

    def _work(self, version: str) -> None:
        context = self._context
        opening = {
            "path": context.start,
            "operator_docs_root": context.operator_root,
            "personal": context.personal,
            "read_only": context.read_only,
        }
        # -P keeps the repository's own files from being imported.
        command = [sys.executable, "-P", "-m", __name__, json.dumps(opening)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        # After a failure the pages do the work themselves, and so show what went wrong.
        self._latest = Overview(version, {} if done.returncode else pickle.loads(done.stdout))


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # another package's kind may print
    pickle.dump(Site(Memory.open(**json.loads(sys.argv[1])), public=False).overview(), answers)
