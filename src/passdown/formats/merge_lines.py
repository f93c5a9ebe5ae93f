"""The three-way merge of text: git's, and then the clashes that whole blocks settle.

Git stops wherever two changes touch. Such a clash is settled only if the result holds exactly the
paragraphs, list items and table rows that the two sides wrote, each under its author's headings.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TypeVar

from passdown.formats import git_text, markdown
from passdown.formats.git_text import Clash
from passdown.formats.markers import markers
from passdown.formats.merge_values import Side, lone_change
from passdown.formats.text import newline_of, split_lines, with_newline

Item = TypeVar("Item")
_Pieces = list[str | Clash]
_Path = tuple[tuple[int, str], ...]  # the level and title of each heading above a line
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) |\|")  # of a list, or the row of a table


def common_start(first: Sequence[Item], second: Sequence[Item]) -> list[Item]:
    pairs = zip(first, second, strict=False)
    return [item for item, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def by_git(base: str, ours: str, theirs: str) -> str | None:
    """Return what `git merge-file` gives, where it merges cleanly."""
    pieces = git_text.merge(*map(split_lines, (base, ours, theirs)))
    return None if any(isinstance(piece, Clash) for piece in pieces) else _joined(pieces, {})


def mark_differences(ours: str, theirs: str, newline: str) -> str:
    """Put markers around the lines that differ. Taking one side throughout gives its text."""
    if not (ours and theirs):
        return markers(ours, theirs, newline)
    pieces = git_text.merge([], split_lines(ours), split_lines(theirs))
    return "".join(p if isinstance(p, str) else markers(p.ours, p.theirs, newline) for p in pieces)


def with_one_newline(*sides: str) -> list[str]:
    """Give base, ours and theirs the same line ends, where one side changed them."""
    ends = [newline_of(side) for side in sides]
    if len({end for end, side in zip(ends, sides, strict=True) if end in side}) < 2:
        return list(sides)
    return [with_newline(side, lone_change(*ends) or "\n") for side in sides]


def merge_text(base: str, ours: str, theirs: str, prefer: Side | None = None) -> tuple[str, bool]:
    """Merge three texts, and say whether the result holds a conflict between markers."""
    if (changed := lone_change(base, ours, theirs)) is not None:
        return changed, False
    texts = with_one_newline(base, ours, theirs)
    newline = newline_of(texts[1] + texts[2])
    unended = [text[-1:] not in "\r\n" for text in texts]
    texts = [text + newline * lacks for text, lacks in zip(texts, unended, strict=True)]
    pieces = git_text.merge(*map(split_lines, texts))
    settled = _settle(pieces, texts, newline)
    unsettled = {n: p for n, p in enumerate(pieces) if isinstance(p, Clash) and n not in settled}
    for n, clash in unsettled.items():
        settled[n] = getattr(clash, prefer) if prefer else _marked(clash, newline)
    text, conflicted = _joined(pieces, settled), bool(unsettled) and not prefer
    if lone_change(*unended) and not conflicted:
        text = text.removesuffix(newline)
    return text, conflicted


def _joined(pieces: _Pieces, settled: dict[int, str]) -> str:
    """Return the whole text, with the base's lines wherever a clash is not settled."""
    return "".join(
        p if isinstance(p, str) else settled.get(n, p.base) for n, p in enumerate(pieces)
    )


def _marked(clash: Clash, newline: str) -> str:
    ours, theirs = split_lines(clash.ours), split_lines(clash.theirs)
    start, stop, added = _change(ours, theirs)
    block = markers("".join(ours[start:stop]), "".join(added), newline)
    return "".join([*ours[:start], block, *ours[stop:]])


def _settle(pieces: _Pieces, texts: list[str], newline: str) -> dict[int, str]:
    """Give the text for each clash, by its position, that is proved to keep both sides' blocks."""
    clashes = {n: piece for n, piece in enumerate(pieces) if isinstance(piece, Clash)}
    proposals = ((n, _both_changes(clash, newline)) for n, clash in clashes.items())
    settled = {n: text for n, text in proposals if text is not None}
    for _ in range(2):  # once more without the clashes to blame; more rounds would not be linear
        if not settled:
            break
        merged = _joined(pieces, settled)
        apart = [_joined(pieces, {n: clashes[n][side] for n in settled}) for side in range(3)]
        misplaced = list(_misplaced([*apart, merged], by_line=False))
        if len(settled) == len(clashes) and apart != texts:  # we now vouch for git's part too
            misplaced += _misplaced([*texts, merged], by_line=True)
        if not misplaced:
            return settled
        wrong = _filled(split_lines("\n".join(misplaced)))
        blamed = {n for n in settled if wrong & _filled(split_lines("".join(clashes[n])))}
        settled = {n: text for n, text in settled.items() if blamed and n not in blamed}
    return {}


def _filled(lines: list[str]) -> set[str]:
    return {line.strip() for line in lines} - {""}


def _misplaced(versions: list[str], by_line: bool) -> Iterator[str]:
    """Compare base, ours, theirs and a merge, and yield the blocks it lost, made up or moved."""
    counts = [Counter(_placed_blocks(text, by_line)) for text in versions]
    repeated = {path for count in counts for (path, b), n in count.items() if not b and n > 1}
    for path, block in set().union(*counts):
        base, *sides = (count[path, block] for count in counts)
        ours, theirs, merged = (side - base for side in sides)
        # What both sides did may be one change, as after a cherry-pick.
        once = max(ours, theirs, key=abs) if ours * theirs > 0 else ours + theirs
        ambiguous = path in repeated and (ours or theirs)
        if block and (ambiguous or merged not in (once, ours + theirs)):
            yield block


def _placed_blocks(text: str, by_line: bool) -> Iterator[tuple[_Path, str]]:
    """Yield each block with the headings above it. An empty block marks the start of a section."""
    headings = {section.start: section for section in markdown.sections(text)}
    path: _Path = ()
    line = 0
    for block in markdown.blocks(text):
        lines = split_lines(block)
        if heading := headings.get(line):
            path = (*(h for h in path if h[0] < heading.level), (heading.level, heading.title))
            yield path, ""
        units = lines if by_line or block.startswith("|") else [block]
        yield from ((path, unit.strip()) for unit in units if unit.strip())
        line += len(lines)


def _change(old: list[str], new: list[str], early: bool = False) -> tuple[int, int, list[str]]:
    """Return the one range of `old` that differs, and its new lines. `early` slides it upwards."""
    start, end = len(common_start(old, new)), len(common_start(old[::-1], new[::-1]))
    room = min(len(old), len(new))
    start, end = (min(start, room - end), end) if early else (start, min(end, room - start))
    return start, len(old) - end, new[start : len(new) - end]


def _both_changes(clash: Clash, newline: str) -> str | None:
    """Apply both sides' changes, where they only touch and do not overlap."""
    base, *sides = map(split_lines, clash)
    for early in (False, True):
        first, second = sorted(_change(base, side, early) for side in sides)
        (start, stop, added), (next_start, next_stop, next_added) = first, second
        if start == next_stop == stop:
            middle = _both_insertions("".join(added), "".join(next_added), newline)
        elif stop <= next_start and not _filled(added) & _filled(next_added):
            middle = "".join([*added, *base[stop:next_start], *next_added])
        else:
            continue
        return "".join([*base[:start], middle, *base[next_stop:]])
    return None


def _both_insertions(first: str, second: str, newline: str) -> str:
    """Join two insertions: their common start, their text for the open section, their sections."""
    sides = [[b for b in markdown.blocks(text) if b.strip()] for text in (first, second)]
    shared = len(common_start(*([block.strip() for block in side] for side in sides)))
    leads, sections = [], []
    for side in sides:
        lead = list(takewhile(lambda block: not block.startswith("#"), side[shared:]))
        leads.append(lead)
        sections.append(side[shared + len(lead) :])
    if all(_ITEM.match(block) for lead in leads for block in lead):
        known = {block.strip() for block in leads[0]}
        leads[1] = [block for block in leads[1] if block.strip() not in known]
    # Deeper headings first, or they would fall under the other side's section.
    sections.sort(key=lambda blocks: -len(blocks[0].split()[0]) if blocks else 0)
    runs = [run for run in (sides[0][:shared], *leads, *sections) if run]
    above, below = (
        max("".join(_blank_start(split_lines(text)[::way])) for text in (first, second))
        for way in (1, -1)
    )
    joined = ""
    for previous, run in zip([[], *runs], runs, strict=False):
        if previous and not (_ITEM.match(previous[-1]) and _ITEM.match(run[0])):
            joined += newline
        lines = split_lines("".join(run))
        joined += "".join(lines[: len(lines) - len(_blank_start(lines[::-1]))])
    return above + joined + below if runs else above


def _blank_start(lines: list[str]) -> list[str]:
    return list(takewhile(str.isspace, lines))
