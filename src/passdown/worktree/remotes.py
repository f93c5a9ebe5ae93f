"""Which addresses a team store may have. One comes with a clone, so it must run no command."""

import os
import re

from passdown.formats.problems import UsageError
from passdown.worktree.git import Git, is_worktree, literal
from passdown.worktree.tree import find_root

_URL = r"[^/\\]{2,}:"  # as git tells one from a path; one letter is a drive
# Git runs a helper for any other scheme and for `NAME::`, and ssh takes a dash as an option.
_SAFE = r"(?:(?:https?|ssh|git)://|(?![^/\[]*(?:::|://)))[\w\[].*"
_FORMS = "Give an https, http, ssh or git URL, USER@HOST:PATH, or a folder."


def address(typed: str, start: str) -> str:
    """Return a URL as it is, or a folder's real path. It touches nothing."""
    if not (typed.strip() and typed.isprintable()) or typed.startswith("-"):
        raise UsageError("the address is not a git URL or a folder", _FORMS)
    if typed.startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        return address(url2pathname(urlsplit(typed).path), start)
    if not re.match(_URL, typed):
        return os.path.realpath(os.path.join(start, os.path.expanduser(typed)))
    if not re.fullmatch(_SAFE, typed) or "@-" in typed:
        raise UsageError("git could run a command for this address", _FORMS)
    if re.search(r"://[^/]*:[^/]*@", typed):
        hint = "Leave it out, and let git's credential helper or ssh supply it."
        raise UsageError("the address holds a password, which would be committed", hint)
    return typed


def flaw(folder: str, project: Git) -> str:
    """Say why a folder must not serve as a team's remote, or nothing."""
    if not (is_worktree(folder) or os.path.isfile(os.path.join(folder, "HEAD"))):
        return "is not a git repository"
    around = find_root(folder, ())
    if project.shares_repository(around) and folder in (around, Git(around).folder):
        return "is this project, which `sync` never pushes"
    if around != folder and Git(around).names("ls-files", "-z", "--", *literal([folder])):
        return f"is among the files of {around}, so its hooks came with that clone"
    return ""
