import difflib
import json
from datetime import UTC, datetime

import pytest

from passdown import InvalidError
from passdown.kinds.measure.ledger import editing
from tests.kinds.measure.ledgers import FIG, PLAIN, TEXT, edit, quiet, recheck, seen, stored


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ('"value": 12,', '"value": 12,,', 20, "invalid JSON"),
        ('"value": 12,', '"value": NaN,', 20, "NaN"),
        (
            'pages." }',
            'pages." },\n{"id": "pri:links", "rank": "P2", "status": "open", "summary": "x"}',
            49,
            "line 48",
        ),
        ("2026-05-20T00:00:00.000Z", "2026-05-20T00:00:00", 34, "with a zone"),
        ('"version": 1', '"version": 2', 2, "newer"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_left_alone(fig, old, new, line, said):
    fig.replace(FIG, old, new)
    files, measure = fig.files(), fig.memory.measure
    for attempt in (
        lambda: recheck(fig, 9),
        lambda: quiet(fig),
        lambda: measure.apply({"baselines": [seen(9, 15)]}),
        lambda: measure.init(site="tides.test"),
        measure.due,
    ):
        with pytest.raises(InvalidError, match=f"{FIG}:{line}: .*{said}"):
            attempt()
    assert [problem.line for problem in fig.memory.check().problems] == [line]
    assert f"{FIG}:{line}:" in fig.memory.prime().text and fig.files() == files


@pytest.mark.parametrize("key", json.loads(TEXT))
def test_each_top_level_key_is_required(fig, key):
    edit(fig, lambda data: data.pop(key))
    assert ("error", "missing-field") in fig.problems(since="HEAD")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ('"host": "tides.test", ', "", "error missing-field"),
        (', "market": { "country": "GB", "language": "en" }', "", "error missing-field"),
        ('"country": "GB", ', "", "error missing-field"),
        ('"source": "fig_mcp",', "", "error unsourced"),
        ('"fig_mcp"', '"ahrefs"', "warning unlisted-source"),
        ('"serp_position",\n      "value"', '"speed",\n      "value"', "warning unlabelled-speed"),
        ('unavailable" }', 'unavailable", "ctr": "3%" }', "error gsc-unavailable"),
        ('unavailable" }', 'unavailable", "queries": ["a"] }', "error gsc-unavailable"),
        ('unavailable" }', 'unavailable", "clicks": null, "queries": [] }', ""),
        ('"vitals": {', '"vitals": { "clicks": 3,', "error mixed-vitals"),
        ('"position": 12', '"impressions": 12', "error mixed-vitals"),
        ('"title": "Tables"', '"source": "fig_serp"', "error mixed-vitals"),
        ('"status": "open"\n', '"status": "later"\n', "error bad-value"),
        ('"P1"', '"P3"', "error bad-value"),
        ('"measured"', '"great"', "error bad-value"),
        ('"automatic"', '"strategic"', "error wrong-mode"),
        ("2026-05-20", "2026-05-01", "error backward-window"),
        ("2026-05-06", "2026-05-11", "warning unknown-action"),
    ],
)
def test_check(fig, old, new, found):
    fig.replace(FIG, old, new)
    assert fig.problems() == ([tuple(found.split())] if found else [])


def first(section, **fields):
    return lambda data: data[section][0].update(fields)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda data: data["baselines"].clear(), "error baseline-removed"),
        (lambda data: data["observation_windows"].clear(), "error window-removed"),
        (lambda data: data["priorities"].clear(), "error priority-removed"),
        (first("actions", id="act:other"), "warning action-removed"),
        (first("observation_windows", status="closed"), "error no-recheck"),
        (
            first("observation_windows", status="closed", ends_at="2026-05-07T00:00:00Z"),
            "error no-recheck",
        ),
        (first("baselines", value=1), "error value-rewritten"),
        (first("baselines", value=None), "error value-rewritten"),
        (first("baselines", query_or_url="other"), "error baseline-renamed"),
        (first("baselines", **seen(1, 16)), "warning observation-lost"),
        (
            lambda data: data["baselines"].append({"id": "x", "metric": "m", "value": 1}),
            "error unsourced",
        ),
        (
            lambda data: data["vitals"]["fig"]["queries"].append({"query": "q", "position": 1}),
            "error unsourced",
        ),
        (
            lambda data: data["actions"].insert(
                0,
                data["actions"][0] | {"id": "b", "outcome": "quiet", "at": "2026-05-21T00:00:00Z"},
            ),
            "warning not-quiet",
        ),
    ],
)
def test_check_since(fig, change, found):
    edit(fig, change)
    assert fig.problems(since="HEAD") == [tuple(found.split())]


def test_a_closed_window_stays_and_a_closed_priority_may_go(fig):
    recheck(fig, 9, close=True)
    fig.memory.measure.priority("pri:links", status="closed")
    fig.commit()
    edit(fig, lambda data: data.update(priorities=[], observation_windows=[]))
    assert fig.problems(since="HEAD") == [("error", "window-removed")]
    (fig.root / FIG).unlink()
    assert fig.problems(since="HEAD") == [("error", "ledger-deleted")]


def test_an_unlisted_source_in_the_file_blocks_no_write(fig):
    fig.replace(FIG, "fig_mcp", "ahrefs")
    assert recheck(fig, 9).start.source == "ahrefs"


def test_a_second_ledger_is_named(fig):
    fig.write(PLAIN, TEXT)
    assert fig.problems() == [("warning", "second-ledger")]
    assert fig.memory.prime().text.count("pri:links") == 1


def test_a_linked_folder_of_figures_is_no_problem(repo):
    repo.write("images/a.txt", "")
    (repo.root / "fig").symlink_to("images")
    assert repo.problems() == []


def test_an_automatic_run_on_the_real_sample_changes_only_what_it_must(repo, samples):
    repo.copy(samples / "fig", "fig")
    repo.commit()
    repo.now, before, measure = (
        datetime(2026, 9, 28, 6, tzinfo=UTC),
        repo.read(FIG),
        repo.memory.measure,
    )
    assert repo.problems() == []
    (window,) = measure.due().due
    measure.record(
        window.metric, subject=window.subject, source="fig_mcp", tool="get_serp", value=6
    )
    measure.apply({"priorities": [{"id": "pri:internal-links-docs", "rank": "P2"}]})
    quiet(repo)
    diff = list(
        difflib.ndiff(
            *([line.rstrip(",") for line in text.split("\n")] for text in (before, repo.read(FIG)))
        )
    )
    assert [line[2:].strip() for line in diff if line[0] == "-"] == [
        '"updated_at": "2026-09-21T18:00:00.000Z"',
        '"value": 8',
        '"observed_at": "2026-09-21T18:00:00.000Z"',
        '"status": "open"',
        '"rank": "P1"',
    ]
    expected, now, after = json.loads(before), "2026-09-28T06:00:00.000Z", stored(repo)
    baseline = expected["baselines"][0]
    history = [{key: baseline[key] for key in ("value", "observed_at", "source", "tool")}]
    baseline.update(value=6, observed_at=now, updated_at=now, history=history)
    expected["observation_windows"][0].update(status="closed", rechecked_at=now, updated_at=now)
    expected["priorities"][0].update(rank="P2", updated_at=now)
    assert after["actions"].pop(0)["outcome"] == "quiet"
    assert after == expected | {"updated_at": now} and repo.problems(since="HEAD") == []


def test_a_new_speed_metric_needs_its_label(fig):
    edit(fig, lambda data: data["baselines"].append(seen(1, 16, id="x", metric="ttfb")))
    assert ("error", "unlabelled-speed") in fig.problems(since="HEAD")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"source": None}, "has no source"),
        ({"observed_at": "soon"}, r"`baselines\[1\].observed_at`"),
        ({"id": "serp:tides"}, "is also that of the baseline"),
    ],
)
def test_a_write_is_judged_on_the_rows_that_it_touches(fig, fields, message):
    before = fig.read(FIG)
    with (
        pytest.raises(InvalidError, match=message),
        editing(fig.memory.measure._store(), "Add a row", {}) as (ledger, _),
    ):
        ledger.add("baselines", ledger.data["baselines"][0] | {"id": "other"} | fields)
    assert fig.read(FIG) == before


def test_a_hand_edit_after_a_write_is_checked_again(repo, memory):
    done = memory.measure.record("size", subject="app", value=1, source="file")
    repo.replace(done.path, '"metric"', '"metrik"')
    with pytest.raises(InvalidError, match="metric"):
        memory.measure.record("size", subject="lib", value=2, source="file")
