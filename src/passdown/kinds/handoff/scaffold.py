"""The operator tree that `init` writes, and the pointers that lead an agent to it."""

import re

from passdown.formats import json_text, times
from passdown.formats.document import Document
from passdown.formats.marked import has_block, with_block
from passdown.formats.problems import InvalidError, invalid
from passdown.kinds.handoff import brief_body, derived, tracks
from passdown.kinds.handoff.composing import Request
from passdown.kinds.handoff.kind import ARTIFACTS, BRIEF, NOTE, PAGE, PLAN, day_of
from passdown.kinds.handoff.rotation import rotate
from passdown.store.change import Change
from passdown.store.store import Store
from passdown.worktree.roots import publisher
from passdown.worktree.tree import is_within, join

SIDECAR = "prior_sha256.json"
HANDOFFS = "docs/handoffs"
_HARMLESS = ("/.gitkeep", "/.DS_Store", SIDECAR)
_OWN_KINDS = (*ARTIFACTS, PAGE)
_SEEDED_LINES = 50  # of each section, where an old handoff is too long to take whole
_INSTRUCTIONS = """\
## Memory

This repository keeps its memory with Passdown. The current state is in `{brief}`.

- Start a run with `passdown prime`. It prints the hazards, blockers, next actions and state.
- Look things up with `passdown search QUERY`.
- Log progress with `passdown note "TEXT"`. Keep a lasting fact with `passdown remember "TEXT"`.
- End a run with `passdown handoff --state "TEXT" --next "TEXT"`. Never edit the brief in place."""


def instructions(store: Store) -> str:
    return _INSTRUCTIONS.format(brief=BRIEF.current(store))


def advice(store: Store) -> list[str]:
    is_due = store.git.present and not tracks.enabled(store) and _wants_tracks(store)
    return [tracks.SUGGESTION] if is_due else []


def _wants_tracks(store: Store) -> bool:
    """Follow the setting if there is one. Striatum's tools read only the project's brief."""
    usually = not (store.personal or store.settings.is_striatum)
    return store.settings.get(tracks.TRACKS_SETTING, usually)


def turn_on_tracks(change: Change, insist: bool) -> None:
    """Save the setting, and the default branch's name if git could not tell it later."""
    store, branch = change.store, tracks.branch_here(change.store)
    if not (insist or _wants_tracks(store)):
        return
    if not tracks.enabled(store):
        change.put_settings({tracks.TRACKS_SETTING: True})
    if branch and not tracks.default_branch(store) and not tracks.is_default(store, branch):
        change.put_settings({tracks.DEFAULT_SETTING: branch})
        change.notices.append(
            f"Took {branch} for the default branch. `default_branch` in passdown.toml changes that."
        )


def init(change: Change, preset: str | None) -> list[str]:
    """Write what is missing, and return the foreign files that are in the way."""
    store = change.store
    current, index = BRIEF.current(store), PAGE.index(store)
    brief = change.read(current)
    present = [] if brief and BRIEF.claims(brief) else store.tree.walk(store.settings.root)
    foreign = [path for path in present if _is_foreign(path, store)]
    if foreign:
        overwritten = [path for path in (current, index) if path in foreign]
        _record_force(change, overwritten)
        for path in overwritten:
            change.delete(path)
    if change.read(current) is None:
        _first_brief(change)
    elif change.read(index) is None:
        derived.rebuild(change, ["index"])
    for kind in (BRIEF, PLAN, NOTE):
        if not store.tree.exists(folder := join(store.settings.root, kind.folder_name)):
            change.put(Document(f"{folder}/.gitkeep", b""))
    _add_pointers(change)
    return foreign


def _is_foreign(path: str, store: Store) -> bool:
    if path.endswith(_HARMLESS) or is_within(path, store.settings.run_records):
        return False
    if kind := store.kind_of(path):
        if kind not in _OWN_KINDS:
            return not kind.is_memory
        document = store.tree.read(path)
        return not (document and kind.claims(document))
    others = (place for kind, place in store.places if kind.is_memory and kind not in _OWN_KINDS)
    return not any(place.deep and is_within(path, place.folder) for place in others)


def _record_force(change: Change, overwritten: list[str]) -> None:
    store = change.store
    path = join(store.settings.root, SIDECAR)
    old = change.read(path)
    log = json_text.load(old.text, path) if old else {"events": []}
    if not isinstance(log, dict) or not isinstance(log.get("events"), list):
        raise invalid(path, 1, "json", "it needs a list named `events`", "Move the file away.")
    priors = [prior for name in overwritten if (prior := change.before(name))]
    log["events"].append(
        {
            "event": "operator.tree_force_init",
            "at": times.stamp(store.now()),
            "author": store.author,
            "files": [{"path": p.path, "prior_sha256": p.sha256} for p in priors],
        }
    )
    change.put_text(path, json_text.rewrite(old.text, log) if old else json_text.dump(log))


def _first_brief(change: Change) -> None:
    tree, folder = change.store.tree, change.store.settings.follow(HANDOFFS)
    names = [n for n in tree.names(folder) if n.endswith(".md") and n.lower() != "readme.md"]
    paths = [f"{folder}/{name}" for name in sorted(names, key=lambda n: (day_of(n), n))]
    ignored = change.store.git.ignored(paths)
    for path in reversed([path for path in paths if path not in ignored]):
        with change.store.noting(f"{path} could not seed the brief: "):
            seed = tree.read(path)
            if seed and seed.body.strip():
                _seeded_brief(change, seed)
                return
    rotate(change, Request())


def _seeded_brief(change: Change, seed: Document) -> None:
    body = brief_body.parse(seed.body)
    pointers = None if "pointers" in body.sections else [f"The last handoff: `{seed.path}`"]
    try:
        rotate(change, Request(text=seed.body, pointers=pointers))
    except InvalidError:
        texts = {"state": seed.body} | body.texts
        texts["pointers"] = f"- The last handoff, whole: `{seed.path}`"
        clipped = {
            role: "\n".join(text.split("\n")[:_SEEDED_LINES]) for role, text in texts.items()
        }
        text = "\n\n".join(brief_body.render_section(*section) for section in clipped.items())
        rotate(change, Request(text=text))
        change.notices.append(f"{seed.path} is over the brief's budget, so only part was taken.")
    change.notices.append(f"The first brief comes from {seed.path}.")


def _add_pointers(change: Change) -> None:
    store = change.store
    brief, index = BRIEF.current(store), PAGE.index(store)
    real = store.tree.resolve("AGENTS.md")  # often a symlink to CLAUDE.md
    _add_block(change, real if real.endswith(".md") else "AGENTS.md", "agents", instructions(store))
    handoffs = store.settings.follow(HANDOFFS)
    if store.tree.names(handoffs) and not publisher(store.tree, handoffs):
        readme = f"{handoffs}/README.md"
        link = derived.link(brief, brief, readme)
        text = f"This folder is deprecated. The current state is in {link}."
        _add_block(change, readme, "handoffs", f"{text} Hand off with `passdown handoff`.")
    docs_index = change.read(store.settings.follow("docs/INDEX.md"))
    if docs_index and docs_index.path != index and not publisher(store.tree, docs_index.path):
        entry = derived.link("Operator index", index, docs_index.path)
        if entry.partition("](")[2][:-1] not in docs_index.text:
            change.put(docs_index.appended(f"- {entry}: the current brief, plans and notes"))


def withdraw(change: Change) -> None:
    store = change.store
    blocks = {"ROADMAP.md": PAGE.block, "TODO.md": PAGE.block, "handoffs/README.md": "handoffs"}
    for name in (*blocks, "INDEX.md"):
        page = store.tree.try_read(store.settings.follow(f"docs/{name}"))
        if not (page and publisher(store.tree, page.path)):
            continue
        if name not in blocks:
            change.put(page.with_text(re.sub(r"(?m)^- \[Operator index\]\(.*\n?", "", page.text)))
        elif has_block(page, blocks[name]):
            change.put(with_block(page, blocks[name], ""))
            change.notices.append(f"Emptied Passdown's block in {page.path}, a page of the site.")


def _add_block(change: Change, path: str, name: str, content: str) -> None:
    change.put(with_block(change.read(path) or Document(path, b""), name, content))
