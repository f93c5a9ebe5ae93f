"""The pinned and the relevant facts in `prime`, and those that `status` lists."""

from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice
from typing import TYPE_CHECKING

from passdown.formats.text import count, one_line, trim
from passdown.kinds.facts.reading import forks
from passdown.services.recall import scopes
from passdown.services.recall.client_rule_files import Loaded
from passdown.services.recall.recall import choose
from passdown.store.answers import WARNING, Part, PrimeRequest, Standing
from passdown.store.index.records import Record, Scope
from passdown.store.store import Store

if TYPE_CHECKING:
    from passdown.store.findings import Topic

_MOST_PINNED = 1_000  # more than any client has room for
_PINNERS = ("person", "agent")  # in this order, so that no agent's pins push out a person's
_MOST_RELEVANT = 8
_MOST_CHANGED = 100  # of the branch's files
_NARROWEST, _WIDEST, _WIDTH_OF_ALL = 60, 400, 3_000  # characters, of facts that are cut

Found = tuple[Record, Store, Standing]


def _part(name: str, title: str, found: list[Found], priority: int, more: str) -> Part:
    """Offer each fact cut short, so that all get in, and also whole for the room that is left."""
    items, whole = [], []
    width = min(max(_WIDTH_OF_ALL // max(len(found), 1), _NARROWEST), _WIDEST)
    for record, _, standing in found:
        description = record.fields.get("description")
        text = record.titled(str(description)) if description else record.with_title
        notes = ", ".join([record.id, *(label.remark for label in standing.told)])
        items.append(f"- {one_line(text[: 4 * width], width)} [{notes}]")
        whole.append("\n  ".join(f"- {trim(record.with_title)} [{notes}]".splitlines()))
    ids = [record.id for record, _, _ in found]
    return Part(name, title, items, priority, more, ids=ids, whole=whole)


def _changed_files(store: Store) -> Iterable[str]:
    """The files that this branch has changed. Git is asked only if some fact is about a file."""
    keys = ("source", "scope", "names")
    if not any(each.index.has_key(key) for each in store.stores for key in keys):
        return []
    git = store.git
    stamp = f"{git.head()} {git.tip(git.default_branch())}"
    committed = store.index.cached("branch's files", stamp, git.changed_on_branch)
    paths = chain(git.uncommitted(store.settings.root), committed)
    return islice(filterfalse(store.is_own, paths), _MOST_CHANGED)


def _relevant(
    store: Store, request: PrimeRequest, loaded: Loaded, changed: Iterable[str]
) -> Iterator[Found]:
    asked = [(request.topic, scopes.typed(store, request.files)), ("", changed)]
    for text, paths in asked if request.asked else [(request.topic, changed)]:
        for choice in choose(store, text, paths, _MOST_RELEVANT, loaded, by_meaning=False):
            yield choice.match.record, choice.match.store, choice.standing
    for each in () if request.asked or request.topic.strip() else store.stores:
        # With nothing to go by, the newest.
        for record in each.index.within(Scope(recallable=True), _MOST_RELEVANT):
            if not each.is_retired(record) and record not in loaded:
                yield record, each, each.standing(record)


def parts(store: Store, request: PrimeRequest) -> Iterator[Part]:
    """Git starts at once, and works while other kinds give their parts."""
    changed = () if request.essentials or request.files else _changed_files(store)
    return _parts(store, request, changed)


def _parts(store: Store, request: PrimeRequest, changed: Iterable[str]) -> Iterator[Part]:
    warnings = [f"{message}. {hint}" for _, message, hint in forks(store)]
    yield Part("warnings", "", warnings[:3], WARNING, "passdown check", beyond=len(warnings[3:]))
    pinned: list[Found] = []
    beyond, loaded = 0, Loaded(store)
    for each in store.stores:
        by_whom = (each.index.with_key("pin", who, _MOST_PINNED) for who in _PINNERS)
        records = list(islice(chain.from_iterable(by_whom), _MOST_PINNED))
        told = [r for r in records if not each.is_retired(r) and r not in loaded]
        pinned += [(r, each, each.standing(r)) for r in told]
        beyond += sum(each.index.count_with_key("pin", who) for who in _PINNERS) - len(records)
    more = "passdown list --kind fact --where pinned=true"
    part = _part("pinned_facts", "Pinned facts", pinned, 12, more)
    yield part._replace(reserve=1500, beyond=beyond, essential=True)
    relevant: dict[tuple[str, str], Found] = {}
    for found in () if request.essentials else _relevant(store, request, loaded, changed):
        if len(relevant) < _MOST_RELEVANT and not found[0].keys.get("pin"):
            relevant.setdefault((found[1].tree.root, found[0].id), found)
    part = _part("facts", "Relevant facts", list(relevant.values()), 30, "passdown search QUERY")
    yield part._replace(reserve=2000 if request.asked else 600)
    yield Part("warnings", "", loaded.warnings()[:3], WARNING)


def _topic(name: str, title: str, notes: list[tuple[Record, str]], command: str) -> "Topic":
    from passdown.store.findings import Topic

    items = [f"{one_line(r.title, 60)} [{r.id}{note and ', '}{note}]" for r, note in notes]
    return Topic.of(name, title, items, command, [record.id for record, _ in notes])


def topics(store: Store) -> Iterator["Topic"]:
    """List the facts that wait for a person, for `status`."""
    from passdown.services.lessons.suggest import from_failures
    from passdown.store.findings import Topic

    pending = store.index.with_key("request", "pending")
    asks = [(r, ", ".join(e.reason for e in store.standing(r).labels if e.reason)) for r in pending]
    yield _topic("pending", "Facts that wait for approval", asks, "passdown approve")
    if split := [message for _, message, _ in forks(store)]:
        yield Topic.of("forks", "Facts with two successors", split, "passdown check")
    watched = store.index.with_key("upkeep", "watched", text=False)
    stale = [(r, now) for r in watched if (now := store.standing(r)).doubt]
    wrong = [(r, one_line(now.gravest.reason, 80)) for r, now in stale if now.is_likely_wrong]
    yield _topic("likely-wrong", "Facts that are likely wrong", wrong, "passdown list --stale")
    touched = len(stale) - len(wrong)
    title = f"Stale, and may still hold: {count(touched, 'fact')}"
    yield Topic("stale", title, touched, [], [], "passdown list --stale", waits=False)
    lessons = [each.text for each in from_failures(store)]
    yield Topic.of("lessons", "Mistakes that recur", lessons, "passdown suggest")
