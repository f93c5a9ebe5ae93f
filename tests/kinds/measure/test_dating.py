import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from passdown import Memory
from passdown.store.operations.declare import context_of
from passdown.store.store import Store


def test_a_value_that_waited_for_the_lock_is_dated_when_it_is_written(repo):
    now = [datetime(2026, 5, 17, 9, tzinfo=UTC)]
    memory = Memory.open(repo.root, clock=lambda: now[-1])
    given = {"subject": "cart", "source": "agent_recorded", "value": 1}
    memory.measure.record("ms", tool="first", **given)
    with ThreadPoolExecutor() as pool, Store(context_of(memory)).change("Hold the lock", {}):
        waiting = pool.submit(memory.measure.record, "ms", tool="second", **given)
        time.sleep(0.1)
        now.append(datetime(2026, 5, 17, 10, tzinfo=UTC))
    assert waiting.result().observation.observed_at == "2026-05-17T10:00:00.000Z"
    (series,) = memory.measure.history("ms").series
    assert [one.tool for one in series.observations] == ["first", "second"]
