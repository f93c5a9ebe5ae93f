import cProfile
import json
import os
import pstats
import re

import pytest

from passdown import InvalidError, NotFoundError, UsageError
from passdown.formats import limits
from tests.importers.sources import SOURCES, documents, issue, jsonl, mulch, nygard, reasons, write
from tests.support import BRIEF, FAKE_TOKEN, Repo

RECORDS = [mulch(f"mx-{n}", f"Rule number {n}.") for n in range(6)]


def test_importing_again_leaves_the_users_work_alone(repo, memory, outside):
    first = memory.import_(outside({"a.jsonl": jsonl(*RECORDS)}))
    edited, replaced, forgotten, purged, deleted, moved = first.added
    memory.edit(edited.id, text="Reworded.", append=True)
    memory.remember("A better rule.", supersedes=[replaced.id])
    memory.forget(forgotten.id, reason="Wrong.")
    memory.forget(purged.id, purge=True)
    (repo.root / deleted.path).unlink()
    (repo.root / moved.path).rename(repo.root / "docs/operator/facts/mine.md")
    before = repo.files()
    newer = mulch("mx-new", "Newer.", supersedes=["mx-1", "mx-5", "mx-3"])
    again = memory.import_(outside({"a.jsonl": jsonl(newer, *RECORDS)}))
    assert (len(again.added), again.known) == (1, 6)
    assert before.items() <= repo.files().items()
    assert documents(repo, again)[0].fields["supersedes"] == "mine"
    assert repo.problems() == []


def test_a_record_that_changed_in_the_source_is_listed(repo, memory, outside):
    first = memory.import_(outside({"a.jsonl": jsonl(issue("bd-1", "Old"))}))
    again = memory.import_(outside({"a.jsonl": jsonl(issue("bd-1", "New"))}))
    assert (again.change, again.known, reasons(again)) == (None, 0, [("a.jsonl", 1, "changed")])
    assert "Old" in repo.read(first.added[0].path)


def test_without_its_receipt_a_deleted_record_returns_and_no_other(repo, memory, outside):
    source = outside(SOURCES["beads"])
    first = memory.import_(source)
    (receipt,) = (repo.root / "docs/operator/facts/.imported").iterdir()
    receipt.unlink()
    (repo.root / first.added[0].path).unlink()
    assert memory.import_(source).added == first.added[:1]


def test_the_same_records_by_another_path_are_known(memory, outside):
    source = outside(SOURCES["markdown"])
    memory.import_(source / "sub")
    assert memory.import_(source / "sub/pager duty.md").known == 1
    assert [added.file for added in memory.import_(source).added] == ["source/oncall.md"]


def test_two_sources_with_the_same_file_names_stay_apart(memory, outside):
    for name in ("work", "home"):
        assert memory.import_(outside({"notes.md": f"About {name}."}, name)).added


@pytest.mark.slow
@pytest.mark.parametrize("format", sorted(SOURCES.keys() - {"cline"}))
def test_two_clones_write_the_same_bytes(repo, tmp_path, format):
    other = Repo.create(tmp_path / "elsewhere/clone")
    other.wait(days=3)
    for clone, author in ((repo, "ana"), (other, "bo")):
        write(clone.root / "old", SOURCES[format])
        clone.open(author=author).import_("old")
    assert repo.files() == other.files()


def test_records_that_share_an_id_are_all_kept_in_any_order(memory, outside):
    one, two, three = (mulch("mx-1", text) for text in ("One.", "Two.", "Three."))
    first = memory.import_(outside({"a.jsonl": jsonl(one, two, one)}))
    assert len(first.added) == 2 and reasons(first) == [("a.jsonl", 3, "duplicate")]
    again = memory.import_(outside({"a.jsonl": jsonl(three, two, one)}))
    assert ([added.line for added in again.added], again.known) == ([1], 2)


def test_circles_and_rival_successors_stay_plain_links(repo, memory, outside):
    older = {"a": "b", "b": "a", "c": "c", "d": "x", "e": "x", "x": "unknown"}
    rows = [mulch(id, f"Rule {id}.", supersedes=[old]) for id, old in older.items()]
    written = documents(repo, memory.import_(outside({"a.jsonl": jsonl(*rows)})))
    assert ["supersedes" in d.fields for d in written] == [True, False, False, True, False, False]
    assert [d.fields["links"][0]["target"] for d in written] == list(older.values())
    assert repo.problems() == []


def test_each_bad_line_is_listed_and_the_rest_is_taken(repo, memory, outside):
    lines = [
        json.dumps(mulch("mx-1", "Good.", relates_to=["mx-2"])).encode(),
        json.dumps(mulch("mx-2", f"Log in with {FAKE_TOKEN}")).encode(),
        b'{"id": "mx-3", "type": ',
        b"<<<<<<< HEAD",
        b"[1]",
        b'{"content": "caf\xe9"}',
        b'{"a": ' * 70 + b"1" + b"}" * 70,
        b'{"type": "pattern"}',
        b"[" + b"9" * 5000 + b"]]]",
        b"",
        json.dumps(mulch("mx-4", "Good too.")).encode(),
    ]
    source = outside({"a.jsonl": b"\n".join(lines)})
    done = memory.import_(source)
    assert [added.line for added in done.added] == [1, 11]
    codes = ["secret", "json", "conflict", "json", "encoding", "too-deep", "bad-record", "json"]
    assert reasons(done) == [("a.jsonl", n, code) for n, code in enumerate(codes, 2)]
    assert "id" not in documents(repo, done)[0].fields["links"][0]
    assert FAKE_TOKEN not in repr(done) + repr(repo.files())
    assert [added.line for added in memory.import_(source, allow_secret=True).added] == [2]


def test_each_bad_file_is_listed_and_the_rest_is_taken(memory, outside):
    files = {
        "good.md": "Fine.",
        "big.md": b"x" * (limits.MARKDOWN_BYTES + 1),
        "yaml.md": "---\na: 1\nb: [\n---\nText",
        "merge.md": "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n",
        "d/" * 66 + "deep.md": "Deep.",
    }
    done = memory.import_(outside(files))
    assert [added.file for added in done.added] == ["source/good.md"]
    assert [code for *_, code in reasons(done)] == ["too-large", "too-deep", "conflict", "yaml"]


def test_the_projects_own_schema_judges_each_record(repo, outside):
    repo.write("passdown.toml", '[facts.schemas.failure]\nrequired = ["owner"]\n')
    done = repo.memory.import_(outside(SOURCES["mulch"]))
    assert len(done.added) == 3 and reasons(done) == [("db.jsonl", 3, "missing-field")]


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and pipes")
def test_symlinks_and_pipes_are_not_read(repo, memory, outside):
    private = outside({"memory-bank/projectbrief.md": "Private."}, "private") / "memory-bank"
    source = outside({"own.md": "Own."})
    (source / "file.md").symlink_to(private / "projectbrief.md")
    (source / "memory-bank").symlink_to(private)
    os.mkfifo(source / "pipe.md")
    done = memory.import_(source)
    assert [code for *_, code in reasons(done)] == ["symlink", "symlink", "unreadable"]
    assert "Private" not in repr(repo.files())


def test_the_memory_itself_and_ignored_files_are_passed_over(repo, memory):
    memory.remember("Mine.")
    write(repo.root, {".gitignore": "local/\n", "local/a.md": "Local.", "b.md": "Shared."})
    done = memory.import_(".")
    assert [added.file for added in done.added] == ["b.md"]
    assert [code for *_, code in reasons(done)] == ["memory", "ignored"]
    assert [added.file for added in memory.import_("local").added] == ["local/a.md"]


@pytest.mark.slow
@pytest.mark.parametrize("format", SOURCES)
def test_a_dry_run_writes_nothing_and_undo_takes_all_back(repo, memory, outside, format):
    memory.init()
    source, before = outside(SOURCES[format]), repo.files()
    planned = memory.import_(source, dry_run=True)
    assert repo.files() == before and planned.added[0].path in planned.diff
    done = memory.import_(source)
    random_part = re.compile(r"(?<=_093000-000)[0-9a-f]{3}")  # of a brief's id
    assert random_part.sub("", repr(done.added)) == random_part.sub("", repr(planned.added))
    assert done.paths == planned.paths
    memory.undo()
    differing = {path.split("/")[2] for path, _ in repo.files().items() ^ before.items()}
    if BRIEF in done.paths:  # an undone brief stays in the archive
        assert differing == {"BRIEF.md", "INDEX.md", "briefs"}
        assert repo.read(BRIEF).partition("# ")[2] == before[BRIEF].decode().partition("# ")[2]
    else:
        assert differing == set()
    assert [new.path for new in memory.import_(source).added] == [old.path for old in done.added]


def test_failures_say_what_to_do(repo, memory, outside):
    with pytest.raises(NotFoundError, match="no file or folder gone"):
        memory.import_("gone")
    with pytest.raises(UsageError) as unknown:
        memory.import_(".", format="mulsh")
    assert "mulch" in unknown.value.hint
    with pytest.raises(InvalidError, match="nothing in a known format"):
        memory.import_(outside({"a.jsonl": '{"a": 1}'}))
    with pytest.raises(InvalidError, match="no record") as wrong:
        memory.import_(outside({}), format="beads")
    assert [(p.line, p.message) for p in wrong.value.problems] == [(1, "it has no `id`")]
    assert repo.files() == {}


@pytest.mark.slow
def test_the_work_grows_in_step_with_the_records(tmp_path, outside):
    def calls(size):
        rows = [mulch(f"m{n}", f"Rule {n}.", supersedes=[f"m{n - 1}"]) for n in range(size)]
        source, repo = outside({"a.jsonl": jsonl(*rows)}), Repo.create(tmp_path / f"r{size}")
        with cProfile.Profile() as profile:
            assert len(repo.memory.import_(source, dry_run=True).added) == size
        return pstats.Stats(profile).total_calls

    calls(1)  # loads the parsers
    assert calls(500) < 10.5 * calls(50)


@pytest.mark.slow
def test_a_decision_follows_its_status_back_and_forth(repo, memory):
    for status, is_told in [("Proposed", 0), ("Accepted", 1), ("Revoked", 0), ("Accepted", 1)]:
        repo.write("adr/0001-oars.md", nygard("Carry spare oars aboard", status))
        assert len(memory.import_("adr").added) == 1 and memory.import_("adr").change is None
        assert len(memory.recall("carry spare oars aboard")) == is_told
    assert repo.problems() == []


def test_a_new_version_keeps_what_was_added_here_and_loses_what_the_source_dropped(repo, memory):
    repo.write("notes/a.md", "---\nscope: [src/]\ntags: [old]\n---\nRow on Mondays.")
    (old,) = memory.import_("notes").added
    memory.edit(old.id, set={"pinned": True})
    repo.write("notes/a.md", "Sail at noon.")
    done = memory.import_("notes")
    (fact,) = documents(repo, done)
    assert done.replaced == [old.id] and fact.fields["pinned"]
    assert not {"scope", "tags"} & fact.fields.keys()


def test_a_guard_that_was_added_here_outlasts_each_new_version(repo, memory):
    repo.write("notes/a.md", "---\nguard: [rm -r]\nblock: false\n---\nRow on Mondays.")
    (old,) = memory.import_("notes").added
    added = {"guard": ["rm -r", "git clean"], "guard_file": ["oars/**"], "block": True}
    memory.edit(old.id, set=added)
    for day in ("Fridays", "Sundays"):
        repo.write("notes/a.md", f"---\nguard: [rm -r]\nblock: false\n---\nRow on {day}.")
        (fact,) = documents(repo, memory.import_("notes"))
        assert {key: fact.fields.get(key) for key in added} == added
    assert repo.problems() == []


def test_a_guard_goes_with_the_source_that_gave_it(repo, memory):
    repo.write("notes/a.md", "---\nguard: [rm -r]\nblock: true\n---\nRow on Mondays.")
    memory.import_("notes")
    repo.write("notes/a.md", "Row on Fridays.")
    (fact,) = documents(repo, memory.import_("notes"))
    assert not {"guard", "block"} & fact.fields.keys()


def test_a_fact_that_was_edited_here_yields_only_to_a_withdrawal(repo, memory):
    repo.write("adr/0001-oars.md", nygard("Carry oars", "Accepted"))
    (old,) = memory.import_("adr").added
    memory.edit(old.id, text="Two of them.", append=True)
    repo.write("adr/0001-oars.md", nygard("Carry long oars", "Accepted"))
    assert reasons(memory.import_("adr")) == [("0001-oars.md", 1, "changed")]
    repo.write("adr/0001-oars.md", nygard("Carry long oars", "Withdrawn"))
    assert memory.import_("adr").replaced == [old.id] and not memory.recall("carry oars")


def test_a_namesake_from_outside_replaces_nothing(memory, outside):
    memory.import_(outside({"a.md": "Row on Mondays."}, "one/notes"))
    done = memory.import_(outside({"a.md": "Buy flour."}, "two/notes"))
    assert (done.change, reasons(done)) == (None, [("a.md", 1, "changed")])


def test_a_plan_is_closed_once_its_issue_is(repo, memory, outside):
    (plan,) = memory.import_(outside({"a.jsonl": jsonl(issue("bd-1", "Caulk"))})).added
    closed = issue("bd-1", "Caulk", status="closed", closed_at="2026-02-01", close_reason="Dry.")
    source = outside({"a.jsonl": jsonl(closed)})
    assert "Only updates in" in repo.run("import", str(source), "--dry-run").out
    assert memory.import_(source).skipped == [] and memory.import_(source).change is None
    assert "Nothing new in" in repo.run("import", str(source)).out
    fields = memory.show(plan.id).fields
    assert (fields["state"], fields["closure_summary"], repo.problems()) == ("closed", "Dry.", [])
