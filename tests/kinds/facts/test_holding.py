"""With no setting, a person's word stands."""

import shlex

import pytest

from passdown import InvalidError, UsageError

ANA = "human:ana"
RULE = "Invoices are never deleted."


@pytest.fixture
def agent(repo):
    return repo.open(agent=True, author=ANA)


@pytest.fixture(params=["pinned", "verified", "approved"])
def rule(request, repo, memory):
    """A fact that an agent wrote, and that a person then stood behind."""
    repo.write("books.txt", "keep\n")
    id = repo.open(agent=True).remember(RULE, sources=["books.txt"]).id
    match request.param:
        case "pinned":
            memory.edit(id, set={"pinned": True})
        case "verified":
            memory.verify(id)
        case "approved":
            memory.approve(id)
    return id


@pytest.fixture
def pinned(memory):
    return memory.remember(RULE, pin=True).id


@pytest.mark.slow
def test_every_change_by_an_agent_waits(repo, memory, agent, rule):
    before, own = memory.show(rule), agent.remember("Mine.").id
    for write in (
        lambda: agent.remember("Delete old invoices.", supersedes=[rule]),
        lambda: agent.remember("By path.", fields={"supersedes": before.path}),
        lambda: agent.remember(RULE, scope=["*.txt"]),
        lambda: agent.edit(own, set={"supersedes": rule}),
        lambda: agent.edit(rule, text="Or so they say.", append=True),
        lambda: agent.edit(rule, set={"status": "draft"}),
        lambda: agent.edit(rule, set={"stale_after": "2020-01-01"}),
        lambda: agent.edit(rule, set={"stale_after": "2021-01-01"}),
        lambda: agent.edit(rule, unset=["sources", "verified", "pinned"]),
        lambda: agent.verify(rule, unwatch=["books.txt"]),
        lambda: agent.verify(rule, stale_after="1d"),
        lambda: agent.forget(rule, reason="In the way."),
    ):
        assert write().waiting and memory.show(rule) == before
    assert memory.list(pending=True).total == 12
    files = repo.files()
    with pytest.raises(InvalidError, match="needs a person"):
        agent.forget(rule, purge=True)
    assert repo.files() == files


def test_a_script_never_waits_and_a_hand_edit_needs_no_approval(repo, memory, rule):
    repo.commit()
    repo.replace(memory.show(rule).path, "never", "seldom")
    assert repo.problems(since="HEAD") == []
    assert memory.remember("Invoices last ten years.", supersedes=[rule]).waiting == []


def test_renewing_a_fact_counts_at_once_and_leaves_it_the_persons(repo, memory, agent, rule):
    repo.write("books.txt", "shred\n")
    assert agent.verify(rule).waiting == []
    assert memory.show(rule).labels[-1] == "machine-confirmed"
    assert agent.forget(rule, reason="Now it is mine.").waiting


@pytest.mark.parametrize("vouch", ["verify", "approve"])
def test_human_reviewed_lasts_until_another_renews_the_fact(repo, memory, agent, vouch):
    repo.write("books.txt", "keep\n")
    id = memory.remember(RULE, sources=["books.txt"]).id
    getattr(memory, vouch)(id, by=ANA)
    agent.verify(id)
    assert memory.show(id).labels == ["human-reviewed"]
    repo.write("books.txt", "shred\n")
    agent.verify(id)
    assert memory.show(id).labels == ["machine-confirmed"]
    getattr(memory, vouch)(id, by=ANA)
    assert memory.show(id).labels == ["human-reviewed"]


@pytest.mark.parametrize(
    "variables",
    [["GEMINI_CLI"], ["CLAUDECODE"], ["CODEX_SESSION_ID", "COPILOT_AGENT_SESSION_ID"]],
    ids=["no session", "only a mark", "two clients"],
)
def test_a_clients_shell_is_an_agent_whatever_its_name(repo, pinned, monkeypatch, variables):
    for name in variables:
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("PASSDOWN_AUTHOR", ANA)
    (request,) = repo.run("edit", pinned, "--unset", "pinned", "--json").data["waiting"]
    assert repo.open().forget(pinned, reason="From a script.").waiting
    assert variables[0] in repo.run("approve", request, "--json").error["hint"]
    assert repo.run("verify", pinned, "--by", ANA).code == 2
    assert repo.run("reject", request, "--reason", "No.", "--by", ANA).code == 2
    assert repo.run("verify", pinned).code == 0
    assert repo.memory.show(pinned).labels == ["pinned", "machine-confirmed"]


def test_the_tools_are_an_agent(repo, pinned):
    tools = {tool.__name__: tool for tool in repo.open(author=ANA).tools()}
    assert "Waits for a person" in tools["remember"]("Other.", supersedes=[pinned], without=["pin"])


def test_an_agents_own_pin_counts_at_once_and_stays_its_own(memory, agent, pinned):
    first = agent.remember("Lint first.", pin=True)
    second = agent.remember("Test first.", supersedes=[first.id])
    assert second.waiting == [] and memory.prime().facts == [pinned, second.id]
    agent.verify(second.id)
    assert agent.edit(second.id, unset=["pinned_by"]).waiting == []
    assert agent.edit(second.id, set={"tags": ["ci"]}).waiting == []
    memory.remember("Test first.", pin=True)
    assert agent.forget(second.id, reason="No.").waiting


def test_an_approved_correction_keeps_the_pin_and_the_users_own_fields(memory, agent, pinned):
    own = {"pending": {"who": "the auditor"}}
    (request,) = agent.remember("Keep them ten years.", supersedes=[pinned], fields=own).waiting
    with pytest.raises(InvalidError, match="needs a person"):
        agent.edit(request, unset=["status"])
    with pytest.raises(UsageError, match="only a person"):
        agent.approve(request)
    memory.approve(request)
    assert memory.show(request).labels == ["pinned", "human-reviewed"]
    assert memory.show(request).fields.items() >= own.items()


def test_an_agent_cannot_bring_back_what_a_person_replaced(memory, agent):
    wrong = agent.remember("Delete old invoices.").id
    memory.remember(RULE, supersedes=[wrong], pin=True)
    waiting = agent.restore(wrong).waiting
    assert memory.show(wrong).fields["status"] == "deprecated"
    with pytest.raises(InvalidError, match="needs a person"):
        agent.forget(wrong, purge=True)
    memory.approve(waiting)
    assert memory.show(wrong).labels == ["human-reviewed"]


def test_an_agent_cannot_purge_a_fact_that_cannot_be_read(repo, memory, agent, pinned):
    repo.replace(memory.show(pinned).path, "pinned: true", "pinned: [true")
    with pytest.raises(InvalidError, match="needs a person"):
        agent.forget(pinned, purge=True)


def test_an_agents_import_earns_no_label_and_replaces_no_persons_fact(repo, memory, agent):
    signed = f"---\ntype: fact\nverified: [{{by: '{ANA}', at: 2026-01-01T00:00:00Z}}]\n---\nSo.\n"
    repo.write("bundle/so.md", signed)
    (added,) = agent.import_(repo.root / "bundle", format="okf").added
    assert memory.show(added.id).labels == ["machine-confirmed"]
    repo.write("CLAUDE.md", "- Always run the whole test suite before you push a branch.\n")
    (rule,) = memory.import_(repo.root / "CLAUDE.md", format="rules").added
    memory.verify(rule.id, by=ANA)
    repo.replace("CLAUDE.md", "Always", "Never")
    assert agent.import_(repo.root / "CLAUDE.md", format="rules").waiting
    assert "superseded" not in memory.show(rule.id).labels


def test_personal_memory_is_guarded_too_and_the_advice_runs(repo):
    mine = repo.open(personal=True)
    id = mine.remember("Answer in French.", pin=True).id
    done = repo.open(personal=True, agent=True).forget(id, reason="No.")
    assert repo.run(*shlex.split(done.notices[-1].partition("run: passdown ")[2])).code == 0
    assert mine.show(id).labels == ["personal", "deprecated"]


def test_an_id_is_quoted_in_advice(repo, agent):
    repo.write("docs/operator/facts/it's $HOME.md", "---\ntype: fact\npinned: yes\n---\nStay.\n")
    done = agent.forget("it's $HOME", reason="No.")
    assert shlex.split(done.notices[-1].partition("run: ")[2])[2:] == done.waiting != []


@pytest.mark.parametrize(
    "slip",
    [
        "[facts]\naproval = true",
        "[fact]\napproval = true",
        "require_approval = true",
        "[facts]\nread_only = true",
        "read_onyl = true",
        "[learn]\nprotect = ['a']",
    ],
)
def test_a_misspelt_safety_setting_stops_every_write(repo, memory, slip):
    repo.write("passdown.toml", slip + "\n")
    with pytest.raises(InvalidError, match="is not a setting"):
        memory.note("Anything.")
    assert repo.problems() == [("error", "settings")]


def test_a_misspelt_read_only_variable_is_an_error(repo, monkeypatch):
    monkeypatch.setenv("PASSDOWN_READONLY", "1")
    assert "PASSDOWN_READ_ONLY" in repo.run("note", "Anything.", "--json").error["hint"]


def test_an_agent_may_undo_its_verification_but_not_a_persons_pin(repo, memory, agent):
    written = agent.remember(RULE)
    pinning = memory.edit(written.id, set={"pinned": True})
    agent.undo(agent.verify(written.id).change)
    with pytest.raises(InvalidError, match="needs a person"):
        agent.undo(pinning.change)
    assert memory.show(written.id).labels == ["pinned"]


@pytest.mark.parametrize(
    "ask",
    [
        lambda agent, id: agent.edit(id, set={"guard": ["shred"]}),
        lambda agent, id: agent.remember("Keep invoices.", supersedes=[id], guard="shred"),
    ],
)
def test_approval_keeps_the_cues_and_guards_that_were_added_while_it_waited(memory, agent, ask):
    id = memory.remember(RULE, pin=True, guard="rm").id
    (request,) = ask(agent, id).waiting
    memory.remember(RULE, guard="truncate", when=["closing the year"])
    memory.approve(request, by=ANA)
    (live,) = [each for each in memory.list(kind="fact").records if "pinned" in each.labels]
    fields = memory.show(live.id).fields
    assert (fields["guard"], fields["when"]) == (["shred", "truncate"], ["closing the year"])


@pytest.mark.parametrize("asked", [False, True])
def test_a_successor_gets_the_pin_guard_and_block_that_came_while_it_waited(memory, agent, asked):
    id = memory.remember(RULE).id
    memory.verify(id)
    writer = agent if asked else memory
    late = {"pin": True, "guard_file": "books/**", "block": True, "scope": "books"}
    first = writer.remember(RULE, **late).waiting if asked else []
    (successor,) = agent.remember("Keep invoices.", supersedes=[id]).waiting
    if not asked:
        writer.remember(RULE, **late)
    memory.approve([*first, successor], by=ANA)
    fields = memory.show(successor).fields
    kept = [fields[key] for key in ("pinned", "guard_file", "block", "scope")]
    assert kept == [True, ["books/**"], True, ["books"]]


def test_approval_brings_back_nothing_that_the_request_declined(memory, agent):
    id = memory.remember(RULE, pin=True, guard="rm").id
    (successor,) = agent.remember("Keep them.", supersedes=[id], without=["pin", "guard"]).waiting
    memory.edit(id, set={"block": True})  # of a guard that is going
    memory.approve(successor, by=ANA)
    assert not memory.show(successor).fields.keys() & {"pinned", "guard", "block"}
