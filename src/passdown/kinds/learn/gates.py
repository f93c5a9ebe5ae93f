"""Decide whether a command, or a report about this run, passes it. Only a plain yes does."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from passdown.formats import json_text, secrets, times, yaml_values
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error
from passdown.formats.text import bare_key, one_line, salvage, split_lines
from passdown.kinds.learn.proposal import words_of
from passdown.kinds.learn.replay import LearningState
from passdown.kinds.learn.runs import Run
from passdown.worktree import commands
from passdown.worktree.tree import is_within

KEY = "compliance_pass"
_SHOWN_LINES = 20
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_DECORATION = re.compile(r"""[*`"']|(?<!\w)_+|_+(?!\w)|\\""")
_MENTION = re.compile(r"\bcompliance[-_ ]?pass\s*[:=|]\s*([^\s|]*)", re.IGNORECASE)
_FIELD = re.compile(r"(?:[-+|]\s*)?(\w[\w -]{0,20})[:|]\s*([^\s|][^|]*)")
_VERDICT = re.compile(
    r"(?:[-+|{]\s*|##+\s+|\d+[.)]\s+)?(?:\[x\]\s+)?compliance[-_ ]?pass\s*[:|]\s*true\s*[,.|}]?"
    r"(?:\s+#.*)?",
    re.IGNORECASE,
)
Fields = Mapping[str, str]  # what a report states, by bare key
# A report comes before the run that it passes, but not long before.
_FRESH = timedelta(days=1)
_SUBJECT_KEYS = ("dish", "dishname", "dishslug", "recipe", "subject")
_TIME_KEYS = ("timestamp", "generatedat", "generated", "createdat", "created", "date")


def closed(reason: str, problems: Sequence[Problem] = ()) -> InvalidError:
    hint = "Repeat it with a gate that passes: `--gate REPORT`, or `-- COMMAND` at its end."
    return InvalidError(f"{reason}; the run stays queued", hint, problems)


@contextmanager
def closed_on_error(trouble: str = "the gate's report cannot be read") -> Iterator[None]:
    """Keep the gate closed where its report cannot be read, or its command cannot finish."""
    try:
        yield
    except (InvalidError, NotFoundError) as fault:
        raise closed(f"{trouble}: {fault.message}", fault.problems) from None


def pass_report(state: LearningState, run: Run, path: str | None, text: str | None) -> str:
    """Describe a passing report for the run's record. Any other raises InvalidError."""
    store, name = state.store, path or "the report"
    if text is None and path is not None:
        with closed_on_error():
            text = document.text if (document := store.tree.read(store.typed_path(path))) else None
    if text is None:
        raise closed(f"the gate's report {path} is missing" if path else "no gate was given")
    fields = _judge(text, name)
    try:
        path = shown = store.typed_path(path) if path else ""
    except NotFoundError:  # it lies outside, and the run's record keeps no path of this machine
        path, shown = os.path.abspath(name), name.replace("\\", "/").rpartition("/")[2]
    if doubts := "; ".join(doubts_about(state, run, fields, path)):
        raise closed(f"{name} may not be this run's: {doubts}")
    return f"{shown or 'a report'} says {KEY}: true"


def _judge(text: str, name: str) -> Fields:
    """Require a yes, and return what else the report states."""
    ending = name.lower().rpartition(".")[2]
    is_yaml = ending in ("yaml", "yml")
    if not (is_yaml or ending == "json" or (ending != "md" and text.lstrip().startswith("{"))):
        return _judge_prose(text, name)
    with closed_on_error():
        report = yaml_values.load(text, name)[0] if is_yaml else json_text.load(text, name)
    if json_text.at(report, KEY) is None:
        raise closed(f"the gate is unclear: {name} has no `{KEY}` at its top level")
    for said in _verdicts(report):
        if said is not True and (ending == "json" or said not in ("True", "TRUE")):
            raise _not_a_yes(name, json_text.serialize(said))
    stated = report["metadata"] | report if isinstance(report.get("metadata"), dict) else report
    plain = ((k, v) for k, v in stated.items() if v and not isinstance(v, dict | list))
    return {bare_key(str(key)): str(value) for key, value in plain}


def _not_a_yes(name: str, said: str, problems: Sequence[Problem] = ()) -> InvalidError:
    outcome, shown = "failed" if said == "false" else "is unclear", one_line(said, 40)
    return closed(f"the gate {outcome}: {name} says {KEY}: {shown or '(nothing)'}", problems)


def _verdicts(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield from (item for key, item in value.items() if bare_key(key) == bare_key(KEY))
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _verdicts(item)


def _judge_prose(text: str, name: str) -> Fields:
    """Require a line that only says yes, and no other verdict anywhere in the text."""
    visible = _COMMENT.sub(lambda found: re.sub(r"[^\r\n]", "", found[0]), text)
    passed, fields = False, dict[str, str]()
    for number, written in enumerate(split_lines(visible), 1):
        line = _DECORATION.sub("", written).strip()
        passed = passed or bool(_VERDICT.fullmatch(line))
        if stated := _FIELD.match(line):
            fields.setdefault(bare_key(stated[1]), stated[2].partition(" #")[0].strip())
        for said in (found.lower().rstrip(",.;})") for found in _MENTION.findall(line)):
            if said != "true":
                raise _not_a_yes(name, said, [error(name, number, "gate", one_line(written, 120))])
    if not passed:
        raise closed(f"the gate is unclear: no line of {name} says just `{KEY}: true`")
    return fields


def describe(command: Sequence[str]) -> str:
    return f"`{one_line(secrets.redact(shlex.join(command)), 300)}`"


def pass_command(command: Sequence[str], folder: str, timeout: float | None) -> None:
    shown = describe(command)
    with closed_on_error(f"the gate {shown} gave no answer"):
        status, output, _ = commands.run(command, folder, timeout, joined=True)
    if status:
        said = secrets.redact(salvage(output)[-8000:]).splitlines()
        tail = [one_line(line, 200) for line in said if line.strip()][-_SHOWN_LINES:]
        problems = [error("gate output", n, "gate", line) for n, line in enumerate(tail, 1)]
        raise closed(f"the gate failed: {shown} exited with {status}", problems)


def doubts_about(state: LearningState, run: Run, fields: Fields, path: str) -> Iterator[str]:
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
    for other in (other for other in state.siblings(run) if "applied" in other.data):
        if times.stamp(written, "milliseconds") < other.time("applied") < run.time("proposed"):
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
