"""How the corpus's results read as text."""

from collections.abc import Iterator

from passdown.formats.text import columns
from passdown.kinds.corpus.results import CorpusPulled, CorpusStatus, CorpusWritten


def written(done: CorpusWritten) -> Iterator[str]:
    if done.commit:
        what = ", ".join(done.sections) or "the corpus"
        yield f"Saved {what} in {done.remote} as {done.commit[:10]}"
    elif not done.dry_run:
        yield f"Nothing to change in {done.remote}"


def onboarded(done: CorpusWritten) -> Iterator[str]:
    yield from written(done)
    todo = "Fill it in with `passdown corpus set`, then run `passdown corpus onboard --complete`."
    if not done.dry_run:
        yield "Onboarding is complete." if done.onboarding_complete else todo


def pulled(done: CorpusPulled) -> Iterator[str]:
    if not done.dry_run:
        verb = "Pulled into" if done.changed else "Up to date:"
        yield f"{verb} {done.mirror} from {done.remote} at {done.commit[:10]}"


def status(found: CorpusStatus, remote: str | None = None, mirror_dir: str | None = None) -> str:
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
