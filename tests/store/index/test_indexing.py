import os
import time

import pytest

from passdown.services.api import Services
from passdown.store.index import indexing, scan
from passdown.store.index.index import discard
from passdown.store.index.scan import survey

FACTS = "docs/operator/facts"
FACT = "---\ntype: fact\n---\nText.\n"


def test_an_old_listing_removes_nothing_that_was_indexed_since(memory):
    memory.remember("First.")
    slow = memory._store().sources()
    scanned_at, listing = time.time_ns(), survey(slow)
    new = memory.remember("Second.")
    index = memory._store().index
    indexing.refresh(index.db, slow, listing, scanned_at)
    assert [record.id for record in index.get(new.id)] == [new.id]


@pytest.mark.parametrize("path", ["a\N{NO-BREAK SPACE}b.md", "a\N{NO-BREAK SPACE}b/c.md"])
def test_a_file_with_an_invisible_character_in_its_path_is_named(repo, memory, path):
    repo.write(f"{FACTS}/{path}", FACT)
    [problem] = memory.check().problems
    assert problem.code == "file-name" and problem.path.startswith(f"{FACTS}/a\\xa0b")
    os.rename(repo.root / FACTS / path, repo.root / FACTS / "plain.md")
    assert repo.problems() == [] and memory.show("plain")


def test_a_folder_that_cannot_be_listed_hides_nothing_else(repo, memory, monkeypatch):
    def refuse(folder, place):  # permissions would not stop the superuser
        if folder.endswith("private"):
            raise PermissionError
        return scan.list_folder(folder, place)

    repo.write(f"{FACTS}/private/a.md", FACT)
    memory.handoff(state="Still here.")
    with monkeypatch.context() as patch:
        patch.setattr(scan, "lister", refuse)
        text = memory.prime().text
    assert "Still here." in text and f"{FACTS}/private/:1: warning unreadable" in text
    assert repo.problems() == [] and memory.show("private/a")


def test_a_start_hook_gives_the_brief_without_waiting_for_a_large_index(repo, memory, monkeypatch):
    memory.handoff(state="Going.", hazards=["Mind the gap."])
    memory.note("Just now.")
    for n in range(60):
        repo.write(f"{FACTS}/f{n:02}.md", FACT)
    discard(memory._store().tree, "index.db")
    monkeypatch.setattr(indexing, "_MOST_NEW_UNWAITED", 40)

    def start():
        return Services(memory._store().context._replace(waits=False)).prime().text

    first = start()
    assert "Mind the gap." in first and "Just now." in first
    assert f"{len(repo.files()) - 40} of the memory's files are not indexed yet" in first
    assert "not indexed" not in start()


@pytest.mark.slow
@pytest.mark.parametrize("lines", [1, 9_000])
def test_a_start_hook_leaves_edits_for_later_and_tells_no_old_text(
    repo, memory, monkeypatch, lines
):
    def write(word):
        for n in range(12):
            body = f"{word} {n}.\n" + "More words.\n" * lines
            repo.write(f"{FACTS}/f{n:02}.md", f"---\ntype: fact\npinned: true\n---\n{body}")

    def start():
        return Services(memory._store().context._replace(waits=False)).prime().text

    write("Former")
    memory.prime()
    monkeypatch.setattr(indexing, "_MOST_NEW_UNWAITED", 12)
    write("Former")
    assert "not indexed" not in start()  # only their stamps changed
    write("Edited")
    memory.handoff(state="Going.", hazards=["Mind the gap."])
    write("Latest")
    first = start()
    assert "Mind the gap." in first and "not indexed" in first and "Latest 11" in first
    assert "Former" not in first and "Edited" not in first
    assert any("not indexed" not in start() for _ in range(12))
    index = memory._store().index
    assert [index.holders(word, 100) for word in ("former", "edited", "latest")] == [0, 0, 12]
    assert index.count_with_key("pin", "person") == 12


@pytest.mark.parametrize(
    ("beside", "expected"),
    [
        (lambda file: None, {"a": "Text.", "b": "Text.", "new": "Text."}),
        (lambda file: file.unlink(), {"b": "Text.", "new": "Text."}),
        (lambda file: file.rename(file.with_stem("c")), dict.fromkeys(["b", "c", "new"], "Text.")),
        (lambda file: file.write_text("Edited."), {"a": "Edited.", "b": "Text.", "new": "Text."}),
    ],
    ids=["nothing", "a deletion", "a renaming", "an edit"],
)
def test_a_new_file_hides_no_other_change(repo, memory, monkeypatch, beside, expected):
    monkeypatch.setattr(scan, "is_settled", lambda stamp, scanned_at: True)
    for name in "ab":
        repo.write(f"{FACTS}/{name}.md", FACT)
    assert memory._store().index.count() == 2
    indexed_at, new = time.time_ns(), repo.root / FACTS / "new.md"
    while not new.exists() or new.stat().st_ctime_ns <= indexed_at:  # the files' clock is coarse
        new.unlink(missing_ok=True)
        new.write_text(FACT)
    beside(repo.root / FACTS / "a.md")
    found = memory._store().index.of_kind("fact")
    assert {record.id: record.text.strip() for record in found} == expected
