import html
import re

import pytest
from markdown_it import MarkdownIt

from tests.support import BRIEF, Repo, with_id


@pytest.mark.slow
def test_a_new_clone_can_review_a_branch(repo, memory, tmp_path):
    memory.handoff(text=with_id("old"))
    memory.plan.open("p", outcome="x")
    note = memory.note("Said.", slug="day")
    old = memory.remember("Use npm.")
    start = repo.commit()
    codex = repo.open(author="codex")
    new = codex.remember("Use <b>pnpm</b>, @ana.", supersedes=old.id)
    codex.handoff(text=with_id("new"))
    codex.plan.close("p", summary="Done.")
    repo.replace(note.path, "Said.", "Unsaid.")
    repo.commit()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    review = clone.memory.review(start)
    assert [(d.id, d.by) for d in review.added] == [
        (new.id, ["codex", "Test"]),
        ("brief_2026-05-17_new", ["codex", "Test"]),
    ]
    assert [(d.id, d.detail) for d in review.changed] == [
        (note.id, "text changed from “Said.”"),
        ("plan_p", "open to closed"),
    ]
    assert [d.id for d in review.retired] == [old.id, "brief_2026-05-17_old"]
    assert [problem.code for problem in review.problems] == ["note-altered"]
    markdown = clone.run("review", "--since", start, "--markdown").out
    assert "### Added (2)" in markdown and "<b>" not in markdown and "@ana" not in markdown
    assert "Nothing changed." in clone.run("review").out


def test_a_new_brief_shows_the_hazards_that_it_adds_and_drops(repo, memory):
    memory.handoff(hazards=["Frozen database.", "Old port."], commit=True)
    memory.handoff(state="Thawed.", hazards=["Slow tests."], drop_hazards=["frozen"])
    [brief] = memory.review("HEAD").added
    assert [
        (each["label"], each["text"]) for each in brief.quotes if "hazard" in each["label"]
    ] == [
        ("drops the hazard", "Frozen database."),
        ("adds the hazard", "Slow tests."),
    ]


def test_check_writes_annotations(repo, memory):
    memory.handoff()
    repo.replace(BRIEF, '"high"', '"100%"')
    reply = repo.run("check", "--format", "github")
    assert reply.code == 6
    assert reply.out.startswith(
        f'::error file={BRIEF},line=8,title=bad-value::`retrieval_priority` is "100%25"'
    )


def test_a_broken_file_is_not_called_removed(repo, memory):
    fact = memory.remember("Use npm.", commit=True)
    repo.replace(fact.path, "type:", "type: [")
    review = memory.review()
    assert review.removed == []
    assert [(d.id, d.detail) for d in review.changed] == [(fact.id, "it cannot be read now")]


def quoted(differences, id):
    return [(q["label"], q["text"]) for d in differences if d.id == id for q in d.quotes]


def test_a_review_is_enough_to_decide_on(repo, memory):
    long = "Cut a release from main only. " * 6 + "\n\nExcept for a hotfix."
    old, wrong = memory.remember("Release any branch.", pin=True).id, memory.remember("No CI.").id
    memory.verify(old, by="human:ana")
    memory.handoff(state="All calm.", hazards=["Old port."])
    repo.commit()
    agent = repo.open(author="night-agent")
    new = agent.remember(long, supersedes=[old], pin=True, scope=["*.md"]).id
    agent.forget(wrong, reason="There is CI now.")
    brief = agent.handoff(state="Mail is off.", drop_hazards=["port"]).id
    review = memory.review()
    assert quoted(review.added, new) == [
        ("says", long),
        (f"replaces {old} (pinned, verified by human:ana)", "Release any branch."),
        ("scope", "*.md"),
        ("pinned", "yes"),
    ]
    assert ("retired by", "night-agent: There is CI now.") in quoted(review.retired, wrong)
    assert ("replaced by", f"{new} (pinned)") in quoted(review.retired, old)
    assert {d.id: d.by for d in review.retired if d.kind == "fact"} == {
        old: ["night-agent"],
        wrong: ["night-agent"],
    }
    assert quoted(review.added, brief) == [
        ("drops the hazard", "Old port."),
        ("State was", "All calm."),
        ("State", "Mail is off."),
    ]
    assert "Except for a hotfix." in repo.run("review").out


def test_stored_text_stays_text_in_markdown(repo, memory):
    repo.commit()
    text = "rm a/*/b/* in __x__, see #12\n# Title\n  - [a](https://b.example) @c ``` $x$ <!--"
    memory.remember(text)
    page = MarkdownIt().render(repo.run("review", "--markdown").out)
    said = re.search(r"says: (.*)</li>", page)[1].replace("<br>", "\n").replace("\xa0", " ")
    assert "<" not in said and html.unescape(said).replace("\u200b", "") == text
    assert not re.search(r"@c|#12|://", said)


@pytest.mark.slow
def test_facts_that_a_branch_made_stale_are_named(repo, memory):
    for name in ("a", "b"):
        repo.write(f"{name}.cfg", "one")
    mine, _ = (memory.remember(f"About {n}.", sources=[f"{n}.cfg"]).id for n in "ab")
    repo.write("b.cfg", "stale before the branch")
    base = repo.commit()
    repo.write("a.cfg", "two")
    repo.commit()
    review = memory.review(base)
    assert [(d.id, d.by) for d in review.stale] == [(mine, ["Test"])] and not review.problems
    assert repo.problems(since=base) == [("warning", "made-stale")]
    memory.verify(mine)
    assert memory.review(base).stale == repo.problems(since=base) == []


def test_a_dismissal_is_shown_with_the_finding_that_it_hides(repo, memory):
    texts = {memory.remember(t).id: t for t in ("The api port is 80.", "The api port is 81.")}
    repo.commit()
    memory.dismiss([finding.key for finding in memory.tidy().findings])
    (added,) = memory.review("HEAD").added
    quotes = {quote["label"]: quote["text"] for quote in added.quotes}
    assert quotes.pop("hides").startswith("contradiction: ") and quotes == texts


@pytest.mark.slow
@pytest.mark.parametrize("source", ["a.py", "a.py#port"])
def test_a_fact_that_was_stale_already_is_not_blamed_on_the_branch(repo, memory, source):
    def set_port(port):
        repo.write("a.py", f"def port():\n    return {port}\n")

    set_port(1)
    id = memory.remember("It is one.", sources=[source]).id
    fresh = repo.commit()
    set_port(2)
    base = repo.commit()
    set_port(3)
    assert memory.review(base).stale == repo.problems(since=base) == []
    assert [d.id for d in memory.review(fresh).stale] == [id]
    memory.verify(id)
    set_port(4)
    assert [d.id for d in memory.review(base).stale] == [id]


def test_a_review_gives_no_word_of_a_purged_fact(repo, memory):
    home = memory.remember("Zelda lives at 12 Quince Lane.")
    newer = memory.remember("Addresses are in the payroll system.", supersedes=home.id)
    start = repo.commit()
    memory.forget(home.id, purge=True)
    memory.edit(newer.id, text="Addresses are in the staff system.")
    repo.commit()
    review = memory.review(start)
    assert [(d.id, d.kind) for d in review.removed] == [("(purged)", "fact")]
    assert [d.id for d in review.changed] == [newer.id]
    for flags in ([], ["--markdown"], ["--json"]):
        said = repo.run("review", "--since", start, *flags).out.lower()
        assert "purged" in said and "staff system" in said
        assert "zelda" not in said and "quince" not in said


def test_a_review_gives_no_word_of_a_fact_that_was_purged_after_a_move(repo, memory):
    memory.init()
    home = memory.remember("Zelda lives on Quince Lane, see [this](../../../AGENTS.md).")
    start = repo.commit()
    repo.run("init", "--move", "memory")
    purged = repo.memory.forget(home.id, purge=True)
    assert "Git still holds the text" in purged.notices[0]
    said = repo.run("review", "--since", start, "--json").out.lower()
    assert "(purged)" in said and "quince" not in said


def test_a_review_quotes_only_what_was_added_to_a_note_that_held_purged_words(repo, memory):
    home = memory.remember("Zelda lives on Quince Lane.")
    memory.note("Found: Zelda lives on Quince Lane.")
    repo.commit()
    memory.forget(home.id, purge=True)
    repo.commit()
    memory.note("Tests pass now.")
    said = repo.run("review").out
    assert "Tests pass now." in said and "Quince" not in said
