"""What `status` gets from learning, answered from the index alone."""

from passdown.kinds.learn.kind import STATE
from passdown.store.findings import Topic
from passdown.store.store import Store


def topics(store: Store) -> list[Topic]:
    queued = store.index.with_key(STATE, "queued", text=False)
    lines, ids = [run.data["line"].removeprefix("- ") for run in queued], [run.id for run in queued]
    command = "passdown learn runs --status queued"
    return [Topic.of("queued_runs", "Learning runs that wait for a gate", lines, command, ids)]
