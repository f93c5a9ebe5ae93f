import pytest

from tests.importers.sources import SOURCES, jsonl, mulch, write
from tests.support import need

PLACES = {
    "memory-bank": "cline",
    "docs/adr": "adr",
    ".mulch/expertise": "mulch",
}


@pytest.mark.slow
def test_init_mentions_each_source_until_it_is_imported(repo):
    for place, format in PLACES.items():
        write(repo.root / place, SOURCES[format])
    repo.write(".beads/issues.jsonl", SOURCES["beads"]["export.jsonl"])
    repo.write("memory/allocator.md", "Nothing to do with agents.")
    lines = [line for line in repo.run("init").err.splitlines() if line.startswith("Found ")]
    commands = [line.partition(": passdown ")[2] for line in lines]
    assert commands == [f"import {place}" for place in [*PLACES, ".beads/issues.jsonl"]]
    ambiguous = repo.run("import", ".", "--json").error
    assert ambiguous["code"] == 2 and all(command in ambiguous["hint"] for command in commands)
    assert [repo.run(*command.split()).code for command in commands] == [0] * 4
    assert "Found " not in repo.run("init").err and repo.problems() == []


@pytest.mark.slow
def test_the_reply_from_a_subfolder(repo):
    need("git")
    repo.write("old/a.jsonl", jsonl(mulch("mx-1", "One.")) + "oops\n" * 60)
    reply = repo.spawn("import", "a.jsonl", "--from", "mulch", "--commit", cwd="old")
    lines = reply.out.splitlines()
    assert reply.code == 0 and lines[0].startswith("old/a.jsonl:2: warning json: ")
    assert lines[50:52] == [
        "and 10 more; --json lists them all",
        "Imported 1 fact from old/a.jsonl (mulch). 60 left out, as listed above.",
    ]
    assert repo.git("status", "--short") == "?? old/"
    data = repo.run("import", "old/a.jsonl", "--json").data
    assert (data["change"], data["known"], len(data["skipped"])) == (None, 1, 60)


@pytest.mark.slow
def test_into_personal_memory(repo):
    need("git")
    write(repo.root / "old", SOURCES["claude"])
    assert repo.spawn("import", "old", "--global").code == 0
    assert "personal" in repo.memory.search("briefly")[0].labels
    assert not (repo.root / "docs").exists()


@pytest.mark.slow
def test_a_files_name_means_the_same_in_any_locale(repo):
    repo.write("old/zoë.md", "She keeps the keys.")
    assert repo.spawn("import", "old", env={"LC_ALL": "C", "PYTHONUTF8": "0"}).code == 0
    assert repo.memory.search("keys")[0].title == "zoë"
    assert repo.memory.import_("old").known == 1
