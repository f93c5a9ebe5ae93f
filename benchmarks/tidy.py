"""How many planted pairs `tidy` finds, and how its time grows, through the public library.

    python benchmarks/tidy.py pairs FOLDER [--pairs first] [--show]
    python benchmarks/tidy.py growth

FOLDER is that of coding.py. The pairs in tidy_pairs/ are model-written.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import notes
from coding import rows

from passdown import Memory

PAIRS = Path(__file__).with_name("tidy_pairs")


def stocked(folder, texts):
    """A memory whose facts are written as files, which is quicker than `remember`."""
    os.environ["PASSDOWN_HOME"] = f"{folder}/home"
    facts = Path(folder, "docs/operator/facts")
    facts.mkdir(parents=True)
    for id, text in texts.items():
        (facts / f"{id}.md").write_text(f"---\ntype: fact\n---\n\n{text}\n", "utf-8")
    return Memory.open(folder)


def planted(project, pairs, show):
    texts = {fact["id"]: fact["text"] for fact in rows(project / "facts.jsonl")}
    print(f"{project.name}, {len(texts)} facts")
    texts |= {f"a-{number}": pair["texts"][0] for number, pair in enumerate(pairs)}
    later = {f"z-{number}": pair["texts"][1] for number, pair in enumerate(pairs)}
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        found = {
            frozenset(f.ids): f for f in stocked(first, texts | later).tidy(limit=9999).findings
        }
        memory, tally = stocked(second, texts), Counter()
        for number, pair in enumerate(pairs):
            finding = found.pop(frozenset([f"a-{number}", f"z-{number}"]), None)
            verdict = "missed" if not finding else f"found as {finding.code}"
            tally[f"{pair['code']} {verdict}"] += 1
            warned = memory.remember(pair["texts"][1], dry_run=True).similar == f"a-{number}"
            tally["remember warned"] += warned
            if show and verdict != f"found as {pair['code']}":
                print(f"  {verdict}: {json.dumps(pair)}")
    tally.update(f"other {finding.code}" for finding in found.values())
    print(*(f"  {name}: {number}" for name, number in sorted(tally.items())), sep="\n")
    for finding in found.values() if show else ():
        print(f"{finding.code}: {finding.message}", *finding.texts, sep="\n    ")


def shapes(count):
    chance = random.Random(3)
    usual = " ".join(notes.WORDS[:24])
    yield "notes of 1.5 KB", [text for _, _, text in notes.notes(count)]
    yield "30 of 60 words", [" ".join(chance.sample(notes.WORDS[:60], 30)) for _ in range(count)]
    yield "one template", [f"{usual} {chance.choice(notes.WORDS)} {n}" for n in range(count)]


def growth():
    seconds = {}
    for count in (1_000, 10_000):
        for shape, texts in shapes(count):
            with tempfile.TemporaryDirectory() as folder:
                memory = stocked(folder, {f"note-{n}": text for n, text in enumerate(texts)})
                memory.list()
                runs = []
                for _ in range(3):
                    start = time.process_time()
                    total = memory.tidy().total
                    runs.append(time.process_time() - start)
            times = min(runs) / seconds.setdefault(shape, min(runs))
            print(
                f"{shape}, {count}: {min(runs):.2f} s, {times:.1f}x, {total} findings", flush=True
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["pairs", "growth"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--pairs", default="first", choices=["first", "fresh"])
    parser.add_argument("--show", action="store_true", help="Print misses and other findings.")
    arguments = parser.parse_args()
    if arguments.job == "growth":
        growth()
    else:
        for facts in sorted(arguments.folder.glob("*/facts.jsonl")):
            planted(facts.parent, rows(PAIRS / f"{arguments.pairs}.jsonl"), arguments.show)


if __name__ == "__main__":
    main()
