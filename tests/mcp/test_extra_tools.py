import json
import re

import pytest

from passdown import UsageError


def extras(agent):
    return list(agent.tools)[8:]


def test_tools_appear_where_in_use_or_asked_for(memory, serve):
    memory.init()
    agent = serve()
    assert extras(agent) == []
    assert extras(serve("learn,corpus")) == ["learn", "lookup", "corpus"]
    memory.measure.record("coverage", subject="src", value=80, source="command")
    assert extras(agent) == ["measure", "lookup"]
    memory.init(preset="kitchen")
    assert extras(agent) == ["learn", "lookup", "measure"]
    with pytest.raises(UsageError, match="mesure"):
        serve("mesure")


def test_measure(repo, memory, serve):
    agent, about = serve("measure"), {"metric": "coverage", "subject": "src"}
    agent.call("measure", action="record", **about, value=80, source="command")
    agent.call("measure", action="window", **about, ends="1d")
    repo.wait(days=2)
    assert len(json.loads(agent.call("lookup", action="due"))["due"]) == 1
    assert "Hint: " in agent.refused("measure", action="log", status="quiet", summary="Calm.")
    recorded = agent.call("measure", action="record", **about, value="82.5", source="command")
    assert '"delta":2.5' in recorded
    (series,) = json.loads(agent.call("lookup", action="history", name="coverage"))["series"]
    assert [seen["value"] for seen in series["observations"]] == [80, 82.5]
    window = agent.call("measure", action="window", **about, ends="9d").split()[1]
    agent.call("measure", action="drop_window", id=window, summary="Not needed.")
    priority = agent.call("measure", action="priority", rank="P1", summary="Test it.").split()[1]
    agent.call("measure", action="apply", patch={"priorities": [{"id": priority, "rank": "P2"}]})
    agent.call("measure", action="log", status="measured", summary="Rechecked.")
    ledger = json.loads(agent.call("lookup", action="ledger"))
    assert ledger["priorities"][0]["rank"] == "P2"
    assert ledger["actions"][0]["specialist"] == "test-agent" and memory.check().passed
    assert "no action 'run'" in agent.refused("measure", action="run", **about)
    assert "no argument" in agent.refused("measure", action="record", **about, from_file="a.json")


@pytest.mark.slow
def test_learn(repo, memory, serve):
    agent, fact = serve("learn"), memory.remember("Use pnpm.").id

    def propose(subject):
        run = {
            "subject": subject,
            "adjustments": [{"table": "facts", "id": fact, "successes": 1}],
            "pending_actions": [{"owner": "ops", "action": "Pin it.", "due": "soon"}],
        }
        return re.match(r"Queued (\S+)", agent.call("learn", action="propose", run=run))[1]

    def score():
        found = agent.call("lookup", action="scores", name=f"facts/{fact}")
        return json.loads(found)["scores"][0]["value"]

    run = propose("login")
    repo.write("../gate.md", "compliance_pass: true\n")
    assert "outside" in agent.refused("learn", action="apply", id=run, gate="../gate.md")
    assert "no argument" in agent.refused("learn", action="apply", id=run, command=["true"])
    repo.write("gate.md", "compliance_pass: true\n")
    agent.call("learn", action="apply", id=run, gate="gate.md")
    assert score() > 0.5 and "Pin it." in agent.call("lookup", action="pending")
    agent.call("learn", action="done", id=run, number=1)
    assert "Pin it." not in agent.call("lookup", action="pending")
    agent.call("learn", action="rollback", id=run, reason="A fluke.")
    assert score() == 0.5
    agent.call("learn", action="discard", id=propose("logout"))
    runs = json.loads(agent.call("lookup", action="runs"))["runs"]
    assert {run["status"] for run in runs} == {"discarded", "rolled_back"}


@pytest.mark.slow
def test_corpus(repo, memory, agent, tmp_path):
    remote = tmp_path / "corpus.git"
    repo.git("init", "-q", "--bare", str(remote))
    memory.corpus.at(remote=remote).onboard()
    assert extras(agent) == ["corpus", "lookup"]
    agent.call("corpus", action="onboard", text="## Experience\n\n- Built a compiler.\n")
    agent.call("corpus", action="set", section="Skills", text="Rust.")
    assert "Rust." in repo.git("-C", str(remote), "log", "-p", "--all")
    assert "Up to date" in agent.call("corpus", action="pull")
    assert agent.call("lookup", action="corpus", name="Skills").startswith("Rust.")
    assert "Built a compiler." in agent.call("lookup", action="corpus")
    assert json.loads(agent.call("corpus", action="status"))["state"] == "CORPUS_READY"
    assert "no argument" in agent.refused("corpus", action="pull", remote=str(remote))


def test_a_truth_value_can_be_measured(memory, serve):
    about = {"metric": "green", "subject": "ci", "source": "command"}
    agent = serve("measure")
    agent.call("measure", action="record", **about, value=True)
    assert "`state` must be" in agent.refused("handoff", state=False)
    assert memory.measure.history().series[0].observations[0].value is True


def test_a_sites_ledger_is_started_and_kept_with_the_tool_alone(repo, memory, serve):
    memory.init(preset="fig")
    agent, about = serve(), {"metric": "serp_position", "subject": "tides"}
    agent.call("measure", action="init", site="tides.test", country="gb", language="cy")
    agent.call("measure", action="record", **about, value=9, source="fig_mcp", tool="get_serp")
    act = agent.call("measure", action="log", status="shipped", summary="Title.", urls=["/a"])
    agent.call("measure", action="window", **about, ends="14d", action_id=act.split()[1])
    agent.call(
        "measure", action="priority", rank="P1", summary="Link.", url="/b", rationale="None."
    )
    ledger = json.loads(repo.read("fig/operator-memory.json"))
    assert ledger["site"]["market"] == {"country": "GB", "language": "cy"}
    assert ledger["baselines"][0]["tool"] == "get_serp" and ledger["actions"][0]["urls"] == ["/a"]
    assert ledger["observation_windows"][0]["action_id"] == ledger["actions"][0]["id"]
    assert ledger["priorities"][0].items() >= {"url": "/b", "rationale": "None."}.items()


def test_an_apply_and_a_rollback_name_their_revisions(repo, memory, serve):
    agent, run = serve("learn"), memory.learn.propose({"subject": "a", "adjustments": []}).id
    repo.write("gate.md", "compliance_pass: true")
    for action, more in (("apply", {"gate": "gate.md"}), ("rollback", {})):
        reply = agent.call("learn", action=action, id=run, **more)
        assert memory.learn.runs().runs[0].revision in reply
