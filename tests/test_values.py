import pickle
import re
import typing

import pytest

from passdown import values


class Quick(values.NamedTuple):
    name: str
    count: int = 1


class Usual(typing.NamedTuple):
    name: str
    count: int = 1


@pytest.mark.parametrize(
    "use",
    [
        lambda made: (made("a"), made("a", 2), made(count=3, name="b")),
        lambda made: (made("a", 2).count, made._fields, made._field_defaults),
        lambda made: (made("a")._replace(count=5), made("a")._asdict(), hash(made("a"))),
        lambda made: pickle.loads(pickle.dumps(made("a", 2))).name,
    ],
)
def test_a_named_tuple_acts_as_the_usual_one(use):
    assert use(Quick) == use(Usual)


@pytest.mark.parametrize(
    ("ordered", "named"), [((), {}), ("abc", {}), ("a", {"name": "b"}), ("a", {"other": 1})]
)
def test_a_named_tuple_refuses_wrong_arguments(ordered, named):
    with pytest.raises(TypeError, match="Quick takes name, count"):
        Quick(*ordered, **named)


def test_a_pattern_is_compiled_only_when_used():
    assert values.pattern("a+", re.IGNORECASE).findall("Aa b a") == ["Aa", "a"]
    assert re.findall(values.pattern("a+"), "aa b a") == ["aa", "a"]
    broken = values.pattern("(")
    with pytest.raises(re.error):
        broken.search("")
