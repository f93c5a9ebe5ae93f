"""Word a lesson as a fact, and find the rules and facts that already speak of its command."""

import re
from collections.abc import Iterator
from os.path import basename

from passdown.formats.text import one_line
from passdown.services.lessons.lessons import Lesson
from passdown.services.lessons.mistakes import gist, head, words_of
from passdown.services.recall.guards import met_by
from passdown.store.index.actions import Action
from passdown.store.index.records import Record, Scope
from passdown.store.store import Store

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


def statement(lesson: Lesson) -> str:
    example = lesson.example
    wrong, right = (one_line(text, _WIDTH) for text in (example.command, example.correction))
    instead = f" This worked instead: `{right}`".replace("`cd . && ", "in the root folder, `")
    return f"`{wrong}` fails: {_reason(lesson).rstrip('.')}.{instead * bool(right)}"


def _reason(lesson: Lesson) -> str:
    # Double quotes read better inside the single ones of a `fix`.
    return re.sub(r"(?<!\w)'([^']*)'", r'"\1"', one_line(lesson.example.reason, _WIDTH))


def cue(lesson: Lesson) -> str:
    return f"running {' '.join(head(words_of(lesson.example.command)))}: {_reason(lesson)}"


def is_covered(store: Store, lesson: Lesson) -> bool:
    """Tell whether a live fact guards the command, warns of it, or gives its reason or its cure."""
    example = lesson.example
    cure = set(example.correction.split()) - set(example.command.split())
    program = basename(head(words_of(example.command))[0])
    for text in (fact.text for fact in store.once(live_facts)):
        if example.word and example.reason in text:
            return True
        warns = [_warns(text, found) for found in _mentions(lesson, text)]
        words = set(re.findall(r"[^\s`'\",;]*[^\s`'\",;.:]", text))
        if any(warns) or (cure and cure <= words and program in words):
            return True
    return bool(met_by(store, Action(example.command)))


def blame(store: Store, lesson: Lesson) -> str:
    """Give the place and the words of the line that prescribes the command, if one does."""
    facts = [(fact.path, fact.line, fact.text) for fact in store.once(live_facts)]
    lines = [
        (f"{path}:{number}", line)
        for path, first, text in (*store.once(_rule_files), *facts)
        for number, line in enumerate(text.split("\n"), first)
    ]
    example = lesson.example
    program = words_of(example.command)[0]
    # A rule may prescribe a prefix for every command, which the correction then leaves out.
    is_prefix = example.correction and basename(program) not in gist(example.correction.split())
    found = [(at, line, m) for at, line in lines for m in _mentions(lesson, line)]
    for at, line in lines if is_prefix else ():
        found += [(at, line, m) for m in re.finditer(re.escape(f"`{program}`"), line)]
    return next((f"{at}: {one_line(s, _WIDTH)}" for at, s, m in found if not _warns(s, m)), "")


def _mentions(lesson: Lesson, text: str) -> Iterator[re.Match[str]]:
    example = lesson.example
    start, word = head(words_of(example.command)), example.word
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
