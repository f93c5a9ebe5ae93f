"""Time a whole `prime` process beside `python -c pass`. Usage: python benchmarks/startup.py"""

import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time

from passdown import Memory

with tempfile.TemporaryDirectory() as root:
    subprocess.run(["git", "init", "-q", root], check=True)
    memory = Memory.open(root)
    memory.plan.open("login", outcome="Users can sign in.")
    memory.note("Started on the form.")
    memory.handoff(state="Half done.", next=["Finish."], hazards=["Care."], commit=True)
    commands = {
        "python": [sys.executable, "-c", "pass"],
        "prime": [f"{sysconfig.get_path('scripts')}/passdown", "prime"],
    }
    seconds = {name: [] for name in commands}
    for _ in range(31):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, cwd=root, check=True, capture_output=True)
            seconds[name].append(time.perf_counter() - start)
    python, prime = map(statistics.median, seconds.values())
    print(f"python {python * 1000:.0f} ms, prime {prime * 1000:.0f} ms: {prime / python:.1f} times")
