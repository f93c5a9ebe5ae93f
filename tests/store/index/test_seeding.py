import contextlib
import os
import random
import shutil
import sqlite3

import pytest

from passdown.store.index import indexing
from passdown.store.index.index import discard
from passdown.store.index.records import Scope
from tests.support import Repo

FACTS = "docs/operator/facts"
WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord"]


def fact(text):
    return f"---\ntype: fact\ntags: [{text.split()[0]}]\n---\n{text}\n"


@pytest.fixture
def pair(repo, memory, tmp_path, monkeypatch):
    """An indexed worktree, and a new one of the same commit."""
    monkeypatch.setattr(indexing, "_FEWEST_TO_SEED", 1)
    memory.handoff(state="Going.", hazards=["Mind the gap."])
    for n in range(40):
        repo.write(f"{FACTS}/{'deep/' * (n % 2)}f{n}.md", fact(f"{WORDS[n % 6]} rule {n % 3}"))
    repo.write(f"{FACTS}/broken.md", "---\ntype: [\n---\n")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "new"))
    memory.search("rule")
    return repo, Repo(tmp_path / "new")


@pytest.fixture
def parsed(monkeypatch):
    """The paths of the files that are parsed from now on."""
    paths, document = [], indexing.Document
    monkeypatch.setattr(
        indexing, "Document", lambda *given: paths.append(given[0]) or document(*given)
    )
    return paths


def answers(repo):
    with contextlib.closing(repo.memory._store().index) as found:
        assert found.query("PRAGMA integrity_check") == [("ok",)]
        keys = "SELECT name, value, id FROM keys LEFT JOIN records USING (number)"
        scores = "SELECT path, bm25(words) FROM words LEFT JOIN records ON number = words.rowid"
        return (
            list(found.each()),
            found.problems(),
            found.query("SELECT path, hash FROM files"),
            sorted(found.query(keys)),
            [sorted(found.query(f"{scores} WHERE words MATCH ?", [word])) for word in WORDS],
            found.matching("rule", Scope(), 5),
        )


def from_scratch(repo, monkeypatch):
    discard(repo.memory._store().tree, "index.db")
    monkeypatch.setattr(indexing, "_FEWEST_TO_SEED", 10**9)
    return answers(repo)


def test_only_the_files_that_differ_are_parsed_and_the_sibling_is_left_alone(pair, parsed):
    old, new = pair
    new.replace(f"{FACTS}/f0.md", "rule", "mule")
    state = {file: file.stat().st_mtime_ns for file in (old.root / ".passdown").iterdir()}
    assert [hit.id for hit in new.memory.search("mule")] == ["f0"]
    assert parsed == [f"{FACTS}/f0.md"]
    assert state == {file: file.stat().st_mtime_ns for file in (old.root / ".passdown").iterdir()}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_seeded_index_equals_one_from_scratch(pair, parsed, monkeypatch, seed):
    (old, new), chance = pair, random.Random(seed)
    for repo in (old, new, old):  # the sibling's index is behind its own last edits
        old.memory.search("rule")
        for _ in range(5):
            file = chance.choice(sorted((repo.root / FACTS).rglob("*.md")))
            text = fact(" ".join(chance.choices(WORDS, k=3)))
            match chance.randrange(5):
                case 0:
                    file.unlink()
                case 1:
                    file.rename(file.with_stem(file.stem + "x"))
                case 2:
                    file.with_stem(file.stem + "y").write_text(text)
                case 3:
                    file.write_text(text)
                case 4:
                    file.write_text(f"<<<<<<< a\n{text}=======\n>>>>>>> b\n")
    parsed.clear()
    with contextlib.closing(sqlite3.connect(old.root / ".passdown/index.db")) as other:
        if seed % 2:
            other.execute("BEGIN IMMEDIATE")  # a process is at work there
        seeded = answers(new)
    assert len(parsed) <= 15
    assert seeded == from_scratch(new, monkeypatch)


@pytest.mark.parametrize("sibling_has_it", [True, False])
def test_purged_text_does_not_come_back_from_a_sibling(pair, parsed, sibling_has_it):
    old, new = pair
    for repo in pair:
        repo.write(f"{FACTS}/private.md", fact("qzxjkvw is the word"))
        repo.memory.prime(topic="qzxjkvw")
    if not sibling_has_it:
        (old.root / FACTS / "private.md").unlink()
        old.memory.search("rule")
    new.memory.forget("private", purge=True)
    parsed.clear()
    assert not list(new.memory.search("qzxjkvw")) and parsed == []
    assert b"zxjkvw" not in (new.root / ".passdown/index.db").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["settings", "copied", "cut short", "locked", "unlike"])
def test_an_unfit_sibling_is_passed_over(pair, parsed, monkeypatch, fault):
    old, new = pair
    file = old.root / ".passdown/index.db"
    with contextlib.ExitStack() as held:
        if fault == "settings":
            new.write("passdown.toml", "[facts]\napproval = true\n")
        elif fault == "copied":  # as by a checkout
            old.write(".passdown/copy", file.read_bytes())
            os.replace(file.with_name("copy"), file)
        elif fault == "cut short":
            os.truncate(file, file.stat().st_size // 2)
        elif fault == "locked":
            db = held.enter_context(contextlib.closing(sqlite3.connect(file)))
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        else:
            for each in (new.root / FACTS).rglob("f*.md"):
                each.write_text(each.read_text() + "More.\n")
        found = answers(new)
    assert len(set(parsed)) == len(found[2]) and found == from_scratch(new, monkeypatch)


def test_a_folder_that_goes_after_an_interrupted_first_read_is_dropped(pair, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    _, new = pair
    with pytest.raises(KeyboardInterrupt):
        new.open(progress=interrupt).search("rule")
    shutil.rmtree(new.root / FACTS / "deep")
    assert answers(new) == from_scratch(new, monkeypatch)


@pytest.mark.slow
def test_processes_that_start_together_all_see_every_file(repo, memory, tmp_path):
    for n in range(indexing._FEWEST_TO_SEED):
        repo.write(f"{FACTS}/f{n}.md", fact(f"amber {n}"))
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "new"))
    memory.remember("Only here.")
    memory.search("amber")
    program = f"assert memory._store().index.count('fact') == {indexing._FEWEST_TO_SEED}"
    Repo(tmp_path / "new").in_parallel(program, 4)
