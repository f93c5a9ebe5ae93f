"""Learning in the view: each score over time, and the runs that moved it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from passdown.formats import names
from passdown.formats.problems import PassdownError
from passdown.formats.text import count
from passdown.kinds.learn.api import Learn
from passdown.kinds.learn.reading import Adjustment, Score, adjustments
from passdown.kinds.learn.replay import Step
from passdown.kinds.learn.runs import RunPart, from_record, item_of
from passdown.services.pages.charts import HOUR, Chart, Reading, plot, seconds
from passdown.services.pages.declare import List, Page, Pages, Section, by_field, by_noun
from passdown.services.pages.display import figure, moment
from passdown.services.pages.snapshot import ALL, Item

_LEGEND = {"base": "Base", "applied": "Run applied", "rolled_back": "Rolled back"}
_TABS = {"scores": "Values", "runs": "Learning runs"}


class RunItem(Item):
    template = "learn/run.html"

    @property
    def opening(self) -> object:
        run = from_record(self.record)
        return run.data.get("overview") or count(len(run.steps), "change")

    @property
    def ending(self) -> RunPart | None:
        """Who rolled the run back or discarded it, when and why. None while it counts."""
        return from_record(self.record).data[self.record.status] if self.record.retired else None

    @property
    def adjustments(self) -> list[Adjustment]:
        """List what the run itself moved or would move, whatever became of it later."""
        run = from_record(self.record)
        run.data.pop("rolled_back", None)
        return adjustments(run)

    def account(self, score: Score, event: str) -> tuple[str, str | None]:
        """Tell who applied the run or rolled it back, and why that moved this score."""
        run = from_record(self.record)
        own = next((s for s in run.steps if item_of(s) == (score.table, score.id)), {})
        why = own.get("note") or run.data.get("overview")
        said = run.data[event]
        return said["author"], why if event == "applied" else said.get("reason")


class TableItem(Item):
    @property
    def verbatim(self) -> str:
        return self.record.text[: self.cut_at]


class LearnPages(Pages):
    sections = (Section(50, "Scores", "What has proved reliable, run by run.", _TABS),)
    lists = (
        List(
            "runs", "Learning runs", ["learning_run", "memory_log", "cultural_rule"],
            {"state": lambda item: [item.record.status], "kind": by_noun,
             "subject": by_field("subject")},
            "A learning run says what helped and what misled. It waits here until a gate passes.",
            "passdown learn propose --subject login --helped FACT_ID",
        ),
    )  # fmt: skip
    items: ClassVar = {"learning_run": RunItem, "score_table": TableItem}
    topics = ("queued_runs",)
    folders = ("scores",)

    def routes(self) -> Iterator[Page]:
        yield Page("scores", "learn/scores.html", [*self.scores.values()])
        for score in self.scores.values():
            name = self.score_url(score).removesuffix(".html")
            yield Page(name, "learn/score.html", score.history[::-1], values={"score": score})

    @cached_property
    def queued(self) -> list[Item]:
        return [run for run in self.snapshot.own("learning_run") if run.record.status == "queued"]

    @cached_property
    def scores(self) -> dict[tuple[str, str], Score]:
        """Give every score by its table and id, those that moved last first."""
        try:
            found = Learn(self.snapshot.memory).scores(history=ALL, limit=ALL).scores
        except PassdownError as fault:
            self.trouble = fault
            return {}
        if self.snapshot.withheld:
            find = self.snapshot.find
            found = [s for s in found if find(f"scores_{s.table}") or find(s.id)]
            found = [replace(s, history=[p for p in s.history if find(p.run)]) for s in found]
        found.sort(key=lambda s: s.history[-1].time if s.history else "", reverse=True)
        return {(score.table, score.id): score for score in found}

    def chart(self, score: Score) -> Chart | None:
        """Chart a score in steps, because it holds its value from one run to the next."""
        readings = []
        for step in score.history:
            value = "removed" if step.new is None else figure(step.new)
            title = f"{value} on {moment(step.time)} ({self.cause(step)})"
            url = run.url if (run := self.snapshot.find(step.run)) else None
            readings.append(Reading(seconds(step.time) or 0, step.new, title, step.event, url))
        if not readings:
            return None
        if (base := score.history[0].old) is not None:
            lead = (readings[-1].time - readings[0].time) / 8 or HOUR
            readings.insert(0, Reading(readings[0].time - lead, base, f"{base} at first", "base"))
        return plot(score.id, readings, _LEGEND, stepped=True)[0]

    def cause(self, step: Step) -> str:
        return f"Rollback of {step.subject}" if step.event == "rolled_back" else step.subject

    def score_url(self, score: Score) -> str:
        name = f"{score.table} {score.id}"
        return f"scores/{names.words(name) or 'score'}-{names.short_hash(name, 8)}.html"

    def score_name(self, table: str, id: str) -> str:
        fact = self.snapshot.find(id) if table == "facts" else None
        return fact.record.title if fact else id


PAGES = LearnPages
