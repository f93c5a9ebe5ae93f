"""Find likely credentials by their shape. Prose about passwords is not one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# A match may not start inside a word; `\b` would miss one after `_` or an escaped line end.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\n))"
_SHAPES = {
    "a private key": (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[A-Za-z0-9+/=\s\\:,]|-(?!----)){0,20000}+-----END [A-Z ]{0,50}-----"
        r"|(?:\s*[A-Za-z0-9+/=]{16,})*)"
    ),
    "a GitHub token": _START + r"(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})",
    "a GitLab token": _START + r"glpat-[\w-]{20,}",
    "an AWS access key": _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "a Google API key": _START + r"AIza[\w-]{35}",
    "a Slack token": r"xox[abeprs]-\d[\w-]{10,}|hooks\.slack\.com/services/T[\w/]{20,}",
    "an API key": (
        _START + r"(?:sk-(?:ant-|proj-)[\w-]{20,}|sk-[A-Za-z0-9]{32,}|[sr]k_live_[A-Za-z0-9]{16,})"
    ),
    "a package token": _START + r"(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z0-9]{34,})",
    "a signed web token": _START + r"eyJ[\w-]{10,2000}+\.eyJ[\w-]{10,8000}+\.[\w-]{10,}",
    "a password in a URL": r"://[^\s/:@]{1,100}:(?P<value>[^\s/@]{6,200})@",
    "a bearer token": r"[Bb]earer +(?P<value>[\w.~+/-]{24,}=*)",
    "an assigned secret": (
        r"(?i:password|passwd|secret|token|api[_-]?key|(?:access|secret)[_-]key)"
        r"""\\?["']? ?[:=] ?\\?["']?(?P<value>[\w+/=!@#%^&*~-]{12,})"""
    ),
}
# Compiling every shape costs more than most writes, and most text has none of these.
_CLUES = (
    "private key", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "akia", "asia",
    "aiza", "xox", "hooks.slack", "sk-", "k_live_", "npm_", "pypi-", "hf_", "eyj", "://", "bearer",
    "passw", "secret", "token", "key",
)  # fmt: skip


class Secret(NamedTuple):
    start: int
    end: int
    what: str


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {what: re.compile(shape, re.ASCII) for what, shape in _SHAPES.items()}


def _looks_random(value: str) -> bool:
    """Whether it looks like a credential, and not a placeholder, a name or a phrase."""
    if value[0] in "$<{%*" or re.fullmatch(r"(?:(?:[a-z]+|[A-Z]+|\d+)[_/-])+[^\W_]{1,12}", value):
        return False
    return any(c.isdigit() for c in value) and any(c.isalpha() for c in value)


def find(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    if not any(clue in lowered for clue in _CLUES):
        return
    for what, pattern in _patterns().items():
        for match in pattern.finditer(text):
            if "value" not in pattern.groupindex:
                yield Secret(*match.span(), what)
            elif _looks_random(match["value"]):
                yield Secret(*match.span("value"), what)


def redact(text: str) -> str:
    pieces, done = [], 0
    for secret in sorted(find(text)):
        if secret.start >= done:
            pieces += [text[done : secret.start], "[REDACTED]"]
        done = max(done, secret.end)
    return "".join(pieces) + text[done:]
