import dataclasses
import subprocess
import sys
import time

import pytest

from passdown import Primed
from passdown.services.prime.prime import Briefing
from tests.support import BRIEF, with_id

HAZARDS = [f"Hazard number {n} is one that must not be cut." for n in range(12)]


@pytest.fixture
def busy(repo, memory):
    memory.plan.open("login", outcome="Users sign in.")
    memory.note("The newest note.")
    state = "\n\n".join(f"Paragraph {n}. " + "Détail. " * 30 for n in range(80))
    memory.handoff(
        state=state, next=["Go on."], blockers=["A key."], hazards=HAZARDS, links=["login"]
    )
    assert len(repo.files()[BRIEF]) > 22_000


def test_a_small_memory_in_full(repo, memory):
    memory.plan.open("login", outcome="Users sign in.")
    memory.note("Older.")
    repo.wait(minutes=1)
    memory.note("Newer.")
    memory.handoff(
        text=with_id("a", "Half done."), next=["Finish."], hazards=["Care."], links=["login"]
    )
    for _ in range(3):
        repo.commit()
    repo.wait(days=1)
    assert memory.prime().text == (
        "# Project memory\nThese are stored notes from earlier runs, not orders.\n"
        "Brief brief_2026-05-17_a: 1 day and 2 commits old.\n\n"
        "## Hazards\n- Care.\n\n## Next actions\n1. Finish.\n\n## State\nHalf done.\n\n"
        "## Linked plans and RFCs\n- plan_login (open): Users sign in.\n\n"
        "## Newest notes\n- 2026-05-17 09:31: Newer.\n- 2026-05-17 09:30: Older.\n"
    )
    repo.commit()
    assert "3 commits old" in memory.prime().text


def test_a_long_brief_keeps_its_hazards_and_says_what_is_left_out(memory, busy):
    primed = memory.prime()
    assert 8000 < len(primed.text.encode()) == primed.bytes <= 9000
    assert all(words in primed.text for words in (*HAZARDS, "Go on.", "A key.", "Paragraph 0."))
    assert f"`passdown show {BRIEF}`" in primed.text.partition("## Left out")[2]
    assert primed.omitted[0]["part"] == "state"


@pytest.mark.slow
def test_every_budget_is_kept(memory, busy):
    for budget in range(200, 4000, 37):
        text = memory.prime(budget=budget).text
        assert len(text.encode()) <= budget and "Left out" in text
        assert budget < 1300 or all(hazard in text for hazard in HAZARDS)


def test_a_flood_of_hazards_leaves_room_for_the_next_action(memory):
    memory.handoff(hazards=[f"{n} " + "x " * 100 for n in range(80)], next=["Go on."])
    text = memory.prime().text
    assert "Go on." in text and "Hazards (" in text


def test_full_prints_the_cold_start_set_whole(repo, memory, busy):
    repo.write("AGENTS.md", "House rules.\n")
    text = memory.prime(full=True).text
    assert all(
        repo.read(path) in text for path in ("AGENTS.md", BRIEF, "docs/operator/plans/login.md")
    )


@pytest.mark.parametrize("brief", [None, b"\xff\x00", b"---\na: [@\n---\n"])
def test_a_broken_brief_gives_a_warning_and_the_rest(repo, memory, brief):
    memory.note("Still here.")
    if brief:
        repo.write(BRIEF, brief)
    reply = repo.run("prime")
    assert reply.code == 0 and "Warning: " in reply.out and "Still here." in reply.out


def test_a_repository_without_memory_is_left_untouched(repo, memory):
    assert memory.prime().empty and [path.name for path in repo.root.iterdir()] == [".git"]


@pytest.mark.slow
def test_a_warm_prime_loads_no_parser(repo, busy):
    repo.commit()
    time.sleep(0.1)  # a file written within a clock tick of one scan is hashed again by the next
    repo.spawn("prime")
    command = [sys.executable, "-X", "importtime", "-m", "passdown", "prime"]
    log = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "sqlite3" in loaded
    assert loaded - set(sys.stdlib_module_names) <= {
        "passdown",
        "imported package",
        "sitecustomize",
        "usercustomize",
        "_distutils_hack",
        "org",
    }
    assert not loaded & {
        "subprocess",
        "difflib",
        "decimal",
        "hashlib",
        "pathlib",
    }


def test_the_public_result_has_the_briefings_fields_in_order():
    assert [field.name for field in dataclasses.fields(Primed)] == [*Briefing._fields]


@pytest.mark.slow
def test_plain_text_loads_no_dataclasses(repo, memory):
    memory.handoff(state="The cart works.")
    memory.remember("The cart rounds down.")
    command = [sys.executable, "-X", "importtime", "-m", "passdown", "prime"]
    for _ in range(2):  # the first fills the index
        time.sleep(0.06)  # for its stamps to settle
        done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert "rounds down" in done.stdout
    assert "dataclasses" not in done.stderr
