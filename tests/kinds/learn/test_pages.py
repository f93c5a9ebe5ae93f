import pytest

from tests.web.reading import drawn, page_of


def propose(repo, fact):
    step = {"table": "facts", "id": fact, "successes": 1}
    return repo.memory.learn.propose({"subject": "kiln", "adjustments": [step]})


@pytest.fixture
def run(repo):
    fact = repo.memory.remember("The kiln needs an hour to warm up.")
    return propose(repo, fact.id)


def page_text(repo, run):
    return page_of(drawn(repo.memory), f"records/{run.id}").text


@pytest.mark.slow
def test_a_run_that_was_rolled_back_says_who_did_it_and_why(repo, run):
    repo.memory.learn.apply(run.id, gate="tests", report="compliance_pass: true")
    assert "Rolled back by" not in page_text(repo, run)
    repo.open(author="reviewer").learn.rollback(run.id, reason="The <b>probe</b> was loose.")
    said = "Rolled back by reviewer on 17 May 2026, 09:30. The <b>probe</b> was loose."
    assert said in page_text(repo, run)


def test_a_discarded_run_says_that_it_has_no_reason(repo, run):
    repo.memory.learn.discard(run.id)
    text = page_text(repo, run)
    assert "Discarded by" in text and "No reason was given." in text


@pytest.mark.slow
def test_a_broken_run_is_named_wherever_it_is_missing(repo, run):
    learn = repo.memory.learn
    learn.apply(run.id, gate="tests", report="compliance_pass: true")
    other = propose(repo, learn.scores().scores[0].id)
    learn.apply(other.id, gate="tests", report="compliance_pass: true")
    path = repo.memory.show(other.id).path
    repo.write(path, "{")
    site = drawn(repo.memory)
    for start in ("runs.html", "scores.html", "scores/"):
        assert f"{path}:1" in page_of(site, start).text, start
