"""Read a shell command and what it printed, without running anything."""

import os
import re

_MOST_COMMAND = 4_000  # characters; past that, a command is mostly a file's content
_MOST_OUTPUT, _MOST_LINE = 20_000, 300
_SHORT = 4  # lines of a message in which one that ends in a colon is the point
# These stay text, since most calls of a hook need few of them compiled.
EXIT_CODE = r"(?im)^(?:(?:[\w<: ]{0,40}ed with (?:exit )?|exit )code):? (-?\d{1,10})>?\r?$"
_HEREDOC = r"""(?ms)(?<!<)<<-? *['"]?(\w+)['"]?([^\n]*)\n.*?(?:^\s*\1$|\Z)"""
_TOKEN = (
    r"#.*|\d?>&\d|\\\n|(\|\||\|&?|&&?|[;\n()])|"
    r"""((?:'[^']*'|"(?:[^"\\]|\\[\s\S])*+"|\\.|[^\s'";&|<>()])+)"""
)
_QUOTED = r"""'([^']*)'|"((?:[^"\\]|\\[\s\S])*+)"|\\([ ()'"])"""
# Programs that show stored text, where the word "error" is no news.
_SHOWING = {
    *("cat", "nl", "head", "tail", "sed", "awk", "grep", "egrep", "rg", "jq", "diff", "sort"),
    *("uniq", "cut", "tr", "wc", "ls", "find", "echo", "printf", "cd", "pwd", "true", "xargs"),
    *("for", "done", "fi", "get-content", "select-string", "log", "show", "blame", "status"),
}
_SIGNS = (
    "err fail fatal panic exception no denied exit *** fault option flag .go:"  # a quick first look
)
_REFUSAL = (
    r"(?i)^\S+: .*(no such file|not found|no matches found|permission denied)|^(\S+: )*"
    r"(invalid|unrecogni[sz]ed|illegal|unknown|unexpected) (option|flag|(sub)?command|argument)"
)
_VERDICT = (  # a runner's own word that it failed
    r"^\W*FAIL(ED|URE)?\b|^(BUILD FAIL|not ok |\S*make\S*: \*\*\*)|(?<![\w.:])[1-9]\d* "
    r"(fail(ed|ing|ures?)?|errors?)($|[,.;)]| in | \(| \|)|[Ee]xit(ed with)? (code|status):? [1-9]"
)
_ADVICE = r"(?i)(hint|tip|note|usage|see|try|did you mean|for more)\b"
_PASSED = r"(?i)^\W*(\d+ pass|0 fail|ok\b|tests?:? +\d+ passed|test result: ok|build success)"
_COMPLAINT = (  # a line that starts with an error, or with the place or program that has one
    r"^(E +|\S+: |\S+ - |\S+:\d+: \w+ )?([\w.:]*(Error|Exception)( \[\w+\])?(: |$)|"
    r"(?i:(fatal |syntax )?error|fatal|panic)(\[\w+\]| [A-Z]+\d+)?: )|^npm (error|ERR!)|^\[?ERROR\b"
    r"|^Exception in |^Segmentation fault|^\S+: No module named|^\S+\.go:\d+:\d+: |^\d+:\d+ +error "
)


def pipelines(command: str) -> list[list[list[str]]]:
    """Split a command into pipelines of calls, each a list of words. Heredocs are left out."""
    command = command[:_MOST_COMMAND]
    found: list[list[list[str]]] = [[[]]]
    if "<<" in command:
        command = re.sub(_HEREDOC, r"\2", command)
    for operator, word in re.findall(_TOKEN, command):
        if operator in ("|", "|&"):
            found[-1].append([])
        elif operator:
            found.append([[]])
        elif word and (found[-1][-1] or word not in ("do", "if", "then", "else", "{", "}")):
            is_plain = set(word).isdisjoint("'\"\\")
            found[-1][-1].append(word if is_plain else re.sub(_QUOTED, _unquoted, word))
    return [calls for pipeline in found if (calls := [call for call in pipeline if call])]


def _unquoted(found: re.Match[str]) -> str:
    return found[1] or found[3] or (found[2] or "").replace('\\"', '"')


def failure(command: str, output: str, code: int | None) -> str:
    """Give the line of a command's output that says why it failed, or nothing if it did not.

    The output decides where the exit code is unknown, or may be that of a later call, as `tail`.
    """
    programs = [_program(call) for pipeline in pipelines(command) for call in pipeline]
    if code == 1 and programs[-1:] in (["grep"], ["rg"], ["diff"]):
        code = None  # that is their answer, and no fault
    output = output[-_MOST_OUTPUT:]
    is_hidden = code is None or len(programs) != 1 or output.startswith(f"{programs[0]}: ")
    if not (code or (is_hidden and any(sign in output.lower() for sign in _SIGNS.split()))):
        return ""
    plain = re.sub(r"\x1b\[[\d;]*m", "", output) if "\x1b" in output else output
    lines = [line.strip()[:_MOST_LINE] for line in plain.splitlines() if line.strip()]
    if not code and programs and _SHOWING.issuperset(programs):  # only their own words count
        speakers = {*programs, "bash", "sh", "zsh", "(eval)"}
        own = [line for line in lines if os.path.basename(line.partition(":")[0]) in speakers]
        gits = [line for line in lines if line.startswith("fatal: ") and "git " in command]
        own += [line for line in lines[:1] if line.startswith("error: ")]
        return next(iter([*gits, *(line for line in own if re.match(_REFUSAL, line))]), "")
    verdicts = [line for line in lines if re.search(_VERDICT, line)]
    if not (code or verdicts):  # tests that pass may log errors on the way
        lines = lines[max((n for n, s in enumerate(lines) if re.match(_PASSED, s)), default=0) :]
    complaints = [line for line in lines if re.match(_COMPLAINT, line) or re.match(_REFUSAL, line)]
    told = [line for line in lines if not re.match(_ADVICE, line)] or lines if code else []
    leads = [line for line in told if line.endswith(":")] if len(told) <= _SHORT else []
    return next(iter([*complaints, *leads, *verdicts, *told[-1:]]), "")


def only_shows(call: list[str]) -> bool:
    return _program(call) in _SHOWING


def _program(call: list[str]) -> str:
    """Name what a call runs. For git, that is its sub-command."""
    words = [word for word in call if "=" not in word] or ["true"]
    if words[0] == "git":
        return next((word for word in words[1:] if word.isalpha()), "git")
    return os.path.basename(words[0]).lower()
