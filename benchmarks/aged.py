"""Time a store that has aged with a real history: python benchmarks/aged.py CLONE [FOLDER]

With a second folder, the store is built there once and kept. The clone must keep
Mulch records in `.mulch/expertise`. docs/benchmarks.md has the method. Bare starts compare
processor time with that of `python -c pass`.
"""

import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from statistics import median

from staleness import CODE, git, remember_new

EVERY, FILES = 40, 30


def commit(root):
    git(root, "add", "-A")
    git(root, "-c", "user.name=B", "-c", "user.email=b@example.com", "commit", "-qm", "Work")


def run(root, *arguments, event=None):
    """Run Python. Return the milliseconds by the clock and of processor time, and its output."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=root,
        input=json.dumps(event).encode(),
        capture_output=True,
        check=True,
    )
    taken, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return taken * 1000, (sum(after[:2]) - sum(before[:2])) * 1000, done.stdout


def file_hooks(root, files, title):
    silent, speaking, bare = [], [], []
    for file in files:
        event = {"session_id": uuid.uuid4().hex, "cwd": str(root), "tool_name": "Read"}
        event["tool_input"] = {"file_path": file}
        hook = ("prime", "--hook", "claude", "--at", "tool")
        *times, said = run(root, "-m", "passdown", *hook, event=event)
        (speaking if said else silent).append(times)
        bare.append(run(root, "-c", "pass")[1])
    for name, times in (("silent", silent), ("speaking", speaking)):
        if times:
            clock, processor = zip(*times, strict=True)
            print(
                f"{title}: {len(times)} {name} file hooks, median {median(clock):.0f} ms, slowest"
                f" {max(clock):.0f}; {median(processor) / median(bare):.1f} bare starts"
            )


def stale(root, title):
    taken, _, said = run(root, "-m", "passdown", "list", "--stale", "--json")
    print(f"{title}: list --stale, {taken:.0f} ms for {json.loads(said)['data']['total']}")


def build(clone, root):
    git(".", "clone", "-q", "--shared", clone, root)
    commits = git(root, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    facts = 0
    for n in range(0, len(commits), EVERY):
        git(root, "checkout", "-qf", commits[n])
        facts += len(remember_new(root, commits[n], n and commits[n - EVERY], False))
    git(root, "checkout", "-qf", commits[-1])
    commit(root)
    print(f"{facts} facts over {len(commits)} commits")


def main(clone, root):
    if not root.exists():
        build(clone, root)
    code = [file for file in git(root, "ls-files").splitlines() if file.endswith(CODE)]
    files = random.Random(1).sample(code, FILES)
    for job in (lambda title: file_hooks(root, files, title), lambda title: stale(root, title)):
        shutil.rmtree(root / ".passdown")
        run(root, "-m", "passdown", "search", "index")
        job("first")
        job("second")
        job("third")
        with (root / code[0]).open("a") as stream:
            stream.write("\n")
        commit(root)
        job("after a commit")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PASSDOWN_HOME"] = f"{scratch}/home"
        main(os.path.abspath(sys.argv[1]), Path(*sys.argv[2:3] or [scratch], "clone").absolute())
