import json
from dataclasses import asdict

import pytest

from passdown import ConflictError, InvalidError
from tests.kinds.measure.ledgers import FIG, PLAIN, TEXT, edit, recheck, seen, stored

WINDOW = {
    "metric": "clicks",
    "starts_at": "2026-05-17T00:00:00Z",
    "ends_at": "2026-06-01T00:00:00Z",
}
ACTION = {"at": "2026-05-17T00:00:00Z", "mode": "automatic", "summary": "x", "outcome": "quiet"}
QUERY = {"query": "tide tables", "tool": "get_serp", "observed": {"position": 3}}


def apply(repo, **patch):
    """Applies the patch twice: the second time must change nothing."""
    done, files = repo.memory.measure.apply(patch), repo.files()
    repo.wait(seconds=1)
    assert repo.memory.measure.apply(patch).change is None and repo.files() == files
    assert repo.problems(since="HEAD") == []
    return done


def test_a_partial_object_replaces_nothing(fig):
    empty = {"fig": {"queries": [], "ai_visibility": []}, "gsc": None, "inspection": {}}
    apply(fig, baselines=[], priorities=None, observation_windows=[], actions=[], vitals=empty)
    assert fig.read(FIG) == TEXT


def test_a_specialist_may_hand_back_its_slice(fig):
    fig.wait(days=5)
    recheck(fig, unavailable=True)
    done = apply(fig, **asdict(fig.memory.measure.show(specialist="fig-content-validation")))
    assert (done.change, done.discarded) == (None, [])


def test_the_newer_observation_wins(fig):
    assert apply(fig, baselines=[seen(9, 15)]).updated == ["serp:tides"]
    assert "no newer" in apply(fig, baselines=[seen(20, 12)]).discarded[0].reason
    apply(fig, baselines=[seen(8, 15)])
    (row,) = stored(fig)["baselines"]
    assert (row["value"], [one["value"] for one in row["history"]]) == (9, [12, 20, 8])


def test_a_sourced_value_beats_an_unsourced_one_whatever_their_dates(fig):
    edit(fig, lambda data: data["baselines"][0].pop("source"))
    fig.commit()
    assert "12 had no source" in apply(fig, baselines=[seen(20, "01")]).discarded[0].reason
    (row,) = stored(fig)["baselines"]
    assert row["value"] == 20 and "history" not in row


@pytest.mark.slow
@pytest.mark.parametrize(
    ("patch", "reason"),
    [
        ({"baselines": [seen(1, 16, source=None)]}, "has no source"),
        ({"baselines": [{"metric": "m", "value": 1, "source": "gsc"}]}, "no `observed_at`"),
        ({"baselines": [seen(1, 16, source="typical")]}, "unlisted source"),
        ({"baselines": [seen(1, 30)]}, "in the future"),
        ({"baselines": [seen(1, 16, metric="clicks")]}, "that id is serp_position"),
        ({"baselines": [seen(1, 16, id="x", metric="ttfb")]}, "Lab or Field"),
        ({"priorities": [{"id": "pri:links", "summary": ""}]}, "does not blank `summary`"),
        ({"priorities": [{"id": "pri:links", "status": None}]}, "does not blank `status`"),
        ({"observation_windows": [{"id": "win:title", "status": "closed"}]}, "recheck"),
        (
            {"observation_windows": [{"id": "win:title", "status": "closed", "drop_reason": "x"}]},
            "recheck",
        ),
        ({"observation_windows": [{"id": "win:title", "metric": "x"}]}, "that id is serp_position"),
        ({"actions": [{"id": "act:first", "summary": "Better."}]}, "never rewritten"),
        ({"actions": [ACTION | {"mode": "strategic"}]}, "only planned"),
        ({"actions": [ACTION | {"at": "2026-06-17T00:00:00Z"}]}, "in the future"),
        ({"vitals": {"fig": {"queries": [{"query": "q", "position": 1}]}}}, "no `tool`"),
        ({"vitals": {"observed_at": "2026-05-01T00:00:00Z", "fig": {"queries": [QUERY]}}}, "newer"),
        (
            {"vitals": {"observed_at": "2027-05-01T00:00:00Z", "fig": {"queries": [QUERY]}}},
            "future",
        ),
        ({"vitals": {"fig": {"queries": [QUERY | {"source": "guess"}]}}}, "unlisted source"),
        ({"baselines": [seen(1, 16, id="x", metric="html_weight")]}, "Lab or Field"),
        ({"priority": []}, "did you mean `priorities`"),
    ],
)
def test_what_is_discarded_is_reported(fig, patch, reason):
    (discarded,) = apply(fig, **patch).discarded
    assert reason in discarded.reason and fig.read(FIG) == TEXT


@pytest.mark.parametrize("missing", [None, [], "n/a", "measurement_unavailable"])
def test_missing_data_displaces_no_value(fig, missing):
    fig.wait(days=5)
    assert apply(fig, baselines=[seen(missing, 21)]).closed == []
    (row,) = stored(fig)["baselines"]
    assert (row["value"], row["history"][0]["value"]) == (12, missing)


def test_a_patch_brings_no_receipt_and_no_second_id(fig):
    row = seen(9, 15, id="mine", metric="serp_position", query_or_url="tide tables")
    done = apply(
        fig,
        baselines=[row | {"receipt": {"value": 9}}],
        actions=[ACTION | {"evidence_refs": ["mine"]}],
    )
    assert "receipt" in done.discarded[0].reason and "receipt" not in fig.read(FIG)
    assert "mine" not in fig.read(FIG) and stored(fig)["baselines"][0]["value"] == 9


def test_the_newer_priority_wins(fig):
    def rank(rank, day):
        row = {"id": "pri:links", "rank": rank, "updated_at": f"2026-05-{day}T00:00:00Z"}
        return apply(fig, priorities=[row, {"rank": "P2", "summary": "Other."}])

    rank("P2", 12), rank("P0", 14)
    assert rank("P2", 13).discarded[0].reason == "the stored row is newer"
    assert [row["rank"] for row in stored(fig)["priorities"]] == ["P0", "P2"]
    assert "not quiet" in apply(fig, actions=[ACTION]).discarded[0].reason


def test_a_patch_closes_a_window_only_by_a_recheck(fig):
    assert apply(fig, baselines=[seen(9, 15)], observation_windows=[WINDOW]).closed == []
    closing = [{"id": "win:title", "status": "closed"}]
    assert apply(fig, baselines=[seen(8, 16)], observation_windows=closing).closed == ["win:title"]
    reopening = [{"id": "win:title", "status": "open"}]
    assert "stays" in apply(fig, observation_windows=reopening).discarded[0].reason
    assert [row["status"] for row in stored(fig)["observation_windows"]] == ["closed", "open"]


def test_a_late_observation_closes_its_window(fig):
    fig.wait(days=5)
    assert apply(fig, baselines=[seen(9, 20)]).closed == ["win:title"]


def test_vitals_are_upserted_by_query_and_tool_or_by_url(fig):
    queries = [QUERY, QUERY | {"tool": "get_answers", "observed": []}]
    pages = [{"url": "/tables", "http_status": 301}, {"url": "/new", "title": None}]
    apply(fig, vitals={"fig": {"queries": queries}, "inspection": {"pages": pages}})
    vitals, now = stored(fig)["vitals"], "2026-05-17T09:30:00.000Z"
    stamps = {"observed_at": now, "updated_at": now}
    assert vitals["fig"] == {"queries": [row | stamps for row in queries], "ai_visibility": None}
    assert vitals["inspection"]["pages"] == [
        pages[0] | {"title": "Tables"} | stamps,
        pages[1] | stamps,
    ]
    assert vitals["observed_at"] == now and vitals["gsc"] == {"status": "measurement_unavailable"}


def test_search_console_figures_need_a_status(fig):
    with pytest.raises(InvalidError, match="holds figures"):
        apply(fig, vitals={"gsc": {"clicks": 5}})
    apply(fig, vitals={"gsc": {"status": "connected", "clicks": 5}})
    apply(fig, vitals={"gsc": {"status": "measurement_unavailable"}})
    gsc = stored(fig)["vitals"]["gsc"]
    assert "clicks" not in gsc and gsc["history"][0]["clicks"] == 5


def test_more_actions_than_are_kept(fig):
    done = apply(fig, actions=[ACTION | {"summary": f"{n}"} for n in range(25)])
    assert (len(done.added), len(done.discarded), len(stored(fig)["actions"])) == (20, 5, 20)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"baselines": [,]}', "p.json:2: invalid JSON"),
        ('{"baselines": [{"id": "a"},\n{"id": "a"}]}', "p.json:2: the id a"),
        ('{"baselines": [{"id": "a",\n"value": NaN}]}', "p.json:2: NaN"),
        ('{"baselines": [{\n"observed_at": "May 1, 10:00"}]}', "p.json:2: .* with a zone"),
        ('{"priorities": [\n{"id": "pri:link", "rank": "P0"}]}', "p.json:2: .*lacks `summary`"),
        ('{"vitals": {"fig": {\n"gsc": {}}}}', "p.json:2: .*data of `vitals.gsc`"),
        ('{"vitals": {"gsc": {\n"clicks": 5}}}', "p.json:2: .*holds figures"),
        ('{\n"version": 2}', "p.json:2: version 2"),
        ("[]", "JSON object"),
    ],
)
def test_a_bad_patch_is_named_with_its_line(fig, text, said):
    with pytest.raises(InvalidError, match=said):
        fig.memory.measure.apply(text, name="p.json")
    assert fig.read(FIG) == TEXT


@pytest.mark.parametrize("site", [{"host": "other.test"}, {"market": {"country": "US"}}])
def test_a_patch_for_another_site_is_refused(fig, site):
    with pytest.raises(ConflictError):
        fig.memory.measure.apply(json.dumps({"site": site, "baselines": [seen(9, 15)]}))


@pytest.mark.slow
def test_eight_processes_lose_no_patch(repo):
    repo.in_parallel(
        "for n in range(25):\n"
        "    row = dict(metric=f'm{worker}', query_or_url=f's{n}', value=n, source='analytics')\n"
        "    row['observed_at'] = '2020-01-01T00:00:00Z'\n"
        "    memory.measure.apply({'baselines': [row]})\n"
    )
    found = sorted((row["metric"], row["value"]) for row in stored(repo, PLAIN)["baselines"])
    assert found == [(f"m{worker}", n) for worker in range(8) for n in range(25)]


def test_a_newer_snapshot_does_not_freshen_the_rows_that_it_left_alone(fig):
    apply(fig, vitals={"inspection": {"pages": [{"url": "/tables", "http_status": 301}]}})
    (row,) = (hit for hit in fig.memory.list(kind="ledger").records if "get_serp" in hit.title)
    assert row.date.startswith("2026-05-10")
    assert apply(fig, **asdict(fig.memory.measure.show())).change is None

    done = apply(fig, vitals={"observed_at": "2026-05-12T00:00:00Z", "fig": {"queries": [QUERY]}})
    vitals = stored(fig)["vitals"]
    assert not done.discarded and vitals["fig"]["queries"][0]["observed"] == {"position": 3}
    assert vitals["observed_at"].startswith("2026-05-17") and "undated_rows_at" not in vitals


def test_a_due_window_is_not_put_off(fig):
    def end_on(day):
        row = {"id": "win:title", "ends_at": f"2026-05-{day}T00:00:00Z"}
        return apply(fig, observation_windows=[row])

    assert end_on(21).updated == ["win:title"]
    fig.commit()
    fig.wait(days=5)
    assert "it is due" in end_on(30).discarded[0].reason and fig.memory.measure.due().due
    fig.replace(FIG, "2026-05-21", "2026-05-30")
    assert fig.problems(since="HEAD") == [("warning", "window-put-off")]


def test_missing_vitals_are_stored_as_they_came(fig):
    apply(fig, vitals={"fig": {"answers": [], "competitors": None}})
    found = stored(fig)["vitals"]["fig"]
    assert (found["answers"], found["competitors"], found["ai_visibility"]) == ([], None, None)


def test_stray_spaces_make_no_second_vitals_row(fig):
    queries, pages = [QUERY | {"query": " tide  tables "}], [{"url": "/tables "}]
    done = apply(fig, vitals={"fig": {"queries": queries}, "inspection": {"pages": pages}})
    assert (len(done.updated), done.added) == (2, [])


@pytest.mark.parametrize(
    ("patch", "meant"),
    [
        ({"priorities": [{"id": "pri:links", "Status": "closed"}]}, "status"),
        ({"baselines": [{"id": "serp:tides", "Value": 3, "source": "gsc"}]}, "value"),
        ({"baselines": [seen(3, 15, queryOrUrl="x")]}, "query_or_url"),
    ],
)
def test_a_misspelled_field_is_refused(fig, patch, meant):
    with pytest.raises(InvalidError, match=f"has no effect; the field is `{meant}`"):
        fig.memory.measure.apply(patch)
    assert fig.read(FIG) == TEXT


def test_a_misspelled_field_in_the_ledger_is_a_warning(fig):
    fig.replace(FIG, '"query_or_url": "tide tables",\n      "weight"', '"Value": 1,\n"weight"')
    (problem,) = fig.memory.check().problems
    assert (problem.severity, problem.code, problem.line) == ("warning", "misspelled-field", 23)


def test_spaces_around_an_id_and_a_fence_around_the_patch_do_not_count(fig):
    patch = json.dumps({"priorities": [{"id": "pri:links ", "status": "closed"}]})
    assert fig.memory.measure.apply(f"```json\n{patch}\n```\n").updated == ["pri:links"]
    assert [row["status"] for row in stored(fig)["priorities"]] == ["closed"]


@pytest.mark.parametrize("value", ["1,234", "1234,5", "1 234"])
def test_a_number_that_the_command_refuses_is_discarded(fig, value):
    assert "more than one number" in apply(fig, baselines=[seen(value, 15)]).discarded[0].reason
    assert fig.read(FIG) == TEXT


def test_a_figure_that_was_not_seen_again_keeps_its_own_date(fig):
    first, second = "2026-05-15T00:00:00.000Z", "2026-05-16T00:00:00.000Z"
    row = {"query": "neap", "tool": "get_serp"}
    gsc = {"status": "connected", "clicks": 1, "impressions": 9}
    apply(fig, vitals={"observed_at": first, "fig": {"queries": [row | {"rank": 8}]}, "gsc": gsc})
    gap = row | {"status": "measurement_unavailable"}
    apply(fig, vitals={"observed_at": second, "fig": {"queries": [gap]}, "gsc": {"clicks": 2}})
    vitals = stored(fig)["vitals"]
    for now, key, value in (
        (vitals["fig"]["queries"][-1], "rank", 8),
        (vitals["gsc"], "impressions", 9),
    ):
        assert key not in now and now["observed_at"] == second
        assert [(old[key], old["observed_at"]) for old in now["history"]] == [(value, first)]


def test_a_time_in_microseconds_is_not_news_twice(fig):
    pages = {"pages": [{"url": "/", "http_status": 200}]}
    when = "2026-05-16T10:00:00.123456+00:00"
    assert apply(fig, vitals={"observed_at": when, "inspection": pages}).change


def test_a_null_loses_no_figure(fig):
    row = {"query": "neap", "tool": "get_serp", "observed_at": "2026-05-15T00:00:00Z"}
    for rank in (8, None):
        apply(fig, vitals={"fig": {"queries": [row | {"rank": rank}]}})
    now = stored(fig)["vitals"]["fig"]["queries"][-1]
    assert (now["rank"], [old["rank"] for old in now["history"]]) == (None, [8])
