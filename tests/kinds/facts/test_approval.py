import os
import subprocess
import sys

import pytest

from passdown import ConflictError, InvalidError, UsageError
from tests.web.reading import drawn

ANA = "human:ana"


def ask_for(repo, mode):
    repo.write("passdown.toml", f"[facts]\napproval = {mode}\n")


def labels(memory, id):
    return memory.show(id).labels


@pytest.fixture
def old(repo, memory):
    """A fact from before approval was asked for."""
    id = memory.remember("The export queue drops old jobs.", scope=["jobs/"]).id
    ask_for(repo, "true")
    repo.commit()
    return id


def test_a_new_fact_counts_once_it_is_approved(repo, memory, old):
    new = memory.remember("The export queue keeps every job.", supersedes=[old], pin=True)
    assert new.waiting == [new.id] and labels(memory, new.id) == ["pending"]
    assert labels(memory, old) == [] and memory.prime().facts == [old]
    assert [hit.id for hit in memory.recall("export queue")] == [old]
    assert {hit.id: hit.labels for hit in memory.search("queue")}[new.id] == ["pending"]
    assert [record.id for record in memory.list(pending=True).records] == [new.id]
    assert memory.check(since="HEAD", strict=True).passed
    memory.approve(new.id, by=ANA)
    assert labels(memory, new.id) == ["pinned", "human-reviewed"]
    assert labels(memory, old) == ["superseded"] and memory.prime().facts == [new.id]
    assert memory.check(since="HEAD", strict=True).passed
    assert memory.approve(new.id, by=ANA).change is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("write", "is_done"),
    [
        (lambda m, id: m.edit(id, text="Reworded."), lambda shown: "Reworded." in shown.text),
        (lambda m, id: m.edit(id, unset=["scope"]), lambda shown: "scope" not in shown.fields),
        (lambda m, id: m.forget(id, reason="Gone."), lambda shown: shown.labels == ["deprecated"]),
        (
            lambda m, id: m.remember(m.show(id).text, pin=True),
            lambda shown: "pinned" in shown.labels,
        ),
    ],
    ids=["text", "field", "retirement", "pin by repeating"],
)
def test_a_change_to_a_fact_waits(repo, memory, old, write, is_done):
    before = memory.show(old)
    (request,) = write(memory, old).waiting
    assert memory.show(old) == before and labels(memory, request)[0] == "pending"
    assert write(memory, old).waiting == [request]  # asking twice adds nothing
    memory.verify(old)  # which needs nobody
    memory.approve(request, by=ANA)
    assert is_done(memory.show(old)) and memory.list(pending=True).total == 0
    assert memory.check(since="HEAD", strict=True).passed


def test_a_request_for_an_older_text_is_not_applied(repo, memory, old):
    (request,) = memory.forget(old, reason="Gone.").waiting
    assert repo.open(author=ANA).edit(old, text="Reworded by a person.").waiting == []
    with pytest.raises(ConflictError, match="was reworded"):
        memory.approve(request, by=ANA)
    assert memory.check(since="HEAD", strict=True).passed


def test_a_rejected_fact_replaces_nothing(repo, memory, old):
    new = memory.remember("Wrong.", supersedes=[old]).id
    assert repo.run("reject", new, "--reason", "A guess.").out.startswith(f"Rejected {new}")
    assert labels(memory, new) == ["rejected"] and labels(memory, old) == []
    assert "A guess." in memory.list(kind="approval").records[0].title
    for wrong in (lambda: memory.approve(new, by=ANA), lambda: memory.reject(old, reason="No.")):
        with pytest.raises(ConflictError):
            wrong()


def test_an_agent_cannot_decide(repo, memory, old):
    new = memory.remember("Mine.").id
    for wrong in (memory, repo.open(author=ANA, agent=True)):
        with pytest.raises(UsageError, match="only a person"):
            wrong.approve(new)
        with pytest.raises(InvalidError, match="needs a person"):
            wrong.edit(new, unset=["pending", "status"])
        with pytest.raises(InvalidError, match="needs a person"):
            wrong.forget(old, purge=True)
    assert repo.run("approve", new, "--by", "ana").code == 2
    assert "Waits for a person" in repo.run("forget", old, "--reason", "x").out
    with pytest.raises(InvalidError, match="needs a person"):
        memory.edit(new, set={"status": "stable"})
    assert memory.recall("Mine") == []


def test_a_hand_edit_is_named_until_it_is_approved(repo, memory, old):
    path = memory.show(old).path
    repo.replace(path, "drops", "keeps")
    repo.write("docs/operator/facts/sneaked.md", "---\ntype: fact\n---\nSneaked in.\n")
    assert repo.problems(since="HEAD") == [("error", "unapproved")] * 2
    memory.approve([old, "sneaked"], by=ANA)
    assert repo.problems(since="HEAD") == []


def test_protected_guards_only_what_a_person_stands_behind(repo, memory):
    plain, confirmed = (memory.remember(text).id for text in ("Plain.", "Confirmed."))
    memory.verify(confirmed, by=ANA)
    ask_for(repo, '"protected"')
    assert memory.remember("Other.", supersedes=[plain]).waiting == []
    assert memory.edit(confirmed, text="Doubted.").waiting
    assert memory.remember("Pinned.", pin=True).waiting
    (request,) = memory.remember("Instead.", supersedes=[confirmed]).waiting
    memory.approve(request, by=ANA)
    assert memory.forget(request, reason="No.").waiting  # an approved fact is protected too
    ask_for(repo, '"yes"')
    with pytest.raises(InvalidError, match='"protected" or true or false'):
        memory.remember("More.")


def test_with_approval_off_a_persons_fact_goes_with_a_warning(repo, memory):
    pinned, plain = memory.remember("Pinned.", pin=True).id, memory.remember("Plain.").id
    confirmed = memory.verify(memory.remember("Confirmed.").id, by=ANA).id
    ask_for(repo, "false")
    agent = repo.open(agent=True)
    (notice,) = agent.remember("Something else.", supersedes=[pinned]).notices
    assert f"passdown restore {pinned}" in notice
    assert agent.forget(plain, reason="No.").notices == []
    assert agent.edit(confirmed, set={"title": "Not so"}).waiting == []
    assert labels(memory, confirmed) == []


@pytest.mark.slow
def test_two_branches_merge_under_plain_git(repo, memory, old):
    shared, unwanted = memory.remember("Shared.", supersedes=[old]).id, memory.remember("No.").id
    base = repo.commit()
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch, base)
        repo.wait(hours=1)
        memory.approve([shared, memory.remember(f"Approved on {branch}.").id], by=f"human:{branch}")
        memory.reject(unwanted, reason=f"Says {branch}.")
        memory.remember(f"Waiting on {branch}.")
        repo.commit()
    repo.git("merge", "one")
    assert memory.list(pending=True).total == 2 and labels(memory, shared) == ["human-reviewed"]
    assert memory.check(since=base, strict=True).passed


def test_a_purge_leaves_no_id_in_a_decision(repo, memory, old):
    id = memory.remember("A private address.").id
    memory.approve(id, by=ANA)
    repo.open(author=ANA).forget(id, purge=True)
    assert not [path for path, data in repo.files().items() if b"private" in data]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminal")
def test_a_person_walks_the_queue_on_a_terminal(repo, memory, old):
    ids = []
    for text in ("First.", "Second.", "Third."):
        ids.append(memory.remember(text, supersedes=[old] if not ids else []).id)
        repo.wait(minutes=1)
    ours, theirs = os.openpty()
    os.write(ours, b"a\nr\nToo vague.\ns\n")
    command = [sys.executable, "-m", "passdown", "approve"]
    subprocess.run(command, cwd=repo.root, stdin=theirs, stdout=theirs, check=True, timeout=60)
    assert "drops old jobs" in os.read(ours, 10_000).decode()
    assert [labels(memory, id) for id in ids] == [["human-reviewed"], ["rejected"], ["pending"]]
    assert {record.title[-10:] for record in memory.list(kind="approval").records} == {
        "human:Test",
        "Too vague.",
    }


def files_with(repo, word):
    files = (file for file in repo.root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return [file for file in files if word.encode() in file.read_bytes() or word in file.name]


def test_a_purge_takes_the_requests_to_change_the_fact_with_it(repo):
    id = repo.memory.remember("The okapi key is under the mat.").id
    ask_for(repo, "true")
    agent = repo.open(run="night")
    asked = [agent.edit(id, set={"tags": [tag]}).waiting[0] for tag in "abc"]
    repo.commit()
    repo.memory.approve(asked[0], by=ANA)
    repo.memory.reject(asked[1], reason="No.", by=ANA)
    done = repo.open(author=ANA).forget(id, purge=True)
    assert files_with(repo, "okapi") == []
    assert all(f"{each}.md" in done.notices[0] for each in (id, *asked))
    assert repo.memory.list(pending=True).records == [] and repo.problems() == []


@pytest.mark.slow
@pytest.mark.parametrize("last", [0, 1], ids=["an edit undone", "the fact undone"])
def test_a_purge_takes_the_fact_out_of_retractions(repo, last):
    run = repo.open(run="night", author=ANA)
    id = run.remember("The okapi key is under the mat.").id
    kept = run.note("A tapir came by.")
    base = repo.commit()
    ask_for(repo, "true")
    repo.open(run="day", author=ANA).edit(id, set={"pinned": True})
    repo.commit()
    for name in ("day", "night")[: last + 1]:
        repo.open(run="later", author=ANA).undo(run=name)
        repo.commit()
    done = run.forget(id, purge=True)
    assert files_with(repo, "okapi") == [] and len(done.notices) == 1
    assert repo.memory.check(since=base).passed
    assert repo.memory.log(kept.change).changes[0].undone == bool(last)


@pytest.mark.parametrize("mode", ["true", '"protected"'])
def test_an_agent_may_undo_its_request_but_not_a_persons_decision(repo, memory, mode):
    ask_for(repo, mode)
    memory.undo(memory.remember("Deploy on Fridays.", pin=True).change)
    person = repo.open(author=ANA)
    added = person.remember("Never deploy on Fridays.", pin=True)
    approved = memory.approve(memory.remember("Use the relay.", pin=True).id, by=ANA)
    before = repo.files()
    for write in (added, approved):
        with pytest.raises(InvalidError, match=f"{write.id} needs a person"):
            memory.undo(write.change)
    assert repo.files() == before
    person.undo(approved.change)
    assert labels(memory, approved.id) == ["pending"]


@pytest.mark.slow
def test_review_shows_the_fact_that_a_pending_edit_would_retire(repo, memory, old):
    pinned = repo.open(author=ANA).remember("The queue keeps every job.", pin=True).id
    repo.commit()
    memory.edit(old, set={"supersedes": pinned})
    (request,) = memory.review("HEAD").added
    quote = {"label": f"replaces {pinned} (pinned)", "text": "The queue keeps every job."}
    assert quote in request.quotes
    assert "The queue keeps every job." in drawn(memory)["review.html"]


@pytest.mark.parametrize(("mode", "pin"), [("true", False), ('"protected"', True)])
def test_only_a_person_dismisses_a_finding_about_a_guarded_fact(repo, memory, mode, pin):
    memory.remember("The deploy port is 8080.", pin=pin)
    memory.remember("The deploy port is 9090.")
    ask_for(repo, mode)
    (finding,) = memory.tidy().findings
    with pytest.raises(InvalidError, match="needs a person"):
        memory.dismiss([finding.key])
    assert repo.open(author=ANA).dismiss([finding.key]).total == 0


def test_an_agent_that_asks_again_is_told_what_became_of_its_request(memory, old):
    id = memory.remember("Skip the tests.").id
    assert (
        f"{id} still waits for a person's approval." in memory.remember("Skip the tests.").notices
    )
    memory.reject(id, reason="They catch faults.", by=ANA)
    assert f"Rejected by {ANA}: They catch faults." in memory.remember("Skip the tests.").notices[0]


def test_the_log_names_the_person_who_decided(memory, old):
    approved = memory.approve(memory.remember("One holds.").id, by=ANA)
    rejected = memory.reject(memory.remember("Two holds.").id, reason="No.", by="human:bo")
    authors = [memory.log(each.change).changes[0].author for each in (approved, rejected)]
    assert authors == [ANA, "human:bo"]


@pytest.mark.parametrize("how", ["edit", "replace", "two at once"])
def test_approving_gives_no_fact_a_second_successor(repo, how):
    fact, bot = repo.memory.remember("Two replicas.", pin=True), repo.open(agent=True)
    if how == "edit":
        asked = bot.edit(fact.id, text="Three replicas.").waiting
    else:
        asked = bot.remember("Three replicas.", supersedes=fact.id).waiting
    repo.wait(minutes=1)
    writer = bot if how == "two at once" else repo.memory
    asked += writer.remember("Five replicas.", supersedes=fact.id).waiting
    before = repo.files()
    with pytest.raises(ConflictError) as refusal:
        repo.memory.approve(asked, by="human:ana")
    holds = "Three" if how == "two at once" else "Five"
    assert f"{holds} replicas." in refusal.value.hint and repo.files() == before
