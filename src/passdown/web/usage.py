"""The page of `usage`, with a chart of each lesson's failures."""

from bisect import bisect
from collections.abc import Sequence
from datetime import UTC, datetime

from passdown.services.api import Services
from passdown.services.lessons.usage import failures
from passdown.services.pages.charts import Chart, Reading, plot
from passdown.services.pages.declare import Page
from passdown.services.pages.display import moment
from passdown.services.pages.snapshot import ALL, Snapshot

_LEGEND = {"before": "A failure before", "kept": "The lesson is kept", "after": "A failure since"}


def page(snapshot: Snapshot) -> Page:
    usage, now = snapshot.api(Services).usage(limit=ALL), snapshot.now.timestamp()
    rows = [(fact, item) for fact in usage.facts for item in snapshot.with_id(fact.id)[:1]]
    lessons = {id: _chart(*times, now) for id, times in failures(snapshot.store).items()}
    return Page("usage", "usage.html", rows, values={"usage": usage, "lessons": lessons})


def _chart(kept: float, failed: Sequence[float], now: float) -> Chart:
    """Chart the failures so far, so that the line goes level where a lesson works."""
    events = [(time, n, "before" if time < kept else "after") for n, time in enumerate(failed, 1)]
    events.append((kept, bisect(failed, kept), "kept"))
    events.append((max(now, kept, *failed), len(failed), "today"))
    readings = [
        Reading(time, total, moment(datetime.fromtimestamp(time, UTC).isoformat()), style)
        for time, total, style in sorted(events)
    ]
    chart = plot("Failures so far", readings, _LEGEND, stepped=True)[0]
    chart.levels = [level for level in chart.levels if "." not in level.title]
    return chart
