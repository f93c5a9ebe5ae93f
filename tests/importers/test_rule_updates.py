import pytest

from tests.support import Repo

HOT, HOTTER = "Fire stoneware at 1240 degrees.", "Fire stoneware at 1260 degrees."
BOOK = "Log every firing in the blue book."


@pytest.fixture
def again(repo):
    def again(*items, file="CLAUDE.md", path=".", **options):
        repo.write(file, "## Kiln\n\n" + "".join(f"- {item}\n" for item in items))
        return repo.memory.import_(path, format="rules", **options)

    return again


def live(repo):
    hits = repo.memory.search("kiln", kind="fact")
    return sorted(repo.memory.show(hit.id).text.strip() for hit in hits)


def test_an_unchanged_or_reordered_source_writes_nothing(again):
    again(HOT, BOOK)
    done = again(BOOK, HOT)
    assert (done.change, done.known) == (None, 2)


def test_a_reworded_rule_supersedes_its_fact_and_may_return(repo, again):
    id = again(HOT, BOOK).added[0].id
    for text in (HOTTER, HOT, HOTTER):
        done = again(text, BOOK)
        assert (done.replaced, done.dropped, live(repo)) == ([id], [], [text, BOOK])
        id = done.added[0].id
    assert again(HOTTER, BOOK).change is None and repo.problems() == []
    repo.memory.undo(done.change)
    assert live(repo) == [HOT, BOOK]


def test_a_dropped_rule_is_retired_and_may_return(repo, again):
    again(HOT, BOOK)
    for _ in range(2):
        done = again(BOOK)
        assert (len(done.dropped), done.kept, live(repo)) == (1, [], [BOOK])
        assert again(HOT, BOOK).added and live(repo) == [HOT, BOOK]
    repo.memory.restore(again(BOOK).dropped[0])
    assert again(BOOK).change is None and HOT in repo.memory.prime().text
    assert repo.problems() == []


def test_a_rule_that_was_cut_on_purpose_stays_and_is_named_once(repo, again):
    hot, book = (added.id for added in again(HOT, BOOK).added)
    done = again(BOOK, keep_cut=True)
    assert (done.dropped, done.kept) == ([], [hot]) and HOT in repo.memory.prime().text
    (repo.root / "CLAUDE.md").unlink()
    reply = repo.run("import", ".", "--from", "rules")
    assert reply.code == 0 and book in reply.out and hot not in reply.out
    assert live(repo) == [HOT, BOOK]


def test_a_new_version_has_only_the_reach_that_its_file_gives(repo, memory):
    for header, reach in (
        ("alwaysApply: true", {"pinned": True}),
        ("globs: *.py", {"scope": ["*.py"]}),
        ("description: Kilns", {}),
    ):
        repo.write(".cursor/rules/kiln.mdc", f"---\n{header}\n---\n{HOT}")
        fields = memory.show(memory.import_(".cursor").added[0].id).fields
        assert {key: fields[key] for key in ("pinned", "scope") if key in fields} == reach


def test_a_forgotten_or_deleted_fact_does_not_return(repo, again):
    hot, book = again(HOT, BOOK).added
    repo.memory.forget(hot.id, reason="wrong")
    (repo.root / book.path).unlink()
    done = again(HOT, BOOK)
    assert (done.change, done.can_cut, live(repo)) == (None, [], [])


def test_a_rule_that_another_file_still_holds_is_not_superseded(repo, again):
    again(HOT, file="AGENTS.md")
    again(HOT, path="CLAUDE.md")
    done = again(HOTTER, path="CLAUDE.md")
    assert (done.replaced, done.dropped, live(repo)) == ([], [], [HOT, HOTTER])


def test_a_refused_wording_or_file_leaves_the_fact_alone(repo, again):
    again(HOT)
    for text in (f"{HOT} ghp_{'a1B2' * 9}", "\0"):
        again(BOOK, file="AGENTS.md", path="AGENTS.md")
        done = again(text)
        assert (done.change, done.dropped, len(done.skipped)) == (None, [], 1)


def test_a_wording_that_awaits_approval_is_asked_for_once(repo, again):
    again(HOT)
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    done = again(HOTTER)
    assert (len(done.waiting), done.replaced, done.can_cut) == (1, [], [])
    done = again(HOTTER)
    assert (done.change, done.dropped, done.can_cut) == (None, [], [])


def test_a_rejected_wording_leaves_the_old_fact_alone(repo, again):
    again(HOT)
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    repo.memory.reject(again(HOTTER).waiting, reason="Too hot.", by="human:ana")
    done = again(HOTTER)
    assert (done.change, done.dropped, live(repo)) == (None, [], [HOT])


def test_a_rule_reworded_twice_before_approval_replaces_the_fact_that_counts(repo, again):
    again(HOT)
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    again(HOTTER)
    hottest = HOTTER.replace("1260", "1280")
    repo.memory.approve(again(hottest).waiting, by="human:ana")
    assert live(repo) == [hottest] and repo.problems() == []


def test_a_long_queue_is_not_approved_by_its_first_few_ids(repo, again):
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    done = again(*(f"Shelf {n} takes glaze {n}." for n in range(6)))
    assert len(done.waiting) == 6 and done.notices[-1].endswith("They run: passdown approve")


def test_new_globs_or_a_new_text_replace_a_scoped_rule(repo, memory):
    for glob, text in (("*.py", HOT), ("*.rs", HOT), ("*.rs", BOOK)):
        repo.write(".cursor/rules/kiln.mdc", f"---\nglobs: {glob}\n---\n{text}")
        memory.import_(".cursor", format="rules")
        assert [hit.snippet for hit in memory.recall(files=["a.py", "a.rs"])] == [text]
    assert not memory.recall(files=["a.py"])


def test_two_clones_write_the_same_files(repo, tmp_path):
    clones = repo, Repo.create(tmp_path / "other")
    for clone in clones:
        for text in (HOT, HOTTER):
            clone.write("CLAUDE.md", text)
            clone.memory.import_(".", format="rules")
    assert clones[0].files() == clones[1].files()
