import random

import pytest

from passdown.kinds.facts.duplicates import claim, compare, likely_pairs


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("Backups are encrypted before upload.", "Encrypt the backup before uploading.", ""),
        ("Keep 1,000 rows in the cache.", "The cache keeps 1000 rows.", ""),
        ("Keep three replicas of the queue.", "The queue keeps 3 replicas.", ""),
        ("Indent with tabs, not spaces.", "Indent with tabs instead of spaces.", ""),
        ("Die Tests brauchen eine Datenbank.", "Eine Datenbank brauchen die Tests.", ""),
        ("测试需要先启动数据库", "测试需要先启动数据库。", ""),
        ("The queue keeps 3 replicas.", "Keep five replicas of the queue.", "a number: 3 or five"),
        ("Builds need Python 3.11.", "Builds need Python 3.12.", "a number: 3.11 or 3.12"),
        ("Charts are drawn by Vega.", "Charts are drawn by Plotly.", "a name: Vega or Plotly"),
        ("Workers share the cache.", "Workers don’t share the cache.", "a negation, at “share”"),
        ("Indent with tabs, not spaces.", "Indent with spaces, not tabs.", "a negation"),
        ("Tracing is enabled on staging.", "Tracing is disabled on staging.", "a negation"),
    ],
)
def test_repeats_and_contradictions_are_told_apart(first, second, verdict):
    found, turned = compare(claim(first), claim(second)), compare(claim(second), claim(first))
    assert found.code == turned.code == ("contradiction" if verdict else "duplicate")
    assert found.difference.startswith(verdict)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The queue keeps 3 replicas.", "The office has 5 desks."),
        ("Never deploy on Fridays.", "Deploys are announced in the team's channel."),
        ("...", "!!!"),
        ("The mail queue keeps 3 replicas.", "The billing queue keeps 5 replicas."),
        ("Jobs time out after 30 s on Linux.", "Jobs time out after 90 s on Windows."),
        ("Guests can export the monthly report.", "Site admins cannot export the monthly report."),
        ("`load_user` returns null for a bad id.", "`load_team` returns null for a bad id."),
    ],
)
def test_texts_on_other_subjects_are_neither(first, second):
    assert compare(claim(first), claim(second)) is None


def test_few_pairs_are_proposed_even_where_no_word_is_rare():
    chance = random.Random(1)
    words = [f"{a}{b}ox" for a in "bdfgklmn" for b in "aeiouy"]
    texts = [chance.sample(words, 20) for _ in range(600)]
    texts.append(["novel", *texts[0][1:]])
    pairs = list(likely_pairs([claim(" ".join(text)) for text in texts]))
    assert (0, 600) in pairs and len(pairs) <= 4 * len(texts)
