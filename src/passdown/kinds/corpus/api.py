"""`memory.corpus`: read and write the user's corpus from any folder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Literal, Unpack

from passdown.formats.limits import check_page, page
from passdown.formats.problems import NotFoundError, UsageError, storage_error
from passdown.formats.text import columns
from passdown.kinds.corpus import outline
from passdown.kinds.corpus.edits import Edit, Onboard, SetSections
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.sync import CorpusPulled, CorpusStatus, CorpusWritten, Sync, Write
from passdown.store.change import WriteOptions
from passdown.store.operations.declare import Api, Arg, File, command, tool
from passdown.store.operations.replies import compact_json
from passdown.store.store import Store
from passdown.store.writing import check_options, log_remote_write

_PAGE = 12_000  # characters for a model, in one reply
AllowPublic = Annotated[bool, "Write even to a repository that others can read."]
Location = str | os.PathLike[str] | None


@dataclass(frozen=True, kw_only=True)
class CorpusText:
    """Holds a page of the corpus. `source` is `mirror` where the remote did not vouch for it."""

    section: str | None
    text: str
    next_offset: int | None
    source: Literal["remote", "mirror"]
    mirror: str
    notices: list[str]


def _written_text(done: CorpusWritten) -> Iterator[str]:
    if done.commit:
        what = ", ".join(done.sections) or "the corpus"
        yield f"Saved {what} in {done.remote} as {done.commit[:10]}"
    elif not done.dry_run:
        yield f"Nothing to change in {done.remote}"


def _onboarded_text(done: CorpusWritten) -> Iterator[str]:
    yield from _written_text(done)
    todo = "Fill it in with `passdown corpus set`, then run `passdown corpus onboard --complete`."
    if not done.dry_run:
        yield "Onboarding is complete." if done.onboarding_complete else todo


def _pulled_text(done: CorpusPulled) -> Iterator[str]:
    if not done.dry_run:
        verb = "Pulled into" if done.changed else "Up to date:"
        yield f"{verb} {done.mirror} from {done.remote} at {done.commit[:10]}"


def _status_text(
    found: CorpusStatus, remote: str | None = None, mirror_dir: str | None = None
) -> str:
    onboarding = {True: "complete", False: "not complete", None: "unknown"}
    rows = [
        ["state", found.state],
        ["remote", found.remote or "unknown"],
        ["onboarding", onboarding[found.onboarding_complete]],
        *([["updated", found.updated]] if found.updated else []),
        ["mirror", f"{found.mirror} ({found.mirror_state})"],
    ]
    if last := found.last_write:
        outcome = last.error or (f"saved as {last.commit[:10]}" if last.commit else "no change")
        rows.append(["last write", f"{last.time} {last.summary}: {outcome}"])
    rows += [["unsent", draft] for draft in found.drafts]
    if found.state == "PERSIST_FAILED" and last and last.hint:
        rows.append(["next", last.hint])
    elif found.state != "CORPUS_READY":
        repeated = ["--remote"] * bool(remote) + ["--mirror-dir"] * bool(mirror_dir)
        same = f", with the same {' and '.join(repeated)}" if repeated else ""
        rows.append(["next", f"Start with `passdown corpus onboard [--from RESUME.md]`{same}."])
    return columns(rows)


class Corpus(Api):
    """Keep your own career corpus in GitHub, with a local mirror."""

    prefix = "corpus"
    _remote: str | None = None
    _mirror_dir: str | None = None

    def at(
        self,
        *,
        remote: Annotated[
            Location,
            Arg("A git URL, a bare repository or `github`; else the mirror's.", "--remote URL"),
        ] = None,
        mirror_dir: Annotated[Location, Arg("Keep the mirror here.", "--mirror-dir DIR")] = None,
    ) -> Corpus:
        """Return the same corpus with another remote, or with its mirror elsewhere."""
        moved = Corpus(self)
        moved._remote = self._remote if remote is None else os.fspath(remote)
        moved._mirror_dir = self._mirror_dir if mirror_dir is None else os.fspath(mirror_dir)
        return moved

    def in_use(self) -> bool:
        """Tell whether a mirror exists. It reads no file and asks no remote."""
        mirror = self._mirror(self._store()) if self._mirror_dir else Mirror()
        return os.path.isfile(mirror.file)

    @command("passdown corpus status", text=_status_text, via=at)
    @tool("corpus status", "", "of the user's career corpus", text=compact_json, remote=True)
    def status(self) -> CorpusStatus:
        """Give the state, onboarding and the last write. It creates nothing."""
        with self._sync(self._store()) as sync:
            return sync.status()

    @command(
        "passdown corpus pull",
        "passdown corpus pull --remote ~/corpus.git",
        text=_pulled_text,
        via=at,
    )
    @tool("corpus pull", "", "it from their own repository", remote=True)
    def pull(self, *, dry_run: bool = False) -> CorpusPulled:
        """Bring the mirror up to date. The repository is created if it is absent."""
        with self._sync(self._store(), writes=not dry_run) as sync:
            return sync.pull(dry_run)

    @command("passdown corpus show", "passdown corpus show skills", text=lambda c: c.text, via=at)
    @tool(
        "lookup corpus",
        "name=section offset",
        "the user's, as last pulled (name: a section)",
        fixed={"offline": True, "limit": _PAGE},
    )
    def show(
        self,
        section: str | None = None,
        *,
        offline: Annotated[bool, "Read the mirror, and ask no remote."] = False,
        limit: int = 30_000,
        offset: int = 0,
    ) -> CorpusText:
        """Print the corpus or one section: from the remote, or else from the mirror."""
        check_page(limit, offset)
        store = self._store()
        with self._sync(store) as sync:
            fetched = None if offline else sync.fetch(refresh=not store.read_only)
            document, notices = fetched or sync.offline(), sync.notices
        name, text = None, document.text
        if section is not None:
            unknown = not outline.known(section) and outline.find(document, section)
            name = unknown[0].title if unknown else outline.section_name(section)
            text = outline.text_of(document, name)
            notices += outline.repeat_notices(document, name)
            notices += [] if text else [f"{name} is empty."]
        text, _, next_offset = page(text, limit, offset)
        return CorpusText(
            section=name,
            text=text,
            next_offset=next_offset,
            source="remote" if fetched else "mirror",
            mirror=sync.mirror.file,
            notices=notices,
        )

    @command(
        'passdown corpus set Skills --text "- Python"',
        "passdown corpus set Skills --file skills.md Projects --file projects.md",
        "passdown corpus set --file several-sections.md",
        text=_written_text,
        via=at,
    )
    def _set(
        self,
        sections: Annotated[Sequence[str], Arg(typed="[SECTION]...")] = (),
        *,
        text: Annotated[Sequence[str], "The new text; once for each section."] = (),
        file: Annotated[Sequence[File], "Likewise; - is standard input."] = (),
        allow_public: AllowPublic = False,
        **options: Unpack[WriteOptions],
    ) -> CorpusWritten:
        """Replace sections, in one commit.

        They are Profile, Skills, Experience, Projects, Certifications, Education and Metadata. One
        text may hold several, each under its `## Heading`.
        """
        if text and file:
            raise UsageError("both a text and a file were given", "Use --text for all, or --file.")
        if [each.typed for each in file].count("-") > 1:
            hint = "Give it once, with ## headings."
            raise UsageError("standard input can be read only once", hint)
        texts = [*text, *(each.read() for each in file)]
        return self.set(sections, texts, allow_public=allow_public, **options)

    @tool("corpus set", "text section", text=_written_text, remote=True)
    def _set_one(
        self, text: str, section: str = "", **options: Unpack[WriteOptions]
    ) -> CorpusWritten:
        """replace a section"""
        return self.set([section] if section else [], text)

    def set(
        self,
        sections: str | Sequence[str] | Mapping[str, str] = (),
        text: str | Sequence[str] = (),
        *,
        allow_public: bool = False,
        **options: Unpack[WriteOptions],
    ) -> CorpusWritten:
        """Replace sections, in one commit.

        Give a text for each section, or one text in which each has its `## Heading`.
        """
        names = [sections] if isinstance(sections, str) else list(sections)
        texts = [text] if isinstance(text, str) else list(text)
        if isinstance(sections, Mapping):
            texts += sections.values()
        if texts and len(texts) == len(names):
            edit = SetSections.of(list(zip(names, texts, strict=True)))
        elif len(texts) == 1:
            edit = SetSections.within(texts[0], names)
        else:
            hint = "Give --text or --file once for each section, or once with their ## headings."
            raise UsageError("the texts do not match the sections" if texts else "no text", hint)
        return self._write(edit, options, allow_public)

    @command(
        "passdown corpus onboard --from resume.md",
        "passdown corpus onboard --complete",
        text=_onboarded_text,
        via=at,
    )
    @tool("corpus onboard", "text=resume complete", "from a resume's text", remote=True)
    def onboard(
        self,
        resume: Annotated[str | None, Arg("A résumé in markdown.", "", file="--from")] = None,
        *,
        complete: Annotated[bool, "Onboarding is done."] = False,
        allow_public: AllowPublic = False,
        **options: Unpack[WriteOptions],
    ) -> CorpusWritten:
        """Start from the empty form, or import a résumé's markdown. Nothing is overwritten."""
        return self._write(Onboard(resume, complete), options, allow_public)

    def _write(self, edit: Edit, options: WriteOptions, allow_public: bool) -> CorpusWritten:
        check_options(options)
        store = self._store()
        with self._sync(store, writes=not options.get("dry_run")) as sync:
            written = Write(sync, edit, options, allow_public).run()
        if written.change:
            log_remote_write(store, f"Corpus: {', '.join(written.sections) or 'onboarding'}")
        return written

    def _mirror(self, store: Store) -> Mirror:
        if not self._mirror_dir:
            return Mirror()
        typed = os.path.join(store.context.start, os.path.expanduser(self._mirror_dir))
        mirror = Mirror(os.path.realpath(typed))
        inside = mirror.file.removeprefix(store.tree.root + os.sep)
        if inside != mirror.file and store.kind_of(inside.replace(os.sep, "/")):
            message = f"{mirror.file} would be read as part of this project's memory"
            raise NotFoundError(message, "Name another folder with --mirror-dir.")
        return mirror

    @contextmanager
    def _sync(self, store: Store, *, writes: bool = False) -> Iterator[Sync]:
        if writes:
            store.refuse_if_read_only()
        mirror = self._mirror(store)
        try:
            with Sync(store, mirror, self._remote) as sync:
                if writes:
                    sync.enter_context(mirror.locked())
                yield sync
        except OSError as cause:
            raise storage_error(cause) from cause
