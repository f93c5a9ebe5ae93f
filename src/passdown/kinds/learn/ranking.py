"""Weigh facts in search by what runs have reported of them. Every prompt hook asks for this."""

from passdown.kinds.learn.kind import FACT_STEPS, FACTS
from passdown.store.store import Store


def weights(store: Store) -> dict[str, float]:
    """Weigh each fact in search, from 0.5 with no confidence to 1.5 with full confidence."""
    stamp = ",".join(store.index.key_values(FACT_STEPS))
    if not stamp:
        return {}

    def compute() -> dict[str, float]:
        from passdown.kinds.learn.replay import FACT_START, Scoreboard

        tracks = Scoreboard(store, only=FACTS).tracks_of(FACTS).items()
        return {id: float(1 + t.value - FACT_START) for id, t in tracks if t.value != FACT_START}

    return store.index.cached(FACT_STEPS, stamp, compute)
