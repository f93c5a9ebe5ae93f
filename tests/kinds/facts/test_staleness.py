import json
import random
import re

import pytest

from passdown.kinds.facts.anchors.languages import LANGUAGES

PAY = "LIMIT = 30\n\ndef retry_delay(tries):\n    log('waiting now')\n    return tries * LIMIT\n"
C = "int limit = @;\nint spare = #;\nint wait_for(void) { return limit; }\n"
SCRIPT = "const limit = @, spare = #\nfunction wait_for() { return limit }\n"
CLASS = "class A { int limit = @; int spare = #; int wait_for() { return limit; } }\n"
PYTHON = "limit = @\nspare = #\ndef wait_for():\n    return limit\n"


def notebook(code, output=""):
    cell = {"cell_type": "code", "source": code.splitlines(True), "outputs": [{"text": output}]}
    return json.dumps({"cells": [cell], "metadata": {}}, indent=1)


# The value stands at each `@` and `#`, outside what the fact names.
FILES = {
    "a.py": PYTHON, "a.js": SCRIPT, "a.ts": SCRIPT, "a.tsx": SCRIPT, "a.c": C, "a.cpp": C,
    "a.java": CLASS, "a.cs": CLASS, "a.ipynb": notebook(PYTHON),
    "a.go": "package a\nvar limit = @\nvar spare = #\nfunc wait_for() any { return limit }\n",
    "a.rs": "const LIMIT: T = @;\nconst SPARE: T = #;\nfn wait_for() -> T { LIMIT }\n",
    "a.rb": "LIMIT = @\nSPARE = #\ndef wait_for\n  LIMIT\nend\n",
    "a.json": '{"wait_for": true, "limit": [@], "a.b": #}',
    "a.jsonl": '{"wait_for": true}\n{"limit": @, "spare": #}\n',
    "a.yaml": "wait_for: true\nlimit: @\nspare: #\n",
    "a.toml": "wait_for = true\nlimit = @\nspare = #\n",
    "a.md": "Call wait_for.\n\nThe limit is @.\n\n- A spare has #\n",
    "a.sh": "limit=@\nspare=#\nwait_for() {\nsleep $limit\n}\n",
    "a.vue": f"<script>\n{SCRIPT}</script>\n",
}  # fmt: skip


def verdict(memory, fact):
    labels = memory.show(fact.id).labels
    return next((word for word in ("likely wrong", "stale") if word in labels), "fresh")


def test_each_language_has_a_file_here():
    assert all(any(f"a{s}" in FILES for s in each.suffixes.split()) for each in LANGUAGES)


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES)
def test_a_quoted_value_that_changes_is_never_fresh(repo, memory, path):
    chance = random.Random(path)
    number, other = chance.sample(range(13, 9000), 2)
    quote = '\\"' if path.endswith("ipynb") else '"'
    for said, old, new in [
        (f"{number}{chance.choice(['', 's', ' ms'])}", str(number), str(other)),
        (f"{number}.5", f"{number}.5", f"{number}.55"),
        (f'"zone {number}b"', f"{quote}zone {number}b{quote}", f"{quote}area {number}b{quote}"),
    ]:
        repo.write(path, re.sub("[@#]", lambda _, old=old: old, FILES[path]))
        fact = memory.remember(f"wait_for gives {said}.", sources=[path])
        repo.write(path, FILES[path].replace("@", new).replace("#", old))
        assert verdict(memory, fact) == "stale"
        repo.write(path, FILES[path].replace("@", new).replace("#", new))
        assert verdict(memory, fact) == "likely wrong"


@pytest.fixture
def fact(repo, memory):
    repo.write("pay.py", PAY)
    kept = memory.remember('retry_delay logs "waiting now" and waits 30 s.', sources=["pay.py"])
    repo.commit()
    return kept


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("LIMIT = 30", "CAP = 30\nLIMIT = 30", "fresh"),
        ("'waiting now'", '"waiting now"', "fresh"),
        ("tries * LIMIT", "LIMIT * tries", "stale"),
        ("def retry_delay(tries):", "def retry_delay(tries:", "stale"),
        ("30", "60  # was 30", "likely wrong"),
        ("waiting now", "sleeping", "likely wrong"),
        ("def retry_delay", "print(retry_delay)\ndef pause", "likely wrong"),
    ],
)
def test_a_fact_is_likely_wrong_only_when_what_it_says_is_gone(repo, fact, old, new, expected):
    repo.replace("pay.py", old, new)
    assert verdict(repo.memory, fact) == expected


def test_a_stamp_without_quotes_still_tells_a_lost_definition(repo, memory, fact):
    repo.write(fact.path, re.sub(r', "quotes": \[.*?\]', "", repo.read(fact.path)))
    assert "quotes" not in repo.read(fact.path)
    repo.replace("pay.py", "retry_delay", "pause")
    assert verdict(memory, fact) == "likely wrong"


def test_a_value_that_another_source_has_or_the_text_has_dropped_is_no_disproof(repo, memory, fact):
    repo.write("limits.py", "A = 1\n")
    both = memory.remember("The cap of retry_delay is 30.", sources=["pay.py", "limits.py"])
    repo.write("limits.py", "LIMIT = 30\n")
    repo.replace("pay.py", "LIMIT = 30", "from limits import LIMIT")
    assert (verdict(memory, both), verdict(memory, fact)) == ("stale", "likely wrong")
    repo.replace(fact.path, "waits 30 s", "waits a while")
    assert verdict(memory, fact) == "stale"


def test_only_the_revert_of_an_earlier_commit_is_a_disproof(repo, memory, fact):
    repo.replace("pay.py", "tries * LIMIT", "LIMIT**tries")
    repo.commit("Back off faster")
    later = memory.remember("retry_delay grows fast.", sources=["pay.py"])
    repo.commit()
    repo.git("revert", "--no-edit", "HEAD^")
    assert re.search(r"likely wrong.* was reverted by \w{7}", repo.run("show", later.id).out)
    repo.replace("pay.py", "(tries)", "(tries, cap)")
    repo.commit("Take a cap")
    assert (verdict(memory, later), verdict(memory, fact)) == ("likely wrong", "stale")


def test_the_likely_wrong_come_first_and_the_others_are_only_counted(repo, memory, fact):
    repo.wait(days=1)
    touched = memory.remember("retry_delay is linear.", sources=["pay.py"])
    repo.commit()
    repo.write("pay.py", PAY.replace("30", "60").replace("tries", "n"))
    assert [each.id for each in memory.list(stale=True).records] == [fact.id, touched.id]
    assert [each.id for each in memory.review(since="HEAD").stale] == [fact.id, touched.id]
    status = repo.run("status").out
    assert fact.id in status and touched.id not in status and "may still hold: 1 fact" in status
    told = memory.prime(files=["pay.py"]).text
    assert told.index(touched.id) < told.index(fact.id) and "no longer has 30" in told
    assert "changed in" not in told
    shown = repo.run("show", fact.id).out
    assert shown.index("no longer has 30") < shown.index("-LIMIT = 30") < shown.index("sources:")
    (finding,) = memory.tidy().findings
    assert (finding.code, finding.ids) == ("likely-wrong", [fact.id])
    assert re.findall(r"passdown (\w+)", repo.run("tidy").out)[:3] == [
        "remember",
        "forget",
        "verify",
    ]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("HISTORY.rst", "Add each change to the changelog.", "fresh"),
        ("NEWS", "Every fix gets a line in the news file.", "fresh"),
        ("routes.py", "New pages must be listed in ROUTES, in routes.py.", "fresh"),
        ("routes.py", "All routes are public.", "stale"),
    ],
)
def test_a_rule_is_not_made_stale_by_being_obeyed(repo, memory, path, text, expected):
    repo.write(path, "ROUTES = [\n  'a',\n]\n")
    rule = memory.remember(text, sources=[path])
    repo.replace(path, "'a',", "'a',\n  'b',")
    assert verdict(memory, rule) == expected
    (repo.root / path).unlink()
    assert verdict(memory, rule) == "likely wrong"


@pytest.mark.parametrize("source", ["fit.ipynb", "fit.ipynb#retry_delay"])
def test_in_a_notebook_the_code_counts_and_the_outputs_do_not(repo, memory, source):
    repo.write("fit.ipynb", notebook(f"%time\n{PAY}", "retry_delay 1"))
    fact = memory.remember("It is linear.", sources=[source])
    repo.write("fit.ipynb", notebook(f"%time\n{PAY}", "x" * 2_000_000))
    assert verdict(memory, fact) == "fresh"
    repo.write("fit.ipynb", notebook(f"%time\n{PAY}".replace("*", "+"), "retry_delay 1"))
    assert verdict(memory, fact) == "stale"


def test_an_unstaged_move_is_followed_with_its_edit_and_no_tracked_file_is_one(repo, memory, fact):
    repo.write("twin.py", PAY + "x = 1\n")
    repo.commit()
    fact = memory.remember("It is linear.", sources=["pay.py"])
    repo.write("twin.py", PAY)
    (repo.root / "pay.py").unlink()
    assert "pay.py is gone" in memory.show(fact.id).labels[-1]
    repo.write("lib/bill.py", PAY.replace("*", "+"))
    assert memory.show(fact.id).labels == [
        "stale",
        "needs a look: lib/bill.py changed",
    ]


def test_a_common_value_may_spread_and_is_missed_in_any_one_place(repo, memory):
    rows = "".join(f"size_{n} = 64\n" for n in range(50))
    repo.write("a.py", PAY + rows)
    fact = memory.remember("retry_delay works in blocks of 64.", sources=["a.py"])
    repo.write("a.py", f"{PAY}{rows}more = 64\n")
    assert verdict(memory, fact) == "fresh"
    repo.write("a.py", PAY + rows.replace("size_7 = 64", "size_7 = 32"))
    assert verdict(memory, fact) == "stale"
