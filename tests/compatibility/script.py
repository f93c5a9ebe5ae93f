"""One user's long script. `python -m tests.compatibility.script FILE` saves what it saw."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import anyio

from passdown import Memory
from tests.compatibility import command_script, interface, library_script, server_script, tour
from tests.compatibility.user import User, preload


def observe(scratch):
    """Run the script, and return each part's steps and the lines of the interface."""
    parts = {}

    def keep(part, steps):
        for step, seen in steps:
            while step in parts.setdefault(part, {}):
                step += " again"
            parts[part][step] = seen

    preload()
    for part in (
        command_script.settings,
        command_script.default_limits,
        command_script.hooks,
        library_script.library,
    ):
        keep(part.__name__, part(User(scratch / part.__name__)))
    user = User(scratch / "tour")
    toured = list(tour.take(user))
    keep("command", toured)
    for part in (
        command_script.failures,
        command_script.problem_codes,
        command_script.environment,
        server_script.web,
    ):
        keep(part.__name__, part(user))
    error = parts["failures"]["show input/gone.md"]["error"]
    helps = dict(interface.help_pages(user))
    lines = interface.of_library_and_command(user, helps, toured, error)
    unlike = interface.defaults_unlike_the_librarys(helps, Memory.open(user.root))
    keep("default_limits", [("flags whose default is not the library's", ", ".join(unlike))])
    # Last, since the client starts threads, and commands are forked.
    steps, served = anyio.run(server_script.mcp, user)
    keep("mcp", steps)
    return {"parts": parts, "interface": sorted(lines | served)}


def run(module, env=None):
    """Run a module of this folder in a new process, and return the JSON that it saved."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, "seen.json")
        command = [sys.executable, "-m", f"tests.compatibility.{module}", file]
        root = Path(__file__).parents[2]
        done = subprocess.run(command, cwd=root, env=env, capture_output=True, timeout=600)
        assert done.returncode == 0, done.stderr.decode()[-4000:]
        return json.loads(file.read_text("utf-8"))


if __name__ == "__main__":
    saved = Path(sys.argv[1])
    saved.write_text(json.dumps(observe(saved.parent)), "utf-8")
