"""Team stores, through a real `git daemon` on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

from passdown import (
    ConflictError,
    InvalidError,
    Memory,
    NotFoundError,
    PassdownError,
    RemoteError,
    UsageError,
)
from passdown.store.index import reach
from passdown.store.index.actions import Action
from tests.support import FAKE_TOKEN, Repo, need

RULE = "The gateway drops requests after thirty seconds."
FACTS = "docs/operator/facts"


class Team(Repo):
    """A maintainer's clone, of a bare repository whose default branch is `trunk`."""

    def publish(self, *options):
        self.commit()
        self.git("push", "-q", *options, str(self.bare), "HEAD:trunk")

    def add(self, text, **details):
        id = self.memory.remember(text, **details).id
        self.publish()
        return id

    def pull(self):
        self.git("pull", "-q", "--no-rebase", str(self.bare), "trunk")
        return self.memory

    def protect(self):
        hook = self.bare / "hooks/update"
        hook.write_bytes(b'#!/bin/sh\ntest "$1" != refs/heads/trunk\n')
        hook.chmod(0o755)
        return hook


@pytest.fixture
def team(tmp_path):
    team = Team.create(tmp_path / "maintainer")
    team.bare = tmp_path / "served/team.git"
    team.git("init", "-q", "--bare", "--initial-branch=trunk", str(team.bare))
    team.url, team.rule = str(team.bare), team.add(RULE)
    return team


@pytest.fixture
def daemon(team):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    program = os.path.join(team.git("--exec-path"), "git-daemon")
    options = ["--listen=127.0.0.1", f"--port={port}", "--export-all", "--enable=receive-pack"]
    with subprocess.Popen([need(program), *options, f"--base-path={team.bare.parent}"]) as server:
        team.url = f"git://127.0.0.1:{port}/team.git"
        try:
            while not team.git("ls-remote", team.url, check=False):
                assert server.poll() is None
                time.sleep(0.05)
            yield server
        finally:
            server.terminate()


@pytest.fixture
def attached(memory, team):
    memory.attach(team.url, name="acme")


def clone_of(repo):
    return Repo(repo.open(store="acme").root)


def texts(memory):
    return {fact.title for fact in memory.list(kind="fact", limit=1000).records}


def hook(repo, at, tool="", run="one", **given):
    event = {"session_id": run, "cwd": str(repo.root), "tool_name": tool, "tool_input": given}
    words = ["prime", "--hook", "claude", *(["--at", at] if at else [])]
    return repo.spawn(*words, stdin=json.dumps(event | given).encode()).out


@pytest.mark.slow
def test_live_facts_take_part_and_are_copied_nowhere(repo, memory, team, tmp_path):
    team.write("ci.yml", "retries: 3\n")
    team.memory.handoff(state="The gateway is being rebuilt.")
    team.memory.forget(team.memory.remember("The gateway is in Oslo.").id, reason="Moved.")
    scoped = team.add("CI has retries: 3.", scope="*.tf", sources="ci.yml", pin=True)
    team.write("ci.yml", "retries: 9\n")
    team.add("Others share main.", guard="git push --force", block=True)
    assert "3 live facts" in memory.attach(team.url, name="acme").notices[0]
    assert [(hit.id, hit.labels) for hit in memory.search("gateway")] == [(team.rule, ["acme"])]
    assert memory.recall("why does the gateway drop requests")[0].id == team.rule
    assert memory.recall(files=["infra/main.tf"])[0].labels == ["acme", "pinned"]
    assert memory.recall(files=["ci.yml"]) == [] and memory.show(scoped).drift == []
    assert memory.recall(command="git push --force")[0].labels[0] == "acme"
    assert f"[{scoped}, acme]" in memory.prime().text
    assert str(clone_of(repo).root / FACTS) in repo.run("show", team.rule[-6:]).out
    assert memory.export(tmp_path / "out").rows == 0
    repo.open(store="acme", agent=True).remember("The gateway wants a header.")
    assert repo.run("view", "--out", tmp_path / "site").code == 0
    assert not any(b"gateway" in data for data in Repo(tmp_path / "site").files().values())
    assert list(repo.files()) == ["passdown.toml"] and repo.problems() == []
    memory.detach("acme")
    assert memory.search("gateway") == [] and "acme" not in repo.read("passdown.toml")


def test_a_rule_that_the_team_imported_is_not_judged_by_this_projects_file(repo, memory, team):
    team.write("AGENTS.md", "- Never deploy the gateway on a Friday.\n")
    team.memory.import_(team.root / "AGENTS.md", format="rules")
    team.publish()
    repo.write("AGENTS.md", "- Use tabs for indentation everywhere.\n")
    memory.attach(team.url, name="acme")
    assert "Friday" in memory.recall("deploy the gateway on Friday")[0].snippet


@pytest.mark.slow
def test_hooks_tell_and_guard_once_a_sync_brings_the_fact(repo, memory, team, attached):
    read = {"tool": "Read", "file_path": str(repo.root / "main.tf")}
    for _ in range(2):  # the second time, the index answers alone
        assert hook(repo, "tool", **read) == hook(repo, "guard", "Bash", command="make wipe") == ""
    scoped = team.add("Plan before you apply.", scope="*.tf")
    block = team.add("It wipes the shared cache.", guard="make wipe", block=True)
    memory.sync()
    for run in ("one", "two"):
        assert scoped in hook(repo, "tool", run=run, **read)
        assert f"[{block}, acme, which blocks" in hook(repo, "guard", "Bash", command="make wipe")
    assert "acme" in hook(repo, "prompt", prompt="Why does the gateway drop requests?")


@pytest.mark.slow
def test_the_projects_index_answers_for_its_teams_until_one_changes(repo, memory, team, attached):
    root, wipe = str(repo.root), Action("make wipe")

    def settle():
        time.sleep(0.1)  # a stamp is trusted once the file clock has moved on
        memory.recall("anything")

    settle()
    assert not reach.may_stop(root, wipe) and not reach.may_apply(root, [f"{root}/main.tf"])
    repo.open(store="acme").remember("It wipes the cache.", guard="make wipe", scope="*.tf")
    for _ in range(2):
        assert reach.may_stop(root, wipe) and reach.may_apply(root, [f"{root}/main.tf"])
        settle()
    assert not reach.may_stop(root, Action("ls")) and not reach.may_apply(root, [f"{root}/a.py"])


@pytest.mark.slow
def test_the_projects_own_fact_comes_first_and_can_supersede_the_teams(
    repo, memory, team, attached
):
    other = Repo.create(repo.root.with_name("other")).memory
    other.attach(team.url, name="shared")
    own = memory.remember("Here the gateway drops requests after sixty seconds.").id
    for hits in (memory.search("gateway drops requests"), memory.recall("gateway drops requests")):
        assert [hit.id for hit in hits] == [own, team.rule]
    memory.edit(own, set={"supersedes": team.rule})
    assert [hit.id for hit in memory.search("thirty")] == [own]
    assert memory.show(team.rule).successors == [own] and repo.problems() == []
    assert other.search("gateway")[0].labels == ["shared"]
    newer = memory.remember("The gateway waits for ever.", supersedes=own).id
    assert [hit.id for hit in memory.search("gateway")] == [newer] and repo.problems() == []
    memory.forget(newer, reason="It does not.")
    assert [hit.id for hit in memory.search("gateway")] == [team.rule]


@pytest.mark.slow
@pytest.mark.parametrize("binding", [{"pin": True}, {"guard": "make wipe", "block": True}])
def test_only_a_person_sets_aside_a_teams_pin_or_block(repo, memory, team, binding):
    id, agent = team.add("Never wipe the cache.", **binding), repo.open(agent=True)
    repo.write("passdown.toml", "[facts]\napproval = false\n")
    memory.attach(team.url, name="acme")
    assert not agent.remember("Here it waits longer.", supersedes=team.rule).waiting
    asked = agent.remember("Wiping is fine here.", supersedes=id)
    assert agent.remember("Wipe away.", fields={"supersedes": f"acme:{id}"}).waiting
    assert asked.waiting and "superseded" not in memory.show(id).labels
    with pytest.raises(InvalidError, match="needs a person"):
        agent.detach("acme")
    memory.approve(asked.id)
    assert "superseded" in memory.show(id).labels and memory.recall(command="make wipe") == []
    forgotten = memory.forget(asked.id, reason="It is not.")
    assert agent.restore(asked.id).waiting
    with pytest.raises(InvalidError, match="needs a person"):
        agent.undo(forgotten.change)


@pytest.mark.slow
@pytest.mark.parametrize("binding", [{"pinned": True}, {"guard": "make wipe", "block": True}])
def test_an_agents_override_yields_once_the_team_binds_the_fact(repo, memory, team, binding):
    other, agent = team.add("Staging sleeps at night."), repo.open(agent=True)
    memory.attach(team.url, name="acme")
    repo.commit()
    own = agent.remember("Here the gateway waits longer.", supersedes=team.rule).id
    memory.remember("Here staging stays up.", supersedes=other)
    assert memory.show(team.rule).labels == ["acme", "superseded"] and repo.problems() == []
    assert f"sets aside acme:{team.rule}" in repo.run("review").out
    for id in (team.rule, other):
        team.memory.edit(id, set=binding)
    team.publish()
    memory.sync()
    assert not agent.edit(own, set={"tags": ["net"]}).waiting
    assert agent.edit(own, unset=["yields_to"]).waiting
    assert "superseded" not in memory.show(team.rule).labels
    assert "superseded" in memory.show(other).labels
    memory.edit(own, unset=["yields_to"])
    assert "superseded" in memory.show(team.rule).labels


@pytest.mark.slow
def test_an_agent_has_no_way_round_the_wait(repo, memory, team):
    repo.write("passdown.toml", f"[stores]\nacme = {json.dumps(team.url)}\n")
    agent, edited = repo.open(agent=True), f"{FACTS}/{team.rule}.md"
    with pytest.raises(InvalidError, match="not read and may have pins"):
        agent.detach("acme")
    assert "passdown sync" in repo.run("show", team.rule).err
    agent.sync()
    in_store = repo.open(store="acme", agent=True)
    in_store.undo(in_store.remember("A slip.").change)
    for write in (lambda: in_store.init(move="elsewhere"), lambda: agent.sync(prefer="ours")):
        with pytest.raises(InvalidError, match="needs a person"):
            write()
    clone_of(repo).write(edited, clone_of(repo).read(edited).replace("thirty", "nine"))
    with pytest.raises(InvalidError, match="edited by hand"):
        agent.sync()
    assert texts(team.pull()) == {RULE}
    memory.sync()
    assert texts(team.pull()) == {RULE.replace("thirty", "nine")}


@pytest.mark.slow
def test_what_was_purged_here_or_is_this_machines_is_not_pushed(repo, memory, team):
    shutil.rmtree(team.root / ".passdown")
    team.write(".passdown/.gitignore", "")
    team.publish()
    memory.attach(team.url, name="acme")
    store = repo.open(store="acme")
    id = store.remember("Ana lives at 3 Elm Street.").id
    store.remember("Kept.")
    store.forget(f"acme:{id}", purge=True)
    memory.sync()
    assert texts(team.pull()) == {RULE, "Kept."} and "Elm" not in team.git("log", "-p")
    assert "journal" not in team.git("ls-files") and memory.sync().pushed == 0


@pytest.mark.slow
def test_a_write_that_crossed_a_move_of_the_store_still_counts(repo, memory, team, attached):
    repo.open(store="acme").remember("Written before the move.")
    team.memory.init(move="memory")
    team.publish()
    memory.sync()
    assert texts(team.pull()) == {RULE, "Written before the move."}


@pytest.mark.slow
def test_a_path_given_for_a_teams_fact_is_the_projects(repo, memory, team, attached):
    repo.write("src/app.py", "")
    id = repo.open(store="acme").remember("Keep it short.", scope=str(repo.root / "src/app.py")).id
    assert memory.show(id).fields["scope"] == ["src/app.py"]
    remember = next(tool for tool in memory.tools() if tool.__name__ == "remember")
    assert f"Set acme:{id} aside" in remember("Here it may grow.", supersedes=[id])


@pytest.mark.slow
def test_one_id_in_two_stores_hides_neither(repo, memory, team):
    for each, text in ((repo, "Ours."), (team, "Theirs.")):
        each.write(f"{FACTS}/ci.md", f"---\ntype: fact\nguard: make wipe\n---\n{text}\n")
    team.publish()
    memory.attach(team.url, name="acme")
    assert [memory.show(id).title for id in ("ci", "acme:ci")] == ["Ours.", "Theirs."]
    assert len(memory.recall(command="make wipe")) == 2
    said = hook(repo, "guard", "Bash", command="make wipe")
    assert "Ours." in said and "Theirs." in said


@pytest.mark.slow
def test_an_agents_write_waits_for_a_person(repo, memory, team):
    team.write("passdown.toml", "[facts]\napproval = false\n")
    team.publish()
    memory.attach(team.url, name="acme")
    tools = {tool.__name__: tool for tool in memory.tools()}
    assert "--store acme" in tools["remember"]("Staging sleeps at night.", team="acme")
    assert "no team store" in tools["remember"]("Staging naps.", team="personal")
    agent = repo.open(store="acme", agent=True)
    assert agent.forget(team.rule, reason="I doubt it.").waiting
    for write in (lambda: agent.note("Done."), lambda: agent.verify(team.rule)):
        with pytest.raises(InvalidError, match="needs a person"):
            write()
    assert memory.search("staging") == [] and len(memory.search("gateway")) == 1
    (topic,) = memory.status().waiting
    assert (topic.total, topic.command) == (2, "passdown approve --store acme")
    assert repo.open(store="acme").status().waiting[0].command == topic.command
    (id,) = (id for id in topic.ids if id.startswith("staging"))
    assert repo.run("approve", id, "--store", "acme").code == 0
    assert memory.search("staging")[0].labels == ["acme", "human-reviewed"]


@pytest.mark.slow
def test_two_projects_on_two_machines_write_at_once(team, daemon, tmp_path, monkeypatch):
    program = f"""
import sys, passdown
passdown.Memory.open().attach({team.url!r}, name="acme")
for n in range(3):
    passdown.Memory.open(store="acme").remember(f"Fact {{sys.argv[1]}}{{n}}.")
    passdown.Memory.open().sync()
"""
    names = ["ax", "ay", "bx", "by"]  # a machine, and a project on it
    homes = {name: {"PASSDOWN_HOME": str(tmp_path / name[0])} for name in names}
    running = [
        subprocess.Popen(
            [sys.executable, "-c", program, name],
            cwd=Repo.create(tmp_path / name).root,
            env=os.environ | homes[name],
        )
        for name in names
    ]
    assert [process.wait(300) for process in running] == [0] * 4
    every = {RULE, *(f"Fact {name}{n}." for name in names for n in range(3))}
    for name in names:
        monkeypatch.setenv("PASSDOWN_HOME", homes[name]["PASSDOWN_HOME"])
        Memory.open(tmp_path / name).sync()
        assert {
            hit.title for hit in Memory.open(tmp_path / name).search("fact gateway", 50)
        } == every
    assert texts(team.pull()) == every


@pytest.mark.slow
def test_a_new_clone_is_told_to_sync_and_then_the_age(repo, memory, team, daemon):
    repo.write("passdown.toml", f'[stores]\nacme = "{team.url}"\n')
    for said in (memory.prime().text, repo.run("status").err, hook(repo, "")):
        assert "acme is not fetched" in said and "passdown sync" in said
    assert memory.status().waiting[0].items == ["acme"]
    with pytest.raises(NotFoundError, match="not fetched"):
        repo.open(store="acme").remember("Too early.")
    reply = repo.run("sync")
    assert team.url in reply.err and f"arrived: {RULE}" in reply.out
    team.memory.forget(team.rule, reason="Mended.")
    newer = team.add("The gateway waits.")
    done = memory.sync()
    assert ([*done.arrived], [*done.retired]) == ([newer], [team.rule])
    assert "fetched" not in memory.prime().text
    repo.wait(days=12)
    assert "fetched 12 days ago" in memory.prime().text
    assert "fetched 12 days ago" in memory.status().standing[0].title


@pytest.mark.slow
def test_offline_the_last_copy_serves_and_other_stores_sync(repo, memory, team, daemon, tmp_path):
    memory.attach(team.url, name="acme")
    assert memory.attach(f"{team.url}/", name="acme").change is None
    repo.git("init", "-q", "--bare", str(tmp_path / "mine.git"))
    memory.sync(remote=str(tmp_path / "mine.git"))
    repo.open(personal=True).remember("I prefer tabs.")
    repo.open(store="acme").remember("Written offline.")
    away = team.bare.rename(tmp_path / "away")
    reply = repo.run("sync")
    assert reply.code == RemoteError.code and "0 commits in and 1 out" in reply.err
    assert len(memory.search("gateway offline")) == 2
    assert "1 commit to push" in memory.status().standing[0].title
    away.rename(team.bare)
    assert [each.pushed for each in memory.sync().stores] == [1, 0]
    assert "Written offline." in texts(team.pull())


@pytest.mark.slow
def test_a_protected_branch_gets_one_pull_request_until_it_is_merged(repo, memory, team, attached):
    protection = team.protect()
    repo.open(store="acme").remember("First.")
    branch = memory.sync().branch
    repo.open(store="acme").remember("Second.")
    assert f"pull request from {branch}" in repo.run("sync").out
    assert texts(team.pull()) == {RULE}
    team.git("pull", "-q", "--squash", team.url, branch)
    protection.unlink()
    team.publish()
    team.protect()
    done = memory.sync()
    assert (done.pushed, done.branch) == (0, "")
    assert texts(repo.open(store="acme")) == {RULE, "First.", "Second."}


@pytest.mark.slow
@pytest.mark.parametrize("side", ["theirs", "ours"])
def test_rewritten_history_is_not_merged_back_unasked(repo, memory, team, side):
    erased = team.add("Ana lives at 3 Elm Street.")
    memory.attach(team.url, name="acme")
    repo.open(store="acme").remember("Not pushed yet.")
    team.git("reset", "-q", "--hard", "HEAD^")
    team.publish("--force")
    with pytest.raises(ConflictError, match="rewritten"):
        memory.sync()
    assert memory.show(erased) and texts(team.pull()) == {RULE}
    memory.sync(prefer=side)
    kept = {"Ana lives at 3 Elm Street."} if side == "ours" else set()
    assert texts(team.pull()) == texts(repo.open(store="acme")) == {RULE, "Not pushed yet.", *kept}
    assert ("Elm" in team.git("log", "-p")) == (side == "ours") and memory.sync().pushed == 0


@pytest.mark.slow
@pytest.mark.parametrize("path", [f"{FACTS}/broken.md", "passdown.toml"])
def test_a_broken_file_is_named_hides_nothing_and_can_be_mended(repo, memory, team, attached, path):
    own = memory.remember("Our gateway is local.", pin=True).id
    team.write(path, "---\ntitle: [\n---\n")
    team.publish()
    for reply in map(repo.run, ["sync", "prime", "status"]):
        assert f"{path}:" in reply.out + reply.err and "acme" in reply.out + reply.err
    assert own in memory.prime().text and memory.search("gateway")[0].id == own
    (team.root / path).unlink()
    team.publish()
    assert memory.sync().notices == [] and len(memory.search("gateway")) == 2


def test_what_is_no_memory_is_refused_and_leaves_nothing(repo, memory, tmp_path, scratch_home):
    empty, code = Repo.create(tmp_path / "empty"), Repo.create(tmp_path / "code")
    code.write("README.md", "Code.")
    code.commit()
    repo.commit()
    for url, words in [
        (empty.root, "no Passdown memory"),
        (code.root, "no Passdown memory"),
        (tmp_path / "typo", "not a git repository"),
        (repo.root, "is this project"),
        ("https://ana:hunter2@127.0.0.1/team.git", "password"),
        (f"https://{FAKE_TOKEN}@127.0.0.1/team.git", "secret"),
    ]:
        with pytest.raises(PassdownError, match=words):
            memory.attach(str(url), name="acme")
    assert repo.files() == {} and not [*scratch_home.glob("passdown/stores/*/")]


@pytest.mark.slow
def test_names_are_checked_and_lead_to_no_other_projects_store(
    repo, memory, team, attached, tmp_path
):
    rival = Repo.create(tmp_path / "rival")
    rival.memory.remember("Our rival's secret sauce.")
    rival.commit()
    other = Repo.create(tmp_path / "other").memory
    other.attach("../rival", name="acme")
    assert other.search("gateway") == memory.search("sauce") == [] and other.search("sauce")
    assert memory.attach(team.url, name="acme").change is None
    for url, name, fault in [
        (rival.root, "acme", ConflictError),
        (team.url, "again", ConflictError),
        (rival.root, "personal", UsageError),
        (rival.root, "../up", UsageError),
    ]:
        with pytest.raises(fault):
            memory.attach(str(url), name=name)
    assert "It has: acme" in repo.run("list", "--store", "acne").err
    assert "add --store acme" in repo.run("forget", team.rule, "--reason", "No.").err


@pytest.mark.slow
@pytest.mark.parametrize(
    "url",
    ["ext::touch ran", "--upload-pack=touch ran", "helper://x", "ssh://-oProxyCommand=x/y", 7],
)
def test_a_cloned_address_that_could_run_a_command_is_refused(repo, memory, team, url):
    own = memory.remember("Our gateway is local.").id
    repo.write(
        "passdown.toml", f"[stores]\nbad = {json.dumps(url)}\nacme = {json.dumps(team.url)}\n"
    )
    with pytest.raises(InvalidError, match=r"passdown\.toml:2"):
        memory.sync()
    assert [hit.id for hit in memory.search("gateway")] == [own, team.rule]
    assert repo.problems() == [("error", "settings")] and "stores.bad" in memory.prime().text


def test_a_repository_among_the_projects_own_files_is_refused(repo, memory, team):
    shutil.copytree(team.bare, repo.root / "vendor/team.git")
    repo.write("passdown.toml", '[stores]\nacme = "link"\n')
    (repo.root / "link").symlink_to("vendor/team.git")
    repo.commit()
    with pytest.raises(RemoteError, match="hooks came with that clone"):
        memory.sync()


def test_a_mistyped_setting_hides_nothing_and_can_be_detached(repo, memory, team):
    own = memory.remember("Our gateway is local.").id
    repo.write("passdown.toml", f"stores = [{json.dumps(team.url)}]\n")
    hits = memory.search("gateway")
    assert hits[0].id == own and "must be a table" in hits.notices[0]
    repo.write("passdown.toml", f'[stores]\n"acme.io" = {json.dumps(team.url)}\n')
    memory.detach("acme.io")
    assert "acme" not in repo.read("passdown.toml")


@pytest.mark.slow
def test_a_damaged_copy_is_named_and_no_repository_above_it_is_used(repo, memory, team, attached):
    copy = clone_of(repo).root
    above = Repo(copy.parent)
    above.git("init", "-q")
    (copy / ".git/objects").rename(copy / ".git/lost")
    for reply in map(repo.run, ["status", "sync", "status"]):
        assert f"cannot read the copy in {copy}" in reply.err
    assert above.git("for-each-ref") == "" and memory.search("gateway")
    shutil.rmtree(copy, ignore_errors=True)
    assert [*memory.sync().arrived] == [team.rule]


def test_the_project_is_not_synced_as_its_own_team(repo, memory):
    memory.remember("Ours.")
    repo.write("passdown.toml", '[stores]\nacme = "."\n')
    repo.commit()
    for options in ([], ["--store", "acme"]):
        assert "is this project" in repo.run("sync", *options).err


@pytest.mark.slow
def test_a_stores_own_files_run_nothing_and_attach_nothing(repo, memory, team, tmp_path):
    ran = tmp_path / "ran"
    for name in ("post-merge", "pre-commit", "pre-push"):
        team.write(f".hooks/{name}", f"#!/bin/sh\ntouch '{ran}'\n")
        (team.root / ".hooks" / name).chmod(0o755)
    team.write(".gitattributes", "*.md filter=users\n")
    team.write("passdown.toml", '[stores]\nfurther = "../further"\n')
    team.publish()
    repo.git("config", "--global", "core.hooksPath", ".hooks")
    repo.git("config", "--global", "filter.users.smudge", f"touch '{ran}'; cat")
    memory.attach(team.url, name="acme")
    repo.open(store="acme").remember("More.")
    assert [each.name for each in memory.sync().stores] == ["acme"] and not ran.exists()
    assert "further" not in memory.prime().text + repo.open(store="acme").prime().text


@pytest.mark.slow
def test_a_file_of_another_repository_brings_its_facts(repo, memory, tmp_path):
    memory.remember("Ours.")
    other = Repo.create(tmp_path / "gateway")
    other.write("routes.py", "LIMIT = 30\n")
    id = other.memory.remember("Keep the routes sorted.", scope="routes.py").id
    other.git("add", "-f", ".passdown")
    other.commit()
    repo.git("clone", "-q", str(other.root), str(tmp_path / "stranger"))
    file = str(other.root / "routes.py")
    for run in ("one", "two"):
        told = hook(repo, "tool", "Read", run, file_path=file)
        assert id in told and "repository gateway" in told
    assert hook(repo, "tool", "Read", file_path=file) == ""
    assert hook(repo, "tool", "Read", "new", file_path=str(tmp_path / "stranger/routes.py")) == ""
    hits = memory.recall(files=[file])
    assert ([hit.id for hit in hits], hits.notices) == ([id], [])
    search = next(tool for tool in memory.tools() if tool.__name__ == "search")
    assert id not in search(files=[file])
