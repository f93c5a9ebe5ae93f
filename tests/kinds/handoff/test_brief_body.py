"""No two different hazards, blockers or next actions are taken for one."""

import pytest

from passdown import NotFoundError
from tests.web.reading import Page, drawn

BRIEF = "docs/operator/BRIEF.md"
PAIRS = [
    ("Never diff main..", "Never diff main..."),
    ("Never run go vet ./", "Never run go vet ./..."),
    ("Never resolve db.internal", "Never resolve db.internal."),
    ("* must not be allowed", "must not be allowed"),
    ("- is no file name", "is no file name"),
    ("Never split on `  `", "Never split on ` `"),
    ('Never indent with "\t"', 'Never indent with " "'),
    ("Never write \\# in make", "Never write # in make"),
    ("/*", ".."),
]


def on_track(repo, track):
    if track:
        repo.write("passdown.toml", "tracks = true\n")
        repo.commit()
        repo.git("switch", "-qc", track)
    return repo.open()


def held(memory):
    return sorted(hazard.text for hazard in memory.track.hazards())


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS)
def test_both_are_kept_as_typed_and_dropped_apart(memory, pair):
    for hazard in (*pair, pair[0]):
        memory.handoff(hazards=[hazard])
    assert held(memory) == sorted(pair)
    assert all(f"- {hazard}\n" in memory.prime().text + "\n" for hazard in pair)
    memory.handoff(drop_hazards=[pair[0]])
    assert held(memory) == [pair[1]]


def test_a_track_keeps_them_all(repo):
    memory, typed = on_track(repo, "side"), [text for pair in PAIRS for text in pair]
    memory.handoff(hazards=typed)
    assert memory.handoff(state="On.").track == "side" and held(memory) == sorted(typed)


def test_blockers_and_actions_are_kept_as_typed(repo, memory):
    typed = [text for pair in PAIRS for text in pair]
    memory.handoff(blockers=typed, next=["1. Rest.", "- Eat.", "7. is the wrong step"])
    assert all(f"- {text}\n" in memory.prime().text for text in typed)
    assert "1. Rest.\n2. Eat.\n3. 7. is the wrong step" in repo.read(BRIEF)


SIGNED = [
    "1. is no step",
    "* is a glob",
    "+ adds",
    "- is stdin",
    "# opens a comment",
    "> truncates",
]
SIGNED += ["## Hazards", "2) is odd", "``` opens a fence", "~~~ too"]


@pytest.mark.slow
@pytest.mark.parametrize("track", ["", "side"])
def test_an_item_that_opens_with_a_sign_is_stored_and_read_as_typed(repo, track):
    memory, typed = on_track(repo, track), [*SIGNED, "<!-- hides", "Keep\n# this line\n```"]
    memory.handoff(hazards=typed, blockers=typed, next=typed, pointers=typed)
    stored, primed = repo.read(memory.handoff(state="On.").path), memory.prime().text
    assert held(memory) == sorted(typed)
    for number, text in enumerate(SIGNED, 1):
        assert stored.count(f"\n- {text}\n") == primed.count(f"\n- {text}\n") == 3
        assert f"\n{number}. {text}\n" in stored and f"\n{number}. {text}\n" in primed
    memory.handoff(drop_hazards=typed)
    assert held(memory) == [] and repo.problems() == []


@pytest.mark.slow
def test_the_view_shows_the_sign_that_opens_an_item(memory):
    memory.handoff(hazards=SIGNED)
    page = Page(drawn(memory)["index.html"]).text
    assert [text for text in SIGNED if text not in page] == []


@pytest.mark.parametrize("track", ["", "side"])
def test_the_same_words_under_two_headings_are_two_items(repo, track):
    memory = on_track(repo, track)
    items = "On prod:\n\n- Never migrate.\n\nOn staging:\n\n- Never migrate."
    text = f"## Blockers\n\n{items}\n\n## Hazards\n\n{items}\n"
    for given in ({"text": text}, {"state": "On."}, {"text": text}, {"state": "Off."}):
        done = memory.handoff(**given)
        assert repo.read(done.path).count(items) == 2
        assert memory.prime().text.count("Never migrate.") == 4


@pytest.mark.parametrize(
    ("hazard", "words"),
    [("Keep off port 8080", "port 80"), ("Never clean ..", "Never clean ."), ("Mind it", "*")],
)
def test_a_drop_takes_no_hazard_that_it_only_resembles(memory, hazard, words):
    memory.handoff(hazards=[hazard])
    with pytest.raises(NotFoundError):
        memory.handoff(drop_hazards=[words])
