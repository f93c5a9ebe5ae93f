"""The operations on facts, which `Memory` inherits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, Unpack

import passdown
from passdown.formats.text import at_most, count, one_line
from passdown.store.operations.declare import (
    DECIDING,
    EVERY_RUN,
    READING,
    Api,
    Arg,
    command,
    many,
    prompt,
    tool,
)
from passdown.store.store import Store

_MOST_STALE = 20
Ids = Annotated[str | Sequence[str], Arg(typed="ID...")]
Person = Annotated[str | None, Arg("By default, git's user.", "--by human:NAME")]
When = Annotated[str | datetime | None, Arg("A date, or a span like 90d.", "--stale-after WHEN")]


def _watching(done: passdown.Remembered) -> list[str]:
    it = "Once approved, it" if done.waiting else "It"
    guards = [f"{it} {said}." for said in done.guarding]
    return [*(f"Watching {said}." for said in done.watching), *guards]


def _effects(done: passdown.Remembered) -> list[str]:
    older = () if done.waiting else done.supersedes
    said = [f"Set {id} aside in this project." if ":" in id else f"Retired {id}." for id in older]
    return said + _watching(done)


def _others(done: passdown.Settled) -> list[str]:
    return [f"  and {id}" for id in done.ids[1:]]


class Facts(Api):
    section = READING

    @command(
        'passdown remember "Use pnpm, not npm." --type convention --source package.json',
        'passdown remember "Deploys go through CI." --supersedes deploy-by-hand-3fa2c1 --pin',
        'passdown remember "Others share main." --guard "git push --force" --block',
        says="Remembered",
        text=_watching,
        section=EVERY_RUN,
    )
    @tool(
        "remember",
        "text when title type tags sources scope supersedes stale_after pin without "
        "guard guard_file guard_text block team=store",
        "Keep one fact the code does not show: a decision and why, a rule, a gotcha. "
        "Say `when`. No secrets.",
        text=_effects,
    )
    def remember(
        self,
        text: Annotated[str, Arg(file="--file")],
        *,
        when: Annotated[Sequence[str], Arg("Its goal or symptom.", "--when TEXT")] = (),
        title: Annotated[str | None, Arg("Else its first line.", obvious=True)] = None,
        type: Annotated[str | None, Arg("Such as gotcha.", obvious=True)] = None,
        tags: Annotated[Sequence[str], Arg("To find it by.", "--tag", obvious=True)] = (),
        sources: Annotated[Sequence[str], Arg("URLs, or FILE[#NAME] to watch.", "--source")] = (),
        whole_file: Annotated[
            bool, "Watch all of each file, not only what the text names."
        ] = False,
        scope: Annotated[Sequence[str], Arg("Where it applies.", "--scope GLOB")] = (),
        supersedes: Annotated[
            Sequence[str] | None, Arg("Facts it replaces.", "--supersedes ID", obvious=True)
        ] = None,
        stale_after: When = None,
        pin: Annotated[bool, "In every prime."] = False,
        without: Annotated[Sequence[str], Arg("Not inherited.", "--without FIELD")] = (),
        guard: Annotated[Sequence[str], Arg("Commands to pause.", "--guard COMMAND")] = (),
        guard_file: Annotated[Sequence[str], Arg("Files not to edit.", "--guard-file GLOB")] = (),
        guard_text: Annotated[Sequence[str], Arg("Text not to add.", "--guard-text TEXT")] = (),
        block: Annotated[
            bool, Arg("Deny every time. Only a person sets or lifts it.", obvious=True)
        ] = False,
        fields: Annotated[Mapping[str, Any] | None, Arg("Another field.", "--set")] = None,
        store: Annotated[str | None, Arg(typed="")] = None,  # a team's, as with --store
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Remembered:
        """Keep a fact that later runs will need.

        Those that it supersedes are retired, and it inherits their pin, type, tags, cues, scope,
        guards and sources unless you give others. A text that is known already gives that fact.

        A guard denies the first such call of an agent's run, with the fact as the reason.
        """
        from passdown.kinds.facts import writing

        lists = {"tags": tags, "when": when, "sources": sources, "scope": scope}
        lists |= {"guard": guard, "guard_file": guard_file, "guard_text": guard_text}
        said: dict[str, Any] = {"type": type, "title": title, "stale_after": stale_after}
        said |= {"pinned": pin, "block": block, "supersedes": many(supersedes or ())}
        said |= {key: many(values) for key, values in lists.items()}
        draft = writing.Draft(text, said, fields or {}, many(without), whole_file)
        own = self._store()
        return writing.remember(Store(own.team(store)) if store else own, draft, options)

    @command(
        "passdown verify use-pnpm-3fa2c1 --by human:ana",
        "passdown verify 3fa2c1 77ab01",
        says="Verified",
        text=_others,
    )
    def verify(
        self,
        id: Ids,
        *,
        by: Annotated[str | None, "Who confirmed it; write human:NAME for a person."] = None,
        stale_after: When = None,
        sources: Annotated[
            Sequence[str],
            Arg("Watch this in place of its file's watch, or of a file that is gone.", "--source"),
        ] = (),
        unwatch: Annotated[Sequence[str], Arg("Drop this source.", "--unwatch FILE")] = (),
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Settled:
        """Confirm that facts still hold, given their sources as they are now."""
        from passdown.kinds.facts import deciding

        aim = many(sources), many(unwatch)
        return deciding.Batch(self._store(), many(id), options).verify(by, stale_after, aim)

    @tool("revise verify", "id ids sources unwatch stale_after", says="Verified", text=_others)
    def _verify_by_name(
        self,
        id: str = "",
        ids: Sequence[str] = (),
        sources: Sequence[str] = (),
        unwatch: Sequence[str] = (),
        stale_after: str | None = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Settled:
        """facts that hold"""
        named = [id, *ids] if id else ids
        return self.verify(
            named, stale_after=stale_after, sources=sources, unwatch=unwatch, **options
        )

    @command(
        'passdown forget use-npm-3fa2c1 --reason "We left npm."',
        "passdown forget home-address-77ab01 --purge",
        says=lambda done: "Purged" if done.purged else "Retired",
    )
    @tool("revise retire", "id reason", "a wrong fact")
    def forget(
        self,
        id: str,
        *,
        reason: Annotated[str, Arg("Why it no longer holds.", obvious=True)] = "",
        purge: Annotated[bool, "Erase it from the files, the index and the journal."] = False,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Forgotten:
        """Retire a fact, or erase it."""
        from passdown.kinds.facts import purging, writing

        if purge:
            return purging.purge(self._store(), id, options)
        return writing.forget(self._store(), id, reason, options)

    @command("passdown restore use-npm-3fa2c1", says="Restored")
    @tool("revise restore", "id", "a retired one")
    def restore(self, id: str, **options: Unpack[passdown.WriteOptions]) -> passdown.Written:
        """Bring back a forgotten or superseded fact."""
        from passdown.kinds.facts import writing

        return writing.restore(self._store(), id, options)

    @command(
        "passdown approve 3fa2c1 77ab01 --by human:ana",
        "passdown approve",
        says="Approved",
        text=_others,
        section=DECIDING,
    )
    def approve(
        self,
        id: Annotated[str | Sequence[str], Arg(typed="[ID]...")],
        *,
        by: Person = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Settled:
        """Make pending facts count. With no id, go through them one by one.

        For a fact that is not pending, it approves the file as it stands, as after a hand edit.
        """
        from passdown.kinds.facts import deciding

        return deciding.Batch(self._store(), many(id), options).approve(by)

    @command(
        'passdown reject 3fa2c1 --reason "That was the test rig."',
        says="Rejected",
        text=_others,
        section=DECIDING,
    )
    def reject(
        self,
        id: Ids,
        *,
        reason: Annotated[str, "Why they are turned down."],
        by: Person = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Settled:
        """Turn pending facts down. They stay as retired records."""
        from passdown.kinds.facts import deciding

        return deciding.Batch(self._store(), many(id), options).reject(reason, by)

    @prompt("review_stale_facts")
    def _review_stale(self) -> str:
        """Verify, replace or retire the stale facts."""
        store = self._store()
        facts = store.index.of_kind("fact", text=False)[::-1]
        stale = [(fact, now.gravest) for fact in facts if (now := store.standing(fact)).doubt]
        stale.sort(key=lambda pair: -pair[1].doubt)
        if not stale:
            return "No fact in this project's memory is stale. Say so, and change nothing."
        rows = [
            f"- {fact.id}: {one_line(fact.title, 120)} ({one_line(label.remark, 200)})"
            for fact, label in stale
        ]
        rows = at_most(rows, _MOST_STALE, "use this prompt again after these")
        return (
            f"Review {count(len(stale), 'stale fact')}. Read each with `show`, and check it "
            "against the repository as it is now.\n"
            "- If it has changed, `remember` the new fact with `supersedes`.\n"
            "- If nothing replaces it, call `revise` with the action retire, and a reason.\n"
            "- If it holds, call `revise` with the action verify. It takes `ids`, and `sources` "
            "for a file that is gone.\n"
            "- If you cannot tell, leave it and say so.\n\n" + "\n".join(rows)
        )
