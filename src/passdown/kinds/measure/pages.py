"""Measurements in the view: a chart for each metric, and the ledger's rows."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from passdown.formats.problems import PassdownError
from passdown.kinds.measure.api import Measure
from passdown.kinds.measure.observations import BOUNDS
from passdown.kinds.measure.results import Series
from passdown.services.pages.charts import Chart, Mark, Reading, plot, seconds
from passdown.services.pages.declare import List, Page, Pages, Section, by_field, by_noun
from passdown.services.pages.display import day, figure, moment
from passdown.services.pages.snapshot import ALL, Item

_CHARTS_A_PAGE = 12
_MOST_MARKS = 20
_LEGEND = {"receipt": "With a receipt", "reported": "Reported", "unsourced": "No source"}
_LEDE = "What was measured, what shipped, and when to look again."


class RowItem(Item):
    template = "measure/row.html"
    has_text = False

    @property
    def noun(self) -> str:
        return self.record.keys.get("row", [self.record.kind])[0]


class MeasurePages(Pages):
    sections = (Section(40, "Measurements", _LEDE, {"measurements": "Charts", "ledger": "Ledger"}),)
    lists = (
        List(
            "ledger", "Ledger rows", ["ledger"],
            {"kind": by_noun, "state": lambda item: [*item.labels[1:]], "rank": by_field("rank")},
            "The ledger holds baselines, goals, recheck windows, priorities and each run's action.",
            'passdown measure priority --rank P1 --summary "Search is slow."',
        ),
    )  # fmt: skip
    items: ClassVar = {"ledger": RowItem}
    topics = ("priorities", "due")

    def routes(self) -> Iterator[Page]:
        yield Page("measurements", "measure/charts.html", [*self.series.items()], _CHARTS_A_PAGE)

    def rows(self, item: Item) -> Sequence[object]:
        return self.series[item].observations[::-1] if item in self.series else ()

    def _of_sort(self, noun: str) -> list[Item]:
        return [item for item in self.snapshot.own("ledger") if item.noun == noun]

    @cached_property
    def due(self) -> list[Item]:
        due = (item for item in self._of_sort("window") if "due" in item.labels)
        return sorted(due, key=lambda item: str(item.record.fields["ends_at"]))

    @cached_property
    def priorities(self) -> list[Item]:
        waiting = (item for item in self._of_sort("priority") if "ledger" in item.record.keys)
        return sorted(waiting, key=lambda item: str(item.record.fields["rank"]))

    @cached_property
    def series(self) -> dict[Item, Series]:
        try:
            found = Measure(self.snapshot.memory).history(last=None, limit=ALL).series
        except PassdownError as fault:
            self.trouble = fault
            return {}
        baselines = {item.record.id: item for item in self._of_sort("baseline")}
        return {baselines[series.id]: series for series in found if series.id in baselines}

    def chart(self, item: Item) -> Chart | None:
        shipped = [each for each in self._of_sort("action") if each.record.status == "shipped"]
        return chart_of(self.series[item], shipped)


def chart_of(series: Series, shipped: Sequence[Item]) -> Chart | None:
    """Chart a metric with its windows and the shipped actions, of which its own stand out."""
    readings = [
        Reading(time, one.value, title, one.evidence)
        for one in series.observations
        if (time := seconds(one.observed_at)) is not None
        for source in [", ".join(filter(None, [one.source, one.tool])) or "no source"]
        for title in [f"{figure(one.value)} on {moment(one.observed_at)} ({source})"]
    ]
    if not readings:
        return None
    spans = [
        (window, seconds(window.starts_at) or 0, seconds(window.ends_at) or 0)
        for window in series.windows[-_MOST_MARKS:]
    ]
    own = {action["id"] for action in series.actions}
    dated = [(one, time) for one in shipped if (time := seconds(one.record.date)) is not None]
    also = [time for _, *ends in spans for time in ends]
    also += [time for one, time in dated if one.record.id in own]
    line = None
    if goal := series.goal:
        title = f"Goal: {BOUNDS[goal.bound]} {figure(goal.limit)}"
        line = Reading(0, goal.limit, title, goal.status)
    chart, x = plot(series.metric, readings, _LEGEND, also, goal=line)
    for window, start, end in (span for span in spans if span[2] >= x.low):
        title = f"Window, {window.status}: {day(window.starts_at)} to {day(window.ends_at)}"
        width = max(round(x(end) - x(start), 2), 0.4)
        chart.windows.append(Mark(x(start), 0, title, window.status, width=width))
    chart.actions = [
        Mark(x(time), 0, title, style, one.url)
        for one, time in dated
        for title in [f"Shipped {day(one.record.date)}: {one.record.title}"]
        for style in ["own" if one.record.id in own else "other"]
        if x.low <= time <= x.high
    ][: 2 * _MOST_MARKS]
    # The log keeps only its newest actions. A window starts when its change went out.
    chart.actions += [
        Mark(x(start), 0, f"{window.action_id}, not in the log: {day(window.starts_at)}", "own")
        for window, start, _ in spans
        if window.action_id and window.action_id not in own and start >= x.low
    ]
    return chart


PAGES = MeasurePages
