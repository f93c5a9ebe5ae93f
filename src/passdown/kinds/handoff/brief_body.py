"""Read a brief's body: its five sections under any usual headings, and the items in them."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from passdown.formats import frontmatter, markdown, names
from passdown.formats.document import Document
from passdown.formats.git_text import sides_of, without_markers
from passdown.formats.markdown import Section
from passdown.formats.problems import InvalidError, NotFoundError
from passdown.formats.text import CONFLICT_START, one_line, split_lines, trim
from passdown.kinds.handoff.kind import BYLINE, text_list
from passdown.store.store import Store

HEADINGS = {
    "state": "State",
    "next": "Next 1–3 actions",
    "blockers": "Blockers",
    "hazards": "Hazards / do-not",
    "pointers": "Pointers",
}
EMPTY = "None."
_HAZARDS_LABEL = re.compile(
    r"(?im)^[*_]{0,2}(hazards(?: ?/ ?do[- ]nots?)?|gotchas|warnings|pitfalls|caveats|known issues)"
    r"[*_:]{1,3}[ \t]*(?=\r?$)"
)
_LABEL = re.compile(r"(?m)^[*_]{0,2}(\w[\w /–-]{0,40}?)[*_:]{1,3}[ \t]*(?=\r?$)")
# Other signs alone may be the very thing that a hazard is about, as `..` and `/*` are.
_NOTHING = re.compile(
    r"[-\s]*|[*_][*_ ]+[*_]|\.\.\.|\[ ?\]"
    r"|[-+>*_(\[\s]*(none( (yet|known|recorded))?|n/a|nothing)[-*_)\].!\s]*"
)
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
# Code, quoted text and the indentation of a sub-item keep their spaces.
_SPACING = re.compile(
    r"""((`++)(?s:.*?)\2|"[^"\n]*"|(?<!\w)'[^'\n]*'|\n *(?=[-*+] |\d+[.)] ))|\s+"""
)
# After anything but a plain word, a dot may be part of a path, a range or a host's name.
_FULL_STOP = re.compile(r"((?:^| )[^\W\d_]{2,})\.\Z")


class Loose(NamedTuple):
    """A part of a brief that has none of the five roles."""

    title: str
    text: str
    own: list[int]  # its lines, with its heading


class Body(NamedTuple):
    sections: dict[str, list[Section]]
    texts: dict[str, str]  # by role; a section that says only "None." is empty
    loose: list[Loose]

    @property
    def others(self) -> list[tuple[str, str]]:
        return [(part.title, part.text) for part in self.loose]

    def items(self, role: str) -> list[str]:
        blocks = markdown.blocks(self.texts.get(role, ""))
        items = [trim(block) for block in blocks if not is_nothing(markdown.item_text(block))]
        may_repeat = role == "state" or any(map(lead_level, items))
        return items if may_repeat else list(dict.fromkeys(items))


def lead_level(item: str) -> int:
    """Rank an item that leads in those after it: a heading by its level, `On staging:` as 7."""
    if heading := re.match(r"(#{1,6}) ", item):
        return len(heading[1])
    return 7 if item.endswith((":", "**")) and markdown.item_text(item) == item else 0


def is_nothing(text: str) -> bool:
    short = text.strip().lower()
    return len(short) < 30 and short.isascii() and bool(_NOTHING.fullmatch(short))


def _as_meant(text: str) -> str:
    """The text with headings where a writer meant one, line for line. No hazard may go unread."""

    def spaced(line: re.Match[str]) -> str:
        return f"{line[1]} {line[2]}" if role_of(line[2]) else line[0]

    def ending(label: re.Match[str]) -> str:  # the brackets keep it from taking a role
        ends = role_of(label[1]) not in (None, "hazards") or reports_progress(label[1])
        return f"###### ({label[1]})" if ends else label[0]

    text = re.sub(r"(?m)^(#{2,6})\u00a0*(\w[^\r\n]*)", spaced, text)
    # At the deepest level, so that it ends at the next heading and ends no section itself.
    text, labels = _HAZARDS_LABEL.subn(r"###### \1", text)
    return _LABEL.sub(ending, text) if labels else text  # or at a label such as `Next steps:`


def outline(text: str) -> list[Section]:
    """The text's headings, with the labels that stand for one."""
    return markdown.sections(_as_meant(text))


def _is_title(headings: list[Section]) -> bool:
    """Whether the first heading names the brief. `Handoff: data hazards` is no list of them."""
    if not headings or headings[0].level > 1:
        return False
    title, alone = headings[0].title, all(other.level > 1 for other in headings[1:])
    return not role_of(title) or (alone and not role_of(title.partition(":")[0]))


def split_title(text: str) -> tuple[str, str]:
    """The title with its byline, if the text opens with one, and the rest."""
    lines, headings = split_lines(text), markdown.sections(text)
    if not _is_title(headings) or headings[0].start:
        return "", text
    end = headings[0].content
    filled = next((n for n in range(end, len(lines)) if lines[n].strip()), None)
    if filled is not None and re.match(BYLINE, lines[filled]):
        end = filled + 1
    return trim("".join(lines[:end])), trim("".join(lines[end:]))


def of(brief: Document) -> Body:
    """A brief's body, however damaged its file. Both sides of a conflict count."""
    brief = brief.salvaged()
    if brief.text.startswith(CONFLICT_START):
        sides = sides_of(brief.text)[1:]
        return parse("\n".join(_body_text(brief.with_text(side)) for side in sides))
    return parse(without_markers(_body_text(brief)))


def _body_text(brief: Document) -> str:
    brief = brief.with_text(frontmatter.unwrapped(brief.text))
    try:
        return brief.body if brief.has_front_matter else brief.text
    except InvalidError:
        # Front matter that was never closed runs on to the next rule, over whole sections.
        header = brief.text.removesuffix(brief.body) or brief.text
        first = re.search(r"(?m)^# .*\s+^(author: |## )|^## ", header)
        return brief.text[first.start() :] if first else brief.body


def parse(text: str) -> Body:
    text = markdown.without_open_block(text)
    lines, headings = split_lines(text), outline(text)
    if _is_title(headings):
        title, *headings = headings
        lines[title.start : title.content] = ["\n"] * (title.content - title.start)
    named = list(_named(headings))
    shallowest = {role: min(s.level for r, s in named if r == role) for role in dict(named)}
    sections: dict[str, list[Section]] = {}
    taken = [False] * len(lines)
    texts: dict[str, str] = {}
    # Deepest first, so that hazards filed under another section are still hazards.
    for role, section in sorted(named, key=lambda pair: -pair[1].level):
        if role == "hazards" or section.level == shallowest[role]:
            span = range(section.start, section.stop)
            own = trim("".join(lines[n] for n in span if n >= section.content and not taken[n]))
            taken[section.start : section.stop] = [True] * len(span)
            sections.setdefault(role, []).append(section)
            own = "" if is_nothing(own) else markdown.contain(own, 2)
            texts[role] = "\n\n".join(filter(None, [texts.get(role), own]))
    return Body(sections, texts, _loose(lines, headings, taken))


def _named(headings: list[Section]) -> Iterator[tuple[str, Section]]:
    """The sections that have a role. Inside the state, only the word itself opens hazards."""
    state_stop = named_stop = 0
    for section in headings:
        role = role_of(section.title)
        if role == "state" and section.level > 1:
            state_stop = max(state_stop, section.stop)
        if role == "hazards" and section.start < state_stop:
            role = role if is_plainly_hazards(section.title) else None
        if not role and section.start >= named_stop and is_marked_as_warning(section.title):
            role = "hazards"
        if role:
            named_stop = max(named_stop, section.stop)
            yield role, section


def _loose(lines: list[str], headings: list[Section], taken: list[bool]) -> list[Loose]:
    first = headings[0].start if headings else len(lines)
    own = [n for n in range(first) if not re.match(BYLINE, lines[n])]
    filled = [n for n in own if lines[n].strip()]
    parts, done = [], 0
    if filled:
        own = [n for n in own if n >= filled[0]]
        parts.append(Loose("the opening text", trim("".join(lines[n] for n in own)), own))
    for section in headings:
        if section.start >= done and not taken[section.start]:
            done = section.stop
            own = [n for n in range(section.start, done) if not taken[n]]
            text = "".join(lines[n] for n in own if n >= section.content)
            parts.append(Loose(section.title, trim(text), own))
    return parts


def render_section(role: str, text: str, level: int = 2) -> str:
    return f"{'#' * level} {HEADINGS[role]}\n\n{markdown.contain(text, level) or EMPTY}"


def join_items(items: list[str]) -> str:
    """Join items into one text, with a blank line on each side of any that is no list item."""
    text, listed_before = "", False
    for item in items:
        listed = markdown.item_text(item) != item
        text += ("" if not text else "\n" if listed and listed_before else "\n\n") + item
        listed_before = listed
    return text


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


def text_key(text: str) -> str:
    """Put text in the form in which it is compared: unwrapped, and without its full stop."""
    return _FULL_STOP.sub(r"\1", _SPACING.sub(lambda found: found[1] or " ", text.strip()))


def hazard_key(item: str) -> str:
    return text_key(markdown.item_text(item))


def distinct(*lists: Iterable[str]) -> dict[str, str]:
    """Map keys to items, without repeats. The same words under two headings are two items."""
    found: dict[str, str] = {}
    places: dict[str, set[str]] = {}
    for items in lists:
        leads: dict[int, str] = {}
        for item in items:
            key, level = hazard_key(item), lead_level(item)
            leads = {n: lead for n, lead in leads.items() if not level or n < level}
            place, seen = " ".join(leads.values()), places.setdefault(key, set())
            if not seen or (place and seen.isdisjoint({place, ""})):
                found[f"{place} {key}" if seen else key] = item
                seen.add(place)
            leads |= {level: key} if level else {}
    return found


def mark(role: str, key: str) -> str:
    """Name an item by a hash, as `ends`, `keeps` and `restated` do."""
    return names.short_hash(key if role == "hazards" else f"{role} {key}", 12)


def marked(body: Body) -> dict[str, tuple[str, str]]:
    """Map the mark of each hazard, blocker and next action to its role and its markdown."""
    keyed = ((role, distinct(body.items(role))) for role in ("hazards", "blockers", "next"))
    return {mark(role, key): (role, item) for role, items in keyed for key, item in items.items()}


def ended(
    fields: Mapping[str, Any], store: Store, but_in: Container[str] = ()
) -> dict[str, tuple[str, str]]:
    """Look up the role and markdown of the items that a brief's `ends` names, by their marks."""
    named = (entry.partition(" ") for entry in text_list(fields, "ends"))
    held = (
        (m, r.data.get("items", {}))
        for m, _, id in named
        if id not in but_in
        for r in store.index.get(id)
    )
    return {mark: items[mark] for mark, items in held if mark in items}


def dropped(hazards: list[str], named: Sequence[str], notices: list[str]) -> dict[str, str]:
    """Map each named hazard to what is left of it. A name is its text, or words only it has."""
    changes: dict[str, str] = {}
    for text in named:
        for hazard in matching(hazards, text):
            changes[hazard] = _without(changes.get(hazard, hazard), text, notices)
    return changes


def candidates(hazards: list[str], text: str) -> list[str]:
    """The hazards that the text names best."""
    if not text.strip():
        return []
    # A leading `*` may be one of the words, or a bullet.
    for wanted in (text, markdown.item_text(text) or text):
        found = (
            [h for h in hazards if hazard_key(h) == text_key(wanted)]
            or [h for h in hazards if _loosened(hazard_key(h)).lower() == _loosened(wanted).lower()]
            or [h for h in hazards if _mentions(h, wanted, re.NOFLAG)]
            or [h for h in hazards if _mentions(h, wanted)]
        )
        if found:
            break
    return found


def matching(hazards: list[str], text: str, noun: str = "hazard") -> list[str]:
    """The one hazard that the text names, in each of its spellings."""
    matches = candidates(hazards, text)
    if len(set(map(hazard_key, matches))) != 1:
        listed = "; ".join(repr(one_line(hazard_key(h), 70)) for h in (matches or hazards)[:20])
        trouble = f"{len(matches)} {noun}s match" if matches else f"no {noun} matches"
        hint = f"Quote words that only one has. They are: {listed}" if listed else ""
        raise NotFoundError(f"{trouble} {text!r}", hint or f"There are no {noun}s.")
    return matches


def _loosened(text: str) -> str:
    """Loosen text for a search: one line, with no escaped `#` and no full stop."""
    return re.sub(r"(?<=[\w`)])\.\Z", "", one_line(text).replace("\\#", "#"))


def _mentions(hazard: str, text: str, flags: int = re.IGNORECASE) -> bool:
    """Whether the hazard has these words whole: `80` is not in `8080`, nor `.` in `..`."""
    uncut = r"(?!(?<=[0-9A-Za-z])[0-9A-Za-z]|(?<=\.)\.)"
    return bool(
        re.search(uncut + re.escape(_loosened(text)) + uncut, _loosened(hazard_key(hazard)), flags)
    )


def _without(hazard: str, text: str, notices: list[str]) -> str:
    """The hazard without the named table row or sub-item, or nothing if it has no such part."""
    lines, wanted = hazard.split("\n"), hazard_key(text) or text
    if len(lines) >= 4 and re.fullmatch(r"[|:\s]*-[-|:\s]*", lines[1]):
        rows = matching(lines[2:], text)
        return "\n".join(line for line in lines if line not in rows)
    head, *parts = markdown.blocks(markdown.item_text(hazard)) or [""]
    if _mentions(head, wanted) or not any(_mentions(part, wanted) for part in parts):
        if len(lines) > 1 and _loosened(hazard_key(hazard)).lower() != _loosened(wanted).lower():
            whole = one_line(markdown.item_text(hazard), 600)
            notices.append(f"All of this hazard was dropped: {whole}")
        return ""
    remains = {part: _without(trim(part), text, notices) for part in matching(parts, text)}
    rest = "".join(p if p not in remains else remains[p] and remains[p] + "\n" for p in parts)
    only_led_in = not rest and head.rstrip().endswith(":")
    return "" if only_led_in else markdown.list_item(trim(head + rest))
