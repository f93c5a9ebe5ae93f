"""A ledger as rows and observations, so that an undo can take out one run's and keep the rest."""

from collections import defaultdict
from typing import Any

from passdown.formats import json_text, parts
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT
from passdown.formats.parts import Name, Parts
from passdown.kinds.measure import kind, observations
from passdown.kinds.measure.ledger import sound_data
from passdown.kinds.measure.rows import BASELINES, NOUNS, WINDOWS, Row, without

_OBSERVATION = "observation"
_OBSERVED = (*observations.KEYS, "history")
_BOOKKEEPING = ("updated_at", "field")  # any run's write may change these


def ledger_parts(document: Document) -> dict[Name, Any]:
    data = json_text.load(document.text, document.path)
    found = parts.of_object(without(data, "updated_at") if isinstance(data, dict) else data)
    for name, row in list(found.items()):
        if len(name) == 3 and name[0] in NOUNS and isinstance(row, dict):
            found[name] = without(row, *_BOOKKEEPING, *(_OBSERVED if name[0] == BASELINES else ()))
            if name[0] == WINDOWS and row.get("status") == "due":  # the clock's doing, and no run's
                found[name]["status"] = "open"
            if name[0] == BASELINES:
                found |= _observed(name[1], row)
    return found


def _observed(id: str, baseline: Row) -> dict[Name, Any]:
    history = baseline.get("history")
    every = [*(history if isinstance(history, list) else ()), observations.current(baseline)]
    labelled = (
        (f"{one.get('observed_at')} {one.get('source')} {parts.fingerprint(one)}", one)
        for one in every
        if one and isinstance(one, dict)
    )
    return {(*name, id): one for name, one in parts.numbered(_OBSERVATION, labelled).items()}


def with_ledger_parts(document: Document, changes: Parts) -> Document | None:
    data = sound_data(document)
    whole, wanted = parts.of_object(data), parts.updated(ledger_parts(document), changes)
    observed = defaultdict[str, list[Row]](list)
    for name, value in wanted.items():
        if len(name) == 4:
            observed[name[3]].append(value)
    touched = {name[3] for name in changes if len(name) == 4}
    made_it = changes.get((BASELINES,)) is ABSENT
    if made_it and not observed and not any(len(name) == 3 and name[0] in NOUNS for name in wanted):
        return None
    for name, value in changes.items():
        if len(name) == 3 and name[0] in NOUNS:
            is_baseline, row = name[0] == BASELINES, whole.get(name, {})
            own = (*_BOOKKEEPING, *(_OBSERVED if is_baseline else ()))
            if value is not ABSENT:
                whole[name] = value | {key: row[key] for key in own if key in row}
            elif not (is_baseline and observed[name[1]]):  # others' observations need the row
                whole[name] = ABSENT
        elif len(name) < 4 and not made_it:  # others' rows need what the ledger began with
            whole[name] = value
    result = parts.to_object(parts.updated(whole, {}))
    result[BASELINES] = [
        observations.with_observations(row, observed[row["id"]]) if row["id"] in touched else row
        for row in result[BASELINES]
    ]
    observations.renew_field_marks(result[BASELINES])
    return document.with_text(json_text.rewrite(document.text, result))


PARTS = {kind.KIND: ledger_parts}
WITH_PARTS = {kind.KIND: with_ledger_parts}
