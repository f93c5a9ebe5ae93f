"""Random histories of writes under real git. benchmarks/histories.py is the long form."""

import pytest

from tests.histories import History


@pytest.mark.slow
@pytest.mark.parametrize("driver", [True, False], ids=["driver", "no driver"])
@pytest.mark.parametrize("seed", range(3))
def test_no_record_or_hazard_is_lost(tmp_path, seed, driver):
    history = History(tmp_path, seed, driver)
    assert history.run(steps=12) == [], "\n".join(history.steps)
    assert history.counts["stopped"] < history.counts.total() - history.counts["writes"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [204, 213, 304])
def test_one_slug_on_every_branch_repeats_no_id(tmp_path, seed):
    history = History(tmp_path, seed, driver=True)
    assert history.run(steps=20) == [], "\n".join(history.steps)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [202, 207, 209])
def test_a_successor_of_another_brief_with_the_same_id_drops_no_hazard(tmp_path, seed):
    history = History(tmp_path, seed, driver=True)
    assert history.run(steps=20) == [], "\n".join(history.steps)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_is_lost_with_tracks_on(tmp_path, seed):
    history = History(tmp_path, seed, driver=False, tracks=True)
    assert history.run(steps=12) == [], "\n".join(history.steps)
