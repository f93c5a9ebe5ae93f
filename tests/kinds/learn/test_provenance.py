"""Where a run's numbers, files and report come from."""

import os

import pytest

from passdown import InvalidError
from tests.kinds.learn.kitchen import LOG, PASS, move

INSIGHT = {"elevation_insights": ["None."]}


@pytest.mark.parametrize(
    ("step", "origin"),
    [
        (move(), "Macros of the keto variant"),
        (move(), "RecipeMacros"),
        (move(), "the dish's own nutrition panel, checked against USDA"),
        (move(), "macro delta event"),
        (move("lamb/fat", table="macro_bias"), "recipes/stew/keto.md"),
        (move("lamb/fat", table="macro_bias"), "vegan variant"),
    ],
)
def test_a_recipes_macros_reach_no_table_in_any_words(kitchen, step, origin):
    before = kitchen.global_files()
    kitchen.applied(step | {"origin": origin})
    assert kitchen.global_files() == before
    assert f"origin {origin}" in kitchen.read(LOG)


@pytest.mark.parametrize(
    ("step", "warned"),
    [
        (move("lamb/fat", table="macro_bias", origin="global_macro_reference.json"), False),
        (move("lamb/fat", table="macro_bias", origin="USDA entry for the recipe's cut"), False),
        (move(origin="tasting of the keto variant"), False),
        (move("lamb/fat", table="macro_bias", origin="the auditor"), True),
        (move(note="From the variant's macros."), True),
    ],
)
def test_other_origins_apply_and_a_doubtful_one_warns(kitchen, step, warned):
    run = kitchen.propose(step, **INSIGHT)
    assert bool(run.notices) == warned
    assert kitchen.learn.apply(run.id, report=PASS).adjustments


def test_the_log_has_the_runs_own_timestamp(kitchen):
    kitchen.applied(move(), timestamp="2026-05-16T23:00:00+02:00")
    assert "2026-05-16T21:00:00Z" in kitchen.read(LOG)
    assert "T0 is no ISO 8601 time" in kitchen.propose(move(), timestamp="T0").notices[0]


def test_only_the_missing_source_files_are_named(kitchen):
    found = ["recipes/stew/version_manifest.json:1", "recipes/stew", "https://example.com/a"]
    run = kitchen.propose(move(), source_files=[*found, "gone.md", "../out.md"], **INSIGHT)
    assert run.notices == ["Warning: these `source_files` were not found: gone.md, ../out.md."]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("r.md", f"- **Dish:** Plum Cake\n\n{PASS}"),
        ("r.md", f"| recipe | plum_cake |\n\n{PASS}"),
        ("r.json", '{"subject": "Plum cake", "compliance_pass": true}'),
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


@pytest.mark.parametrize(
    ("stated", "doubt"),
    [
        ("dish: Stew\nversion: v3\ntimestamp: T0", None),
        ("date: 2026-05-16", None),
        ("dish: fish stew", "about fish stew"),
        ("subject: nightly checks", "about nightly checks"),
        ("version: 2", "of version 2"),
        ("timestamp: 2026-04-01T08:00:00Z", "more than a day before"),
    ],
)
def test_a_doubtful_report_passes_with_a_warning(kitchen, stated, doubt):
    run = kitchen.propose(move(), version=3)
    done = kitchen.learn.apply(run.id, report=f"{stated}\n{PASS}")
    assert [doubt in notice for notice in done.notices] == ([True] if doubt else [])


def test_a_report_left_from_the_last_run_warns(kitchen):
    kitchen.write("r.md", PASS)
    written = kitchen.memory._store().now().timestamp() - 60
    os.utime(kitchen.root / "r.md", (written, written))
    first, second = kitchen.propose(move()), kitchen.propose(move("tofu"))
    assert not kitchen.learn.apply(first.id, gate="r.md").notices
    assert not kitchen.learn.apply(second.id, gate="r.md").notices
    kitchen.wait(hours=1)
    (notice,) = kitchen.learn.apply(kitchen.propose(move()).id, gate="r.md").notices
    assert f"before {first.id} was applied" in notice or f"before {second.id} was applied" in notice
