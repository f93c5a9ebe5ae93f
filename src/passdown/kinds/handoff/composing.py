"""Write a brief from what a handoff was given and what it carries over."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from passdown.formats import frontmatter, markdown
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, UsageError
from passdown.formats.text import at_most, one_line, split_lines, trim, with_newline, without_fence
from passdown.kinds.handoff import brief_body, chains, links
from passdown.kinds.handoff.brief_body import HEADINGS, Body
from passdown.kinds.handoff.checks import check_budget
from passdown.kinds.handoff.kind import BRIEF, PLAN, byline, opening, text_list, with_byline
from passdown.kinds.handoff.tracks import PROJECT, Chain, Item
from passdown.store.answers import PRIME_BUDGET
from passdown.store.change import Change
from passdown.store.index.records import PRIORITY_WEIGHTS
from passdown.store.operations.declare import many
from passdown.store.store import Store

TITLE = "Operator Brief"
NOT_CARRIED = ("author", "merges", "restated", "undoes", "ends", "keeps")  # each of one brief
USUAL = {"scope_links": [], "context_budget_lines": BRIEF.budget, "retrieval_priority": "high"}
_SINGLE = ("state", "text", "slug", "expect", "budget_lines")  # the arguments that are no lists
_WORK = ("blockers", "next")
_PRIME_FRAME = 700  # bytes that prime needs for its heading, warnings and last lines
_HOPELESS = 10_000  # lines, more than tidying a given text could take out
_REPLY = re.compile(
    r"(?:([^\n#`]{1,200})\n++)?((`{3,}+)(?:markdown|md)\n(?s:.*)\n\3)(?:\n++([^\n`]{1,200}))?"
)
_NEGATIVE = r"(?i)(?<![-\w./])(never|not|no|avoid|\w+n['’]t)(?![-/]|\.?\w)"


class Request(NamedTuple):
    """The arguments of a handoff. None carries a section over; an empty value clears it."""

    state: str | None = None
    next: Sequence[str] | None = None
    blockers: Sequence[str] | None = None
    hazards: Sequence[str] = ()
    drop_hazards: Sequence[str] = ()
    keep_hazards: Sequence[str] = ()
    done: Sequence[str] = ()
    pointers: Sequence[str] | None = None
    links: Sequence[str] | None = None
    text: str | None = None
    slug: str | None = None
    expect: str | None = None
    budget_lines: int | None = None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "Request":
        """Pick these out of a call's arguments, where one text may stand for a list."""
        return cls._make(arguments[k] if k in _SINGLE else many(arguments[k]) for k in cls._fields)


class Carried:
    """What the chain of one name hands on. A closed track gives only what still stands."""

    def __init__(
        self, change: Change, request: Request, name: str, every: list[Chain], closing: bool = False
    ) -> None:
        chain = chains.named(every, name) or Chain(PROJECT)
        dropped, kept, done, self.keeps = _named_items(change, request, chain, every)
        self.ends = sorted({f"{item.mark} {id}" for item in dropped + done for id in item.holders})
        own = chain.held("hazards")
        # With those of other chains that it keeps, or is about to drop.
        self.hazards = [i.markdown for i in (*own, *(i for i in dropped + kept if i not in own))]

        files = {path: brief.salvaged() for path in chain.heads if (brief := change.read(path))}
        bodies = {path: brief_body.of(brief) for path, brief in files.items()}
        # The marks of what the heads' files have, and of those that no longer stand.
        self.written = {mark for body in bodies.values() for mark in brief_body.marked(body)}
        self.gone = self.written - {item.mark for item in chain.items}
        lead = chain.path if chain.is_open and files else ""
        body = bodies.get(lead) or brief_body.parse("")
        self.file = files.get(lead)
        self.fields = BRIEF.readable_fields(self.file)
        self.texts, self.others = dict(body.texts), body.others
        for role, path in chain.sources.items() if lead else ():
            self.texts[role] = bodies[path].texts.get(role, "")
            if role == "links":
                self.fields["scope_links"] = text_list(files[path].readable_fields, "scope_links")
        self.behind: dict[str, list[Item]] = {}  # by path, the open work of merged heads
        for role in _WORK:
            source, items = chain.heads.get(chain.sources.get(role, lead)), []
            for item in (item for item in chain.held(role) if item not in done):
                if closing or not source or source in item.holders:
                    items.append(item.markdown)
                else:
                    path = next(path for path, id in chain.heads.items() if id in item.holders)
                    self.behind.setdefault(path, []).append(item)
            if items != body.items(role):
                self.texts[role] = brief_body.join_items(chains.renumbered(items))


def _named_items(
    change: Change, request: Request, chain: Chain, every: list[Chain]
) -> tuple[list[Item], list[Item], list[Item], list[str]]:
    """Find every copy of what is dropped, kept and done, and the marks of all that is kept."""
    given = []
    if request.drop_hazards or request.keep_hazards:
        every = [*every, *chains.in_other_worktrees(change.store)]
        given = brief_body.parse(request.text or "").items("hazards")
    warned = [item for each in every for item in each.held("hazards")]
    work = [item for each in every for item in each.items if item.role in _WORK]
    drops = _keys(request.drop_hazards, warned, chain, "hazard", given)
    given += as_items(request.hazards)
    keeps = _keys(request.keep_hazards, warned, chain, "hazard", given)
    if both := sorted(drops & keeps):
        message = f"the hazard {one_line(both[0], 70)!r} is both kept and dropped"
        raise UsageError(message, "Give --keep-hazard or --drop-hazard; nothing was written.")
    kept, done = _copies(keeps, warned), _copies(_keys(request.done, work, chain, "action"), work)
    marks = {item.mark for item in kept} | {brief_body.mark("hazards", key) for key in keeps}
    return _copies(drops, warned), kept, done, sorted(marks)


def _keys(
    texts: Sequence[str], items: list[Item], chain: Chain, noun: str, given: Collection[str] = ()
) -> set[str]:
    """Find the key of the item that each text names. In doubt, it means the chain's own."""
    own = [item for item in items if item in chain.items]
    anywhere, here = ([*given, *(item.markdown for item in each)] for each in (items, own))
    keys = set()
    for text in texts:
        is_clear = len(set(map(brief_body.hazard_key, brief_body.candidates(anywhere, text)))) == 1
        among = here if not is_clear and brief_body.candidates(here, text) else anywhere
        keys.add(brief_body.hazard_key(brief_body.matching(among, text, noun)[0]))
    return keys


def _copies(keys: set[str], items: list[Item]) -> list[Item]:
    return [item for item in items if keys and brief_body.hazard_key(item.markdown) in keys]


def given_file(change: Change, request: Request) -> Document:
    given = Document.from_text("the new brief", unquoted(request.text or "", change.notices))
    if request.text is not None and not given.text.strip():
        raise UsageError("the new brief is empty", "Give it some text, or use --state.")
    if request.text is not None and request.state is not None:
        raise UsageError("a whole brief and a state were both given", "Use --file or --state.")
    return given


def compose(
    change: Change, request: Request, given: Document, header: dict[str, Any], old: Carried
) -> None:
    """Write a brief at the given file's path, from what was given and what carries over.

    Neither of those may set the header's fields. A track's brief leaves out what says nothing.
    """
    path, is_track = given.path, "track" in header
    fields = {k: v for k, v in old.fields.items() if k not in NOT_CARRIED} | BRIEF.fields(given)
    budget, priority = fields.get("context_budget_lines"), fields.get("retrieval_priority")
    budget = budget if type(budget) is int and budget > 0 else BRIEF.budget
    budget = budget if request.budget_lines is None else request.budget_lines
    own = header | {
        "scope_links": _links(change, request.links, BRIEF.fields(given), old.fields),
        "context_budget_lines": budget,
        "retrieval_priority": priority if str(priority) in PRIORITY_WEIGHTS else "high",
    }
    fields = own | {k: v for k, v in fields.items() if k not in NOT_CARRIED[1:]} | own
    texts = "\n".join([given.body, request.state or ""])
    if sum(map(bool, texts.split("\n"))) > _HOPELESS:  # before it is parsed several times over
        _refuse_over_budget(Document.new(path, fields, trim(texts)))
    body = _body(change, request, trim(given.body), old, is_track)
    restated = _restated(request, given, brief_body.parse(body), old)
    lists = {"ends": old.ends, "keeps": old.keeps if is_track else (), "restated": restated}
    fields |= {key: list(values) for key, values in lists.items() if values}
    if is_track:
        fields.setdefault("author", byline(given) or one_line(change.store.author))
        unsaid = USUAL | {"artifact_kind": "track", "branch": header["track"], "status": "open"}
        unsaid |= {"supersedes": None}
        fields = {k: v for k, v in fields.items() if k not in unsaid or v != unsaid[k]}
    new = Document.new(path, fields, body)
    if old.file:
        new = old.file.with_text(with_newline(new.text, old.file.newline)).at(path)
    _review(change, new, old)
    change.put(new)


def _restated(request: Request, given: Document, new: Body, old: Carried) -> list[str]:
    """List what the writer gave but seems to inherit, so that no undo or drop ends it."""
    file = brief_body.parse(with_prohibitions(trim(given.body)))
    keys = brief_body.distinct(file.items("hazards"), as_items(request.hazards))
    said = {brief_body.mark("hazards", key) for key in keys}
    again = brief_body.marked(new).keys() & (old.written & {*said, *old.keeps} | old.gone)
    roles = (r for r in HEADINGS if r != "hazards" and (getattr(request, r) or r in file.sections))
    same = [r for r in roles if new.texts.get(r) and new.texts[r] == old.texts.get(r)]
    return same + sorted(each[:6] for each in again)


def _links(
    change: Change, typed: Sequence[str] | None, given: Mapping[str, Any], old: Mapping[str, Any]
) -> Any:
    store = change.store
    if typed is not None:
        return list(dict.fromkeys(_link_path(store, link) for link in typed if link.strip()))
    if "scope_links" in given:
        return given["scope_links"]
    kept: list[str] = []
    for link in text_list(old, "scope_links"):
        if not links.is_valid(link, store):
            reason = "it is neither a plan nor an RFC"
        elif links.is_closed_plan(link, store):
            reason = "the plan is closed"
        elif len(kept) == links.MOST:
            reason = f"a brief has at most {links.MOST} links"
        else:
            kept.append(link)
            continue
        change.notices.append(f"The link {link} stays behind in the archive: {reason}.")
    return kept


def _link_path(store: Store, link: str) -> str:
    """The path for a link, which may be typed as a path, or as a plan's id or slug."""
    if "/" in link or "\\" in link or link.endswith(".md") or store.tree.is_file(link):
        path, mark, anchor = link.partition("#")
        return store.typed_path(path) + mark + anchor
    return PLAN.find(store, link).path


def as_items(items: Sequence[str], numbered: bool = False) -> list[str]:
    made: list[str] = []
    for item in items:
        bullet = f"{len(made) + 1}." if numbered else "-"
        if not brief_body.is_nothing(text := _unbulleted(item, bullet)):
            made.append(markdown.list_item(text, bullet))
    return made


def _unbulleted(item: str, bullet: str) -> str:
    """Take off a dash, or the item's own number, before a capital. Else it may be a word."""
    if "\n" in item.strip():
        return trim(item)
    return re.sub(rf"^(-|{re.escape(bullet)}) +(?=[A-Z])", "", item.strip())


def _body(change: Change, request: Request, given: str, old: Carried, is_track: bool) -> str:
    given, hazards = with_prohibitions(given), old.hazards
    store, known = change.store, [*hazards, *brief_body.parse(given).items("hazards")]
    remains = brief_body.dropped(known, request.drop_hazards, change.notices)
    for hazard, rest in remains.items():
        given = re.sub(rf"(?m)^{re.escape(hazard)}$", rest.replace("\\", "\\\\"), given)
    if request.state is None:
        given, state = split_state(given, change.notices)
    else:
        state = _as_state(request.state)
    parsed = brief_body.parse(given)
    typed = {"next": request.next, "blockers": request.blockers, "pointers": request.pointers}
    texts = {r: "\n".join(as_items(v, r == "next")) for r, v in typed.items() if v is not None}
    texts |= {} if state is None else {"state": state}
    if twice := sorted(texts.keys() & parsed.sections.keys()):
        raise UsageError(f"{HEADINGS[twice[0]]} was given twice", "Give it in the file or by flag.")
    present = parsed.items("hazards")
    kept = filter(None, (remains.get(hazard, hazard) for hazard in hazards))
    every = brief_body.distinct(present, kept, as_items(request.hazards))
    added = list(every.values())[len(brief_body.distinct(present)) :]
    texts["hazards"] = brief_body.join_items(added)
    if added and "hazards" in parsed.sections:
        add = markdown.append_to_section if present else markdown.replace_section
        given = add(given, parsed.sections["hazards"][-1], texts["hazards"])
    if is_track:
        body = trim(given)
    elif any(section.start == 0 for found in parsed.sections.values() for section in found):
        body = f"{opening(TITLE, store.author)}\n\n{given}"  # its first heading is no title
    else:
        body = with_byline(trim(given), TITLE, store.author)
    for role in HEADINGS:
        text = texts.get(role, old.texts.get(role, ""))
        if role not in parsed.sections and (text or not is_track):
            body = markdown.append(body, brief_body.render_section(role, text), "\n")
    return body


def _refuse_over_budget(brief: Document) -> None:
    if over := list(check_budget(brief, count_blank=True)):
        hint = (
            "Shorten it with --state, --next, --pointer or --drop-hazard, or raise --budget-lines."
        )
        raise InvalidError(f"{over[0].message}; nothing was written", hint, over)


def _review(change: Change, new: Document, old: Carried) -> None:
    """Refuse a brief past its budget, and say what the writer may not expect."""
    store = change.store
    _refuse_over_budget(new)
    body = brief_body.parse(new.body)
    if behind := [title for title, text in old.others if (title, text) not in body.others]:
        change.notices.append(f"These sections stay behind in the archive: {listed(behind)}.")
    passing, state = [title for title, text in body.others if text], body.texts.get("state", "")
    for section in brief_body.outline(state) if state != old.texts.get("state") else ():
        passing += [section.title] if brief_body.role_of(section.title) == "hazards" else []
    if passing:
        change.notices.append(
            f"These sections do not last, as hazards do: {listed(passing)}. "
            "Add what must last with --hazard or `passdown remember`."
        )
    said = brief_body.marked(body)
    for path, items in old.behind.items():
        if left := [markdown.item_text(i.markdown) for i in items if i.mark not in said]:
            change.notices.append(
                f"These blockers and next actions stay behind in {path}: {listed(left)}"
            )
    for link in text_list(new.fields, "scope_links"):
        if doubt := links.doubt(link, store):
            change.notices.append(f"Warning: {doubt[1]}.")
    size = len(body.texts.get("hazards", "").encode())
    urgent = size + sum(len(body.texts.get(role, "").encode()) for role in ("blockers", "next"))
    if urgent > PRIME_BUDGET - _PRIME_FRAME:
        change.notices.append(
            f"Warning: the hazards ({size:,} bytes), blockers and next actions outgrow the "
            f"{PRIME_BUDGET:,} bytes of prime, which shows the newest hazards. Retire some "
            "with --drop-hazard."
        )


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


def _as_state(text: str) -> str:
    """The text with each heading marked that would otherwise open the brief's hazards."""
    lines = split_lines(markdown.contain(text, 2))
    for section in brief_body.outline("".join(lines)):
        if brief_body.is_plainly_hazards(section.title):
            lines[section.start] = re.sub("(?i)hazards", r"\g<0> (state)", lines[section.start])
    return "".join(lines)


def with_prohibitions(text: str) -> str:
    """The text with a heading such as `Do not touch` repeated in each item that depends on it."""
    found = brief_body.parse(text).sections.get("hazards", [])
    lines = split_lines(text)
    for section in sorted(found, key=lambda section: -section.start):
        has_inner = any(section.start < other.start < section.stop for other in found)
        if has_inner or not brief_body.is_prohibition(section.title):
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
        return text, None
    if not body.sections and not markdown.sections(rest):
        return title, rest or None
    progress = [other for other in body.loose if brief_body.reports_progress(other.title)]
    chosen = [other for other in progress or body.loose if other.text]
    moved = {n for other in chosen for n in other.own}
    if not moved:
        return text, None
    kept = "".join(line for n, line in enumerate(lines) if n not in moved)
    notices.append(f"The state now comes from: {listed([other.title for other in chosen])}.")
    return trim(kept), markdown.nested("".join(lines[n] for n in sorted(moved)))
