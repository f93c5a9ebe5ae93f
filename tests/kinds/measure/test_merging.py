import copy
import json
import random

import pytest

from passdown import ConflictError
from passdown.formats.document import Document
from passdown.kinds.measure.kind import LEDGER
from tests.kinds.measure.ledgers import FIG, PLAIN, TEXT, recheck, seen, stored

BASE = json.loads(TEXT)


def document(data):
    return Document(FIG, data if isinstance(data, bytes) else json.dumps(data, indent=2).encode())


def merge(base, ours, theirs, prefer=None):
    return LEDGER.merge(base and document(base), document(ours), document(theirs), prefer, None)


def merged(base, ours, theirs):
    result = merge(base, ours, theirs)
    assert not result.conflicts and result.data == merge(base, theirs, ours).data
    return json.loads(result.data)


def changed(section, **fields):
    data = copy.deepcopy(BASE)
    data[section][0].update(fields)
    return data


def work(repo, chance, side, steps):
    """Real writes of every sort. Returns a mark for each, which a merge must keep."""
    measure, marks = repo.memory.measure, []
    for step in range(steps):
        repo.wait(hours=chance.randrange(9), milliseconds=chance.randrange(1, 9999))
        number, name = side * 1000 + step, chance.choice("ab")
        mark = f"<{number}>"
        about = {"subject": name, "source": "analytics", "tool": mark}
        match chance.randrange(8):
            case 0:
                measure.record("clicks", value=number, close=chance.random() < 0.3, **about)
            case 1:
                measure.record("lcp", value=number, label=chance.choice(["lab", "field"]), **about)
            case 2:
                measure.record("clicks", unavailable=True, **about)
            case 3:
                measure.window.open("clicks", subject=name, ends="5h", action=mark)
            case 4:
                marks = [old for old in marks if old[0] != name]
                measure.priority(
                    name, rank=chance.choice(["P1", "P2"]), summary=(mark := name + mark)
                )
            case 5:
                measure.action(mode="automatic", outcome="shipped", summary=mark)
            case 6:
                marks = [old for old in marks if old[0] != "/"]
                page = {"url": "/tables", "title": (mark := f"/{mark}")}
                measure.apply({"vitals": {"inspection": {"pages": [page]}}})
            case 7:
                recheck(repo, number, tool=mark)
        marks.append(mark)
    return marks


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_the_laws_of_a_merge(repo, seed):
    chance = random.Random(seed)
    repo.write(FIG, TEXT)
    work(repo, chance, 1, 3)
    base, forked, sides, marks = repo.files()[FIG], repo.now, [], []
    for side in (2, 3):
        repo.write(FIG, base)
        repo.now = forked
        marks += work(repo, chance, side, 7)
        sides.append(repo.files()[FIG])
        assert merge(base, sides[-1], base).data == merge(base, base, sides[-1]).data == sides[-1]
    merged(base, *sides)
    repo.write(FIG, merge(base, *sides).data)
    assert [mark for mark in marks if mark not in repo.read(FIG)] == []
    assert [found for found in repo.problems() if found != ("warning", "unknown-action")] == []


def test_both_observations_are_kept_and_the_newer_leads():
    def rechecked(value, day):
        return changed("baselines", **seen(value, day), history=[start])

    start = {key: BASE["baselines"][0][key] for key in ("value", "observed_at", "source")}
    (row,) = merged(BASE, rechecked(9, 15), rechecked(7, 12))["baselines"]
    assert (row["value"], [one["value"] for one in row["history"]], row["weight"]) == (
        9,
        [12, 7],
        1.5,
    )
    invented = changed("baselines", **seen(1, 16, source=None), history=[start])
    assert merged(BASE, invented, rechecked(7, 12)) == rechecked(7, 12)


def test_a_closed_window_stays_closed():
    sides = (changed("observation_windows", status=status) for status in ("closed", "due"))
    assert merged(BASE, *sides)["observation_windows"][0]["status"] == "closed"


def test_actions_are_capped():
    def acted(day):
        times = (f"2026-05-{day}T00:{minute:02}:00Z" for minute in range(15, 0, -1))
        return BASE | {
            "actions": [
                *(BASE["actions"][0] | {"id": at, "at": at} for at in times),
                *BASE["actions"],
            ]
        }

    assert (
        merged(BASE, acted(11), acted(12))["actions"]
        == acted(12)["actions"][:15] + acted(11)["actions"][:5]
    )


def test_the_newer_field_wins_and_the_other_is_kept():
    ours = changed("priorities", rank="P0", updated_at="2026-05-12T00:00:00Z")
    theirs = changed("priorities", rank="P2", url="/a", updated_at="2026-05-11T00:00:00Z")
    lost = {"rank": "P2", "updated_at": "2026-05-11T00:00:00Z"}
    assert merged(BASE, ours, theirs)["priorities"] == [
        ours["priorities"][0] | {"url": "/a", "history": [lost]}
    ]


def test_a_field_that_is_named_like_a_section_is_a_plain_field():
    ours = changed("priorities", actions=["a"], updated_at="2026-05-12T00:00:00Z")
    theirs = changed("priorities", actions=["b"], updated_at="2026-05-11T00:00:00Z")
    assert sorted(merged(BASE, ours, theirs)["priorities"][0]["actions"]) == ["a", "b"]


def test_a_true_conflict_keeps_both_values():
    ours, theirs = changed("priorities", rank="P0"), changed("priorities", rank="P2", url="/a")
    result = merge(BASE, ours, theirs)
    assert result.conflicts == ["the value of `priorities.pri:links.rank`"]
    block = b'<<<<<<< ours\n      "rank": "P0",\n=======\n      "rank": "P2",\n>>>>>>> theirs\n'
    assert block in result.data
    for side, rank in (("ours", "P0"), ("theirs", "P2")):
        settled = merge(BASE, ours, theirs, side)
        assert not settled.conflicts
        assert json.loads(settled.data) == changed("priorities", rank=rank, url="/a")
    removed = merge(BASE, ours, BASE | {"priorities": []})
    assert removed.conflicts == ["the value of `priorities.pri:links`"]


def test_a_baseline_that_one_side_removed_and_the_other_rechecked_is_a_conflict():
    assert merge(BASE, changed("baselines", **seen(9, 15)), BASE | {"baselines": []}).conflicts


def test_two_branches_that_each_began_a_ledger():
    ours, theirs = changed("priorities", id="a"), changed("priorities", id="b")
    assert sorted(row["id"] for row in merged(None, ours, theirs)["priorities"]) == ["a", "b"]
    assert merge(None, ours, changed("baselines", query_or_url="tide-tables")).conflicts


def undone(repo, path, write, later):
    change = write().change
    repo.wait(hours=1)
    later()
    repo.memory.undo(change)
    assert repo.problems() == []
    return stored(repo, path)


def test_undoing_an_observation_keeps_a_later_one(fig):
    data = undone(fig, FIG, lambda: recheck(fig, 9, close=True), lambda: recheck(fig, 8))
    (row,) = data["baselines"]
    assert (row["value"], [one["value"] for one in row["history"]]) == (8, [12])
    assert data["observation_windows"] == BASE["observation_windows"]


@pytest.mark.parametrize("subject", ["same", "other"])
def test_undoing_the_write_that_made_the_ledger(repo, memory, subject):
    def record(subject, value):
        return lambda: memory.measure.record("m", subject=subject, source="gsc", value=value)

    (row,) = undone(repo, PLAIN, record("same", 1), record(subject, 2))["baselines"]
    assert (row["query_or_url"], row["value"]) == (subject, 2) and "history" not in row


def test_the_start_of_a_ledger_is_not_undone_from_under_later_rows(repo, memory):
    started = memory.measure.init(site="tides.test")
    memory.measure.record("m", subject="s", source="file", value=1)
    before = repo.files()
    with pytest.raises(ConflictError):
        memory.undo(started.change)
    assert repo.files() == before


def test_undoing_a_field_that_was_set_again_is_a_conflict():
    before, after, now = (
        changed("priorities", rank=f"P{n}", updated_at=f"2026-05-1{n}T00:00:00Z") for n in range(3)
    )
    assert merge(after, now, before).conflicts


def test_a_row_that_neither_side_looked_at_keeps_its_age(fig):
    def patched(url):
        fig.write(FIG, TEXT)
        fig.wait(hours=1)
        fig.memory.measure.apply({"vitals": {"inspection": {"pages": [{"url": url}]}}})
        return stored(fig)

    vitals = merged(BASE, patched("/a"), patched("/b"))["vitals"]
    assert vitals["undated_rows_at"] == BASE["vitals"]["observed_at"] < vitals["observed_at"]
    assert vitals["fig"] == BASE["vitals"]["fig"] and len(vitals["inspection"]["pages"]) == 3
