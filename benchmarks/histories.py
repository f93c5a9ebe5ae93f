"""Random git histories of writes. Usage: python benchmarks/histories.py [SEEDS [STEPS [FIRST]]]

Each seed runs with the merge driver and without. It exits 1 if any history loses a record or a
hazard, repeats an id, or fails `check`.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.histories import History
from tests.support import Repo


def main(seeds=50, steps=20, first=200):
    totals = Counter(histories=0, failed=0)
    for seed in range(first, first + seeds):
        for driver in (True, False):
            with tempfile.TemporaryDirectory() as scratch:
                history = History(Path(scratch), seed, driver)
                faults = history.run(steps)
            totals.update(history.counts, histories=1, failed=int(bool(faults)))
            if faults:
                print(
                    f"Seed {seed}, driver {driver}:",
                    *history.steps,
                    *faults,
                    sep="\n  ",
                    flush=True,
                )
        print(", ".join(f"{name} {count:,}" for name, count in totals.items()), flush=True)
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        Path(home, ".gitconfig").write_text(identity)
        os.environ.update(
            HOME=home, PASSDOWN_HOME=home, XDG_CONFIG_HOME=home, GIT_CONFIG_NOSYSTEM="1"
        )
        os.environ["PATH"] = f"{Repo.BIN}{os.pathsep}{os.environ['PATH']}"
        sys.exit(main(*map(int, sys.argv[1:])))
