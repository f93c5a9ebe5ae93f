"""A made-up project with six weeks of memory, which ends on the repository's pinned day."""

PASS = "compliance_pass: true"
HAZARDS = [
    "Never run migrations against the shared staging database.",
    "The payment sandbox allows 60 calls a minute.",
]


def stock(repo):
    repo.wait(days=-40)
    repo.write("package.json", '{"packageManager": "pnpm@9"}\n')
    repo.write("src/tax.py", "RATE = 0.2\n")
    repo.commit("Start")
    _first_month(repo)
    _learn(repo)
    _last_week(repo)
    return repo


def _fact(memory, title):
    return next(r.id for r in memory.list(kind="fact").records if r.title.startswith(title))


def _first_month(repo):
    memory = repo.open(author="builder", run="setup-1")
    memory.plan.open("Basket", outcome="A basket survives a reload and a sign-in.")
    memory.plan.open("Card payments", outcome="Customers can pay by card, with 3-D Secure.")
    memory.plan.start("card-payments")
    npm = memory.remember("Install with npm.", type="convention", tags=["tooling"])
    memory.remember(
        "The lock file is `pnpm-lock.yaml`, and CI fails on any other.",
        title="Install with pnpm",
        type="convention",
        tags=["tooling"],
        sources=["package.json"],
        supersedes=npm.id,
        pin=True,
    )
    cents = memory.remember(
        "Floats lost a cent on large orders, so amounts are integers everywhere.\n\n"
        "| Currency | Minor units |\n|---|--:|\n| EUR | 2 |\n| JPY | 0 |\n\n"
        "See [the plan](../plans/card-payments.md).",
        title="Money is stored in minor units",
        type="decision",
        tags=["payments", "database"],
        sources=["https://example.com/iso-4217"],
    )
    memory.verify(cents.id, by="human:owner")
    memory.remember("VAT is a flat 20% for every region.", tags=["tax"], sources=["src/tax.py"])
    memory.remember(
        "Webhooks can arrive twice, and out of order.", type="lesson", tags=["payments"]
    )
    memory.handoff(state="The catalogue is live.", next=["Build the basket."], slug="catalogue")
    readings = [412, 405, 431, None, 420, 418, 262, 248, 251]
    for week, value in enumerate(readings):
        memory = repo.open(author="tester", run=f"nightly-{week + 1}")
        measure, gap = memory.measure, value is None
        measure.record("p95_ms", subject="search", value=value, unavailable=gap, source="analytics")
        measure.record("coverage", subject="src", value=71.5 + week * 1.5, source="agent_recorded")
        repo.wait(days=2)
        if week == 5:
            action = measure.action(mode="automatic", outcome="shipped", summary="Cache the index")
            measure.window.open("p95_ms", subject="search", ends="5d", action=action.id)
            memory.plan.close("basket", summary="Shipped behind no flag.")
            memory.handoff(state="The basket works.", next=["Take cards."], hazards=HAZARDS[:1])
        repo.wait(days=2)


def _learn(repo):
    repo.wait(days=-12)
    memory = repo.open(author="builder", run="review-2")
    money, vat = _fact(memory, "Money"), _fact(memory, "VAT")
    for subject in ("basket totals", "currency switch", "invoices", "refunds"):
        steps = [{"table": "facts", "id": money, "delta": 0.04, "evidence_count": 3}]
        steps += [{"table": "facts", "id": vat, "delta": -0.03}] * (subject != "basket totals")
        run = memory.learn.propose({"subject": subject, "adjustments": steps})
        if subject != "refunds":
            memory.learn.apply(run.id, gate="tests", report=PASS)
            repo.wait(days=4)


def _last_week(repo):
    memory = repo.open(author="builder", run="cards-7")
    memory.measure.window.open("coverage", subject="src", ends="2d")
    memory.plan.open("Order emails", outcome="Every order sends one receipt, exactly once.")
    repo.wait(days=2)
    memory.note("Declined cards now show the bank's reason.")
    repo.wait(days=1, hours=5)
    repo.open(author="tester").note(
        "Reproduced the double charge: a retried webhook races the first."
    )
    repo.wait(hours=18)
    memory.measure.priority(rank="P1", summary="A retried webhook can charge twice")
    memory.note("The sandbox rejects amounts over 999.99.")
    repo.wait(minutes=50)
    memory.note("3-D Secure passes for all six test cards.")
    memory.handoff(
        state="Card payments work end to end in the sandbox, 3-D Secure included. "
        "Refunds are half done: the API is in `src/refunds.py`, with no screen yet.",
        next=[
            "Make the webhook handler idempotent, keyed on the event's id.",
            "Add the refund screen to the order page.",
            "Recheck coverage, now that its window has ended.",
        ],
        blockers=["No production API key yet. The bank's review ends on Friday."],
        hazards=HAZARDS[1:],
        links=["card-payments"],
        slug="cards",
    )
    repo.commit("Take cards")
    repo.write("src/tax.py", "RATES = {'UK': 0.2, 'DE': 0.19}\n")
    repo.commit("Tax by region")
    repo.wait(minutes=10)
