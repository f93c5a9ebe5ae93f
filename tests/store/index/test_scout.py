"""A command that sends a scout answers as one that lists the folders itself."""

import json
import os
import subprocess
import sys
import time

import pytest

from passdown.store.index import scout

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or (os.cpu_count() or 1) < 2, reason="no scout is sent here"
)
FACTS = "docs/operator/facts"
PROGRAM = """import os, sys, time
from passdown.store.index import scan, scout
scout._FRESH *= 60  # for a busy machine
scout.send()
[sent] = scout._sent
sent._answer(0, None)
{meanwhile}
listed, lister = [], scan.lister
scan.lister = lambda *task: listed.append(task[0]) or lister(*task)
from passdown import Memory
print(len(Memory.open().search("zebra")), any(folder.endswith("facts") for folder in listed))
"""


def fact(text):
    return f"---\ntype: fact\n---\n\n{text}\n"


@pytest.fixture
def large(repo, memory):
    for n in range(scout.SMALL + 1):
        repo.write(f"{FACTS}/{n}.md", fact(f"Horse {n}."))
    assert not memory.search("zebra")


def search(repo, meanwhile=""):
    """How many facts were found, and whether the process listed their folder itself."""
    program = PROGRAM.format(meanwhile=meanwhile)
    said = subprocess.check_output([sys.executable, "-c", program], cwd=repo.root / "docs")
    found, listed = said.split()
    return int(found), listed == b"True"


def test_the_scout_sees_every_hand_edit(repo, large):
    assert search(repo) == (0, False)
    repo.replace(f"{FACTS}/7.md", "Horse", "Zebra")
    repo.write(f"{FACTS}/inner/new.md", fact("A zebra."))
    assert search(repo) == (2, False)
    (repo.root / FACTS / "7.md").unlink()
    assert search(repo) == (1, False)


def test_a_write_after_the_scout_has_looked_is_not_missed(repo, large):
    write = f"open('operator/facts/late.md', 'w').write({fact('A zebra.')!r})"
    assert search(repo, write) == (1, True)


def test_an_old_listing_is_not_used(repo, large):
    edit = f"open('operator/facts/7.md', 'w').write({fact('Zebra 7.')!r})"
    assert search(repo, f"{edit}; sent.sent_at -= scout._FRESH") == (1, True)


def test_a_scout_that_dies_is_done_without(repo, large):
    repo.replace(f"{FACTS}/7.md", "Horse", "Zebra")
    assert search(repo, "sent._pipe.close(); sent._pipe = open(os.devnull, 'rb')")[0] == 1


@pytest.mark.parametrize("note", ["", "x", "\t\t\t\n", "../..\t*\tdeep\n", "a\0b\t*.md\t\n"])
def test_a_damaged_note_changes_no_answer(repo, large, note):
    repo.replace(f"{FACTS}/7.md", "Horse", "Zebra")
    repo.write(f".passdown/{scout.NOTE}", note)
    done = subprocess.run(["passdown", "search", "zebra"], cwd=repo.root, capture_output=True)
    assert (done.returncode, done.stderr, b"Zebra 7." in done.stdout) == (0, b"", True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can adopt a child's orphans")
@pytest.mark.parametrize("line", [["search", "zebra"], ["note", "Done."], ["--version"]])
def test_no_process_outlives_the_command(repo, large, line):
    program = """import ctypes, os, subprocess, sys
ctypes.CDLL(None).prctl(36, 1)
subprocess.run(sys.argv[1:], check=True)
os.wait()"""
    command = [sys.executable, "-c", program, "passdown", *line]
    assert b"ChildProcessError" in subprocess.run(command, cwd=repo.root, stderr=-1).stderr


def test_a_note_that_is_a_link_is_not_read(repo, large):
    (note := repo.root / ".passdown" / scout.NOTE).unlink()
    note.symlink_to("/dev/stdin")
    command = ["passdown", "search", "zebra"]
    reading, writing = os.pipe()
    os.write(writing, b"for the next command")
    os.close(writing)
    with open(reading, "rb") as stream:
        subprocess.run(command, cwd=repo.root, stdin=stream, check=True, capture_output=True)
        assert stream.read() == b"for the next command"


def test_an_edit_before_the_input_ends_is_seen(repo, memory, large):
    time.sleep(0.06)  # after which the index trusts the stamps
    assert not memory.search("zebra")
    command = ["passdown", "remember", "--file", "-", "--json"]
    with subprocess.Popen(command, cwd=repo.root, stdin=-1, stdout=-1) as process:
        process.stdin.write(b"\n" * 100_000)  # more than a pipe holds, so the command is reading
        process.stdin.flush()
        repo.replace(f"{FACTS}/7.md", "Horse", "Zebra")
        assert json.loads(process.communicate(b"Zebra 7.")[0])["data"]["duplicate"]


@pytest.mark.parametrize("closed", [">&-", "<&- >&- 2>&-"])
def test_a_command_works_with_closed_streams(repo, memory, large, closed):
    done = subprocess.run(f"passdown note Zebra {closed}", shell=True, cwd=repo.root, stderr=-1)
    assert (done.returncode, done.stderr, len(memory.search("zebra"))) == (0, b"", 1)
