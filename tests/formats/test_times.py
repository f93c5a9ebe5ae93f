import time
from datetime import datetime

import pytest

from passdown import Memory

pytestmark = pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")


@pytest.fixture
def three_hours_west(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "WEST+3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    "when", ["2026-05-02T07:15", "2026-05-02 07:15:00", datetime(2026, 5, 2, 7, 15)]
)
def test_a_time_with_no_zone_is_local_everywhere(repo, three_hours_west, when):
    memory, in_utc = repo.memory, "2026-05-02T10:15:00"
    row = {"metric": "size", "query_or_url": "b", "source": "file", "value": 1}
    writes = [
        lambda: Memory.open(repo.root, clock=lambda: datetime(2026, 5, 2, 7, 15)).remember("Tabs."),
        lambda: memory.remember("The port is 81.", stale_after=when),
        lambda: memory.measure.record("size", subject="a", source="file", value=1, at=when),
        lambda: memory.measure.window.open("size", subject="a", starts=when, ends="30d"),
        lambda: memory.measure.apply({"baselines": [row | {"observed_at": str(when)}]}),
        lambda: memory.learn.propose({"subject": "a", "adjustments": [], "timestamp": when}),
    ]
    for write in writes:
        before = sum(data.count(in_utc.encode()) for data in repo.files().values())
        write()
        assert sum(data.count(in_utc.encode()) for data in repo.files().values()) > before


def test_a_bare_date_starts_in_utc(repo, three_hours_west):
    fact = repo.memory.remember("The port is 81.", stale_after="2026-06-01")
    assert "2026-06-01T00:00:00Z" in repo.read(fact.path)
