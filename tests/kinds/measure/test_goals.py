import json

import pytest

from passdown import InvalidError, NotFoundError, UsageError
from passdown.kinds.measure.rows import GOALS
from tests.kinds.measure.ledgers import FIG, PLAIN, edit, recheck, seen, stored
from tests.kinds.measure.test_merging import BASE, merge, merged


def goal(repo, **options):
    return repo.memory.measure.goal("p95", subject="search", **options)


def record(repo, value, **options):
    repo.wait(hours=1)
    options |= {"value": value, "unavailable": value is None, "source": "analytics"}
    return repo.memory.measure.record("p95", subject="search", **options)


def states(repo):
    return [(one.label, one.status) for one in repo.memory.measure.check().goals]


def codes(repo, **options):
    return [problem.code for problem in repo.memory.check(**options).problems]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "values", "status"),
    [
        ({"max": 200}, [], "unmeasured"),
        ({"max": 200}, [None], "unmeasured"),
        ({"max": 200}, [900, "200.00"], "met"),
        ({"max": 200}, [100, 201], "missed"),
        ({"max": 200}, [201, None], "missed"),
        ({"max": 200}, [199, None], "unmeasured"),
        ({"max": 200}, [199, "180 ms"], "missed"),
        ({"min": 0}, [True], "missed"),
        ({"min": 0}, ["-0.001"], "missed"),
        ({"min": 0.1}, ["0.1"], "met"),
        ({"max": "0.3"}, ["0.30000000000000000001"], "missed"),
        ({"min": 2**53 + 1}, [2**53], "missed"),
    ],
)
def test_every_reader_judges_the_newest_value_alike(repo, limit, values, status):
    goal(repo, **limit)
    done = [record(repo, value) for value in values]
    missed = status == "missed"
    assert states(repo) == [("", status)]
    assert repo.memory.measure.check().ok == (status == "met")
    assert ("Missed goals" in repo.memory.prime().text) == missed
    assert ("goals" in [topic.name for topic in repo.memory.status().waiting]) == missed
    for last in done[-1:]:
        assert last.goal.status == status
        assert any("misses its goal" in notice for notice in last.notices) == missed
    assert codes(repo) == []


@pytest.mark.slow
def test_the_command_fails_until_the_goal_is_met(repo):
    assert repo.spawn("measure", "check").out.startswith("No goal is set.")
    record(repo, "240.50")
    said = "p95 of search misses its goal of at most 200: it is 240.50 (2026-05-17)"
    assert said in repo.spawn("measure", "goal", "p95", "--subject", "search", "--max", "200").err
    failed = repo.spawn("measure", "check")
    assert failed.code == 6 and said in failed.out + failed.err
    record(repo, 150)
    assert repo.spawn("measure", "check").code == 0


def test_a_goal_with_no_value_fails_the_command(repo):
    repo.memory.measure.goal("p99", subject="search", max=200)
    record(repo, 150)
    failed = repo.run("measure", "check")
    assert failed.code == 6 and "p99 of search has no value yet" in failed.out + failed.err


def test_a_goal_is_changed_dropped_and_brought_back(repo):
    record(repo, 5)
    first = goal(repo, max=4)
    assert goal(repo, max="4.0").change is None
    changed = goal(repo, min=4)
    assert (changed.id, changed.notices) == (first.id, ["The goal was at most 4."])
    assert "max" not in stored(repo, PLAIN)[GOALS][0] and states(repo) == [("", "met")]
    goal(repo, drop=True)
    assert GOALS not in stored(repo, PLAIN)
    with pytest.raises(NotFoundError, match="has no goal"):
        goal(repo, drop=True)
    repo.memory.undo()
    assert states(repo) == [("", "met")]
    record(repo, 6)
    repo.memory.undo(changed.change)
    assert states(repo) == [("", "missed")]


@pytest.mark.parametrize("limit", ["200ms", "1,200", "nan", True, "", "1e999"])
def test_a_limit_is_a_number(repo, limit):
    with pytest.raises(InvalidError, match="--max needs a number"):
        goal(repo, max=limit)


@pytest.mark.parametrize("options", [{}, {"max": 1, "min": 0}, {"min": 0, "drop": True}])
def test_a_goal_has_one_limit(repo, options):
    with pytest.raises(UsageError, match="one limit"):
        goal(repo, **options)


def test_a_label_of_its_own_overrides_the_general_goal(repo):
    goal(repo, max=10)
    record(repo, 20, label="lab")
    record(repo, 20, label="field")
    assert states(repo) == [("Field", "missed"), ("Lab", "missed")]
    goal(repo, max=30, label="field")
    assert states(repo) == [("Lab", "missed"), ("Field", "met")]


def test_a_speed_goal_of_a_site_needs_a_label(fig):
    with pytest.raises(InvalidError, match="needs a label"):
        fig.memory.measure.goal("lcp", subject="/", max=2500)


def test_a_patch_warns_of_a_miss_and_sets_no_goal(fig):
    fig.memory.measure.goal("serp_position", subject="tide tables", max=12)
    done = fig.memory.measure.apply({"baselines": [seen(15, 16)], GOALS: []})
    assert "misses its goal of at most 12: it is 15" in done.notices[0]
    assert [one.section for one in done.discarded] == [GOALS]
    assert recheck(fig, 3).goal.status == "met"


def test_a_value_without_a_source_meets_no_goal(repo):
    goal(repo, max=10)
    record(repo, 30)
    record(repo, 5)
    edit(repo, lambda data: data["baselines"][0].pop("source"), PLAIN)
    assert states(repo) == [("", "missed")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda goals: goals[0].update(max="10"), "bad-type"),
        (lambda goals: goals[0].update(min=1), "goal-limit"),
        (lambda goals: goals[0].pop("max"), "goal-limit"),
        (lambda goals: goals.append(goals[0]), "duplicate-id"),
        (lambda goals: goals.append(goals[0] | {"id": "other"}), "second-goal"),
        (lambda goals: goals[0].update(max=11), "goal-loosened"),
        (lambda goals: goals[0].update(max=9), None),
        (lambda goals: goals.clear(), "goal-dropped"),
    ],
)
def test_hand_edits_are_judged(repo, change, code):
    goal(repo, max=10)
    record(repo, 20)
    repo.commit()
    edit(repo, lambda data: change(data[GOALS]), PLAIN)
    assert codes(repo, since="HEAD") == ([code] if code else [])


def test_status_has_due_rechecks_and_urgent_priorities(fig):
    fig.memory.measure.priority("pri:down", rank="P0", summary="The site is down.")
    fig.wait(days=4)
    waiting = {topic.name: topic.ids for topic in fig.memory.status().waiting}
    assert waiting == {"priorities": ["pri:down"], "due": ["win:title"]}


def with_goal(day, id="goal:a", **limit):
    row = {"id": id, "metric": id, "updated_at": f"2026-05-{day}T00:00:00Z"} | limit
    return BASE | {GOALS: [row]}


def test_goals_of_two_branches_merge():
    both = merged(BASE, with_goal(11, max=1), with_goal(12, "goal:b", min=2))[GOALS]
    assert sorted(row["id"] for row in both) == ["goal:a", "goal:b"]
    assert merged(BASE, with_goal(11, max=1), with_goal(12, max=1)) == with_goal(12, max=1)


@pytest.mark.parametrize("base", [BASE, with_goal(10, max=200)])
def test_the_newer_limit_wins_whole_and_the_other_is_kept(base):
    (row,) = merged(base, with_goal(11, max=150), with_goal(12, min=200))[GOALS]
    assert (row["min"], "max" in row, row["history"][0]["max"]) == (200, False, 150)


def test_a_goal_dropped_on_one_side_and_changed_on_the_other_conflicts():
    base = with_goal(10, max=200)
    assert merge(base, BASE, with_goal(11, max=150)).conflicts
    assert GOALS not in merged(base, BASE, base | {"priorities": []})


def test_goals_move_with_the_ledger(repo):
    goal(repo, max=10)
    repo.memory.measure.init(site="tides.test")
    assert json.loads(repo.read(FIG))[GOALS][0]["max"] == 10
