import os

from tests.compatibility import interface


def test_all_that_was_promised_is_still_there(repo):
    promised, offered = set(interface.FILE.read_text("utf-8").splitlines()), interface.current(repo)
    assert sorted(promised - offered) == []
    if os.environ.get("PASSDOWN_TEST_PIN"):
        interface.FILE.write_text("".join(f"{line}\n" for line in sorted(offered)), "utf-8")
    else:
        assert sorted(offered - promised) == [], "python -m tests.compatibility.interface"
