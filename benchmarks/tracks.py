"""A warm `prime` after a long history. Usage: python benchmarks/tracks.py [RUNS]

Each run hands off to a track that lands, two a day, with no upkeep. One in five leaves a hazard,
and one in ten an action, which a later run finishes unless it is among the last five. Eight more
worktrees hold uncommitted hazards. It exits 1 if `prime` lacks an open action or the pin, or if
tracks add more than one bare Python start.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support import Repo

ROUNDS = 21
PIN = "Two people read each migration."


def project(root, tracks):
    repo = Repo.create(root)
    repo.write("passdown.toml", f"tracks = {str(tracks).lower()}\n")
    repo.memory.init()
    repo.open(author="human:ana").remember(PIN, pin=True)
    repo.memory.handoff(state="Version 1 is out.", next=["Plan 2."], hazards=["Never log tokens."])
    repo.commit()
    return repo


def add_tracks(repo, runs):
    """Land the runs' tracks, and return the open actions.

    Most are copies of one real handoff, since five hundred would take minutes.
    """
    repo.git("checkout", "-qb", "model")
    model = repo.memory.handoff(state="Done.")
    text, actions = repo.read(model.path), []
    (repo.root / model.path).unlink()
    for run in range(runs):
        repo.now = datetime.now(UTC) - timedelta(hours=12 * (runs - run))
        if run % 10 == 0:
            actions.append(f"Follow up ticket {run}.")
            done = [actions.pop(0)] if actions[5:] else []
            repo.memory.handoff(track=f"work/{run}", state="Done.", next=actions[-1:], done=done)
            continue
        id = f"track_{repo.now:%Y-%m-%d_%H%M%S}-{run:010}"
        hazard = f"\n## Hazards\n\n- Job {run} must not hold the lock.\n" * (run % 5 == 1)
        own = text.replace(model.id, id).replace('"model"', f'"work/{run}"')
        repo.write(f"{Path(model.path).parent.as_posix()}/{id}.md", own + hazard)
    # One old commit, so that each track's age is its brief's.
    os.environ["GIT_COMMITTER_DATE"] = f"{repo.now - timedelta(days=runs):%Y-%m-%dT%H:%M:%SZ}"
    repo.commit()
    del os.environ["GIT_COMMITTER_DATE"]
    repo.git("checkout", "-qB", "main")
    return ["Plan 2.", *actions]


def add_worktrees(repo):
    for tree in range(8):
        root = repo.root.parent / f"tree-{tree}"
        repo.git("worktree", "add", "-q", str(root))
        Repo(root).memory.handoff(hazards=[f"Port 800{tree} is taken."])
    return root


def milliseconds(command, folder):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - start) * 1000


def main(scratch, runs=500):
    plain, busy = project(scratch / "plain", False), project(scratch / "busy", True)
    wanted, prime = [PIN, *add_tracks(busy, runs)], [f"{Repo.BIN}/passdown", "prime"]
    text = subprocess.run(prime, cwd=busy.root, check=True, capture_output=True).stdout
    missing = [line for line in wanted if line.encode() not in text]
    print(f"{runs} runs: {len(text):,} bytes, lacking {len(missing)} of {len(wanted)} wanted lines")
    branch = add_worktrees(busy)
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
    return int(bool(missing) or max(others) - without > bare)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        Path(home, ".gitconfig").write_text(identity)
        os.environ.update(
            HOME=home, PASSDOWN_HOME=f"{home}/own", XDG_CONFIG_HOME=home, GIT_CONFIG_NOSYSTEM="1"
        )
        sys.exit(main(Path(home), *map(int, sys.argv[1:])))
