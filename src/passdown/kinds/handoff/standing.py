"""The brief and the tracks in `status`."""

from collections.abc import Iterator

from passdown.formats.text import count, one_line
from passdown.kinds.handoff import priming, track_reading, tracks
from passdown.kinds.handoff.layout import current_path
from passdown.store.kind import Topic
from passdown.store.store import Store


def brief_topics(store: Store) -> Iterator[Topic]:
    if brief := priming.outline(path := current_path(store), store):
        items, age = brief["items"], priming.brief_age(brief["id"], path, store)
        nouns = {"hazards": "hazard", "blockers": "blocker", "next": "next action"}
        held = [count(len(items[role]), noun) for role, noun in nouns.items() if items[role]]
        title = ", ".join([f"The brief is {age}", *held])
        state = [one_line(item) for item in items["state"][:1]]
        yield Topic("brief", title, 1, state, [brief["id"]], "passdown prime", waits=False)


def track_topics(store: Store) -> Iterator[Topic]:
    every = track_reading.listed(store, [chain for chain in tracks.every(store) if chain.is_open])
    every.sort(key=lambda track: (track.age_days, track.name))
    for name, title, command, waits in (
        ("tracks", "Open tracks", "passdown track list", False),
        ("landed_tracks", "Tracks that have landed", "passdown track close NAME", True),
    ):
        own = [track for track in every if track.landed == waits]
        lines = [f"{t.name} ({track_reading.age_text(t)}): {t.state}".rstrip(": ") for t in own]
        yield Topic(name, title, len(own), lines, [t.id for t in own], command, waits)
