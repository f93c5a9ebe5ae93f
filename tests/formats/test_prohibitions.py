import pytest

from passdown.formats.prohibitions import forbidden

WARNINGS = {
    "Never run `a`; use `b`": ["a"],
    "Never run `a`, use `b` or `c`.": ["a"],
    "Never run `a`, `b` is the way.": ["a"],
    "Run `b`. Do NOT run `a`, `c` or `d e`.": ["a", "c", "d e"],
    "Don\u2019t ever re-run\n`make seed`: it wipes `db`.": ["make seed"],
    "**Never** execute the script scripts/wipe.py now.": ["scripts/wipe.py"],
    "Avoid running ./deploy --prod on Fridays.": ["./deploy --prod"],
    "Never run terraform apply from a laptop.": ["terraform apply"],
    "Never git push --force.": ["git push --force"],
    "Do not run make clean, it takes an hour.": ["make clean"],
    "Never use `git reset --hard <commit>` here.": ["git reset --hard"],
    "Use `pnpm install`, not `npm install`.": ["npm install"],
    "Never run `pytest` with `-n`.": ["pytest -n"],
    "`bin/reset` must never be run in production.": ["bin/reset"],
    "ops/push.sh mails every customer, so do not run it.": ["ops/push.sh"],
    "Don't run `yarn add` with --exact.": ["yarn add --exact"],
    "Run `uv add` instead of `pip install`.": ["pip install"],
    "Never run `./ship.sh` without asking.": ["./ship.sh"],
    "Never run `helm upgrade` without `--atomic`.": [],
    "CI runs `make ci` instead of `make test`.": [],
    "Don't forget to run `a`": [],
    "Never commit without running `a`": [],
    "Never skip `npm test`.": [],
    "If you don't run `make gen`, the build fails.": [],
    "The hooks do not run `npm test`.": [],
    "CI never runs `make lint`, and I did not run `make test`.": [],
    "Never edit tools/ship.sh by hand.": [],
    "Never run `config/prod.yaml` or `schema.sql`.": [],
    "Never use `unittest.mock` or `src/old.py`, and don't call `exit()`.": [],
    "Never make changes on main, and never run tests in parallel.": [],
    "Always run `a` first.": [],
}


@pytest.mark.parametrize("warning", WARNINGS)
def test_what_a_warning_forbids(warning):
    assert list(forbidden(warning)) == WARNINGS[warning]


def test_a_script_is_forbidden_however_it_is_started():
    (pattern,) = forbidden("Never run `python manage.py flush`.").values()
    assert pattern.is_run_by("./manage.py flush") and pattern.is_run_by("python3 manage.py flush")
    assert not pattern.is_run_by("python manage.py test")
