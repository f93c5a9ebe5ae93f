import re

import pytest

from passdown import ConflictError, InvalidError, UsageError
from passdown.worktree import journal


def test_a_fact_is_one_okf_file(repo, memory):
    repo.write("package.json", "{}\n")
    written = memory.remember(
        "Use pnpm, not npm.",
        type="convention",
        tags=["js"],
        sources=["package.json", "https://pnpm.io"],
        stale_after="30d",
        pin=True,
    )
    assert re.fullmatch(r"docs/operator/facts/use-pnpm-not-npm-[0-9a-f]{6}\.md", written.path)
    assert repo.read(written.path) == (
        '---\ntype: "convention"\ntags: ["js"]\n# prettier-ignore\n'
        'sources: [{ "resource": "../../../package.json", "path": "package.json", "sha256": '
        '"ca3d163bab055381827226140568f3bef7eaac187cebd76878e0b63e9e442356", "words_sha256": '
        '"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a" }, '
        '{ "resource": "https://pnpm.io" }]\nstale_after: "2026-06-16T09:30:00Z"\npinned: true\n'
        'generated: { "by": "process:operator", "at": "2026-05-17T09:30:00Z" }\n---\n\n'
        "Use pnpm, not npm.\n"
    )
    assert repo.problems() == []


def test_text_with_its_own_front_matter_or_rules(repo, memory):
    own = memory.show(memory.remember("---\ntype: gotcha\nx: NO\n---\nBody.").id)
    assert (own.fields["type"], own.fields["x"], own.text.strip()) == ("gotcha", "NO", "Body.")
    ruled = "---\nJust prose.\n---\nMore."
    assert memory.show(memory.remember(ruled).id).text.strip() == ruled


def test_a_known_text_returns_its_fact(memory):
    first = memory.remember("Use  pnpm.")
    again = memory.remember("Use pnpm.\n")
    assert (again.id, again.change, again.duplicate) == (first.id, None, True)
    assert memory.remember("Use pnpm.", pin=True).id == first.id
    assert memory.show(first.id).labels == ["pinned"]
    memory.forget(first.id, reason="Moved on.")
    assert memory.remember("Use pnpm.").id != first.id


def test_supersedes_is_honoured_even_for_a_known_text(memory):
    old, known = memory.remember("Use npm."), memory.remember("Use pnpm.")
    assert memory.remember("Use pnpm.", supersedes=old.id).id == known.id
    assert memory.show(old.id).successors == [known.id]
    newest = memory.remember("Use pnpm.", supersedes=known.id)
    assert newest.id != known.id and len(newest.paths) == 2
    assert memory.show(old.id).successors == [newest.id]


def test_a_near_duplicate_is_saved_with_a_hint(memory):
    old = memory.remember("The staging database listens on port 5432.")
    assert memory.remember("The office cat listens to jazz.").similar is None
    new = memory.remember("The staging database listens on port 6543.")
    assert new.change and new.similar == old.id and old.id in new.notices[0]
    memory.edit(new.id, set={"supersedes": old.id})
    assert [hit.id for hit in memory.search("5432")] == [new.id]


def test_two_live_successors_are_flagged_until_one_goes(repo, memory):
    old = memory.remember("Use npm.")
    first = memory.remember("Use pnpm.", supersedes=old.id)
    second = memory.remember("Use yarn.", supersedes=old.id)
    assert first.id in second.notices[0]
    assert repo.problems() == [("error", "two-successors")]
    assert "2 live successors" in memory.prime().text
    memory.remember("Use bun.", supersedes=[first.id, second.id])
    assert repo.problems() == []


def test_forget_keeps_the_text_and_the_reason(memory):
    id = memory.remember("Use npm.").id
    with pytest.raises(UsageError):
        memory.forget(id)
    memory.forget(id, reason="We left it.")
    shown = memory.show(id)
    assert (shown.labels, shown.fields["deprecated"]["reason"]) == (["deprecated"], "We left it.")
    assert memory.search("npm") == [] and memory.search("npm", all=True)[0].id == id
    with pytest.raises(ConflictError):
        memory.verify(id)


@pytest.mark.parametrize("deleted_first", [False, True])
def test_purge_leaves_no_copy_but_gits(repo, memory, deleted_first):
    fact = memory.remember("Lives at Zebrafinch Lane.", title="Address", commit=True)
    memory.verify(fact.id)
    successor = memory.remember("Moved.", supersedes=fact.id)
    assert memory.search("zebrafinch", all=True)
    if deleted_first:
        (repo.root / fact.path).unlink()
    notice = memory.forget(fact.id, purge=True).notices[0]
    assert "Git still holds" in notice and fact.commit[:7] in notice
    assert memory.search("zebrafinch", all=True) == [] and repo.problems() == []
    held = [path.read_bytes() for path in repo.root.glob(".passdown/**/*") if path.is_file()]
    for file in repo.root.glob(".passdown/journal/*"):
        held += [data or b"" for edit in journal.load(file)[1] for data in edit[1:]]
    assert not any(b"zebrafinch" in data.lower() for data in [*held, *repo.files().values()])
    assert memory.show(successor.id).text.strip() == "Moved."


def test_a_changed_source_labels_every_read_until_verified(repo, memory):
    repo.write("src/app.py", "PORT = 1\n")
    id = memory.remember("The port is 1.", sources=["src/app.py:1"], pin=True).id
    repo.write("src/app.py", "PORT = 1\r\n")
    assert memory.show(id).labels == ["pinned"]
    repo.write("src/app.py", "PORT = 2\n")
    for command in ("prime", "search port", "list", f"show {id}"):
        assert "src/app.py no longer has 1" in repo.run(*command.split()).out
    memory.verify(id, by="human:ana")
    assert memory.show(id).labels == ["pinned", "human-reviewed"]
    (repo.root / "src/app.py").unlink()
    assert "needs a look: src/app.py is gone" in memory.show(id).labels
    memory.verify(id, unwatch=["src/app.py"])
    assert "stale" not in memory.show(id).labels and len(memory.show(id).fields["verified"]) == 2


def test_a_fact_goes_stale_on_its_date(repo, memory):
    id = memory.remember("The freeze is on.", stale_after="2026-06-01").id
    memory.verify(id)
    assert memory.show(id).labels == ["machine-confirmed"]
    repo.wait(days=15)
    assert "stale" in memory.show(id).labels
    memory.verify(id)
    assert "stale" not in memory.show(id).labels
    with pytest.raises(UsageError, match="not a date"):
        memory.remember("x", stale_after="01/02/2026")


def test_a_type_can_have_its_own_schema(repo, memory):
    repo.write("passdown.toml", '[facts]\nfolder = "kb"\nschemas.decision = "decision.json"\n')
    repo.write("decision.json", '{"required": ["decider"]}')
    with pytest.raises(InvalidError, match="decider"):
        memory.remember("Go.", type="decision")
    assert repo.run("remember", "Go.", "--type", "decision", "--set", "decider=ana").code == 0
    assert memory.remember("Other.").path.startswith("kb/") and repo.problems() == []
    repo.write("decision.json", f'{{"$ref": "{(repo.root / "passdown.toml").as_uri()}"}}')
    assert repo.problems() == [("error", "schema")]


@pytest.mark.parametrize(
    ("bundle", "query"), [("acme_retail", "gross margin"), ("ga4", "purchasers")]
)
def test_a_real_bundle_just_works(repo, memory, samples, bundle, query):
    repo.copy(samples / "okf" / bundle, f"docs/operator/facts/{bundle}")
    before = repo.files()
    assert repo.problems() == []
    assert memory.search(query)[0].id.endswith("/" + query.replace(" ", "-"))
    assert memory.list().total == sum(not p.endswith(("index.md", "log.md")) for p in before)
    assert memory.prime().text and repo.files() == before


def test_a_chain_survives_edits_and_a_purge(repo, memory):
    npm, pnpm = memory.remember("Use npm."), memory.remember("Take pnpm instead.")
    memory.edit(pnpm.id, set={"supersedes": npm.id})
    assert memory.show(npm.id).status == "deprecated"
    bun = memory.remember("Now bun.", supersedes=pnpm.id)
    for id in (bun.id, npm.id):
        with pytest.raises(InvalidError, match="circle"):
            memory.edit(npm.id, set={"supersedes": id})
    memory.forget(pnpm.id, purge=True)
    assert [hit.id for hit in memory.search("npm", limit=10**30)] == [bun.id]


def test_text_about_conflict_markers_is_accepted(repo, memory):
    text = "A conflict looks so:\n```\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n```"
    assert memory.remember(text).change and memory.note(text).change and repo.problems() == []


def test_a_record_of_another_kind_is_named_as_such(repo, memory):
    memory.plan.open("p", outcome="x")
    assert "work_plan, not fact" in repo.run("verify", "plan_p", "--json").error["message"]


def test_new_words_are_not_vouched_for(memory):
    fact = memory.remember("Deploys need approval.")
    memory.verify(fact.id, by="human:ana")
    memory.edit(fact.id, set={"tags": ["ops"]})
    assert memory.show(fact.id).labels == ["human-reviewed"]
    assert "verify" in memory.edit(fact.id, text="Deploys need no approval.").notices[0]
    assert memory.show(fact.id).labels == []


def test_verify_keeps_a_future_time_that_has_no_zone(memory):
    fact = memory.remember("The cert is valid.", fields={"stale_after": "2030-01-01T00:00:00"})
    memory.verify(fact.id)
    assert memory.show(fact.id).fields["stale_after"] == "2030-01-01T00:00:00"


def test_a_known_text_gains_what_is_given_and_loses_nothing(memory):
    fact = memory.remember("Never on Fridays.", title="Deploys", tags=["a, b"])
    text = "---\npinned: true\ntags: [c]\n---\nNever on Fridays."
    assert "keeps the title 'Deploys'" in memory.remember(text, title="Keys").notices[1]
    fields = memory.show(fact.id).fields
    assert (fields["title"], fields["tags"], fields["pinned"]) == ("Deploys", ["a", "b", "c"], True)


def test_both_ways_of_superseding_count(memory):
    a, b = memory.remember("One.").id, memory.remember("Two.").id
    new = memory.remember("Three.", supersedes=[b], fields={"supersedes": a})
    assert memory.show(new.id).fields["supersedes"] == [a, b]


def test_an_unknown_option_with_a_phrase_is_not_the_text(repo):
    assert repo.run("remember", "--text=Use pnpm, not npm.").code == 2
    assert repo.files() == {}
    for text in ("--max-old-space-size=4096 fixes the build", "-Dfoo=bar is required"):
        assert text in repo.read(repo.run("remember", text, "--json").data["path"])


def test_a_repeat_cannot_retire_or_unpin_the_known_fact(memory):
    fact = memory.remember("Use pnpm.", pin=True)
    header = f"status: deprecated\npinned: false\nsupersedes: {fact.id}"
    assert memory.remember(f"---\n{header}\n---\nUse pnpm.").change is None


def test_a_reworded_copy_is_not_vouched_for(repo, memory):
    fact = memory.remember("Old text.")
    memory.verify(fact.id, by="human:ana")
    copy = repo.read(fact.path).replace("Old text.", "New text.")
    assert memory.show(memory.remember(copy, supersedes=fact.id).id).labels == []


def test_a_fact_that_a_model_wrapped_in_a_fence(memory):
    text = "```md\n---\ntype: gotcha\ntags: [ci]\n---\nThe cache key ignores the lock file.\n```\n"
    shown = memory.show(memory.remember(text).id)
    assert (shown.fields["type"], shown.text.strip()) == ("gotcha", text.split("\n")[5])


def test_a_diff_between_two_rules_is_no_front_matter(memory):
    text = "---\n--- a/file.py\n+++ b/file.py\n---\nThe rest."
    assert memory.show(memory.remember(text).id).text.strip() == text
