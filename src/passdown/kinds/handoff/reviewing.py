"""What a person is shown about briefs and tracks in `review`."""

from collections.abc import Iterator

from passdown.formats.comparison import comparison_key
from passdown.formats.markdown import item_text
from passdown.kinds.handoff import brief_body
from passdown.kinds.handoff.kind import BRIEF, TRACK, text_list
from passdown.store.index.records import Record
from passdown.store.store import Store


def quotes(old: Record | None, new: Record, store: Store) -> Iterator[tuple[str, str]]:
    """Each hazard that came or went, and each section that differs from the brief before."""
    names = new.keys.get("supersedes", [])[:1]
    old = old or next((record for name in names for record in store.index.get(name)), None)
    was, now = (brief_body.parse(record.text if record else "") for record in (old, new))
    before, after = ([*map(item_text, body.items("hazards"))] for body in (was, now))
    yield from (("drops the hazard", hazard) for hazard in before if hazard not in after)
    yield from (("adds the hazard", hazard) for hazard in after if hazard not in before)
    for role, item in brief_body.ended(new.fields, store, names).values():
        yield "drops the hazard" if role == "hazards" else "finishes", item_text(item)
    for mark in text_list(new.fields, "keeps"):
        yield "keeps for the project", item_text(new.data["items"].get(mark, ("", mark))[1])
    for role, title in brief_body.HEADINGS.items():
        first, second = was.texts.get(role, ""), now.texts.get(role, "")
        if role != "hazards" and comparison_key(first) != comparison_key(second):
            yield from [("State was", first)] * bool(role == "state" and first)
            yield title, second or "nothing"


QUOTES = {BRIEF.name: quotes, TRACK.name: quotes}
