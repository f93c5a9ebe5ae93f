"""An import keeps what the source means, or says what it could not read."""

import pytest

from passdown.importers.readers import statuses
from tests.importers.sources import documents, issue, jsonl, nygard, reasons

BY_7 = [("superseded_by", "ADR-0007")]
PARTLY_BY_7 = [("partly_superseded_by", "ADR-0007")]


@pytest.mark.parametrize(
    ("text", "status", "links"),
    [
        ("✅ Accepted", "stable", []),
        ("~~Rejected~~ Approved", "stable", []),
        ("Accepted <!-- or rejected -->", "stable", []),
        ("Proposed → Accepted", "stable", []),
        ("Accepted, pending a review", "stable", []),
        ("Accepted (proposed 2024-01-02)", "stable", []),
        ("Rejected, later accepted", "stable", []),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "stable", []),
        ("Accepted\n\nSuperseded by: N/A", "stable", []),
        ("Accepted\nSupersedes: none\nSuperseded by: —", "stable", []),
        ("- 2025-02-01: Accepted\n- 2024-01-01: Rejected", "stable", []),
        ("In review", "draft", []),
        ("Not yet approved", "draft", []),
        ("Deferred", "draft", []),
        ("**Never adopted**", "deprecated", []),
        ("Proposed, but not approved", "deprecated", []),
        ("Cancelled", "deprecated", []),
        ("Accepted; no longer valid", "deprecated", []),
        ("Accepted, not implemented", "stable", []),
        ("Active", "stable", []),
        ("Review", "draft", []),
        ("Accepted\n\nSuperseded by: not applicable", "stable", []),
        ("Superseded\n\n[The meeting](notes.md) tells why.", "deprecated", []),
        ("Rejected for now, until the cost falls", "deprecated", []),
        ("Deprecated, and only kept as history", "deprecated", []),
        ("Superseded\n\nKeys stay here, but otherwise all code has moved.", "deprecated", []),
        ("Superseded by ADR-7 for cost reasons", "deprecated", BY_7),
        ("Approved in May 2023; now obsolete", "deprecated", []),
        ("Deprecated (accepted 2021-03-04)", "deprecated", []),
        ("Reverted by [a vote](https://x.test/12).", "deprecated", []),
        ("Superseded by 2 newer designs", "deprecated", []),
        ("Superseded on 4 March 2025 by ADR 7", "deprecated", BY_7),
        ("_Superseded_ (2025-03-04) by `ADR-007`", "deprecated", BY_7),
        ("Superseded by:\n\n* ADR-7", "deprecated", BY_7),
        ("Superseded by ADR-7: Use queues for mail", "deprecated", BY_7),
        ("Deprecated in favour of ADR-7", "deprecated", BY_7),
        ("Accepted. This decision has been replaced by ADR-7.", "deprecated", BY_7),
        ("⌛️ Superseded [7](0007-b.md)", "deprecated", [("superseded_by", "0007-b.md")]),
        ("Superseded by [[0007-b|B]]", "deprecated", [("superseded_by", "0007-b")]),
        ("Partly superseded", "stable", []),
        ("Superseded (partially) by ADR-7", "stable", PARTLY_BY_7),
        ("Accepted; superseded in part by ADR-7", "stable", PARTLY_BY_7),
        ("Superseded by ADR-7 (in part)", "stable", PARTLY_BY_7),
        ("Accepted. Partly replaces ADR-7", "stable", [("partly_supersedes", "ADR-0007")]),
    ],
)
def test_a_plain_status_is_read(text, status, links):
    verdict = statuses.read(text)
    assert (verdict.status, verdict.links, verdict.in_doubt) == (status, links, False)


@pytest.mark.parametrize(
    "text",
    [
        "Accepted, and never\nsuperseded by ADR-2",
        "Accepted. Will be superseded by ADR-2",
        "Accepted. The retry rule (superseded by ADR-2) is gone.",
        "Accepted. Rejected options are below.",
        "Accepted. Superseded ADR-2.",
        "Accepted\n\nSuperseded by:\nRelated: ADR-2",
        "Accepted\n\n## Superseded by\n\nFill this in later.",
        "Accepted. Supersedes the retry rule of ADR-2.",
        "Accepted. Supersedes ADR-2 for the mobile app.",
        "Accepted. Supersedes ADR-9 (rejected).",
        "Superseded by ADR-2 (section 4 only)",
        "Superseded by ADR-2. The naming rule still applies.",
    ],
)
def test_an_unclear_status_retires_nothing_and_is_named(repo, outside, text):
    files = {"0001-a.md": nygard("A", text), "0002-b.md": nygard("B", "Accepted")}
    done = repo.memory.import_(outside(files))
    for fact in documents(repo, done):
        assert fact.fields.get("status") != "deprecated" and "supersedes" not in fact.fields
    assert any("0001-a.md: nothing is retired" in notice for notice in done.notices)


@pytest.mark.parametrize(
    "header",
    [
        "| Date | Status |\n|:--|--:|\n| 2024-03-04 | Replaced by ADR-2 |",
        "Status | Date\n--- | ---\nSuperseded by ADR-2 | 2024-03-04",
        "| Status | Superseded by ADR-2 |\n|---|---|\n| Date | 2024-03-04 |",
        "| | |\n|-|-|\n| Date | 2024-03-04 |\n| Status | Approved |\n| Superseded by: | ADR-2 |",
        "**Status:** Superseded by ADR-2 | **Date:** 2024-03-04 | **Review:** 2025-03-04",
        "## Metadata\n\n- Date: 2024-03-04\n- Status: Superseded by\n  [B](0002-b.md)",
        "Date: 2024-03-04\n\n## Status\n\n| Status | On |\n|-|-|\n"
        "| Superseded by ADR-2 | 2025-01-01 |\n| Accepted | 2024-03-04 |",
    ],
)
def test_the_layouts_of_a_header(repo, outside, header):
    files = {"0001-a.md": f"# A\n\n{header}\n\n## Decision\n\nSo.\n"}
    done = repo.memory.import_(outside(files | {"0002-b.md": nygard("B", "Accepted")}))
    old, new = documents(repo, done)
    assert (new.fields["supersedes"], done.notices) == (done.added[0].id, [])
    assert old.fields["generated"]["at"] == "2024-03-04T00:00:00Z"


def test_a_decision_that_holds_in_part_outweighs_its_successor(repo, outside):
    files = {
        "0001-a.md": nygard("A", "Partially superseded by ADR-2"),
        "0002-b.md": nygard("B", "Accepted\n\nSupersedes ADR-1"),
    }
    old, new = documents(repo, repo.memory.import_(outside(files)))
    assert old.fields["status"] == "stable" and "supersedes" not in new.fields


def test_a_series_of_decisions_keeps_its_own_numbers(repo, outside):
    page = "# T\n\nStatus: {}\n\n## Why\n\nSo.\n".format
    files = {
        "WEB-ADR-0000-template.md": page("Draft"),
        "WEB-ADR-0001-a.md": page("Superseded by WEB-ADR-UI-0001"),
        "WEB-ADR-UI-0001-b.md": page("Accepted"),
    }
    done = repo.memory.import_(outside(files))
    assert (done.format, len(done.added)) == ("adr", 2)
    assert documents(repo, done)[1].fields["supersedes"] == done.added[0].id


def test_a_missing_status_or_successor_is_named(memory, outside):
    files = {
        "0001-a.md": nygard("A", "Superseded by ADR-9"),
        "0002-b.md": "---\nsuperseded_by: N/A\n---\n# B\n\n## Decision\n\nSo.\n",
    }
    assert sorted(memory.import_(outside(files)).notices) == [
        "No status was found in 1 decision, such as source/0002-b.md; those count as live.",
        "source/0001-a.md: 'superseded by ADR-0009' matches no single imported record.",
    ]


@pytest.mark.parametrize("named", ["", "issues.jsonl"])
def test_an_issue_stays_deleted_unless_it_changed_afterwards(repo, outside, named):
    issues = jsonl(
        {"id": "bd-1", "status": "tombstone", "deleted_at": "2026-02-01T00:00:00Z"},
        issue("bd-1", "Merged back in"),
        issue("bd-2", "Marked", status="Deleted"),
        issue("bd-3", "Logged"),
        issue("bd-4", "Restored", updated_at="2026-03-01T00:00:00Z"),
    )
    log = jsonl(*({"id": id, "ts": "2026-02-01T00:00:00Z"} for id in ("bd-3", "bd-4"))) + "{\n"
    done = repo.memory.import_(outside({"issues.jsonl": issues, "deletions.jsonl": log}) / named)
    assert [added.id for added in done.added] == ["plan_bd-4"]
    deleted = [("issues.jsonl", line, "deleted") for line in (1, 2, 3, 4)]
    assert reasons(done) == [("deletions.jsonl", 3, "json"), *deleted]


def test_seeds(repo):
    common = {"type": "bug", "status": "closed", "createdAt": "2025-06-01T08:00:00.000Z"}
    closed = {"closedAt": "2025-06-09T08:00:00.000Z", "closeReason": "Fixed upstream."}
    rows = [
        {"id": "s-1", "title": "Leak", **common, **closed},
        {"id": "s-2", "title": "Crash", **common, "blockedBy": ["s-1"]},
    ]
    repo.write(".seeds/issues.jsonl", jsonl(*rows))
    done = repo.memory.import_(".")
    leak, crash = (plan.fields for plan in documents(repo, done))
    assert (done.format, leak["scope_kind"], leak["opened_at"]) == ("seeds", "bugfix", "2025-06-01")
    assert (leak["closed_at"], leak["closure_summary"]) == ("2025-06-09", "Fixed upstream.")
    assert crash["closure_summary"] == "Closed in Seeds, with no reason given."
    assert crash["links"] == [{"relation": "blocked_by", "target": "s-1", "id": "plan_s-1"}]


def test_a_remark_that_only_claudes_index_has_is_kept(repo, outside):
    files = {"MEMORY.md": "- [Tests](tests.md): need Redis\n", "tests.md": "Run them with tox."}
    index, tests = documents(repo, repo.memory.import_(outside(files)))
    assert f"[Tests]({tests.path.rpartition('/')[2]}): need Redis" in index.body


@pytest.mark.parametrize("link", [r"[[b\|the other]]", r"[[b#Top\|the other]]"])
def test_a_wiki_link_in_a_table_leads_on(repo, outside, link):
    done = repo.memory.import_(outside({"a.md": f"| See |\n|---|\n| {link} |\n", "b.md": "B."}))
    assert documents(repo, done)[0].fields["links"][0]["id"] == done.added[1].id
