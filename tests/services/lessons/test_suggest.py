"""`suggest`, on each client's transcripts, on reverts and on files that were not imported."""

import json
import shlex
from pathlib import Path

import pytest

WRONG, SAID, RIGHT = "pnpm run serve", "ERR: Missing script: 'serve'", "pnpm run dev"
CALLS = [(WRONG, 1, SAID), (RIGHT, 0, "ready")]
AT = {"timestamp": "2025-01-02T03:04:05Z"}


def claude(run, folder, calls):
    for n, (command, code, said) in enumerate(calls):
        common, id = {"sessionId": run, "cwd": folder, **AT}, f"{run}-{n}"
        use = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}
        said = f"Exit code {code}\n{said}" if code else said
        result = {"type": "tool_result", "tool_use_id": id, "content": said, "is_error": code > 0}
        yield {"type": "assistant", "message": {"content": [use]}, **common}
        yield {"type": "user", "message": {"content": [result]}, **common}


def codex(run, folder, calls):
    yield {"type": "session_meta", "payload": {"id": run, "cwd": folder}, **AT}
    for n, (command, code, said) in enumerate(calls):
        item = {"type": "CommandExecution", "id": f"{run}-{n}", "command": ["sh", "-lc", command]}
        item |= {"exit_code": code, "aggregated_output": said}
        yield {"type": "event_msg", "payload": {"type": "item_completed", "item": item}, **AT}


def polling_codex(run, folder, calls):
    yield {"type": "session_meta", "payload": {"id": run, "cwd": folder}, **AT}
    for n, (command, code, said) in enumerate(calls):
        ended = f"Process exited with code {code}\nOutput:\n{said}"
        for id, name, given, output in (
            (f"{run}-{n}", "exec_command", {"cmd": command}, "Process running with session ID 7"),
            (f"poll-{n}", "write_stdin", {"session_id": 7}, ended),
        ):
            call = {"type": "function_call", "name": name, "arguments": json.dumps(given)}
            for payload in (call, {"type": "function_call_output", "output": output}):
                yield {"type": "response_item", "payload": {"call_id": id, **payload}, **AT}


def gemini(run, folder, calls):
    yield {"sessionId": run}
    for n, (command, code, said) in enumerate(calls):
        output = f"Output: {said}" + f"\nExit Code: {code}" * code + "\nProcess Group PGID: 9"
        call = {"id": f"{run}-{n}", "name": "run_shell_command", "args": {"command": command}}
        call["result"] = [{"functionResponse": {"response": {"output": output}}}]
        yield from [{"type": "gemini", "toolCalls": [{**call, "status": "success"}], **AT}] * 2


def copilot(run, folder, calls):
    yield {"type": "session.start", "data": {"sessionId": run, "context": {"cwd": folder}}}
    for n, (command, code, said) in enumerate(calls):
        id, content = f"{run}-{n}", f"{said}\n<shellId: 1 completed with exit code {code}>"
        start = {"toolCallId": id, "toolName": "bash", "arguments": {"command": command}}
        end = {"toolCallId": id, "result": {"content": content}}
        yield {"type": "tool.execution_start", "data": start, **AT}
        yield {"type": "tool.execution_complete", "data": end, **AT}


PLACES = {
    claude: ".claude/projects/{project}/{run}.jsonl",
    codex: ".codex/sessions/2025/01/02/rollout-{run}.jsonl",
    polling_codex: ".codex/sessions/2025/01/02/rollout-{run}.jsonl",
    gemini: ".gemini/tmp/{project}/chats/session-{run}.jsonl",
    copilot: ".copilot/session-state/{run}/events.jsonl",
}


def record(folder, runs="ab", calls=CALLS, client=claude):
    for run in runs:
        file = Path.home() / PLACES[client].format(run=run, project=Path(folder).name)
        file.parent.mkdir(parents=True, exist_ok=True)
        lines = [json.dumps(each) for each in client(run, str(folder), calls)]
        file.write_text("\n".join(["[1]", '{"type": "user", "message": 3}', *lines, '{"torn']))
        if client is gemini:
            (file.parents[1] / ".project_root").write_text(str(folder))


def found(repo, *more):
    return repo.run("suggest", "--transcripts", *more, "--json").data["suggestions"]


def accept(repo, suggestion):
    assert repo.run(*shlex.split(suggestion["fix"])[1:]).code == 0


@pytest.mark.parametrize("client", PLACES)
def test_it_reads_this_projects_transcripts_and_only_when_asked(repo, client):
    record(repo.root, client=client)
    record(f"{repo.root}-other", "cd", client=client)
    assert repo.memory.suggest().suggestions == []
    [lesson] = found(repo)
    assert (lesson["runs"], lesson["failures"], lesson["calls"]) == (2, 2, ["a-0", "b-0"])
    assert WRONG in lesson["text"] and RIGHT in lesson["text"]
    assert repo.git("status", "--porcelain").strip() == ""


def test_a_path_may_hold_another_machines_transcripts(repo):
    record("/elsewhere/shop")
    assert found(repo) == [] and len(found(repo, str(Path.home()))) == 1
    assert "there is no" in repo.run("suggest", "--transcripts", "nowhere").err


def test_a_path_that_mixes_this_machines_other_projects_gives_none(repo, tmp_path_factory):
    for runs in ("ab", "cd"):
        (other := tmp_path_factory.mktemp("other")).joinpath(".git").mkdir()
        record(other, runs)
    assert found(repo, str(Path.home())) == []
    assert found(repo, str(Path.home() / ".claude/projects" / other.name))[0]["runs"] == 2


def test_a_reason_keeps_its_apostrophes(repo):
    record(repo.root, calls=[("zig --loud", 2, "error: unknown flag '--loud', which isn't ours")])
    assert """flag "--loud", which isn't ours""" in found(repo)[0]["text"]


def test_the_fix_keeps_a_guarded_fact_which_ends_the_suggestion(repo):
    record(repo.root)
    [lesson] = found(repo)
    accept(repo, lesson)
    [fact] = repo.memory.recall(SAID)
    fields = repo.memory.show(fact.id).fields
    assert (fields["guard"], fields["lesson"]) == ([WRONG], lesson["key"]) and found(repo) == []
    repo.memory.forget(fact.id, reason="Wrong.")
    assert found(repo) == [lesson]


@pytest.mark.parametrize(
    ("text", "is_covered"),
    [
        (f"Never run `{WRONG}`.", True),
        (f"`{WRONG}` does not exist any more.", True),
        ("Start the site with `pnpm dev`.", True),
        ("pnpm is the package manager.", False),
    ],
)
def test_a_live_fact_may_cover_it(repo, text, is_covered):
    record(repo.root)
    repo.memory.remember(text)
    assert len(found(repo)) == (not is_covered)


def test_it_blames_the_line_that_prescribes_the_command(repo):
    record(repo.root)
    repo.memory.remember(f"Preview with `{WRONG}`, not with a build.")
    assert found(repo)[0]["blame"].startswith("docs/operator/facts/")
    repo.write("web/CLAUDE.md", f"# Web\nAvoid `{WRONG}` in CI.\n\n    {WRONG} --port 80\n")
    assert "web/CLAUDE.md:4" in found(repo)[0]["text"]


def test_it_blames_a_prefix_that_a_rule_prescribes(repo):
    calls = [("via zig build", 2, "error: unrecognized subcommand 'zig'"), ("zig build", 0, "")]
    record(repo.root, calls=calls)
    repo.write("AGENTS.md", "Go via review.\nPut `via` before every command.\n")
    assert found(repo)[0]["blame"] == "AGENTS.md:2: Put `via` before every command."


def test_the_costliest_comes_first_and_a_dismissal_is_a_tracked_file(repo):
    record(repo.root)
    record(repo.root, "cde", [("ls --tall", 2, "ls: unrecognized option '--tall'")])
    first = repo.memory.suggest(transcripts=True, limit=1)
    assert (first.suggestions[0].runs, first.total, first.next_offset) == (3, 2, 1)
    key = first.suggestions[0].key
    assert repo.run("suggest", "--dismiss", key[:-1] + "01"[key[-1] == "0"]).code != 0
    assert repo.run("suggest", "--dismiss", key).code == 0
    assert (repo.root / f"docs/operator/dismissed/{key}.md").exists()
    assert [each["runs"] for each in found(repo)] == [2]


def test_a_revert_counts_with_a_reason_and_while_its_files_exist(repo):
    for name, reason in (("a", "It's what lost the carts."), ("b", ""), ("c", "Too slow on CI.")):
        for text in ("old", "new"):
            repo.write(f"{name}.py", text)
            repo.git("add", ".")
            repo.git("commit", "-m", f"Make {name} {text}")
        repo.git("revert", "--no-edit", "HEAD")
        message = repo.git("log", "-1", "--format=%B")
        repo.git("commit", "--amend", "-m", f"{message}\n\n{reason}\n\nSigned-off-by: A B <a@b.c>")
    repo.git("rm", "c.py")
    [revert] = found(repo)
    assert "Make a new" in revert["text"] and revert["text"].endswith("lost the carts.")
    assert "Found 1 lesson" in repo.run("init").err
    accept(repo, revert)
    assert found(repo) == [] and len(repo.memory.recall(files=["a.py"])) == 1


@pytest.mark.parametrize(
    "subject",
    [
        "revert(pi): roll back the new cache",
        "revert(pi)!: the new cache",
        "revert: undo the new cache",
        'revert(pi): "the new cache"',
    ],
)
def test_a_conventional_revert_names_only_what_was_reverted(repo, subject):
    repo.write("cache.py", "")
    repo.git("add", ".")
    repo.git("commit", "-m", f"{subject}\n\nIt lost the carts.")
    assert found(repo)[0]["text"].startswith('"the new cache" was reverted in ')


def test_rule_files_and_journals_are_suggested_until_they_are_imported(repo):
    repo.write(".cursorrules", "- Keep prices in cents.\n")
    repo.write(
        "notes/LESSONS.md", "## 2025-01-02 Pool\nClose it.\n\n## 2025-01-03 Clock\nStop it.\n"
    )
    assert "Found rules in .cursorrules" in repo.run("init").err
    rules, journal = found(repo)
    assert "notes/LESSONS.md" in journal["text"]
    accept(repo, rules)
    assert found(repo) == [journal]
    accept(repo, journal)
    assert found(repo) == []


@pytest.mark.parametrize("text", ["print(1)\n", "", '{"name": "site"}\n[1]\n'])
def test_a_file_that_is_no_transcript_is_refused_or_not_counted(repo, text):
    repo.write("logs/other.jsonl", text)
    folder = Path(repo.root, "logs")
    assert "is no transcript" in repo.run("suggest", "--transcripts", f"{folder}/other.jsonl").err
    _, *headless = codex("a", "", CALLS)
    repo.write("logs/cut.jsonl", "\n".join(map(json.dumps, headless)))
    assert repo.memory.suggest(transcripts=folder).notices == ["Read 1 transcript."]
