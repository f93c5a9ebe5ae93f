"""`check` loads a feature's rules only for a project that uses the feature."""

import pytest


@pytest.mark.slow
def test_a_project_with_no_ledger_and_no_scores_loads_the_rules_of_neither(repo):
    repo.memory.remember("Use pnpm.")
    repo.commit()
    repo.memory.note("Tried npm.")
    done = repo.spawn("check", "--since", "HEAD", env={"PYTHONVERBOSE": "1"})
    assert done.code == 0 and "import 'passdown.kinds.handoff.checks'" in done.err
    assert "kinds.measure.checks" not in done.err and "kinds.learn.checks" not in done.err


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ('[learn.tables.trust]\nfile = "absent.json"\n', "no-table"),
        ("[learn.tables.facts]\nsteps = [0.1, 0.2]\n", "settings"),
    ],
)
def test_a_table_is_checked_though_learning_has_no_file(repo, settings, code):
    repo.write("passdown.toml", settings)
    assert repo.problems() == [("warning", code)]
