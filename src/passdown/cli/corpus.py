"""The user's corpus."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from passdown.cli.declare import Function, command, group, paged, writes
from passdown.cli.output import columns
from passdown.cli.session import Session
from passdown.problems import UsageError

if TYPE_CHECKING:
    from passdown.kinds.corpus.api import Corpus
    from passdown.kinds.corpus.results import CorpusWritten

corpus = group(
    "corpus",
    "Keep your own career corpus in GitHub, with a local mirror.",
    "passdown corpus onboard --from resume.md",
    "passdown corpus show Skills",
)


def _located(function: Function) -> Function:
    help = "A git URL or bare repository, or `github`. By default, where the mirror came from."
    remote = click.option("--remote", metavar="URL", help=help)
    folder = click.option("--mirror-dir", metavar="DIR", help="Instead of PASSDOWN_HOME.")
    return remote(folder(function))


def _open(session: Session, options: dict[str, Any]) -> Corpus:
    place = {key: options.pop(key) for key in ("remote", "mirror_dir")}
    return session.memory.corpus.at(**place)


def _wrote(session: Session, written: CorpusWritten, *more: str) -> None:
    if written.dry_run:
        text = f"{written.diff}Dry run: nothing was written."
    elif written.commit:
        what = ", ".join(written.sections) or "the corpus"
        text = "\n".join([f"Saved {what} in {written.remote} as {written.commit[:10]}", *more])
    else:
        text = "\n".join([f"Nothing to change in {written.remote}", *more])
    session.reply(written, text, written.notices)


@command("passdown corpus status", on=corpus)
@_located
def status(session: Session, **options: Any) -> None:
    """Give the state, onboarding and the last write. It creates nothing."""
    place = {"--remote": "remote", "--mirror-dir": "mirror_dir"}
    repeated = " and ".join(flag for flag, key in place.items() if options[key])
    found = _open(session, options).status()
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
        same = f", with the same {repeated}" if repeated else ""
        rows.append(["next", f"Start with `passdown corpus onboard [--from RESUME.md]`{same}."])
    session.reply(found, columns(rows), found.notices)


@command("passdown corpus pull", "passdown corpus pull --remote ~/corpus.git", on=corpus)
@_located
@click.option("--dry-run", is_flag=True, help="Print the diff and write nothing.")
def pull(session: Session, **options: Any) -> None:
    """Bring the mirror up to date. The repository is created if it is absent."""
    pulled = _open(session, options).pull(**options)
    verb = "Pulled into" if pulled.changed else "Up to date:"
    text = f"{verb} {pulled.mirror} from {pulled.remote} at {pulled.commit[:10]}"
    text = f"{pulled.diff}Dry run: nothing was written." if pulled.dry_run else text
    session.reply(pulled, text, pulled.notices)


@command("passdown corpus show", "passdown corpus show skills", on=corpus)
@click.argument("section", required=False)
@click.option("--offline", is_flag=True, help="Read the mirror, and ask no remote.")
@paged(30_000)
@_located
def show(session: Session, section: str | None, **options: Any) -> None:
    """Print the corpus, or one section."""
    shown = _open(session, options).show(section, **options)
    more = [f"There is more. Next: --offset {shown.next_offset}"] if shown.next_offset else []
    session.reply(shown, shown.text, [*shown.notices, *more])


@command(
    'passdown corpus set Skills --text "- Python"',
    "passdown corpus set Skills --file skills.md Projects --file projects.md",
    "passdown corpus set --file several-sections.md",
    name="set",
    on=corpus,
)
@click.argument("sections", nargs=-1, metavar="[SECTION]...")
@click.option("--text", multiple=True, help="The new text; once for each section.")
@click.option("--file", multiple=True, metavar="FILE", help="Likewise; - is standard input.")
@_located
@writes
def set_sections(
    session: Session,
    sections: tuple[str, ...],
    text: tuple[str, ...],
    file: tuple[str, ...],
    **options: Any,
) -> None:
    """Replace sections, in one commit.

    They are Profile, Skills, Experience, Projects, Certifications, Education and Metadata. One
    text may hold several, each under its `## Heading`.
    """
    if text and file:
        raise UsageError("both a text and a file were given", "Use --text for all, or --file.")
    if file.count("-") > 1:
        raise UsageError("standard input can be read only once", "Give it once, with ## headings.")
    texts = [*text, *map(session.read, file)]
    _wrote(session, _open(session, options).set(sections, texts, **options))


@command(
    "passdown corpus onboard --from resume.md", "passdown corpus onboard --complete", on=corpus
)
@click.option("--from", "file", metavar="FILE", help="A markdown résumé; - is standard input.")
@click.option("--complete", is_flag=True, help="Record in the corpus that onboarding is done.")
@_located
@writes
def onboard(session: Session, file: str | None, **options: Any) -> None:
    """Start the corpus from the empty form, or import a résumé. Nothing is overwritten."""
    written = _open(session, options).onboard(session.text(None, file), **options)
    todo = "Fill it in with `passdown corpus set`, then run `passdown corpus onboard --complete`."
    _wrote(session, written, "Onboarding is complete." if written.onboarding_complete else todo)
