"""Read a status written in prose. Only a plain statement about the whole record retires one."""

import re
from dataclasses import dataclass, field

from passdown.importers.source import PARTLY, SUPERSEDED_BY, SUPERSEDES, Link

_STAGES = ("", "draft", "stable", "deprecated")
STATUS_WORD = re.compile(
    r"(?i)(?<![\w/-])(?:(?P<draft>draft|proposed|on hold|pending|(?:in|under) review|^review$"
    r"|not yet (?:accepted|approved|adopted|decided)|^deferred|^postponed)"
    r"|(?P<stable>stable|accepted|approved|adopted|implemented|reinstated"
    r"|^(?:active|agreed|amended|completed?|current|decided|done|final|in effect|ratified))"
    r"|(?P<deprecated>deprecated|super[sc]eded|replaced|obsoleted?|archived|retired"
    r"|^outdated|no longer (?:accepted|valid|applies|applicable|active|in effect|in use)"
    r"|(?P<refused>rejected|withdrawn|declined|abandoned|reverted|revoked|rescinded"
    r"|^(?:cancell?ed|dropped|denied|discarded|dismissed|won['\u2019]?t (?:do|fix))"
    r"|(?:not|never)[ -](?:accepted|approved|adopted)))"
    r"|(?P<supersedes>super[sc]edes|replaces))(?![\w/]|-(?!by\b)\w)"
)
# While a status is read, each link is its number between two private characters.
_LINK = re.compile(
    r"\[\[(?P<page>[^\[\]|#\\\n]{1,300})[^\[\]\n]{0,300}\]\]"
    r"|\[(?P<label>[^\[\]]{0,300})\]\(<?(?P<file>[^()#<>\"]{1,300})[^()]{0,300}\)"
)
_NAME = re.compile(
    r"(?i)\ue000(?P<link>\d+)\ue001|(?P<file>\b\w[\w-]{0,200}\.md\b)"
    r"|\b(?P<code>(?:[a-z]{1,20}-){1,3}adr-(?:[a-z]{1,20}-)?\d{1,8}|adr-[a-z]{1,20}-\d{1,8})\b"
    r"|(?:\badr[-_ #]{0,2}(?P<number>\d{1,8})|(?<![\w./-])(?P<bare>\d{1,8})(?![-/]|\.\d))(?!\w)"
)
MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    r"(?i)(?:\b(?:on|in|since|as of) )?\b(?:\d{4}-\d\d(?:-\d\d)?|\d\d?[./]\d\d?[./]\d{4}"
    rf"|(?:\d\d?(?:st|nd|rd|th)? )?{MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})\b(?!-\w)"
    r"|\b(?:in|since) (?:19|20)\d\d\b"
)
_LOG_LINE = re.compile(r"[-*+| ]*(\d{4}-\d\d-\d\d)(?!-)")
_CANCELLED = re.compile(
    r"(?ms)~~.{1,500}?~~|<(s|del|strike)>.{1,500}?</\1>|<!--.{0,500}?-->|^ ?[-*+] \[ \][^\n]*"
)
_SENTENCE_END = re.compile(r"[.!;](?:\s|$)|\n")
# The only words that may stand before a status word that speaks of the whole record.
_LEADS_IN = {
    "this", "the", "it", "adr", "decision", "record", "status", "is", "was", "has", "been",
    "and", "but", "fully", "later", "now", "then",
}  # fmt: skip
_LATER = re.compile(r"(?i)\b(?:later|now|then)\b|→|->")
_BY = re.compile(r"(?i)[\W_]*(?:by|with|in favou?r of)\b")
_ENDS_THERE = re.compile(r"(?i)[^\w:\ue000\n]*(?:$|[\n,;.(]|(?:because|since|as|due)\b)")
_NOTHING = re.compile(r"(?i)[^\w\ue000]*(?:$|(?:n/?a|none|nothing|null|tbd|not?)(?![\w-]))")
_FIRST_OF_LIST = re.compile(r"(?i)(?:\W|\b(?:the|decisions?|records?|adrs?)\b)*")
_NEXT_OF_LIST = re.compile(r"(?i)(?:[,&/+]|\band|\n *[-+])[\W_]{0,8}$")
_PART_WORDS = r"\b(?:in parts?|part(?:ial)?ly|partial|mostly|largely)\b"
_IN_PART = re.compile(f"(?i){_PART_WORDS}")
_SOME_SECTIONS = re.compile(r"(?i)\b(?:except|sections?)\b|[§?]")
_CONDITION = re.compile(
    r"(?i)\b(?:only|if|once|until|unless)\b"
    r"|^(?:['\u2019]s|[ (,]*(?:for(?! \w+ reasons)|regarding|where|when|with respect|as to))\b"
)
_REST_HOLDS = re.compile(
    r"(?i)\b(?:the rest|otherwise|still) "
    r"(?:holds?|stands?|remains?|appl|valid|unchanged|in force|in effect|of this)"
)


@dataclass
class Verdict:
    """What a status says of its record."""

    status: str = ""  # a fact's, or nothing where the words have no counterpart
    links: list[Link] = field(default_factory=list)
    refused: bool = False  # rejected or taken back, so that it replaces nothing
    in_doubt: bool = False  # it has words that may retire a record, and they were not acted on


def is_blank(text: str) -> bool:
    """Tell whether a field is empty, or holds a filler such as `N/A`."""
    return bool(_NOTHING.match(text))


def _in_date_order(text: str) -> str:
    """Sort the lines of a dated log oldest first, and mark each as the later one."""
    lines = text.split("\n")
    dates = {n: found[1] for n, line in enumerate(lines) if (found := _LOG_LINE.match(line))}
    moved = dict(zip(dates, sorted(dates, key=dates.__getitem__), strict=True))
    return "\n".join(f"Later {lines[moved[n]]}" if n in moved else s for n, s in enumerate(lines))


def _simplify(text: str) -> tuple[str, list[str]]:
    """Strip markup and dates from a status, and return it with the targets of its links."""
    targets: list[str] = []

    def numbered(link: re.Match[str]) -> str:
        targets.append((link["page"] or link["file"]).strip())
        claim = re.match(r"(?i)super[sc]ede(?:s|d by) ", link["label"] or "")
        return f"{claim[0] if claim else ''}\ue000{len(targets) - 1}\ue001"

    text = _CANCELLED.sub("", re.sub("[\ue000\ue001]", "", text)).replace("<br>", "\n")
    text = _LINK.sub(numbered, _in_date_order(re.sub(r"[^\S\n]+", " ", text)))
    text = re.sub(r"(?m)^ ?[-*+] (?:\[[xX]\])?", "- ", text)
    text = re.sub(r"[*`]|(?<!\w)_+|(?<!_)_+(?!\w)", "", text)
    text = re.sub(r"(?<=[\w,]) ?\n ?(?=[a-z])", " ", text)  # a sentence that was wrapped
    return _DATE.sub("", text).strip(), targets


def _named(text: str, targets: list[str]) -> tuple[list[str], int]:
    """Return the records that the text begins by listing, and where the list ends."""
    names: list[str] = []
    end = 0
    for name in _NAME.finditer(text):
        gap = text[end : name.start()]
        if names:
            goes_on = _NEXT_OF_LIST.search(gap) and not re.search(r"\. |\n[^- ]", gap)
        else:
            goes_on = bool(_FIRST_OF_LIST.fullmatch(gap))
        counts = name["bare"] and re.match(r" (?!and\b)[a-z]", text[name.end() : name.end() + 6])
        if not goes_on or (counts and not name["bare"].startswith("0")):  # as in `2 services`
            break
        number = name["number"] or name["bare"]
        written = targets[int(name["link"])] if name["link"] else name["file"] or name["code"]
        names.append(written or f"ADR-{int(number):04}")
        end = name.end()
    return names, end


class _Reader:
    """Takes each status word in turn, with the text on both sides of it."""

    def __init__(self, targets: list[str], rest_holds: bool) -> None:
        self.verdict = Verdict()
        self.contradicted = False
        self._targets, self._rest_holds = targets, rest_holds
        self._after_names = False

    def take(self, before: str, word: re.Match[str], after: str) -> str:
        """Act on one word, and return the text that is left for the next."""
        *earlier, lead = _SENTENCE_END.split(before)
        of_another = self._after_names and not earlier  # as in `Supersedes ADR-1 (rejected)`
        plain = set(re.findall(r"[\w\ue000]+", _IN_PART.sub("", lead).lower())) <= _LEADS_IN
        self._after_names = False
        if word["supersedes"] or word["deprecated"]:
            by = _BY.match(after) if word["deprecated"] and not word["refused"] else None
            of_another = of_another and ("(" in lead or not (by or word["supersedes"]))
            rest = after[by.end() :] if by else after
            if not ((by or word["supersedes"]) and is_blank(rest)):
                return self._retire(word, lead, rest, plain and not of_another, bool(by))
        elif plain and not of_another and (not self.verdict.status or _ENDS_THERE.match(after)):
            self._advance("draft" if word["draft"] else "stable", lead)
        return after

    def _advance(self, status: str, lead: str) -> None:
        verdict = self.verdict
        if _STAGES.index(status) > _STAGES.index(verdict.status):
            verdict.status = status
        elif _LATER.search(lead):
            verdict.status, verdict.refused = status, False
            verdict.links = [link for link in verdict.links if link.relation != SUPERSEDED_BY]
        elif verdict.status == "deprecated" and "(" not in lead:
            self.contradicted = all(link.relation != SUPERSEDED_BY for link in verdict.links)

    def _retire(self, word: re.Match[str], lead: str, rest: str, plain: bool, by: bool) -> str:
        verdict, is_first = self.verdict, not self.verdict.status
        is_successor = by or (is_first and word[0].lower().startswith("super"))
        relation = SUPERSEDES if word["supersedes"] else SUPERSEDED_BY if is_successor else ""
        said = re.sub(rf"(?i)^\W*{_PART_WORDS}\W*(?:by\b)?", "", rest)
        names, end = _named(said, self._targets) if relation or said != rest else ([], 0)
        if relation == SUPERSEDED_BY and not by and re.match(r"[^\w\ue000\n]*\n", said):
            names, end = [], 0  # with no `by`, a link on a later line may be anything
        if by and rest.startswith(":") and not names:
            plain = plain and is_first  # a form's field, which may hold a filler
        self._after_names = bool(names)
        remark = _SENTENCE_END.split(said[end:], maxsplit=1)[0]
        in_part = said != rest or _IN_PART.search(f"{lead} {remark}")
        limited = self._rest_holds or bool(_SOME_SECTIONS.search(remark))
        limited = limited or bool(relation and _CONDITION.search(remark))
        if plain and (in_part or (limited and not word["refused"])):
            verdict.links += [Link(PARTLY + (relation or SUPERSEDED_BY), name) for name in names]
            verdict.in_doubt |= not in_part
            verdict.status = verdict.status or ("" if word["supersedes"] else "stable")
        elif plain and word["supersedes"]:
            verdict.links += [Link(SUPERSEDES, name) for name in names]
            verdict.in_doubt |= not names and bool(_NAME.search(remark))
        elif plain and (is_first or by or _LATER.search(lead) or _ENDS_THERE.match(rest)):
            verdict.links += [Link(SUPERSEDED_BY, name) for name in names]
            verdict.status, verdict.refused = "deprecated", bool(word["refused"])
        else:
            verdict.in_doubt |= verdict.status != "deprecated"
        return said[end:]


def read(status: str) -> Verdict:
    """Judge a status, such as `Accepted, later superseded by ADR-7`."""
    text, targets = _simplify(status)
    reader = _Reader(targets, bool(_REST_HOLDS.search(text)))
    words = list(STATUS_WORD.finditer(text))
    starts = [*(word.start() for word in words), len(text)]
    before = text[: starts[0]]
    for word, stop in zip(words, starts[1:], strict=True):
        before = reader.take(before, word, text[word.end() : stop])
    return Verdict(in_doubt=True) if reader.contradicted else reader.verdict
