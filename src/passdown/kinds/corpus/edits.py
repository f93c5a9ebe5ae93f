"""The two writes, `set` and `onboard`, as pure edits that can be applied again after a race."""

import re
from collections.abc import Mapping, Sequence

from passdown.formats import frontmatter, markdown
from passdown.formats.document import Document
from passdown.formats.git_text import marker_line
from passdown.formats.merging import merge_text
from passdown.formats.names import blob_id, random_suffix, short_hash
from passdown.formats.problems import ConflictError, NotFoundError, UsageError, invalid
from passdown.formats.text import trim
from passdown.kinds.corpus import outline
from passdown.kinds.corpus.layout import BASE_FIELD, PATH, SECTIONS, TITLE

_DRAFT = "passdown_draft"
Applied = tuple[Document, list[str]]  # the new corpus, and notices


class ClashError(ConflictError):
    """A section changed on both sides. The edit's draft now holds both."""


def parsed(text: str) -> Document:
    return Document.from_text("the text", text.removeprefix("\ufeff"))


def _headed(texts: Mapping[str, str]) -> str:
    return "\n\n".join(f"## {name}\n\n{text}".rstrip() for name, text in texts.items()) + "\n"


class SetSections:
    source = "user_update"  # for the corpus's field of that name

    def __init__(self, texts: Mapping[str, str], notices: Sequence[str] = ()) -> None:
        self.texts = {name: markdown.nested(text) for name, text in texts.items()}
        self.given = self.texts  # all that may be sent, by the name that an error gives it
        self.summary = f"Update {', '.join(texts)}"
        self.base = ""  # the blob that the user's text was written against, if known
        self.draft_id = short_hash(_headed(self.texts), 10)
        self._notices = [*notices]
        for name, text in texts.items():
            if self.texts[name] != trim(text):
                self._notices.append(f"Adjusted headings or fences to keep the text in {name}.")

    @classmethod
    def of(cls, given: Sequence[tuple[str, str]]) -> "SetSections":
        """Make the edit from a text for each section, which may start with its heading."""
        texts: dict[str, str] = {}
        for typed, text in given:
            name, document = outline.section_name(typed), parsed(text)
            if name in texts:
                raise UsageError(f"{name} is named twice", "Give one text for each section.")
            if _is_corpus(document) or _DRAFT in document.readable_fields:
                picked = cls.within(text, [name])
                if len(given) == 1:
                    return picked
                text = picked.texts[name]
            else:
                text = _without_heading(document, name)
            texts[name] = text
        renamed = (typed for typed, _ in given if not outline.known(typed.lstrip("#")))
        return cls(texts, [f"{typed} means {outline.meant(typed)} here." for typed in renamed])

    @classmethod
    def within(cls, text: str, only: Sequence[str]) -> "SetSections":
        """Make the edit from one text with a heading for each section, such as a draft."""
        document = parsed(text)
        fields = document.readable_fields
        if _DRAFT in fields and (line := marker_line(document.text)):
            hint = "Keep the lines that you want, remove the markers, and send it again."
            raise invalid("the draft", line, "conflict", "both versions are still here", hint)
        found = outline.outline(document)
        present = [name for section in found if (name := outline.known(section.title))]
        names = [outline.section_name(typed) for typed in only] or present
        if not names:
            hint = "Name one, as in `passdown corpus set Skills`, or start the text with ## Skills."
            raise UsageError("no section is named, and the text has no section's heading", hint)
        for name in names:
            if name not in present:
                hint = f"Add the heading `## {name}`, or give one text for each section."
                raise NotFoundError(f"the text has no section {name}", hint)
            if present.count(name) > 1:
                raise UsageError(f"the text has two sections {name}", "Join them into one.")
        others = (section for section in found if not outline.known(section.title))
        unknown = [s.title for s in others if s.level > 1 or outline.content(document, s)]
        if "".join(document.body_lines[: found[0].start]).strip():
            unknown.insert(0, "the opening text")
        notices = [f"Not sent, as no section of the format: {', '.join(unknown)}."]
        texts = {name: outline.text_of(document, name) for name in names}
        edit = cls(texts, notices if unknown and not only else ())
        if re.fullmatch(r"[0-9a-f]{40}", base := str(fields.get(BASE_FIELD))):
            edit.base = base
        whole = set(names) == set(present) and not unknown
        if whole and re.fullmatch(r"[0-9a-f]{10}", id := str(fields.get(_DRAFT))):
            edit.draft_id = id  # so that success removes the draft, even an edited one
        return edit

    def apply(self, current: Document | None, base: Document | None, now: str) -> Applied:
        """Replace the sections, merged with what others have written to them since `base`."""
        document, notices = current or outline.skeleton(), [*self._notices]
        texts, clashes = dict(self.texts), []
        for name, ours in self.texts.items():
            theirs = markdown.nested(outline.text_of(document, name))
            was = markdown.nested(outline.text_of(base, name)) if base else theirs
            if theirs not in (was, ours):
                merged, clashed = merge_text(was, ours, theirs)
                texts[name] = trim(merged)
                clashes += [name] if clashed else []
                notices.append(f"{name} had changed elsewhere; that change is merged with yours.")
            elif theirs and not ours:
                notices.append(f"{name} is now empty.")
            notices += outline.repeat_notices(document, name)
        if clashes:
            # A new name, so that repeating the command cannot overwrite a half-settled draft.
            self.texts, self.draft_id = texts, random_suffix(10)
            self.base = blob_id(document.data)  # the draft has taken in the other side's change
            raise ClashError(
                f"the same lines of {', '.join(clashes)} were changed elsewhere",
                "It has both versions: keep the lines that you want, and remove the markers.",
            )
        for name, text in texts.items():
            same = text == markdown.nested(outline.text_of(document, name))
            document = document if same else outline.with_section(document, name, text)
        return document, notices

    def draft(self) -> str:
        """Return the user's text, in the form that `resend` takes."""
        header = frontmatter.render({_DRAFT: self.draft_id, BASE_FIELD: self.base or None})
        return f"{header}\n{_headed(self.texts)}"

    def resend(self, draft: str) -> list[str]:
        return ["set", "--file", draft]


def _without_heading(document: Document, name: str) -> str:
    lines = document.body_lines
    for heading in document.sections[:1]:
        opens = not "".join(lines[: heading.start]).strip() and document.body == document.text
        if opens and heading.level <= outline.LEVEL and outline.meant(heading.title) == name:
            return "".join(lines[heading.content :])
    return document.text


class Onboard:
    """The edit that starts a corpus or imports a résumé. It only adds, so it needs no base."""

    def __init__(self, text: str | None, complete: bool) -> None:
        if text is not None and not parsed(text).text.strip():
            raise UsageError("the résumé is empty", "Name a markdown file that has text in it.")
        self._resume = None if text is None else parsed(text).at(PATH)
        self._complete = complete
        self.texts = _sections_of(self._resume) if self._resume else {}
        self.given = {"the résumé": self.draft()}
        self.source = "manual_import" if self._resume else "onboarding"
        plain = "Complete onboarding" if complete else "Start the corpus"
        # In ASCII, since git gets it as an argument, whatever the locale.
        self.summary = "Import a resume" if self._resume else plain
        self.base = ""
        self.draft_id = short_hash(self.draft(), 10)

    def apply(self, current: Document | None, base: Document | None, now: str) -> Applied:
        if current is None and self._resume and _is_corpus(self._resume):
            document, notices = self._resume, list[str]()
        else:
            document, notices = self._imported(current or outline.skeleton())
        return outline.completed(document, now) if self._complete else document, notices

    def _imported(self, document: Document) -> Applied:
        notices = []
        if list(self.texts) == ["Profile"]:
            notices.append("No heading such as `## Experience` was found, so all is in Profile.")
        for name, text in self.texts.items():
            held = outline.text_of(document, name)
            if f"\n{text}\n" in f"\n{held}\n":
                continue
            if outline.filled_lines(held):
                if not outline.filled_lines(text):
                    continue
                text = f"{held}\n\n{text}"
                notices.append(f"{name} had text already; the résumé's was added after it.")
            elif name not in SECTIONS:
                notices.append(f"Kept {name} as a section of its own.")
            document = outline.with_section(document, name, text)
        return document, notices

    def draft(self) -> str:
        return self._resume.text if self._resume else ""

    def resend(self, draft: str) -> list[str]:
        source = ["--from", draft] if draft else []
        return ["onboard", *source, *(["--complete"] if self._complete else [])]


Edit = SetSections | Onboard


def _is_corpus(document: Document) -> bool:
    return document.title.casefold() == TITLE.casefold()


def _sections_of(resume: Document) -> dict[str, str]:
    """Sort a résumé's text by section, and drop none. An unknown heading stays a section."""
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
        name = "" if _is_corpus(resume) else f"- Full Name: {title.title}\n\n"
        lines = [*lines[: title.start], name, trim("".join(lines[title.content :]))]
    text = markdown.nested("".join(lines))
    header = trim(resume.text[: len(resume.text) - len(resume.body)]).split("\n")[1:-1]
    if header and not _is_corpus(resume):
        text += "\n\n" + "\n".join(["````yaml", *header, "````"])
    return trim(text)
