import shlex

import pytest

from passdown import NotFoundError

FACTS = "docs/operator/facts"


def codes(repo):
    return [finding.code for finding in repo.memory.tidy().findings]


def clash(memory):
    return [memory.remember(f"The queue keeps {n} replicas.").id for n in (3, 5)]


def write_fact(repo, id, text, fields=""):
    repo.write(f"{FACTS}/{id}.md", f"---\ntype: fact\n{fields}---\n\n{text}\n")


@pytest.mark.slow
def test_findings_come_by_harm_in_pages_and_each_fix_settles_its_own(repo, memory):
    memory.remember("Backups are encrypted before upload.")
    memory.remember("Encrypt the backup before uploading.")
    memory.remember("Lint the templates.", scope="gone/**")
    memory.remember("The certificate is valid.", stale_after="1d")
    old = memory.remember("Replicas are a mystery.").id
    first = memory.remember("The queue keeps 3 replicas.").id
    repo.wait(days=40)
    second = memory.remember("The queue keeps 5 replicas.", supersedes=old).id
    before = repo.files()
    assert codes(repo) == ["contradiction", "orphan", "stale", "duplicate"]
    page = memory.tidy(limit=1, offset=1)
    assert (page.findings[0].code, page.total, page.next_offset) == ("orphan", 4, 2)
    assert repo.files() == before
    findings = memory.tidy().findings
    assert findings[0].ids == [second, first] and "3 or 5" in findings[0].message
    for finding in findings:
        fix = finding.otherwise.get("if nothing replaces it", finding.fix)
        assert repo.spawn(*shlex.split(fix)[1:]).code == 0
    assert repo.spawn("tidy").out == "Nothing to tidy.\n"
    assert memory.show(old).successors == memory.show(first).successors == [second]


def test_no_fix_retires_a_fact_that_says_something_of_its_own(repo, memory):
    memory.remember("The nightly job keeps 3 copies of the database, compressed.")
    repo.wait(days=1)
    memory.remember("The nightly job keeps 5 copies of the database.")
    memory.remember("Backups are encrypted before the upload to cold storage, weekly.")
    memory.remember("Backups are encrypted before the upload to cold storage, with the team's key.")
    assert codes(repo) == ["contradiction", "duplicate"]
    before = repo.files()
    assert all(repo.run(*shlex.split(f.fix)[1:]).code == 0 for f in memory.tidy().findings)
    assert repo.files() == before


def test_the_fix_keeps_what_a_person_confirmed(repo, memory):
    confirmed = memory.remember("The queue keeps 3 replicas.").id
    memory.verify(confirmed, by="human:ana")
    repo.wait(days=1)
    newer = memory.remember("The queue keeps 5 replicas.")
    assert newer.similar == confirmed and "contradicts it in a number" in newer.notices[0]
    assert memory.tidy().findings[0].ids == [confirmed, newer.id]


def test_pending_retired_and_separately_scoped_facts_are_not_compared(repo, memory):
    for folder, width in (("web", 2), ("api", 4)):
        repo.write(f"{folder}/main", "")
        assert not memory.remember(f"Indent code by {width} spaces.", scope=f"{folder}/**").similar
    memory.forget(clash(memory)[0], reason="Wrong.")
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    assert memory.remember("The queue keeps 7 replicas.").waiting
    assert codes(repo) == []


def test_a_source_makes_a_fact_long_stale_and_then_an_orphan(repo, memory, monkeypatch):
    repo.write("pay é.py", "one")
    memory.remember("Payments are retried.", sources="pay é.py")
    repo.wait(days=50)
    repo.write("pay é.py", "two")
    monkeypatch.setenv("GIT_COMMITTER_DATE", repo.now.isoformat())
    repo.commit()
    repo.wait(days=29)
    assert codes(repo) == []
    repo.wait(days=2)
    assert codes(repo) == ["stale"]
    (repo.root / "pay é.py").unlink()
    assert codes(repo) == ["orphan"]


def test_apply_merges_only_exact_copies_in_one_write_that_can_be_undone(repo, memory):
    for id, tags in (("a", "x"), ("b", "y"), ("c", "z")):
        write_fact(repo, id, "Use pnpm.", f"tags: [{tags}]\n")
    write_fact(repo, "d", "Sign the release.", "owner: ana\n")
    write_fact(repo, "e", "Sign the release.", "owner: bo\n")
    clash(memory)
    before = repo.files()
    assert memory.tidy(apply=True, dry_run=True).diff and repo.files() == before
    done = memory.tidy(apply=True)
    assert [finding.ids for finding in done.fixed] == [["a", "b"], ["a", "c"]]
    assert done.findings == memory.tidy().findings and done.total == 2
    assert memory.show("a").fields["tags"] == ["x", "y", "z"]
    assert memory.tidy(apply=True).change is None
    memory.undo()
    assert repo.files() == before


def test_an_agents_apply_waits_for_approval(repo, memory):
    for id in "ab":
        write_fact(repo, id, "Use pnpm.")
    repo.write("passdown.toml", "[facts]\napproval = true\n")
    done = memory.tidy(apply=True)
    assert done.waiting and not done.fixed and codes(repo) == ["duplicate"]
    memory.approve(done.waiting, by="human:ana")
    assert codes(repo) == [] and memory.show("b").successors == ["a"]


@pytest.mark.slow
def test_a_dismissal_merges_holds_no_text_and_lapses_when_a_fact_changes(repo, memory):
    ids = clash(memory)
    base, (finding,) = repo.commit(), memory.tidy().findings
    for branch in ("one", "two"):
        repo.git("checkout", "-q", "-b", branch, base)
        repo.wait(hours=1)
        path = repo.open(author=branch).dismiss(finding.key).path
        repo.commit(branch)
    repo.git("merge", "--no-edit", "one")
    assert codes(repo) == [] and not memory.check().problems
    assert "queue" not in path + repo.read(path)
    assert repo.spawn("tidy", "--dismiss", finding.key, "--json").data["change"] is None
    memory.verify(ids[0], by="human:ana")
    assert codes(repo) == []
    memory.edit(ids[1], text="The queue keeps 9 replicas.")
    assert codes(repo) == ["contradiction"]


@pytest.mark.slow
def test_one_wrong_key_dismisses_nothing(repo, memory):
    clash(memory)
    with pytest.raises(NotFoundError, match="no finding has the key 'nope'"):
        memory.dismiss([memory.tidy().findings[0].key, "nope"])
    assert repo.spawn("tidy", "--dismiss").code == repo.spawn("tidy", "nope").code == 2
    assert codes(repo) == ["contradiction"]


@pytest.mark.slow
def test_old_hazards_and_idle_plans_and_tracks(repo, memory, monkeypatch):
    memory.handoff(state="Begun.", next=["Go on."], hazards=["Don't log tokens."])
    memory.handoff(track="pay", state="Refunds.", next=["Test them."])
    assert repo.spawn("plan", "open", "login", "--outcome", "Sign in.").code == 0
    (plan,) = memory.list(kind="plan").records
    memory.edit(plan.id, set={"opened_at": "2026-05-17"})
    monkeypatch.setenv("GIT_COMMITTER_DATE", repo.now.isoformat())
    repo.commit()
    repo.wait(days=30)
    memory.handoff(state="Halfway.", hazards=["Mind the cache."])
    assert codes(repo) == []
    repo.wait(days=5)
    assert codes(repo) == ["old-hazard", "idle", "idle"]
    findings = memory.tidy().findings
    assert "35 days" in findings[0].message
    for finding in findings:
        assert repo.spawn(*shlex.split(finding.fix)[1:]).code == 0, finding.fix
    assert codes(repo) == []


@pytest.mark.slow
def test_a_tracks_old_hazard_is_found_even_once_it_is_closed(repo, memory):
    memory.handoff(state="Begun.", next=["Go on."])
    for name in ("open", "done"):
        memory.handoff(track=name, state="Begun.", hazards=[f"Mind the {name} gate."])
    repo.wait(days=31)
    for name in ("open", "done"):
        memory.handoff(track=name, state="Halfway.", hazards=[f"New to {name}."])
    memory.track.close("done")
    findings = memory.tidy().findings
    assert sorted(f.texts[0] for f in findings) == ["Mind the done gate", "Mind the open gate"]
    for finding in findings:
        assert "31 days" in finding.message and "drop" not in finding.fix
        assert repo.spawn(*shlex.split(finding.otherwise["if it no longer applies"])[1:]).code == 0
    assert "Mind the" not in repo.run("track", "hazards").out
    assert "done" not in repo.run("track", "list").out


def test_a_fact_that_misled_a_run_is_found(repo, memory):
    id = memory.remember("The port is 80.").id
    run = {"subject": "ci", "adjustments": [{"table": "facts", "id": id, "failures": 1}]}
    memory.learn.apply(memory.learn.propose(run).id, report="compliance_pass: true")
    assert codes(repo) == ["misled"]


def test_history_that_git_cannot_read_hides_no_other_finding(repo, memory):
    repo.write("pay.py", "one")
    memory.remember("Payments are retried.", sources="pay.py")
    repo.commit()
    first = repo.git("rev-parse", "HEAD").strip()
    repo.write("pay.py", "two")
    clash(memory)
    repo.commit()
    lost = repo.root / ".git/objects" / first[:2] / first[2:]
    lost.chmod(0o600)
    lost.unlink()
    repo.wait(days=400)
    found = memory.tidy()
    assert [finding.code for finding in found.findings] == ["contradiction"]
    assert "git log" in found.notices[0]
