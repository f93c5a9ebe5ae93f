import pytest

from passdown.formats.shell import failure, pipelines


def test_a_command_is_split_into_pipelines_of_calls():
    command = "if a 'b; c' 2>&1 | d\\ e; then f <<'E' | g\nh\nE\nfi # i"
    assert pipelines(command) == [[["a", "b; c"], ["d e"]], [["f"], ["g"]], [["fi"]]]


def test_an_escaped_quote_does_not_end_a_word():
    assert pipelines(r'say "a \"b; c\" d" e') == [[["say", 'a "b; c" d', "e"]]]


@pytest.mark.parametrize(
    ("before", "why", "after"),
    [
        ("Traceback (most recent call last):\n  raise KeyError(x)", "KeyError: 'kiln'", ""),
        ("", "TypeError [ERR_X]: no kiln", "    at f (a.js:1:1)\n" * 40 + "Node.js v22.1.0"),
        ("Compiling kiln", "error[E0432]: unresolved import", "For more, try --explain"),
        ("", "a.ts(3,1): error TS2307: no kiln", ""),
        ("", "./a.go:3:1: undefined: Kiln", ""),
        ("ok  a 0.1s", "--- FAIL: TestKiln (0.00s)", "ok  b 0.1s"),
        ("", "=== 2 failed, 7 passed in 1s ===", ""),
        ("no kiln", "make[1]: *** [all] Error 2", ""),
        ("", "npm ERR! missing script: kiln", ""),
        ("", "./fire.sh: line 3: kiln: command not found", "done"),
        ("", "unknown flag: --kiln", "Usage: fire"),
    ],
)
def test_the_output_tells_of_a_failure_whose_code_is_hidden(before, why, after):
    output = f"{before}\n\x1b[31m{why}\x1b[0m\r\n{after}"
    assert failure("fire 2>&1 | tail", output, 0) == failure("fire", output, None) == why
    assert failure("fire", output, 0) == ""


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("grep -h rror build.log | head", "error: no kiln\nfatal: no kiln", 0),
        ("cd logs && LANG=C /bin/cat a", "KeyError: 'kiln'\n3 failed", None),
        ("git --no-pager log | head", "Error: the subject of a commit", 0),
        ("cat a; grep kiln b", "the text of a", 1),
        ("fire | tail", "error: as the test expects\n12 passed, 0 failed", 0),
        ("fire | tail", "Found 0 errors.\ntest_error_paths PASSED\nAdd 2 error pages", 0),
    ],
)
def test_text_that_only_mentions_an_error_is_no_failure(command, output, code):
    assert failure(command, output, code) == ""


def test_a_program_that_shows_text_can_fail_too():
    assert failure("cat a | head", why := "cat: a: No such file or directory", 0) == why
    assert failure("git show x | head", why := "fatal: bad revision", 0) == why


def test_an_exit_code_needs_no_known_words():
    assert failure("fire", "Heating\nThe kiln is cold\n", 2) == "The kiln is cold"
