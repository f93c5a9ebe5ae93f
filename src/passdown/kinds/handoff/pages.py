"""Briefs, plans and notes in the view."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import ClassVar

from markupsafe import Markup

from passdown.formats import secrets
from passdown.formats.document import Document
from passdown.formats.text import split_lines
from passdown.kinds.handoff import brief_body, chains, priming
from passdown.kinds.handoff.api import Handoffs, Tracks
from passdown.kinds.handoff.kind import BRIEF, BYLINE, TRACK
from passdown.kinds.handoff.reading import PastBrief, Track
from passdown.kinds.handoff.records import entries_of
from passdown.services.pages.declare import List, Page, Pages, Section, by_field, by_noun, by_tag
from passdown.services.pages.snapshot import LONGEST_TEXT, Item
from passdown.store.answers import Part, PrimeRequest
from passdown.store.index.records import Record
from passdown.worktree.git import Git

_ROLES = tuple(brief_body.HEADINGS)
_HISTORY = {"history": "Briefs", "compare": "Compare", "writes": "Runs", "notes": "Notes"}


def _plan_order(item: Item) -> tuple[bool, ...]:
    return "plan" not in item.record.keys, item.record.status != "in_progress"


class HandoffItem(Item):
    @cached_property
    def labels(self) -> list[str]:
        undoing = partial(self.store.index.with_key, "undoes", text=False)
        is_undone = any(not undoing(correction.id) for correction in undoing(self.record.id))
        return [*super().labels, *["undone"] * (is_undone and self.retired)]

    @property
    def noun(self) -> str:
        return self.record.kind.rpartition("_")[2]

    @property
    def opening(self) -> object:
        return self.record.data.get("outcome") or super().opening


class BriefItem(HandoffItem):
    keeps_its_file = False


class NoteItem(HandoffItem):
    template = "handoff/note.html"

    @cached_property
    def entries(self) -> list[tuple[str, str, str]]:
        """List each entry's time, author and text. With no byline, it is the file's author's."""
        found = []
        for entry in entries_of(Document.from_text(self.record.path, self.body(LONGEST_TEXT))):
            heading, _, rest = entry.text.partition("\n")
            remark = heading.split(None, 2)[2:]  # after `###` and the time
            text = (rest if entry.time else entry.text).strip("\n")
            if byline := re.match(BYLINE, text):
                text = text[byline.end() :]
            text = "\n\n".join([*(remark if entry.time else ()), text]).strip("\n")
            author = byline[1] if byline else self.record.author
            found += [(entry.time[:5], author, text)] if text or entry.time else []
        return found

    @property
    def authors(self) -> list[str]:
        if self.record.text.count("author:") <= bool(self.record.author):
            return super().authors
        return list(dict.fromkeys(author for _, author, _ in self.entries if author))

    @property
    def opening(self) -> object:
        return self.entries[-1][-1] if self.entries else ""


class HandoffPages(Pages):
    sections = (
        Section(10, "History", "How the brief changed, and what each run wrote.", _HISTORY),
        Section(30, "Plans", "Work that outlasts one run.", {"plans": ""}),
    )
    lists = (
        List(
            "plans", "Plans", ["work_plan"],
            {"state": lambda item: [*item.labels, *["active"] * ("plan" in item.record.keys)],
             "scope": by_field("scope_kind"), "tag": by_tag},
            "A plan holds work that outlasts one run, from its outcome to how it ended.",
            'passdown plan open checkout --outcome "Customers can pay by card."',
            _plan_order,
        ),
        List(
            "notes", "Notes and reports", ["progress_note", "operator_report"],
            {"kind": by_noun, "author": lambda item: item.authors},
            "Notes are each day's running log, and a report is the record of one run.",
            'passdown note "The sandbox rejects amounts over 999.99."',
        ),
    )  # fmt: skip
    items: ClassVar = {
        **dict.fromkeys([TRACK.name, "operator_report", "work_plan"], HandoffItem),
        "progress_note": NoteItem,
        BRIEF.name: BriefItem,
    }
    hidden_fields = ("artifact_kind", "brief_id", "plan_id", "closure_summary")

    def routes(self) -> Iterator[Page]:
        yield Page("history", "handoff/history.html", self.briefs)
        yield Page("compare", "handoff/compare.html")

    def data(self) -> Mapping[str, Callable[[], object]]:
        briefs = self.snapshot.own(BRIEF.name)
        return {self.brief_key(item): partial(_compared_lines, item) for item in briefs}

    def successors(self, item: Item) -> Iterable[Item | None]:
        return [self.brief] if item.record.kind == BRIEF.name else super().successors(item)

    @property
    def plans(self) -> list[Item]:
        active = (item for item in self.snapshot.own("work_plan") if "plan" in item.record.keys)
        return sorted(active, key=_plan_order)

    @cached_property
    def tracks(self) -> list[tuple[Track, Item | None, list[str]]]:
        """List each track, those at work first, with its item and its marks."""
        snapshot, found = self.snapshot, []
        elsewhere = {Git(root).branch() for root in snapshot.store.git.other_worktrees()}
        for track in Tracks(snapshot.memory).list(all=True):
            marks = {
                "here": track.current and not snapshot.public,
                "another worktree": track.branch in elsewhere - {""},
                "not merged": track.branch not in {"", *elsewhere},
                "landed": track.landed,
                "closed": track.status == "closed",
            }
            if (item := snapshot.at(track.path, track.id)) or not snapshot.public:
                found.append((track, item, [mark for mark, holds in marks.items() if holds]))
        return sorted(found, key=lambda row: row[0].landed or row[0].status == "closed")

    @cached_property
    def brief(self) -> Item | None:
        return self.snapshot.find(BRIEF.current(self.snapshot.store))

    @property
    def has_brief_file(self) -> bool:
        return self.snapshot.store.tree.exists(BRIEF.current(self.snapshot.store))

    @cached_property
    def briefs(self) -> list[tuple[PastBrief, Item | None]]:
        """The chain, newest first, and then any brief that it does not reach."""
        chain = Handoffs(self.snapshot.memory).brief_history() if self.brief else ()
        found = [(past, self.snapshot.at(past.path or "", past.id)) for past in chain]
        reached = {item for _, item in found}
        for item in (item for item in self.snapshot.own(BRIEF.name) if item not in reached):
            r = item.record
            found.append((PastBrief(r.id, r.path, r.date, "not in the chain", r.author, []), item))
        return found

    def brief_key(self, item: Item) -> str:
        return "brief." + item.url.removeprefix("records/").removesuffix(".html")

    @cached_property
    def parts(self) -> list[Part]:
        """List what `prime` makes of the briefs, less what has a panel of its own on Now."""
        store, found = self.snapshot.store, list[Part]()
        heads = [BRIEF.current(store), *(p for chain in chains.every(store) for p in chain.heads)]
        if self.snapshot.public and store.git.ignored(heads):
            texts = [self.brief.body(LONGEST_TEXT)] if self.brief else []
            return [Part("state", "The project's brief", texts, 0)] if texts else []
        with store.noting():  # a subagent's request gets the same parts, and counts as no reading
            found += priming.parts(store, PrimeRequest(essentials=True))
        left_out = {"tracks", "links", "open_plans", *["worktree_hazards"] * self.snapshot.public}
        return sorted((p for p in found if p.items and p.name not in left_out), key=_place)

    def drawn(self, part: Part) -> Markup:
        text = brief_body.join_items([*part.items])
        if not part.title:  # so that a brief's id leads to its page
            text = re.sub(r"(?<=[Bb]rief )(\S+)(?=: )", r"`\1`", text, count=1)
        text, store = secrets.redact(text) if self.snapshot.public else text, self.snapshot.store
        return self.snapshot.prose(Item(Record("", "", BRIEF.current(store), "", ""), store), text)

    @property
    def links(self) -> list[str]:
        """List what the track's brief and the project's link to, if they have pages."""
        store = self.snapshot.store
        own = filter(None, [chains.open_here(store), chains.project(store)])
        named = (priming.section(c, "links", store) for c in own if self.snapshot.find(c.path))
        return list(dict.fromkeys(link for links in named for link in links))


def _place(part: Part) -> tuple[bool, bool, int]:
    """Order the parts as a brief is written: headlines, the track's sections, the project's."""
    role = part.name.rpartition("_")[2]
    rank = _ROLES.index(role) if role in _ROLES else len(_ROLES)
    return bool(part.title) or role == "hazards", not part.name.startswith("own_"), rank


def _compared_lines(item: Item) -> list[str]:
    text = item.body(LONGEST_TEXT).strip()
    lines = [line.rstrip() for line in split_lines(text)]
    links = item.record.fields.get("scope_links")
    if links and isinstance(links, list):
        lines += ["", "Linked:", *(f"- {link}" for link in links)]
    return lines


PAGES = HandoffPages
