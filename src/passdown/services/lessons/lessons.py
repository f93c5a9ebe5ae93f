"""Decide which failures are lessons, and which guards would stop only their mistake."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from os.path import basename
from typing import TYPE_CHECKING, NamedTuple

from passdown.formats import calls, shell
from passdown.services.lessons.mistakes import REFUSED, Failure, gist, head, words_of

if TYPE_CHECKING:
    from passdown.services.lessons.ledger import Ledger

# What a test, a compiler or a linter says of the code.
_ORDINARY = (
    r"(?i)assert|expect|^\W*(FAIL(ED)?\b|E  )|\d+ (fail|error|problem|issue)|\.\w+[:(]\d+|exit"
)
_CHECKS = r"test|spec|lint|check|\b(tsc|mypy|ruff|jest|mocha|clippy|vet|tox|verify|ci)\b"
_WITHDRAWN = r"(?i)deprecated|no longer|not supported|(been|was) (removed|renamed|replaced)"
_SELECTING = {"-k", "-t", "-run", "--grep", "--deselect", "--ignore", "--fix"}  # a way round
_IDLE = {"-x", "-v", "-q", "cd", "&&", "."}
_MOST_GUARDS = 3


class Lesson(NamedTuple):
    """Failures that are alike, the most typical of them, and the guards that are safe."""

    failures: list[Failure]
    example: Failure
    guards: list[str]
    runs: int


def lessons(ledgers: Sequence["Ledger"], key: str = "%") -> Iterator[Lesson]:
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
            yield Lesson(failures, example, safe[:_MOST_GUARDS], _runs(failures))


def _runs(failures: Sequence[Failure]) -> int:
    return len({failure.run for failure in failures})


def _teaches(failures: list[Failure], example: Failure, has_worked: Callable[..., bool]) -> bool:
    """Tell a wrong command from ordinary work, such as a test that fails until it is mended."""
    corrected = [failure for failure in failures if failure.correction]
    words, word, runs = words_of(example.command), example.word, _runs(failures)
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
            if not has_worked(repr(words_of(failure.command)))
            for change in _changes(failure, removals=not is_ordinary)
        }
    )
    if max(changes.values(), default=0) > 1:  # two runs mended it alike
        return True
    is_refused = bool(re.search(REFUSED, example.reason))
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
    words, word = words_of(failure.command), failure.word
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
