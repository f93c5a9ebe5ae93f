"""Install Passdown and its peers, and time them in one run on the same notes.

    python benchmarks/compare.py [--sizes 1000 10000] [--tools passdown mulch] [--installed]

It needs Linux, git, and Node 22 with npm. Each tool runs in a scratch HOME with an empty
environment, and without a network where `unshare` is allowed. Each figure is a median, after one
call to warm up. A bare Python start is timed before every call, so that ratios hold on a busy
machine.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path
from statistics import median

from notes import RARE, WORDS
from tools import TOOLS

ROOT = Path(__file__).resolve().parents[1]
VENV, PEERS, BASIC = (ROOT / ".tools" / name for name in ("bench", "peers", "basic-memory"))
NPM = [
    "@os-eco/mulch-cli@0.10.7",
    "bun",
    "backlog.md@1.52.0",
    "@modelcontextprotocol/server-memory@2026.8.31",
]
LARGEST_FOR_PEERS = 10_000
MOST_CALLS, FEWEST_CALLS, SECONDS_A_FIGURE = 41, 3, 4
numbers = itertools.count()


def install(names):
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    subprocess.run([VENV / "bin/pip", "install", "--quiet", ROOT], check=True)
    if {"mulch", "backlog", "server-memory"} & set(names):
        subprocess.run(
            ["npm", "install", "--silent", "--no-audit", "--prefix", PEERS, *NPM], check=True
        )
    if "basic-memory" in names:
        subprocess.run(["python3.12", "-m", "venv", BASIC], check=True)
        subprocess.run(
            [BASIC / "bin/pip", "install", "--quiet", "basic-memory==0.24.1"], check=True
        )
        subprocess.run(
            [BASIC / "bin/pip", "uninstall", "--quiet", "--yes", "sqlite-vec"], check=True
        )


def fresh(template):
    start = 4 * next(numbers) + 500
    return json.loads(json.dumps(template).replace("{new}", " ".join(WORDS[start : start + 4])))


class Bench:
    def __init__(self, scratch):
        self.folder, home = Path(scratch, "repo"), Path(scratch, "home")
        self.folder.mkdir()
        home.mkdir()
        (home / ".gitconfig").write_text(
            "[user]\nname = B\nemail = b@example.com\n[gc]\nauto = 0\n"
        )
        node = os.path.dirname(shutil.which("node") or "")
        folders = [
            VENV / "bin",
            PEERS / "node_modules/.bin",
            BASIC / "bin",
            node,
            "/usr/bin",
            "/bin",
        ]
        self.env = {
            "HOME": str(home),
            "PATH": ":".join(map(str, folders)),
            "DO_NOT_TRACK": "1",
            "BASIC_MEMORY_HOME": str(self.folder / "notes"),
            "BASIC_MEMORY_CONFIG_DIR": str(home / "basic-memory"),
        }

    def run(self, *command, stdin=subprocess.DEVNULL):
        """Seconds, peak megabytes and output of a whole process."""
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.env,
                stdin=stdin,
                stdout=output,
                stderr=output,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            output.seek(0)
            said = output.read(200_000).decode(errors="replace")
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{said[-2000:]}")
        return seconds, usage.ru_maxrss / 1024, said

    def figure(self, job, call, cold=False):
        """Median seconds, their multiple of a bare Python start, and peak megabytes."""
        if not cold:
            call()
        bare, results, end = [], [], time.monotonic() + SECONDS_A_FIGURE
        while len(results) < FEWEST_CALLS or (len(results) < MOST_CALLS and time.monotonic() < end):
            bare.append(self.run("python", "-c", "pass")[0])
            results.append(call())
        if job.endswith("search") and RARE not in results[-1][2]:
            raise SystemExit(f"{job} did not find {RARE}:\n{results[-1][2][:500]}")
        seconds = median(result[0] for result in results)
        return job, seconds, seconds / median(bare), max(result[1] for result in results)

    def measure(self, tool, count):
        self.run("git", "init", "--quiet")
        tool.fill(self.folder, count, self.run)
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "-m", "Notes")
        os.sync()
        if tool.index:
            build = partial(self.first_index, tool)
            # Another tool's index is not ours to delete, so its one build stands for all three.
            yield self.figure(
                "first index", build if tool.shares_index else cache(build), cold=True
            )
        if tool.shares_index:
            yield self.figure("first read, new worktree", lambda: self.in_worktree(tool), cold=True)
        for job, hook in tool.hooks.items():
            yield self.figure(job, lambda hook=hook: self.hook(*hook))
        for job, command in tool.commands.items():
            yield self.figure(job, lambda command=command: self.run(*fresh(command)))
        for job in tool.after_write:
            yield self.figure(f"{job}, after a write", lambda job=job: self.after_write(tool, job))
        if tool.server:
            yield from self.measure_server(tool)
        if tool.team_hooks:
            with tool.teams(self.folder, self.run):
                self.run(*tool.index)  # new settings rebuild the project's index
                for job, hook in tool.team_hooks.items():
                    yield self.figure(job, lambda hook=hook: self.hook(*hook))
        if tool.guarded_hooks:
            tool.guard(self.run)
        for job, hook in tool.guarded_hooks.items():
            yield self.figure(job, lambda hook=hook: self.hook(*hook))

    def first_index(self, tool):
        shutil.rmtree(self.folder / ".passdown", ignore_errors=True)
        os.sync()
        return self.run(*tool.index)

    def after_write(self, tool, job):
        self.run(*fresh(tool.commands["write"]))
        return self.run(*tool.commands[job])

    def hook(self, command, event, speaks):
        """One call in a new session, since a session is told each fact once."""
        with tempfile.TemporaryFile("w+") as stdin:
            json.dump(event | {"session_id": str(next(numbers)), "cwd": str(self.folder)}, stdin)
            stdin.seek(0)
            result = self.run(*command, stdin=stdin)
        if bool(result[2]) != speaks:
            raise SystemExit(f"{command} said {result[2]!r}")
        return result

    def in_worktree(self, tool):
        """The first read in a new worktree, which has one note less than the indexed one."""
        other = self.folder.with_name("worktree")
        self.run("git", "worktree", "add", "--quiet", other)
        max(other.rglob("*.md")).unlink()
        os.sync()
        result = self.run(tool.index[0], "-C", other, *tool.index[1:])
        self.run("git", "worktree", "remove", "--force", other)
        return result

    def measure_server(self, tool):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            tool.server, cwd=self.folder, env=self.env, text=True, bufsize=1, **pipes
        ) as server:
            client = {"name": "bench", "version": "1"}
            ask(
                server,
                "initialize",
                protocolVersion="2025-11-25",
                capabilities={},
                clientInfo=client,
            )
            server.stdin.write('{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
            for job, (name, arguments) in tool.calls.items():
                yield self.figure(
                    job,
                    lambda n=name, a=arguments: ask(
                        server, "tools/call", name=n, arguments=fresh(a)
                    ),
                )


def ask(server, method, **params):
    """One request over the pipes, from a client too small to show in the figure."""
    request = {"jsonrpc": "2.0", "id": next(numbers), "method": method, "params": params}
    start = time.perf_counter()
    server.stdin.write(json.dumps(request) + "\n")
    while (reply := json.loads(server.stdout.readline())).get("id") != request[
        "id"
    ] or "method" in reply:
        pass
    seconds = time.perf_counter() - start
    if "error" in reply or reply["result"].get("isError"):
        raise SystemExit(f"{params} failed: {reply}")
    return seconds, peak_megabytes(server.pid), json.dumps(reply)


def peak_megabytes(pid):
    """Of the process or its largest child, since some servers start through a wrapper."""
    status = Path(f"/proc/{pid}/status").read_text()
    children = subprocess.run(
        ["pgrep", "-P", str(pid)], capture_output=True, text=True
    ).stdout.split()
    return max(
        [int(status.partition("VmHWM:")[2].split()[0]) / 1024, *map(peak_megabytes, children)]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS)[:-1])
    parser.add_argument("--installed", action="store_true", help="install nothing")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not arguments.installed:
        install(arguments.tools)
    isolate = ["unshare", "--net", "--map-root-user"]
    if (
        not arguments.isolated
        and shutil.which("unshare")
        and not subprocess.call([*isolate, "true"])
    ):
        os.execvp("unshare", [*isolate, sys.executable, *sys.argv, "--installed", "--isolated"])
    print("| Notes | Tool | Job | ms | Python starts | Peak MB |\n|---:|---|---|---:|---:|---:|")
    for count, name in itertools.product(arguments.sizes, arguments.tools):
        if count <= LARGEST_FOR_PEERS or name.startswith("passdown"):
            with tempfile.TemporaryDirectory() as scratch:
                for job, seconds, ratio, peak in Bench(scratch).measure(TOOLS[name], count):
                    figures = f"{seconds * 1000:,.0f} | {ratio:,.1f} | {peak:.0f}"
                    print(f"| {count:,} | {name} | {job} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
