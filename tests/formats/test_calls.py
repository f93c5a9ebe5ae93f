import json

import pytest

from passdown.formats.calls import Pattern, calls

RUN = {
    "git push --force": [
        "git -C dir push origin --force",
        "git push 2>/dev/null --force",
        "make && (cd web; /usr/bin/git push '--force') | tee log",
        "for r in a b; do sudo -u ci env A=1 timeout -s KILL 5 git push $r --force; done",
        'bash -euo pipefail -c "git fetch && git push --force"',
        "echo $(git push --force)",
        "eval git push --force",
        "git push \\\r\n --force",
    ],
    "git clean -fdx": ["git clean -xdf", "git clean -f -d -x -q"],
    "grep -P": ["ls | grep -oP x", "find . -exec grep -P x {} \\; -print"],
    "make test": ["make -C lib test", "make -j4 test", "make -k test", "make -j 4 test"],
    "make ship": ["make STAGE=live ship"],
    "cargo publish": ["cargo +nightly publish"],
    "find -delete": ["find . -name '*.o' -delete"],
    "helm upgrade --namespace=prod": ["helm upgrade web --namespace prod"],
    "helm upgrade --namespace prod": ["helm upgrade web --namespace=prod"],
    "rm -r build": ["rm -fr ./build/", "ls | xargs -n 1 rm -r build"],
    "bash tools/ship.sh": ["./tools/ship.sh", "cd tools && sh ship.sh", ". /repo/tools/ship.sh"],
    "manage.py flush": ["python3 -u manage.py flush"],
    "sudo pip install": ["sudo -H pip install x"],
}
NOT_RUN = {
    "git push --force": [
        "git push --force-with-lease",
        "git --no-pager log push --force",
        "echo git push --force # git push --force",
        "cat <<'EOF'\ngit push --force\nEOF",
        "git push; rm --force x",
    ],
    "git commit -n": ["git commit -m -n", "git commit -m 'use -n'", "git commit --no-edit"],
    "npm test": ["npm run test", "npm --silent run test", "npm --prefix test ci", "pnpm test"],
    "find -delete": ["find . -depth -ls -name delete"],
    "go test -race": ["go test -run X -a -c -exec y"],
    "helm upgrade --namespace=prod": ["helm upgrade prod --namespace test"],
    "rm -r build": ["rm -r build/tmp", "rm build"],
    "tools/ship.sh": ["cat tools/ship.sh", "bash -n tools/ship.sh", "my-tools/ship.sh"],
    "pytest": ["uv run pytest", "command -v pytest", "python -m pytest", "which pytest"],
}


def cases(table):
    return [(pattern, command) for pattern, commands in table.items() for command in commands]


@pytest.mark.parametrize(("pattern", "command"), cases(RUN))
def test_a_call_is_found_however_it_is_spelled(pattern, command):
    assert Pattern.read(pattern).is_run_by(command)


@pytest.mark.parametrize(("pattern", "command"), cases(NOT_RUN))
def test_what_only_looks_like_the_call_is_not_it(pattern, command):
    assert not Pattern.read(pattern).is_run_by(command)


@pytest.mark.parametrize("text", ["", "--force", "a | b", "a && b", "a\nb", "a > b", "echo 'open"])
def test_a_pattern_is_one_simple_command(text):
    with pytest.raises(ValueError, match=r"command|program|quotation"):
        Pattern.read(text)


def test_wrappers_without_end_are_left():
    assert len(calls("sudo " * 5000 + "ls")) < 20
    assert calls("(" * 5000 + "ls" + ")" * 5000 + "; pwd")[-1].name == "pwd"


def test_the_labelled_calls_are_judged_rightly(samples):
    rows = map(json.loads, (samples / "calls/guards.jsonl").read_text("utf-8").splitlines())
    assert [
        r for r in rows if Pattern.read(r["pattern"]).is_run_by(r["command"]) != r["deny"]
    ] == []
