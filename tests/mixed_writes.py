"""One write of each sort, for tests and for the stress run. Each leaves its mark in the files."""

SETTINGS = '[learn.tables.trust]\nfile = "trust.json"\ncollection = "rows"\nrange = [0, 1000]\n'
TABLE = '{\n  "rows": {"shared": 0.10}\n}\n'


def score(memory, mark):
    adjustment = {"table": "trust", "id": "shared", "delta": 0.01, "evidence_count": 1}
    run = memory.learn.propose({"subject": "mixed", "overview": mark, "adjustments": [adjustment]})
    memory.learn.apply(run.id, report="compliance_pass: true")


def measurement(memory, mark):
    memory.measure.record("ms", subject="shared", source="agent_recorded", value=1, tool=mark)


WRITES = [
    lambda memory, mark: memory.handoff(state=mark, hazards=[f"Mind {mark}"], budget_lines=9999),
    lambda memory, mark: memory.note(mark, slug="shared"),
    lambda memory, mark: memory.note(mark),
    lambda memory, mark: memory.remember(f"Fact {mark}"),
    lambda memory, mark: memory.plan.open(mark, outcome=mark),
    measurement,
    score,
]
