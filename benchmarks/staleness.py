"""How many facts go stale or are likely wrong: python benchmarks/staleness.py CLONE...

Each clone must keep Mulch records in `.mulch/expertise`. docs/benchmarks.md has the method.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from passdown import Memory, PassdownError

EVERY, LATER = 20, 50
TEXTS = ("title", "name", "content", "description", "rationale", "resolution")
# A pattern and not Passdown's parser, so that the two do not share a blind spot.
DEFINITION = re.compile(
    r"^(?:export )?(?:default )?(?:async )?(?:abstract )?"
    r"(?:function\*?|class|const|type|interface|enum|def) (\w{3,})",
    re.MULTILINE,
)
CODE = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".py")
PATH = re.compile(r"[\w./-]+\.\w+")


def git(root, *arguments):
    done = subprocess.run(["git", "-C", root, *arguments], capture_output=True)
    return done.stdout.decode(errors="replace")


def records(root, commit):
    for line in git(root, "grep", "-h", "^{", commit, "--", ".mulch/expertise").split("\n"):
        try:
            record = json.loads(line)
        except ValueError:
            continue
        text = "\n\n".join(str(record[key]) for key in TEXTS if record.get(key))
        yield record.get("id") or text, text, record.get("files") or []


def named_definitions(root, text, files):
    code = "\n".join((root / f).read_text(errors="replace") for f in files if f.endswith(CODE))
    prose = PATH.sub(lambda found: "" if found[0].endswith(CODE) else found[0], text)
    return set(DEFINITION.findall(code)) & set(re.findall(r"[\w-]+", prose))


def is_gone(root, name):
    definition = rf"(function\*?|class|const|type|interface|enum|def) {name}\b"
    return not git(root, "grep", "-lE", definition, "--", *(f"*{suffix}" for suffix in CODE))


def remember_new(root, commit, previous, whole_file):
    """Remember the records that are new at this commit. Returns the definitions that each names."""
    known = {id for id, _, _ in records(root, previous)} if previous else set()
    tracked, facts = set(git(root, "ls-files").splitlines()), {}
    for id, text, listed in records(root, commit):
        files = sorted(tracked.intersection([*listed, *PATH.findall(text)]))
        if id not in known and 1 <= len(files) <= 3:
            try:
                fact = Memory.open(root).remember(text, sources=files, whole_file=whole_file)
            except PassdownError as refusal:
                print(f"  refused {id}: {refusal}")
                continue
            facts[fact.id] = named_definitions(root, text, files)
    return facts


def measure(clone, root, options):
    git(".", "clone", "-q", "--shared", clone, root)
    commits = git(root, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    counts = Counter()
    for n in range(0, len(commits) - LATER, EVERY):
        git(root, "checkout", "-qf", commits[n])
        facts = remember_new(root, commits[n], n and commits[n - EVERY], options.whole_file)
        git(root, "checkout", "-qf", commits[n + LATER])
        for fact in Memory.open(root).list(kind="fact", limit=10_000).records if facts else ():
            stale, wrong = "stale" in fact.labels, "likely wrong" in fact.labels
            gone = [name for name in facts[fact.id] if is_gone(root, name)]
            missed = bool(gone) and not wrong
            counts.update(facts=1, stale=stale, wrong=wrong, gone=bool(gone), missed=missed)
            if missed:
                print(f"  {n} {fact.id}: MISSED {gone}")
            if stale and options.cases:
                shown = Memory.open(root).show(fact.id)
                case = {"then": commits[n], "later": commits[n + LATER], "labels": fact.labels}
                case |= {"text": shown.text, "diffs": [each.diff for each in shown.drift]}
                print(json.dumps(case), file=options.cases, flush=True)
        for folder in ("docs/operator", ".passdown"):
            shutil.rmtree(root / folder, ignore_errors=True)
    return counts


def report(name, counts):
    stale, wrong = (counts[key] / max(counts["facts"], 1) for key in ("stale", "wrong"))
    print(
        f"{name}: of {counts['facts']} facts, {counts['stale']} stale ({stale:.1%}), "
        f"{counts['wrong']} of them likely wrong ({wrong:.1%}); "
        f"{counts['missed']} missed of {counts['gone']} whose definition is gone"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--whole-file", action="store_true", help="watch whole files")
    parser.add_argument("--cases", type=argparse.FileType("w"), help="write each stale fact here")
    options, total = parser.parse_args(), Counter()
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["PASSDOWN_HOME"] = f"{scratch}/home"
            counts = measure(clone, Path(scratch, "clone"), options)
        report(clone, counts)
        total += counts
    report("In all", total)


if __name__ == "__main__":
    main()
