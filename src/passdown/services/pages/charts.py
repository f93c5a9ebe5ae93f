"""Charts in percent of the drawing, so that they stretch and their text does not."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from passdown.formats.json_text import is_number
from passdown.formats.times import parse_instant

MOST_POINTS = 200
_LARGEST = 1e300
HOUR = 3600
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
    legend: Mapping[str, str]  # what each style of point means
    points: list[Mark] = field(default_factory=list)
    segments: list[tuple[Mark, Mark]] = field(default_factory=list)
    gaps: list[Mark] = field(default_factory=list)
    windows: list[Mark] = field(default_factory=list)
    actions: list[Mark] = field(default_factory=list)
    levels: list[Mark] = field(default_factory=list)
    dates: list[Mark] = field(default_factory=list)
    goal: Mark | None = None


class Scale(NamedTuple):
    low: float
    high: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(100 * min(max(share, 0), 1), 2)


def seconds(written: object) -> float | None:
    when = parse_instant(written)
    return min(max(when.timestamp(), _EARLIEST), _LATEST) if when else None


def _height(value: object) -> float | None:
    """Return the value as a float, or None for a text or a truth value."""
    number = float(Decimal(str(value))) if is_number(value) else math.inf
    return round(number, 200) if abs(number) < _LARGEST else None


def _levels(heights: Sequence[float]) -> list[Decimal]:
    """List a few round values that enclose the heights."""
    low, high = Decimal(str(min(heights))), Decimal(str(max(heights)))
    if high - low <= abs(high) / 10**12:
        margin = abs(low) / 10 or Decimal(1)
        low, high = low - margin if low else low, high + margin
    unit = Decimal(10) ** ((high - low) / 4).adjusted()
    step = next(unit * n for n in (1, 2, 5, 10) if unit * n * 4 >= high - low).normalize()
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _short(level: Decimal) -> str:
    """Return a label that fits beside the axis."""
    if level and not -5 < level.adjusted() < 12:
        return f"{level.normalize():e}"
    for power, unit in ((9, "B"), (6, "M"), (3, "k")):
        if level and level.adjusted() >= max(power, 4):
            return f"{level.scaleb(-power).normalize():f}{unit}"
    return f"{level:,f}" if level else "0"


def _dates(x: Scale) -> list[Mark]:
    span = x.high - x.low
    form = "%H:%M" if span < 72 * HOUR else "%Y" if span > 300 * 24 * HOUR else ""
    marks = []
    for share, anchor in ((0, "start"), (0.5, "middle"), (1, "end")):
        when = datetime(1970, 1, 1) + timedelta(seconds=x.low + share * span)
        label = f"{when.day} {when:%b} {when.strftime(form) if form else ''}"
        marks.append(Mark(100 * share, title=label.strip(), style=anchor))
    return marks


def plot(
    name: str,
    readings: Sequence[Reading],
    legend: Mapping[str, str],
    also: Iterable[float] = (),
    stepped: bool = False,
    goal: Reading | None = None,
) -> tuple[Chart, Scale]:
    """Chart the newest readings. The time scale, returned too, also spans the times in `also`.

    A goal is a level line, so its time is ignored.
    """
    kept = readings[-MOST_POINTS:]
    summary = f"{name}: from {kept[0].title} to {kept[-1].title}"
    chart = Chart(summary, len(readings) - len(kept), legend)
    times = [*(reading.time for reading in kept), *also]
    first, last = kept[0].time if chart.earlier else min(times), max(times)
    x = Scale(first, last) if last > first else Scale(first - HOUR, first + HOUR)
    heights = [_height(reading.value) for reading in kept]
    limit = _height(goal.value) if goal else None
    levels = _levels(known) if (known := [h for h in (*heights, limit) if h is not None]) else []
    y = Scale(float(levels[-1]), float(levels[0])) if levels else Scale(0, 1)
    chart.levels = [Mark(0, y(float(level)), _short(level)) for level in levels]
    if goal and limit is not None:
        chart.goal = Mark(0, y(limit), goal.title, goal.style)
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
