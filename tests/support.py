"""Scratch repositories and other real parts for tests."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import pytest

from passdown import Memory
from passdown.cli import running

START = datetime(2026, 5, 17, 9, 30, tzinfo=UTC)
BRIEF = "docs/operator/BRIEF.md"
# Joined here so that no scanner takes this file for a leak.
FAKE_TOKEN = "ghp" + "_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def need(program):
    """The path of a program that only some tests need."""
    if found := shutil.which(program):
        return found
    stop = pytest.fail if os.environ.get("PASSDOWN_TEST_NO_SKIP") else pytest.skip
    return stop(f"{program} is not installed")


def with_id(name, state=""):
    """The text of a brief whose id has no random part."""
    return f"---\nbrief_id: brief_2026-05-17_{name}\n---\n{state}"


class Reply(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def data(self):
        envelope = json.loads(self.out)
        assert envelope["ok"], envelope
        return envelope["data"]

    @property
    def error(self):
        envelope = json.loads(self.out)
        assert not envelope["ok"]
        assert envelope["error"]["code"] == self.code
        return envelope["error"]


class Repo:
    BIN = sysconfig.get_path("scripts")

    def __init__(self, root):
        self.root = Path(root)
        self.now = START

    @classmethod
    def create(cls, root):
        Path(root).mkdir(parents=True, exist_ok=True)
        repo = cls(root)
        if shutil.which("git"):  # else a plain folder serves, until the test asks for git
            repo.git("init", "-q")
        return repo

    def open(self, **options):
        return Memory.open(self.root, clock=lambda: self.now, **options)

    @property
    def memory(self):
        return self.open()

    def wait(self, **span):
        self.now += timedelta(**span)

    def copy(self, source, to=""):
        target = self.root / to
        shutil.copytree(source, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for folder in [target, *target.rglob("*/")]:
            folder.chmod(0o755)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def files(self):
        """Every file's bytes, less git's and Passdown's own state."""
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        kept = (path for path in paths if path.parts[0] not in (".git", ".passdown"))
        return {path.as_posix(): (self.root / path).read_bytes() for path in kept}

    def git(self, *arguments, check=True):
        command = [need("git"), *arguments]
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def finish_merge(self):
        """Resolve and go on until git has nothing left to do, as an agent would."""
        while True:
            assert self.memory.resolve().left == []
            if "rebase in progress" not in self.git("status"):
                return self.commit("Merge")
            self.git("-c", "core.editor=true", "rebase", "--continue", check=False)

    def problems(self, **options):
        """What `check` finds, as (severity, code) pairs."""
        return sorted((p.severity, p.code) for p in self.memory.check(**options).problems)

    def run(self, *arguments):
        """The command in this process, which is quick. It uses the real clock."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = running.run(["-C", str(self.root), *map(str, arguments)])
        return Reply(code, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, stdin=b"", cwd="", env=None):
        """The command as a real process."""
        done = subprocess.run(
            [sys.executable, "-m", "passdown", *map(str, arguments)],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            env=os.environ | (env or {}),
            timeout=120,
        )
        return Reply(done.returncode, done.stdout.decode(), done.stderr.decode())

    def in_parallel(self, program, processes=8):
        """Run Python code in several processes at once, with `memory` and `worker` defined."""
        prelude = (
            "import sys, passdown; memory = passdown.Memory.open(); worker = int(sys.argv[1])\n"
        )
        running = [
            subprocess.Popen([sys.executable, "-c", prelude + program, str(n)], cwd=self.root)
            for n in range(processes)
        ]
        assert [process.wait(300) for process in running] == [0] * processes

    def interrupted(self, program, step, fault="kill"):
        """Run Python code that dies, or meets a full disk, at its nth call that changes the disk.

        Returns the exit status: 0 once `step` is past the last such call.
        """
        faulty = Path(__file__).with_name("faulty.py")
        command = [sys.executable, str(faulty), fault, str(step), program]
        return subprocess.run(command, cwd=self.root, timeout=120).returncode
