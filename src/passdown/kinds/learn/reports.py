"""Check that a gate's report is about this subject and this run."""

import os
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta

from passdown.formats import times
from passdown.formats.text import one_line
from passdown.kinds.learn.origins import words_of
from passdown.kinds.learn.runs import Run
from passdown.kinds.learn.state import LearningState
from passdown.worktree.tree import is_within

Fields = Mapping[str, str]  # what a report states, by bare key

# A report comes before the run that it passes, but not long before.
_FRESH = timedelta(days=1)
_SUBJECT_KEYS = ("dish", "dishname", "dishslug", "recipe", "subject")
_TIME_KEYS = ("timestamp", "generatedat", "generated", "createdat", "created", "date")


def doubts(state: LearningState, run: Run, fields: Fields, path: str) -> Iterator[str]:
    """Yield each sign that the report was written for something else."""
    named = fields.get("run") or fields.get("runid") or ""
    if named != run.id and named.startswith("run_"):
        yield f"it is about the run {one_line(named, 80)}, not {run.id}"
    own = (words_of(run.subject), words_of(run.folder(state.layout).rpartition("/")[2]))
    subjects = [fields[key] for key in _SUBJECT_KEYS if key in fields]
    folder, inside, _ = path.removeprefix(f"{state.layout.logs}/").partition("/")
    if inside and is_within(path, state.layout.logs) and not subjects and named != run.id:
        subjects = [folder]
    for subject in [subject for subject in subjects if words_of(subject) not in own][:1]:
        yield f"it is about {one_line(subject, 80)}, not {run.subject}"
    if version := re.match(r"(?i)v?(\d{1,9})\b", fields.get("version", "")):
        theirs, ours = int(version[1]), run.data["version"]
        # A version that we counted ourselves may lag behind the subject's own.
        if theirs < ours or (theirs > ours and run.data["proposed"].get("version_given")):
            yield f"it is of version {theirs}, and the run of version {ours}"
    yield from _untimely(state, run, fields, path)


def _untimely(state: LearningState, run: Run, fields: Fields, path: str) -> Iterator[str]:
    stated, proposed = _stated_time(fields), times.parse_time(run.time("proposed"))
    if stated and stated > state.store.now() + 2 * _FRESH:
        yield "it is dated in the future"
    file = os.path.join(state.store.tree.root, path)
    saved = datetime.fromtimestamp(os.path.getmtime(file), UTC) if os.path.isfile(file) else None
    written = min(filter(None, (stated or _stated_year(fields), saved)), default=None)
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


def _stated_time(fields: Fields) -> datetime | None:
    """Read the time that the report states. A bare date counts to its end."""
    for stated in (fields[key] for key in _TIME_KEYS if key in fields):
        if (moment := times.parse_instant(stated)) and moment.year < datetime.max.year:
            return moment + timedelta(days=":" not in stated)
    return None


def _stated_year(fields: Fields) -> datetime | None:
    """Give the end of the year in a date such as `5 January 2020`."""
    year = re.search(r"\b20\d\d\b", " ".join(fields.get(key, "") for key in _TIME_KEYS))
    return datetime(int(year[0]) + 1, 1, 1, tzinfo=UTC) if year else None
