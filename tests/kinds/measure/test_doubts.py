"""What counts as an observed value, and what the clock says of a window."""

import pytest

from passdown import InvalidError
from passdown.kinds.measure.observations import is_estimate
from passdown.kinds.measure.rows import is_speed, label_of
from tests.kinds.measure.ledgers import edit, recheck, seen, stored


def test_a_speed_metric_is_known_in_any_spelling():
    speeds = (
        "largestContentfulPaint|Time to First Byte|mobileLCP|LCPms|p75inp|L.C.P.|CrUX|speedindex"
        "|cumulative-layout-shift|htmlWeight|core_web_vitals|pageLoadTime|\uff2c\uff23\uff30"
    )
    assert [name for name in speeds.split("|") if not is_speed(name)] == []
    others = ("serp_position", "forum_posts", "input_count", "clicks", "settings", "confidence")
    assert list(filter(is_speed, others)) == []
    assert label_of({"metric": "firstInputDelayField"}) == "Field"


def test_a_spelt_out_speed_metric_needs_its_label(fig):
    given = {"subject": "/", "source": "agent_recorded", "value": 900}
    with pytest.raises(InvalidError, match="needs a label"):
        fig.memory.measure.record("FirstContentfulPaint", **given)
    assert fig.memory.measure.record("FirstContentfulPaint", label="lab", **given).label == "Lab"


def test_an_estimate_is_told_from_other_text():
    guesses = (
        "Roughly 3%|about 40|~12|≈ 0.3|approx. 2 s|3% (estimated)|8 or so|10ish|3-5%|12?|ca. 7"
        "|typical CTR|probably top ten|around three percent|position about 8|between 3 and 5"
    )
    assert [text for text in guesses.split("|") if not is_estimate(text, "ctr")] == []
    seen = ("A+", "180 ms", ">100", "not in top 100", "2026-05-17", "About us", "/about", "1.2-3")
    assert [text for text in seen if is_estimate(text, "grade")] == []
    assert not is_estimate("About 3 rivers", "page_title")


def test_no_write_takes_an_estimate(fig):
    with pytest.raises(InvalidError, match="is an estimate"):
        recheck(fig, "around 9")
    assert fig.memory.measure.apply({"baselines": [seen("~9", 16)]}).discarded
    assert not fig.git("status", "--short")


def test_what_an_earlier_release_took_stays_and_blocks_no_write(fig):
    def loosen(data):
        row = data["baselines"][0]
        data["baselines"] += [
            row | {"id": "guess", "metric": "share", "value": "roughly 3%"},
            row | {"id": "clicks", "metric": "clicks", "source": "gsc"},
        ]
        data["vitals"]["inspection"]["pages"][0]["loadTime"] = 3

    edit(fig, loosen)
    codes = {"estimate", "gsc-unavailable", "unlabelled-speed"}
    assert set(fig.problems()) == {("warning", code) for code in codes}
    assert {code for level, code in fig.problems(since="HEAD") if level == "error"} == codes
    assert recheck(fig, 9).change and stored(fig)["baselines"][1]["value"] == "roughly 3%"
    assert fig.memory.measure.record("share", subject="tide tables", source="file", value=3).change


def test_a_window_that_has_ended_reads_due(fig):
    fig.wait(days=4)
    memory = fig.memory
    shown = memory.show("win:title")
    assert shown.status == shown.fields["status"] == "due" and "status: due" in shown.text
    assert [row.status for row in memory.list(where={"status": "due"}).records] == ["due"]
    assert "win:title" not in [row.id for row in memory.list(where={"status": "open"}).records]
    unrelated = memory.measure.priority(rank="P2", summary="Tidy the footer.")
    assert stored(fig)["observation_windows"][0]["status"] == "due"
    recheck(fig, 9)
    memory.undo(unrelated.change)
    assert stored(fig)["observation_windows"][0]["status"] == "closed"
