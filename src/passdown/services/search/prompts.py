"""Find what a long query asks for, among the logs and code that were pasted into it."""

import re
from functools import lru_cache
from itertools import islice

_LONGEST_LINE = 2_000
_MOST_LINES = 600  # half from each end
_MOST_SKIMMED = 20_000  # lines between those, of which only errors are kept
_MOST_CHARACTERS = 16_000
_MOST_ERRORS = 3
_LEAD = 600
_ERROR = re.compile(r"(?i:error|exception|fatal|panic|fail(ed|ure))\b|\bE[A-Z]{4,}\b|\bERR")
# A time, a level, a stack frame, a fence or a prompt at the start, or code at the end.
_PASTED = re.compile(
    r"^(\W{0,2}\d[\d:./-]{4}|\W?[A-Z]{3,}\b|\s+(at|File)\b|Traceback|```|[$>] )|[;{}]$|\w:\d+\b"
)


@lru_cache(maxsize=1)  # each step of one search asks
def read(query: str) -> tuple[str, str]:
    """The lines that say what is wanted, and the text to take words from.

    Those lines are the first one. Where most lines were pasted, they are the first and the last
    that were typed, and the last errors. Lines that differ only in their numbers count once.
    """
    every = query.strip().split("\n")
    if len(every) > _MOST_LINES:
        end = _MOST_LINES // 2
        middle = (line for line in every[end:-end][:_MOST_SKIMMED] if _ERROR.search(line[:_LEAD]))
        every = [*every[:end], *islice(middle, end), *every[-end:]]
    if len(every) == 1:
        return every[0][:_MOST_CHARACTERS], every[0][:_MOST_CHARACTERS]
    lines = [line[:_LONGEST_LINE].rstrip() for line in every if line.strip()]
    typed = [line for line in lines if not _PASTED.search(line)]
    lead = lines[:1]
    is_log = 2 * len(typed) <= len(lines) > 3
    lines = list({re.sub(r"\b[\da-f]*\d\w*", "", line): line for line in lines}.values())
    if is_log:
        errors = [line for line in lines if _ERROR.search(line)][-_MOST_ERRORS:]
        lead = [line[:_LEAD] for line in dict.fromkeys([*typed[:1], *typed[-1:], *errors])]
    text, half = "\n".join(lines), _MOST_CHARACTERS // 2
    if len(text) > _MOST_CHARACTERS:
        text = "\n".join([*lead, text[:half], text[-half:]])
    return "\n".join(lead), text
