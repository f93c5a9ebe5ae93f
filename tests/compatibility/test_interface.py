import os

import pytest
import yaml

from tests.compatibility import interface, promises, script


def test_all_that_was_promised_still_holds():
    seen = script.run("script")
    releases = sorted(interface.FILE.parent.glob("release-*.yaml"))
    assert releases
    broken = [
        breach
        for file in releases
        for breach in promises.breaches(yaml.safe_load(file.read_bytes()), seen["parts"], file.stem)
    ]
    promised, offered = set(interface.FILE.read_text("utf-8").splitlines()), set(seen["interface"])
    broken += [f"{line}: gone" for line in sorted(promised - offered)]
    assert not broken, "\n".join(broken)
    if os.environ.get("PASSDOWN_TEST_PIN"):
        interface.FILE.write_text("".join(f"{line}\n" for line in sorted(offered)), "utf-8")
    else:
        assert sorted(offered - promised) == [], "python -m tests.compatibility.interface"


REPLY = {"id": "use-uv-3fa2c1", "score": 1.5, "total": 1, "hint": "Try it.", "tags": ["py"]}


@pytest.mark.parametrize(
    "change", [{"id": "use-uv-77ab01"}, {"score": 0.2}, {"hint": "Other words."}, {"new": 1}]
)
def test_a_reply_may_gain_keys_and_change_its_wording_and_ranking(change):
    assert list(promises.breaches(promises.promise(REPLY), REPLY | change)) == []


@pytest.mark.parametrize(
    "change",
    [
        {"id": "3fa2c1"},
        {"score": "1.5"},
        {"total": True},
        {"hint": None},
        {"tags": []},
        {"tags": ["py", "js"]},
    ],
)
def test_a_reply_may_not_drop_retype_or_change_a_value(change):
    assert len(list(promises.breaches(promises.promise(REPLY), REPLY | change))) == 1
