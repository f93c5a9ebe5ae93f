import pytest

from passdown import InvalidError
from tests.kinds.learn.kitchen import INGREDIENTS, RULES, SUBSTITUTIONS, Kitchen, move

EGG = ',\n    {"ingredient": "egg", "diet": "vegan", "substitute": "flax", "confidence": 0.03}'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "old", "new", "codes"),
    [
        (INGREDIENTS, "0.80", "0.82", ["no-run"]),
        (INGREDIENTS, "0.80", "0.90", ["no-run", "out-of-bounds"]),
        (INGREDIENTS, "0.98", "1.01", ["no-run", "out-of-range"]),
        (INGREDIENTS, "0.73", "0.75", ["no-run", "out-of-step"]),
        (INGREDIENTS, ', "minutes": 10', "", ["key-deleted"]),
        (INGREDIENTS, '"tofu": {', '"bean curd": {', ["key-deleted"]),
        (SUBSTITUTIONS, EGG, "", ["key-deleted"]),
        (INGREDIENTS, '"minutes": 10', '"minutes": 12', []),
        (INGREDIENTS, "0.80", "0.8", []),
        (RULES, "  - No chile.\n", "", ["append-only"]),
        (RULES, "  - No chile.\n", "  - No chile.\n  - No lime.\n", ["uncited-rule"]),
        (RULES, "  - No chile.\n", "  - No chile.\n  - No lime. (Panel, 2026-05-01)\n", []),
    ],
)
def test_hand_edits_are_judged(kitchen, path, old, new, codes):
    kitchen.applied(move())
    kitchen.commit()
    kitchen.replace(path, old, new)
    assert kitchen.errors(since="HEAD") == codes


def test_a_run_does_not_excuse_the_edit_before_it(kitchen):
    kitchen.commit()
    kitchen.replace(INGREDIENTS, "0.70", "0.90")
    kitchen.applied(move())
    assert (kitchen.errors(), kitchen.errors(since="HEAD")) == ([], ["no-run", "out-of-bounds"])


@pytest.mark.parametrize(("committed", "code"), [(True, "run-changed"), (False, "out-of-bounds")])
def test_a_record_edited_to_match_is_caught(kitchen, committed, code):
    kitchen.commit()
    run = kitchen.applied(move())
    if committed:
        kitchen.commit()
    kitchen.replace(run.path, '"delta": 0.03', '"delta": 0.20')
    kitchen.replace(INGREDIENTS, "0.73", "0.90")
    assert kitchen.errors(since="HEAD") == [code]


def test_an_old_timestamp_is_a_warning(kitchen):
    assert kitchen.problems() == [("warning", "timestamp")] * 6


def test_a_declared_table_needs_no_preset(repo):
    project = Kitchen(repo.root)
    project.write("ci.json", '{"tests": [{"n": "login", "trust": 50}], "hosts": {"a": 0.5}}')
    project.write(
        "passdown.toml",
        '[learn.tables.tests]\nfile = "ci.json"\ncollection = "tests"\nkey = "n"\n'
        'field = "trust"\nrange = [0, 100]\nstep = [1, 5]\n'
        '[learn.tables.hosts]\nfile = "ci.json"\ncollection = "hosts"\n',
    )
    run = project.applied(
        {"table": "tests", "id": "login", "failures": 3}, move("a", 0.01, "hosts")
    )
    assert (
        project.read("ci.json") == '{"tests": [{"n": "login", "trust": 45}], "hosts": {"a": 0.51}}'
    )
    assert run.log == "docs/operator/learning/logs/stew/memory_log.md"
    assert project.problems() == [] and run.notices == []


@pytest.mark.parametrize("line", ["range = [1, 0]", "step = 0.05", "key = 3", "relative = 'yes'"])
def test_a_wrong_setting_names_its_line(repo, line):
    repo.write("passdown.toml", f'[learn.tables.t]\nfile = "t.json"\n{line}\n')
    with pytest.raises(InvalidError, match=r"passdown\.toml:3: `learn\.tables\.t\."):
        repo.memory.learn.scores()


def test_the_preset_starts_a_kitchen_and_keeps_earlier_runs(repo):
    project = Kitchen(repo.root)
    earlier = project.propose(overview="Before the kitchen.")
    project.memory.init(preset="kitchen")
    assert f"/{INGREDIENTS} merge=passdown" in project.read(".gitattributes")
    assert project.memory.init(preset="kitchen").change is None
    project.applied(new_rows=[{"table": "methods", "id": "steam", "value": 0.5}])
    assert project.value("steam", "methods") == "0.5" and project.problems() == []
    assert [run.id for run in project.learn.runs(status="queued").runs] == [earlier.id]
