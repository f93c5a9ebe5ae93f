"""`recall`: the few records that a text or some files really call for, and often none."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice, takewhile, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from passdown.formats.limits import check_page
from passdown.formats.text import one_line
from passdown.services.recall import hazards, scopes
from passdown.services.recall.client_rule_files import Outdated
from passdown.services.recall.relevance import Gate
from passdown.services.search.query import chosen_model, lead_and_text
from passdown.services.search.ranking import Candidate, Match, rank, searchable
from passdown.store.answers import Label, Standing
from passdown.store.index.records import Record, Scope
from passdown.store.store import Store

if TYPE_CHECKING:  # results are dataclasses, which a hook does not load
    from passdown.services.search.hits import Hit, Hits

MISLED = Label("has misled runs")
_SHARE_OF_BEST = 0.35  # a match that scores under this is not what the text is about
_MOST_WHOLE = 2
_RIVAL = 0.9  # of the best score: a second match is told whole only from here
_SNIPPET = 2_000  # characters, as a hook would tell
_MOST_EXPLAINED = 10


class Choice(NamedTuple):
    match: Match
    why: str
    standing: Standing = Standing()
    whole: bool = True  # or it is only to be named

    @property
    def is_doubtful(self) -> bool:
        return self.standing.is_likely_wrong or MISLED in self.standing.labels


def choose(
    store: Store,
    text: str,
    paths: Iterable[str],
    limit: int,
    known: Container[Record] = (),
    extra: Sequence[Candidate] = (),
    by_meaning: bool = True,  # too, where the user has asked for a model
) -> list[Choice]:
    """What to recall for a text and for paths from the root, best first: up to twice `limit`.

    One or two are `whole`. Records that are `known` to the reader are left out, and the `extra`
    ones, which no index offers, compete for the text. The paths are read after the ranking, so git
    may still be listing them.
    """
    text = searchable(text)
    offered = [candidate.record for candidate in extra]

    def is_current(choice: Choice) -> bool:
        record, owner = choice.match.record, choice.match.store
        return record in offered or owner.index.is_current(record.path)

    def for_text() -> list[Choice]:
        if not text.strip():
            return []
        return _by_text(*_ranked(store, text, limit, extra, by_meaning), limit, known)

    by_text, paths = for_text(), list(dict.fromkeys(paths))
    chosen = _chosen(store, text, by_text, paths, limit, known)
    if behind := {c.match.store for c in chosen if not is_current(c)}:
        for each in behind:  # only a hook's index can be behind, after an edit in place
            each.index.look_again()
        chosen = list(filter(is_current, _chosen(store, text, for_text(), paths, limit, known)))
    labelled = [c._replace(standing=_standing(c.match.record, c.match.store)) for c in chosen]
    labelled.sort(key=lambda choice: (choice.is_doubtful, choice.match.store.is_attached))
    # The best match is whole even where a doubt puts it last.
    first = dict.fromkeys(c.match.key for c in (*labelled[:1], *(c for c in chosen if c.whole)))
    return [c._replace(whole=c.match.key in list(first)[:_MOST_WHOLE]) for c in labelled]


def _standing(record: Record, store: Store) -> Standing:
    misled = [MISLED] * (store.weights.get(record.id, 1) < 1)
    return Standing((*store.standing(record).labels, *misled))


def _ranked(
    store: Store, text: str, limit: int, extra: Sequence[Candidate] = (), by_meaning: bool = True
) -> tuple[list[Match], Gate]:
    scope = Scope(recallable=True)
    ranked = rank(store.stores, text, scope, limit, extra, rare_only=True)
    gate = Gate(ranked, text)
    matches = gate.ranked(ranked.matches)
    if by_meaning and (model := chosen_model(None, None)):
        from passdown.services.search.semantic import blend

        matches = blend(store, model, lead_and_text(text)[1], scope, matches)
    return matches, gate


def _by_text(
    matches: list[Match], gate: Gate, limit: int, known: Container[Record]
) -> list[Choice]:
    """Decide from the best match whether to speak. The others then need only come near it."""
    related = (m for m in matches if gate.is_related(m) and m.record not in known)
    live = (match for match in related if not match.store.is_retired(match.record))
    best = next(live, None)
    if not best or not (verdict := gate.judge(best)).passes:
        return []
    near = takewhile(lambda match: match.score >= _SHARE_OF_BEST * best.score, live)
    return [Choice(best, str(verdict))] + [
        Choice(m, f"ranks near {best.record.id}", whole=m.score >= _RIVAL * best.score)
        for m in islice(near, 3 * limit)
    ]


def _chosen(
    store: Store,
    text: str,
    by_text: list[Choice],
    paths: Sequence[str],
    limit: int,
    known: Container[Record],
) -> list[Choice]:
    by_path, by_mention = (
        [
            Choice(Match(found.record, found.store, 1.0, 0, ""), found.why)
            for found in scopes.placed(store, some, 2 * limit)
            if found.record not in known
        ]
        for some in (paths, scopes.named_in(store, lead_and_text(text)[1]))
    )
    in_place = {choice.match.key for choice in by_path}
    # What both call for comes first. After that neither may crowd the other out.
    both = [choice for choice in by_text if choice.match.key in in_place]
    turns = [choice for pair in zip_longest(by_path, by_text) for choice in pair if choice]
    chosen: dict[tuple[str, str, str], Choice] = {}
    for choice in (*both, *turns, *by_mention):
        if len(chosen) < 2 * limit and not choice.match.store.is_retired(choice.match.record):
            chosen.setdefault(choice.match.key, choice)
    return list(chosen.values())


def with_hazards(
    store: Store,
    text: str,
    paths: Sequence[str],
    limit: int,
    known: Container[Record],
    offered: Sequence[Record],
) -> list[Choice]:
    """Choose among these hazards too. Those that are due come first, and all are whole."""
    due = hazards.due(store, offered, paths)
    extra = [Candidate(record, store) for record in offered if record not in due]
    chosen = choose(store, text, paths, limit, known, extra)
    first = [Choice(Match(r, store, 1.0, 0, ""), "is a hazard", store.standing(r)) for r in due]
    return [*first, *(c._replace(whole=c.whole or c.match.record in offered) for c in chosen)]


def from_other_repositories(store: Store, files: Sequence[str], limit: int) -> list[Choice]:
    """Choose the facts that the user's other repositories have about their own files."""
    chosen = []
    for root, own in scopes.by_repository(store, files).items():
        name = f"repository {os.path.basename(root)}"
        with store.noting(f"The {name} was not read: "):
            other = Store(store.context.at(name, root))
            chosen += choose(other, "", scopes.typed(other, own), limit, Outdated(other))
    return chosen


def recall(store: Store, text: str, files: Sequence[str], limit: int) -> "Hits":
    from passdown.services.search.hits import Hits

    check_page(limit)
    paths, offered = scopes.typed(store, files), hazards.in_force(store, news=False)
    chosen = with_hazards(store, text, paths, min(limit, 10**6), Outdated(store), offered)
    chosen += from_other_repositories(store, files, min(limit, 10**6))
    return Hits(list(map(_hit, chosen[:limit])), len(chosen) > limit, list(store.notices))


def stopping(store: Store, command: str, limit: int) -> "Hits":
    """List what would stop a shell command. Each hit's last labels say by which guards."""
    from passdown.services.recall.guards import met_by
    from passdown.services.search.hits import Hits
    from passdown.store.index.actions import Action

    check_page(limit)
    hits: dict[str, Hit] = {}
    for met in met_by(store, Action(command)):
        choice = Choice(
            Match(met.record, met.store, 1.0, 0, ""), "", met.store.standing(met.record)
        )
        hits.setdefault(met.name, _hit(choice)).labels.append(str(met))
    return Hits([*hits.values()][:limit], len(hits) > limit, list(store.notices))


def _hit(choice: Choice) -> "Hit":
    from passdown.services.search.hits import hit_of

    hit = hit_of(choice.match, "")
    hit.snippet = one_line(choice.match.record.text[: 4 * _SNIPPET], _SNIPPET)
    hit.labels, hit.whole = choice.standing.text, choice.whole
    return hit


def explain(
    store: Store, text: str, files: Sequence[str], limit: int, id: str | None
) -> Iterator[tuple[Record, bool, str]]:
    """Each record that is recalled and the nearest that are not, or only `id`, with the reason."""
    check_page(limit)
    outdated = Outdated(store)
    chosen = choose(store, text, scopes.typed(store, files), limit, outdated)
    reasons = {c.match.record.id: (c.match.record, True, c.why) for c in chosen[:limit]}
    for choice in chosen[limit:]:
        why = f"{choice.why}, but others fill the limit of {limit}"
        reasons[choice.match.record.id] = choice.match.record, False, why
    matches, gate = _ranked(store, searchable(text), 100 if id else limit)
    for match in (match for match in matches if match.record not in outdated):
        verdict = gate.judge(match)
        why = f"{verdict}, but another match decides" if verdict.passes else str(verdict)
        reasons.setdefault(match.record.id, (match.record, False, why))
    if id is None:
        yield from list(reasons.values())[: limit + _MOST_EXPLAINED]
        return
    record, owner = store.locate(id)
    if owner.is_retired(record) or not record.recallable:
        what = ", ".join([record.kind, *owner.labels(record)])
        yield record, False, f"only live facts are recalled, and this is: {what}"
    elif record in outdated:
        yield record, False, "its rule file has reworded or dropped it"
    else:
        unrelated = "shares no telling word with the text, and neither cites nor scopes the files"
        yield reasons.get(record.id, (record, False, unrelated))
