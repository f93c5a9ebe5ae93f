"""Recall on LoCoMo through the public library.

    python benchmarks/locomo.py PATH/locomo10.json [--semantic] [--half tuning|held-out]

One store a conversation, one fact for each dated session, and the question as the query. It counts
categories 1 to 4 whose evidence ids all exist. Ranking was tuned on the first five conversations.
"""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path
from statistics import mean

from passdown import Memory


def turn_line(turn):
    image = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return " ".join(f"{turn['speaker']}: {turn['text']}{image}".split())


def store(conversation, memory):
    """Save each session, and return the id of the fact that holds each turn."""
    holders = {}
    for name, turns in conversation.items():
        if re.fullmatch(r"session_\d+", name):
            text, title = "\n".join(map(turn_line, turns)), conversation[f"{name}_date_time"]
            id = memory.remember(text, title=title).id
            holders |= {turn["dia_id"]: id for turn in turns}
    return holders


def scores(sample, semantic):
    """Recall@5 and the reciprocal rank in the top ten, for each question."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PASSDOWN_HOME"] = f"{folder}/home"
        memory = Memory.open(folder)
        holders = store(sample["conversation"], memory)
        for question in sample["qa"]:
            evidence = re.findall(r"[^;\s]+", " ".join(question["evidence"]))
            if question["category"] > 4 or not evidence or set(evidence) - holders.keys():
                continue
            hits = memory.search(question["question"], limit=10, semantic=semantic)
            if hits.notices:
                raise SystemExit(hits.notices[0])
            wanted, found = {holders[id] for id in evidence}, [hit.id for hit in hits]
            first = next((rank for rank, id in enumerate(found, 1) if id in wanted), None)
            yield len(wanted & set(found[:5])) / len(wanted), 1 / first if first else 0


def report(name, results):
    recall, reciprocal = (mean(column) for column in zip(*results, strict=True))
    print(f"{name:9} {len(results):5} questions  Recall@5 {recall:.3f}  MRR {reciprocal:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--half", choices=["tuning", "held-out"])
    arguments = parser.parse_args()
    samples, everything = json.loads(arguments.data.read_text("utf-8")), []
    for name, half in {"tuning": samples[:5], "held-out": samples[5:]}.items():
        if arguments.half in (None, name):
            results = [score for sample in half for score in scores(sample, arguments.semantic)]
            report(name, results)
            everything += results
    if not arguments.half:
        report("all", everything)


if __name__ == "__main__":
    main()
