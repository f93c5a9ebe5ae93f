import json
import subprocess
import sys

import pytest

from passdown import InvalidError
from tests.kinds.measure.ledgers import FIG, edit, recheck, seen


def test_prime(fig):
    measure = fig.memory.measure
    measure.priority("pri:robots", rank="P0", summary="Robots are blocked.")
    measure.priority("pri:minor", rank="P2", summary="Minor.")
    measure.priority("pri:done", rank="P0", summary="Done.", status="closed")
    measure.window.open("clicks", subject="/tables", ends="30d", id="win:clicks")
    for summary in ("Earlier.", "New title."):
        measure.action(mode="automatic", outcome="shipped", summary=summary)
    assert "Due for" not in fig.memory.prime().text
    fig.wait(days=3)
    assert fig.memory.prime().text.endswith("""
## Open priorities
- P0 Robots are blocked. (pri:robots)
- P1 Link the harbour pages. (pri:links)

## Due for a recheck
- serp_position of tide tables: due 2026-05-20 00:00 UTC (win:title)

## Do not re-fetch yet
- clicks of /tables: due 2026-06-16 09:30 UTC (win:clicks)

## Last measured run
- 2026-05-17 automatic, shipped: New title.
""")


def test_a_damaged_row_hides_no_other(fig):
    fig.replace(FIG, '"2026-05-20T00:00:00.000Z"', "5")
    primed = fig.memory.prime()
    assert "pri:links" in primed.text and f"{FIG}:34" in " ".join(primed.warnings)


@pytest.mark.slow
def test_a_warm_prime_parses_no_ledger(fig):
    fig.spawn("prime")
    command = [sys.executable, "-X", "importtime", "-m", "passdown", "prime"]
    done = subprocess.run(command, cwd=fig.root, capture_output=True, text=True, check=True)
    assert "pri:links" in done.stdout
    assert "decimal" not in done.stderr and "jsonschema" not in done.stderr


def test_each_row_is_a_record(fig):
    fig.wait(days=3)
    found = {r.id: (r.line, r.labels) for r in fig.memory.list(kind="ledger").records}
    assert found.pop("serp:tides") == (17, ["baseline", "reported"])
    assert found.pop("win:title") == (28, ["window", "due"])
    assert found.pop("act:first") == (39, ["action", "measured"])
    assert found.pop("pri:links") == (48, ["priority", "open"])
    assert sorted(found.values()) == [(9, ["vitals"]), (14, ["vitals"])]
    assert "harbour" in fig.memory.show("pri:links").text
    with pytest.raises(InvalidError):
        fig.memory.edit("serp:tides", set={"value": 1})


@pytest.mark.parametrize(
    ("name", "vitals"),
    [
        ("fig-site-audit", {"inspection"}),
        ("fig-search-research", {"fig", "gsc"}),
        ("answer-research", {"fig"}),
        ("fig-content-strategy", {"fig", "gsc", "inspection"}),
    ],
)
def test_a_specialist_gets_its_slice(fig, name, vitals):
    given = fig.memory.measure.show(specialist=name)
    assert given.vitals.keys() == {"observed_at", *vitals} and given.actions == []
    assert given.site["host"] == "tides.test" and given.market["country"] == "GB"
    assert given.baselines and given.priorities and given.observation_windows


def test_history_has_all_that_a_chart_needs(fig):
    for options in ({"unavailable": True}, {"value": 9.5}):
        recheck(fig, **options)
        fig.wait(hours=1)
    fig.memory.measure.action(
        mode="automatic", outcome="measured", summary="x", evidence="serp:tides", id="a"
    )
    (series,) = fig.memory.measure.history(last=None).series
    assert [(one.value, one.evidence) for one in series.observations] == [
        (12, "reported"),
        (None, "unavailable"),
        (9.5, "reported"),
    ]
    assert ([w.id for w in series.windows], [a["id"] for a in series.actions]) == (
        ["win:title"],
        ["a"],
    )
    (cut,) = fig.memory.measure.history("serp_position", last=1).series
    assert (cut.earlier, cut.delta) == (2, -2.5)


@pytest.mark.slow
def test_every_read_of_ten_thousand_rows_is_bounded(fig):
    def grow(data):
        for n in range(4000):
            about = {"id": f"r{n}", "metric": "m", "query_or_url": f"/{n}"}
            data["baselines"].append(seen(n, 10) | about)
            data["observation_windows"].append(data["observation_windows"][0] | about)
        data["priorities"] += [data["priorities"][0] | {"id": f"p{n}"} for n in range(2000)]

    edit(fig, grow)
    measure = fig.memory.measure
    assert recheck(fig, 9).change
    due, shown = measure.due(), measure.show(offset=4000)
    assert (len(due.waiting), due.totals["waiting"], due.next_offset) == (50, 4001, 50)
    assert (len(shown.baselines), shown.next_offset) == (1, None)
    assert {
        "part": "waiting",
        "items": 3986,
        "command": "passdown measure due",
    } in fig.memory.prime().omitted


def test_search_and_export_cover_the_rows(fig, tmp_path):
    recheck(fig, 9)
    assert fig.memory.search("harbour")[0].id == "pri:links"
    assert {"serp:tides", "win:title"} <= {hit.id for hit in fig.memory.search("tide tables")}
    assert fig.run("export", "--out", tmp_path / "out").code == 0
    lines = (tmp_path / "out/ledger.jsonl").read_text("utf-8").splitlines()
    assert len(list(map(json.loads, lines))) == 6
    assert any(
        "value: 9;" in line and "value: 12; observed_at: 2026-05-10" in line for line in lines
    )
