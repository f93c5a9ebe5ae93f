"""The five sections of a brief, under whichever headings its author chose."""

import re
from typing import NamedTuple

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.markdown import Section
from passdown.formats.merging import sides_of, without_markers
from passdown.formats.text import CONFLICT_START, split_lines, trim
from passdown.kinds.handoff.artifact import BYLINE

HEADINGS = {
    "state": "State",
    "next": "Next 1–3 actions",
    "blockers": "Blockers",
    "hazards": "Hazards / do-not",
    "pointers": "Pointers",
}
EMPTY = "None."
_ROLES = {
    # First, so that a heading which names hazards beside something else keeps them.
    "hazards": r"(?!(fixed|resolved|removed|retired) (the|hazards)\b)(\w+ ){0,3}hazards\b.*"
    r"|hazard|do nots?|don ts",
    "state": r"(current )?(state|status)( (as of|\d).*)?",
    "next": r"next( (\d|up\b|actions?\b|steps?\b).*)?|(immediate )?(next )?actions",
    "blockers": r"((open|current|known) )?blockers?\b.*|blocked( on| by)?",
    "pointers": r"pointers?\b.*",
}
_HAZARDS_LABEL = re.compile(r"(?im)^[*_]{0,2}hazards(?: ?/ ?do[- ]nots?)?[*_:]{1,3}[ \t]*(?=\r?$)")
_LABEL = re.compile(r"(?m)^[*_]{0,2}(\w[\w /–-]{0,40}?)[*_:]{1,3}[ \t]*(?=\r?$)")
_NOTHING = re.compile(r"[\W_]*(none( (yet|known|recorded))?|n/a|nothing)?[\W_]*")


class Body(NamedTuple):
    sections: dict[str, list[Section]]
    texts: dict[str, str]  # by role; a section that says only "None." is empty
    others: list[tuple[str, str]]  # the title and text of all else

    def items(self, role: str) -> list[str]:
        blocks = markdown.blocks(self.texts.get(role, ""))
        items = [trim(block) for block in blocks if not is_nothing(markdown.item_text(block))]
        return items if role == "state" else list(dict.fromkeys(items))


def is_nothing(text: str) -> bool:
    short = text.strip().lower()
    return len(short) < 30 and short.isascii() and bool(_NOTHING.fullmatch(short))


def _role_of(title: str) -> str | None:
    words = " ".join(re.findall(r"[a-z0-9]+", re.sub(r"\(.*\)", "", title[:200].lower())))
    words = re.sub(r"^\d+ ", "", words)
    return next((role for role, shape in _ROLES.items() if re.fullmatch(shape, words)), None)


def _as_meant(text: str) -> str:
    """The text with headings where a writer meant one, line for line. No hazard may go unread."""

    def spaced(line: re.Match[str]) -> str:
        return f"{line[1]} {line[2]}" if _role_of(line[2]) else line[0]

    def ending(label: re.Match[str]) -> str:  # the brackets keep it from taking a role
        return label[0] if _role_of(label[1]) in (None, "hazards") else f"###### ({label[1]})"

    text = re.sub(r"(?m)^(#{2,6})\u00a0*(\w[^\r\n]*)", spaced, text)
    # At the deepest level, so that it ends at the next heading and ends no section itself.
    text, labels = _HAZARDS_LABEL.subn("###### Hazards", text)
    return _LABEL.sub(ending, text) if labels else text  # or at a label such as `Next steps:`


def _is_title(headings: list[Section]) -> bool:
    """Whether the first heading names the brief. `Handoff: data hazards` is no list of them."""
    if not headings or headings[0].level > 1:
        return False
    title, alone = headings[0].title, all(other.level > 1 for other in headings[1:])
    return not _role_of(title) or (alone and not _role_of(title.partition(":")[0]))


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
    """A brief's body. Where a merge left it in conflict, both sides count."""
    if brief.text.startswith(CONFLICT_START):
        return parse("\n".join(brief.with_text(side).body for side in sides_of(brief.text)[1:]))
    return parse(without_markers(brief.body))


def parse(text: str) -> Body:
    text = markdown.without_open_block(text)
    lines, headings = split_lines(text), markdown.sections(_as_meant(text))
    if _is_title(headings):
        title, *headings = headings
        lines[title.start : title.content] = ["\n"] * (title.content - title.start)
    named = [(role, section) for section in headings if (role := _role_of(section.title))]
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
    return Body(sections, texts, _others(lines, headings, taken))


def _others(lines: list[str], headings: list[Section], taken: list[bool]) -> list[tuple[str, str]]:
    first = headings[0].start if headings else len(lines)
    opening = trim(re.sub(BYLINE, "", "".join(lines[:first])))
    others, done = [("the opening text", opening)] if opening else [], 0
    for section in headings:
        if section.start >= done and not taken[section.start]:
            done = section.stop
            text = "".join(lines[n] for n in range(section.content, done) if not taken[n])
            others.append((section.title, trim(text)))
    return others


def render_section(role: str, text: str, level: int = 2) -> str:
    return f"{'#' * level} {HEADINGS[role]}\n\n{markdown.contain(text, level) or EMPTY}"


def join_items(items: list[str]) -> str:
    """List items follow each other directly; a paragraph needs a blank line on each side."""
    text, listed_before = "", False
    for item in items:
        listed = markdown.item_text(item) != item
        text += ("" if not text else "\n" if listed and listed_before else "\n\n") + item
        listed_before = listed
    return text
