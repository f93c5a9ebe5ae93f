import pytest

from passdown import UsageError

FACTS = {
    "queue": "The export queue drops jobs that are older than an hour.",
    "locale": "format_price needs the shop's locale, or it prints dollars.",
    "socket": "EADDRINUSE in the suite means that a stub server was left behind.",
}
LOG = "\n".join(f"2026-05-17 09:30:{n % 60:02} INFO worker-{n} heartbeat ok" for n in range(3000))


@pytest.fixture
def ids(memory):
    return {name: memory.remember(text).id for name, text in FACTS.items()}


def recalled(memory, text="", files=(), **options):
    return [hit.id for hit in memory.recall(text, files, **options)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("why do jobs vanish from the export queue?", "queue"),
        ("formatPrice shows the wrong currency", "locale"),
        ("Error: listen EADDRINUSE :::4010\n    at Server.listen (node:net:1817:16)", "socket"),
        (f"{LOG}\nError: listen EADDRINUSE :::4010\n{LOG}\nwhat is going on?", "socket"),
        (f"{LOG}\nlook into why the export queue loses jobs", "queue"),
    ],
    ids=["prose", "identifier", "error", "an error inside a log", "a question after a log"],
)
def test_the_fact_that_a_text_calls_for(memory, ids, text, name):
    assert recalled(memory, text) == [ids[name]]


@pytest.mark.parametrize(
    "text",
    ["", "sure, carry on", "that means an hour left", "Center the logo in the footer", "?!", LOG],
    ids=lambda text: text[:20],
)
def test_silence_otherwise(memory, ids, text):
    assert recalled(memory, text) == []


@pytest.mark.slow
def test_the_gate_holds_among_many_facts(repo, memory, ids):
    for n in range(1500):
        text = f"Service {n} keeps its jobs in table t{n} and sends an export every hour."
        repo.write(f"docs/operator/facts/f{n}.md", f"---\ntype: fact\n---\n{text}\n")
    assert recalled(memory, "formatPrice shows the wrong currency") == [ids["locale"]]
    assert recalled(memory, "add an export of the jobs table") == []


def test_only_live_facts_are_recalled(memory, ids):
    memory.note("The export queue drops jobs, I saw it.")
    memory.edit(ids["queue"], set={"status": "draft"})
    memory.forget(ids["socket"], reason="Mended.")
    newer = memory.remember("format_price reads the locale itself.", supersedes=[ids["locale"]])
    assert recalled(memory, "export queue drops jobs") == recalled(memory, "EADDRINUSE") == []
    assert recalled(memory, "format_price needs the locale") == [newer.id]


def test_doubtful_facts_come_last_with_their_label(repo, memory):
    repo.write("tax.cfg", "places = 2")
    stale = memory.remember(
        "Invoice rounding: each invoice line, to 2 places.", sources=["tax.cfg"]
    ).id
    misled = memory.remember("Invoice rounding is done on the invoice total.").id
    sound = memory.remember("Auditors check rounding, so log it beside the invoice.").id
    repo.write("tax.cfg", "b")
    run = {"subject": "tax", "adjustments": [{"table": "facts", "id": misled, "failures": 1}]}
    memory.learn.apply(memory.learn.propose(run).id, report="compliance_pass: true")
    hits = {hit.id: hit.labels for hit in memory.recall("invoice rounding")}
    assert next(iter(hits)) == sound
    assert "likely wrong" in hits[stale] and hits[misled] == ["has misled runs"]


def test_a_fact_that_is_merely_stale_keeps_its_rank(repo, memory):
    repo.write("tax.cfg", "a")
    stale = memory.remember("Invoice rounding: round each invoice line.", sources=["tax.cfg"]).id
    memory.remember("Auditors check rounding, so log it beside the invoice.")
    repo.write("tax.cfg", "b")
    first = next(iter(memory.recall("invoice rounding")))
    assert first.id == stale and "stale" in first.labels


def test_personal_facts_take_part(repo, memory):
    mine = repo.open(personal=True).remember("I indent shell scripts with tabs.", scope=["*.sh"])
    for hits in (memory.recall("indent the shell scripts"), memory.recall(files=["bin/go.sh"])):
        assert [(hit.id, hit.labels) for hit in hits] == [(mine.id, ["personal"])]


def test_the_most_specific_scope_comes_first(repo, memory):
    repo.write("src/pay/tax.py", "")
    wanted = []
    for n, where in enumerate(
        [
            {"sources": ["src/pay/tax.py"]},
            {"scope": ["src/pay/*.py"]},
            {"sources": ["src/pay"]},
            {"scope": ["src/"]},
            {"scope": ["*.{py,pyi}"]},
        ]
    ):
        wanted.append(memory.remember(f"Rule number {n}.", **where).id)
        repo.wait(days=1)
    memory.remember("Elsewhere.", scope=["src/payroll", "/tax.py"])
    memory.remember("Not for tax.", scope=["src/**", "!tax.py"])
    assert recalled(memory, files=["src/pay/tax.py"], limit=9) == wanted
    assert recalled(memory, files=[str(repo.root / "src/pay/new.py")], limit=1) == wanted[1:2]
    assert recalled(memory, "what is in src/pay/tax.py?")[0] == wanted[0]
    assert set(wanted[:3]) <= set(recalled(memory, files=["src/pay"], limit=9))
    repo.write("src/pay/tax.py", "changed")
    assert memory.show(wanted[1]).labels == []


@pytest.mark.slow
def test_a_scope_is_typed_from_any_folder(repo):
    repo.write("web/app/[id]/page.tsx", "")
    for typed in ("app/[id]/page.tsx", "app", "app/**/*.tsx", ".", "app\\[id]"):
        id = repo.spawn("remember", f"About {typed}.", "--scope", typed, "--json", cwd="web").data
        assert id["id"] in recalled(repo.memory, files=["web/app/[id]/page.tsx"], limit=9), typed
        assert id["notices"] == [] or "much like" in id["notices"][0]


def test_a_scope_that_cannot_work_is_said(memory):
    assert memory.remember("A.", scope=["gone/**"]).notices == [
        "The scope gone/** matches no file yet."
    ]
    for pattern in ("../other/**", "*a" * 30, "# note"):
        with pytest.raises(UsageError, match="is no scope"):
            memory.remember("B.", scope=[pattern])


def test_prime_goes_by_the_branch_and_by_the_same_gate(repo, memory, ids):
    for name in ("cart", "mail", "tax"):
        repo.write(f"src/{name}.py", "")
        memory.remember(f"A rule about {name}.", scope=[f"src/{name}.py"])
    memory.handoff(next=["Paint the shed."])
    repo.commit()
    assert memory.prime().facts == []
    repo.git("checkout", "-qb", "work")
    repo.write("src/cart.py", "committed")
    repo.commit()
    repo.write("src/mail.py", "not yet")
    text = memory.prime().text
    assert "about cart" in text and "about mail" in text and "about tax" not in text
    assert memory.prime(topic="the export queue").facts[0] == ids["queue"]


def test_explain(repo, memory, ids):
    memory.forget(ids["socket"], reason="Mended.")
    text = "the export queue is slow for every shop that has many customers abroad"
    reasons = {reason.id: reason for reason in memory.explain_recall(text)}
    assert reasons[ids["queue"]].recalled and "shares export, queue" in reasons[ids["queue"]].why
    assert not reasons[ids["locale"]].recalled and "shares shop" in reasons[ids["locale"]].why
    assert "deprecated" in repo.run("recall", "EADDRINUSE", "--id", ids["socket"]).out
    assert repo.run("recall", "x", "--id", "nothing").code == 8


def test_the_command(repo, ids):
    found = repo.run("recall", "export", "queue", "--json").data["results"]
    assert [hit["id"] for hit in found] == [ids["queue"]]
    assert found[0].keys() == repo.run("search", "queue", "--json").data["results"][0].keys()
    assert repo.run("recall", "thanks")[:2] == (0, "")
    assert repo.run("recall", "--json").data["results"] == []
    assert ids["queue"] in repo.spawn("recall", "--file", "-", stdin=b"export queue").out


def test_prime_recalls_what_the_next_actions_call_for(memory, ids):
    memory.remember("The footer says why the logo is blue.")  # it matches, and does not pass
    memory.handoff(state="Fine.", next=["Find why jobs vanish from the export queue."])
    assert [memory.prime().facts for _ in range(2)] == [[ids["queue"]]] * 2


def test_two_facts_at_most_are_whole_and_the_rest_are_named(repo, memory):
    for verb in ("reads", "sorts", "signs", "zips"):
        memory.remember(f"The ledger exporter {verb} its rows.\n\nAsk Dana first.", scope=["*.py"])
    for hits in (memory.recall("the ledger exporter"), memory.recall(files=["a.py"])):
        assert len(hits) == 4 and hits[0].whole and not any(hit.whole for hit in hits[2:])
    assert repo.run("recall", "--files", "a.py").out.count("Ask Dana") == 2


def test_a_cue_recalls_its_fact_and_outlives_it(repo, memory, ids):
    cues = ["thumbnails come out sideways", "resizing a photo"]
    repo.commit()
    said = repo.run("remember", "Apply EXIF first.", "--when", cues[0], "--when", cues[1], "--json")
    assert recalled(memory, "why are the thumbnails sideways?") == [said.data["id"]]
    newer = memory.remember("Call exif_transpose first.", supersedes=[said.data["id"]]).id
    assert recalled(memory, "why are the thumbnails sideways?") == [newer]
    assert cues[0] in repo.run("show", newer).out and cues[0] in repo.run("review").out
    memory.remember("Call exif_transpose first.", when=[cues[1], "cropping"])
    assert memory.show(newer).fields["when"] == [*cues, "cropping"]
