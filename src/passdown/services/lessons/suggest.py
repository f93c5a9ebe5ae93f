"""`suggest`: what is worth remembering, from failed commands, reverts and files not imported."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from passdown.formats.limits import check_page, page
from passdown.formats.problems import NotFoundError
from passdown.formats.secrets import redact
from passdown.formats.text import command_line, one_line
from passdown.services.lessons import transcripts, wording
from passdown.services.lessons.ledger import Ledger, Scratch
from passdown.services.lessons.lessons import lessons
from passdown.services.lessons.mistakes import is_key, key_of
from passdown.services.upkeep import dismissals
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store

_MOST_CALLS, _MOST_REVERTS, _MOST_SCOPES = 50, 200, 5
_NO_REASON = (  # what git and its hosts write in a revert's message
    r"(?m)This reverts commit \w+(, reversing\s+changes made to \w+)?\.?|^Reverts \S+#\d+|"
    r"^(\w+(-\w+)+: |#|\* |Conflicts:|\t|\(cherry picked).*"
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
    ledgers = [Ledger(store.tree), *([_read(store, past)] if past else [])]
    files = [_to_import(*each) for each in unimported]
    found = [*from_failures(store, ledgers), *_wanted(store, [*from_reverts(store), *files])]
    shown, total, next_offset = page(found, limit, offset)
    outcome = Change(store, "", {}).outcome("", "")
    return Suggested(**outcome, suggestions=shown, total=total, next_offset=next_offset)


def dismiss(store: Store, keys: Sequence[str], options: WriteOptions) -> Suggested:
    for key in (key for key in keys or [""] if not is_key(key)):
        message = f"no suggestion has the key {one_line(key, 40)!r}"
        raise NotFoundError(message, "Give a key from `passdown suggest`.")
    with store.change(f"Dismiss {' '.join(keys)}", options) as change:
        for key in keys:
            change.put(dismissals.dismissal(store, key, dismissals.SUGGESTION))
    outcome = change.outcome(f"dismissal_{keys[0]}", dismissals.path_of(store, keys[0]))
    return Suggested(**outcome, dismissed=list(keys))


def request(store: Store, key: str) -> str:
    """Ask the agent that meets a lesson to remember it, once."""
    if store.read_only or not (ledger := Ledger(store.tree)).claim_asking(key):
        return ""
    return "".join(
        f"Passdown has seen this mistake in {each.runs} runs: {each.text}\n"
        "If it is a lesson for later runs, keep it now. Put the text in your own words, say what "
        f"to do instead, and keep the options:\n{each.fix}\nOtherwise go on. This is asked once."
        for each in from_failures(store, [ledger], key)
    )


def _to_import(text: str, path: str, format: str) -> Suggestion:
    fix = command_line("passdown import", path, options=f"--from {format}" * bool(format))
    return Suggestion(key_of(fix), "file", text, fix, {"path": path, "format": format})


def _to_remember(key: str, source: str, text: str, **lists: Sequence[str]) -> Suggestion:
    given = [word for name, values in lists.items() for v in values for word in (f"--{name}", v)]
    options = shlex.join([*given, "--set", f"{wording.FIELD}={key}"])
    fix = command_line("passdown remember", text, options=options)
    return Suggestion(key, source, text, fix, {"text": text, **lists, wording.FIELD: key})


def _wanted(store: Store, found: list[Suggestion]) -> list[Suggestion]:
    def is_kept(key: str) -> bool:
        return not all(map(store.is_retired, store.index.with_key(wording.FIELD, key, text=False)))

    hidden = dismissals.keys(store)
    return [each for each in found if not (each.key in hidden or is_kept(each.key))]


def from_failures(store: Store, ledgers: Sequence[Ledger], key: str = "%") -> list[Suggestion]:
    found = []
    for lesson in lessons(ledgers, key):
        if ledgers[1:] and ledgers[0].is_on():  # so that `usage` counts those before the fact
            ledgers[0].keep_times(lesson.failures)
        if not wording.is_covered(store, lesson):
            text, cues = wording.statement(lesson), [wording.cue(lesson)]
            new = _to_remember(lesson.example.key, "failures", text, when=cues, guard=lesson.guards)
            new.runs, new.failures = lesson.runs, len(lesson.failures)
            new.calls = [failure.id for failure in lesson.failures[:_MOST_CALLS]]
            new.blame = redact(wording.blame(store, lesson))
            new.text += f"\nIt is prescribed by {new.blame}" * bool(new.blame)
            found.append(new)
    return sorted(_wanted(store, found), key=lambda each: (-each.runs, -each.failures, each.key))


def _read(store: Store, past: bool | str) -> Ledger:
    ledger, taken = Scratch(store.tree, in_memory=True), set[int]()
    chosen = transcripts.of_project(store, past if isinstance(past, str) else None)
    with ledger.together():
        for transcript in store.progress(chosen, "Reading transcripts"):
            for call in transcript.calls():
                # A resumed run repeats records, and Codex and Gemini write a call twice.
                names = {hash((call.id, call.time)), hash((call.id, call.run))}
                if taken.isdisjoint(names):
                    ledger.add(call)
                taken |= names
    return ledger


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
        told = re.fullmatch(r'(?i)(?:revert\W+"(.*)"|revert\b\W*(.*))(.*)', subject)
        what, why = (told[1] or told[2], told[3]) if told else (subject, "")
        reason = one_line(re.sub(_NO_REASON, "", f"{why}\n{body}"), 500).lstrip(" :-")
        paths = [path for path in re.split(r"\0\n?", names) if path and store.tree.is_file(path)]
        is_new = (told or reverted) and not re.match('(?i)re(vert|apply) "', what)
        if is_new and paths and len(reason.split()) > 2:
            text, key = redact(f'"{what}" was reverted in {commit[:10]}: {reason}'), key_of(commit)
            scopes = [re.sub(r"[][*?{}!]", "?", path) for path in paths[:_MOST_SCOPES]]
            cue = redact(f"trying again: {what}")
            yield _to_remember(key, "revert", text, when=[cue], scope=scopes)
