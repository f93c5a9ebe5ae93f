import pytest

from tests.support import BRIEF
from tests.web.reading import Page, drawn


@pytest.mark.slow
@pytest.mark.parametrize("wrap", ["{}", "~~~md\n{}~~~\n", "Here it is:\n```markdown\n{}```\nBye."])
@pytest.mark.parametrize(
    ("heading", "hazard"),
    [("Common pitfalls", "- vendor/"), ("Don't edit", "- Don't edit: vendor/")],
)
def test_ordinary_headings_give_hazards_and_state(memory, wrap, heading, hazard):
    memory.handoff(state="Broken.")
    memory.handoff(text=wrap.format(f"## Progress\n\nMended.\n\n## {heading}\n\n- vendor/\n"))
    memory.handoff()
    text = memory.prime().text
    assert f"## Hazards\n{hazard}\n" in text and "Broken." not in text
    assert "## State (unchanged for 1 handoff, since 2026-05-17)\n### Progress" in text


@pytest.mark.parametrize("heading", ["### Warnings", "### Hazards", "Hazards:"])
def test_state_never_becomes_a_hazard(memory, heading):
    memory.handoff(state=f"Builds.\n\n{heading}\n\n- Two lints.")
    memory.handoff(state="Clean.")
    assert "lints" not in memory.prime().text


def test_a_handoff_names_once_the_headings_that_will_not_last(memory):
    [notice] = memory.handoff(text="## State\n\n### Gotchas\n\nSlow.\n\n## Ideas\n\nCache.").notices
    assert "as hazards do: Ideas; Gotchas." in notice
    assert memory.handoff().notices == ["These sections stay behind in the archive: Ideas."]


def test_hazards_keep_their_case_and_the_newest_come_first(memory):
    memory.handoff(hazards=["Avoid -d."])
    memory.handoff(hazards=["Avoid -D."])
    assert "- Avoid -D.\n- Avoid -d." in memory.prime().text


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        (b"supersedes: null", b"supersedes: ["),
        (b"Live.", b"Liv\xe9."),
        (b"Live.", b"<<<<<<< a\nLive.\n=======\nDown.\n>>>>>>> b"),
    ],
)
def test_a_damaged_brief_still_shows_its_hazards(repo, memory, damage):
    memory.handoff(state="Live.", hazards=["Never reboot."])
    repo.write(BRIEF, repo.files()[BRIEF].replace(*damage))
    assert "Never reboot." in memory.prime().text
    page = Page(drawn(memory)["index.html"]).text
    assert "Never reboot." in page and "file is damaged" in page


def test_the_view_dates_a_carried_section(memory):
    memory.handoff(state="Live.")
    memory.handoff(next=["Rest."])
    page = Page(drawn(memory)["index.html"]).text
    assert "State (unchanged for 1 handoff" in page and "actions (unchanged" not in page


def test_a_given_id_is_kept_once(memory):
    text = "---\nbrief_id: brief_2026-05-17_cards\n---\nPaid."
    assert memory.handoff(text=text).id == "brief_2026-05-17_cards"
    assert "an earlier brief has it" in memory.handoff(text=text).notices[0]


def test_a_second_brief_or_state_gets_a_warning(repo, memory):
    repo.write(BRIEF, "Call the landlord.\n")
    repo.write("docs/ROADMAP.md", "# Roadmap\n\n## Status as of May\n\nOld.\n")
    assert "not a brief of this memory" in memory.handoff(state="New.").notices[0]
    assert "ROADMAP.md:3" in memory.index(roadmap=True, adopt=True).notices[0]


def test_marked_headings_are_hazards_and_open_items_are_next(memory):
    memory.handoff(
        text="# ⚠️ Shop\n\n## ⚠️ Status\n\nHalf done.\n\n## ⚠️ Release policy\n\n- Tag by hand.\n\n"
        "## Settled choices — do not reopen\n\n- Prices are in cents.\n\n"
        "## Open items\n\n### ⚠️ First\n\n- Add refunds.\n"
    )
    memory.handoff(state="Done.")
    text = memory.prime().text
    assert [hazard.text for hazard in memory.track.hazards()] == [
        "Tag by hand.",
        "Settled choices — do not reopen: Prices are in cents.",
    ]
    assert "Add refunds." in text.partition("## Next actions")[2] and "Half done." not in text
