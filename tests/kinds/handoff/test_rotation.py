import pytest

from passdown import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.kinds.handoff import brief_body
from tests.support import BRIEF, with_id

FIRST = """\
---
schema_version: "striatum.operator_brief.v1"
artifact_kind: "operator_brief"
brief_id: "brief_2026-05-17_first"
supersedes: null
scope_links: ["docs/operator/plans/login.md"]
context_budget_lines: 300
retrieval_priority: "high"
status: "current"
---

# Operator Brief

author: operator

## State

Login works.

## Next 1–3 actions

1. Add logout.
2. Ship.

## Blockers

- No key.

## Hazards / do-not

- Never log tokens.

## Pointers

None.
"""


@pytest.fixture
def first(memory):
    memory.plan.open("login", outcome="Users sign in.")
    return memory.handoff(
        text=with_id("first", "Login works."),
        next=["Add logout.", "Ship."],
        blockers=["No key."],
        hazards=["Never log tokens."],
        links=["login"],
    )


def sections(repo):
    return brief_body.parse(repo.memory.show(BRIEF).text).texts


def test_the_first_brief(repo, first):
    assert repo.read(BRIEF) == FIRST
    assert (first.supersedes, first.archive, first.notices) == (None, None, [])


def test_what_is_not_given_carries_over(repo, memory, first):
    second = memory.handoff(next=["Rest."], hazards=["No Fridays.", "Never log tokens"])
    assert repo.read(second.archive) == FIRST.replace('"current"', '"superseded"')
    assert second.archive == "docs/operator/briefs/2026-05-17-first.md"
    assert sections(repo) == {
        "state": "Login works.",
        "next": "1. Rest.",
        "blockers": "- No key.",
        "hazards": "- Never log tokens.\n- No Fridays.",
        "pointers": "",
    }
    assert memory.brief().supersedes == first.id
    assert memory.brief().scope_links == ["docs/operator/plans/login.md"]
    assert repo.problems() == []


def test_sections_are_cleared_only_on_request(repo, memory, first):
    memory.handoff(blockers=["none"], drop_hazards=["log tokens"], links=[""])
    assert (sections(repo)["blockers"], sections(repo)["hazards"]) == ("", "")
    assert memory.brief().scope_links == []


@pytest.mark.parametrize("words", ["no such hazard", "never", ""])
def test_dropping_needs_exactly_one_match(repo, memory, first, words):
    memory.handoff(hazards=["Never force-push."])
    before = repo.files()
    with pytest.raises(NotFoundError) as raised:
        memory.handoff(drop_hazards=[words])
    assert "force-push" in raised.value.hint and repo.files() == before


@pytest.mark.parametrize(
    "hazards", ["", "## Hazards\n\nNone.\n", "## Hazards\n\n* Mind the gap.\n"]
)
def test_a_file_cannot_lose_a_hazard(repo, memory, first, hazards):
    body = f"# Mine\n\n## State\n\nNew.\n\n{hazards}\n## Extra\n\nx\n"
    memory.handoff(text=f"---\nteam: core\nbrief_id: x\n---\n{body}")
    assert "- Never log tokens." in sections(repo)["hazards"]
    assert ("gap" in sections(repo)["hazards"]) == ("gap" in hazards)
    assert (sections(repo)["state"], sections(repo)["blockers"]) == ("New.", "- No key.")
    assert repo.read(BRIEF).count("---\n") == 2 and memory.show(BRIEF).fields["team"] == "core"
    assert "## Extra" in repo.read(BRIEF) and repo.problems() == []


def test_text_that_looks_like_structure_stays_in_its_section(repo, memory, first):
    memory.handoff(hazards=["Beware\n## State\nof this"], state="a\n## Blockers\n```\nopen")
    memory.handoff()
    assert sections(repo)["state"] == "a\n\\## Blockers\n```\nopen\n```"
    assert sections(repo)["blockers"] == "- No key."
    memory.handoff(drop_hazards=["Beware ## State of this"])
    assert sections(repo)["hazards"] == "- Never log tokens."


def test_a_notice_names_what_stays_behind(repo, memory, first):
    memory.plan.close("login", summary="Done.")
    repo.replace(BRIEF, '.md"]', '.md", "CHANGELOG.md"]')
    repo.write(BRIEF, repo.read(BRIEF) + "\n## Frontier\n\ntext\n")
    notices = " ".join(memory.handoff().notices)
    assert all(name in notices for name in ("login.md", "CHANGELOG.md", "Frontier"))
    assert memory.brief().scope_links == [] and repo.problems() == []


@pytest.mark.slow
@pytest.mark.parametrize("slug", [None, "same"])
def test_many_handoffs_in_one_second(repo, memory, slug):
    ids = [memory.handoff(state=str(n), slug=slug).id for n in range(12)]
    assert [past.id for past in memory.brief_history()] == ids[::-1]
    assert len({past.path for past in memory.brief_history()}) == 12 and repo.problems() == []


def test_a_stale_expectation_changes_nothing(repo, memory, first):
    memory.handoff(expect=first.id)
    before = repo.files()
    with pytest.raises(ConflictError):
        memory.handoff(expect=first.id, state="late")
    assert repo.files() == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "broken",
    [
        FIRST + "\n## Log\n" + "line\n" * 400,
        FIRST.replace("supersedes: null", "owner: [@me]"),
        FIRST.replace('"high"', '"urgent"'),
        FIRST.replace('"current"', '"superseded"'),
        FIRST.partition("---\n\n")[2],
        FIRST.replace("Login works.", "<<<<<<< a\nLogin works.\n=======\nOr not.\n>>>>>>> b"),
        FIRST.replace("–", "-").replace("Ship", "Café").encode("cp1252"),
    ],
    ids=["long", "yaml", "value", "status", "bare", "markers", "encoding"],
)
def test_an_invalid_brief_can_be_replaced(repo, memory, first, broken):
    repo.write(BRIEF, broken)
    assert not memory.check().passed
    assert "Never log tokens." in memory.prime().text or isinstance(broken, bytes)
    written = memory.handoff(state="Mended.")
    assert "Login works." in repo.read(written.archive)
    assert sections(repo)["hazards"] == "- Never log tokens."
    assert repo.problems() == []
    assert not isinstance(broken, bytes) or broken in repo.files().values()


def test_the_encoding_and_line_ends_carry_over(repo, memory, first):
    repo.write(BRIEF, FIRST.replace("\n", "\r\n").encode("utf-16"))
    written = memory.handoff(state="New.")
    for path in (BRIEF, written.archive):
        text = repo.files()[path].decode("utf-16")
        assert text.count("\n") == text.count("\r\n") > 20


def test_a_write_counts_blank_lines_against_the_budget(repo, memory, first):
    with pytest.raises(InvalidError, match="over its budget of 300"):
        memory.handoff(state="line\n\n" * 150)
    memory.handoff(state="line\n\n" * 150, budget_lines=400)
    assert memory.brief().context_budget_lines == 400


@pytest.mark.parametrize("links", [["README.md"], [f"docs/rfcs/{n}.md" for n in range(6)]])
def test_bad_links_are_refused(repo, memory, links):
    with pytest.raises(InvalidError):
        memory.handoff(links=links)
    assert repo.files() == {}


def test_hazards_that_outgrow_prime_get_a_warning(memory):
    assert "outgrow" in memory.handoff(hazards=[f"{n} " + "x" * 200 for n in range(50)]).notices[0]


def test_a_section_cannot_come_from_both_file_and_flag(memory):
    with pytest.raises(UsageError):
        memory.handoff(text="## Blockers\n\n- a\n", blockers=["b"])


@pytest.mark.parametrize(
    "body",
    [
        "## Blockers and hazards\n\n- Mind it.\n",
        "## State\n\n### Hazards\n\n- Mind it.\n\n## Hazards\n\n- Another.\n",
        "## State\n\n```\nnever closed\n\n## Hazards\n\n- Mind it.\n",
        "## Hazards\n\n| What |\n|---|\n| Mind it. |\n| Mind the old. |\n",
    ],
)
def test_a_hand_written_hazard_survives_any_layout(repo, memory, first, body):
    repo.write(BRIEF, FIRST.partition("## State")[0] + body)
    memory.handoff(
        state="New.", blockers=["none"], drop_hazards=["the old"] if "old" in body else []
    )
    assert "Mind it." in sections(repo)["hazards"] and "the old" not in repo.read(BRIEF)


def test_a_hazard_is_dropped_from_a_file_too(repo, memory, first):
    memory.handoff(text="## Hazards\n- Never log tokens.\n- Other.\n", drop_hazards=["tokens"])
    assert sections(repo)["hazards"] == "- Other."


def test_only_a_real_bullet_is_taken_off(repo, memory):
    memory.handoff(blockers=["404. from the API", "- Listed", "+ 5 V"])
    assert sections(repo)["blockers"] == "- 404. from the API\n- Listed\n- + 5 V"


@pytest.mark.slow
@pytest.mark.parametrize(
    "heading", ["##\u00a0Hazards", "##Hazards", "**Hazards**", "Hazards:", "**Hazards / do-not:**"]
)
def test_hazards_under_a_heading_that_is_slightly_off_are_kept(repo, memory, heading):
    memory.handoff(blockers=["Legal."], hazards=["Never log tokens."])
    repo.replace(BRIEF, "## Hazards / do-not", heading)
    memory.handoff(blockers=[])
    memory.handoff(text=f"Half done.\n\n{heading}\n- Mind the gap.\n")
    memory.handoff(text=f"## State\n\nDone.\n\n{heading}\n- Slow tests.\n", hazards=["Old port."])
    memory.handoff(state="Shipped.")
    hazards = memory.prime().text.partition("## Hazards\n")[2].partition("\n\n")[0]
    assert sorted(hazards.splitlines()) == [
        "- Mind the gap.",
        "- Never log tokens.",
        "- Old port.",
        "- Slow tests.",
    ]
    assert "Legal." not in repo.read(BRIEF)


def test_such_a_heading_in_code_stays_code(memory):
    memory.handoff(state="```\nHazards:\n- a sample\n```")
    assert "## State\n```\nHazards:\n- a sample\n```" in memory.prime().text


def hazards_of(repo):
    return brief_body.parse(repo.read(BRIEF).partition("\n---\n")[2]).texts["hazards"]


def test_dropping_a_sub_item_keeps_its_siblings(repo, memory):
    memory.handoff(text="## Hazards\n- Database:\n  - Never migrate.\n  - Avoid the old replica.")
    assert memory.handoff(drop_hazards=["old replica"]).notices == []
    assert hazards_of(repo) == "- Database:\n  - Never migrate."


def test_dropping_a_hazard_of_several_lines_quotes_all_of_it(memory):
    memory.handoff(hazards=["Never push to main.\nNever skip CI."])
    assert memory.handoff(drop_hazards=["skip CI"]).notices == [
        "All of this hazard was dropped: Never push to main. Never skip CI."
    ]


@pytest.mark.parametrize(
    ("text", "hazards"),
    [
        ("# Handoff: data hazards review\n\nOpening.\n\n## Notes\n\nA note.", ""),
        ("## State\n\nDone.\n\n### Fixed the race hazards\nIt is safe now.", ""),
        ("Hazards:\n- Never migrate.\n\nNext steps:\n- Add logout.", "- Never migrate."),
        (
            "Hazards:\n- Never migrate.\n\nDo not:\n- Push.",
            "- Never migrate.\n\nDo not:\n\n- Push.",
        ),
        ("# Hazards: production\n\n- Never migrate.", "- Never migrate."),
        ("## State\n\nDone.\n\n## Fixed-point hazards\n- No floats.", "- No floats."),
        ("# Known hazards\n\n- Never migrate.", "- Never migrate."),
    ],
)
def test_other_text_does_not_become_a_hazard(repo, memory, text, hazards):
    memory.handoff(text=text)
    memory.handoff(state="Later.")
    assert hazards_of(repo) == hazards


def test_a_file_with_only_a_title_is_the_state(repo, memory):
    memory.handoff(state="Old state.")
    memory.handoff(text="# Handoff\n\nPayment is done.")
    assert "# Handoff\n\nauthor: operator\n\n## State\n\nPayment is done.\n" in repo.read(BRIEF)


def test_an_archive_cannot_be_made_current(repo, memory):
    memory.handoff(slug="a")
    with pytest.raises(InvalidError, match="made current again"):
        memory.edit(memory.handoff(slug="b").archive, set={"status": "current"})
    assert repo.problems() == []


def test_a_title_above_a_label_keeps_the_state(repo, memory):
    memory.handoff(state="Real state.")
    memory.handoff(text="# Handoff\n\n**Hazards**\n- Never migrate.")
    assert "Real state." in repo.read(BRIEF) and "Never migrate." in hazards_of(repo)


def test_dropping_goes_as_deep_as_the_list(repo, memory):
    memory.handoff(hazards=["Database:\n- prod:\n  - never drop\n  - never truncate\n- shared"])
    memory.handoff(drop_hazards=["never drop"])
    assert hazards_of(repo) == "- Database:\n  - prod:\n    - never truncate\n  - shared"
    memory.handoff(drop_hazards=["never truncate", "shared"])
    assert hazards_of(repo) == ""


def test_links_and_archives_are_reached_through_linked_folders(repo):
    repo.write(".gitignore", "/manual/rfcs/private.md\n")
    for name in ("public", "private"):
        repo.write(f"manual/rfcs/{name}.md", f"The {name} design.\n")
    for path in ("manual/operator/.gitkeep", "old/.gitkeep"):
        repo.write(path, "")
    (repo.root / "docs").symlink_to("manual")
    (repo.root / "manual/operator/briefs").symlink_to("../../old")
    repo.memory.plan.open("login", outcome="Users sign in.")
    links = ["docs/rfcs/public.md", "docs/rfcs/private.md", "docs/operator/plans/login.md"]
    repo.memory.handoff(text=f"---\nscope_links: {links}\n---\nLinked.")
    assert repo.memory.handoff().archive.startswith("old/")
    text = repo.memory.prime(full=True).text
    assert "public design" in text and "Users sign in." in text and "private design" not in text


def test_a_huge_brief_is_refused_before_its_sections_are_read(memory, monkeypatch):
    monkeypatch.setattr("passdown.kinds.handoff.composing._body", None)
    with pytest.raises(InvalidError, match="over its budget of 300"):
        memory.handoff(text="".join(f"## Part {n}\nText.\n" for n in range(6000)))
