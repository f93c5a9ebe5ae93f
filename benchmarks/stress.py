"""Mixed writers under random kills and other faults. Usage: python benchmarks/stress.py [KILLS]

It counts acknowledged writes that were lost and stores that fail `check`, and exits 1 unless both
are 0. It needs Linux, and mounts small file systems of its own in a private namespace.
"""

import contextlib
import itertools
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from passdown import ConflictError, Memory, StorageError

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.mixed_writes import SETTINGS, TABLE, WRITES

WRITERS, KILLS_A_STORE = 4, 50
chance = random.Random()


class Trial:
    """One store, and a list kept outside it of every write that was acknowledged."""

    def __init__(self, scratch, name):
        self.root, self.receipts = scratch / name, scratch / f"{name}.acknowledged"
        self.root.mkdir(exist_ok=True)
        self.receipts.touch()
        subprocess.run(["git", "init", "--quiet", self.root], check=True)
        (self.root / "passdown.toml").write_text(SETTINGS)
        (self.root / "trust.json").write_text(TABLE)
        self.memory = Memory.open(self.root)
        for write in WRITES:  # this also loads every module before a writer is forked
            self.write(write)

    def acknowledge(self, mark):
        with self.receipts.open("a") as receipts:
            receipts.write(mark + "\n")

    def write(self, write=None):
        mark = f"w{os.urandom(6).hex()}x"
        (write or chance.choice(WRITES))(self.memory, mark)
        self.acknowledge(mark)

    def fork(self, work):
        if pid := os.fork():
            return pid
        try:
            chance.seed()
            while True:
                work()
        except BaseException as fault:
            print(f"a writer failed: {fault!r}", file=sys.stderr)
        os._exit(1)

    def stop(self, pid):
        """Whether the process had failed by itself."""
        os.kill(pid, signal.SIGKILL)
        return not os.WIFSIGNALED(os.waitpid(pid, 0)[1])

    def verdict(self):
        passed = self.memory.check().passed
        files = (path for path in (self.root / "docs").rglob("[!.]*") if path.is_file())
        text, marks = "".join(path.read_text() for path in files), self.receipts.read_text().split()
        lost = sum(mark not in text for mark in marks)
        return Counter(stores=1, acknowledged=len(marks), lost=lost, failing=not passed)


def kills(trial):
    tally, writers = Counter(), [trial.fork(trial.write) for _ in range(WRITERS)]
    pending = trial.root / ".passdown/journal/pending"
    for _ in range(KILLS_A_STORE):
        time.sleep(chance.uniform(0, 0.12))
        # Most moments are between writes, so half of the kills wait for one and take every writer.
        if aimed := chance.random() < 0.5:
            end = time.monotonic() + 2
            while not pending.exists() and time.monotonic() < end:
                pass
            time.sleep(chance.uniform(0, 0.002))
        victims = range(WRITERS) if aimed else [chance.randrange(WRITERS)]
        for n in victims:
            os.kill(writers[n], signal.SIGKILL)
        tally["failing"] += sum(trial.stop(writers[n]) for n in victims)
        tally.update(faults=1, interrupted=aimed and pending.exists())
        for n in victims:
            writers[n] = trial.fork(trial.write)
    return tally + Counter(failing=sum(map(trial.stop, writers)))


def refusals(trial, attempts):
    refused = 0
    for _ in range(attempts):
        try:
            trial.write()
        except StorageError:
            refused += 1
    trial.memory.prime()
    trial.memory.search("fact")
    return refused


def full_disk(trial):
    """Fill the disk to the last few blocks, again and again, so that each step meets the end."""
    ballast, refused = trial.root / "ballast", 0
    for spare in itertools.islice(itertools.cycle(range(12)), 48):
        ballast.unlink(missing_ok=True)
        ballast.write_bytes(bytes(max(os.statvfs(trial.root).f_bavail - spare, 0) * 4096))
        refused += refusals(trial, 3)
    ballast.unlink()
    return Counter(faults=refused)


def read_only(trial):
    subprocess.run(["mount", "-o", "remount,ro", trial.root], check=True)
    return Counter(faults=refusals(trial, 20))


def corruption(trial):
    for _ in range(100):
        trial.memory.search("fact")
        journal = trial.root / ".passdown/journal"
        file = chance.choice(
            [
                trial.root / ".passdown/index.db",
                journal / "pending",
                *sorted(journal.iterdir())[-2:],
            ]
        )
        data = file.read_bytes() if file.exists() else b""
        cut = chance.randint(0, len(data))
        file.write_bytes(data[:cut] + os.urandom(2048) + data[cut + 2048 :] * chance.randint(0, 1))
        trial.write()
        trial.memory.log()
    return Counter(faults=100)


def editor(trial):
    """A person keeps saving to the very file that the writers append to."""
    note, stopped = next(trial.root.glob("docs/operator/progress/*-shared.md")), 0

    def save():
        time.sleep(chance.uniform(0, 0.02))
        mark = f"e{os.urandom(6).hex()}x"
        with note.open("a") as stream:
            stream.write(f"\n{mark}\n")
        trial.acknowledge(mark)

    person = trial.fork(save)
    for _ in range(300):
        try:
            trial.write(WRITES[1])
        except ConflictError:
            stopped += 1
    return Counter(faults=stopped, failing=trial.stop(person))


def main(scratch, kill_count):
    os.environ |= {"HOME": str(scratch), "PASSDOWN_HOME": str(scratch / "home")}
    plan = {
        kills: -(-kill_count // KILLS_A_STORE),
        full_disk: 1,
        read_only: 1,
        corruption: 1,
        editor: 20,
    }
    total = Counter()
    for fault, stores in plan.items():
        tally = Counter()
        for number in range(stores):
            name = f"{fault.__name__}{number}"
            with contextlib.ExitStack() as stack:
                if fault in (full_disk, read_only):
                    (scratch / name).mkdir()
                    subprocess.run(
                        ["mount", "-t", "tmpfs", "-o", "size=4m", "none", scratch / name],
                        check=True,
                    )
                    stack.callback(subprocess.run, ["umount", scratch / name], check=True)
                trial = Trial(scratch, name)
                tally.update(fault(trial))
                tally.update(trial.verdict())
        names = ("stores", "faults", "interrupted", "acknowledged", "lost", "failing")
        print(f"{fault.__name__:11}", *(f"{name} {tally[name]:<5}" for name in names), flush=True)
        total.update(tally)
    return bool(total["lost"] or total["failing"])


if __name__ == "__main__":
    if not os.environ.get("STRESS_IN_NAMESPACE"):
        os.environ["STRESS_IN_NAMESPACE"] = "1"
        os.execvp("unshare", ["unshare", "--mount", "--map-root-user", sys.executable, *sys.argv])
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 1000))
