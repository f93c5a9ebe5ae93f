"""Check that a gate's report is about this subject and this run."""

import os
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta

from passdown.formats import times
from passdown.formats.text import one_line
from passdown.kinds.learn.layout import LOG_NAME
from passdown.kinds.learn.origins import words_of
from passdown.kinds.learn.runs import Run
from passdown.kinds.learn.state import LearningState
from passdown.worktree.tree import is_within, join

Fields = Mapping[str, str]  # what a report states, by bare key

# A report comes before the run that it passes, but not long before.
_FRESH = timedelta(days=1)
_DISH_KEYS = ("dish", "dishname", "dishslug", "recipe")
_TIME_KEYS = ("timestamp", "generatedat", "date")


def mismatch(state: LearningState, run: Run, fields: Fields, path: str) -> str:
    """What else the report is plainly about, or nothing."""
    named = fields.get("run") or fields.get("runid")
    if named != run.id and any(other.id == named for other in state.runs):
        return f"the run {named}, not {run.id}"
    for subject, certain in _subjects(state, fields, path):
        if certain and set(words_of(subject)).isdisjoint(words_of(run.subject)):
            return f"{one_line(subject, 80)}, not {run.subject}"
    return ""


def _subjects(state: LearningState, fields: Fields, path: str) -> list[tuple[str, bool]]:
    """The subjects that the report states, or else its folder's; and whether each surely is one."""
    logs = state.layout.logs
    stated = [(fields[key], True) for key in _DISH_KEYS if key in fields]
    if subject := fields.get("subject"):
        stated.append((subject, any(words_of(r.subject) == words_of(subject) for r in state.runs)))
    folder, inside, _ = path.removeprefix(f"{logs}/").partition("/")
    if stated or not (inside and is_within(path, logs)):
        return stated
    return [(folder, state.store.tree.exists(join(logs, f"{folder}/{LOG_NAME}")))]


def doubts(state: LearningState, run: Run, fields: Fields, path: str) -> Iterator[str]:
    """Each sign that the report was written for something else."""
    own = (words_of(run.subject), words_of(run.folder(state.layout).rpartition("/")[2]))
    for subject, _ in _subjects(state, fields, path):
        if words_of(subject) not in own:
            yield f"it is about {one_line(subject, 80)}, and the run about {run.subject}"
            break
    version = re.fullmatch(r"[vV]?(\d{1,9})(\.\d+)*", fields.get("version", ""))
    if version and int(version[1]) < run.data["version"]:
        yield f"it is of version {version[1]}, and the run of version {run.data['version']}"
    written, proposed = _written_by(state, fields, path), times.parse_time(run.time("proposed"))
    if written is None or proposed is None:
        return
    if written < proposed - _FRESH:
        yield f"it was written more than a day before the run was proposed, by {written.date()}"
        return
    for other in state.runs:
        applied = other.time("applied") if "applied" in other.data else ""
        between = times.stamp(written, "milliseconds") < applied < run.time("proposed")
        if between and other.folder(state.layout) == run.folder(state.layout):
            yield f"it was written before {other.id} was applied"
            return


def _written_by(state: LearningState, fields: Fields, path: str) -> datetime | None:
    """The time that the report states, or else its file's. A bare date counts to its end."""
    for stated in (fields[key] for key in _TIME_KEYS if key in fields):
        if (moment := times.parse_instant(stated)) and moment.year < datetime.max.year:
            return moment + timedelta(days=":" not in stated)
    tree = state.store.tree
    if path and tree.is_file(path):
        return datetime.fromtimestamp(os.path.getmtime(os.path.join(tree.root, path)), UTC)
    return None
