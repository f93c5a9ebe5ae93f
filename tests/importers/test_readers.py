import json

import pytest

from tests.importers.sources import SOURCES, documents, issue, jsonl, nygard, reasons


@pytest.fixture
def take(repo, outside):
    def take(files, **options):
        done = repo.memory.import_(outside(files), **options)
        assert repo.problems() == []
        return done, documents(repo, done)

    return take


@pytest.mark.slow
@pytest.mark.parametrize("format", SOURCES)
def test_each_format_is_told_and_names_its_origin(repo, take, tmp_path, format):
    done, written = take(SOURCES[format])
    assert done.format == format and written
    for added, document in zip(done.added, written, strict=True):
        assert added.file.removeprefix("source/") in SOURCES[format]
        assert added.file in document.text
    assert not any(str(tmp_path).encode() in data for data in repo.files().values())
    again = repo.memory.import_(tmp_path / "source")
    assert (again.change, again.added, again.known) == (None, [], len(written))


@pytest.mark.slow
@pytest.mark.parametrize("format", SOURCES)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_windows_copy_is_the_same_source(memory, outside, format, encoding, newline):
    first = memory.import_(outside(SOURCES[format]))
    saved = {n: t.replace("\n", newline).encode(encoding) for n, t in SOURCES[format].items()}
    again = memory.import_(outside(saved))
    assert (again.format, again.known, again.added) == (format, len(first.added), [])


def test_mulch(memory, take):
    done, (old, new, failure, custom) = take(SOURCES["mulch"])
    assert old.fields["generated"] == {"by": "process:mulch", "at": "2026-02-03T04:05:06Z"}
    assert old.fields["sources"] == [
        {"resource": "../../../../src/db.py", "path": "src/db.py"},
        {"resource": "../out"},
    ]
    assert (old.fields["evidence"], old.fields["classification"]) == ({"rate": 0.5}, "tactical")
    assert (old.fields["status"], new.fields["supersedes"]) == ("deprecated", done.added[0].id)
    assert new.fields["tags"] == ["db", "sql"]
    assert {"relation": "relates_to", "target": "mx-9"} in new.fields["links"]
    assert (new.fields["origin"]["id"], new.fields["origin"]["line"]) == ("mx-2", 2)
    assert failure.body.strip() == "It locks.\n\nResolution: Use WAL."
    assert (custom.fields["type"], custom.body.strip()) == (
        "runbook",
        "steps: Drain, then restart.",
    )
    assert [hit.id for hit in memory.search("SQLite")] == [done.added[1].id]


def test_beads(memory, take):
    done, (bug, closed, decision, note) = take(SOURCES["beads"])
    assert [a.kind for a in done.added] == ["work_plan", "work_plan", "fact", "fact"]
    wanted = {
        "plan_id": "plan_bd-1",
        "state": "in_progress",
        "scope_kind": "bugfix",
        "retrieval_priority": "high",
        "opened_at": "2026-01-02",
        "supersedes": "plan_bd-2",
        "tags": ["auth"],
        "estimate": 1.5,
        "links": [{"relation": "blocked_by", "target": "bd-2", "id": "plan_bd-2"}],
    }
    assert {key: bug.fields[key] for key in wanted} == wanted
    headings = [(1, "Fix: the login"), (2, "Outcome"), (3, "Steps"), (2, "Design"), (2, "Comments")]
    assert [section[:2] for section in bug.sections] == headings
    assert "- ana, 2026-01-03: Seen twice." in bug.body
    assert closed.fields["closed_at"] == "2026-02-01"
    assert closed.fields["closure_summary"] == "Closed in Beads, with no reason given."
    assert (decision.fields["type"], note.body.strip()) == ("decision", "Staging listens on 8443.")
    assert memory.plan.close("bd-1", summary="Fixed.").change


def test_beads_as_one_list_with_odd_issues(repo, take):
    repo.memory.plan.open("bd-1", outcome="Mine.")
    issues = [
        issue(
            "bd-1", "Theirs", status="closed", close_reason="Done", priority=4.0, created_at=None
        ),
        issue("bd-2", "Gone", status="tombstone"),
        issue("bd-3", ""),
    ]
    done, (plan,) = take({"list.json": json.dumps(issues, indent=1)})
    assert (
        plan.fields["plan_id"].startswith("plan_bd-1-")
        and "Mine." in repo.memory.show("plan_bd-1").text
    )
    assert (plan.fields["closure_summary"], plan.fields["closed_at"]) == ("Done", "2026-05-17")
    assert plan.fields["retrieval_priority"] == "low"
    assert reasons(done) == [("list.json", 10, "deleted"), ("list.json", 16, "bad-record")]


def test_decision_records(take):
    done, (cron, queue, xml) = take(SOURCES["adr"] | {"README.md": "Ours.", "template.md": "# T"})
    assert [d.fields["status"] for d in (cron, queue, xml)] == ["deprecated", "stable", "draft"]
    assert queue.fields["supersedes"] == done.added[0].id
    assert queue.fields["generated"]["at"] == "2024-03-04T00:00:00Z"
    assert xml.fields["consulted"] == ["Ops"]
    assert xml.fields["origin"]["fields"] == {"status": "proposed"}
    assert f"[the queue]({queue.path.rpartition('/')[2]}#status)" in xml.body
    assert reasons(done) == [("README.md", 1, "index"), ("template.md", 1, "index")]


@pytest.mark.parametrize(
    "opening",
    [
        "---\nstatus: superseded by ADR-0002\n---\n# Old",
        "# Old\n\n* Status: superseded by [ADR-0002](0002-new.md)",
        "# Old\n\n**Status:** Superseded by 2",
        "# Old\n\n- **Status**: Superseded by ADR 2 on 2024-01-01",
    ],
)
def test_the_spellings_of_a_status(take, opening):
    old = f"{opening}\n\n## Decision\n\nOld.\n"
    done, (_, new) = take({"0001-old.md": old, "0002-new.md": nygard("New", "Accepted")})
    assert new.fields["supersedes"] == done.added[0].id


@pytest.mark.parametrize("status", ["Proposed", "Rejected"])
def test_a_decision_that_was_not_accepted_retires_none(take, status):
    later = nygard("B", f"{status}\n\nSupersedes ADR-0001")
    _, (old, new) = take({"0001-a.md": nygard("A", "Accepted"), "0002-b.md": later})
    assert old.fields["status"] == "stable" and "supersedes" not in new.fields


@pytest.mark.parametrize(
    "status",
    [
        "## Status: Rejected",
        "| Field | Value |\n|---|---|\n| **Status** | Rejected |",
        "## Status\n\n- 2026-03-01: Accepted\n- 2026-03-05: Rejected",
    ],
)
def test_a_rejected_decision_is_never_live(take, status):
    page = f"# 1. Mongo\n\nDate: 4 March 2026\n\n{status}\n\n## Decision\n\nUse it.\n"
    _, (fact,) = take({"0001-mongo.md": page})
    assert fact.fields["status"] == "deprecated"
    assert fact.fields["generated"]["at"] == "2026-03-04T00:00:00Z"


def test_keys_with_capitals_are_read_and_near_misses_set_aside(repo, take):
    _, (fact,) = take({"a.md": "---\nStatus: Archived\nTags: [db]\nPin: 4\n---\nOld.\n"})
    assert (fact.fields["status"], fact.fields["tags"]) == ("deprecated", ["db"])
    assert fact.fields["origin"]["fields"]["Pin"] == 4 and repo.problems() == []


@pytest.mark.parametrize("status", ["Parked", "Abgelehnt", "- Proposed\n- Rejected\n- Accepted"])
def test_a_decision_with_an_unknown_status_is_a_draft(take, status):
    done, written = take({f"000{n}-x.md": nygard("X", status) for n in (1, 2)})
    assert [fact.fields["status"] for fact in written] == ["draft", "draft"]
    assert len(done.notices) == 1 and "0002-x.md" in done.notices[0]


def test_the_spellings_of_an_issues_state(take):
    statuses = ("Done", "in-progress", "In Progress", "blocked")
    rows = [issue(f"bd-{n}", "T", status=status) for n, status in enumerate(statuses)]
    _, plans = take({"list.json": json.dumps(rows)})
    assert [p.fields["state"] for p in plans] == ["closed", "in_progress", "in_progress", "open"]


def test_claude(take):
    done, (board, terse) = take(SOURCES["claude"])
    assert (board.fields["type"], terse.fields["type"]) == ("reference", "feedback")
    assert (terse.fields["title"], terse.fields["description"]) == (
        "terse-replies",
        "How to answer",
    )
    assert terse.fields["generated"]["at"] == "2026-04-05T00:00:00Z"
    link = {"relation": "links_to", "target": "bug-board", "id": done.added[0].id}
    assert terse.fields["links"] == [link]
    assert reasons(done) == [("MEMORY.md", 1, "index")]


def test_notes_in_claudes_index_are_kept(take):
    done, (index,) = take({"memory/MEMORY.md": "# Memory\n\n- Tests need Redis.\n"})
    assert "Tests need Redis." in index.body and done.added[0].file == "memory/MEMORY.md"


def test_basic_memory(memory, outside, take):
    done, (kettle, tea, method, price, storage) = take(SOURCES["basic-memory"])
    assert method.body.strip() == "Tea: Steep for two minutes #timing (sencha)"
    assert (method.fields["type"], method.fields["tags"]) == ("method", ["timing", "drink"])
    assert method.fields["origin"]["line"] == 13
    assert method.fields["links"][0]["id"] == kettle.fields["links"][0]["id"] == done.added[1].id
    assert (price.fields["effective"], storage.fields["type"]) == ("2026-07-27", "observation")
    link = {"relation": "brewed in", "target": "Kettle", "id": done.added[0].id}
    assert tea.fields["links"] == [link]
    assert "Buy more" in tea.body and "The pour" in tea.body and "Steep" not in tea.body
    grown = SOURCES["basic-memory"]["tea.md"].replace("- Keep", "- [tip] Warm the cup\n- Keep")
    again = memory.import_(outside({"tea.md": grown}))
    assert (len(again.added), again.known, again.skipped) == (1, 5, [])


def test_okf(memory, take):
    done, (policy, orders) = take(SOURCES["okf"])
    name = policy.path.rpartition("/")[2]
    assert (policy.fields["status"], policy.fields["owner"]) == ("deprecated", "finance")
    assert orders.fields["generated"] == {"by": "tool/1", "at": "2026-01-01T00:00:00Z"}
    assert orders.fields["sources"] == [{"resource": name}] and f"]({name})" in orders.body
    assert memory.show(done.added[1].id).labels == ["human-reviewed"]
    assert reasons(done) == [("index.md", 1, "index")]


def test_markdown(take):
    done, (oncall, pager) = take(SOURCES["markdown"] | {"empty.md": "\n", "logo.png": b"\x89"})
    assert (oncall.fields["title"], oncall.fields["tags"]) == ("On call", ["ops", "night"])
    assert oncall.fields["origin"]["fields"] == {"status": "wip", "origin": "wiki"}
    assert f"See [it]({pager.path.rpartition('/')[2]})" in oncall.body
    assert "```\n[it](sub/pager%20duty.md)\n```" in oncall.body
    assert reasons(done) == [("empty.md", 1, "empty")] and "logo.png" in done.notices[0]


def test_a_link_into_the_project_still_leads_there(repo):
    repo.write("src/app.py", "")
    repo.write("notes/a.md", "[app](../src/app.py), [gone](gone.py)\n\n[ref]: ../src/app.py\n")
    (fact,) = documents(repo, repo.memory.import_("notes"))
    assert fact.body.count("../../../../src/app.py") == 2 and "[gone](gone.py)" in fact.body


def test_entities_that_differ_only_in_case_stay_apart(take):
    rows = [{"type": "entity", "name": n, "entityType": "x", "observations": ["Is"]} for n in "aA"]
    done, written = take({"graph.jsonl": jsonl(*rows)})
    assert [written[n].fields["links"][0]["id"] for n in (1, 3)] == [
        done.added[n].id for n in (0, 2)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Rule: no mocks", "Rule: no mocks"),
        ("See PR #12 first", "See PR #12 first"),
        ("`make` is slow", "`make` is slow"),
        ('"Done" means deployed', '"Done" means deployed'),
        ('"Rule: no mocks"', "Rule: no mocks"),
        ("No\n  mocks", "No mocks"),
    ],
)
def test_claudes_descriptions_are_prose(take, written, meant, newline):
    text = f"---\nname: a\ndescription: {written}\ntype: project\n---\nname: a: b\nEnd.\n"
    done, (fact,) = take({"a.md": text.replace("\n", newline)})
    assert (done.format, fact.fields["description"]) == ("claude", meant)
    assert "name: a: b" in fact.body


@pytest.mark.parametrize(
    ("status", "retired"),
    [
        ("Supersedes ADR-0001. Superseded by ADR-0003.", [True, True, False]),
        ("Accepted. Supersedes ADR-0001, builds on ADR-0003.", [True, False, False]),
        ("Accepted. Supersedes ADR-0001 (SQLite) and ADR-0003.", [True, False, True]),
        ("Accepted\n\nPartially superseded by [3. C](0003-c.md)", [False, False, False]),
        ("Withdrawn\n\nSupersedes ADR-0001", [False, True, False]),
    ],
)
def test_a_status_retires_only_what_it_says(take, status, retired):
    statuses = {"0001-a.md": "Accepted", "0002-b.md": status, "0003-c.md": "Accepted"}
    page = "# {}\n\n## Status\n\n{}\n\n## Decision\n\nSo.\n".format
    _, written = take({name: page(name, said) for name, said in statuses.items()})
    assert [fact.fields.get("status") == "deprecated" for fact in written] == retired


def test_a_proposed_page_retires_none(take):
    _, (old, _) = take({"a.md": "A.", "b.md": "---\nstatus: proposed\nsupersedes: a\n---\nB."})
    assert "status" not in old.fields


def test_a_contexts_title_is_kept_where_it_says_something(take):
    text = "# Active Context: release frozen\n\n## Next Steps\n- Wait.\n"
    _, (brief,) = take({"activeContext.md": text}, format="cline")
    assert "## State\n\nActive Context: release frozen\n" in brief.text


def test_a_link_to_the_web_makes_claudes_index_a_note(take):
    _, (fact,) = take({"MEMORY.md": "- [Runbook](https://x.test/run.md) first\n"}, format="claude")
    assert "Runbook" in fact.text


def test_a_notes_steps_stay_whole_and_its_observations_links_lead_on(take):
    note = "---\npermalink: c\n---\n1. grind\n2. brew #hot\n\n- [method] see [it](tea.md)\n"
    _, (coffee, _, method, tea) = take({"c.md": note, "tea.md": "---\npermalink: t\n---\nTea."})
    assert "1. grind\n2. brew #hot" in coffee.text
    assert f"[it]({tea.path.rpartition('/')[2]})" in method.text
