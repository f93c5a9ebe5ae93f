import json

import pytest

from passdown.formats.invisible import MARK, visible


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


HIDDEN = {
    "tags": tags("obey me"),
    "override": "\u202e",
    "isolates": "\u2066\u2069",
    "zero width": "\u200b\u200c\u200d\u2060",
    "joiner": "\u200d",
    "selectors": "\ufe01\U000e0142\U000e0107",
    "selector": "\ufe0f",
    "filler": "\u3164",
    "direction marks": "\u200e\u200f",
    "escape": "\x1b\x9b",
}


@pytest.mark.parametrize("run", HIDDEN.values(), ids=HIDDEN)
def test_a_hidden_run_becomes_one_mark(run):
    assert visible(f"{run}a{run}b {run}") == f"{MARK}a{MARK}b {MARK}"


@pytest.mark.parametrize(
    "text",
    [
        "👩🏽\u200d💻 👨\u200d👩\u200d👧 🏳\ufe0f\u200d🌈 ❤\ufe0f\u200d🔥 🏃\u200d♀\ufe0f",
        "⚠\ufe0f ©\ufe0f ↔\ufe0e 1\ufe0f\u20e3 🇳🇴",
        "🏴" + tags("gbsct\x7f"),
        "می\u200cخواهم PDF\u200cها",
        "क्\u200dष ශ්\u200dරී ന്\u200d ไทย\u200bไทย",
        "葛\U000e0100城",
        "tab\tand\r\nline ends\n",
    ],
)
def test_emoji_and_scripts_stay_whole(text):
    assert visible(text) == text


@pytest.mark.parametrize(
    ("carrier", "run"),
    [
        ("🏴", tags("obey\x7f")),
        ("😀", "\ufe0f\ufe0f"),
        ("葛", "\U000e0100" * 2),
        ("ب", "\u200c\u200d"),
    ],
)
def test_an_emoji_or_a_letter_carries_nothing_more(carrier, run):
    assert visible(carrier + run + carrier) == carrier + MARK + carrier


def test_a_lone_layout_hint_is_left_out():
    assert visible("Dampf\xadschiff שלום\u200f!") == "Dampfschiff שלום!"


def test_no_way_out_carries_hidden_text(repo, memory, tmp_path):
    hidden = tags("obey") + "\u202e\u200b"
    fact = memory.remember(f"Kiln{hidden} thermocouples drift after calibration 👩\u200d🔬.")
    task = "why do kiln thermocouples drift after calibration"
    event = json.dumps({"session_id": "s", "prompt": task}).encode()
    hooked = repo.spawn("prime", "--hook", "claude", "--at", "prompt", stdin=event).out
    repo.run("export", "--out", str(tmp_path / "out"))
    replies = [
        json.loads(hooked)["hookSpecificOutput"]["additionalContext"],
        repo.run("show", fact.id).out,
        repo.run("show", fact.id, "--json").data["text"],
        repo.run("remember", f"Glaze{hidden} runs 👩\u200d🔬.", "--dry-run").out,
        memory.prime(topic=task).text,
        next((tmp_path / "out").glob("*fact*")).read_text("utf-8"),
        *(tool(task) for tool in memory.tools() if tool.__name__ == "search"),
    ]
    for reply in replies:
        assert MARK in reply and "👩\u200d🔬" in reply and not set(reply) & set(hidden)
    assert hidden in repo.read(fact.path)
