"""Take a purged fact out of the runs and their logs."""

import re
from collections.abc import Iterator
from typing import Any

from passdown.formats.text import salvage
from passdown.kinds.learn import logs
from passdown.kinds.learn.layout import FACTS, LOG_NAME
from passdown.kinds.learn.replay import LearningState
from passdown.kinds.learn.runs import Run
from passdown.store.change import Change
from passdown.worktree import journal
from passdown.worktree.tree import is_within

# These name files, rows and rules elsewhere, which would no longer be found.
_FIXED = ("format", "id", "subject", "table", "time", "revision", "paths", "rules", "fields")


def purge(change: Change, id: str, text: str) -> None:
    state, mention = LearningState(change), _mention(id, text)
    for run in state.runs:
        cleaned = _without(run.data, id, mention)
        if cleaned != run.data:
            run.data = cleaned
            state.save_run(run)
            change.erased.append(run.path)
    by_id = {run.id: run for run in state.runs}
    for path in change.store.tree.walk(state.layout.logs):
        if path.endswith(LOG_NAME):
            _clean_log(state, path, by_id, mention)
    change.erased += _journalled(state, mention)
    left = [run.path for run in state.runs if mention.search(str(run.data))]
    if left := left + [problem.path for problem in state.broken]:
        state.notify(f"It may still be named in {', '.join(dict.fromkeys(left))}. Look there.")


def _mention(id: str, text: str) -> re.Pattern[str]:
    """Match the id, or the text in any case and with any line breaks."""
    words = r"\s+".join(map(re.escape, text.strip().rstrip(".").split()))
    either = "|".join(filter(None, [re.escape(id), words]))
    return re.compile(rf"(?<![\w-])(?:{either})(?![\w-])", re.IGNORECASE)


def _without(value: Any, id: str, mention: re.Pattern[str]) -> Any:
    """A part of a run's record, without the fact's steps and values or any mention of it."""
    if isinstance(value, dict):
        return {k: v if k in _FIXED else _without(v, id, mention) for k, v in value.items()}
    if isinstance(value, list):
        return [
            _without(item, id, mention)
            for item in value
            if not (isinstance(item, dict) and (item.get("table"), item.get("id")) == (FACTS, id))
        ]
    return mention.sub(journal.ERASED, value) if isinstance(value, str) else value


def _clean_log(
    state: LearningState, path: str, runs: dict[str, Run], mention: re.Pattern[str]
) -> None:
    log = state.change.read(path)
    if log is None:
        return
    run = runs.get(str(log.readable_fields.get("run")))
    if run and logs.is_generated(log):
        if run.path not in state.change.erased:
            return
        state.put(logs.generated(state, path, run))
    elif mention.search(salvage(log.data)):
        state.put(log.with_text(mention.sub(journal.ERASED, log.text)))
    else:
        return
    state.change.erased.append(path)


def _journalled(state: LearningState, mention: re.Pattern[str]) -> Iterator[str]:
    """The runs and logs whose earlier versions name the fact, as those of an undone run do."""

    def is_ours(path: str) -> bool:
        return is_within(path, state.layout.runs) or path.endswith(LOG_NAME)

    for entry, file in journal.Journal(state.store.tree).history():
        try:
            edits = journal.load(file)[1] if any(map(is_ours, entry.paths)) else []
        except journal.DamagedEntryError:
            yield from filter(is_ours, entry.paths)
            continue
        for path, *versions in edits:
            texts = (salvage(data or b"") for data in versions)
            if is_ours(path) and any(map(mention.search, texts)):
                yield path
