"""Merges, undo and replay, with real git and against a model of the arithmetic."""

import json
import random
from decimal import Decimal

import pytest

from passdown.formats.document import Document
from tests.kinds.learn.kitchen import INGREDIENTS, LOG, PASS, RULES, move, rule

KALE = {"table": "ingredients", "id": "kale", "value": 0.5}
# Each item's base and range. Three start near an edge.
ITEMS = {
    ("ingredients", "leek"): ("0.70", 0, 1),
    ("ingredients", "salt"): ("0.98", 0, 1),
    ("substitutions", "egg/vegan/flax"): ("0.03", 0, 1),
    ("flavor_trends", "sweet"): ("-0.97", -1, 1),
}


def branches(kitchen, ours, theirs):
    """Do one thing on main and another on a branch, and start to merge them."""
    kitchen.commit()
    kitchen.git("checkout", "-qb", "other")
    theirs()
    kitchen.commit("Theirs")
    kitchen.git("checkout", "-q", "main")
    ours()
    kitchen.commit("Ours")
    kitchen.git("merge", "--no-commit", "other", check=False)


@pytest.mark.slow
def test_equal_edits_that_git_merges_silently_both_count(kitchen):
    branches(kitchen, lambda: kitchen.applied(move()), lambda: kitchen.applied(move(), subject="b"))
    assert "UU" not in kitchen.git("status", "--porcelain")
    assert (kitchen.value(), kitchen.errors()) == ("0.73", ["out-of-step"])
    kitchen.resolve()
    assert (kitchen.value(), kitchen.errors(since="other")) == ("0.76", [])


@pytest.mark.slow
def test_the_next_apply_mends_a_silent_merge(kitchen):
    branches(kitchen, lambda: kitchen.applied(move()), lambda: kitchen.applied(move(), subject="b"))
    kitchen.applied(move())
    assert (kitchen.value(), kitchen.errors()) == ("0.79", [])


@pytest.mark.slow
def test_a_run_applied_on_both_sides_counts_once(kitchen):
    run = kitchen.propose(move(), rules=[rule("No lime.")])

    def apply():
        kitchen.wait(days=1)
        kitchen.learn.apply(run.id, report=PASS)

    branches(kitchen, apply, apply)
    kitchen.resolve()
    assert (kitchen.value(), kitchen.read(RULES).count("No lime."), kitchen.errors()) == (
        ("0.73", 1, [])
    )
    assert kitchen.learn.runs().runs[0].revision in kitchen.read(LOG)


@pytest.mark.slow
def test_a_row_that_both_sides_added_and_one_took_back_goes(kitchen):
    run = kitchen.propose(new_rows=[KALE])

    def apply():
        return kitchen.learn.apply(run.id, report=PASS)

    branches(kitchen, apply, lambda: kitchen.learn.rollback(apply().id))
    kitchen.resolve()
    assert "kale" not in kitchen.read(INGREDIENTS) and kitchen.errors(since="other") == []


@pytest.mark.slow
def test_a_cherry_pick_brings_one_run_and_a_later_merge_does_not_repeat_it(kitchen):
    kitchen.applied(move("tofu"))
    kitchen.commit()
    kitchen.git("checkout", "-qb", "other")
    for delta in ("0.05", "0.02"):
        kitchen.applied(move(delta=delta), rules=[rule(f"Not {delta}.", "Pho")])
        kitchen.commit(delta)
    kitchen.git("checkout", "-q", "main")
    kitchen.git("cherry-pick", "other", check=False)
    kitchen.resolve()
    assert kitchen.value() == "0.72"
    assert "### Pho\n\n- Hard No:\n  - Not 0.02." in kitchen.read(RULES)
    kitchen.git("merge", "other", check=False)
    kitchen.resolve()
    assert (kitchen.value(), kitchen.errors()) == ("0.77", [])
    assert [kitchen.read(RULES).count(text) for text in ("Pho", "0.02.", "0.05.")] == [1, 1, 1]


@pytest.mark.slow
def test_a_second_run_can_be_picked_onto_a_branch_without_a_log(kitchen):
    kitchen.commit()
    kitchen.git("checkout", "-qb", "other")
    for delta in ("0.05", "0.02"):
        kitchen.applied(move(delta=delta))
        kitchen.commit(delta)
    kitchen.git("checkout", "-q", "main")
    kitchen.git("cherry-pick", "other", check=False)
    kitchen.resolve()
    assert (kitchen.value(), kitchen.errors()) == ("0.72", [])


def test_a_hand_written_log_survives_a_merge_with_a_run(kitchen):
    branches(kitchen, lambda: kitchen.write(LOG, "# By hand\n"), lambda: kitchen.applied(move()))
    kitchen.resolve()
    assert b"# By hand\n" in kitchen.files().values() and "| leek |" in kitchen.read(LOG)


def test_a_field_that_is_no_score_conflicts_and_keeps_both_values(kitchen):
    base = kitchen.files()[INGREDIENTS]
    ours, theirs = (base.replace(b": 10", minutes) for minutes in (b": 12", b": 15"))
    merged = kitchen.merged(INGREDIENTS, base, ours, theirs)
    assert merged.conflicts == ["the value of `ingredients.leek.minutes`"]
    assert b": 12" in merged.data and b": 15" in merged.data and b"<<<<<<<" in merged.data
    assert kitchen.merged(INGREDIENTS, base, ours, theirs, "theirs") == (theirs, ())


def test_a_list_that_is_no_table_conflicts_only_where_both_sides_edit_one_item(kitchen):
    def noting(*notes):
        return json.dumps({"ingredients": {}, "notes": notes}, indent=2).encode()

    base, dry = noting({"leek": "raw"}), {"salt": "dry"}
    edited = [noting({"leek": state}) for state in ("fried", "boiled")]
    assert kitchen.merged(INGREDIENTS, base, *edited).conflicts == ["the value of `notes`"]
    merged = kitchen.merged(INGREDIENTS, base, edited[0], noting({"leek": "raw"}, dry))
    assert sorted(json.loads(merged.data)["notes"], key=repr) == [{"leek": "fried"}, dry]


def test_an_apply_that_one_side_undid_and_the_other_rolled_back_is_a_conflict(kitchen):
    run = kitchen.propose(move())
    queued = kitchen.files()[run.path]
    kitchen.learn.apply(run.id, report=PASS)
    applied = kitchen.files()[run.path]
    kitchen.learn.rollback(run.id)
    assert kitchen.merged(run.path, applied, queued, kitchen.files()[run.path]).conflicts


def test_with_the_store_only_declared_fields_are_scores(kitchen):
    store, base = kitchen.memory._store(), kitchen.files()[INGREDIENTS]
    sides = [
        Document(INGREDIENTS, base.replace(b": 10", minutes).replace(b"0.70", score))
        for minutes, score in ((b": 10", b"0.70"), (b": 1.5", b"0.72"), (b": 2.5", b"0.73"))
    ]
    merged = store.kind_of(INGREDIENTS).merge(*sides, None, store)
    assert len(merged.conflicts) == 1 and b"0.75" in merged.data


@pytest.mark.slow
def test_undo_keeps_later_runs_and_can_go_all_the_way_back(kitchen):
    first = kitchen.propose(move("salt", "0.05"), rules=[rule("No rice.", "Pho")])
    second = kitchen.propose(move("salt", "-0.04"), rules=[rule("No lime.", "Pho")])
    changes = [kitchen.learn.apply(run.id, report=PASS).change for run in (first, second)]
    kitchen.memory.undo(changes[0])
    assert (kitchen.value("salt"), kitchen.errors()) == ("0.94", [])
    assert "### Pho\n\n- Hard No:\n  - No lime." in kitchen.read(RULES)
    assert "No rice." not in kitchen.read(RULES)
    kitchen.memory.undo(changes[1])
    assert (kitchen.value("salt"), kitchen.learn.runs(status="queued").total) == ("0.98", 2)
    assert "No lime." not in kitchen.read(RULES) and 'status: "queued"' in kitchen.read(LOG)


def test_undoing_a_committed_apply_passes_check(kitchen):
    kitchen.applied(move(), rules=[rule("No lime.")], new_rows=[KALE])
    kitchen.commit()
    kitchen.memory.undo()
    assert (kitchen.value(), kitchen.errors(since="HEAD")) == ("0.70", [])
    assert "kale" not in kitchen.read(INGREDIENTS) and "lime" not in kitchen.read(RULES)


def test_undoing_proposals_leaves_no_log_behind(kitchen):
    before = kitchen.files()
    changes = [kitchen.propose(move()).change for _ in range(2)]
    kitchen.memory.undo(changes[0])
    kitchen.memory.undo(changes[1])
    assert kitchen.files() == before


def wander(kitchen, chance, deltas, steps):
    """Random moves. `deltas` gains what each proposed run would do."""
    for _ in range(steps):
        kitchen.wait(seconds=chance.choice([-5, 0, 1, 90]))
        runs = kitchen.learn.runs(limit=99).runs
        run = chance.choice([None, *(r for r in runs if r.status in ("queued", "applied"))][-4:])
        if run is None or chance.random() < 0.5:
            sizes = [Decimal(n) / 100 for n in (-5, -3, -1, 2, 4, 5)]
            moves = {item: chance.choice(sizes) for item in chance.sample(sorted(ITEMS), 2)}
            name = f"{chance.getrandbits(32):x}"
            run = kitchen.propose(
                *(move(id, delta, table) for (table, id), delta in moves.items()),
                subject=chance.choice(["stew", "soup"]),
                new_rows=[{"table": "methods", "id": name, "value": 0.5}],
                rules=[rule(f"No {name}.", chance.choice(["Goulash", "Pho", "Dal"]))],
            )
            deltas[run.id] = moves, name
            if chance.random() < 0.7:
                kitchen.learn.apply(run.id, report=PASS)
        elif run.status == "applied":
            kitchen.learn.rollback(run.id)
        elif chance.random() < 0.7:
            kitchen.learn.apply(run.id, report=PASS)
        else:
            kitchen.learn.discard(run.id)


def assert_in_step(kitchen, deltas):
    live = sorted(kitchen.learn.runs(status="applied", limit=99).runs, key=lambda r: (r.time, r.id))
    scores = {(s.table, s.id): s for s in kitchen.learn.scores(limit=99).scores}
    for item, (base, low, high) in ITEMS.items():
        value = Decimal(base)
        for run in live:
            value = min(max(value + deltas[run.id][0].get(item, 0), low), high)
        assert scores[item].value == value
        assert [step.new for step in scores[item].history[-1:]] in ([], [value])
    rows = {id for table, id in scores if table == "methods"}
    assert rows == {"braise", *(deltas[run.id][1] for run in live)}
    assert all(kitchen.read(RULES).count(f"- No {deltas[run.id][1]}.") == 1 for run in live)
    assert kitchen.errors() == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_leaves_a_value_out_of_range_or_out_of_step(kitchen, seed):
    chance, deltas = random.Random(seed), {}
    kitchen.commit()
    for _ in range(12):
        wander(kitchen, chance, deltas, 1)
        assert_in_step(kitchen, deltas)
    assert kitchen.errors(since="HEAD") == [] and kitchen.memory.resolve().paths == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_merges_are_symmetric_and_lose_nothing(kitchen, seed):
    chance, deltas, states = random.Random(seed), {}, []
    if seed % 2:
        kitchen.memory.init()  # installs the merge driver
    wander(kitchen, chance, deltas, 3)
    base = kitchen.files()

    def work():
        wander(kitchen, chance, deltas, 4)
        states.append(kitchen.files())

    branches(kitchen, work, work)
    ours, theirs = states
    for path in (path for path in ours.keys() & theirs.keys() if "living" in path):
        was, mine, other = base.get(path), ours[path], theirs[path]
        merged = kitchen.merged(path, was, mine, other)
        assert merged == kitchen.merged(path, was, other, mine) and not merged.conflicts
        if was is not None:
            assert kitchen.merged(path, was, mine, was).data == mine
            assert kitchen.merged(path, was, was, other).data == other
    kitchen.resolve()
    assert_in_step(kitchen, deltas)
    assert kitchen.files().keys() == ours.keys() | theirs.keys()
    assert kitchen.learn.runs().total == len(deltas) and kitchen.memory.resolve().paths == []
    lines = {line for side in states for line in side[RULES].decode().split("\n")[3:]}
    assert lines <= set(kitchen.read(RULES).split("\n"))


def test_conflict_markers_keep_the_line_ends(kitchen):
    base = kitchen.read(INGREDIENTS).replace("\n", "\r\n").encode()
    ours, theirs = (base.replace(b'"minutes": 10', b'"minutes": %d' % n) for n in (11, 12))
    merged = kitchen.merged(INGREDIENTS, base, ours, theirs)
    assert merged.conflicts and merged.data.count(b"\n") == merged.data.count(b"\r\n")
