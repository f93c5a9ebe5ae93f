"""Judge one shell call: which mistake it made, whether it corrects one, and what it shows to work.

A mistake is *named* where the error refuses a word of the command, such as a flag or a path.
Any other failure is known by its program and its reason, and counts only once it is corrected.
"""

import re
import shlex
import zlib
from itertools import pairwise, takewhile
from os.path import basename, normpath
from typing import NamedTuple

from passdown.formats import calls, shell

_WIDTH = 300  # characters of a command that are kept
_MOST_CALLS, _MOST_WORDS = 20, 40  # that are judged, of a command and of a call
_ALIKE = 0.6  # the share of a call's words that its correction keeps
_REDIRECTION = r"(?<!\S)(?:\d|&)?>>? ?[\w/.$~-]+"
_PREPARING = ("cd", "export", "source", ".")
_ASKING = {"view", "list", "status", "show", "diff", "help"}
_SUBCOMMAND = r"[a-z][\w:-]{0,30}"
REFUSED = (
    r"(?i)unknown|unrecogni[sz]ed|unexpected arg|unsupported|invalid|illegal|not found|no such|"
    r"(not|n't) (find|open|exist|access|stat|defined|recognized|an? )|missing|"
    r"no (rule|match|module)"
)
_UNSET = r"(?i)\b(not (set|defined)|unset|unbound|missing|required|must be set|KeyError)\b"


class Call(NamedTuple):
    """A shell command of a run that began in `folder`. An edit of a file has no command."""

    run: str
    id: str
    time: float
    command: str = ""
    folder: str = ""
    code: int | None = None
    output: str = ""


class Failure(NamedTuple):
    """A failed call, with the `correction` that followed it. Those with one `key` are alike."""

    key: str
    run: str
    id: str
    time: float
    command: str  # only the part that failed
    reason: str
    word: str  # that the reason refuses, if any
    correction: str = ""


def key_of(*parts: str) -> str:
    """Name a suggestion. The last two digits check the others, so any clone can tell a typo."""
    from passdown.formats.names import short_hash

    return _checked("s" + short_hash("\n".join(parts), 7))


def is_key(text: str) -> bool:
    return bool(re.fullmatch(r"s[\da-f]{9}", text)) and _checked(text[:8]) == text


def _checked(start: str) -> str:
    return f"{start}{zlib.crc32(start.encode()) % 256:02x}"


def parts(command: str, folder: str = "") -> list[list[str]]:
    """List a command's calls as words, with paths from the project's root."""
    found = shell.pipelines(re.sub(_REDIRECTION, "", portable(command[:4_000], folder)))
    return [call[:_MOST_WORDS] for pipeline in found for call in pipeline][:_MOST_CALLS]


def portable(text: str, folder: str) -> str:
    if folder[1:] and folder in text:
        text = re.sub(
            rf"{re.escape(folder)}(?![\w.-])(/(?=[\w.]))?", lambda m: "." * (not m[1]), text
        )
    has_home = "/home/" in text or "/Users/" in text
    return re.sub(r"(?<![\w.])/(home|Users)/[\w.-]+", "~", text) if has_home else text


def head(words: list[str]) -> list[str]:
    """Give a call's program and up to two sub-commands, without variables and wrappers."""
    program, *rest = calls.innermost(words)
    most = 0 if shell.only_shows([program]) else 2
    return [program, *takewhile(lambda word: re.fullmatch(_SUBCOMMAND, word), rest[:most])]


def failure(call: Call, reason: str) -> Failure | None:
    """Find the part of a command that is to blame for this reason, and name its mistake."""
    if reason.endswith(":"):  # its subject is on the next line
        reason += " " + call.output.partition(reason)[2].strip().partition("\n")[0]
    reason = _redacted(portable(reason, call.folder))[:_WIDTH]
    if not (every := parts(_redacted(call.command), call.folder)):
        return None
    said = {
        normpath(word.rstrip(".:")) for word in re.findall(r"[^\s'\"`\u2018\u2019(),]+", reason)
    }
    said |= {f"-{letter}" for letter in re.findall(r"option -- '?(\w)\b", reason)}
    refused = said if re.search(REFUSED, reason) else set()

    def suspicion(words: list[str]) -> tuple[bool, bool, bool, int]:
        speaks = reason.startswith(f"{basename(head(words)[0])}:")
        echoed = sum(word in call.output for word in words)
        return speaks, bool(_named(words, refused, reason)), not shell.only_shows(words), echoed

    at = max(reversed(range(len(every))), key=lambda n: suspicion(every[n]))
    word, (program, *subcommands) = _named(every[at], refused, reason), head(every[at])
    program = speaker if (speaker := reason.partition(":")[0]) in every[at] else program
    variables = re.findall(r"\b[A-Z][A-Z\d]*_[A-Z\d_]+\b", reason)
    if not word and variables and re.search(_UNSET, reason):
        mistake = [word := variables[0]]
    elif word and not set(word) & set("*?["):
        mistake = [word] if "/" in word else [program, word]
    elif word:  # the shell took it for a glob
        mistake = [program, *subcommands[:1], "*"]
    else:
        varying = r"\S*/\S*|'[^']*'|\"[^\"]*\"|\b[\da-f]{7,}\b|\d+"
        mistake = [program, *subcommands[:1], re.sub(varying, "_", reason)]
    command = _typed(every, at, call.command)[:_WIDTH]
    return Failure(key_of(*mistake), call.run, call.id, call.time, command, reason, word[:_WIDTH])


def _named(words: list[str], said: set[str], reason: str) -> str:
    """Find the word of a call that an error refuses."""
    program, *rest = calls.innermost(words)
    for word in rest:
        flag = word.partition("=")[0]
        joined = [f"-{letter}" for letter in word[1:]] if re.fullmatch(r"-\w+", word) else []
        if word.startswith("-") and (flags := [f for f in (flag, *joined) if f in said - {"--"}]):
            return flags[0]
    for word in filter(None, reversed(rest)):
        is_set_off = re.search(rf"['\"`]{re.escape(word)}['\"`]|: {re.escape(word)}(:|$)", reason)
        if normpath(word) in said and (is_set_off or set(word) & set("/.")) and word[1:]:
            return normpath(word)
    is_missing = normpath(program) in said and re.search(
        "(?i)command not|: not found|no such f", reason
    )
    return normpath(program) if is_missing and not reason.startswith(program) else ""


def correction(failed: Failure, call: Call) -> str | None:
    """Give the part of a successful call that does what the failed one tried, in another way.

    Give None where it is the same call again: something else was at fault, and was mended.
    """
    wrong, best, most = words_of(failed.command), "", _ALIKE
    command = _redacted(call.command) if "[REDACTED]" in failed.command else call.command
    every, meant = parts(command, call.folder), gist(wrong) - {"[REDACTED]"}
    start = head(wrong)
    for at, words in enumerate(every):
        if (typed := _typed(every, at, command))[:_WIDTH] == failed.command:
            return None
        if failed.word in start and words == wrong[: len(words)] != wrong:
            continue  # it only lists what there is, as `npm run` does
        if not failed.word and start[2:] and head(words)[:2] == start[:2] and start[2] not in words:
            continue  # `gh pr checks` does not do the job of `gh pr edit`
        shared = len(gist(words) & meant) / (len(meant - ({failed.word} - gist(words))) or 1)
        likeness = shared + _ALIKE * (head(words) == start and len(start) > 1)
        # A look at some other file corrects nothing.
        kept = basename(failed.word) if "/" in failed.word else wrong[0]
        only_asks = _ASKING.intersection(head(words)) - set(wrong)
        if (
            likeness > most
            and not only_asks
            and (kept in gist(words) or not shell.only_shows(words))
        ):
            best, most = typed, likeness
    return best and _redacted(best)[:_WIDTH]


def _redacted(text: str) -> str:
    from passdown.formats.secrets import redact  # most hooks have nothing to keep

    return redact(text[:4_000])


def words_of(command: str) -> list[str]:
    """Split a command that was kept, and leave out what prepares it."""
    return [[""], *parts(command)][-1]


def gist(words: list[str]) -> set[str]:
    return {basename(normpath(part)) for word in words for part in word.split("=", 1)}


def _typed(every: list[list[str]], at: int, command: str) -> str:
    """Write one call of a command, after any `cd` or `export` that prepares it."""

    def spelled(word: str) -> str:
        is_quoted = f"'{word}'" in command or f'"{word}"' in command
        needs = r"[\s\"'\\|&;<>()#]|^$" + r"|[*?[]" * is_quoted
        return shlex.quote(word) if re.search(needs, word) else word

    shown = [*(words for words in every[:at][-1:] if words[0] in _PREPARING), every[at]]
    return " ".join(" && ".join(" ".join(map(spelled, words)) for words in shown).split())


def patterns(call: Call) -> set[str]:
    """List each guard that would have stopped this call, each of its parts, and each path in it."""
    found: set[str] = set()
    for words in parts(call.command, call.folder):
        program, *rest = calls.innermost(words)
        plain = [word for word in rest if not word.startswith(("-", "+")) and "=" not in word]
        sure = [w for before, w in pairwise(["", *rest]) if w in plain and before[:1] != "-"]
        flags = {word.partition("=")[0] for word in rest if word.startswith("-")}
        flags |= {f"-{c}" for flag in flags if re.fullmatch(r"-\w{2,5}", flag) for c in flag[1:]}
        named = [[basename(program), *some] for some in (plain, sure)]
        starts = {" ".join(each[:n]) for n in (1, 2, 3) for each in named}
        found |= starts | {f"{start} {flag}" for start in starts for flag in flags}
        found.add(repr(words))
        if "2>" not in call.command and "||" not in call.command:  # those hide a missing file
            found |= {normpath(word) for word in words if "/" in word or "." in word}
    return found
