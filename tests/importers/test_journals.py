import pytest

from passdown.services.recall.hook_context import Teller
from passdown.store.operations.opening import open_context
from passdown.store.store import Store
from tests.importers.sources import documents, reasons

LESSONS = {
    "Tides": "The ferry cannot dock below one metre of water.",
    "Fog": "The radar needs ten minutes to warm up.",
    "Fuel": "The pump at the north pier takes only cash.",
}
LAYOUTS = {
    "log.md": "## 2026-05-0{n}: {title}\n\n{text}\n\n",
    "deep.md": "## May 2026\n\n### {title} ({n} May 2026)\n{text}\n",
    "top.md": "# {n}.5.2026\n{text}\n",
    "bullets.md": "- **2026/05/0{n}** {text}\n",
    "lines.md": "2026-05-0{n}: {text}\n",
    "steps.md": "{n}. 2026-05-0{n} {text}\n",
    "labels.md": "### {title}\n**Lesson:** {text}\n\n**Action:** Mind it.\n\n",
    "parts.md": "## {title}\n\n### Problem\n\nWe were late.\n\n### Fix\n\n{text}\n\n",
    "LESSONS_LEARNED.md": "## {title}\n\n{text}\n\n",
}


def journal(name):
    entries = enumerate(LESSONS.items(), 1)
    return "".join(
        LAYOUTS[name].format(n=n, title=title, text=text) for n, (title, text) in entries
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_entry_is_a_fact(repo, memory, name, newline):
    repo.write(name, f"Kept by the crew.\n\n{journal(name)}".replace("\n", newline))
    opening, *facts = documents(repo, memory.import_(name))
    assert "crew" in opening.body and repo.problems() == []
    assert [[text for text in LESSONS.values() if text in fact.body] for fact in facts] == [
        [text] for text in LESSONS.values()
    ]


@pytest.mark.parametrize("name", ["log.md", "bullets.md"])
def test_a_journal_may_grow_and_be_corrected(repo, memory, name):
    repo.write(name, journal(name))
    first = memory.import_(name)
    assert documents(repo, first)[1].fields["generated"]["at"].startswith("2026-05-0")
    more = LAYOUTS[name].format(n=9, title="Ice", text="Salt the ramp before dawn.")
    repo.write(name, more + journal(name).replace("ten minutes", "two minutes"))
    again = memory.import_(name)
    assert (len(again.added), again.known, again.replaced) == (2, 2, [first.added[1].id])
    assert ["two minutes" in hit.snippet for hit in memory.search("radar")] == [True]


def test_a_page_with_one_date_stays_whole(memory, outside):
    page = "# Minutes, 2026-05-01\n\n## Present\n\nAll.\n\n## Agreed\n\nSail at nine.\n"
    assert len(memory.import_(outside({"minutes.md": page})).added) == 1


def test_all_that_only_claudes_index_says_is_kept(repo, memory, outside):
    said = ["Never moor at the south pier", "The bilge alarm is wired backwards", "Old ropes"]
    index = (
        "# Memory\n\n## {}\n\n- [Fuel](fuel.md)\n\n## Boat\n\n- [{}](fuel.md)\n- [{}](gone.md)\n"
    )
    done = memory.import_(outside({"MEMORY.md": index.format(*said), "fuel.md": "Pay in cash."}))
    text = "".join(fact.text for fact in documents(repo, done))
    assert all(words in text for words in said) and reasons(done) == []


def test_a_hook_tells_the_part_of_a_long_page_that_matches(repo, memory):
    filler = "".join(f"Deck {n} is washed down and painted every spring.\n\n" for n in range(120))
    repo.write("boat.md", f"# Boat\n\n{filler}{LESSONS['Fuel']}\n")
    assert len(memory.import_("boat.md").added) == 1
    teller = Teller(Store(open_context(repo.root)), "run")
    assert LESSONS["Fuel"] in teller.for_prompt("does the north pier pump take cash")
