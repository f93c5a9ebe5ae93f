"""Basic Memory: each observation is a fact, and so is the rest of its note."""

import re
from collections.abc import Iterator

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.text import split_lines, trim
from passdown.importers.item import Item, Link, text_of
from passdown.importers.readers import pages
from passdown.importers.source import Source, readable

# A checkbox, a link and a timecode are not categories.
_CATEGORY = re.compile(r"\[(?![ xX-]\]|[\d:.,]+\])([^\[\]()\n]{1,80})\]\s+(?=\S)")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_QUALIFIER = re.compile(r"@(\w+):(\d\S*)\s+(?=\S)")
_RELATION = re.compile(rf"""(?:"(?P<quoted>[^"\n]+)"|(?P<word>[\w-]+)) +{pages.WIKI_LINK}""")


def _list_items(page: Document) -> Iterator[tuple[int, str, str]]:
    """Yield each block's line and text, and what it says if it is a list item."""
    line = page.body_line
    for block in markdown.blocks(page.body):
        text = markdown.item_text(block)
        yield line, block, text if text != trim(block) else ""
        line += len(split_lines(block))


def _observation(note: Item, line: int, text: str) -> Item | None:
    category, tags = _CATEGORY.match(text), _TAG.findall(text.partition("\n")[0])
    if not category and (not tags or text.startswith("[") or _RELATION.match(text)):
        return None
    said = text[category.end() :] if category else text
    qualifier = _QUALIFIER.match(said)
    return Item(
        file=note.file,
        line=line,
        key=f"{note.key}\n{text}",
        content=[note.title, text],
        body=f"{note.title}: {said[qualifier.end() :] if qualifier else said}",
        type=(category[1].strip() if category else "") or "observation",
        status=note.status,
        personal=note.personal,
        date=note.date,
        tags=list(dict.fromkeys([*tags, *note.tags])),
        links=[Link("about", readable(note.file)), *pages.wiki_links(said)],
        fields={qualifier[1]: qualifier[2]} if qualifier else {},
    )


def _read(source: Source) -> Iterator[Item]:
    for page in pages.pages(source):
        note = pages.item_of(source, page, "note")
        note.title = text_of(page.fields.get("title")) or pages.base_name(page.path)
        if permalink := text_of(page.fields.get("permalink")):
            note.key = note.id = permalink
        observations, rest, relations = [], [], []
        for line, block, text in _list_items(page):
            if observation := _observation(note, line, text):
                observations.append(observation)
                gap = "\n" if not split_lines(block)[-1].strip() else ""
                rest.append(block if block.lstrip()[0].isdigit() else gap)  # steps stay in order
                continue
            rest.append(block)
            if typed := _RELATION.match(text):
                relations.append(Link(typed["quoted"] or typed["word"], typed["target"].strip()))
        note.body = _without_empty_heading(trim("".join(rest)))
        related = {link.target for link in relations}
        others = [link for link in note.links if link.relation != "links_to"]
        loose = [link for link in pages.wiki_links(note.body) if link.target not in related]
        note.links = [*others, *relations, *loose]
        # A new observation is a new record, and no change to its note.
        fields = {key: value for key, value in page.fields.items() if key != "modified"}
        note.content = [note.title, fields, note.body.split()]
        yield note
        yield from observations


def _without_empty_heading(text: str) -> str:
    lines = split_lines(text)
    for section in reversed(markdown.sections(text)):
        if section.title.lower() == "observations" and not markdown.content_of(lines, section):
            return trim("".join(lines[: section.start] + lines[section.stop :]))
    return text


def _is_note(page: Document) -> bool:
    # A static site's pages have a permalink too, but it starts with a slash.
    if text_of(page.fields.get("permalink"))[:1] not in ("", "/"):
        return True
    titles = {section.title.lower() for section in page.sections}
    return "observations" in titles and any(_CATEGORY.match(t) for *_, t in _list_items(page))


FORMAT = pages.format_of("basic-memory", "Basic Memory's notes", _is_note, _read, "basic-memory")
