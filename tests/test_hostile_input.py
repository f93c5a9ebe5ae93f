"""Oversized input, and a cloned repository whose own files try to take control."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import BRIEF, Repo, need

MIB = 2**20
FACT, LEDGER = "docs/operator/facts/f.md", "docs/operator/operator-memory.json"
BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
PAST_A_LIMIT = {
    "large markdown": (FACT, 3000 * MIB, "8 MiB"),
    "large JSON": (LEDGER, 3000 * MIB, "64 MiB"),
    "deep YAML": (FACT, "---\na: " + "[" * 2_000_000 + "\n---\n", "64"),
    "deep JSON": (LEDGER, "[" * 2_000_000, "64"),
    "YAML aliases": (FACT, f"---\n{BOMB}---\n", "8 MiB"),
    "deep TOML": ("passdown.toml", "a = " + "[" * 100_000, "TOML"),
}


def capped(repo, *arguments, stdin=None):
    """The command with 400 MiB of address space and 20 s of processor time, after which it dies."""
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (400 * MIB, 400 * MIB))

    done = subprocess.run(
        ["passdown", *arguments],
        cwd=repo.root,
        stdin=stdin,
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_cap(repo, case):
    path, content, limit = PAST_A_LIMIT[case]
    repo.write(path, content if isinstance(content, str) else "")
    if isinstance(content, int):
        os.truncate(repo.root / path, content)
    typed = {FACT: ("remember", "--file", path), LEDGER: ("measure", "apply", path)}
    for command in (("check",), typed.get(path, ("prime",))):
        code, said = capped(repo, *command)
        assert code == 6 and limit in said and "Traceback" not in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ("note --file -", (6, "8 MiB")),
        ("measure apply -", (6, "64 MiB")),
        ("prime --hook claude", (0, "Half done.")),
        ("measure run m --subject s -- yes", (6, "64 MiB")),
    ],
)
def test_a_stream_that_never_ends_is_cut_off(repo, memory, command, wanted):
    need("yes")
    memory.handoff(state="Half done.")
    with open("/dev/zero", "rb") as endless:
        code, said = capped(repo, *command.split(), stdin=endless)
    assert code == wanted[0] and wanted[1] in said


@pytest.mark.slow
def test_an_mcp_request_past_the_limit_ends_the_server_with_its_reason(repo):
    reply = repo.spawn("mcp", stdin=b"x" * (65 * MIB))
    assert reply.code == 6 and "64 MiB" in reply.err and "Traceback" not in reply.err


def test_an_oversized_file_is_not_taken_for_a_deleted_one(repo, memory):
    memory.handoff(commit=True)
    os.truncate(repo.root / BRIEF, 9 * MIB)
    assert repo.problems(since="HEAD") == [("error", "too-large")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "unit", [" ", "\n", "# a\n", "- ", "> ", "[", "sk-", "a://b:", "token=", "<"]
)
def test_repetitive_text_within_the_limits_is_handled_under_a_cap(repo, unit):
    repo.write("input.md", "x" + unit * (300_000 // len(unit)) + "x")
    for command in ("note", "remember"):
        assert capped(repo, command, "--file", "input.md")[0] == 0
    for command in (("prime",), ("search", "x a"), ("handoff", "--file", "input.md")):
        assert capped(repo, *command)[0] in (0, 6)


# Runs commands with a hook that notes each program started, socket opened and file touched.
WATCHED = """
import contextlib, io, json, os, sys
from passdown.cli import running
seen = set()
def note(event, arguments):
    if event == "subprocess.Popen":
        seen.add("program " + arguments[1][0])
    elif event.startswith(("socket.", "os.system", "os.exec")) and event != "socket.__new__":
        seen.add("event " + event)
    elif event in ("open", "os.scandir", "os.listdir", "os.rename", "sqlite3.connect"):
        if isinstance(arguments[0], str):
            seen.add("file " + os.path.realpath(arguments[0]))
sys.addaudithook(note)
said = io.StringIO()
for command in json.loads(sys.argv[1]):
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        running.run(command.split())
print(json.dumps([sorted(seen), said.getvalue()]))
"""
COMMANDS = (
    "prime|prime --full|check|check --since HEAD|search outside|list|show f|review|index|init"
)
COMMANDS += (
    "|note x|remember y|verify f|handoff|report 1 --file README.md|resolve|undo|export --out out"
)
COMMANDS += (
    "|measure due|measure show|measure record m --subject s --source gsc --value 1|learn scores"
)
COMMANDS += "|learn propose --subject s --helped f"


def hostile_files(outside):
    source = {"resource": "x", "path": f"{outside}/secret.md", "sha256": "0"}
    table = '[learn.tables.t]\nfile = "{}"\n'.format
    settings = [f'{key} = "{outside}"\n' for key in ("operator_docs_root", "reports_folder")]
    settings += [
        f'{key} = "../outside"\n' for key in ("facts.folder", "learn.folder", "learn.logs")
    ]
    settings += [f'search.folders = ["{outside}"]\n', 'search.folders = ["link", "."]\n']
    settings += [
        f'{key} = "link/secret.json"\n'
        for key in ("measure.path", "facts.schemas.t", "learn.rules", "learn.manifest")
    ]
    settings += [
        table("link/secret.json"),
        table(".git/config"),
        '[facts.schemas.t]\n"$ref" = "http://127.0.0.1:9/s"\n',
    ]
    settings += [
        'semantic = true\n[search]\nmodel = "a/b"\n[corpus]\nremote = "ext::touch pwned"\n'
    ]
    yield from ({"passdown.toml": text} for text in settings)
    yield {"workflow.json": json.dumps({"operator_docs_root": "link"})}
    yield {
        FACT: "---\ntype: t\nx: !!python/object/apply:os.system [touch pwned]\n"
        f"sources: [{json.dumps(source)}]\n---\nx"
    }
    yield {BRIEF: '---\nscope_links: ["link/rfcs/secret.md", "../outside/rfcs/secret.md"]\n---\nx'}
    yield {
        "docs/HEAD": "ref: refs/heads/x",
        "docs/objects/x": "",
        "docs/refs/x": "",
        "docs/config": "[core]\nfsmonitor = touch pwned\nworktree = .",
    }


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(list(hostile_files("")))))
def test_a_clone_cannot_run_reach_read_or_write_anything(repo, tmp_path, number):
    outside = Repo(tmp_path / "outside")
    for name in ("secret.md", "secret.json", "rfcs/secret.md"):
        outside.write(name, '{"hidden words": 1}')
    before = outside.files()
    repo.write("README.md", "x")
    repo.write(FACT, "---\ntype: t\n---\nx")
    (repo.root / "link").symlink_to(outside.root)
    for path, text in list(hostile_files(outside.root))[number].items():
        repo.write(path, text)
    repo.commit()
    command = [sys.executable, "-c", WATCHED, json.dumps(COMMANDS.split("|"))]
    done = subprocess.run(command, cwd=repo.root / "docs", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seen, said = json.loads(done.stdout)
    assert (
        f"file {repo.root / 'passdown.toml'}" in seen
        or f"file {repo.root / FACT}" in seen
        or "workflow" in str(seen)
    )
    assert {event for event in seen if not event.startswith("file ")} <= {"program git"}
    assert not [event for event in seen if str(outside.root) in event]
    assert (
        "hidden words" not in said
        and outside.files() == before
        and not list(tmp_path.rglob("pwned"))
    )
