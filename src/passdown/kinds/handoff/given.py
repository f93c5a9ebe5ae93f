"""Turn the text that a writer hands off into a brief's sections, and say what was assumed."""

import re

from passdown.formats import frontmatter, markdown
from passdown.formats.text import at_most, one_line, split_lines, trim, with_newline, without_fence
from passdown.kinds.handoff import brief_body, headings

_REPLY = re.compile(
    r"(?:([^\n#`]{1,200})\n++)?((`{3,}+)(?:markdown|md)\n(?s:.*)\n\3)(?:\n++([^\n`]{1,200}))?"
)
_NEGATIVE = r"(?i)(?<![-\w./])(never|not|no|avoid|\w+n['’]t)(?![-/]|\.?\w)"


def listed(titles: list[str]) -> str:
    return "; ".join(at_most([one_line(title, 60) for title in titles], 8))


def unquoted(text: str, notices: list[str]) -> str:
    """The file without a fence around it, or the line that a model says before and after that."""
    reply = _REPLY.fullmatch(with_newline(text).strip())
    if (
        reply
        and (reply[1] or reply[4])
        and brief_body.parse(inner := without_fence(reply[2])).sections
    ):
        said = [line for line in (reply[1], reply[4]) if line]
        notices.append(f"Left out the text around the fence: {listed(said)}")
        text = inner
    return frontmatter.unwrapped(text)


def as_state(text: str, notices: list[str]) -> str:
    """The text with each heading marked that would otherwise open the brief's hazards."""
    lines = split_lines(markdown.contain(text, 2))
    for section in brief_body.outline("".join(lines)):
        if headings.is_plainly_hazards(section.title):
            lines[section.start] = re.sub("(?i)hazards", r"\g<0> (state)", lines[section.start])
    _note_warnings(text, notices)
    return "".join(lines)


def _note_warnings(state: str, notices: list[str]) -> None:
    titles = [s.title for s in brief_body.outline(state) if headings.role_of(s.title) == "hazards"]
    if titles:
        notices.append(
            f"These are part of the state, and go when it is replaced: {listed(titles)}. "
            "Add what must last with --hazard."
        )


def with_prohibitions(text: str) -> str:
    """The text with a heading such as `Do not touch` repeated in each item that depends on it."""
    found = brief_body.parse(text).sections.get("hazards", [])
    lines = split_lines(text)
    for section in sorted(found, key=lambda section: -section.start):
        has_inner = any(section.start < other.start < section.stop for other in found)
        if has_inner or not headings.is_prohibition(section.title):
            continue
        lead = re.sub(r"^[\W\d]+|[*_:\s]+$", "", section.title)
        items = [trim(b) for b in markdown.blocks(markdown.content_of(lines, section))]
        for n, item in enumerate(items):
            own = markdown.item_text(item)
            is_whole = re.search(_NEGATIVE, own[:30]) or brief_body.is_nothing(own)
            if not is_whole and not own.startswith(("#", "|", "```", "~~~")):
                items[n] = markdown.list_item(f"{lead}: {own}")
        text = markdown.replace_section(text, section, brief_body.join_items(items))
    return text


def split_state(text: str, notices: list[str]) -> tuple[str, str | None]:
    """Take the state out of a file that has no section of that name. Returns the rest, and it.

    The state is the sections that report progress or, if none does, all that has no other role.
    """
    title, rest = brief_body.split_title(text)
    body, lines = brief_body.parse(text), split_lines(markdown.without_open_block(text))
    if "state" in body.sections:
        _note_warnings(body.texts["state"], notices)
        return text, None
    if not body.sections and not markdown.sections(rest):
        return title, rest or None
    progress = [other for other in body.loose if headings.reports_progress(other.title)]
    chosen = [other for other in progress or body.loose if other.text]
    moved = {n for other in chosen for n in other.own}
    if not moved:
        return text, None
    kept = "".join(line for n, line in enumerate(lines) if n not in moved)
    inner = [section for section in markdown.sections("".join(lines)) if section.start in moved]
    deeper = max(3 - min((section.level for section in inner), default=3), 0)
    for section in inner:
        lines[section.start : section.content] = [""] * (section.content - section.start)
        lines[section.start] = f"{'#' * min(section.level + deeper, 6)} {section.title}\n"
    notices.append(f"The state now comes from: {listed([other.title for other in chosen])}.")
    return trim(kept), trim("".join(lines[n] for n in sorted(moved)))
