"""Time the served pages on a large memory, as it stands and straight after a write.

    python benchmarks/view.py [--facts 10000]

It needs Linux.
One fact in ten cites one of 200 files, of which five have changed. Twenty facts wait for approval.
"""

import argparse
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

from notes import RARE, SENTENCE, WORDS, notes, text
from tools import NOW, with_header, write

from passdown import Memory

ROUNDS, FILES = 3, 200
PAGES = {
    "Now": "index.html",
    "Review": "review.html",
    "Facts": "facts.html",
    "Facts, filtered": "facts.html?state=stale&tag=t0",
    "a fact": "records/note-10.html",
    "search": f"search.html?q={RARE}",
    "search, 5 words": f"search.html?q={quote(SENTENCE)}",
    "search with a filter": f"facts.html?q={WORDS[300]}&state=live",
    "what an agent is told": f"recall.html?q={quote(SENTENCE)}",
    "History": "writes.html",
    "Plans": "plans.html",
    "Usage": "usage.html",
    "the findings of `tidy`": "tidy.html",
}
opener = build_opener(ProxyHandler({}))


def fill(root, count):
    def git(*arguments):
        subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True)

    code = [f"LIMIT = {number}\n" for number in range(FILES)]
    for number, source in enumerate(code):
        write(root / f"src/m{number}.py", source)
    for number, title, body in notes(count):
        fields = {"type": "note", "title": title, "tags": [f"t{number % 30}"]}
        if number % 10 == 0:
            path = f"src/m{(file := number // 10 % FILES)}.py"
            stamp = hashlib.sha256(code[file].encode()).hexdigest()
            fields["sources"] = [{"resource": f"../../../{path}", "path": path, "sha256": stamp}]
        elif number % (count // 20) == 1:
            fields |= {"status": "draft", "pending": {"action": "add"}}
        page = with_header(fields | {"generated": {"at": NOW}}, body)
        write(root / f"docs/operator/facts/note-{number}.md", page)
    git("init")
    Memory.open(root).handoff(state=text(random.Random(3)), next=[SENTENCE], hazards=["Care."])
    git("add", ".")
    git("-c", "user.name=B", "-c", "user.email=b@example.com", "commit", "-m", "Start")
    for number in range(5):
        write(root / f"src/m{number}.py", "LIMIT = None\n")


def get(url):
    with opener.open(url) as reply:
        return reply.read().decode()


def timed(url, server):
    """The milliseconds that one page takes: by the clock, and of the server's processor time."""

    def now():
        ticks = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return time.perf_counter(), sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    start, _, end = now(), get(url), now()
    return [1000 * (after - before) for before, after in zip(start, end, strict=True)]


def measure(url, server, memory):
    print("| Page | Unchanged | First after a write | Slowest |\n|---|---:|---:|---:|")
    for name, path in PAGES.items():
        same, after = [timed(url + path, server) for _ in range(ROUNDS)], []
        for number in range(ROUNDS):
            memory.remember(f"{name} {number}: {text(random.Random(f'{name}{number}'), 2)}")
            after.append(timed(url + path, server))
        columns = (median, same), (median, after), (max, same + after)
        cells = ["{:.0f} ({:.0f})".format(*map(f, zip(*of, strict=True))) for f, of in columns]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(f"The load average is {os.getloadavg()[0]:.1f}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, default=10_000)
    count = parser.parse_args().facts
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"HOME": scratch, "XDG_DATA_HOME": scratch, "XDG_CACHE_HOME": scratch}
        os.environ["PASSDOWN_AUTHOR"] = "human:bench"
        fill(root := Path(scratch, "repo"), count)
        command = [sys.executable, "-m", "passdown", "view", "--edit", "--json", "--port", "0"]
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as server:
            try:
                url = json.loads(server.stdout.readline())["data"]["url"]
                print(f"Ready after {time.perf_counter() - start:.0f} s.", flush=True)
                measure(url, server, Memory.open(root))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
