"""A markdown résumé, sorted into the corpus's sections. None of its text is dropped."""

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.text import trim
from passdown.kinds.corpus import outline
from passdown.kinds.corpus.layout import SECTIONS, TITLE


def is_corpus(document: Document) -> bool:
    return document.title.casefold() == TITLE.casefold()


def sections_of(resume: Document) -> dict[str, str]:
    """Text by section. A heading that the corpus does not have becomes a section of its own."""
    lines = resume.body_lines
    level = min(
        (h.level for h in resume.sections if outline.section_for(h.title)), default=outline.LEVEL
    )
    tops = [heading for heading in resume.sections if heading.level <= level]
    # What comes before the first familiar heading is the name, the job title and the address.
    first = next((n for n, top in enumerate(tops) if outline.section_for(top.title)), len(tops))
    tops = tops[first:]
    cuts = [*(top.start for top in tops), len(lines)]
    pieces = {"Profile": [_opening(resume, cuts[0])]}
    names = [outline.section_for(top.title) or top.title or "Profile" for top in tops]
    for top, name, stop in zip(tops, names, cuts[1:], strict=True):
        # Where several headings share one section, each stays to tell its part from the others.
        shared = names.count(name) > 1 or name == "Profile"
        start = top.start if shared and name in SECTIONS and not outline.known(top.title) else None
        text = "".join(lines[top.content if start is None else start : stop])
        pieces.setdefault(name, []).append(markdown.nested(text))
    joined = {name: trim("\n\n".join(filter(None, texts))) for name, texts in pieces.items()}
    return {name: text for name, text in joined.items() if text}


def _opening(resume: Document, stop: int) -> str:
    title = resume.sections[0] if resume.title and resume.sections[0].start < stop else None
    lines = resume.body_lines[:stop]
    if title:
        name = "" if is_corpus(resume) else f"- Full Name: {title.title}\n\n"
        lines = [*lines[: title.start], name, trim("".join(lines[title.content :]))]
    text = markdown.nested("".join(lines))
    header = trim(resume.text[: len(resume.text) - len(resume.body)]).split("\n")[1:-1]
    if header and not is_corpus(resume):
        text += "\n\n" + "\n".join(["````yaml", *header, "````"])
    return trim(text)
