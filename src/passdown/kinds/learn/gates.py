"""Decide whether a report or a command passes a run. Anything but a plain yes is a no."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from passdown.formats import json_text, secrets, yaml_values
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error
from passdown.formats.text import bare_key, one_line, salvage, split_lines
from passdown.kinds.learn import reports
from passdown.kinds.learn.runs import Run
from passdown.kinds.learn.state import LearningState
from passdown.worktree import commands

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


class ClosedError(Exception):
    """The gate did not pass the run. The message says why."""

    def __init__(self, reason: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(reason)
        self.problems = problems


def pass_report(state: LearningState, run: Run, path: str | None, text: str | None) -> str:
    """Describe a passing report for the run's record, or raise ClosedError."""
    store = state.store
    if text is None:
        if path is None:
            raise ClosedError("no gate was given")
        try:
            document = store.tree.read(store.typed_path(path))
            text = document.text if document else None
        except (InvalidError, NotFoundError) as fault:
            raise ClosedError(f"the gate's report cannot be read: {fault.message}") from None
        if text is None:
            raise ClosedError(f"the gate's report {path} is missing")
    name = path or "the report"
    try:
        fields = _judge(text, name)
    except InvalidError as fault:
        raise ClosedError(f"the gate is unclear: {fault.message}", fault.problems) from None
    try:
        path = shown = store.typed_path(path) if path else ""
    except NotFoundError:  # it lies outside, and the run's record keeps no path of this machine
        path, shown = os.path.abspath(name), name.replace("\\", "/").rpartition("/")[2]
    if doubts := "; ".join(reports.doubts(state, run, fields, path)):
        raise ClosedError(f"{name} may not be this run's: {doubts}")
    return f"{shown or 'a report'} says {KEY}: true"


def _judge(text: str, name: str) -> reports.Fields:
    """Require a yes, and return what else the report states."""
    ending = name.lower().rpartition(".")[2]
    if ending in ("yaml", "yml"):
        report = yaml_values.load(text, name)[0]
    elif ending == "json" or (ending != "md" and text.lstrip().startswith("{")):
        report = json_text.load(text, name)
    else:
        return _judge_prose(text, name)
    verdict = report.get(KEY) if isinstance(report, dict) else None
    if verdict is False:
        raise ClosedError(f"the gate failed: {name} says {KEY}: false")
    if verdict is None:
        raise ClosedError(f"the gate is unclear: {name} has no `{KEY}` at its top level")
    for said in _verdicts(report):
        if said is not True and (ending == "json" or said not in ("True", "TRUE")):
            shown = one_line(json_text.serialize(said), 40)
            raise ClosedError(f"the gate is unclear: {name} has a `{KEY}` of {shown}")
    stated = report["metadata"] | report if isinstance(report.get("metadata"), dict) else report
    plain = ((k, v) for k, v in stated.items() if v and not isinstance(v, dict | list))
    return {bare_key(str(key)): str(value) for key, value in plain}


def _verdicts(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield from (item for key, item in value.items() if bare_key(key) == bare_key(KEY))
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _verdicts(item)


def _judge_prose(text: str, name: str) -> reports.Fields:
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
                outcome = "failed" if said == "false" else "is unclear"
                reason = f"the gate {outcome}: {name} says {KEY}: {said[:40] or '(nothing)'}"
                raise ClosedError(reason, [error(name, number, "gate", one_line(written, 120))])
    if not passed:
        raise ClosedError(f"the gate is unclear: no line of {name} says just `{KEY}: true`")
    return fields


def describe(command: Sequence[str]) -> str:
    return f"`{one_line(secrets.redact(shlex.join(command)), 300)}`"


def pass_command(command: Sequence[str], folder: str, timeout: float | None) -> None:
    shown = describe(command)
    try:
        status, output, _ = commands.run(command, folder, timeout, joined=True)
    except commands.NotStartedError as why:
        raise ClosedError(f"the gate {shown} cannot be started: {why}") from None
    except commands.StoppedError as fault:
        raise ClosedError(f"the gate {shown} {fault}") from None
    if status:
        said = secrets.redact(salvage(output)[-8000:]).splitlines()
        tail = [one_line(line, 200) for line in said if line.strip()][-_SHOWN_LINES:]
        problems = [error("gate output", n, "gate", line) for n, line in enumerate(tail, 1)]
        raise ClosedError(f"the gate failed: {shown} exited with {status}", problems)
