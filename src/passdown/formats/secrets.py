"""Find likely credentials by their shape, or by the words beside them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# What it is, its prefixes, and the rest. In the rest, `H` is a hex digit, `A` a letter or digit,
# `U` one in upper case, and `W` and `B` a character of URL-safe and of plain base64.
_PREFIXED = (
    ("a 1Password key", "A3-", r"U{6}-[-0-9A-Z]{29,30}"),
    ("a 1Password key", "ops_eyJ", "B{100,}"),
    ("an Adobe secret", "p8e-", "A{32}"),
    ("an age key", "AGE-SECRET-KEY-1", "U{58}"),
    ("an Airtable token", "pat", r"A{14}\.H{64}"),
    ("an Alibaba access key", "LTAI", "A{20}"),
    ("an API key", "sk-ant- sk-proj- sk-svcacct- sk-admin-", "W{20,}"),
    ("an API key", "sk- pplx-", "A{32,}"),
    ("an API key", "sk_live_ rk_live_ sk_prod_ rk_prod_ sk_test_ rk_test_", "A{16,}"),
    ("an Artifactory token", "AKCp cmVmd", "A{59,69}"),
    ("an Authress key", "sc_ ext_ scauth_ authress_", r"A{5,30}\.A{4,6}\.acc[\w.+/=-]{42,}"),
    ("an AWS access key", "AKIA ASIA ABIA ACCA", "U{16}"),
    ("an AWS access key", "A3T", "U{17}"),
    ("an AWS Bedrock key", "ABSK bedrock-api-key-", "B{100,}"),
    ("a Brevo key", "xkeysib-", "H{64}-A{16}"),
    ("a ClickHouse key", "4b1d", "(?!H{38})A{38}"),
    ("a Cloudflare key", "v1.0-", "H{24}-H{146}"),
    ("a Databricks token", "dapi", "H{32}"),
    ("a DigitalOcean token", "doo_v1_ dop_v1_ dor_v1_", "H{64}"),
    ("a Doppler token", "dp.pt.", "A{40,}"),
    ("a Duffel token", "duffel_live_ duffel_test_", "W{42,}"),
    ("a Dynatrace token", "dt0c01.", r"A{24}\.A{64}"),
    ("an EasyPost key", "EZAK EZTK", "A{54}"),
    ("a Facebook token", "EAAC EAAM", "A{100,}"),
    ("a Flutterwave key", "FLWSECK_TEST- FLWSECK-", "A{12,}"),
    ("a Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", r"[\w+/-]{43,}"),
    ("a Frame.io token", "fio-u-", "W{62,}"),
    ("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", "A{30,}"),
    ("a GitHub token", "github_pat_", r"\w{30,}"),
    ("a GitLab token", "glpat- glrt- gldt- glft- glptt- glcbt-", r"W{20,}(?:\.[0-9a-z]{9})?"),
    ("a GitLab token", "glffct- glimt- glagent- gloas- glsoat- GR1348941", "W{20,}"),
    ("a GitLab session", "_gitlab_session=", "A{32}"),
    ("a Google API key", "AIza", "W{35,}"),
    ("a Grafana token", "glc_ eyJrIjoi", "B{32,}"),
    ("a Grafana token", "glsa_", "A{32}_H{8}"),
    ("a Harness key", "pat. sat.", r"W{22}\.A{24}\.A{20}"),
    ("a Heroku key", "HRKU-", "W{60,}"),
    ("an Infracost key", "ico-", "(?!H{32})A{32}"),
    ("an Intra42 secret", "s-s4t2ud- s-s4t2af-", "H{64}"),
    ("a Linear key", "lin_api_", "A{40}"),
    ("a Notion token", "ntn_", "A{46}"),
    ("an Octopus key", "API-", "U{26,32}"),
    ("an OpenShift token", "sha256~", "W{43}"),
    ("a package token", "npm_ hf_ api_org_ rubygems_ CLOJARS_", "A{34,}"),
    ("a package token", "pypi-AgE", "W{40,}"),
    ("a PlanetScale token", "pscale_tkn_ pscale_oauth_ pscale_pw_", r"[\w=.-]{31,}\w"),
    ("a Postman key", "PMAK-", "H{24}-H{34}"),
    ("a Prefect key", "pnu_", "A{36}"),
    ("a Pulumi token", "pul-", "H{40}"),
    ("a ReadMe key", "rdme_", "A{70}"),
    ("a Scalingo token", "tk-us-", "W{48}"),
    ("a SendGrid key", "SG.", r"W{22}\.W{43}"),
    ("a Sentry token", "sntrys_ sntryu_", r"[\w+/=]{64,}"),
    ("a SettleMint token", "sm_aat_ sm_pat_ sm_sat_", "A{16,}"),
    ("a Shippo token", "shippo_live_ shippo_test_", "H{40}"),
    ("a Shopify token", "shpat_ shpca_ shppa_ shpss_", "H{32}"),
    ("a signed web token", "eyJ", r"W{10,2000}+\.eyJW{10,8000}+\.W{10,}"),
    ("a Slack token", "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", r"\dW{10,}"),
    ("a Slack token", "hooks.slack.com/", r"(?:services|workflows|triggers)/[\w/]{21,}"),
    ("a Sourcegraph token", "sgp_", "(?:A{5,16}_)?H{40}"),
    ("a Square token", "EAAA", "W{60}"),
    ("a Square token", "sq0atp- sq0csp-", "W{22,}"),
    ("a Teams webhook", "webhook.office.com/webhookb2/", r"[\w@/-]{100,}"),
    ("a Twilio key", "SK", "H{32}"),
    ("a Vault token", "hvs. hvb.", "W{90,}"),
)  # fmt: skip
_ALPHABETS = {
    "H": "[0-9A-Fa-f]",
    "A": "[0-9A-Za-z]",
    "U": "[0-9A-Z]",
    "W": r"[\w-]",
    "B": "[0-9A-Za-z+/=]",
}
_SHORTEST = 16  # no prefixed token is shorter
# A match may not start inside a word; `\b` would miss one after `_` or an escaped line end.
_START = r"(?:(?<!A)|(?<=\\n))"

# What calls a value a credential. People choose passwords, so those need not look random.
_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<![a-z])pass|(?-i:Pass)|pwd|(?<![a-z])pw"
_NAME = (
    rf"(?i:(?P<password>{_PASSWORD})|secret|token|credentials?|(?<![a-z])auth"
    r"|(?:api|access|account|app|auth|client|deploy|encryption|licen[cs]e|master|private|secret"
    r"|service|signing|subscription)[ _-]?key|(?-i:(?<!PUBLIC)(?<!CACHE)_KEY))(?-i:(?![a-z]))"
)
_NAME_CLUES = ("pass", "pw", "secret", "token", "credential", "auth", "key")
# The rest of a name such as SECRET_KEY_BASE, unless it makes it the name of something else.
_SUFFIX = (
    r"(?:[_-]?(?!(?i:id|name|hash|digest|sha|file|path|dir|ur[il]|ref|arn|type|at|count)(?![a-z]))"
    r"(?:(?<=[_-])[A-Za-z0-9]{1,12}+|[A-Z][a-z]{1,12}+|\d{1,2})){0,3}"
)
_CLOSING, _OPENING = r"""[\\"'`*_\]”’]{0,4}+""", r"""[\\"'`*“‘]{0,4}+"""
# A value ends where the next field of a query or a connection string begins.
_VALUE = r"(?P<value>(?:(?![;&,][\w ]{1,20}=)[!#-&(-;=?-\[\]^_a-{}~]){8,}+)"
_PUNCTUATION = ".,;:*)]}"

# The other shapes: what it is, lower-case clues of which the text must hold one, and the pattern.
# A value is judged as a password where the group `password` matches, even if that is empty.
_UNPREFIXED = (
    (
        "a private key",
        ("private key",),
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?P<body>"
        r"(?:[A-Za-z0-9+/=\s\\:,]|-(?!----)){0,20000}+-----END [A-Z0-9 ]{0,50}-----"
        r"|(?s:.{0,120}?)B{32,}(?:(?:[\s>#\"',]|\\[nr]){1,12}B{16,})*)",
    ),
    ("a Terraform token", (".atlasv1.",), _START + r"A{14}\.atlasv1\.(?P<rest>W{60,})"),
    ("an Azure secret", ("q~",), _START + r"[\w~.]{3}\dQ~(?P<rest>[\w~.-]{31,34})"),
    ("a MaxMind key", ("_mmk",), _START + "A{6}_(?P<rest>A{29})_mmk"),
    (
        "a password in a URL",
        ("://",),
        r"://[^\s/:@]{0,100}:(?P<password>)(?P<value>(?!\d+/)[^\s@]{6,200})@",
    ),
    ("a token in a URL", ("://",), r"://(?P<value>\w{24,200}):?@"),
    (
        "a signed URL",
        ("sig=", "signature="),
        r"[?&][\w-]{0,10}[Ss]ig(?:nature)?=(?P<value>[\w%+/=-]{24,})",
    ),
    ("a bearer token", ("bearer ",), r"(?i:bearer) +(?P<value>[\w.~+/-]{16,}=*)"),
    ("a login in a header", ("basic ",), r"(?i:authorization[^\w]{1,6}basic) +(?P<value>B{12,})"),
    (
        "a password in a command",
        (" -u", " --user", "-user ", " --auth"),
        r" (?:-u ?|--(?:proxy-)?user[ =]|--auth[ =])"
        rf"{_OPENING}[\w.@+-]{{0,100}}:(?P<password>){_VALUE}",
    ),
    (
        "a password in a command",
        (" -p", " -a ", " -w "),
        r"(?:(?:mysql|mariadb|mongo|sshpass|sqlcmd|login|unzip|7z)[^\n]{0,150}? -[pP]"
        rf"|redis-cli[^\n]{{0,150}}? -a|ldap[^\n]{{0,150}}? -w) ?{_OPENING}(?P<password>){_VALUE}",
    ),
    (
        "a password in SQL",
        ("identified ",),
        rf"(?i:identified (?:with \w+ )?by) {_OPENING}(?P<password>){_VALUE}",
    ),
    (
        "an assigned secret",
        _NAME_CLUES,
        rf"{_NAME}{_SUFFIX}{_CLOSING}(?:: ?str)?[ \t]{{0,40}}+(?::=|=>|[:=|>]|value=)"
        rf"[*_]{{0,2}}\s{{0,40}}+{_OPENING}{_VALUE}",
    ),
)

# A word that could be a credential in a sentence: it has a digit, or a capital inside.
_ODD_WORD = rf"(?<!\S)\(?+{_OPENING}(?=\S{{0,40}}?(?:\d|[a-z][A-Z])){_VALUE}"
_NAMED = (
    rf"(?:{_NAME}|(?i:(?<![\w-])(?<!public )(?<!cache )key(?= is\b| for )|\blog ?in\b)){_SUFFIX}"
)
_IS = r"(?:(?: (?:for|of|on|in|to|at)(?: \S{1,40}){1,5}?)?(?: is| was| to|:| =| [-–—→]))?(?: now)?"
_NAMED_AFTER = rf"{_CLOSING} (?:as|is|for) (?:[\w'-]{{1,20}} ){{1,3}}{_NAME}"
_OTHER_THING = (
    r"(?i)(?:\b|_)(?:id|run|session|commit|build|job|request|trace|branch)\W*(?:is|was)?$"
)
_CODE_DATE_OR_PATH = r"[A-Za-z_](?:[\w.]+[(\[]|\w+\.[A-Za-z_]{2})|\d{4}-\d\d-\d\d|[\w-]+/[\w-]+[/.]"
_SYLLABLES = r"(?i)(?=...)(?:[^aeiouy\d]{0,3}[aeiouy]{1,2}){1,6}[^aeiouy\d]{0,3}"
# The end of a sentence, a list item, or a field of JSON or YAML.
_BREAK = r"""[.!?]\s|\n\s*(?:[-*#\n]|(?=\w+:))|["\]}],\s|,\s*(?="\w+":)"""
_REACH = 100  # characters between a name and its value


class Secret(NamedTuple):
    start: int
    end: int
    what: str


@cache
def _compiled(shape: str) -> re.Pattern[str]:
    """Compile a shape, with each alphabet's letter that stands before `{` or `)` written out."""
    spelled = re.sub(r"[HAUWB](?=[{)])", lambda letter: _ALPHABETS[letter[0]], shape)
    return re.compile(spelled, re.ASCII)


def _shapes_for(text: str) -> Iterator[tuple[str, str]]:
    """Give the shapes that the text could hold. Compiling them all would cost more than a write."""
    if long_words := " ".join(word for word in text.split() if len(word) >= _SHORTEST):
        for what, prefixes, rest in _PREFIXED:
            for prefix in prefixes.split():
                if prefix in long_words:
                    yield what, f"{_START}{re.escape(prefix)}(?P<rest>{rest})(?!A)"
    lowered = text.lower()
    for what, clues, shape in _UNPREFIXED:
        if any(clue in lowered for clue in clues):
            yield what, shape


def _is_placeholder(value: str) -> bool:
    """Tell whether it is filler, a manual's example or a few words, where randomness should be."""
    if re.search(r"(?i)example|x{6}|0{10}", value):
        return True
    word = r"(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,14}|[a-z]{0,6}\d{1,4})"
    return bool(re.fullmatch(rf"(?:{word}[_.-]++)++{word}?|(?:[A-Z][a-z]{{2,}})+", value))


def _looks_random(value: str) -> bool:
    """Tell whether it looks like a credential, and not a placeholder, a name or a phrase."""
    if re.search(r"(?i)example|x{6}|\.\.\.|://|\$[{(]|\{\{|^\$[A-Z_\d]+$", value):
        return False
    if _is_scrambled(value):
        return True
    if value[0] in "$<{%*[(/~." or re.fullmatch(
        r"(?:(?:[a-z]+|[A-Z]+|\d+)[_/-])+[^\W_]{1,12}", value
    ):
        return False
    if re.match(_CODE_DATE_OR_PATH, value):
        return False
    return any(c.isdigit() for c in value) and any(c.isalpha() for c in value)


def _is_scrambled(value: str) -> bool:
    """Tell whether a long stretch of it mixes digits or letter cases, and is mostly not words."""
    for run in re.findall(r"[A-Za-z0-9+!#$%^&*]{10,}", value):
        pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^A-Za-z]+", run)
        in_words = sum(len(p) for p in pieces if not p.isupper() and re.fullmatch(_SYLLABLES, p))
        if sum(not p.isalpha() for p in pieces) >= 3 or (
            len(pieces) >= 4 and in_words < 0.55 * len(run)
        ):
            return True
    return False


def _is_password(value: str) -> bool:
    """Tell whether a person may have chosen it as a password: `Summer2031!`, but not `argon2id`."""
    is_term = re.match(r"(?i)(?:sha|aes|base|pbkdf|argon|utf|rsa|oauth|ed|rfc|v)-?\d", value)
    return _is_scrambled(value) or (_looks_random(value) and not is_term)


def _in_sentences(text: str) -> Iterator[Secret]:
    """Find the values that a sentence or an option calls a credential."""
    for word in _compiled(_ODD_WORD).finditer(text):
        start, value = word.start("value"), word["value"].rstrip(_PUNCTUATION) or "."
        end = start + len(value)
        near = text[max(0, word.start() - _REACH) : word.start()]
        before = " ".join(re.split(_BREAK, near)[-1].split())
        is_named_after = bool(_compiled(_NAMED_AFTER).match(text, end))
        is_named = is_named_after or _compiled(_NAMED).search(before)
        if (
            is_named
            and _fits(value, before, is_named_after)
            and not _is_call_or_hash(text, start, end)
        ):
            yield Secret(start, end, "a password or a token")


def _fits(value: str, before: str, is_named_after: bool) -> bool:
    """Judge a value in a sentence: the further it is from its name, the more random it must be."""
    direct = _compiled(rf"{_NAMED}{_CLOSING}(?P<verb>{_IS}){_CLOSING}$").search(before)
    if direct and direct["password"] and (direct["verb"] or "--" in before):
        return _is_password(value)
    if not direct and re.search(_OTHER_THING, before):
        return False
    if re.fullmatch(r"(?i)[0-9a-f-]+", value):  # as a commit's name is, so leave no doubt
        is_called_so = bool(direct) or is_named_after or before.endswith((" is", " was"))
        return is_called_so and len(value) >= 20 and _looks_random(value)
    is_code_or_file = re.search(r"=[^=]|^[.~]|\.[a-z]{2,4}\b|\w\(", value)
    return (
        not is_code_or_file and len(value) >= 12 and _is_scrambled(value) and _looks_random(value)
    )


def _is_call_or_hash(text: str, start: int, end: int) -> bool:
    value = text[start:end]
    if value.isidentifier() and re.match(r"(?:\.\w+)*\(", text[end : end + 100]):
        return True
    if re.match(r"sha(?:1|256|384|512)[-=]", value):
        return True
    # Many keys are hex too, so the words before it must call it a hash.
    before = text[max(0, start - 40) : start].rpartition("\n")[2]
    named = re.search(r"(?i)hash(?:ed)?(?![a-z])|digest|checksum|sha-?\d|md5", before)
    return bool(named and re.fullmatch(r"(?i)[0-9a-f]{32,128}", value))


def _secret_span(match: re.Match[str]) -> tuple[int, int] | None:
    """Return where the credential lies in a match, or None if the match holds none."""
    parts = match.groupdict()
    if "rest" in parts:
        return None if _is_placeholder(parts["rest"]) else match.span()
    if "body" in parts:
        runs = _compiled("B{16,}").findall(parts["body"])
        mixed = (run for run in runs if run.lower() != run != run.upper())
        return match.span() if any(map(_looks_random, mixed)) else None
    start, value = match.start("value"), parts["value"].rstrip(_PUNCTUATION) or "."
    span = start, start + len(value)
    if parts.get("password") is None:
        is_secret = len(value) >= 12 and _looks_random(value)
    else:
        is_secret = _is_password(value)
    return span if is_secret and not _is_call_or_hash(match.string, *span) else None


def _candidates(text: str) -> Iterator[Secret]:
    for what, shape in _shapes_for(text):
        for match in _compiled(shape).finditer(text):
            if span := _secret_span(match):
                yield Secret(*span, what)
    if any(map(text.lower().__contains__, (*_NAME_CLUES, "login", "log in"))):
        yield from _in_sentences(text)


def find(text: str) -> Iterator[Secret]:
    """Find the likely secrets, in order. Two that overlap count as one."""
    found: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda each: each.start):
        if found and secret.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(found[-1].end, secret.end))
        else:
            found.append(secret)
    return iter(found)


def redact(text: str) -> str:
    pieces, done = [], 0
    for secret in find(text):
        pieces += [text[done : secret.start], "[REDACTED]"]
        done = secret.end
    return "".join(pieces) + text[done:]
