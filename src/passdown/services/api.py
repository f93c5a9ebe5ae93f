"""The operations that work across kinds. Each imports its service only when it runs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack, overload

import passdown
from passdown.formats.limits import check_page
from passdown.formats.problems import ConflictError, UsageError
from passdown.formats.text import pairs
from passdown.services import text
from passdown.store.answers import PrimeRequest
from passdown.store.operations.declare import (
    DECIDING,
    EVERY_RUN,
    HISTORY,
    READING,
    UPKEEP,
    Api,
    Arg,
    command,
    many,
    prompt,
    tool,
)
from passdown.store.store import Store

if TYPE_CHECKING:
    from passdown.services.prime.prime import Briefing

_MOST_HITS = 30  # for a model, in one reply
_SHOWN = 30_000  # characters of text, in one call of `show`
_PAGE = 12_000  # the same, for a model
Preferred = Annotated[
    Literal["ours", "theirs"] | None,
    Arg("For a true conflict.", "--ours|--theirs"),
]
Paths = Annotated[Sequence[str], Arg(typed="[PATH]...")]
TrackName = Annotated[str, Arg("If not the branch's track.", "--track NAME")]


class Services(Api):
    section = READING

    @command(
        "passdown prime",
        'passdown prime --for "the login flow" --budget 4000',
        "passdown prime --hook claude",
        text=lambda primed: primed.text,
        section=EVERY_RUN,
    )
    @tool(
        "prime",
        "topic files track",
        "Read the project's memory: hazards, blockers, next actions, state and key facts. "
        "Call it first, unless a hook loaded it.",
    )
    def prime(
        self,
        *,
        budget: Annotated[
            int | None, Arg("The most to print; 9000 by default.", "--budget BYTES")
        ] = None,
        full: Annotated[bool, "Print AGENTS.md, the brief and its links whole."] = False,
        topic: Annotated[str, Arg("Task at hand.", "--for")] = "",
        files: Annotated[Sequence[str], Arg("Files at hand.", "--files PATH", obvious=True)] = (),
        track: TrackName = "",
    ) -> passdown.Primed:
        """Start a run: hazards, blockers, next actions and state."""
        from passdown.services.prime.result import Primed

        return Primed(*self._briefing(budget, full, topic, files, track))

    def _briefing(
        self,
        budget: int | None = None,
        full: bool = False,
        topic: str = "",
        files: Sequence[str] = (),
        track: str = "",
    ) -> Briefing:
        from passdown.services.prime import prime
        from passdown.services.recall import hook_context

        store = Store(self._context._replace(track=track or ""))
        primed = prime.prime(store, PrimeRequest(topic, many(files)), budget, full)
        if store.run or store.context.session:
            hook_context.note_start(store, primed)
        return primed

    @command(
        'passdown search "why did we drop npm"',
        "passdown search src/main.py --kind fact --all",
        text=text.hits,
        section=EVERY_RUN,
    )
    def search(
        self,
        query: Annotated[str, Arg(typed="QUERY...")],
        limit: int = 5,
        *,
        kind: Annotated[str | None, "Such as fact, brief, plan or note."] = None,
        tag: Annotated[str | None, "Only records with this tag."] = None,
        all: Annotated[bool, "Include superseded and deprecated records."] = False,
        semantic: Annotated[
            bool | None, Arg("Also match by meaning, with a local model.", "--semantic/--keywords")
        ] = None,
        model: Annotated[str | None, "The model: a Hugging Face name or a folder."] = None,
    ) -> passdown.Hits:
        """Find records of any kind, best first."""
        from passdown.services.search.hits import search
        from passdown.services.search.query import chosen_model

        model = chosen_model(semantic, model)
        return search(self._store(), query, limit=limit, kind=kind, tag=tag, all=all, model=model)

    def recall(
        self, text: str = "", files: Sequence[str] = (), limit: int = 5, *, command: str = ""
    ) -> passdown.Hits:
        """The facts that a text or some files really call for, best first. Often there are none.

        With `command`, give instead the facts and hazards that would stop that shell command.
        """
        from passdown.services.recall import recall

        if command:
            return recall.stopping(self._store(), command, limit)
        return recall.recall(self._store(), text, many(files), limit)

    def explain_recall(
        self, text: str = "", files: Sequence[str] = (), limit: int = 5, *, id: str | None = None
    ) -> Sequence[passdown.Reason]:
        """Why `recall` gives each fact and not the nearest others, or the reason for one `id`."""
        from passdown.services.recall import recall
        from passdown.services.search.hits import Reason

        store = self._store()
        found = recall.explain(store, text, many(files), limit, id)
        return [Reason(r.id, given, why, store.seen.uses(r.id)["told"]) for r, given, why in found]

    @command(
        'passdown recall "add a retry to the payment client"',
        "passdown recall --files src/pay.py",
        'passdown recall --command "git push --force"',
        'passdown recall "deploy it" --explain --id deploy-by-ci-3fa2c1',
        text=text.recalled,
        section=EVERY_RUN,
    )
    def _recall(
        self,
        text: Annotated[str, Arg(typed="[TEXT]...", file="--file")] = "",
        *,
        files: Annotated[Sequence[str], Arg("A file or folder at hand.", "--files PATH")] = (),
        command: Annotated[str, "Say which guards would stop this shell command."] = "",
        limit: int = 5,
        explain: Annotated[bool, "Say why each fact is recalled or not."] = False,
        id: Annotated[str | None, "Explain only this fact."] = None,
    ) -> Sequence[passdown.Hit | passdown.Reason]:
        """Give only the facts that a task or a file calls for."""
        if command and (text or files or id):
            hint = "Put the whole command in quotes, and ask about anything else separately."
            raise UsageError("--command takes no other text, --files or --id", hint)
        if (explain or id) and not command:
            return self.explain_recall(text, files, limit, id=id)
        return self.recall(text, files, limit, command=command)

    @tool("search", "query recall files kind tag all limit offset", text=text.found)
    def _search_or_list(
        self,
        query: str = "",
        recall: Annotated[bool, "Only facts a task calls for"] = False,
        files: Annotated[Sequence[str], "Facts on these paths"] = (),
        kind: Annotated[str | None, "fact, plan, note, brief"] = None,
        tag: str | None = None,
        all: Annotated[bool, "Include retired"] = False,
        limit: int = 5,
        offset: int = 0,
    ) -> passdown.Hits | passdown.Listing:
        """Find facts, plans and notes, before you decide or debug.
        No query lists the newest."""
        check_page(limit, offset)
        limit = min(limit, _MOST_HITS)
        recalled = [each.name for each in self._context.kinds if each.recalled]
        if (recall or files) and (kind not in (None, *recalled) or tag or all):
            raise UsageError("recall gives only live facts", "Leave out `kind`, `tag` and `all`.")
        if not (query.strip() or recall or files):
            return self.list(kind=kind, tag=tag, limit=limit, offset=offset)
        if recall or files:
            hits = self.recall(query, files, offset + limit)
        else:
            hits = self.search(query, offset + limit, kind=kind, tag=tag, all=all)
        del hits[:offset]
        vars(hits)["next_offset"] = offset + limit if hits.more else None
        return hits

    @overload
    def show(self, id: str, *, offset: int = 0, limit: int = ...) -> passdown.Shown: ...  # type: ignore[overload-overlap]
    @overload
    def show(
        self, id: Sequence[str], *, offset: int = 0, limit: int = ...
    ) -> Sequence[passdown.Shown]: ...
    def show(
        self, id: str | Sequence[str], *, offset: int = 0, limit: int = _SHOWN
    ) -> passdown.Shown | Sequence[passdown.Shown]:
        """Give one record, by its id or path, or a list for several, which share `limit`."""
        from passdown.services.search import browsing

        found = browsing.show(self._store(), many(id), offset, limit)
        return found[0] if isinstance(id, str) else found

    @command(
        "passdown show plan_login",
        "passdown show docs/operator/BRIEF.md",
        "passdown show 3fa2c1 77ab01",
        text=text.shown,
    )
    @tool("show", "id offset ids", "Read records.", text=text.shown, fixed={"limit": _PAGE})
    def _show(
        self,
        id: Annotated[str, Arg("Id, path, brief", "")] = "",
        *,
        ids: Annotated[Sequence[str], Arg(typed="ID...")] = (),
        offset: int = 0,
        limit: int = _SHOWN,
    ) -> passdown.Shown | Sequence[passdown.Shown]:
        """Print records, by their ids or paths."""
        named = [id, *ids] if id else ids
        return self.show(named[0] if len(named) == 1 else named, offset=offset, limit=limit)

    @command(
        "passdown list --kind plan --where state=open", "passdown list --stale", text=text.listing
    )
    def list(
        self,
        *,
        kind: Annotated[str | None, "Such as brief, plan, note or fact."] = None,
        where: Annotated[Mapping[str, str] | None, "Only those with this field."] = None,
        tag: Annotated[str | None, "Only those with this tag."] = None,
        stale: Annotated[bool, "Only facts that need a look."] = False,
        pending: Annotated[bool, "Only facts that wait for approval."] = False,
        limit: int = 50,
        offset: int = 0,
    ) -> passdown.Listing:
        """List records, newest first."""
        from passdown.services.search import browsing

        where = {**(where or {}), **({"tag": tag} if tag else {})}
        labels = ["stale"] * stale + ["pending"] * pending
        return browsing.listing(self._store(), kind, where, limit, offset, labels)

    @command(
        "passdown edit plan_login --set retrieval_priority=high",
        'passdown edit plan_login --section "Open questions" --append --text "- Which provider?"',
        says="Edited",
    )
    def edit(
        self,
        id: str,
        *,
        set: Annotated[Mapping[str, Any] | None, "A field, as text or JSON."] = None,
        unset: Annotated[Sequence[str], Arg("Remove a field.", "--unset KEY")] = (),
        section: Annotated[
            str | None, Arg("By default, the whole body.", "--section HEADING")
        ] = None,
        text: Annotated[str | None, Arg("The new text.", file="--file")] = None,
        append: Annotated[bool, "Add the text instead of replacing."] = False,
        expect: Annotated[
            str | None, Arg("Stop unless `show` still gives it.", "--expect REV")
        ] = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """Change a field or a section, and no other byte."""
        from passdown.services.upkeep import edit

        request = edit.Request(set or {}, many(unset), section, text, append, expect)
        return edit.edit(self._store(), id, request, options)

    @tool("revise edit", "id text section append set expect", says="Edited")
    def _edit_by_pairs(
        self,
        id: str,
        text: Annotated[str | None, "Body or section"] = None,
        section: str | None = None,
        append: bool = False,
        set: Annotated[Sequence[str], "KEY=VALUE; KEY= unsets"] = (),
        expect: Annotated[str | None, "From show"] = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """a record's text or fields"""
        from passdown.formats.frontmatter import typed_value

        typed = pairs(set, "`set`")
        fields = {key: typed_value(value) for key, value in typed.items() if value}
        unset = [key for key in typed if key not in fields]
        return self.edit(
            id, set=fields, unset=unset, section=section, text=text, append=append, expect=expect
        )

    @command("passdown status", text=text.status, section=DECIDING)
    def status(self) -> passdown.Status:
        """Show where things stand, and what awaits a person."""
        from passdown.services.upkeep import attention

        return attention.status(self._store())

    @command("passdown usage", "passdown usage --limit 50", text=text.usage, section=DECIDING)
    def usage(self, *, limit: int = 10, offset: int = 0) -> passdown.Usage:
        """Count how often each fact was told, and the calls that it stopped."""
        from passdown.services.lessons import usage

        return usage.usage(self._store(), limit, offset)

    def tidy(
        self,
        *,
        limit: int = 20,
        offset: int = 0,
        apply: bool = False,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Tidied:
        """List what needs tidying, the most harmful first. `apply` fixes what loses nothing."""
        from passdown.services.upkeep import attention

        return attention.tidy(self._store(), limit, offset, apply, options)

    def dismiss(
        self, key: str | Sequence[str], **options: Unpack[passdown.WriteOptions]
    ) -> passdown.Tidied:
        """Hide findings of `tidy` in every clone, until their records change."""
        from passdown.services.upkeep import attention

        return attention.dismiss(self._store(), many(key), options)

    @command(
        "passdown tidy",
        "passdown tidy --apply --dry-run",
        "passdown tidy --dismiss 5d41402abc 7b8b965ad4",
        text=text.tidied,
        section=DECIDING,
    )
    def _tidy(
        self,
        keys: Annotated[Sequence[str], Arg(typed="[KEY]...")] = (),
        *,
        limit: int = 20,
        offset: int = 0,
        apply: Annotated[bool, "Make the fixes that lose nothing."] = False,
        dismiss: Annotated[bool, "Hide the findings with these keys, in every clone."] = False,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Tidied:
        """Find repeats, contradictions and what has gone stale."""
        if (keys and not dismiss) or (apply and dismiss):
            hint = "Run `passdown tidy --dismiss KEY...` or `passdown tidy --apply`."
            raise UsageError("keys go with --dismiss, and --apply goes alone", hint)
        if dismiss:
            return self.dismiss(keys, **options)
        return self.tidy(limit=limit, offset=offset, apply=apply, **options)

    @prompt("tidy")
    def _steps_to_tidy(self) -> str:
        """Work through the memory's repeats, contradictions and leftovers."""
        return text.tidying_task(self.tidy(limit=10))

    @command(
        "passdown log --run nightly-42", "passdown log 3fa2c19b", text=text.log, section=HISTORY
    )
    def log(
        self,
        change: str | None = None,
        *,
        run: Annotated[str | None, "Only this run's writes."] = None,
        limit: int = 20,
        offset: int = 0,
    ) -> passdown.Log:
        """List the writes to memory, or show one as a diff."""
        from passdown.services.history import history

        return history.log(self._store(), change, run, limit, offset)

    @command(
        "passdown undo",
        "passdown undo --run nightly-42 --dry-run",
        text=text.undone,
        section=HISTORY,
    )
    def undo(
        self,
        change: str | None = None,
        *,
        run: Annotated[str | None, "Reverse all that this run wrote."] = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Undone:
        """Reverse a write, by default your last, and keep what came after it."""
        from passdown.services.history import undo

        return undo.undo(self._store(), change, run, options)

    @command(
        "passdown review --since origin/main",
        "passdown review --since v1.4.0 --markdown",
        text=text.reviewed,
        section=HISTORY,
    )
    def review(
        self, since: Annotated[str, Arg("A git revision.", "--since REF")] = "HEAD"
    ) -> passdown.Reviewed:
        """Show what was added, changed and retired, and by whom."""
        from passdown.services.history import review

        return review.review(self._store(), since)

    @command(
        "passdown resolve",
        "passdown resolve --theirs docs/operator/plans/login.md",
        text=text.resolved,
        section=HISTORY,
    )
    def resolve(
        self,
        paths: Paths = (),
        *,
        prefer: Preferred = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Resolved:
        """Finish a merge, rebase or cherry-pick for the memory's files.

        The paths say where the preferred side applies. As in git, ours in a rebase is the upstream.
        """
        from passdown.services.merge import resolve

        return resolve.resolve(self._store(), many(paths), prefer, options)

    @command("passdown merge-driver BASE OURS THEIRS docs/operator/BRIEF.md", section=HISTORY)
    def _merge_driver(self, base: str, ours: str, theirs: str, path: str) -> Mapping[str, str]:
        """What git calls to merge one memory file. `init` installs it."""
        from passdown.services.merge import driver

        if conflicts := driver.merge_files(self._store(), base, ours, theirs, path).conflicts:
            raise ConflictError(f"the sides disagree on {conflicts[0]}", "Run `passdown resolve`.")
        return {"path": path}

    @command(
        "passdown attach git@example.com:acme/memory.git --name acme",
        says="Attached",
        section=UPKEEP,
    )
    def attach(
        self,
        url: str,
        *,
        name: Annotated[str, Arg("Labels its facts, and goes with --store.", "--name NAME")],
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """Read a team's memory, from any git repository that has one."""
        from passdown.services.merge import sync

        return sync.attach(self._store(), url, name, options)

    @command("passdown detach acme", says="Detached", section=UPKEEP)
    def detach(self, name: str, **options: Unpack[passdown.WriteOptions]) -> passdown.Written:
        """Stop reading a team's memory in this project."""
        from passdown.services.merge import sync

        return sync.detach(self._store(), name, options)

    @command(
        "passdown sync",
        "passdown sync --store acme --theirs",
        "passdown sync --remote git@example.com:me/memory.git",
        text=text.synced,
        section=HISTORY,
    )
    def sync(
        self,
        *,
        remote: Annotated[
            str | None, Arg("Any git remote, for your personal memory. It is kept.", "--remote URL")
        ] = None,
        prefer: Preferred = None,
        dry_run: Annotated[bool, "Fetch, and only count what would move."] = False,
    ) -> passdown.Synced:
        """Fetch, merge and push the team stores and your personal memory."""
        from passdown.services.merge import sync

        return sync.sync(self._context, remote, prefer, dry_run)

    @command(
        "passdown check",
        "passdown check --since origin/main --strict",
        text=text.checked,
        section=UPKEEP,
    )
    def check(
        self,
        paths: Paths = (),
        *,
        since: Annotated[str | None, Arg("Also judge the edits since REF.", "--since REF")] = None,
        strict: Annotated[bool, "Fail on warnings too."] = False,
    ) -> passdown.Checked:
        """Report every problem in the memory."""
        from passdown.services.check import check

        return check.check(self._store(), many(paths), since, strict)

    @command("passdown export --out /tmp/corpus --since v1.2.0", text=text.exported, section=UPKEEP)
    def export(
        self,
        out: Annotated[str | os.PathLike[str], Arg("The folder to write.", "--out DIR", path=True)],
        *,
        since: Annotated[str | None, Arg("Only files changed since REF.", "--since REF")] = None,
    ) -> passdown.Exported:
        """Write JSONL and a manifest for retrieval systems."""
        from passdown.services.upkeep import export

        return export.export(self._store(), os.fspath(out), since)
