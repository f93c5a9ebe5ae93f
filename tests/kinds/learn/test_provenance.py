"""Where a run's numbers, files and report come from."""

import os

import pytest

from passdown import InvalidError
from tests.kinds.learn.kitchen import LOG, PASS, move

INSIGHT = {"elevation_insights": ["None."]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "origin"),
    [
        (move(), "Macros of the keto variant"),
        (move(), "RecipeMacros"),
        (move(), "the dish's own nutrition panel, checked against USDA"),
        (move(), "macro delta event"),
        (move("lamb/fat", table="macro_bias"), "recipes/stew/keto.md"),
        (move("lamb/fat", table="macro_bias"), "vegan variant"),
        (move("lamb/fat", table="macro_bias"), "the auditor"),
        (move("lamb/fat", table="macro_bias"), "the label atop the keto recipe"),
        (move("lamb/fat", table="macro_bias"), "my sums, not checked against USDA"),
        (move(note="From the variant's macros."), "the critic"),
    ],
)
def test_a_recipes_macros_reach_no_table_in_any_words(kitchen, step, origin):
    before = kitchen.global_files()
    kitchen.applied(step | {"origin": origin})
    assert kitchen.global_files() == before
    assert f"origin {origin}" in kitchen.read(LOG)


def test_a_note_alone_can_keep_a_step_out(kitchen):
    done = kitchen.applied(move(note="From the variant's macros."))
    assert kitchen.value() == "0.70" and not done.adjustments and not kitchen.errors()


@pytest.mark.parametrize(
    "step",
    [
        move("lamb/fat", table="macro_bias", origin="global_macro_reference.json"),
        move("lamb/fat", table="macro_bias", origin="USDA entry no. 174 for the recipe's cut"),
        move(origin="tasting of the keto variant"),
    ],
)
def test_other_origins_apply(kitchen, step):
    run = kitchen.propose(step, **INSIGHT)
    assert not run.notices and kitchen.learn.apply(run.id, report=PASS).adjustments


def test_the_log_has_the_runs_own_timestamp(kitchen):
    kitchen.applied(move(), timestamp="2026-05-16T23:00:00+02:00")
    assert "2026-05-16T21:00:00Z" in kitchen.read(LOG)
    assert "T0 is no ISO 8601 time" in kitchen.propose(move(), timestamp="T0").notices[0]


def test_only_the_missing_source_files_are_named(kitchen):
    found = ["recipes/stew/version_manifest.json:1", "recipes/stew", "https://example.com/a"]
    run = kitchen.propose(move(), source_files=[*found, "gone.md", "../out.md"], **INSIGHT)
    assert run.notices == ["Warning: these `source_files` were not found: gone.md, ../out.md."]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("r.md", f"- **Dish:** Plum Cake\n\n{PASS}"),
        ("r.md", f"| recipe | plum_cake |\n\n{PASS}"),
        ("r.json", '{"subject": "Plum cake", "compliance_pass": true}'),
        ("r.json", '{"metadata": {"dish": "Plum cake"}, "compliance_pass": true}'),
        ("r.yaml", f"run: OTHER\n{PASS}"),
        (".livingkitchen/plum-cake/report.md", PASS),
    ],
)
def test_a_report_on_something_else_opens_no_gate(kitchen, path, text):
    other, run = kitchen.propose(move("tofu"), subject="plum cake"), kitchen.propose(move())
    kitchen.write(path, text.replace("OTHER", other.id))
    with pytest.raises(InvalidError, match=r"is about .*; the run stays queued"):
        kitchen.learn.apply(run.id, gate=path)
    assert kitchen.learn.apply(other.id, gate=path).notices == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stated", "doubt"),
    [
        ("dish: fish stew", "about fish stew"),
        ("subject: nightly checks", "about nightly checks"),
        ("run: run_2025-01-01_stew_abcdef", "about the run"),
        ("version: 2", "of version 2"),
        ("version: v4 (final)", "of version 4"),
        ("timestamp: 2026-04-01T08:00:00Z", "more than a day before"),
        ("created: 3 March 2024", "more than a day before"),
        ("date: 2031-01-01", "in the future"),
    ],
)
def test_a_doubtful_report_opens_no_gate(kitchen, stated, doubt):
    run = kitchen.propose(move(), version=3)
    before = kitchen.files()
    with pytest.raises(InvalidError, match=f"{doubt}.*the run stays queued"):
        kitchen.learn.apply(run.id, report=f"{stated}\n{PASS}")
    assert kitchen.files() == before


@pytest.mark.parametrize(
    ("stated", "given"),
    [
        ("dish: Stew\nversion: v3\ntimestamp: T0", {"version": 3}),
        ("date: 2026-05-16\nrun_id: 8812", {}),
        ("version: 5", {}),
    ],
)
def test_a_report_that_fits_the_run_opens_the_gate(kitchen, stated, given):
    kitchen.learn.apply(kitchen.propose(move(), **given).id, report=f"{stated}\n{PASS}")
    assert kitchen.value() == "0.73"


def test_an_old_file_outside_the_repository_opens_no_gate(kitchen, tmp_path_factory):
    report = tmp_path_factory.mktemp("outside") / "r.md"
    report.write_text(PASS)
    os.utime(report, (1e9, 1e9))
    with pytest.raises(InvalidError, match="more than a day before"):
        kitchen.learn.apply(kitchen.propose(move()).id, gate=str(report), report=PASS)


def test_a_report_left_from_the_last_run_opens_no_gate(kitchen):
    kitchen.write("r.md", PASS)
    written = kitchen.memory._store().now().timestamp() - 60
    os.utime(kitchen.root / "r.md", (written, written))
    first, second = kitchen.propose(move()), kitchen.propose(move("tofu"))
    assert not kitchen.learn.apply(first.id, gate="r.md").notices
    assert not kitchen.learn.apply(second.id, gate="r.md").notices
    kitchen.wait(hours=1)
    with pytest.raises(InvalidError, match=f"before ({first.id}|{second.id}) was applied"):
        kitchen.learn.apply(kitchen.propose(move()).id, gate="r.md")
