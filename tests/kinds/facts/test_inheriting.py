import pytest

from passdown import UsageError
from passdown.kinds.facts.stamping import INHERITED

REACH = {"pinned": True, "type": "gotcha", "tags": ["mail"], "scope": ["mail/"]}


@pytest.fixture
def old(repo, memory):
    repo.write("mail/send.py", "def retries():\n    return 3\n\n\ndef port():\n    return 25\n")
    repo.commit()
    return memory.remember(
        "retries() gives up after three.",
        type="gotcha",
        tags=["mail"],
        when=["mail bounces"],
        scope=["mail/"],
        sources=["mail/send.py", "https://example.com/mail"],
        pin=True,
        fields={"retrieval_priority": "high"},
        guard="sendmail",
        guard_file="mail/send.py",
        guard_text="smtplib",
        block=True,
    ).id


@pytest.mark.slow
@pytest.mark.parametrize(
    "correct",
    [
        lambda m, text, old: m.remember(text, supersedes=[old], tags=[], pin=False),
        lambda m, text, old: m.remember(text, fields={"supersedes": old}),
        lambda m, text, old: m.remember(f"---\nsupersedes: {old}\n---\n{text}"),
        lambda m, text, old: m.edit(m.remember(text).id, set={"supersedes": old}),
        lambda m, text, old: m.remember(text) and m.remember(text, supersedes=[old]),
    ],
    ids=["argument", "field", "front matter", "edit", "known text"],
)
def test_a_successor_keeps_the_reach_and_is_stamped_anew(repo, memory, old, correct):
    repo.replace("mail/send.py", "3", "5")
    new = correct(memory, "retries() gives up after five.", old).id
    shown = memory.show(new)
    assert shown.fields.items() >= REACH.items() and shown.labels == ["pinned"]
    assert shown.fields["sources"][1] == {"resource": "https://example.com/mail"}
    repo.replace("mail/send.py", "25", "587")
    assert "stale" not in memory.show(new).labels
    repo.replace("mail/send.py", "return 5\n", "return 7\n")
    assert "stale" in memory.show(new).labels


def test_what_is_given_replaces_what_would_be_inherited(memory, old):
    given = {"type": "fact", "tags": ["smtp"], "scope": ["*.py"], "fields": {"pinned": False}}
    fields = memory.show(memory.remember("Five.", supersedes=[old], **given).id).fields
    assert [fields[key] for key in REACH] == [False, "fact", ["smtp"], ["*.py"]]


@pytest.mark.slow
@pytest.mark.parametrize("field", INHERITED)
def test_each_field_can_be_declined(repo, memory, old, field):
    new = repo.run("remember", "Five.", "--supersedes", old, "--without", field, "--json").data
    fields = memory.show(new["id"]).fields
    assert [key for key in INHERITED if fields.get(key, "fact") == "fact"] == [field]


def test_declining_an_unknown_field_is_refused(memory, old):
    with pytest.raises(UsageError, match="'scopes' is not a field"):
        memory.remember("Five.", supersedes=[old], without=["scopes"])


def test_the_successor_of_several_has_the_reach_of_all(repo, memory, old):
    other = "---\ntype: fact\ntags: ops, mail\nscope: cron/\n---\nCron sends it.\n"
    repo.write("docs/operator/facts/jobs/cron.md", other)
    fields = memory.show(memory.remember("Both.", supersedes=["jobs/cron", old]).id).fields
    assert [fields[key] for key in REACH] == [True, "gotcha", ["ops", "mail"], ["cron/", "mail/"]]


def test_a_source_follows_its_file_and_a_lost_one_is_left_out(repo, memory, old):
    repo.git("mv", "mail/send.py", "mail/post.py")
    moved = memory.remember("retries() stops at three.", supersedes=[old])
    assert moved.watching == ["mail/post.py: retries; the value 3"]
    repo.git("rm", "-f", "mail/post.py")
    last = memory.remember("Nothing is sent twice.", supersedes=[moved.id])
    assert "mail/post.py is gone, so it is no longer watched." in last.notices
    assert memory.show(last.id).labels == ["pinned"]


def test_a_reworded_rule_inherits_what_was_added_to_its_fact(repo, memory, old):
    text = "Always send the weekly report to the whole team on Monday."
    repo.write("CLAUDE.md", f"- {text}\n")
    memory.import_(repo.root / "CLAUDE.md", format="rules")
    memory.remember(text, type="convention", sources=["mail/send.py"], pin=True)
    repo.replace("CLAUDE.md", "Monday", "Friday")
    (new,) = memory.import_(repo.root / "CLAUDE.md", format="rules").added
    fields = memory.show(new.id).fields
    assert (fields["pinned"], fields["type"]) == (True, "convention")
    assert [source["path"] for source in fields["sources"]] == ["mail/send.py"]


def test_a_known_fact_joins_the_cues_and_guards_of_one_that_it_replaces(memory, old):
    text = "Mail goes through the relay."
    new = memory.remember(text, when=["relay is down"], guard="postfix stop").id
    memory.remember(text, supersedes=[old])
    fields = memory.show(new).fields
    assert fields["when"] == ["relay is down", "mail bounces"]
    assert fields["guard"] == ["postfix stop", "sendmail"]


def test_an_edit_that_supersedes_drops_no_guard(repo, memory, old):
    new = memory.remember("Mail goes through the relay.", guard="postfix stop").id
    repo.run("edit", new, "--set", f"supersedes={old}")
    assert memory.show(new).fields["guard"] == ["postfix stop", "sendmail"]


def test_a_guard_that_is_given_replaces_the_inherited_one(memory, old):
    new = memory.remember("Use the relay.", supersedes=[old], guard="postfix stop").id
    assert memory.show(new).fields["guard"] == ["postfix stop"]
