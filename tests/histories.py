"""Random git histories of writes, for a test and for its long form in benchmarks/.

Each write leaves a mark. The model says which marks a branch must hold after each step.
"""

import os
import random
import subprocess
from collections import Counter
from datetime import timedelta
from unittest.mock import patch

from passdown import ConflictError
from tests.support import Repo, with_id

OPERATIONS = ("merge", "rebase", "squash", "cherry-pick", "revert", "stash")
_BRANCHES = ("main", "left", "right")


class History:
    def __init__(self, root, seed, driver, tracks=False):
        self.chance, self.repo = random.Random(seed), Repo.create(root)
        self.ids = random.Random(f"ids {seed}")
        self.counts, self.steps = Counter(), []
        self.hazards, self.reverted = set(), set()
        self.held = {name: set() for name in _BRANCHES}
        self.commits = {}  # the marks that each commit of plain writes added
        self.repo.write("passdown.toml", f"tracks = {str(tracks).lower()}\n")
        self.repo.memory.init()
        if not driver:
            self.repo.git("config", "--remove-section", "merge.passdown")
        if self.chance.random() < 0.5:
            self.repo.git("config", "rerere.enabled", "true")
            self.repo.git("config", "rerere.autoUpdate", self.chance.choice(["true", "false"]))
        self.repo.git("config", "core.editor", "true")
        self.repo.commit()
        for name in _BRANCHES[1:]:
            self.repo.git("branch", name)

    def run(self, steps):
        """Returns what went wrong at the first step where anything did.

        Ids, the names of notes and git's clock follow from the seed, so a failure repeats.
        """
        with (
            patch("passdown.formats.names.random_suffix", self._suffix),
            patch("passdown.kinds.handoff.writing.worktree_slug", lambda store: store.git.branch()),
            patch.dict(os.environ),
        ):
            return self._run(steps)

    def _suffix(self, length=6):
        return self.ids.randbytes(length).hex()[:length]

    def _run(self, steps):
        for number in range(steps):
            moment = f"{self.repo.now + timedelta(seconds=number):%Y-%m-%dT%H:%M:%SZ}"
            os.environ.update(GIT_AUTHOR_DATE=moment, GIT_COMMITTER_DATE=moment)
            branch, other = self.chance.sample(_BRANCHES, 2)
            self.repo.git("checkout", "-q", branch)
            if number < 3 or self.chance.random() < 0.6:
                self.steps.append(f"{branch}: write")
                marks = self._write()
                self.commits[self.repo.commit()] = marks
                self.held[branch] |= marks
            if number >= 2:
                self._operate(self.chance.choice(OPERATIONS), branch, other)
            if faults := self._faults(branch):
                return faults
        return []

    def _write(self):
        marks = set()
        for _ in range(self.chance.randint(1, 3)):
            self.counts["writes"] += 1
            marks.add(mark := f"m{self.counts['writes']}x")
            self.repo.wait(minutes=self.chance.choice([1, 1, 1, 2, -3]))  # clocks disagree
            memory, sort = self.repo.memory, self.chance.randrange(7)
            if sort < 3:
                slug = self.chance.choice([None, "eod", "eod"])
                text = with_id(slug, f"After {mark}.") if slug else f"After {mark}."
                memory.handoff(text=text, hazards=[f"Mind {mark}"])
                self.hazards.add(mark)
                self.steps.append(f"  handoff {mark} {slug}")
            elif sort < 5:
                memory.note(mark, slug=self.chance.choice([None, "shared"]))
            elif sort == 5:
                memory.remember(f"Fact {mark}")
            else:
                memory.plan.open(mark, outcome=mark)
        return marks

    def _operate(self, operation, branch, other):
        repo, start = self.repo, self.repo.git("rev-parse", branch)
        gained, commit = self.held[other], None
        if operation in ("cherry-pick", "revert"):
            among = branch if operation == "revert" else f"{branch}..{other}"
            reachable = repo.git("rev-list", among)
            candidates = [each for each in self.commits if each in reachable]
            if not candidates:
                return
            commit = self.chance.choice(candidates)
            gained = self.commits[commit]
        elif operation == "stash":
            repo.git("checkout", "-q", other)
            gained = self._write()
            repo.git("stash", "-qu")
            repo.git("checkout", "-q", branch)
        command = {"squash": ("merge", "--squash", other), "stash": ("stash", "apply")}.get(
            operation, (operation, commit or other)
        )
        self.steps.append(f"{branch}: {operation} {sorted(gained) if commit else other}")
        if self._finish(command):
            self.counts[operation] += 1
            (self.reverted if operation == "revert" else self.held[branch]).update(gained)
        else:
            self.steps.append("  stopped")
            self.counts["stopped"] += 1
            repo.git("rebase", "--abort", check=False)
            repo.git("reset", "-q", "--hard", start)
            repo.git("clean", "-fdq")

    def _finish(self, command):
        """Run git and `resolve` to the end. False where either asks a person to decide."""
        done = subprocess.run(["git", *command], cwd=self.repo.root, capture_output=True)
        if b"could not restore untracked files" in done.stderr:
            return False  # the stash is kept
        try:
            self.repo.finish_merge()
        except ConflictError:
            return False
        return True

    def _faults(self, branch):
        memory, wanted = self.repo.memory, sorted(self.held[branch] - self.reverted)
        text, primed = b"".join(self.repo.files().values()).decode(), memory.prime(budget=99_000)
        hazards = [mark for mark in wanted if mark in self.hazards]
        faults = [
            f"{mark} is lost" for mark in wanted if mark not in self.hazards and mark not in text
        ]
        faults += [f"prime lacks the hazard {m}" for m in hazards if f"Mind {m}" not in primed.text]
        problems = memory.check().problems
        return faults + [
            str(p) for p in problems if p.severity == "error" or p.code == "duplicate-id"
        ]
