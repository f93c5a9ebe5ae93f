"""`passdown check` in git's pre-commit hook, beside whatever hook is there."""

import os
import re
from pathlib import Path

from passdown.formats.problems import ConflictError, NotFoundError
from passdown.store.store import Store
from passdown.worktree import durable
from passdown.worktree.journal import Edit

_OPENING, _CLOSING = b"# passdown:check:start", b"# passdown:check:end"
# `check` reads the worktree, so it would pass a staged secret that has since been edited out.
_ALL_STAGED = b"""\
if command -v passdown >/dev/null 2>&1 &&
  git --no-optional-locks status --porcelain -uno -- ':(attr:merge=passdown)' |
  grep '^[MARCT][MDT]' >&2; then
  echo 'These memory files changed after they were staged. Run `git add` on them.' >&2
  exit 1
fi"""
_BLOCK = b"""%s
%s
if ! command -v passdown >/dev/null 2>&1; then
  echo "passdown is not on PATH, so the memory was not checked." >&2
elif git rev-parse -q --verify HEAD >/dev/null; then
  passdown check --since HEAD >/dev/null || exit 1
else
  passdown check >/dev/null || exit 1
fi
%s
""" % (_OPENING, _ALL_STAGED, _CLOSING)
_OUR_LINES = re.compile(rb"(?ms)^%s\r?$.*?^%s\r?$\n?" % (_OPENING, _CLOSING))
_ASIDE = ".before-passdown"
_NEW = b"#!/bin/sh\n# Made by `passdown setup git`.\n"
_CALL_ASIDE = b'if [ -x "$0%s" ]; then exec "$0%s" "$@"; fi\n' % ((_ASIDE.encode(),) * 2)
_READS_ITS_NAME = re.compile(rb"basename|\$\{0#|argv\[0\]|PROGRAM_NAME")
_SHELL = re.compile(rb"#![^\n]*[/ ](?:ba|da|k|z|a)?sh(?:[ \t][^\n]*)?\r?\n")


class CommitHook:
    """The pre-commit hook's file, and the edits that add our lines to it or take them out.

    Our lines go first, since a hook may end in `exec` or `exit`. A hook that cannot take them
    (another language, a symlink, one switched off) is renamed, and a new one calls it.
    """

    def __init__(self, store: Store) -> None:
        store.git.require("the commit hook")
        root = store.tree.root
        named = os.fsdecode(store.git.run("rev-parse", "--git-path", "hooks")).rstrip("\r\n")
        folder = os.path.normpath(os.path.join(root, named))
        # Husky writes its `_` folder anew at each install, and gives the scripts above it to sh.
        self._husky = os.path.basename(folder) == "_" and os.path.isfile(f"{folder}/h")
        self.file = os.path.join(os.path.dirname(folder) if self._husky else folder, "pre-commit")
        inside = self.file.startswith(root + os.sep)
        self.path = os.path.relpath(self.file, root).replace(os.sep, "/") if inside else self.file
        self.shared = not inside and bool(store.git.ask("config", "core.hooksPath"))
        common = os.path.realpath(store.git.common_folder)
        # From a linked worktree, `.git/hooks` may be a link into the main one.
        self._homes = root, os.path.dirname(common) if common.endswith(os.sep + ".git") else common

    def _confine(self, target: str) -> None:
        """Refuse a symlink that leads out, as a clone may bring. Only git's config may do that."""
        real = os.path.realpath(target)
        if not self.shared and not any(Path(real).is_relative_to(home) for home in self._homes):
            message = f"a symlink leads {self.path} out of the repository, to {real}"
            hint = "Remove the link, or name that place itself with `git config core.hooksPath`."
            raise NotFoundError(message, hint)

    def _read(self) -> bytes | None:
        return Path(self.file).read_bytes() if os.path.isfile(self.file) else None

    @property
    def runs(self) -> bool:
        return self._husky or os.access(self.file, os.X_OK)

    @property
    def present(self) -> bool:
        return bool(_OUR_LINES.search(self._read() or b""))

    def _takes_lines(self, script: bytes) -> bool:
        bare = not script.startswith(b"#!") and b"\0" not in script
        return self.runs and not os.path.islink(self.file) and (bare or bool(_SHELL.match(script)))

    def adding(self) -> Edit:
        old, folder = self._read(), os.path.dirname(self.file)
        if os.path.exists(folder) and not os.path.isdir(folder):
            hint = "Run `git config --unset core.hooksPath`, or name a folder there."
            raise NotFoundError(f"git's hooks are off: {folder} is not a folder", hint)
        self._confine(folder)
        if old is not None and self.present:
            renewed = old.replace(_OPENING, _OPENING + b"\n" + _ALL_STAGED, 1)
            new = old if b"attr:merge=passdown" in old else renewed
            if new != old or not self.runs:
                self._confine(self.file)
            return Edit(self.path, old, new)
        if old is not None and self._takes_lines(old):
            start = old.index(b"\n") + 1 if old.startswith(b"#!") else 0
            return Edit(self.path, old, old[:start] + _BLOCK + old[start:])
        if not os.path.lexists(self.file):
            return Edit(self.path, None, _NEW + _BLOCK)
        if os.path.lexists(self.file + _ASIDE):
            message = f"{self.path} has to move aside, but {self.path}{_ASIDE} is there already"
            raise ConflictError(message, "Remove whichever of the two is out of date.")
        if old and self.runs and _READS_ITS_NAME.search(old):
            message = f"{self.path} seems to act by its own name, and might stop if it were renamed"
            raise ConflictError(message, "Add `passdown check --since HEAD` to that hook yourself.")
        return Edit(self.path, old or b"", _NEW + _BLOCK + _CALL_ASIDE)

    def add(self, edit: Edit) -> list[str]:
        """Write the edit that `adding` gave, and return notices."""
        moved = edit.after == _NEW + _BLOCK + _CALL_ASIDE and not self.present
        if moved:
            os.rename(self.file, self.file + _ASIDE)
        if edit.after is not None and edit.after != edit.before:
            durable.write(os.path.realpath(self.file), edit.after)
        if not self.runs:
            mode = os.stat(self.file).st_mode
            os.chmod(self.file, mode | (mode & 0o444) >> 2)
        return [f"Your hook is now {self.path}{_ASIDE}, and runs after the check."] if moved else []

    def removing(self) -> Edit:
        old = self._read()
        if self.present:
            self._confine(os.path.dirname(self.file))
            self._confine(self.file)
        rest = old and _OUR_LINES.sub(b"", old)
        return Edit(self.path, old, None if rest in (_NEW, _NEW + _CALL_ASIDE) else rest)

    def remove(self, edit: Edit) -> list[str]:
        if edit.before is None or edit.after == edit.before:
            return []
        if edit.after is not None:
            durable.write(os.path.realpath(self.file), edit.after)
        elif _CALL_ASIDE in edit.before and os.path.lexists(self.file + _ASIDE):
            os.replace(self.file + _ASIDE, self.file)
            return [f"Your own hook is back, as {self.path}."]
        else:
            durable.remove(self.file)
        return []
