"""Time `prime`, `log` and a write at 10,000 recorded runs and 50 tracks, and with none."""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from passdown import Memory
from passdown.formats import times
from passdown.store.operations.opening import open_context
from passdown.store.run_records import RunRecord, RunRecords, Touch, blob_name
from passdown.store.store import Store

PASSDOWN = shutil.which("passdown", path=sysconfig.get_path("scripts"))
COMMITS = 20
JOBS = {
    "bare Python": [sys.executable, "-c", "pass"],
    "prime": [PASSDOWN, "prime"],
    "search": [PASSDOWN, "search", "cache"],
    "log": [PASSDOWN, "log"],
    "log, last page": [PASSDOWN, "log", "--offset", "9990"],
    "log --run": [PASSDOWN, "log", "--run", "run-77"],
    "note in a run": [PASSDOWN, "note", "One more."],
}


def git(root, *arguments):
    subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True)


def commit(root):
    git(root, "add", "-A")
    git(root, "-c", "user.name=Bench", "-c", "user.email=bench@localhost", "commit", "-qm", "Work")


def build(root, runs, tracks):
    """A committed memory with no journal. Each run has one generated record, an hour apart."""
    root.mkdir()
    git(root, "init", "-qb", "main")
    Memory.open(root).init(tracks=True)
    Memory.open(root).handoff(state="The cache is warm.", hazards=["Never log tokens."])
    for number in range(tracks):
        Memory.open(root).handoff(track=f"work-{number}", state="Begun.", hazards=[f"No {number}."])
    commit(root)
    records, now = RunRecords(Store(open_context(root))), datetime.now(UTC)
    for number in range(runs):
        id, when = f"fact-{number}", times.stamp(now - timedelta(hours=runs - number))
        touch = Touch(f"docs/operator/facts/{id}.md", "", blob_name(id.encode()), "", {id: "added"})
        record = RunRecord(f"{number:08x}", when, "bench", f"run-{number}", [touch])
        file = root / records.new_path(record)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(record.document("").data)
        if (runs - 1 - number) % max(runs // COMMITS, 1) == 0:
            commit(root)
    shutil.rmtree(root / ".passdown")
    return root


def milliseconds(command, root):
    """The processor time of a command and its children, which other load disturbs least."""
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PASSDOWN_HOME"] = f"{folder}/home"
        sizes = [(0, 0), (10_000, 0), (10_000, 50)]
        roots = [build(Path(folder, f"{r}-{t}"), r, t) for r, t in sizes]
        os.environ["PASSDOWN_RUN"] = "timed"
        print("| Job, ms |", " | ".join(f"{r:,} runs, {t} tracks" for r, t in sizes), "|")
        for name, command in JOBS.items():
            # In turn, so that the machine's load falls on each alike. The first round warms up.
            rounds = [[milliseconds(command, root) for root in roots] for _ in range(repeats + 1)]
            medians = [statistics.median(each) for each in zip(*rounds[1:], strict=True)]
            print(f"| {name} |", " | ".join(f"{ms:.0f}" for ms in medians), "|", flush=True)


if __name__ == "__main__":
    main()
