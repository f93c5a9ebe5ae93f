"""Find the calls in a shell command, and match them against a pattern. Nothing is ever run.

A pattern is a program, its sub-command words, and flags, such as `git push --force`.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST = 8  # wrappers and shells inside one another
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash", "source", "."}
_INTERPRETER = r"python[\d.]*|node|bun|deno|tsx|ruby|perl|php|pwsh"
# What runs the rest of its line: the options that take a value, and how many words come first.
# `uv run` and its like are left out, since they are often the right way to run a wrong command.
_WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "xargs": ("-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter --arg-file", 0),
    "time": ("-f -o --format --output", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n", 0),
    "stdbuf": ("-i -o -e", 0),
    "watch": ("-n --interval", 0),
    "flock": ("-w -E", 1),
    "exec": ("-a", 0),
} | dict.fromkeys(("command", "builtin", "nohup", "setsid", "caffeinate"), ("", 0))
# Whether an option takes a value is known only to its program. These two sets decide the usual
# cases, and any other word after an option may be either its value or a sub-command.
_TAKES_A_VALUE = {"-C", "-R", "--prefix", "--cwd", "--dir", "--repo", "--workspace", "--filter"}
_NO_VALUE = {"run", "exec", "log", "show", "diff", "view", "list", "help", "add", "commit", "grep"}
_LONG_FLAGS_HAVE_ONE_DASH = {"find", "go", "java", "terraform", "tofu", "xcodebuild", "ffmpeg"}
_MOST_JOINED = 5  # short flags in one word


class Call(NamedTuple):
    """One program that a command runs. A wrapper and what it wraps are each a call."""

    program: str  # with the folder that an earlier `cd` led to, if it is a path
    arguments: tuple[str, ...]

    @property
    def name(self) -> str:
        return posixpath.basename(self.program).removesuffix(".exe")


class Pattern(NamedTuple):
    """The calls that a text such as `git push --force` stands for."""

    program: str
    words: tuple[str, ...]  # they come first among the arguments, past options
    others: tuple[str, ...]  # its flags, and the words after the first of them; anywhere

    @classmethod
    def read(cls, text: str) -> "Pattern":
        """Read a pattern. Raises ValueError, with the reason, if it is not one simple command."""
        import shlex

        lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        typed = [word for word in lexer if word != "$"]  # as in a pasted prompt
        if "\n" in text.strip() or any(word and not word.strip("();<>|&") for word in typed):
            raise ValueError("it is more than one command")
        while typed[1:] and (_is_assignment(typed[0]) or _runs_a_script(*typed[:2])):
            del typed[0]
        if not typed or not typed[0] or typed[0].startswith("-"):
            raise ValueError("it does not start with a program")
        flags = next((n for n, word in enumerate(typed) if _is_option(word)), len(typed))
        return cls(posixpath.normpath(typed[0]), tuple(typed[1:flags]), tuple(typed[flags:]))

    def could_match(self, command: str) -> bool:
        """Tell, without the parser, whether the command's text has all that a match needs."""
        text = command.replace("'", "").replace('"', "").replace("\\", "")
        wanted = (self.program.rpartition("/")[2], *self.words, *self.others)
        return all(
            all(re.search(rf"\s-\w*{letter}", text) for letter in word[1:])
            if self._is_joined(word)
            else all(part in text for part in word.removeprefix("./").rstrip("/").split("="))
            for word in wanted
        )

    def is_run_by(self, command: str, folder: str = "") -> bool:
        return self.could_match(command) and any(map(self.matches, calls(command, 0, folder)))

    def matches(self, call: Call) -> bool:
        if "/" in self.program:
            is_program = f"/{call.program}".endswith("/" + self.program.lstrip("/"))
        else:
            is_program = call.name == self.program
        return (
            is_program
            and _starts_with(call.arguments, self.words)
            and all(self._has(call.arguments, word) for word in self.others)
        )

    def _has(self, arguments: Sequence[str], wanted: str) -> bool:
        # What follows `-m` is a message, whatever it looks like.
        given = [
            word
            for before, word in zip(("", *arguments), arguments, strict=False)
            if not (_is_option(word) and before in ("-m", "--message"))
        ]
        if self._is_joined(wanted):
            short = (re.fullmatch(rf"-([A-Za-z]{{1,{_MOST_JOINED}}})\d*", word) for word in given)
            return set(wanted[1:]) <= {letter for found in short if found for letter in found[1]}
        spelled = [part for word in given for part in _split(word)]
        own = _split(wanted)
        return any(
            all(map(_is_same, spelled[n : n + len(own)], own))
            for n in range(len(spelled) - len(own) + 1)
        )

    def _is_joined(self, flag: str) -> bool:
        """Tell whether the flag is short ones, as `-rf` is and `-delete` is not."""
        is_short = re.fullmatch(rf"-[A-Za-z]{{1,{_MOST_JOINED}}}", flag)
        return bool(is_short) and self.program not in _LONG_FLAGS_HAVE_ONE_DASH


def _is_option(word: str) -> bool:
    return len(word) > 1 and word[0] == "-"


def _is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _runs_a_script(program: str, word: str) -> bool:
    is_interpreted = re.fullmatch(_INTERPRETER, program) and "." in posixpath.basename(word)
    return bool(program in _SHELLS or is_interpreted) and not _is_option(word)


def _split(word: str) -> list[str]:
    return word.split("=", 1) if _is_option(word) else [word]


def _is_same(word: str, other: str) -> bool:
    return word == other or bool(word and posixpath.normpath(word) == posixpath.normpath(other))


def _starts_with(arguments: Sequence[str], words: Sequence[str]) -> bool:
    """Tell whether the words come first among the arguments, past options and their values."""
    left, before = list(words), ""
    for word in arguments:
        if not left:
            break
        follows_option = _is_option(before) and "=" not in before
        if before in _TAKES_A_VALUE or _is_option(word) or word.startswith("+"):
            pass
        elif _is_same(word, left[0]):
            del left[0]
        elif _is_assignment(word):  # as in `make ENV=prod deploy`
            pass
        elif not follows_option or before.startswith("--no-") or word in _NO_VALUE:
            return False
        before = word
    return not left


def calls(command: str, depth: int = 0, folder: str = "") -> list[Call]:
    """List every call in a command, in order: in lists, pipes, loops, subshells and wrappers."""
    import tree_sitter
    import tree_sitter_bash

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
    waiting = [parser.parse(command.replace("\r\n", "\n").encode(errors="replace")).root_node]
    found: list[Call] = []
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.children)
        if node.type == "command" and (words := _words(node)):
            found += _unwrapped(words, folder, depth)
            if words[0] == "cd" and words[1:]:
                folder = posixpath.join(folder, words[-1])
    return found


def _words(command: "Node") -> list[str]:
    nodes = command.children_by_field_name("name") + command.children_by_field_name("argument")
    statement = command.parent
    if statement and statement.type == "redirected_statement":
        # The grammar gives the words after `2>/dev/null` to the redirection.
        for redirection in statement.children_by_field_name("redirect"):
            nodes += redirection.children_by_field_name("destination")[1:]
            nodes += redirection.children_by_field_name("argument")
    return [_unquoted(node) for node in nodes]


def _unquoted(node: "Node") -> str:
    text = (node.text or b"").decode(errors="replace")
    if node.type in ("command_name", "concatenation"):
        return "".join(map(_unquoted, node.children))
    if node.type == "string":
        return re.sub(r'\\([$`"\\])', r"\1", text[1:-1])
    if node.type in ("raw_string", "ansi_c_string"):
        return text.removeprefix("$")[1:-1]
    return re.sub(r"\\(.)", r"\1", text) if node.type == "word" else text


def _unwrapped(words: Sequence[str], folder: str, depth: int) -> Iterator[Call]:
    """Give the call that these words make, and then those that it makes in turn."""
    if not words or depth > _DEEPEST:
        return
    program, *rest = words
    if "/" in program:
        program = posixpath.normpath(posixpath.join(folder, program))
    yield (call := Call(program, tuple(rest)))
    if call.name in _WRAPPERS:
        valued, leading = _WRAPPERS[call.name]
        options, inner = _after_options(rest, valued.split())
        if not (call.name == "command" and {"-v", "-V"} & {*options}):
            yield from _unwrapped(inner[leading:], folder, depth + 1)
    elif call.name == "eval":
        yield from calls(" ".join(rest), depth + 1, folder)
    elif call.name == "find":
        for n, word in enumerate(rest, 1):
            if word in ("-exec", "-execdir", "-ok"):
                end = next((e for e in range(n, len(rest)) if rest[e] in (";", "+")), None)
                yield from _unwrapped(rest[n:end], folder, depth + 1)
    elif call.name in _SHELLS or re.fullmatch(_INTERPRETER, call.name):
        options, inner = _after_options(rest, ["-o", "-euo", "-eo", "-W", "-X"])
        letters = "".join(option for option in options if not option.startswith("--"))
        is_shell = call.name in _SHELLS
        if inner and is_shell and "c" in letters:
            yield from calls(inner[0], depth + 1, folder)
        elif inner and not set(letters) & set("n" if is_shell else "cem"):  # no script is run
            script = posixpath.join(".", inner[0])
            if is_shell or "." in posixpath.basename(script):  # `bun test` runs no file `test`
                yield from _unwrapped([script, *inner[1:]], folder, depth + 1)


def innermost(words: Sequence[str]) -> list[str]:
    """Take the variables and wrappers, such as `timeout 5`, from the start of a call."""
    valued, leading = _WRAPPERS.get(words[0], ("", 0))
    is_wrapped = words[0] in _WRAPPERS or _is_assignment(words[0]) or words[0] in _SHELLS
    inner = _after_options(words[1:], valued.split())[1][leading:] if is_wrapped else []
    return innermost(inner) if inner else list(words)


def _after_options(words: Sequence[str], valued: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split a wrapper's own options and assignments from the words after them."""
    at = 0
    while at < len(words) and (words[at].startswith("-") or _is_assignment(words[at])):
        at += 2 if words[at] in valued else 1
    return [word for word in words[:at] if _is_option(word)], list(words[at:])
