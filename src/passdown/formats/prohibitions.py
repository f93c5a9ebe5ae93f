"""Find the commands and scripts that an English warning forbids. In doubt, it forbids none."""

import re
from contextlib import suppress

from passdown.formats.calls import Pattern

_TOOL = "git|gh|npm|npx|pnpm|yarn|pip|uv|cargo|docker|kubectl|helm|terraform|rm|sudo|bash|python3?"
_SCRIPT = r"[\w./-]+\.(?:sh|bash|py|[cm]?js|ts|rb|pl|ps1|bat|cmd)|(?:\.|bin|scripts|tools)/[\w/-]+"
_PROSE = (
    "in|on|at|from|to|for|with|without|against|here|now|or|nor|and|as|if|unless|until|when|while"
    "|before|after|because|since|by|again|yet|twice|outside|during|the|a|it|commands?|[a-z]{4,}ly"
)
_WORD = r"-{0,2}[\w./~][\w./:=@~-]*(?<![.:])"
# A command without backticks: a known program with the words up to the prose, or a script.
_BARE = (
    rf"(?:{_TOOL}|(?<=run )(?:make|sh))(?: (?!(?:{_PROSE})\b){_WORD})*|(?:{_SCRIPT})(?: -{_WORD})*"
)
# "Do not" gives an order only where a clause starts, unlike in "If you do not run it".
_CLAUSE = r"(?:^|[.;:,!(\u2013\u2014-] ?|\b(?:and|but|so|please) )"
_NEVER = rf"(?:\bnever|\bavoid|\b(?:must|should) ?n[o']t|{_CLAUSE}(?:do ?n'?t|do not|not))"
_NOT = rf"{_NEVER}(?: (?:ever|just|be|try to|\w+ly))*"
_RUN = r"(?P<run>(?:re-?)?(?:run|running|execut(?:e|ed|ing)|invok(?:e|ed|ing)|launch))"
_CODE = r"(?:the (?:\w+ )?)?(?:script |command )?`[^`]+`"
_RUNNABLE = rf"({_SCRIPT}|(\S*/)?[^./ ]+)( .*)?"  # anything but a file that is no script
_SURELY_A_COMMAND = rf"({_TOOL}|make|\S+\.sh|\./[^. ]+)( .*)?|.* -.*"
_FORMS = (
    rf"{_NOT} (?:(?:{_RUN}|use|using|call) )?(?P<all>{_CODE}(?:(?:, {_CODE})*,? n?or {_CODE})*)",
    rf"(?P<all>`[^`]+`)(?: script| command)? (?=must|should)(?:\w+ )?{_NOT} {_RUN}\b",
    rf"^(?P<all>{_CODE})[^`]*?{_NOT} {_RUN} it\b",
    rf"{_CLAUSE}(?:always )?(?:{_RUN}|use) {_CODE},? (?:instead of|rather than) (?P<all>{_CODE})",
)


def forbidden(warning: str) -> dict[str, Pattern]:
    """Map each of them, as it is written, to its pattern."""
    patterns: dict[str, Pattern] = {}
    text = " ".join(re.sub(r"\*\*|\s<[\w-]+>", "", warning[:2000]).split()).replace("\u2019", "'")
    text = re.sub(rf"`([^`]*)`|(?<![\w./-])({_BARE})(?![\w/-]|\.\w)", r"`\1\2`", text)
    text = re.sub(rf"` with (?:`(-[^`]+)`|(-{_WORD}))", r" \1\2`", text)
    text = re.sub(r"`[^`]+` without `?-", "", text)  # a pattern would stop the right call too
    for found in (each for form in _FORMS for each in re.finditer(form, text, re.IGNORECASE)):
        for code in re.findall("`([^`]+)`", found["all"]):
            shape = _RUNNABLE if found["run"] else _SURELY_A_COMMAND
            with suppress(ValueError):
                patterns |= {code: Pattern.read(code)} if re.fullmatch(shape, code) else {}
    return patterns
