"""Turn an imported active context into the next brief."""

import re

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError
from passdown.formats.text import command_line
from passdown.kinds.handoff import brief_body, rotation
from passdown.kinds.handoff.composing import Request
from passdown.kinds.handoff.kind import BRIEF
from passdown.kinds.handoff.layout import current_path
from passdown.store.change import Change

_MOST_BYTES = 30_000  # a context may have few lines and still be too long to read at each start
_CUTS = (100, 50, 20, 5, 1)  # lines a section, tried in turn
_LINE_WIDTH = 100


def is_blank(brief: Document | None) -> bool:
    """Tell whether there is no brief, or only an empty one that `init` or `undo` wrote."""
    if brief is None:
        return True
    try:
        fields, body = BRIEF.fields(brief), brief_body.parse(brief.body)
    except InvalidError:
        return False
    said = body.others or any(body.texts.values())
    is_handed_off = fields.get("supersedes") and not fields.get("undoes")
    return not (said or is_handed_off or fields.get("scope_links"))


def _sections(text: str) -> dict[str, str]:
    """Sort the text into the brief's sections. Text under another heading joins the state."""
    body = brief_body.parse(text)
    others = [
        markdown.contain(own if title == "the opening text" else f"### {title}\n\n{own}", 2)
        for title, own in body.others
    ]
    title = brief_body.split_title(text)[0].strip("# ")
    title = "" if re.fullmatch(r"(?i)\W*active ?context\W*", title) else markdown.contain(title, 6)
    state = "\n\n".join(filter(None, [title, body.texts.get("state"), *others]))
    return dict.fromkeys(brief_body.HEADINGS, "") | body.texts | {"state": state}


def _cut(text: str, lines: int) -> str:
    kept = "\n".join(text[: lines * _LINE_WIDTH].split("\n")[:lines])
    return text if kept == text else f"{markdown.contain(kept, 2)}\n\n(Cut short; see Pointers.)"


def _trial(change: Change, sections: dict[str, str], pointer: str, slug: str) -> Change:
    """Hand off in a Change of its own, so that a handoff which is refused leaves no trace."""
    pointers = brief_body.join_items([*filter(None, [sections["pointers"]]), f"- {pointer}"])
    parts = (sections | {"pointers": pointers}).items()
    text = "\n\n".join(brief_body.render_section(*part) for part in parts)
    trial = Change(change.store, "", change.options)
    rotation.rotate(trial, Request(text=text, slug=slug))
    trial.judge()
    return trial


def hand_off(
    change: Change, text: str, label: str, slug: str, fact_id: str, keep: bool
) -> tuple[str, bool]:
    """Write the text as the next brief, cut to fit if need be.

    Returns the brief's id, and whether it points to a fact that must hold the whole text.
    """
    sections, origin = _sections(text), f"Imported from `{label}`"
    whole = f"{origin}, which is kept whole: `{command_line('passdown show', fact_id)}`"
    attempts = [(sections, whole if keep else origin)] if len(text.encode()) <= _MOST_BYTES else []
    attempts += [({role: _cut(own, n) for role, own in sections.items()}, whole) for n in _CUTS]
    while True:
        texts, pointer = attempts.pop(0)
        try:
            trial = _trial(change, texts, pointer, slug)
            break
        except InvalidError as fault:
            if not attempts or all(problem.code != "over-budget" for problem in fault.problems):
                raise
    for path, _, data in trial.edits:
        change.put(Document(path, data or b""))
    change.notices += trial.notices
    brief = change.read(current_path(change.store))
    assert brief
    return str(brief.fields["brief_id"]), pointer == whole
