"""What `prime` and `status` get from learning, answered from the index alone."""

from passdown.store.findings import Topic
from passdown.store.kind import Part, PrimeRequest
from passdown.store.store import Store

STATE = "learning"  # a name in Record.keys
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
