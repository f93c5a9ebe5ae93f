"""A user with a scratch home and repositories, who reaches Passdown only as users can."""

import gc
import importlib
import json
import os
import pkgutil
import runpy
import shlex
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import passdown


class Reply(NamedTuple):
    code: int
    out: str

    @property
    def data(self):
        envelope = json.loads(self.out)
        assert envelope["ok"], envelope
        return envelope["data"]


def preload():
    """Load the package, whatever its modules are, so that each forked command starts warm."""
    for module in pkgutil.walk_packages(passdown.__path__, "passdown."):
        # A server's libraries would make every fork slow.
        if not {"__main__", "mcp", "web"} & set(module.name.split(".")):
            with suppress(ImportError):
                importlib.import_module(module.name)
    gc.freeze()


def saved_by(module, env=None):
    """Run a module of this folder in a new process, and return the JSON that it saved."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, "seen.json")
        command = [sys.executable, "-m", f"tests.compatibility.{module}", file]
        root = Path(__file__).parents[2]
        done = subprocess.run(command, cwd=root, env=env, capture_output=True, timeout=600)
        assert done.returncode == 0, done.stderr.decode()[-4000:]
        return json.loads(file.read_text("utf-8"))


class User:
    """Making one points this process's environment at its home."""

    def __init__(self, scratch):
        self.scratch = Path(scratch).resolve()
        self.root, self.home = self.scratch / "repo", self.scratch / "home"
        self.root.mkdir(parents=True)
        identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        self.write("../home/.gitconfig", identity)
        for name in list(os.environ):
            if name.startswith(("PASSDOWN_", "GIT_", "GH_", "GITHUB_", "XDG_")):
                del os.environ[name]
        os.environ["HOME"] = os.environ["USERPROFILE"] = str(self.home)
        os.environ["PASSDOWN_HOME"] = str(self.home / "passdown")
        os.environ["GIT_CONFIG_NOSYSTEM"] = os.environ["HF_HUB_OFFLINE"] = "1"
        self.git("init", "-q")

    def write(self, path, text):
        file = Path(os.path.normpath(self.root / path))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def git(self, *words, check=True):
        done = subprocess.run(["git", *words], cwd=self.root, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.returncode

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", "Work")

    def data(self, line, **variables):
        return self.run(f"--json {line}", **variables).data

    def run(self, line, stdin="", **variables):
        """Run the command in a process of its own, with these environment variables added."""
        words = shlex.split(line)
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out:
            given.write(stdin.encode())
            given.seek(0)
            if sys.platform == "linux":
                code = self._fork(words, given, out, variables)
            else:
                command, env = ["passdown", *words], os.environ | variables
                code = subprocess.call(command, cwd=self.root, stdin=given, stdout=out, env=env)
            out.seek(0)
            return Reply(code, out.read().decode())

    def _fork(self, words, given, out, variables):
        """Run `python -m passdown` in a fork, which spares many starts of Python."""
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        code = 0
        try:
            os.chdir(self.root)
            os.environ.update(variables)
            os.dup2(given.fileno(), 0)
            os.dup2(out.fileno(), 1)
            sys.argv = ["passdown", *words]
            runpy.run_module("passdown", run_name="__main__")
        except SystemExit as end:
            code = end.code or 0
        except BaseException:
            traceback.print_exc()
            code = 70
        finally:
            sys.stdout.flush()
            os._exit(code)
