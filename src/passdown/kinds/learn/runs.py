"""A run's record: what was proposed, and each thing that has happened to it since."""

import re
import shlex
from decimal import Decimal
from typing import Any, cast

from passdown.formats import json_text, names, times
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.schema import packaged
from passdown.formats.text import command_line
from passdown.kinds.learn.kind import FACTS, LOG_NAME, Layout
from passdown.kinds.learn.tables import is_number
from passdown.store.index.records import Record
from passdown.worktree.tree import join

FORMAT = "passdown.learning_run.v1"
# In the order in which one overrides another: a run that a branch applied was not discarded.
EVENTS = ("proposed", "discarded", "applied", "rolled_back")
STATUSES = ("queued", *EVENTS[1:])

Item = tuple[str, str]  # a table's name, and an id in it
RunPart = dict[str, Any]  # a step, rule, action, event or value in a run's record


def item_of(entry: RunPart) -> Item:
    return entry["table"], entry["id"]


def filled(**fields: Any) -> RunPart:
    """Keep the fields that say something. A record leaves the others out."""
    return {key: value for key, value in fields.items() if value}


def moves_nothing(step: RunPart) -> bool:
    """Tell whether the step's trials match the score, so that it adds evidence and no delta."""
    return not step["delta"] and "successes" in step


class Run:
    def __init__(self, path: str, data: dict[str, Any]) -> None:
        self.path, self.data = path, data
        self.id: str = data["id"]
        self.subject: str = data["subject"]

    @classmethod
    def read(cls, document: Document) -> "Run":
        path, lines = document.path, json_text.Lines(document.text)
        data = json_text.load(document.text, path)
        hint = f"Restore it with `git checkout -- {shlex.quote(path)}`, or correct it."
        if problems := packaged(__package__, "run_record").problems(data, path, lines):
            raise InvalidError(f"{path} is not a run's record", hint, problems)
        run = cls(path, data)
        if fault := run._fault():
            raise invalid(path, lines([fault[0]]), "run-record", fault[1], hint)
        return run

    def _fault(self) -> tuple[str, str] | None:
        if self.path.rpartition("/")[2] != f"{self.id}.json":
            return "id", f"the record of {self.id} must be named {self.id}.json"
        items = [item_of(step) for step in self.steps]
        if len(set(items)) < len(items):
            return "steps", "an item has two steps in one run"
        if not all(is_number(step.get("delta", step.get("value"))) for step in self.steps):
            return "steps", "each step needs a `delta` or a `value` of a usable size"
        for event in ("proposed", "applied"):
            values = self.values(event)
            if event in self.data and values.keys() != set(items):
                return event, f"`{event}.values` must list the same items as `steps`"
            if not all(is_number(value["base"]) for value in values.values()):
                return event, "each value needs a `base` of a usable size"
        return None

    def many(self, key: str) -> list[Any]:
        return list(self.data.get(key, []))

    @property
    def steps(self) -> list[RunPart]:
        """Give the net change of each item: a `delta`, or the `value` of a new row."""
        return self.many("steps")

    def values(self, event: str) -> dict[Item, RunPart]:
        return {item_of(value): value for value in self.data.get(event, {}).get("values", [])}

    def base(self, item: Item) -> Decimal:
        return Decimal(self.values("applied")[item]["base"])

    @property
    def event(self) -> str:
        return next(event for event in reversed(EVENTS) if event in self.data)

    @property
    def status(self) -> str:
        return STATUSES[EVENTS.index(self.event)]

    @property
    def revision(self) -> str | None:
        return cast(str | None, self.data[self.event].get("revision"))

    def time(self, event: str = "") -> str:
        """Give the time of an event, by default the latest, in a form that sorts as text."""
        moment = times.parse_time(self.data[event or self.event]["time"])
        return times.stamp(moment, "milliseconds") if moment else ""

    def second(self, event: str = "") -> str:
        return f"{self.time(event)[:19]}Z"

    def command(self, verb: str) -> str:
        """Write the command that applies, discards or rolls back this run, in backticks."""
        options = "--gate REPORT" if verb == "apply" else ""
        return f"`{command_line(f'passdown learn {verb}', self.id, options=options)}`"

    def open_actions(self) -> list[tuple[int, RunPart]]:
        numbered = enumerate(self.many("pending_actions"), 1)
        counts = self.status in ("queued", "applied")
        return [(n, a) for n, a in numbered if counts and str(n) not in self.data.get("done", {})]

    def folder(self, layout: Layout) -> str:
        return join(layout.logs, names.slug(self.subject))

    def log(self, layout: Layout) -> str:
        return f"{self.folder(layout)}/history/{self.id}.{LOG_NAME}"

    def latest_log(self, layout: Layout) -> str:
        """Say where the log of its subject's latest run is."""
        return f"{self.folder(layout)}/{LOG_NAME}"

    def document(self, old: Document | None) -> Document:
        data = _without_padding(self.data)
        if old is None:
            return Document.from_text(self.path, json_text.dump(data))
        return old.with_text(json_text.rewrite(old.text, data))


def _without_padding(value: Any, of_fact: bool = False) -> Any:
    """Drop trailing zeros from facts' scores, as Prettier does. A table's keep their digits."""
    if isinstance(value, dict):
        return {k: _without_padding(v, value.get("table") == FACTS) for k, v in value.items()}
    if isinstance(value, list):
        return [_without_padding(item) for item in value]
    if of_fact and isinstance(value, Decimal):
        return Decimal(re.sub(r"(\.\d+?)0+$", r"\1", str(value)))
    return value


def from_record(record: Record) -> Run:
    return Run(record.path, json_text.load(record.data["run"], record.path))
