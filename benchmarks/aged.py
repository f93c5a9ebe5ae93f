"""Time a store that has aged with a real history: python benchmarks/aged.py CLONE

The clone must keep Mulch records in `.mulch/expertise`. docs/benchmarks.md has the method.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from staleness import CODE, git, remember_new

EVERY, FILES = 40, 30


def commit(root):
    git(root, "add", "-A")
    git(root, "-c", "user.name=B", "-c", "user.email=b@example.com", "commit", "-qm", "Work")


def timed(root, *arguments, event=None):
    """Milliseconds, and what the command said."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "passdown", *arguments],
        cwd=root,
        input=json.dumps(event).encode(),
        capture_output=True,
        check=True,
    )
    return (time.perf_counter() - start) * 1000, done.stdout


def file_hooks(root, files, title):
    silent, speaking = [], []
    for file in files:
        event = {"session_id": title + file, "cwd": str(root), "tool_name": "Read"}
        event["tool_input"] = {"file_path": file}
        taken, said = timed(root, "prime", "--hook", "claude", "--at", "tool", event=event)
        (speaking if said else silent).append(taken)
    for name, times in (("silent", silent), ("speaking", speaking)):
        figures = f"median {median(times):.0f} ms, slowest {max(times):.0f}" if times else ""
        print(f"{title}: {len(times)} {name} file hooks, {figures}")


def stale(root, title):
    taken, said = timed(root, "list", "--stale", "--json")
    print(f"{title}: list --stale, {taken:.0f} ms for {json.loads(said)['data']['total']}")


def main(clone, root):
    git(".", "clone", "-q", "--shared", clone, root)
    commits = git(root, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    facts = 0
    for n in range(0, len(commits), EVERY):
        git(root, "checkout", "-qf", commits[n])
        facts += len(remember_new(root, commits[n], n and commits[n - EVERY], False))
    git(root, "checkout", "-qf", commits[-1])
    commit(root)
    code = [file for file in git(root, "ls-files").splitlines() if file.endswith(CODE)]
    files = random.Random(1).sample(code, FILES)
    print(f"{facts} facts over {len(commits)} commits")
    for job in (lambda title: file_hooks(root, files, title), lambda title: stale(root, title)):
        shutil.rmtree(root / ".passdown")
        timed(root, "search", "index")
        job("first")
        job("again")
        with (root / code[0]).open("a") as stream:
            stream.write("\n")
        commit(root)
        job("after a commit")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PASSDOWN_HOME"] = f"{scratch}/home"
        main(os.path.abspath(sys.argv[1]), Path(scratch, "clone"))
