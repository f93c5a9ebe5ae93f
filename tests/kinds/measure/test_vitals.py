"""The vitals as a recheck, and what they make doubtful."""

import pytest

from passdown import InvalidError
from tests.kinds.measure.ledgers import FIG, stored

SERP = {"query": "tide tables", "tool": "get_serp", "observed": {"position": 4}}


def close(fig, id, vitals):
    patch = {"vitals": vitals, "observation_windows": [{"id": id, "status": "closed"}]}
    return fig.memory.measure.apply(patch).closed


@pytest.mark.parametrize(
    ("row", "closes"),
    [
        (SERP, True),
        (SERP | {"query": "moon phases"}, False),
        (SERP | {"tool": "get_volume", "observed": {"searches": 900}}, False),
        (SERP | {"observed": {"position": "measurement_unavailable"}}, False),
        (SERP | {"observed_at": "2026-05-08T00:00:00Z"}, False),
    ],
)
def test_a_fresh_row_on_the_windows_metric_is_a_recheck(fig, row, closes):
    assert close(fig, "win:title", {"fig": {"queries": [row]}}) == ["win:title"] * closes
    assert "error" not in dict(fig.problems(since="HEAD"))


def test_search_console_rechecks_its_own_metric_and_an_inspection_does_not(fig):
    id = fig.memory.measure.window.open("ctr", subject="/tables", ends="1d").id
    fig.wait(days=2)
    assert not close(fig, id, {"inspection": {"pages": [{"url": "/tables", "http_status": 301}]}})
    rows = [{"page": "/tables", "ctr": 0.1}]
    assert close(fig, id, {"gsc": {"status": "connected", "pages": rows}}) == [id]


@pytest.mark.parametrize(
    ("figures", "refused"),
    [
        ({"ttfb": "240 ms"}, True),
        ({"lighthouse": {"performance": 88}}, True),
        ({"ttfb": 240, "label": "Lab"}, False),
        ({"speed": {"lab": {"lcp": 2.1}, "field": "unavailable"}}, False),
        ({"speed": "Field: unavailable", "cls_lab": 0.1, "words": 900}, False),
    ],
)
def test_a_speed_figure_in_the_vitals_wants_a_label(fig, figures, refused):
    done = fig.memory.measure.apply({"vitals": {"inspection": {"pages": [{"url": "/"} | figures]}}})
    assert bool(done.discarded) == refused != bool(done.change)
    assert not fig.problems()


@pytest.mark.parametrize(
    "vitals",
    [
        {"inspection": {"timeToFirstByte": 240}},
        {"speed": {"pages": [{"url": "/", "ms": 240}]}},
        {"inspection": {"pages": [{"url": "/", "checks": [{"metric": "LCP", "value": 2.1}]}]}},
        {"gsc": {"status": "connected", "ctr": "roughly 3%"}},
        {"fig": {"queries": [{"query": "a", "tool": "get_serp", "observed": {"position": "~8"}}]}},
    ],
)
def test_no_place_in_the_vitals_takes_a_guess_or_an_unlabelled_speed(fig, vitals):
    done = fig.memory.measure.apply({"vitals": vitals})
    assert len(done.discarded) == 1 and done.change is None


def test_search_console_gives_no_value_until_it_is_connected(fig):
    measure = fig.memory.measure
    for metric, given in (
        ("clicks", {"source": "gsc"}),
        ("clicks", {"source": "gsc", "at": "2026-01-01"}),
        ("clicks", {"source": "analytics", "tool": "Google Search Console"}),
        ("CTR", {"source": "agent_recorded"}),
    ):
        with pytest.raises(InvalidError, match="Search Console"):
            measure.record(metric, subject="/tables", value=31, **given)
    row = {"metric": "clicks", "value": 31, "source": "gsc", "observed_at": "2026-05-16T00:00:00Z"}
    assert measure.apply({"baselines": [row]}).discarded and not fig.git("status", "--short")
    assert measure.record("clicks", subject="/tables", source="gsc", unavailable=True).change
    assert measure.apply({"vitals": {"gsc": {"status": "connected"}}, "baselines": [row]}).added
    fig.wait(days=1)
    assert not measure.apply({"vitals": {"gsc": {"status": "measurement_unavailable"}}}).notices
    assert stored(fig)["baselines"][-1]["value"] == 31 and not fig.problems()


def test_fig_is_named_only_where_it_has_a_ledger(repo):
    def hint():
        with pytest.raises(InvalidError) as refused:
            repo.memory.measure.record("rank", subject="x", source="hunch", value=1)
        return refused.value.hint

    repo.memory.init()
    attributes = repo.read(".gitattributes")
    assert "fig" not in attributes + hint()
    repo.memory.measure.init(site="tides.test")
    repo.memory.init()
    assert "fig_mcp" in hint() and repo.read(".gitattributes") == attributes
    assert "merge: passdown" in repo.git("check-attr", "merge", FIG)
