"""What `prime` and `search` get from learning, answered from the index alone."""

from passdown.kinds.learn.layout import FACTS, layout_of
from passdown.store.kind import Part, PrimeRequest, Topic
from passdown.store.store import Store

# Names of Record.keys.
STATE = "learning"
FACT_STEPS = "learning_facts"
_SHOWN = 20


def parts(store: Store, request: PrimeRequest) -> list[Part]:
    index = store.index
    queued = [run.data["line"] for run in index.with_key(STATE, "queued", _SHOWN)]
    beyond = index.count_with_key(STATE, "queued") - len(queued)
    actions = [line for run in index.with_key(STATE, "pending") for line in run.data["actions"]]
    title = "Queued learning runs (`passdown learn apply ID --gate REPORT`)"
    return [
        Part("queued_runs", title, queued, 32, "passdown learn runs --status queued", 300, beyond),
        Part("pending_actions", "Pending actions", actions, 34, "passdown learn actions", 300),
    ]


def topics(store: Store) -> list[Topic]:
    queued = store.index.with_key(STATE, "queued", text=False)
    lines, ids = [run.data["line"].removeprefix("- ") for run in queued], [run.id for run in queued]
    command = "passdown learn runs --status queued"
    return [Topic.of("queued_runs", "Learning runs that wait for a gate", lines, command, ids)]


def fact_weights(store: Store) -> dict[str, float]:
    """Each fact's weight in search, from 0.5 with no confidence to 1.5 with full confidence."""
    stamp = ",".join(store.index.key_values(FACT_STEPS))
    if not stamp:
        return {}

    def compute() -> dict[str, float]:
        from passdown.kinds.learn.replay import FACT_START, tracks
        from passdown.kinds.learn.runs import indexed_runs

        found = tracks(indexed_runs(store, FACTS), layout_of(store))
        return {
            id: float(1 + track.value - FACT_START)
            for (table, id), track in found.items()
            if table == FACTS and track.value != FACT_START
        }

    return store.index.cached(FACT_STEPS, stamp, compute)
