"""How long `suggest --transcripts` takes on generated runs, and how much memory it needs.

python benchmarks/transcripts.py [--megabytes 500]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CALLS_IN_A_RUN = 200
LINE = "    total = sum(line.price * line.count for line in cart)  # in cents\n"


def call(chance):
    """Half of the calls read a file. Of the commands, about one in ten fails."""
    part, roll = f"part{chance.randrange(2000)}", chance.random()
    if roll < 0.5:
        return "Read", {"file_path": f"src/{part}.py"}, LINE * chance.randrange(160), False
    if roll < 0.55:
        said = f"Exit code 1\n{LINE * 40}E   AssertionError: {part}\n1 failed in 2s"
        return "Bash", {"command": f"pytest -q tests/test_{part}.py"}, said, True
    if roll < 0.552:
        return "Bash", {"command": "npm run serve"}, 'Exit code 1\nMissing script: "serve"', True
    command = f"git diff --stat && grep -rn {part} src/{part}.py 2>&1 | head -40"
    return "Bash", {"command": command}, LINE * chance.randrange(40), False


def records(run, folder, chance):
    for n in range(CALLS_IN_A_RUN):
        (tool, given, said, is_error), id = call(chance), f"toolu_{run}_{n}"
        common = {"sessionId": str(run), "cwd": folder, "timestamp": "2026-01-02T03:04:05Z"}
        use = {"type": "tool_use", "id": id, "name": tool, "input": given}
        result = {"type": "tool_result", "tool_use_id": id, "content": said, "is_error": is_error}
        yield {"type": "assistant", "message": {"content": [use]}, **common}
        yield {"type": "user", "message": {"content": [result]}, "toolUseResult": said, **common}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    wanted, chance = parser.parse_args().megabytes * 10**6, random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        size = runs = 0
        while size < wanted:
            text = "".join(json.dumps(each) + "\n" for each in records(runs, folder, chance))
            size += Path(folder, f"{runs}.jsonl").write_text(text, encoding="utf-8")
            runs += 1
        command = [sys.executable, "-m", "passdown", "suggest", "--transcripts", folder, "--json"]
        began, env = time.monotonic(), os.environ | {"PASSDOWN_HOME": f"{folder}/home"}
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
            [lesson] = json.load(process.stdout)["data"]["suggestions"]
            used = os.wait4(process.pid, 0)[2]
    print(f"{size / 1e6:.0f} MB, {runs} runs, {runs * CALLS_IN_A_RUN:,} calls: {lesson['text']}")
    print(f"{time.monotonic() - began:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of processor")
    print(f"{used.ru_maxrss / 1024:.0f} MB of memory")


if __name__ == "__main__":
    main()
