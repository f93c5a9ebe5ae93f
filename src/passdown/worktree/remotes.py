"""A team store's name, address and folder. An address comes with a clone, so it is not trusted."""

import os
import re

from passdown.formats.document import digest
from passdown.formats.problems import UsageError
from passdown.worktree.git import Git, is_worktree
from passdown.worktree.settings import home
from passdown.worktree.tree import find_root

_URL = r"[^/\\]{2,}:"  # as git tells one from a path; one letter is a drive
# Git runs a helper for any other scheme and for `NAME::`, and ssh takes a dash as an option.
_SAFE = r"(?:(?:https?|ssh|git)://|(?![^/\[]*(?:::|://)))[\w\[].*"
_PLAIN, _LONGEST = b"abcdefghijklmnopqrstuvwxyz0123456789.-_", 80  # for a folder on any system
_FORMS = "Give an https, http, ssh or git URL, USER@HOST:PATH, or a folder."


def address(typed: str, start: str) -> str:
    """Return a URL as is, or a folder's absolute path. It reads no disk, as one may be remote."""
    if not (typed.strip() and typed.isprintable()) or typed.startswith("-"):
        raise UsageError("the address is not a git URL or a folder", _FORMS)
    if typed.startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        return address(url2pathname(urlsplit(typed).path), start)
    if not re.match(_URL, typed):
        return os.path.abspath(os.path.join(start, os.path.expanduser(typed)))
    if not re.fullmatch(_SAFE, typed) or "@-" in typed:
        raise UsageError("git could run a command for this address", _FORMS)
    if re.search(r"://[^/]*:[^/]*@", typed):
        hint = "Leave it out, and let git's credential helper or ssh supply it."
        raise UsageError("the address holds a password, which would be committed", hint)
    return typed.rstrip("/")


def checked_name(name: str) -> str:
    if name == "personal" or not re.fullmatch(r"[A-Za-z0-9][\w-]{0,39}", name, re.ASCII):
        hint = "Use up to 40 letters, digits, dashes and underscores, other than `personal`."
        raise UsageError(f"{name!r} cannot name a team store", hint)
    return name


def clone_of(url: str) -> str:
    """Give the folder for an address, which no other address gets. A hash is slow to load."""
    name = "".join(chr(c) if c in _PLAIN else f"%{c:02x}" for c in os.fsencode(url))
    is_usable = len(name) <= _LONGEST and not name.endswith(".")
    return os.path.join(home(), "stores", name if is_usable else digest(name.encode())[:32])


def flaw(folder: str, project: Git) -> str:
    """Say why a folder must not serve as a team's remote, or nothing."""
    folder = os.path.realpath(folder)
    if not (is_worktree(folder) or os.path.isfile(os.path.join(folder, "HEAD"))):
        return "is not a git repository"
    around = find_root(folder, ())
    if project.shares_repository(around) and folder in (around, Git(around).folder):
        return "is this project, which `sync` never pushes"
    inside = f":(literal,icase){os.path.relpath(folder, around)}"  # a disk may ignore case
    if around != folder and Git(around).names("ls-files", "-z", "--", inside):
        return f"is among the files of {around}, so its hooks came with that clone"
    return ""
