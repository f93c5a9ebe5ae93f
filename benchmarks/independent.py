"""Precision, recall and silence on projects by other authors, through the public library.

    python benchmarks/independent.py FOLDER [--no-cues]

FOLDER has a folder for each project. Its facts.jsonl has id, type, title, text, tags and cues,
oldest first. Its tasks.jsonl has set, title, text, the ids of the right `facts`, those that are
`allowed` anyway, and how many facts are `known` by then.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path
from statistics import mean

from passdown import Memory

MOST_HITS = 5
WHOLE_BYTES, NAMED_BYTES = 600, 100  # the most that is charged for a fact


def rows(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def save(fact, folder, with_cues):
    fields = {key: fact[key] for key in ("type", "title", "tags")}
    fields["when"] = with_cues and fact.get("cues")
    head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items() if value)
    (folder / f"{fact['id']}.md").write_text(f"---\n{head}---\n\n{fact['text']}\n", "utf-8")


def asked(project, with_cues):
    """Yield each task with what it was told, by a store of only the facts known by then."""
    facts, saved = rows(project / "facts.jsonl"), 0
    sizes = {f["id"]: min(WHOLE_BYTES, len((f["title"] + f["text"]).encode())) for f in facts}
    with tempfile.TemporaryDirectory() as root:
        os.environ["PASSDOWN_HOME"] = f"{root}/home"
        folder = Path(root, "docs/operator/facts")
        folder.mkdir(parents=True)
        memory = Memory.open(root)
        for task in sorted(rows(project / "tasks.jsonl"), key=lambda task: task["known"]):
            for fact in facts[saved : task["known"]]:
                save(fact, folder, with_cues)
            saved = task["known"]
            hits = memory.recall(f"{task['title']}\n\n{task['text']}".strip(), limit=MOST_HITS)
            yield task | {
                "named": {hit.id for hit in hits},
                "whole": {hit.id for hit in hits if hit.whole},
                "bytes": sum(sizes[hit.id] if hit.whole else NAMED_BYTES for hit in hits),
            }


def found(task, how):
    return len(task[how] & set(task["facts"])) / min(MOST_HITS, len(task["facts"]))


def speaks(task):
    return bool(task["named"] - set(task.get("allowed", ())))


def figures(tasks):
    """Lists of figures, by name."""
    sets = {}
    for task in tasks:
        sets.setdefault(task["set"], []).append(task)
    real = sets["real"]
    return {
        "precision": [id in task["facts"] for task in real for id in task["whole"]],
        "recall, named": [found(task, "named") for task in real if task["facts"]],
        "recall, whole": [found(task, "whole") for task in real if task["facts"]],
        "hit in other words": [found(task, "named") > 0 for task in sets["other_words"]],
        "hit on short prompts": [found(task, "named") > 0 for task in sets["short"]],
        "speaks on follow-ups": [speaks(task) for task in sets["followup"]],
        "speaks off topic": [speaks(task) for task in sets["off_topic"]],
        "speaks when no fact helps": [speaks(task) for task in real if not task["facts"]],
        "bytes a task": [task["bytes"] for task in real],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-cues", action="store_true")
    arguments = parser.parse_args()
    projects = sorted(file.parent for file in arguments.folder.glob("*/facts.jsonl"))
    tasks = [task for project in projects for task in asked(project, not arguments.no_cues)]
    for name, values in figures(tasks).items():
        print(f"{name:26} {mean(values):8.3f} of {len(values)}")


if __name__ == "__main__":
    main()
