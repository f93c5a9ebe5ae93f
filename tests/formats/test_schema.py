import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import passdown
from passdown.formats import schema
from passdown.formats.schema import Schema

SCHEMAS = sorted(Path(passdown.__file__).parent.glob("kinds/*/schemas/*.json"))
TEXTS = st.sampled_from(["", " ", "\x1c", "a", "2026-05-17", "2026-02-30", "2026-05-17T09:30:00Z"])
SCALARS = st.none() | st.booleans() | st.integers() | TEXTS
ANYTHING = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(TEXTS, SCALARS, max_size=1)


def likely(rule):
    """Values that mostly fit a rule, so that both verdicts come up."""
    types = rule.get("type", ["string"])
    fitting = {"string": st.just("2026-05-17"), "array": st.just([]), "object": st.just({})}
    own = [fitting.get(name, SCALARS) for name in ([types] if isinstance(types, str) else types)]
    return st.sampled_from(rule["enum"]) if "enum" in rule else st.one_of(own)


@pytest.mark.parametrize("file", SCHEMAS, ids=lambda file: file.stem)
@given(data=st.data())
def test_what_plainly_fits_is_valid_for_the_validator(file, data):
    definition = json.loads(file.read_text("utf-8"))
    rules = definition["properties"]
    value = {key: data.draw(likely(rules[key])) for key in definition.get("required", ())}
    value |= data.draw(st.dictionaries(st.sampled_from(list(rules)), ANYTHING, max_size=2))
    quick = schema.packaged(f"passdown.kinds.{file.parents[1].name}", file.stem)
    found = (each.problems(value, "a", lambda _: 1) for each in (quick, Schema(definition, "a")))
    assert next(found) == next(found)


def test_a_plain_write_does_not_load_the_validator(repo):
    program = (
        "import sys, passdown; memory = passdown.Memory.open(); memory.note('Done.');"
        "memory.remember('A fact.', tags=['a'], pin=True); print('jsonschema_rs' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=repo.root).split() == [
        b"False"
    ]
