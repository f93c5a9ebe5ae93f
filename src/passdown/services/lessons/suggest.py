"""`suggest`: what is worth remembering, from failed commands, reverts and files not imported."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os.path import basename
from typing import Any

from passdown.formats.limits import check_page, page
from passdown.formats.problems import NotFoundError
from passdown.formats.secrets import redact
from passdown.formats.text import command_line, one_line
from passdown.services.lessons import transcripts
from passdown.services.lessons.mistakes import Ledger, Lesson, gist, head, is_key, key_of, lessons
from passdown.services.recall.guards import met_by
from passdown.store import waivers
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.index.actions import Action
from passdown.store.index.records import Record, Scope
from passdown.store.store import Store

_MOST_CALLS, _MOST_REVERTS, _MOST_SCOPES = 50, 200, 5
_REVERT = r'(?i)revert\b(?:\(.*?\)!?:)?(?:\W+"(.*)"|\W*(?:(?:roll back|undo) )?(.*))(.*)'
_NO_REASON = (  # what git and its hosts write in a revert's message
    r"(?m)This reverts commit \w+(, reversing\s+changes made to \w+)?\.?|^Reverts \S+#\d+|"
    r"^(\w+(-\w+)+: |#|\* |Conflicts:|\t|\(cherry picked).*"
)
FIELD = "lesson"  # of a fact: the key of the suggestion that it came from
_WIDTH = 200
_RULE_FILES = (
    r"(.+/)?((CLAUDE|AGENTS|GEMINI)[\w.]*\.md|\.\w+rules|copilot-instructions\.md|"
    r"\.(claude|cursor|agents|windsurf|clinerules|kiro|github/instructions)/.+\.mdc?)"
)
_BEFORE_A_WARNING = r"(?i)(\b(never|not|no|avoid|instead of|rather than|without)\b|n't)[^.;,:]*$"
_AFTER_A_WARNING = (
    r"(?i)^[^.;]*(\b(fail|error|break|reject|lack)|\b(is|does|has|will) (no|wrong)|n't)"
)


@dataclass
class Suggestion:
    """`fix` is the command that keeps it, and `arguments` are those of that command.

    `blame` is the rule that prescribes the mistake.
    """

    key: str
    source: str  # `failures`, `revert` or `file`
    text: str
    fix: str
    arguments: dict[str, Any]
    runs: int = 0
    failures: int = 0
    calls: list[str] = field(default_factory=list)
    blame: str = ""


@dataclass(frozen=True, kw_only=True)
class Suggested(Written):
    """One page of the suggestions, the costliest first, or the keys that were `dismissed`."""

    suggestions: list[Suggestion] = field(default_factory=list)
    total: int = 0
    next_offset: int | None = None
    dismissed: list[str] = field(default_factory=list)


def suggest(
    store: Store,
    past: bool | str,
    unimported: Sequence[tuple[str, str, str]],
    limit: int,
    offset: int,
) -> Suggested:
    check_page(limit, offset)
    files = [_to_import(*each) for each in unimported]
    found = [*from_failures(store, past=past), *_wanted(store, [*from_reverts(store), *files])]
    shown, total, next_offset = page(found, limit, offset)
    outcome = Change(store, "", {}).outcome("", "")
    return Suggested(**outcome, suggestions=shown, total=total, next_offset=next_offset)


def dismiss(store: Store, keys: Sequence[str], options: WriteOptions) -> Suggested:
    for key in (key for key in keys or [""] if not is_key(key)):
        message = f"no suggestion has the key {one_line(key, 40)!r}"
        raise NotFoundError(message, "Give a key from `passdown suggest`.")
    with store.change(f"Dismiss {' '.join(keys)}", options) as change:
        for key in keys:
            waivers.dismiss(change, key, waivers.SUGGESTION)
    outcome = change.outcome(f"dismissal_{keys[0]}", waivers.dismissal_path(store, keys[0]))
    return Suggested(**outcome, dismissed=list(keys))


def request(store: Store, key: str) -> str:
    """Ask the agent that meets a lesson to remember it, once."""
    if store.read_only or not Ledger(store.tree).claim_asking(key):
        return ""
    return "".join(
        f"Passdown has seen this mistake in {each.runs} runs: {each.text}\n"
        "If it is a lesson for later runs, keep it now. Put the text in your own words, say what "
        f"to do instead, and keep the options:\n{each.fix}\nOtherwise go on. This is asked once."
        for each in from_failures(store, key)
    )


def _to_import(text: str, path: str, format: str) -> Suggestion:
    fix = command_line("passdown import", path, options=f"--from {format}" * bool(format))
    return Suggestion(key_of(fix), "file", text, fix, {"path": path, "format": format})


def _to_remember(key: str, source: str, text: str, **lists: Sequence[str]) -> Suggestion:
    given = [word for name, values in lists.items() for v in values for word in (f"--{name}", v)]
    options = shlex.join([*given, "--set", f"{FIELD}={key}"])
    fix = command_line("passdown remember", text, options=options)
    return Suggestion(key, source, text, fix, {"text": text, **lists, FIELD: key})


def _wanted(store: Store, found: list[Suggestion]) -> list[Suggestion]:
    def is_kept(key: str) -> bool:
        return not all(map(store.is_retired, store.index.with_key(FIELD, key, text=False)))

    hidden = waivers.dismissed(store)
    return [each for each in found if not (each.key in hidden or is_kept(each.key))]


def from_failures(store: Store, key: str = "%", past: bool | str = False) -> list[Suggestion]:
    ledger, found = Ledger(store.tree), []
    for lesson in lessons([ledger, transcripts.read(store, past)] if past else [ledger], key):
        if past and ledger.is_on():  # so that `usage` counts those before the fact
            ledger.keep_times(lesson.failures)
        if not _is_covered(store, lesson):
            text, cue = _wording(lesson)
            new = _to_remember(lesson.key, "failures", text, when=[cue], guard=lesson.guards)
            new.runs, new.failures = lesson.runs, len(lesson.failures)
            new.calls = [failure.id for failure in lesson.failures[:_MOST_CALLS]]
            new.blame = redact(_blame(store, lesson))
            new.text += f"\nIt is prescribed by {new.blame}" * bool(new.blame)
            found.append(new)
    return sorted(_wanted(store, found), key=lambda each: (-each.runs, -each.failures, each.key))


def from_reverts(store: Store) -> Iterator[Suggestion]:
    """Yield each revert that gives a reason, was not itself reverted, and has files left."""
    choice = (f"-{_MOST_REVERTS}", "--no-show-signature", "-i", "--grep=^\\(This \\)\\?revert")
    shown = ("--diff-merges=first-parent", "--name-only", "-z", "--format=%x01%H%x02%s%x02%b%x02")
    entries = (entry.split("\x02") for entry in store.git.ask("log", *choice, *shown).split("\x01"))
    undone: set[str] = set()
    for commit, subject, body, names in (entry for entry in entries if len(entry) == 4):
        if commit in undone:
            continue
        undone |= set(reverted := re.findall(r"This reverts commit (\w+)", body))
        told = re.fullmatch(_REVERT, subject)
        what, why = (told[1] or told[2], told[3]) if told else (subject, "")
        reason = one_line(re.sub(_NO_REASON, "", f"{why}\n{body}"), 500).lstrip(" :-")
        paths = [path for path in re.split(r"\0\n?", names) if path and store.tree.is_file(path)]
        is_new = (told or reverted) and not re.match('(?i)re(vert|apply) "', what)
        if is_new and paths and len(reason.split()) > 2:
            text, key = redact(f'"{what}" was reverted in {commit[:10]}: {reason}'), key_of(commit)
            scopes = [re.sub(r"[][*?{}!]", "?", path) for path in paths[:_MOST_SCOPES]]
            cue = redact(f"trying again: {what}")
            yield _to_remember(key, "revert", text, when=[cue], scope=scopes)


def _wording(lesson: Lesson) -> tuple[str, str]:
    """Give a lesson's text, and the cue that brings it back."""
    example = lesson.example
    wrong, right = (one_line(text, _WIDTH) for text in (example.command, example.correction))
    instead = f" This worked instead: `{right}`".replace("`cd . && ", "in the root folder, `")
    # Double quotes read better inside the single ones of a `fix`.
    reason = re.sub(r"(?<!\w)'([^']*)'", r'"\1"', one_line(example.reason, _WIDTH))
    text = f"`{wrong}` fails: {reason.rstrip('.')}.{instead * bool(right)}"
    return text, f"running {' '.join(head(example.words))}: {reason}"


def _is_covered(store: Store, lesson: Lesson) -> bool:
    """Tell whether a live fact guards the command, warns of it, or gives its reason or its cure."""
    example = lesson.example
    cure = set(example.correction.split()) - set(example.command.split())
    program = basename(head(example.words)[0])
    for text in (fact.text for fact in store.once(live_facts)):
        if example.word and example.reason in text:
            return True
        warns = [_warns(text, found) for found in _mentions(lesson, text)]
        words = set(re.findall(r"[^\s`'\",;]*[^\s`'\",;.:]", text))
        if any(warns) or (cure and cure <= words and program in words):
            return True
    return bool(met_by(store, Action(example.command)))


def _blame(store: Store, lesson: Lesson) -> str:
    """Give the place and the words of the line that prescribes the command, if one does."""
    facts = [(fact.path, fact.line, fact.text) for fact in store.once(live_facts)]
    lines = [
        (f"{path}:{number}", line)
        for path, first, text in (*store.once(_rule_files), *facts)
        for number, line in enumerate(text.split("\n"), first)
    ]
    example = lesson.example
    program = example.words[0]
    # A rule may prescribe a prefix for every command, which the correction then leaves out.
    is_prefix = example.correction and basename(program) not in gist(example.correction.split())
    found = [(at, line, m) for at, line in lines for m in _mentions(lesson, line)]
    for at, line in lines if is_prefix else ():
        found += [(at, line, m) for m in re.finditer(re.escape(f"`{program}`"), line)]
    return next((f"{at}: {one_line(s, _WIDTH)}" for at, s, m in found if not _warns(s, m)), "")


def _mentions(lesson: Lesson, text: str) -> Iterator[re.Match[str]]:
    example = lesson.example
    start, word = head(example.words), example.word
    named = [word] if "/" in word else [*start[: (*start, word).index(word)], word]
    # Where the command works in other places, only its whole text is the mistake.
    is_telling = word and ("/" in word or word[0] == "-" or lesson.guards)
    for words in [example.command.split(), *[named] * bool(is_telling)]:
        if words[-1] in text:
            between = r"[^\n]{0,60}?[\s`]" if words is named else r"\s+"
            yield from re.finditer(
                rf"(?<![\w-]){between.join(map(re.escape, words))}(?![\w:-])", text
            )


def _warns(text: str, found: re.Match[str]) -> bool:
    before, within = text[: found.start()], text[found.start() :]
    after = text[found.end() :].partition("`")[2] or text[found.end() :]
    patterns = (_BEFORE_A_WARNING, before), (_AFTER_A_WARNING, within), (_AFTER_A_WARNING, after)
    return any(re.search(pattern, part[:2_000]) for pattern, part in patterns)


def live_facts(store: Store) -> list[Record]:
    return [
        record
        for each in store.stores
        for record in each.index.within(Scope(recallable=True))
        if not each.is_retired(record)
    ]


def _rule_files(store: Store) -> list[tuple[str, int, str]]:
    paths = {*store.tree.names(""), *(store.git.files() if store.git.present else ())}
    named = sorted((path for path in paths if re.fullmatch(_RULE_FILES, path)), key=len)
    return [(path, 1, store.tree.text(path, follow=True)) for path in named]
