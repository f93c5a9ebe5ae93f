import pytest

from passdown.kinds.measure.pages import chart_of as chart_of_series
from passdown.services.pages import charts
from tests.web.reading import drawn, page_of


def record(repo, values):
    for value in values:
        gap = value is None
        repo.memory.measure.record("m", subject="s", value=value, unavailable=gap, source="file")
        repo.wait(days=1)


def chart_of(repo, values):
    record(repo, values)
    return chart_of_series(repo.memory.measure.history(last=None).series[0], [])


def test_unavailable_breaks_the_line_and_is_no_zero(repo):
    chart = chart_of(repo, [400, 420, None, 440, 480])
    assert [(point.x, point.y) for point in chart.points] == [
        (0, 100),
        (25, 75),
        (75, 50),
        (100, 0),
    ]
    assert [(start.x, end.x) for start, end in chart.segments] == [(0, 25), (75, 100)]
    assert [gap.x for gap in chart.gaps] == [50]
    assert [level.title for level in chart.levels] == ["400", "420", "440", "460", "480"]
    assert chart.points[0].title == "400 on 17 May 2026, 09:30 (file)"


@pytest.mark.parametrize(
    ("values", "levels"),
    [
        ([0], ["0", "0.5", "1.0"]),
        ([-3, 3], ["-4", "-2", "0", "2", "4"]),
        (["0.001", "0.003"], ["0.0010", "0.0015", "0.0020", "0.0025", "0.0030"]),
        ([1_000_000, 3_000_000], ["1M", "1.5M", "2M", "2.5M", "3M"]),
        (["1e308", "-1e308"], []),
        (["5e-324", 0], ["0", "0.5", "1.0"]),
        (["indexed", True, None], []),
    ],
)
def test_any_values_stay_inside_the_drawing(repo, values, levels):
    chart = chart_of(repo, values)
    assert [level.title for level in chart.levels] == levels
    assert len(chart.points + chart.gaps) == len(values)
    assert all(0 <= mark.x <= 100 and 0 <= mark.y <= 100 for mark in chart.points)


def test_a_long_series_draws_its_newest_points(repo, monkeypatch):
    monkeypatch.setattr(charts, "MOST_POINTS", 3)
    chart = chart_of(repo, [1, 2, 3, 4, 5])
    assert (chart.earlier, [point.title[0] for point in chart.points]) == (2, ["3", "4", "5"])


def test_windows_and_shipped_actions_are_marked_where_they_fall(repo):
    measure = repo.memory.measure
    record(repo, [10])
    own = measure.action(mode="automatic", outcome="shipped", summary="Cache")
    measure.window.open("m", subject="s", ends="3d", action=own.id)
    repo.wait(days=1)
    measure.action(mode="automatic", outcome="shipped", summary="Unrelated")
    measure.action(mode="automatic", outcome="deferred", summary="Not shipped")
    page = page_of(drawn(repo.memory), "measurements.html")
    assert [(w["x"], w["width"]) for w in page.all("rect", "window")] == [("25.0%", "75.0%")]
    assert sorted(a["class"] for a in page.all("a", "action")) == ["action other", "action own"]
    assert "Shipped 18 May 2026: Cache" in page.text


def test_a_point_shows_its_receipt(repo):
    repo.write("report.json", '{"total": 87.5}')
    repo.memory.measure.record("m", subject="s", from_file="report.json", pointer="/total")
    assert 'receipt report.json gave "total": 87.5' in page_of(drawn(repo.memory), "records/m").text


def test_a_goal_is_a_line_inside_the_scale(repo):
    repo.memory.measure.goal("m", subject="s", max=100)
    chart = chart_of(repo, [300, 500])
    assert (chart.goal.y, chart.goal.style, chart.levels[0].title) == (100, "missed", "100")
    page = page_of(drawn(repo.memory), "measurements.html")
    assert len(page.all("line", "goal")) == 1
    assert "Goal: at most 100" in page.text and "goal missed" in page.text


@pytest.mark.slow
def test_a_shipped_action_stays_marked_after_it_leaves_the_log(repo):
    measure = repo.memory.measure
    record(repo, [10])
    measure.action(mode="automatic", outcome="shipped", summary="Cache", id="act:cache")
    measure.window.open("m", subject="s", ends="3d", action="act:cache")
    for _ in range(20):
        repo.wait(minutes=1)
        measure.action(mode="automatic", outcome="measured", summary="Looked.")
    page = page_of(drawn(repo.memory), "measurements.html")
    assert page.all("a", "action") == [{"class": "action own"}]
    assert "act:cache, not in the log: 18 May 2026" in page.text
