"""The git merge driver: how it is installed, and what it does when git calls it."""

import os

from passdown.formats.document import Document, conflict_markers
from passdown.formats.marked import block_of, with_block
from passdown.formats.merging import Merged
from passdown.formats.problems import NotFoundError, Problem, warning
from passdown.store.change import Change
from passdown.store.index.records import Place
from passdown.store.store import Store
from passdown.worktree import durable
from passdown.worktree.tree import is_within, join, read_limited

ATTRIBUTES = ".gitattributes"
_KEY = "merge.passdown.driver"
# Git keeps only our side, without markers, when a driver fails. So anything but a clean merge (0)
# or a conflict that is written out (4) falls back to git's own text merge.
# That exits 255 when it fails, and from git 2.42 a status above 128 aborts the whole merge.
_COMMAND = (
    "passdown merge-driver -- %O %A %B %P >/dev/null 2>&1; "
    "case $? in 0) exit 0;; 4) exit 1;; esac; "
    "git merge-file -L ours -L base -L theirs %A %O %B || exit 1"
)


def common_origin(base: Document | None) -> Document | None:
    """The base of a merge, or None where it is empty or git's several ancestors conflict."""
    return base if base and base.data and not conflict_markers(base) else None


def _pattern(place: Place) -> str:
    folder = "".join(
        "[[:space:]]" if c == " " else f"\\{c}" if c in "*?[" else c for c in place.folder
    )
    return "/" + join(folder, f"**/{place.pattern}" if place.deep else place.pattern)


def _attributes(change: Change) -> Document:
    store, root = change.store, change.store.settings.root
    places = [place for kind, place in store.places if kind.is_memory]
    if root:
        outside = [place for place in places if not is_within(place.folder, root)]
        places = [Place(root, "*", deep=True), *outside]
    document = change.read(ATTRIBUTES) or Document(ATTRIBUTES, b"")
    lines = dict.fromkeys(block_of(document, "merge").splitlines())
    for place in places:
        line = f"{_pattern(place)} merge=passdown"
        if place.rare and line not in lines:
            line = f"{place.pattern} merge=passdown"
        lines[line] = None
    folded = [place for kind, place in store.places if kind.bookkeeping]
    for place in [Place(store.settings.run_records, "*", deep=True), *folded]:
        lines[f"{_pattern(place)} linguist-generated"] = None
    return with_block(document, "merge", "\n".join(lines))


def install(change: Change) -> None:
    """Set up the merge driver. Its attributes are committed; each clone needs its own config."""
    git = change.store.git
    if git.present:
        change.put(_attributes(change))
        if not change.dry_run and git.ask("config", "--local", _KEY) != _COMMAND:
            git.run("config", "--local", _KEY, _COMMAND)
            change.notices.append("Installed the merge driver in this clone's git config.")


def faults(store: Store) -> list[Problem]:
    found, mend = [], "Run `passdown init`."
    trial = Change(store, "", {"dry_run": True})
    trial.put(_attributes(trial))
    if store.git.present and trial.edits:
        message = "it does not send all of the memory to the merge driver, or mark bookkeeping"
        found.append(warning(ATTRIBUTES, 1, "merge-driver", message, mend))
    if store.git.present and store.git.ask("config", _KEY) != _COMMAND:
        message = "the merge driver is not installed in this clone, or is out of date"
        found.append(warning(".git/config", 1, "merge-driver", message, mend))
    return found


def merge_files(store: Store, base: str, ours: str, theirs: str, path: str) -> Merged:
    """Merge git's three temporary files into `ours`, as a driver must."""
    old, mine, other = (Document(path, read_limited(file, path)) for file in (base, ours, theirs))
    kind = store.owner_of(path)
    if kind is None and any(b"\0" in side.data for side in (old, mine, other)):
        return Merged(mine.data, ["a binary file"])
    if kind is None:
        raise NotFoundError(f"{path} is not memory", "Merge it as text.")
    merged = kind.merge(common_origin(old), mine, other, None, store)
    durable.write(os.path.abspath(ours), merged.data)
    return merged
