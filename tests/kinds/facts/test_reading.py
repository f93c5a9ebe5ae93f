import pytest

from passdown import UsageError
from passdown.formats.document import Document
from passdown.kinds.facts import reading


@pytest.fixture(autouse=True)
def facts(repo, memory):
    repo.write("src/billing/tax.py", "")
    memory.remember("Never deploy on Fridays.", pin=True)
    memory.remember("Webhooks are retried three times.")
    memory.remember("Rounding is half-even.", sources=["src/billing/tax.py"])
    memory.remember("The logo is teal.")
    memory.handoff(next=["Test the webhook retry."])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({}, "Webhooks"),
        ({"topic": "redraw the logo"}, "logo"),
        ({"files": ["src/billing/tax.py"]}, "Rounding"),
        ({"files": ["src"]}, "Rounding"),
    ],
)
def test_prime_has_pinned_facts_and_then_relevant_ones(repo, memory, request_, expected):
    repo.commit()  # or the source would count among the changed files
    pinned, relevant = memory.prime(**request_).text.split("## Relevant facts\n")
    assert "Fridays" in pinned
    assert len(relevant.splitlines()) == 1 and expected in relevant


def test_facts_keep_a_share_of_a_full_budget(memory):
    memory.handoff(state="A long state. " * 1500, hazards=["Care."])
    primed = memory.prime()
    assert primed.bytes <= 9000 and all(w in primed.text for w in ("Care.", "Fridays", "Webhooks"))


def test_a_retired_fact_is_never_primed(memory):
    pinned = memory.search("Fridays")[0].id
    memory.remember("Deploy on any day.", supersedes=pinned)
    assert "Never deploy" not in memory.prime(topic="deploy Fridays").text


def test_a_field_in_another_spelling_is_named(repo, memory):
    fields = "Supersedes: a\nsupercedes: a\npin: true\nstale-after: 2020-01-01\nowner: ana\n"
    repo.write("docs/operator/facts/f.md", f"---\ntype: fact\n{fields}---\nUse pnpm.\n")
    assert [(p.line, p.severity, p.hint) for p in memory.check().problems] == [
        (3, "warning", "Spell `Supersedes` as `supersedes`."),
        (4, "warning", "Spell `supercedes` as `supersedes`."),
        (5, "warning", "Spell `pin` as `pinned`."),
        (6, "warning", "Spell `stale-after` as `stale_after`."),
    ]
    with pytest.raises(UsageError, match="`Status` has no effect; the field is `status`"):
        memory.edit(memory.remember("x").id, set={"Status": "deprecated"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "meant"),
    [("SCOPE", "scope"), ("scpoe", "scope"), ("soruces", "sources"), ("tag", "tags")],
)
def test_a_misspelt_field_is_reported_in_a_file_and_refused_in_a_write(repo, memory, typed, meant):
    text = f"---\ntype: fact\nscore: 3\n{typed}: [docs]\n---\nPages are in English.\n"
    with pytest.raises(UsageError, match=f"the field is `{meant}`"):
        memory.remember(text)
    repo.write("docs/operator/facts/pages.md", text)
    (problem,) = memory.check().problems
    assert (problem.line, problem.hint) == (4, f"Spell `{typed}` as `{meant}`.")
    assert memory.edit("pages", set={"title": "Language"}).change


@pytest.mark.parametrize(
    "own",
    [
        "pending: {action: call the bank}\nstatus: draft",
        "pending: {action: add}",
        "pending: [{action: edit, of: the lease}]",
    ],
)
def test_a_users_own_field_named_pending_asks_for_nothing(repo, memory, own):
    repo.write(
        "docs/operator/facts/rent.md", f"---\ntype: fact\n{own}\n---\nRent is due monthly.\n"
    )
    assert "pending" not in memory.show("rent").labels
    assert memory.list(pending=True).total == 0
    assert "draft" in own or [hit.id for hit in memory.recall("when is rent due")] == ["rent"]


def test_a_file_outside_the_repository_costs_no_fact(memory):
    text = memory.prime(files=["../x.py", "src/billing/tax.py"]).text
    assert "Warning: ../x.py lies outside" in text and "Fridays" in text and "Rounding" in text


@pytest.mark.parametrize("word", ["pending", "stale"])
def test_a_field_named_like_a_label_is_listed_only_as_a_field(memory, word):
    memory.remember("The invoice is open.", fields={word: True})
    assert memory.list(**{word: True}).total == 0
    assert memory.list(where={word: "true"}).total == 1


@pytest.mark.parametrize(
    ("text", "state", "claim"),
    [
        ('Use pnpm >= 9, not "npm".', "910ef666ca3728bc", "0620b58cf89e"),
        ("Größe \U0001d400 -1", "a6602873a3189d44", "24d7a9c01a26"),
        ("* >", "a450dd235ad0f67c", "31db8c407f90"),
        ("", "a450dd235ad0f67c", "e3b0c44298fc"),
    ],
)
def test_the_hashes_that_approvals_and_confirmations_store_never_change(text, state, claim):
    fact = Document.from_text("facts/a.md", f"---\ntype: note\npinned: true\n---\n{text}")
    assert reading.state(fact.path, fact) == state
    assert reading.claim(fact) == f"ca978112ca1b-{claim}"
    assert reading.state(fact.path, None) == "e9fc317ec48d3072"
