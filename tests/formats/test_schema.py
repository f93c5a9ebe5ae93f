import random

import pytest

from passdown.formats.schema import Schema, packaged

VALUES = [
    *(None, True, 0, 1.5, "", " ", "\ufeff", "stable", "high", "fact", "2026-05-17", "soon"),
    *([], ["a"], ["a", 1], [["a"]], {}, {"by": "me"}),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("package", "name"),
    [("facts", "fact"), ("handoff", "progress_note"), ("handoff", "operator_brief")],
)
def test_a_packaged_schema_finds_what_the_validator_alone_finds(package, name):
    quick = packaged(f"passdown.kinds.{package}", name)
    thorough, chance = Schema(quick.definition, name), random.Random(1)
    keys = [*quick.definition["properties"], "unknown"]
    for _ in range(1000):
        fields = {"type": "fact"} | {key: chance.choice(VALUES) for key in chance.sample(keys, 2)}
        assert quick.problems(fields, "f", len) == thorough.problems(fields, "f", len), fields
