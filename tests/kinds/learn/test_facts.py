"""Fact confidence in a project with no settings."""

import subprocess
import sys

import pytest

from passdown import InvalidError
from tests.kinds.learn.kitchen import Kitchen


@pytest.fixture
def project(repo):
    return Kitchen(repo.root)


def report(project, id, subject="login", **trials):
    return project.applied({"table": "facts", "id": id, **trials}, subject=subject)


def test_confidence_weighs_in_search_and_prime(project):
    facts = {
        project.memory.remember(f"The deploy port is {port}.", title=f"Port {name}").id: port
        for name, port in (("one", "8080"), ("two", "9090"))
    }

    def ranked():
        hits = [hit.id for hit in project.memory.search("deploy port", kind="fact")]
        text = project.memory.prime(topic="deploy port").text
        assert sorted(facts, key=lambda id: text.index(facts[id])) == hits
        return hits

    first, second = ranked()
    stored = project.files()
    queued = project.run("learn", "propose", "--subject", "ci", "--misled", first, "--json").data
    assert ranked() == [first, second]
    assert project.run("learn", "apply", queued["id"], "--", sys.executable, "-c", "").code == 0
    assert ranked() == [second, first] and project.value(first, "facts") == "0.48"
    project.learn.rollback(queued["id"])
    assert ranked() == [first, second]
    assert stored.items() <= project.files().items() and project.errors() == []


def test_only_a_fact_that_exists_can_be_scored(project):
    id = project.memory.remember("Use pnpm.").id
    assert project.value(id, "facts") == "0.50"
    with pytest.raises(InvalidError, match="there is no fact"):
        report(project, id + "x", successes=1)


def test_scores_of_facts_merge_under_plain_git(project):
    id = project.memory.remember("Use pnpm.").id
    project.commit()
    for branch in ("one", "two"):
        project.git("checkout", "-qb", branch, "main")
        report(project, id, subject=branch, successes=1)
        project.commit()
    project.git("merge", "one")
    assert (project.value(id, "facts"), project.errors()) == ("0.54", [])


@pytest.mark.slow
def test_a_warm_prime_replays_nothing(project):
    id = project.memory.remember("Use pnpm.").id
    report(project, id, successes=1)
    project.propose()
    project.spawn("prime", "--for", "pnpm")
    command = [sys.executable, "-X", "importtime", "-m", "passdown", "prime", "--for", "pnpm"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    assert "Queued learning runs" in done.stdout and "Use pnpm." in done.stdout
    assert "decimal" not in done.stderr and "learn.runs" not in done.stderr
