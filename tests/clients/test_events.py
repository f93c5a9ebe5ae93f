import codecs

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
        ("claude", "Bash", {"command": "cat 'lib/d e.py'"}, []),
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
    assert asked("claude", "Bash", {}, **event).error == error


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("<hook_context>Hazards</hook_context>\n\nFix it", "Fix it"),
        (f"No note. {events.REMINDER_END}", ""),
    ],
)
def test_our_own_words_are_no_prompt(prompt, words):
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
