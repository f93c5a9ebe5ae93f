"""`interface.yaml` has the last release's names. Take one out only for a break in CHANGELOG.md."""

from pathlib import Path

import pytest
import yaml

from tests.compatibility.user import saved_by


@pytest.mark.slow
def test_every_promised_name_is_still_offered():
    promised = yaml.safe_load(Path(__file__).with_name("interface.yaml").read_bytes())
    offered = saved_by("interface")
    assert sorted(promised.keys() - offered.keys()) == []
    gone = {key: {*names.split()} - {*offered[key].split()} for key, names in promised.items()}
    assert {subject: names for subject, names in gone.items() if names} == {}
