import codecs
import json

import pytest

from passdown.clients import events

PATCH = "*** Begin Patch\r\n*** Update File: a b.py\r\n*** Move to: c.py\r\n+*** Add File: no\r\n"


def asked(client, tool, given, **event):
    return events.question(client, "tool", {"tool_name": tool, "tool_input": given} | event)


@pytest.mark.parametrize("marks", range(4))
def test_byte_order_marks_are_passed_over(marks):
    assert events.parse(codecs.BOM_UTF8 * marks + b'{"cwd": "x"}\r\n') == {"cwd": "x"}


@pytest.mark.parametrize(
    ("client", "tool", "given", "names"),
    [
        ("gemini", "replace", {"file_path": "lib/../c.py"}, ["c.py"]),
        ("codex", "apply_patch", {"command": PATCH}, ["a b.py", "c.py"]),
        (
            "vscode",
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "c.py"}, 1]},
            ["c.py"],
        ),
        ("codex", "Bash", {"command": "cd lib && sed -n 1p 'd e.py'|wc gone.py"}, ["lib/d e.py"]),
        ("claude", "Bash", {"command": "cat 'lib/d e.py'"}, ["lib/d e.py"]),
        (
            "gemini",
            "run_shell_command",
            {"command": "wc <d\\ e.py", "dir_path": "lib"},
            ["lib/d e.py"],
        ),
        ("copilot", "Bash", {"command": "bash -lc 'cd lib; cat \"d e.py\"'"}, ["lib/d e.py"]),
        ("claude", "Bash", {"command": "cd entered && cat lib/'d e.py'"}, ["lib/d e.py"]),
        ("claude", "Bash", {"command": "cat <<E\n'lib/d e.py'\nE\npwd # 'lib/d e.py'"}, []),
        ("claude", "Read", [None], []),
    ],
)
def test_the_files_of_a_tool_call(tmp_path, client, tool, given, names):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/d e.py").touch()
    found = asked(client, tool, given, cwd=str(tmp_path)).files
    assert found == tuple(str(tmp_path / name) for name in names)


@pytest.mark.parametrize(
    ("event", "error"),
    [
        ({"error": "Exit code 3\nNo disk"}, "No disk"),
        ({"error": "Exit code 3\nNo disk", "is_interrupt": True}, ""),
        ({"tool_response": {"llmContent": "No disk\nExit Code: 1"}}, "No disk"),
        ({"tool_response": "No disk\nCommand exited with code 2"}, "No disk"),
        (
            {
                "tool_result": {
                    "text_result_for_llm": "No disk\n<shellId: 4 completed with exit code 1>"
                }
            },
            "No disk",
        ),
        ({"tool_output": '{"exitCode": 1, "output": "No disk"}'}, "No disk"),
        ({"tool_output": '{"exitCode": 0, "output": "Exit code 1"}'}, ""),
        ({"tool_response": "Exit code 1\nCommand exited with code 0"}, ""),
    ],
)
def test_only_a_command_that_failed_has_an_error(event, error):
    assert asked("claude", "Bash", {"command": "make"}, **event).error == error


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("<hook_context>Hazards</hook_context>\n\nFix it", "Fix it"),
        (f"Hazards\n{events.BRIEFING_END}\n\nFix it", "Fix it"),
        ("<ide_opened_file>a.py</ide_opened_file><ide_selection>b</ide_selection>Fix it", "Fix it"),
        ("Fix it\n<system-reminder>\nPlan mode\n</system-reminder>", "Fix it"),
        ("# Context from my IDE setup:\n- a.py\n## My request for Codex:\nFix it", "Fix it"),
        ("<command-name>/do</command-name>\n<command-args>Fix it</command-args>", "Fix it"),
        ("<task-notification>a</task-notification>\nRead the output file to see it: a", ""),
        ("<system_notification>Shell 3 has ended</system_notification>", ""),
        (typed := "<my-kiln>hot</my-kiln> breaks on <ide_x, and on a <system-reminder> tag", typed),
        (f"No note. {events.REMINDER_END}", ""),
    ],
)
def test_the_prompt_is_what_the_person_typed(prompt, words):
    assert events.question("gemini", "prompt", {"prompt": prompt}).prompt == words


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("a.c:3: error: no x\n", True),
        ("sh: 1: jq: not found", True),
        ("raise KeyError(x)\n", False),
    ],
)
def test_codex_gives_no_exit_code_so_its_last_lines_decide(output, failed):
    assert bool(asked("codex", "Bash", {}, tool_response=output).error) == failed


HUNKS = (
    "*** Update File: k.py\n@@ def a\n \n two\n-2\n+three\n four\n@@\n-gone\n+six\n*** End Patch"
)


@pytest.mark.parametrize(
    ("tool", "given", "spans"),
    [
        ("Read", {}, []),
        ("Read", {"offset": 3, "limit": 2}, [(3, 4)]),
        ("Read", {"limit": 2, "offset": "x"}, [(1, 2)]),
        ("Read", {"view_range": [4, -1]}, [(4, 9)]),
        ("read_file", {"startLine": 2, "endLine": 5}, [(2, 5)]),
        ("Edit", {"old_string": "three\nfour\n", "new_string": "one"}, [(4, 5)]),
        ("edit", {"oldString": "gone", "newString": "five"}, [(6, 6)]),
        ("Edit", {"old_str": "gone", "new_str": "o"}, []),
        ("apply_patch", {"command": HUNKS}, [(4, 4), (7, 7)]),
        ("Bash", {"command": "wc k.py; sed -n '2,3p;6,$p' k.py"}, [(2, 3), (6, 9)]),
        ("Bash", {"command": "nl -ba k.py | sed -n 5p"}, [(5, 5)]),
        ("Bash", {"command": "head -n 2 k.py"}, [(1, 2)]),
        ("Bash", {"command": "grep o k.py | head -2"}, []),
    ],
)
def test_the_lines_of_a_tool_call(tmp_path, tool, given, spans):
    (file := tmp_path / "k.py").write_bytes(b"one\n\ntwo\nthree\r\nfour\nfive\nsix\n")
    question = asked("claude", tool, {"path": "k.py"} | given, cwd=str(tmp_path))
    assert question.files == (str(file),)
    assert [(r[0], min(r[-1], 9)) for r in question.lines.get(str(file), ())] == spans


@pytest.mark.parametrize(("code", "output"), [(2, "No disk"), (0, "Error: handled")])
def test_codexs_transcript_has_the_exit_code(tmp_path, code, output):
    items = [{"id": "c1", "exit_code": code}, {"id": "c12", "exit_code": 2 - code}]
    lines = [json.dumps({"payload": {"item": item}}) for item in reversed(items)]
    (file := tmp_path / "rollout.jsonl").write_text("\n".join([*lines, '{"torn']))
    event = {"tool_use_id": "c1", "transcript_path": str(file), "tool_response": output}
    assert asked("codex", "Bash", {"command": "make"}, **event).error == output * bool(code)


def test_an_output_that_the_client_put_in_a_file_is_heard(tmp_path):
    (file := tmp_path / "out.txt").write_text("Working\n" * 9000 + "Error: no disk")
    long = f"Output too large to read at once (70 KB). Saved to: {file}\nWorking"
    notice = f"<task-notification><output-file>{file}</output-file><status>failed</status>"
    for question in (
        asked("copilot", "read_bash", {}, tool_result={"text_result_for_llm": long}),
        asked("claude", "Bash", {}, tool_response={"persistedOutputPath": str(file)}),
        events.question("claude", "prompt", {"prompt": f"{notice}</task-notification>"}),
    ):
        assert question.error.endswith("no disk") and not question.prompt


SWAP = "*** Begin Patch\n*** Update File: a.py\n@@\n kept\n-old\n+new\n*** End Patch"
OLD_NEW = {"old_string": "old", "new_string": "new"}
EDITED, WRITTEN = [("a.py", "old", "new")], [("a.py", "whole\n", "new")]
CELL = {"notebook_path": "n.ipynb", "cell_id": "two", "new_source": "new"}


@pytest.mark.parametrize(
    ("tool", "given", "edits"),
    [
        ("Edit", {"file_path": "a.py"} | OLD_NEW, EDITED),
        ("Edit", {"path": "a.py", "old_str": "old", "new_str": "new"}, EDITED),
        ("MultiEdit", {"file_path": "a.py", "edits": [OLD_NEW, 1, OLD_NEW]}, EDITED * 2),
        (
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "a.py", "oldString": "old", "newString": "new"}]},
            EDITED,
        ),
        ("Write", {"file_path": "a.py", "content": "new"}, WRITTEN),
        ("Write", {"path": "b.py", "file_text": "new"}, [("b.py", "", "new")]),
        ("NotebookEdit", CELL, [("n.ipynb", "old\ncell", "new")]),
        ("NotebookEdit", CELL | {"edit_mode": "insert"}, [("n.ipynb", "", "new")]),
        ("apply_patch", {"command": SWAP}, EDITED),
        ("apply_patch", {"patchText": SWAP.replace("\n", "\r\n")}, EDITED),
        ("Edit", SWAP, EDITED),
        ("apply_patch", {"input": PATCH}, [("a b.py", "", ""), ("c.py", "", "*** Add File: no")]),
        ("Bash", {"command": f"apply_patch <<'EOF'\n{SWAP}\nEOF"}, EDITED),
        ("Bash", {"command": f"cd lib && apply_patch '{SWAP}'"}, [("lib/a.py", "old", "new")]),
        ("Bash", {"command": f"cat > saved <<'EOF'\n{SWAP}\nEOF"}, []),
    ],
)
def test_a_call_is_read_into_the_edits_that_it_will_make(repo, tool, given, edits):
    cells = [{"source": "first"}, {"id": "two", "source": ["old\n", "cell"]}]
    repo.write("n.ipynb", json.dumps({"cells": cells}))
    repo.write("a.py", "whole\n")
    repo.write("lib/b.py", "")
    event = {"cwd": str(repo.root), "tool_name": tool, "tool_input": given}
    action = events.question("claude", "guard", event).action
    assert action.edits == [(str(repo.root / path), *texts) for path, *texts in edits]
    assert bool(action.command) == (tool == "Bash")


@pytest.mark.parametrize("tool", ["Read", "read_file", "mcp__notes__save", "read_bash"])
def test_a_tool_that_changes_nothing_is_no_action(tool):
    event = {"tool_name": tool, "tool_input": {"file_path": "a.py", "content": "new"}}
    assert not any(events.question("vscode", "guard", event))
