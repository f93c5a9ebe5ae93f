"""Random histories of writes under real git. benchmarks/histories.py is the long form."""

import pytest

from tests.histories import History


@pytest.mark.parametrize("driver", [True, False], ids=["driver", "no driver"])
@pytest.mark.parametrize("seed", range(3))
def test_no_record_or_hazard_is_lost(tmp_path, seed, driver):
    history = History(tmp_path, seed, driver)
    assert history.run(steps=12) == [], "\n".join(history.steps)
    assert history.counts["stopped"] < history.counts.total() - history.counts["writes"]
