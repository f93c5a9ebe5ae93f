"""Charts in percent of the drawing, so that they stretch and their text does not."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from passdown.formats.times import parse_instant
from passdown.kinds.learn.results import Score
from passdown.kinds.measure.results import Series
from passdown.web.display import day, figure, is_number, moment

MOST_POINTS = 200
_MOST_MARKS = 20
_LARGEST = 1e300
_HOUR = 3600
_EARLIEST, _LATEST = -5e10, 2.5e11  # an axis may start or end beyond them, and still have a date


class Reading(NamedTuple):
    time: float
    value: object  # None is a gap
    title: str
    style: str = ""
    url: str | None = None


class Mark(NamedTuple):
    x: float
    y: float = 0
    title: str = ""
    style: str = ""
    url: str | None = None
    width: float = 0


@dataclass
class Chart:
    summary: str
    earlier: int  # readings that were left out
    points: list[Mark] = field(default_factory=list)
    segments: list[tuple[Mark, Mark]] = field(default_factory=list)
    gaps: list[Mark] = field(default_factory=list)
    windows: list[Mark] = field(default_factory=list)
    actions: list[Mark] = field(default_factory=list)
    levels: list[Mark] = field(default_factory=list)
    dates: list[Mark] = field(default_factory=list)


class _Scale(NamedTuple):
    low: float
    high: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(100 * min(max(share, 0), 1), 2)


def _seconds(written: object) -> float | None:
    when = parse_instant(written)
    return min(max(when.timestamp(), _EARLIEST), _LATEST) if when else None


def _height(value: object) -> float | None:
    """None for a text or a truth value, which has a time and no height."""
    number = float(Decimal(str(value))) if is_number(value) else math.inf
    return round(number, 200) if abs(number) < _LARGEST else None


def _levels(heights: Sequence[float]) -> list[Decimal]:
    """A few round values that enclose the heights."""
    low, high = Decimal(str(min(heights))), Decimal(str(max(heights)))
    if high - low <= abs(high) / 10**12:
        margin = abs(low) / 10 or Decimal(1)
        low, high = low - margin if low else low, high + margin
    unit = Decimal(10) ** ((high - low) / 4).adjusted()
    step = next(unit * n for n in (1, 2, 5, 10) if unit * n * 4 >= high - low).normalize()
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _short(level: Decimal) -> str:
    """A label that fits beside the axis."""
    if level and not -5 < level.adjusted() < 12:
        return f"{level.normalize():e}"
    for power, unit in ((9, "B"), (6, "M"), (3, "k")):
        if level and level.adjusted() >= max(power, 4):
            return f"{level.scaleb(-power).normalize():f}{unit}"
    return f"{level:,f}" if level else "0"


def _dates(x: _Scale) -> list[Mark]:
    span = x.high - x.low
    form = "%H:%M" if span < 72 * _HOUR else "%Y" if span > 300 * 24 * _HOUR else ""
    marks = []
    for share, anchor in ((0, "start"), (0.5, "middle"), (1, "end")):
        when = datetime(1970, 1, 1) + timedelta(seconds=x.low + share * span)
        label = f"{when.day} {when:%b} {when.strftime(form) if form else ''}"
        marks.append(Mark(100 * share, title=label.strip(), style=anchor))
    return marks


def _plot(
    name: str, readings: Sequence[Reading], also: Iterable[float], stepped: bool
) -> tuple[Chart, _Scale]:
    kept = readings[-MOST_POINTS:]
    chart = Chart(f"{name}: from {kept[0].title} to {kept[-1].title}", len(readings) - len(kept))
    times = [*(reading.time for reading in kept), *also]
    first, last = kept[0].time if chart.earlier else min(times), max(times)
    x = _Scale(first, last) if last > first else _Scale(first - _HOUR, first + _HOUR)
    heights = [_height(reading.value) for reading in kept]
    levels = _levels(known) if (known := [h for h in heights if h is not None]) else []
    y = _Scale(float(levels[-1]), float(levels[0])) if levels else _Scale(0, 1)
    chart.levels = [Mark(0, y(float(level)), _short(level)) for level in levels]
    chart.dates = _dates(x)
    line: list[Mark | None] = []
    for reading, height in zip(kept, heights, strict=True):
        top = y(height) if height is not None else 100 if levels else 50
        mark = Mark(x(reading.time), top, reading.title, reading.style, reading.url)
        (chart.gaps if reading.value is None else chart.points).append(mark)
        line.append(None if height is None else mark)
    for start, end in pairwise(line):
        if start and end:
            corners = [start, Mark(end.x, start.y), end] if stepped else [start, end]
            chart.segments += pairwise(corners)
    return chart, x


class Shipped(NamedTuple):
    id: str
    time: str
    summary: str
    url: str


def of_series(series: Series, shipped: Sequence[Shipped]) -> Chart | None:
    """Every action shipped in the period is marked. Those tied to this metric stand out."""
    readings = [
        Reading(time, one.value, title, one.evidence)
        for one in series.observations
        if (time := _seconds(one.observed_at)) is not None
        for source in [", ".join(filter(None, [one.source, one.tool])) or "no source"]
        for title in [f"{figure(one.value)} on {moment(one.observed_at)} ({source})"]
    ]
    if not readings:
        return None
    spans = [
        (window, _seconds(window.starts_at) or 0, _seconds(window.ends_at) or 0)
        for window in series.windows[-_MOST_MARKS:]
    ]
    own = {action["id"] for action in series.actions}
    dated = [(one, time) for one in shipped if (time := _seconds(one.time)) is not None]
    also = [time for _, *ends in spans for time in ends]
    also += [time for one, time in dated if one.id in own]
    chart, x = _plot(series.metric, readings, also, stepped=False)
    for window, start, end in (span for span in spans if span[2] >= x.low):
        title = f"Window, {window.status}: {day(window.starts_at)} to {day(window.ends_at)}"
        width = max(round(x(end) - x(start), 2), 0.4)
        chart.windows.append(Mark(x(start), 0, title, window.status, width=width))
    chart.actions = [
        Mark(x(time), 0, f"Shipped {day(one.time)}: {one.summary}", style, one.url)
        for one, time in dated
        for style in ["own" if one.id in own else "other"]
        if x.low <= time <= x.high
    ][: 2 * _MOST_MARKS]
    return chart


def of_score(score: Score, urls: dict[str, str]) -> Chart | None:
    """Steps, because a score holds its value from one run to the next."""
    readings = [
        Reading(_seconds(step.time) or 0, step.new, title, step.event, urls.get(step.run))
        for step in score.history
        for value in ["removed" if step.new is None else figure(step.new)]
        for title in [f"{value} on {moment(step.time)} ({step.subject})"]
    ]
    if not readings:
        return None
    if (base := score.history[0].old) is not None:
        lead = (readings[-1].time - readings[0].time) / 8 or _HOUR
        readings.insert(0, Reading(readings[0].time - lead, base, f"{base} at first", "base"))
    return _plot(score.id, readings, (), stepped=True)[0]
