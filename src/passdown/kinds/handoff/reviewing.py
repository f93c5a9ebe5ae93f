"""What a person is shown about briefs and tracks in `status` and `review`."""

from collections.abc import Iterator

from passdown.formats.comparison import comparison_key
from passdown.formats.markdown import item_text
from passdown.formats.text import count, one_line
from passdown.kinds.handoff import brief_body, priming, track_reading, tracks
from passdown.kinds.handoff.layout import current_path
from passdown.store.index.records import Record
from passdown.store.kind import Topic
from passdown.store.store import Store


def _hazard_changes(was: brief_body.Body, now: brief_body.Body) -> Iterator[tuple[str, str]]:
    before, after = ([*map(item_text, body.items("hazards"))] for body in (was, now))
    yield from (("drops the hazard", hazard) for hazard in before if hazard not in after)
    yield from (("adds the hazard", hazard) for hazard in after if hazard not in before)


def news(record: Record, replaced: Record) -> Iterator[str]:
    changes = _hazard_changes(brief_body.parse(replaced.text), brief_body.parse(record.text))
    return (f"{what} “{one_line(hazard, 80)}”" for what, hazard in changes)


def quotes(old: Record | None, new: Record, store: Store) -> Iterator[tuple[str, str]]:
    """Each hazard that came or went, and each section that differs from the brief before."""
    names = new.keys.get("supersedes", [])[:1]
    old = old or next((record for name in names for record in store.index.get(name)), None)
    was, now = (brief_body.parse(record.text if record else "") for record in (old, new))
    yield from _hazard_changes(was, now)
    for role, title in brief_body.HEADINGS.items():
        first, second = was.texts.get(role, ""), now.texts.get(role, "")
        if role != "hazards" and comparison_key(first) != comparison_key(second):
            yield from [("State was", first)] * bool(role == "state" and first)
            yield title, second or "nothing"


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
