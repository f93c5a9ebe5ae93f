import re

import pytest

from passdown import ConflictError, InvalidError, NotFoundError

PATH = "docs/operator/plans/daily.md"


@pytest.fixture
def daily(memory):
    return memory.plan.open("daily", outcome="Runs every day.")


def test_a_plan_opens_starts_and_closes(repo, memory, daily):
    assert (daily.id, daily.path) == ("plan_daily", PATH)
    memory.plan.start("daily")
    assert memory.plan.list(state="in_progress").total == 1
    repo.wait(days=2)
    memory.plan.close("plan_daily", summary="KB: fix #12")
    fields = memory.show("plan_daily").fields
    assert (fields["closed_at"], fields["closure_summary"]) == ("2026-05-19", "KB: fix #12")
    assert memory.plan.close(PATH, summary="KB: fix #12").change is None
    for again in (
        lambda: memory.plan.start("daily"),
        lambda: memory.plan.close("daily", summary="b"),
    ):
        with pytest.raises(ConflictError, match="closed"):
            again()


def test_opening_twice_names_the_first(memory, daily):
    with pytest.raises(ConflictError, match=PATH):
        memory.plan.open("Daily", outcome="Another.")


@pytest.mark.parametrize("scope", ["docs/rfcs/7.md", "./docs//rfcs/7.md", "Docs\\RFCs\\7.md "])
def test_a_scope_has_one_open_plan(repo, memory, daily, scope):
    memory.plan.open("one", outcome="A.", scope_ref="docs/rfcs/7.md")
    before = repo.files()
    with pytest.raises(ConflictError, match="plan_one is open for the same scope"):
        memory.plan.open("two", outcome="B.", scope_ref=scope)
    with pytest.raises(ConflictError, match="plan_one is open for the same scope"):
        memory.edit("plan_daily", set={"scope_ref": scope})
    assert repo.files() == before
    memory.plan.open("two", outcome="B.", scope_ref=scope, supersedes="one")
    memory.plan.close("two", summary="Done.")
    assert memory.plan.open("three", outcome="C.", scope_ref=scope).change


def test_plans_that_already_share_a_scope_can_be_worked_on(repo, memory, daily):
    memory.plan.open("two", outcome="B.")
    repo.replace(PATH, 'scope_ref: "daily"', 'scope_ref: "two"')
    assert repo.problems() == [("warning", "shared-scope")]
    assert (
        memory.plan.start("daily").change and memory.edit("plan_two", set={"owner": "ops"}).change
    )


def test_a_suggested_command_quotes_the_plans_name(repo, memory, daily):
    repo.replace(PATH, '"plan_daily"', '"a; b"')
    with pytest.raises(ConflictError) as raised:
        memory.plan.open("two", outcome="B.", scope_ref="daily")
    assert "--supersedes 'a; b'`" in raised.value.hint


def test_superseding_closes_the_old_plan(repo, memory, daily):
    memory.plan.open("hourly", outcome="x", supersedes="daily")
    old = memory.show("plan_daily")
    assert (old.status, old.successors) == ("closed", ["plan_hourly"]) and repo.problems() == []


def test_a_near_miss_gives_suggestions_and_changes_nothing(repo, memory, daily):
    before = repo.files()
    for write in (
        lambda: memory.plan.start("dayly"),
        lambda: memory.edit("plan_dail", set={"a": 1}),
    ):
        with pytest.raises(NotFoundError) as raised:
            write()
        assert "plan_daily" in raised.value.hint
    assert repo.files() == before


def test_one_bad_file_hides_no_other_and_is_never_overwritten(repo, memory, daily):
    repo.write("docs/operator/plans/bad.md", "---\nstate: open\nowner: [@me]\n---\n")
    before, listed = repo.files(), repo.run("plan", "list")
    assert "plan_daily" in listed.out and "docs/operator/plans/bad.md:3: error yaml" in listed.err
    assert repo.run("plan", "open", "bad", "--outcome", "x").code == 4
    assert repo.run("plan", "close", "bad", "--summary", "x").code == 6
    assert repo.files() == before


def test_any_slug_gives_a_distinct_safe_name(repo, memory):
    slugs = [
        'a: "b"?',
        "a-b",
        "CON",
        "nul.txt",
        "🐘",
        "🐍",
        "../x",
        "x",
        "y" * 300,
        "y" * 301,
        "README",
    ]
    paths = {memory.plan.open(slug, outcome="x").path for slug in slugs}
    assert len(paths) == memory.plan.list().total == len(slugs)
    for path in paths:
        assert re.fullmatch(r"docs/operator/plans/(?!con\.|nul\.)[a-z0-9-]{1,80}\.md", path)
    assert memory.plan.close("🐘", summary="x").change


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"2026-05-17"', "2026-05-17", []),
        ('"2026-05-17"', "17/05/2026", [("error", "bad-value")]),
        ('"open"', "planned", [("warning", "unlisted-value")]),
        ('"open"', "closed", [("error", "no-closure")] * 2),
        ('"initiative"', "todo", [("error", "bad-value")]),
        ('scope_ref: "daily"', "scope_ref: 1.10", []),
        ("closed_at: null\n", "", [("warning", "missing-field")]),
    ],
)
def test_each_deviation_has_its_severity(repo, daily, old, new, expected):
    repo.replace(PATH, old, new)
    assert repo.problems() == expected


def test_a_plan_without_front_matter_can_be_closed(repo, memory):
    repo.write(PATH, "# Daily\n\nText.\n")
    repo.write("docs/operator/plans/README.md", "# About\n")
    assert repo.problems() == [("warning", "no-front-matter")]
    memory.plan.close("daily", summary="Done.")
    assert repo.read(PATH).endswith("---\n# Daily\n\nText.\n") and repo.problems() == []


def test_a_plan_may_be_renamed_but_not_deleted(repo, daily):
    repo.commit()
    repo.git("mv", PATH, "docs/operator/plans/renamed.md")
    assert repo.problems(since="HEAD") == []
    repo.git("rm", "-qf", "docs/operator/plans/renamed.md")
    assert repo.problems(since="HEAD") == [("error", "plan-deleted")]


def test_an_unlisted_scope_is_refused(repo, memory):
    with pytest.raises(InvalidError, match="rfc, phase, initiative, bugfix"):
        memory.plan.open("p", outcome="x", scope_kind="todo")


@pytest.mark.parametrize("command", ["plan start", "learn discard"])
def test_the_hint_for_a_wrong_id_is_a_command_that_runs(repo, memory, command):
    for id in ("nothing-like-it", memory.remember("Use pnpm.").id):
        hint = repo.run(*command.split(), id, "--json").error["hint"]
        assert repo.run(*re.fullmatch(r"Run `passdown (.+)`\.", hint)[1].split()).code == 0
