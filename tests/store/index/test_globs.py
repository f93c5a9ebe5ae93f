import random
import re

import pathspec
import pytest

from passdown.store.index import globs


@pytest.mark.slow
def test_a_rule_matches_what_its_pattern_does():
    chance, pieces = random.Random(1), ["*", "*", "?", "a", "b", "/", "/**/", "[a*]", "[!b]", r"\*"]
    matches = 0
    for _ in range(1500):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 6))) + chance.choice("ab")
        if pattern.count("*") > 8 or not (
            plain := pathspec.lookup_pattern("gitignore")(pattern).regex
        ):
            continue
        rules = list(globs.translate(pattern))
        for path in ("".join(chance.choices("aabb*/", k=chance.randint(1, 9))) for _ in range(20)):
            matches += (expected := bool(plain.search(path)))
            assert globs.applies(rules, path) == expected, (pattern, path)
    assert matches > 1000


def test_stars_do_not_try_every_way_to_split_a_name():
    ((_, regex),) = globs.translate("*?" * 8 + "z")
    assert not re.search(regex, "a" * 250) and re.search(regex, "a" * 250 + "z")


def test_every_choice_in_braces_has_few_stars():
    with pytest.raises(ValueError, match="too many wildcards"):
        list(globs.translate("src/{a,b," + "*a" * 9 + "}"))
