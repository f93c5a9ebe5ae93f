"""Find the mistakes in a stream of shell calls, keep them, and tell which of them are lessons.

A mistake is *named* where the error refuses a word of the command, such as a flag or a path.
Any other failure is known by its program and its reason, and counts only once it is corrected.
"""

import json
import re
import shlex
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from os.path import basename, normpath
from typing import NamedTuple

from passdown.formats import calls, shell
from passdown.worktree.seen import KEPT_SECONDS, Seen, checksum
from passdown.worktree.tree import STATE

_WIDTH = 300  # characters of a command that are kept
_MOST_CALLS, _MOST_WORDS = 20, 40  # that are judged, of a command and of a call
_ALIKE = 0.6  # the share of a call's words that its correction keeps
_REDIRECTION = r"(?<!\S)(?:\d|&)?>>? ?[\w/.$~-]+"
_PREPARING = ("cd", "export", "source", ".")
_ASKING = {"view", "list", "status", "show", "diff", "help"}
_SUBCOMMAND = r"[a-z][\w:-]{0,30}"
_REFUSED = (
    r"(?i)unknown|unrecogni[sz]ed|unexpected arg|unsupported|invalid|illegal|not found|no such|"
    r"(not|n't) (find|open|exist|access|stat|defined|recognized|an? )|missing|"
    r"no (rule|match|module)"
)
_UNSET = r"(?i)\b(not (set|defined)|unset|unbound|missing|required|must be set|KeyError)\b"
_PATIENCE = 5  # the successful calls after a failure, among which its correction is looked for
# What a test, a compiler or a linter says of the code.
_ORDINARY = (
    r"(?i)assert|expect|^\W*(FAIL(ED)?\b|E  )|\d+ (fail|error|problem|issue)|\.\w+[:(]\d+|exit"
)
_CHECKS = r"test|spec|lint|check|\b(tsc|mypy|ruff|jest|mocha|clippy|vet|tox|verify|ci)\b"
_WITHDRAWN = r"(?i)deprecated|no longer|not supported|(been|was) (removed|renamed|replaced)"
_SELECTING = {"-k", "-t", "-run", "--grep", "--deselect", "--ignore", "--fix"}  # a way round
_IDLE = {"-x", "-v", "-q", "cd", "&&", "."}
_MOST_GUARDS = 3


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

    @property
    def words(self) -> list[str]:
        """Split the command, and leave out what prepares it."""
        return [[""], *_parts(self.command)][-1]


_FIELDS = ", ".join(Failure._fields)


def key_of(*parts: str) -> str:
    """Name a suggestion. The last two digits check the others, so any clone can tell a typo."""
    from passdown.formats.names import short_hash

    return _checked("s" + short_hash("\n".join(parts), 7))


def is_key(text: str) -> bool:
    return bool(re.fullmatch(r"s[\da-f]{9}", text)) and _checked(text[:8]) == text


def _checked(start: str) -> str:
    return f"{start}{zlib.crc32(start.encode()) % 256:02x}"


def _parts(command: str, folder: str = "") -> list[list[str]]:
    """List a command's calls as words, with paths from the project's root."""
    found = shell.pipelines(re.sub(_REDIRECTION, "", _portable(command[:4_000], folder)))
    return [call[:_MOST_WORDS] for pipeline in found for call in pipeline][:_MOST_CALLS]


def _portable(text: str, folder: str) -> str:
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


def _blamed(call: Call, reason: str) -> Failure | None:
    """Find the part of a command that is to blame for this reason, and name its mistake."""
    if reason.endswith(":"):  # its subject is on the next line
        reason += " " + call.output.partition(reason)[2].strip().partition("\n")[0]
    reason = _redacted(_portable(reason, call.folder))[:_WIDTH]
    if not (every := _parts(_redacted(call.command), call.folder)):
        return None
    said = {
        normpath(word.rstrip(".:")) for word in re.findall(r"[^\s'\"`\u2018\u2019(),]+", reason)
    }
    said |= {f"-{letter}" for letter in re.findall(r"option -- '?(\w)\b", reason)}
    refused = said if re.search(_REFUSED, reason) else set()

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


def _correction(failed: Failure, call: Call) -> str | None:
    """Give the part of a successful call that does what the failed one tried, in another way.

    Give None where it is the same call again: something else was at fault, and was mended.
    """
    wrong, best, most = failed.words, "", _ALIKE
    command = _redacted(call.command) if "[REDACTED]" in failed.command else call.command
    every, meant = _parts(command, call.folder), gist(wrong) - {"[REDACTED]"}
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


def _patterns(call: Call) -> set[str]:
    """List each guard that would have stopped this call, each of its parts, and each path in it."""
    found: set[str] = set()
    for words in _parts(call.command, call.folder):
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


class Ledger(Seen):
    """What the hooks have kept on this machine."""

    most_rows = {"failures": 2_000, "worked": 50_000, "failure_times": 20_000}  # noqa: RUF012

    def is_on(self) -> bool:
        if "keep" not in self._tree.text("passdown.toml", follow=True).lower():
            return True  # without the parser, which would slow every hook
        from passdown.worktree.settings import Settings

        return Settings(self._tree).get("keep_commands", True)

    def keep(self, call: Call) -> str:
        """Keep a hook's call, and give the key of the lesson that it made, if nobody was asked."""
        if not self._tree.exists(STATE):
            return ""  # a run leaves no trace in a project that does not use Passdown
        if not self.is_on():
            for table in self.most_rows:
                if self._read(f"SELECT 1 FROM {table} LIMIT 1"):
                    self._write(f"DELETE FROM {table}")
            return ""
        is_due = "SELECT count(DISTINCT run) > 1 AND NOT max(asked) FROM failures WHERE key = ?"
        with self.together():
            keys = self.add(call._replace(folder=self._tree.root))
            keys = [key for key in keys if self._read(is_due, key) == [(1,)]]
        return next((key for key in keys if any(lessons([self], key))), "")

    def add(self, call: Call) -> list[str]:
        """Take in a run's next call, and list the keys of the mistakes it makes or corrects."""
        if reason := call.command and shell.failure(call.command, call.output, call.code):
            if not (failure := _blamed(call, reason)):
                return []
            insert = f"INSERT OR IGNORE INTO failures ({_FIELDS}, patience) VALUES"
            self._write(f"{insert} (?, ?, ?, ?, ?, ?, ?, ?, ?)", *failure, _PATIENCE)
            self.keep_times([failure])
            return [failure.key]
        corrected = []
        for failed in self._failures("run = ? AND patience AND time <= ?", call.run, call.time):
            # After an edit, a test may pass for another reason than the command.
            is_mended = not (call.command or failed.word)
            fix = None if is_mended else _correction(failed, call)
            update = "UPDATE failures SET correction = ?, patience = (patience - 1) * ?"
            where = "WHERE run = ? AND id = ?"
            self._write(f"{update} {where}", fix or "", fix == "", call.run, failed.id)
            corrected += [failed.key] * bool(fix)
        if call.command:
            hashes = json.dumps([*map(checksum, _patterns(call))])
            latest = "max(?2, coalesce((SELECT time FROM worked WHERE hash = j.value), 0))"
            select = f"SELECT j.value, {latest} FROM json_each(?1) AS j"
            self._write(f"REPLACE INTO worked (hash, time) {select}", hashes, call.time)
            self._trim("worked")
        return corrected

    def claim_asking(self, key: str) -> bool:
        never = "NOT (SELECT max(asked) FROM failures WHERE key = ?1)"
        return bool(self._write(f"UPDATE failures SET asked = 1 WHERE key = ?1 AND {never}", key))

    def failures(self, key: str = "%") -> list[Failure]:
        return self._failures("key LIKE ? AND at >= ?", key, time.time() - KEPT_SECONDS)

    def has_worked(self, pattern: str, since: float = 0) -> bool:
        query = "SELECT 1 FROM worked WHERE hash = ? AND time >= ?"
        return bool(self._read(query, checksum(pattern), since))

    def keep_times(self, failures: Iterable[Failure]) -> None:
        rows = json.dumps(
            [(each.key, checksum(each.run + each.id), each.time) for each in failures]
        )
        values = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(3))
        insert = "INSERT OR IGNORE INTO failure_times (key, call, time)"
        self._write(f"{insert} SELECT {values} FROM json_each(?)", rows)
        self._trim("failure_times", "failures")

    def times(self, key: str) -> list[float]:
        """List when a lesson's failures were, in seconds. Times outlast the text."""
        query = "SELECT time FROM failure_times WHERE key = ? ORDER BY time"
        return [failed for (failed,) in self._read(query, key)]

    def _failures(self, where: str, *values: object) -> list[Failure]:
        query = f"SELECT {_FIELDS} FROM failures WHERE {where} ORDER BY time"
        return [Failure(*row) for row in self._read(query, *values)]

    def _trim(self, *tables: str) -> None:
        for table in tables:
            newest = f"(SELECT max(rowid) FROM {table})"
            self._write(f"DELETE FROM {table} WHERE rowid <= {newest} - ?", self.most_rows[table])


class Scratch(Ledger):
    """What transcripts hold, kept only while they are read."""

    most_rows = {"failures": 100_000, "worked": 10**9, "failure_times": 0}  # noqa: RUF012


class Lesson(NamedTuple):
    """Failures that are alike, the most typical of them, and the guards that are safe."""

    key: str
    failures: list[Failure]
    example: Failure
    guards: list[str]
    runs: int


def lessons(ledgers: Sequence[Ledger], key: str = "%") -> Iterator[Lesson]:
    def has_worked(pattern: str, since: float = 0) -> bool:
        return any(ledger.has_worked(pattern, since) for ledger in ledgers)

    alike = defaultdict(list)
    known: set[tuple[str, str]] = set()  # a run that hooks kept may also have a transcript
    for ledger in reversed(ledgers):
        for failure in (new := [f for f in ledger.failures(key) if (f.key, f.run) not in known]):
            alike[failure.key].append(failure)
        known |= {(failure.key, failure.run) for failure in new}
    for failures in (each for each in alike.values() if _runs(each) > 1):
        usual = Counter(each.command for each in failures)
        example = max(
            failures, key=lambda f: (bool(f.correction), usual[f.command], -len(f.command))
        )
        if _teaches(failures, example, has_worked):
            guards = Counter(filter(None, map(_guard, failures)))
            safe = [guard for guard, _ in guards.most_common() if not has_worked(guard)]
            yield Lesson(example.key, failures, example, safe[:_MOST_GUARDS], _runs(failures))


def _runs(failures: Sequence[Failure]) -> int:
    return len({failure.run for failure in failures})


def _teaches(failures: list[Failure], example: Failure, has_worked: Callable[..., bool]) -> bool:
    """Tell a wrong command from ordinary work, such as a test that fails until it is mended."""
    corrected = [failure for failure in failures if failure.correction]
    words, word, runs = example.words, example.word, _runs(failures)
    if set(word) & set("/.") and not set(word) & set("*?"):  # it may be a file yet to come
        is_a_look = shell.only_shows(words) and runs < 3
        has_come = has_worked(word, min(failure.time for failure in failures))
        return _runs(corrected) > 1 or not (has_come or is_a_look)
    if word:
        return True
    is_ordinary = re.search(_ORDINARY, example.reason) or re.search(_CHECKS, " ".join(head(words)))
    changes = Counter(
        change
        for change, _ in {
            (change, failure.run)
            for failure in corrected
            if not has_worked(repr(failure.words))
            for change in _changes(failure, removals=not is_ordinary)
        }
    )
    if max(changes.values(), default=0) > 1:  # two runs mended it alike
        return True
    is_refused = bool(re.search(_REFUSED, example.reason))
    if is_ordinary:  # unless it only had to be started in another way
        return is_refused and any(f.correction.endswith(f" {f.command}") for f in corrected)
    never_works = len(head(words)) > 1 and not has_worked(" ".join(head(words)))
    if never_works and re.search(_WITHDRAWN, example.reason):
        return True
    return is_refused and (never_works or bool(corrected) or runs > 2)


def _changes(failure: Failure, removals: bool) -> set[str]:
    wrong, right = (gist(text.split()) for text in (failure.command, failure.correction))
    changed = right ^ wrong if removals else right - wrong
    return set() if changed & _SELECTING else changed - _IDLE


def _guard(failure: Failure) -> str:
    """Give the narrowest pattern that makes this mistake, where one does."""
    words, word = failure.words, failure.word
    start = head(words)
    if word.startswith("-"):
        pattern = [basename(start[0]), *start[1:], word]
    elif word in start:
        pattern = start[: start.index(word) + 1]
    elif not word and (failure.correction or re.search(_WITHDRAWN, failure.reason)):
        pattern = start
    else:
        return ""
    is_stopped = calls.Pattern.read(text := " ".join(pattern)).is_run_by
    return text if is_stopped(failure.command) and not is_stopped(failure.correction) else ""
