import sqlite3
import time
from functools import partial

import pytest

from passdown.clients import hooks
from passdown.clients.events import Question
from passdown.store.index import index, scan
from passdown.store.operations.opening import open_context
from passdown.store.store import Store

QUEUE = "The export queue drops jobs that are older than an hour."


def settled(memory):
    """Let the files' stamps grow old enough to be trusted, and index them."""
    time.sleep(0.1)
    memory.list()


def test_a_fact_is_told_once_in_a_run_and_again_after_compaction(repo, memory, teller):
    id = memory.remember(QUEUE, scope=["jobs/"]).id
    repo.wait(days=3)
    told = teller().for_prompt("mend the export queue")
    assert "not orders" in told and f"- {QUEUE} [{id}, 3 days old]" in told
    assert teller().for_prompt("the export queue again") == teller().for_files(["jobs/a.py"]) == ""
    assert (
        teller("two").for_files(["jobs/a.py"]) == teller("one", "helper").for_error(QUEUE) == told
    )
    teller().forget()
    assert teller().for_prompt("mend the export queue") == told
    assert memory.explain_recall(id=id)[0].told == 4
    kept = (repo.root / ".git/passdown-seen.sqlite").read_bytes()
    assert b"export" not in kept and b"queue" not in kept


def test_prime_counts_as_telling(memory, teller):
    memory.remember(QUEUE, pin=True)
    teller().primed(memory.prime())
    assert teller().for_prompt("mend the export queue") == ""


def parts(told):
    """The items that were given whole, and those that were named."""
    whole, _, named = told.partition("These may apply")
    return whole.split("\n- ")[1:], named.split("\n- ")[1:]


def test_two_facts_are_whole_and_the_rest_are_named_once(repo, memory, teller):
    ids = []
    for word in ("Anvil", "Bellows", "Crucible", "Dies"):
        ids.append(memory.remember(f"{word} care\n\n{word} upkeep is weekly.", scope=["a.py"]).id)
        repo.wait(days=1)
    whole, named = parts(teller().for_files(["a.py"]))
    assert len(whole) == 2 and all("weekly" in item for item in whole)
    assert [item.strip() for item in named] == [
        f"Bellows care [{ids[1]}]",
        f"Anvil care [{ids[0]}]",
    ]
    assert teller().for_files(["a.py"]) == ""
    assert "Anvil upkeep is weekly." in teller().for_prompt("anvil care and upkeep")
    memory.show(ids[:2])
    seen = Store(open_context(repo.root)).seen
    assert seen.uses(ids[0]) == {"told": 1, "named": 1, "opened": 1}
    assert seen.uses(ids[3]) == {"told": 1, "named": 0, "opened": 0}


def test_a_correction_is_told_again_even_back_to_the_first_words(memory, teller):
    id = memory.remember(QUEUE).id
    for text in (QUEUE, QUEUE.replace("an hour", "a day"), QUEUE):
        memory.edit(id, text=text)
        assert text in teller().for_prompt("mend the export queue")
        assert teller().for_prompt("mend the export queue") == ""


def test_a_fact_that_never_fits_is_cut_once_and_does_not_count_as_told(memory, teller):
    id = memory.remember("Mind the ledger. " * 200, scope=["b.py"]).id
    cut = teller().for_files(["b.py"])
    assert 1000 < len(cut.encode()) <= 2000 and cut.endswith(f"passdown show {id}]")
    assert teller().for_files(["b.py"]) == "" and memory.explain_recall(id=id)[0].told == 0


def test_past_its_budget_a_run_gets_names(repo, memory, teller):
    repo.write("passdown.toml", "[recall]\nbudget = 500\n")
    for name in "abc":
        memory.remember(f"Rule {name}\n\n" + "é" * 200, scope=[f"{name}.py"])
    told = [parts(teller().for_files([f"{name}.py"])) for name in "abc"]
    assert [(len(whole), len(named)) for whole, named in told] == [(1, 0), (0, 1), (0, 1)]
    assert memory.check().passed and not memory.check().problems


def test_prime_gives_a_fact_whole_where_it_fits_and_else_a_hook_does(memory, teller):
    memory.remember(text := f"{QUEUE} " * 25 + "Never flush it.", pin=True)
    teller("roomy").primed(roomy := memory.prime())
    assert text in roomy.text and teller("roomy").for_prompt("the export queue") == ""
    teller("tight").primed(tight := memory.prime(budget=1000))
    assert QUEUE in tight.text and "flush" not in tight.text
    assert text in teller("tight").for_prompt("the export queue")


@pytest.mark.parametrize(
    ("text", "named", "other"),
    [
        ("Bump the date in deploy/chart.yaml.", "deploy/chart.yaml", "chart.yaml"),
        ("See ./tools/gen.py:12 first", "tools/gen.py", "tools/gen.pyi"),
        ("`lock.json` is sorted", "web/lock.json", "web/unlock.json"),
        ("The Dockerfile pins its base", "Dockerfile", "src/a.py"),
        ("Links break in `app/[id]/my page.tsx`", "app/[id]/my page.tsx", "app/x.tsx"),
        (r"Keep scripts\release in step", "scripts/release", "scripts/other"),
    ],
)
def test_a_fact_applies_to_the_files_that_it_names(repo, memory, teller, text, named, other):
    repo.write(named, "")
    repo.write(other, "")
    memory.remember(text)
    assert teller().for_files([other]) == "" and text in teller().for_files([named])


def test_a_name_that_several_files_share_means_only_the_one_at_the_root(repo, memory, teller):
    for path in ("index.ts", "a/index.ts", "a/util.ts", "b/util.ts"):
        repo.write(path, "")
    memory.remember("index.ts may not import util.ts.")
    assert teller().for_files(["a/index.ts", "a/util.ts"]) == ""
    assert "may not import" in teller().for_files(["index.ts"])


@pytest.mark.parametrize(
    ("path", "block", "anchor"),
    [
        ("a.go", "func step{n}() int {{\n\tx := 1\n\treturn x\n}}\n", "#step{n}"),
        ("a.py", "class Step{n}:\n    def run(self):\n        return 1\n\n", "#Step{n}.run"),
        ("a.yaml", "step{n}:\n  tries: 2\n  wait: 1\n\n", "#step{n}"),
        ("a.md", "# Step{n}\n\nWait 1 day.\n\n", "#Step{n}"),
    ],
)
def test_the_fact_that_watches_the_lines_comes_first(repo, memory, teller, path, block, anchor):
    repo.write(path, text := "".join(block.format(n=n) for n in range(4)))
    for n, word in enumerate(("Anvil", "Bellows", "Crucible", "Dies")):
        memory.remember(f"{word} care\n\nIt is weekly.", sources=[path + anchor.format(n=n)])
        repo.wait(days=1)
    read = parts(teller().for_files([path], {path: [range(7, 8)]}))[0][0]
    assert read.startswith("Bellows") and "weekly" in read
    repo.write(path, text.replace("1", "7", 1))
    edited = parts(teller().for_files([path], {path: [range(2, 4)]}))[0][0]
    assert edited.startswith("Anvil") and "weekly" in edited and "stale" in edited


def test_a_subagent_gets_hazards_and_pinned_facts(memory, teller):
    memory.handoff(state="Half done.")
    assert teller(subagent="a").for_subagent() == ""
    memory.handoff(hazards=["Never log tokens."])
    memory.remember(QUEUE, pin=True)
    memory.remember("Unpinned.")
    told = teller(subagent="a").for_subagent()
    assert "Never log tokens." in told and QUEUE in told
    assert "Half done" not in told and "Unpinned" not in told
    assert teller(subagent="a").for_prompt(QUEUE) == ""


def test_a_hook_sees_words_that_were_added_by_hand(repo, memory, teller):
    path = memory.remember(QUEUE).path
    settled(memory)
    repo.replace(path, "an hour.", "an hour. Thumbnails are cached in Redis.")
    assert "Redis" in teller().for_prompt("thumbnails cached")


def test_in_a_large_store_a_hook_lists_no_folder_until_one_changes(memory, teller, monkeypatch):
    monkeypatch.setattr(index, "_MOST_LOOKED_AT", 0)
    memory.remember(QUEUE)
    settled(memory)
    with monkeypatch.context() as patch:
        patch.setattr(scan, "lister", lambda *_: 1 / 0)
        assert QUEUE in teller().for_prompt("the export queue")
    memory.remember("Thumbnails are cached in Redis.")
    assert "Redis" in teller().for_prompt("thumbnails cached")


def test_a_fact_that_was_edited_in_place_is_told_as_it_is_now(repo, memory, teller, monkeypatch):
    monkeypatch.setattr(index, "_MOST_LOOKED_AT", 0)
    path = memory.remember(QUEUE).path
    settled(memory)
    repo.replace(path, "an hour", "a minute")
    assert "a minute" in teller().for_prompt("the export queue")
    settled(memory)
    repo.replace(path, 'type: "fact"', 'type: "fact"\nstatus: deprecated')
    assert teller("two").for_prompt("the export queue") == ""


def test_a_busy_index_is_used_as_it_stands(repo, memory, teller):
    memory.remember(QUEUE)
    settled(memory)
    memory.remember("Thumbnails are cached in Redis.")
    other = sqlite3.connect(repo.root / ".passdown/index.db")
    other.execute("BEGIN IMMEDIATE")
    assert QUEUE in teller().for_prompt("the export queue")
    other.close()


@pytest.mark.slow
def test_hooks_build_a_large_index_in_steps(repo, teller):
    for n in range(700):
        repo.write(f"docs/operator/facts/f{n:03}.md", f"---\ntype: fact\n---\nKey zx{n}q is odd.\n")
    time.sleep(0.1)  # a file written within a clock tick of one scan is read again by the next
    assert teller().for_prompt("zx0q") == ""
    assert "zx0q" in teller().for_prompt("zx0q")


@pytest.mark.slow
def test_a_hook_parses_only_so_much_and_the_next_goes_on(repo, memory, teller):
    for name in "ab":
        repo.write(f"{name}.py", "def hold():\n    return 1\n" + "# filler\n" * 7000)
        memory.remember(f"The kiln {name} cools in hold.", sources=[f"{name}.py#hold"])
        repo.replace(f"{name}.py", "return 1", "return 2")
    first, second = (teller(run).for_files(["a.py", "b.py"]) for run in ("one", "two"))
    assert (first.count("unchecked"), first.count("stale")) == (1, 1)
    assert (second.count("unchecked"), second.count("stale")) == (0, 2)


def test_a_source_too_large_for_any_hook_waits_for_a_command(repo, memory, teller):
    repo.write("a.json", '{"tries": 1, "pad": "%s"}' % ("x" * 200_000))
    id = memory.remember("The kiln has few tries.", sources=["a.json#tries"]).id
    repo.replace("a.json", '"tries": 1', '"tries": 2')
    assert "unchecked" in teller().for_files(["a.json"])
    assert "stale" in memory.show(id).labels and "stale" in teller("two").for_files(["a.json"])


@pytest.mark.parametrize("moment", ["start", "subagent"])
def test_hazards_and_pins_fill_what_the_client_takes(repo, memory, moment):
    hazards = [f"Never open vent {n} while the kiln is above its soak heat." for n in range(170)]
    memory.handoff(state="Begun. " * 900, hazards=hazards)
    for n in range(45):
        repo.write(
            f"docs/operator/facts/p{n}.md", f"---\ntype: fact\npinned: true\n---\nPin {n}.\n"
        )

    def told(client):
        event, opener = {"session_id": client}, partial(open_context, repo.root)
        if moment == "start":
            reply = hooks.start(client, event, opener, {})
        else:
            reply = hooks.recall(client, moment, event, Question(subagent=True), opener)
        return reply["hookSpecificOutput"]["additionalContext"]

    roomy, tight = told("gemini"), told("claude")
    assert roomy.count("Never open vent") == 170 and roomy.count("- Pin ") == 45
    assert 9_800 < len(tight.encode()) <= 10_000 and "Left out" in tight


@pytest.mark.slow
def test_a_hook_reads_fewer_files_where_they_are_long(repo, teller):
    for name in "abc":
        text = f"---\ntype: fact\nscope: {name}.py\n---\n" + "Long. " * 70_000
        repo.write(f"docs/operator/facts/{name}.md", text)
    time.sleep(0.1)
    assert [bool(teller().for_files(["a.py"])) for _ in range(2)] == [False, True]
