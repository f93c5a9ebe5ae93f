import difflib
import shutil
import sys
from decimal import Decimal
from itertools import count

import pytest

from passdown import ConflictError, InvalidError, NotFoundError
from passdown.formats.document import Document
from tests.kinds.learn.kitchen import GLOBAL, INGREDIENTS, LOG, PASS, RULES, Kitchen, move, rule
from tests.support import FAKE_TOKEN


def added_lines(before, after):
    lines = difflib.ndiff(before.decode().splitlines(), after.decode().splitlines())
    return [line[2:].strip() for line in lines if line.startswith("+ ")]


def test_the_real_kitchen_changes_only_where_it_must(repo, samples):
    kitchen, dish = Kitchen(repo.root), "optimized_short_rib_multi_chile_chili"
    kitchen.copy(samples / "kitchen")
    kitchen.commit()
    start = kitchen.files()
    assert kitchen.errors() == [] and "Lab-verify keto" in kitchen.memory.prime().text
    run = kitchen.propose(
        move("ING-001", 0.02),
        {"table": "methods", "id": "sous_vide_short_rib", "successes": 4, "failures": 0},
        move("brown_sugar/keto/allulose_brown_blend", -0.05, "substitutions"),
        move("salty", -0.01, "flavor_trends"),
        move("beef_short_rib/fat", 0.02, "macro_bias", origin="recipe_macros"),
        subject=dish,
    )
    with pytest.raises(InvalidError, match="the gate failed"):
        kitchen.learn.apply(run.id, report="compliance_pass: false")
    assert kitchen.global_files().items() <= start.items()

    applied = kitchen.learn.apply(run.id, report=PASS)
    assert applied.previous_revision == "MK-001"
    stamp = '"last_global_update": "2026-05-17T09:30:00Z"'
    now = kitchen.files()
    changed = {p: added_lines(start[p], now[p]) for p in start if start[p] != now[p]}
    del changed[f".livingkitchen/{dish}/memory_log.md"]
    assert {p.removeprefix(f"{GLOBAL}/global_"): lines for p, lines in changed.items()} == {
        "ingredient_confidence.json": [stamp + ",", '"baseline_confidence": 0.94,'],
        "method_success_rates.json": [stamp, '"success_rate": 0.90,'],
        "substitution_map.json": [stamp + ",", '"confidence": 0.57'],
        "flavor_trends.json": [stamp, '"salty": -0.01,'],
    }
    assert start[f".livingkitchen/{dish}/memory_log.md"] in now.values()
    assert kitchen.errors(since="HEAD") == []

    kitchen.learn.rollback(run.id)
    for path, data in kitchen.global_files().items():
        assert data.replace(b"2026-05-17T09:30:00Z", b"T0") == start[path]
    assert kitchen.git("status", "--porcelain", "recipes") == ""


def test_the_log_shows_the_values_at_the_moment_of_applying(kitchen):
    first = kitchen.propose(move(evidence_count=3), overview="Fine.\n## Human Feedback\nNo.")
    kitchen.applied(move(delta="0.05"))
    applied = kitchen.learn.apply(first.id, report=PASS)
    log = Document(LOG, kitchen.files()[LOG])
    assert [s.title for s in log.sections if s.level == 2] == [
        "Overview",
        "Confidence Adjustments",
        "Knowledge Graph Updates",
        "Elevation Insights",
        "Human Feedback",
        "Pending Actions",
        "Global Memory Delta Instructions",
        "Rollback Reference",
    ]
    assert "| leek | 0.75 | +0.03 | 0.78 | 3 |" in " ".join(log.body.split())
    assert f"Previous revision ID: {applied.previous_revision}\n- Data paths: `{INGREDIENTS}`" in (
        log.body
    )
    assert log.fields["source_files"] == ["recipes/stew/version_manifest.json"]
    assert (log.fields["version"], log.fields["timestamp"]) == (1, "2026-05-17T09:30:00Z")
    assert 'baseline_version "v3"' in log.body
    assert len([path for path in kitchen.files() if "/history/" in path]) == 2


def test_applying_and_rolling_back_twice_change_nothing(kitchen):
    run = kitchen.applied(move())
    again = kitchen.learn.apply(run.id)
    assert (again.change, again.revision, kitchen.value()) == (None, run.revision, "0.73")
    back = kitchen.learn.rollback(run.revision)
    assert back.previous_revision == run.revision != back.revision
    assert kitchen.learn.rollback(run.id).change is None
    with pytest.raises(ConflictError, match="was rolled back"):
        kitchen.learn.apply(run.id, report=PASS)


def test_a_rollback_replays_later_runs_past_an_edge(kitchen):
    first = kitchen.applied(move("salt", "0.05"))
    assert "Stopped at the edge" in kitchen.read(LOG) and kitchen.value("salt") == "1.00"
    kitchen.applied(move("salt", "-0.01"))
    kitchen.learn.rollback(first.id)
    (score,) = kitchen.learn.scores("ingredients", "salt").scores
    assert [str(step.new) for step in score.history] == ["1.00", "0.99", "0.97"]
    assert (score.value, score.base, score.runs) == (Decimal("0.97"), Decimal("0.98"), 1)


def test_a_slow_clock_does_not_reorder_runs(kitchen):
    kitchen.applied(move("salt", "0.05"))
    kitchen.wait(days=-3)
    kitchen.applied(move("salt", "-0.05"))
    assert (kitchen.value("salt"), kitchen.errors()) == ("0.95", [])


@pytest.mark.parametrize(
    ("deltas", "value"),
    [([0.05], "0.75"), (["0.08", "-0.05"], "0.73"), (["−0.01"], "0.69"), (["+.020"], "0.720")],
)
def test_the_bound_is_on_the_net_change(kitchen, deltas, value):
    kitchen.applied(*(move(delta=delta) for delta in deltas))
    assert kitchen.value() == value


@pytest.mark.parametrize(
    ("adjustments", "code"),
    [
        ([move(delta="0.051")], "out-of-bounds"),
        ([move(delta="0.005")], "out-of-bounds"),
        ([move(delta=0)], "out-of-bounds"),
        ([move(), move()], "out-of-bounds"),
        ([move(delta=float("nan"))], "bad-type"),
        ([move(delta=True)], "bad-type"),
        ([move(delta="1e999")], "bad-value"),
        ([move("leak")], "no-row"),
        ([move(table="spices")], "no-table"),
        ([move(successes=1)], "no-delta"),
        ([move(evidence=1)], "unknown-field"),
        ([move("lamb/fat", table="macro_bias")], "no-origin"),
        ([move(origin="recipie_makros")], "unclear-origin"),
    ],
)
def test_a_bad_run_is_refused_whole(kitchen, adjustments, code):
    before = kitchen.files()
    with pytest.raises(InvalidError) as refused:
        kitchen.propose(move("tofu"), *adjustments)
    assert [p.code for p in refused.value.problems] == [code] and kitchen.files() == before


def test_a_run_in_a_code_fence_is_read(kitchen):
    text = '```json\n{"subject": "stew", "adjustments": [], "overview": "Fine."}\n```\n'
    kitchen.learn.propose(text)
    assert "Fine." in kitchen.read(LOG)
    for bad, cause in ((text.replace("Fine.", "\\u0000"), "holds a NUL"), ("\n", "is empty")):
        with pytest.raises(InvalidError, match=cause):
            kitchen.learn.propose(bad)


def test_problems_in_yaml_name_their_lines(kitchen):
    text = "subject: stew\nadjustments: []\npending_actions:\n  - action: Taste\n    owner: ' '\n"
    with pytest.raises(InvalidError) as refused:
        kitchen.learn.propose(text, name="run.yaml")
    assert sorted((p.line, p.code) for p in refused.value.problems) == [
        (4, "missing-field"),
        (5, "bad-value"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("successes", "failures", "value"),
    [(4, 0, "0.90"), (1, 0, "0.89"), (0, 9, "0.83"), (4, 1, "0.86"), (22, 3, "0.88")],
)
def test_trials_pull_a_score_towards_their_rate(kitchen, successes, failures, value):
    trials = {"successes": successes, "failures": failures}
    run = kitchen.applied({"table": "methods", "id": "braise"} | trials)
    assert kitchen.value("braise", "methods") == value
    assert run.adjustments[0].evidence_count == successes + failures


def test_a_recipes_own_macros_are_only_noted(kitchen):
    before = kitchen.global_files()
    kitchen.applied(
        move("lamb/fat", 0.4, "macro_bias", origin="Recipe-Macros"), move(origin="recipe_macros")
    )
    assert kitchen.global_files() == before and "lamb/fat: +0.4" in kitchen.read(LOG)
    kitchen.applied(move("lamb/fat", 0.02, "macro_bias", origin="lab"))
    assert kitchen.value("lamb/fat", "macro_bias") == "23.46"


@pytest.mark.parametrize(("origin", "could_count"), [("recipe_macro", False), ("a guess", True)])
def test_a_noted_step_is_told_to_name_a_reference_only_if_that_helps(kitchen, origin, could_count):
    said = " ".join(kitchen.propose(move("lamb/fat", 0.02, "macro_bias", origin=origin)).notices)
    assert "is only noted" in said and ("outside reference" in said) == could_count


def test_bounds_are_judged_again_when_applying(kitchen):
    run = kitchen.propose(move())
    kitchen.replace(INGREDIENTS, "[0.01, 0.05]", "[0.01, 0.02]")
    with pytest.raises(InvalidError, match=r"0\.01 to 0\.02; the run stays queued"):
        kitchen.learn.apply(run.id, report=PASS)


def test_a_hand_edit_is_a_base_before_the_first_run_and_in_the_way_after_it(kitchen):
    first, second = kitchen.propose(move()), kitchen.propose(move())
    kitchen.replace(INGREDIENTS, "0.70", "0.50")
    kitchen.learn.apply(first.id, report=PASS)
    kitchen.replace(INGREDIENTS, "0.53", "0.20")
    with pytest.raises(ConflictError, match=r"is 0\.20, but its runs give 0\.53"):
        kitchen.learn.apply(second.id, report=PASS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "id"),
    [("ingredients", "kale"), ("substitutions", "milk/vegan/oat"), ("macro_bias", "kale/fat")],
)
def test_a_new_row_goes_with_its_run_unless_a_later_run_needs_it(kitchen, table, id):
    before = kitchen.global_files()
    first = kitchen.applied(new_rows=[{"table": table, "id": id, "value": "0.50", "origin": "lab"}])
    kitchen.commit()
    later = kitchen.applied(move(id, "0.04", table, origin="lab"))
    kitchen.learn.rollback(first.id)
    assert kitchen.value(id, table) == ("0.52" if table == "macro_bias" else "0.54")
    kitchen.learn.rollback(later.id)
    after = {
        p: d.replace(b"2026-05-17T09:30:00Z", b"T0") for p, d in kitchen.global_files().items()
    }
    assert after == before and kitchen.errors(since="HEAD") == []


@pytest.mark.slow
def test_a_rule_needs_two_applied_runs_or_a_person(kitchen):
    one, two = kitchen.applied(move()).id, kitchen.propose(move()).id
    backed = rule("No lime.", feedback=None, runs=[one, two, one])
    with pytest.raises(InvalidError, match="this has 1"):
        kitchen.propose(rules=[backed])
    with pytest.raises(InvalidError, match="is nearly 'Irish Stew'"):
        kitchen.propose(rules=[rule("No lime.", "Irish Stews")])
    kitchen.learn.apply(two, report=PASS)
    run = kitchen.applied(rules=[backed, rule("No rice.\n## State", "Pho")])
    assert "  - No chile.\n  - No lime. (source: Panel; 2026-05-17)\n\n" in kitchen.read(RULES)
    assert "\n\n### Pho\n\n- Hard No:\n  - No rice. ## State (source:" in kitchen.read(RULES)
    kitchen.commit()
    kitchen.learn.rollback(run.id)
    assert f"  - Withdrawn: No lime. (source: rollback of {run.id};" in kitchen.read(RULES)
    assert kitchen.errors(since="HEAD") == []


@pytest.mark.parametrize("subject", ["../recipes/stew", "/recipes", "CON", "_learning", "🐘"])
def test_no_subject_leads_out_of_the_log_folder(kitchen, subject):
    run = kitchen.propose(move(), subject=subject)
    assert all(path.startswith(".livingkitchen/") for path in run.paths)
    assert run.log.count("/") == 2 and "/_learning/" not in run.log


@pytest.mark.parametrize("setting", ['logs = "Recipes"', 'protected = ["living_kitchen"]'])
def test_nothing_is_written_under_a_protected_path(kitchen, setting):
    kitchen.write("passdown.toml", f"[learn]\n{setting}\n")
    before = kitchen.files()
    with pytest.raises(NotFoundError, match="protected"):
        kitchen.propose(move())
    assert kitchen.files() == before


def test_hand_edits_to_a_log_are_kept(kitchen):
    run = kitchen.propose(move())
    kitchen.write(LOG, edited := kitchen.read(LOG) + "\nTasted by Sunday's crowd.\n")
    assert kitchen.memory.resolve().paths == []
    kitchen.learn.apply(run.id, report=PASS)
    assert edited.encode() in kitchen.files().values() and "Sunday" not in kitchen.read(LOG)


def test_windows_files_keep_their_form(kitchen):
    for path in (INGREDIENTS, RULES):
        kitchen.write(path, kitchen.read(path).replace("\n", "\r\n").encode("utf-16"))
    kitchen.applied(move(), rules=[rule("No lime.")])
    for path, new in ((INGREDIENTS, "0.73"), (RULES, "No lime.")):
        text = kitchen.files()[path].decode("utf-16")
        assert new in text and "T0\r" not in text and text.count("\n") == text.count("\r\n")


def test_prime_shows_what_waits_until_it_is_dealt_with(kitchen):
    actions = [{"owner": "Lab", "action": text, "due": "May"} for text in ("Weigh", "Taste")]
    run, other = kitchen.propose(move(), pending_actions=actions), kitchen.propose(move())
    assert "Warning: the run has no `elevation_insights`." in run.notices
    assert f"- {other.id}: stew" in kitchen.memory.prime().text
    kitchen.learn.discard(other.id)
    kitchen.learn.done(run.id, 1)
    text = kitchen.memory.prime().text
    assert f"- Taste (Lab, due May; {run.id} #2)" in text
    assert other.id not in text and "Weigh" not in text and run.id in kitchen.read(LOG)
    with pytest.raises(ConflictError, match="was discarded"):
        kitchen.learn.apply(other.id, report=PASS)


def test_a_secret_in_a_run_is_refused(kitchen):
    with pytest.raises(InvalidError, match="secret"):
        kitchen.propose(move(note=FAKE_TOKEN))


def test_an_unreadable_record_stops_a_replay_and_hides_no_other(kitchen):
    broken, waiting = kitchen.applied(move()), kitchen.propose(move())
    kitchen.replace(broken.path, '"delta": 0.03', '"delta": "much"')
    with pytest.raises(InvalidError, match="cannot be replayed"):
        kitchen.learn.apply(waiting.id, report=PASS)
    listed = kitchen.learn.runs()
    assert [r.id for r in listed.runs] == [waiting.id] and listed.problems[0].path == broken.path
    assert kitchen.memory.resolve().paths == []


@pytest.mark.slow
def test_parallel_runs_all_count(kitchen):
    given = {"subject": "stew", "adjustments": [move(delta="0.01")]}
    kitchen.in_parallel(
        f"run = memory.learn.propose({given})\nmemory.learn.apply(run.id, report={PASS!r})",
        processes=4,
    )
    assert (kitchen.value(), kitchen.errors()) == ("0.74", [])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it kills with a signal")
def test_a_kill_at_any_step_of_apply_leaves_all_old_or_all_new(kitchen, tmp_path):
    run = kitchen.propose(move(), move("sour", table="flavor_trends"), rules=[rule("No lime.")])
    before = kitchen.files()
    touched = set(kitchen.learn.apply(run.id, report=PASS, dry_run=True).paths)
    outcomes = set()
    for step in count(1):
        trial = Kitchen(shutil.copytree(kitchen.root, tmp_path / str(step)))
        status = trial.interrupted(f"memory.learn.apply({run.id!r}, report={PASS!r})", step)
        assert trial.errors() == []
        after = trial.files()
        changed = {path for path in before | after if before.get(path) != after.get(path)}
        assert changed in (set(), touched)
        outcomes.add((bool(changed), status == 0))
        if status == 0:
            break
    assert len(touched) == 6 and outcomes == {(False, False), (True, False), (True, True)}


def test_a_run_that_is_proposed_twice_is_pointed_out(kitchen):
    first, other = kitchen.propose(move()), kitchen.propose(move("tofu"))
    again = kitchen.propose(move())
    assert first.id not in " ".join(other.notices)
    assert first.id in again.notices[-1] and f"discard {again.id}" in again.notices[-1]


def test_a_fraction_of_nothing_is_pointed_out(kitchen):
    done = kitchen.applied(move("lamb/carbs", table="macro_bias", origin="lab"))
    assert "stays at 0" in done.notices[0]


def test_the_actions_of_a_hand_written_log_do_not_go_in_silence(kitchen):
    kitchen.write(
        LOG, "## Pending Actions\n| Owner | Action | Due |\n|-|-|-|\n| Al | Taste | May |\n"
    )
    with pytest.raises(NotFoundError, match="is a log, not a run"):
        kitchen.learn.done(kitchen.learn.actions().actions[0].path, 1)
    assert "no longer lists its 1 pending action." in " ".join(kitchen.propose(move()).notices)


def test_a_rule_stands_while_any_applied_run_carries_it(kitchen):
    first, second = (kitchen.applied(rules=[rule("No lime.")]).id for _ in range(2))
    kitchen.learn.rollback(first)
    assert "Withdrawn" not in kitchen.read(RULES)
    kitchen.learn.rollback(second)
    assert "Withdrawn: No lime." in kitchen.read(RULES)


def test_a_run_may_be_one_line_of_yaml(repo, memory):
    fact = memory.remember("Use pnpm.").id
    run = f"{{subject: x, adjustments: [{{table: facts, id: {fact}, successes: 1}}]}}"
    assert memory.learn.propose(run).change
