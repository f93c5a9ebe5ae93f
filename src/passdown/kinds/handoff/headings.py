"""What a heading in a brief means, in the words that writers ordinarily use."""

import re

_TRAPS = (
    r"(gotchas?|pitfalls?|footguns?|landmines?|traps|caveats|warnings|cautions?|dangers"
    r"|guardrails|sharp edges|known (issues|problems|bugs|limitations|risks))"
)
_EMPHASIS = r"((known|important|critical|key|common|other|open|current|major) )*"
_PROHIBITION = (
    r"(do not|don t|never|avoid)( \w+){0,3}|(what|things) (not to \w+|to (avoid|not \w+))"
)
_WARNINGS = (
    rf"{_EMPHASIS}({_TRAPS}|warning|risks)( (and|or|to|for|when|that|you|we|i)\b.*| \w+ed\b.*)?"
    rf"|(\w+ ){{1,3}}(and {_EMPHASIS}{_TRAPS}|gotchas|pitfalls|footguns|landmines)"
    rf"|((things|what) to )?watch (outs?|for)( for)?|danger( zone)?|hard rules|{_PROHIBITION}"
)
_ROLES = {
    # First, so that a heading which names hazards beside something else keeps them.
    "hazards": r"(?!(fixed|resolved|removed|retired) (the|hazards)\b)(\w+ ){0,3}hazards\b.*"
    r"|hazard|do nots?|don ts",
    "state": r"(current )?(state|status)( (as of|\d).*)?",
    "next": r"next( (\d|up\b|actions?\b|steps?\b).*)?|(immediate )?(next )?actions"
    r"|(\w+ ){0,2}next (\w+ ){0,2}(steps?|actions?|tasks?)|what (s|is|to do) (next|left)"
    r"|what you need to do|remaining( work| tasks| steps)?"
    r"|(open|pending|outstanding) (tasks|work|items)|to ?dos?",
    "blockers": r"((open|current|known) )?blockers?\b.*|blocked( on| by)?",
    "pointers": r"pointers?\b.*",
}
_PROGRESS = (
    r"(?!definition of)(.* )?(state|status|progress|summary|done|completed?|accomplish\w+|shipped"
    r"|implemented|changed|changes made|tl dr|what (we|i) did|what works"
    r"|where (we|things|it|i))\b.*"
)
_MARKED = r"(?i)[⚠⛔🚫]|\bhard rules?\b"
_PAST = r"(?i)\b(fixed|resolved|removed|retired|solved|cleared|silenced|addressed)\b"


def _words(title: str) -> str:
    plain = re.sub(r"[&/+,]", " and ", re.sub(r"\(.*\)", "", title[:200].lower()))
    return re.sub(r"^(\d+ )+", "", " ".join(re.findall(r"[a-z0-9]+", plain)))


def role_of(title: str) -> str | None:
    """Which of the five sections the heading opens, if any."""
    words = _words(title)
    lead = _words(re.split(r":| [-–—]+ ", title)[0])  # as in `Gotchas: read these first`
    if re.fullmatch(_WARNINGS, lead) and not re.search(_PAST, title):
        return "hazards"
    return next((role for role, shape in _ROLES.items() if re.fullmatch(shape, words)), None)


def is_marked_as_warning(title: str) -> bool:
    """Whether a heading on any subject carries a warning sign, or ends in a prohibition."""
    is_marked = re.search(_MARKED, title[:200]) or is_prohibition(title)
    return bool(is_marked) and not (reports_progress(title) or re.search(_PAST, title))


def is_plainly_hazards(title: str) -> bool:
    """Whether the heading is the brief's own word for hazards, with no subject added."""
    return bool(re.fullmatch(r"(?i)\W*hazards(\W+do[- ]nots?)?\W*", title))


def is_prohibition(title: str) -> bool:
    """Whether the items under the heading mean their opposite without it."""
    tail = re.split(r":| [-–—]+ ", title)[-1]  # as in `Settled: do not reopen`
    return any(re.fullmatch(rf"{_PROHIBITION}|do nots|don ts", _words(t)) for t in (title, tail))


def reports_progress(title: str) -> bool:
    return bool(re.fullmatch(_PROGRESS, _words(title)))
