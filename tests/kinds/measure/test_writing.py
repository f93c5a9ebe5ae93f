import pytest

from passdown import ConflictError, InvalidError, NotFoundError, UsageError
from tests.kinds.measure.ledgers import FIG, PLAIN, TEXT, edit, quiet, recheck, stored


def latency(repo, value=None, metric="p95", **options):
    options = {"subject": "/search", "source": "agent_recorded"} | options
    return repo.memory.measure.record(metric, value=value, **options)


def test_init_writes_version_one_and_nothing_else(repo, memory):
    repo.write("fig/product-truth.md", "# Claims\n")
    memory.measure.init(site="https://Tides.test/home")
    market = {"country": "US", "language": "en"}
    assert list(stored(repo).items()) == [
        ("version", 1),
        ("updated_at", "2026-05-17T09:30:00.000Z"),
        (
            "site",
            {"host": "tides.test", "canonical_origin": "https://tides.test", "market": market},
        ),
        (
            "vitals",
            {
                "fig": {"queries": [], "ai_visibility": []},
                "gsc": {"status": "measurement_unavailable"},
                "inspection": {"pages": []},
            },
        ),
        *((name, []) for name in ("baselines", "observation_windows", "actions", "priorities")),
    ]
    assert set(repo.files()) == {FIG, "fig/product-truth.md"}
    assert repo.read("fig/product-truth.md") == "# Claims\n" and repo.problems() == []
    assert memory.measure.init(site="tides.test").change is None
    for other in ({"site": "other.test"}, {"site": "tides.test", "country": "de"}):
        with pytest.raises(ConflictError, match="US/en"):
            memory.measure.init(**other)


@pytest.mark.parametrize(
    "given", [{"site": "a b"}, {"site": "a:x"}, {"site": "a", "country": "Peru"}]
)
def test_init_refuses_what_is_no_site(repo, memory, given):
    with pytest.raises(UsageError):
        memory.measure.init(**given)
    assert not repo.files()


def test_the_first_write_makes_a_plain_ledger_and_init_keeps_its_rows(repo, memory):
    assert memory.measure.due().due == [] and not repo.files()
    assert latency(repo, 120).path == PLAIN
    assert "site" not in stored(repo, PLAIN) and stored(repo, PLAIN)["vitals"] == {}
    repo.commit()
    memory.measure.init(site="tides.test", country="br", language="pt-BR")
    assert set(repo.files()) == {FIG} and stored(repo)["baselines"][0]["value"] == 120
    assert stored(repo)["site"]["market"] == {"country": "BR", "language": "pt-BR"}
    assert repo.problems(since="HEAD") == []


@pytest.mark.parametrize("path", [FIG, ".fig/operator-memory.json", "seo/memory.json"])
def test_the_ledger_is_found(repo, path):
    repo.write(path, TEXT)
    if "seo" in path:
        repo.write("passdown.toml", f'[measure]\npath = "{path}"\n')
    assert recheck(repo, 9).path == path and repo.problems() == []
    assert repo.memory.show("serp:tides").path == path


def test_the_path_stays_in_the_repository(repo):
    repo.write("passdown.toml", '[measure]\npath = "../x.json"\n')
    with pytest.raises(NotFoundError, match="outside"):
        latency(repo, 1)


def test_the_preset_reserves_the_path_and_asks_for_the_site(repo, memory):
    assert "measure init --site" in " ".join(memory.init(preset="fig").notices)
    assert "measure init --site" in memory.prime().text
    with pytest.raises(NotFoundError, match="needs a site"):
        latency(repo, 1)
    assert memory.measure.init(site="tides.test").path == FIG
    assert memory.init(preset="fig").change is None and repo.problems() == []


def test_a_recheck_reuses_the_id_and_keeps_the_start(fig):
    done = recheck(fig, 9, tool="get_serp")
    assert (done.id, done.start.value, done.latest.value, done.delta) == ("serp:tides", 12, 9, -3)
    (row,) = stored(fig)["baselines"]
    assert (
        row["value"] == 9 and row["observed_at"] == row["updated_at"] == stored(fig)["updated_at"]
    )
    assert row["history"] == [
        {"value": 12, "observed_at": "2026-05-10T08:00:00.000Z", "source": "fig_mcp"}
    ]
    assert '"weight": 1.50' in fig.read(FIG) and '"ai_visibility": null' in fig.read(FIG)
    assert recheck(fig, 9, tool="get_serp").change is None
    assert recheck(fig, 30, at="2026-05-01").latest.value == 9


def test_an_id_names_one_metric_and_subject(fig):
    with pytest.raises(ConflictError, match="already has the id serp:tides"):
        recheck(fig, 9, id="other")
    with pytest.raises(ConflictError, match="is serp_position"):
        latency(fig, 9, id="serp:tides")
    ids = [latency(fig, 1, subject=name).id for name in ("a b", "a-b", "café", "cafe\u0301")]
    assert len(set(ids)) == 3 and ids[2] == ids[3]


@pytest.mark.parametrize(
    ("typed", "value"),
    [("8", 8), (" +0.50", 0.5), (".5", 0.5), ("−3", -3), (0, 0), (False, False), ("A+", "A+")],
)
def test_values(repo, typed, value):
    latency(repo, typed)
    assert repr(stored(repo, PLAIN)["baselines"][0]["value"]) == repr(value)


def test_the_change_is_exact(repo):
    latency(repo, 0.1)
    assert latency(repo, "0.3").delta == 0.2


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"value": 1, "source": None}, "needs a source"),
        ({"value": 1, "source": "estimate"}, "not an allowed source"),
        ({"value": float("nan")}, "not a measured value"),
        ({"value": ""}, "not a measured value"),
        ({"value": "1e999"}, "too large"),
        ({"value": "1,234"}, "more than one number"),
        ({"value": 1, "at": "2027-01-01"}, "in the future"),
        ({"value": 1, "at": "Tuesday 10:00"}, "not a date or a time"),
        ({"value": 1, "unavailable": True}, "one value"),
        ({}, "one value"),
        ({"unavailable": True, "close": True}, "cannot close"),
    ],
)
def test_nothing_is_invented(repo, options, said):
    with pytest.raises((InvalidError, UsageError), match=said):
        latency(repo, **options)
    assert not repo.files()


def test_the_sources_are_a_setting(repo):
    repo.write("passdown.toml", '[measure]\nsources = ["grafana"]\n')
    latency(repo, 1, source="grafana")
    with pytest.raises(InvalidError):
        latency(repo, 2)
    assert repo.problems() == []


def test_a_sourced_value_discards_an_unsourced_one(fig):
    edit(fig, lambda data: data["baselines"][0].pop("source"))
    assert "Discarded 12" in recheck(fig, 9, at="2026-05-01").notices[0]
    assert stored(fig)["baselines"][0]["value"] == 9 and fig.problems() == []


def test_speed_is_lab_or_field(fig):
    with pytest.raises(InvalidError, match="needs a label"):
        latency(fig, 2.1, "lcp")
    lab = latency(fig, 2.1, "lcp", label="lab").id
    latency(fig, None, "lcp", label="field", unavailable=True)
    assert stored(fig)["baselines"][1]["field"] == "Field: unavailable"
    assert fig.memory.measure.history(lab).series[0].field_unavailable
    field = latency(fig, 3.4, "lcp", label="field")
    assert field.id != lab and field.delta is None and "Field: unavailable" not in fig.read(FIG)
    with pytest.raises(UsageError, match="both Lab and Field"):
        fig.memory.measure.window.open("lcp", subject="/search", ends="1d")
    fig.memory.measure.window.open("lcp", subject="/search", ends="1d", label="field")
    fig.wait(days=2)
    assert latency(fig, 2.0, "lcp", label="lab").windows == []


def test_speed_needs_no_label_without_a_site(repo):
    assert latency(repo, 80, "ttfb").label == ""


def test_the_clock_makes_a_window_due_and_a_recheck_closes_it(fig):
    due = fig.memory.measure.due
    assert ([w.id for w in due().waiting], due().due) == (["win:title"], [])
    assert recheck(fig, 11).windows[0].status == "open"
    fig.wait(days=2, hours=14, minutes=30)
    assert ([w.id for w in due().due], due().waiting) == (["win:title"], [])
    recheck(fig, unavailable=True)
    row = stored(fig)["baselines"][0]
    assert row["value"] == 11 and row["history"][-1]["value"] == "measurement_unavailable"
    assert due().due[0].latest.value == 11
    (window,) = recheck(fig, 7).windows
    assert (window.status, window.start.value, window.delta) == ("closed", 12, -5)
    assert due().totals == {"due": 0, "waiting": 0} and fig.problems(since="HEAD") == []


def test_an_early_recheck_closes_on_request(fig):
    assert recheck(fig, 11, close=True).windows[0].status == "closed"
    assert fig.problems(since="HEAD") == []


def test_a_window_starts_from_the_value_when_it_opened(repo, memory):
    for value in (300, 200):
        latency(repo, value)
        repo.wait(days=1)
    memory.measure.window.open("p95", subject="/search", ends="7d")
    with pytest.raises(ConflictError, match="already watches"):
        memory.measure.window.open("p95", subject="/search", ends="8d")
    with pytest.raises(InvalidError, match="end after"):
        memory.measure.window.open("p50", subject="/search", ends="2026-01-01")
    repo.wait(days=7)
    assert latency(repo, 150).delta == -50
    repo.wait(days=1)
    latency(repo, 999)
    assert memory.measure.history("p95").series[0].windows[0].delta == -50


def test_a_drop_needs_a_reason_and_keeps_the_window(fig):
    drop = fig.memory.measure.window.drop
    with pytest.raises(UsageError):
        drop("win:title", reason=" ")
    with pytest.raises(NotFoundError) as missing:
        drop("win:titel", reason="Gone.")
    assert "win:title" in missing.value.hint
    drop("win:title", reason="The page is gone.")
    (row,) = stored(fig)["observation_windows"]
    assert (row["status"], row["drop_reason"]) == ("closed", "The page is gone.")
    assert drop("win:title", reason="The page is gone.").change is None
    assert fig.problems(since="HEAD") == []


def test_priorities_merge_by_id(fig):
    priority = fig.memory.measure.priority
    priority("pri:links", rank="p2")
    id = priority(rank="P0", summary="Robots are blocked.").id
    assert priority(rank="P0", summary="Robots are blocked.").change is None
    assert [(r["id"], r["rank"], r["summary"]) for r in stored(fig)["priorities"]] == [
        ("pri:links", "P2", "Link the harbour pages."),
        (id, "P0", "Robots are blocked."),
    ]
    with pytest.raises(InvalidError, match="not a rank"):
        priority("pri:links", rank="P3")
    with pytest.raises(NotFoundError):
        priority("pri:link", status="closed")
    with pytest.raises(UsageError, match="--rank"):
        priority(summary="A finding with no rank.")


@pytest.mark.slow
def test_actions_keep_the_newest_twenty_and_trim_nothing_else(fig):
    recheck(fig, 9, close=True)
    for n in range(22):
        fig.memory.measure.action(mode="automatic", outcome="shipped", summary=f"{n}")
    data = stored(fig)
    assert [row["summary"] for row in data["actions"]] == [f"{n}" for n in range(21, 1, -1)]
    assert data["baselines"] and data["observation_windows"] and fig.problems(since="HEAD") == []


@pytest.mark.parametrize("outcome", ["shipped", "planned", "measured", "quiet", "deferred"])
def test_each_outcome_has_one_mode(fig, outcome):
    right, wrong = ("strategic", "automatic")[:: 1 if outcome == "planned" else -1]
    fig.memory.measure.action(mode=right, outcome=outcome, summary="x")
    with pytest.raises(InvalidError, match="may write only"):
        fig.memory.measure.action(mode=wrong, outcome=outcome, summary="x")
    fig.memory.measure.action(outcome=outcome, summary="No mode.")
    assert {row["summary"]: row["mode"] for row in stored(fig)["actions"]}["No mode."] == right


def test_quiet_is_refused_with_the_reason(fig):
    fig.memory.measure.priority("pri:links", rank="P0")
    fig.wait(days=3)
    with pytest.raises(InvalidError, match="P0 pri:links is open, the window win:title is due"):
        quiet(fig)
    fig.memory.measure.priority("pri:links", status="closed")
    recheck(fig, 12)
    assert quiet(fig).change


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_survive(repo, encoding):
    repo.write(FIG, TEXT.replace("\n", "\r\n").encode(encoding))
    recheck(repo, 9)
    text = repo.files()[FIG].decode(encoding)
    assert text.encode(encoding) == repo.files()[FIG] and text.count("\n") == text.count("\r\n")


def test_evidence_that_is_no_row_is_named(fig):
    done = fig.memory.measure.action(
        mode="automatic", outcome="shipped", summary="x", evidence=["serp:tides", "serp:tide"]
    )
    assert done.notices == ["The evidence serp:tide is no row of the ledger."]
