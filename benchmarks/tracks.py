"""A warm `prime` with and without tracks. Usage: python benchmarks/tracks.py [TRACKS [HANDOFFS]]

Each track is handed off HANDOFFS times and lands. Eight more worktrees hold uncommitted hazards.
It exits 1 if the tracks add more than one bare Python start.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support import Repo

ROUNDS = 41


def project(root, tracks):
    repo = Repo.create(root)
    repo.memory.init(tracks=tracks)
    repo.memory.handoff(state="Version 1 is out.", next=["Plan 2."], hazards=["Never log tokens."])
    repo.commit()
    return repo


def add_tracks(repo, tracks, handoffs):
    for track in range(tracks):
        repo.git("checkout", "-qb", f"work/{track}")
        for turn in range(handoffs):
            hazard = f"Job {track} must not run while step {turn % 3} holds the lock."
            repo.memory.handoff(state=f"Step {turn} is done.", next=["Go on."], hazards=[hazard])
    repo.commit()
    repo.git("checkout", "-qB", "main")
    for tree in range(8):
        root = repo.root.parent / f"tree-{tree}"
        repo.git("worktree", "add", "-q", str(root))
        Repo(root).memory.handoff(hazards=[f"Port 800{tree} is taken."])
    return root


def milliseconds(command, folder):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - start) * 1000


def main(scratch, tracks=50, handoffs=3):
    plain, busy = project(scratch / "plain", False), project(scratch / "busy", True)
    branch, prime = add_tracks(busy, tracks, handoffs), [f"{Repo.BIN}/passdown", "prime"]
    jobs = {
        "bare Python": ([sys.executable, "-c", "pass"], scratch),
        "no tracks": (prime, plain.root),
        "on main": (prime, busy.root),
        "on a track": (prime, branch),
    }
    rounds = [[milliseconds(*job) for job in jobs.values()] for _ in range(ROUNDS + 2)][2:]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    bare, without, *others = medians
    for name, median in zip(jobs, medians, strict=True):
        print(f"{name:12}{median:7.1f} ms{median / bare:6.2f} starts")
    return int(max(others) - without > bare)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        Path(home, ".gitconfig").write_text(identity)
        os.environ.update(
            HOME=home, PASSDOWN_HOME=f"{home}/own", XDG_CONFIG_HOME=home, GIT_CONFIG_NOSYSTEM="1"
        )
        sys.exit(main(Path(home), *map(int, sys.argv[1:])))
