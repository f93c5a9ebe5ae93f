"""Recall and silence on coding tasks, through the public library.

    python benchmarks/coding.py FOLDER [--project NAME]

FOLDER has chat.txt and foreign.txt, a prompt a line, and a folder for each project with facts.jsonl
(id, title, text, tags, files) and tasks.jsonl (title, text, and the ids of its right facts).
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path
from statistics import mean

from passdown import Memory

SMALL_STORES = 40


def rows(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def stocked(folder, facts):
    """A memory with these facts, and the id that each was given."""
    for path in {path for fact in facts for path in fact["files"]}:
        file = Path(folder, path)
        if file.suffix and file.resolve().is_relative_to(folder) and "*" not in path:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
    memory, ids = Memory.open(folder), {}
    for fact in facts:
        given = {"title": fact.get("title"), "tags": fact["tags"], "sources": fact["files"]}
        ids[fact["id"]] = memory.remember(fact["text"], allow_secret=True, **given).id
    return memory, ids


def queries(task):
    return {"title": task["title"], "whole task": f"{task['title']}\n\n{task['text']}"}


def share(hits, right):
    return len(right & {hit.id for hit in hits}) / len(right)


def measure(memory, ids, tasks, unrelated):
    """Lists of figures, by name: one for each task or prompt."""
    figures = {}
    for task in tasks:
        right = {ids[id] for id in task["facts"] if id in ids}
        for form, query in queries(task).items():
            recalled = memory.recall(query)
            figures.setdefault(f"search, {form}", []).append(share(memory.search(query), right))
            figures.setdefault(f"recall, {form}", []).append(share(recalled, right))
            figures.setdefault(f"facts told, {form}", []).append(len(recalled))
    for name, prompts in unrelated.items():
        figures[f"speaks on {name}"] = [bool(memory.recall(prompt)) for prompt in prompts]
    return figures


def small_stores(facts, tasks, unrelated):
    """The same in stores of three: one right fact of a task, and two others."""
    chance, by_id, figures = random.Random(1), {fact["id"]: fact for fact in facts}, {}
    for task in chance.sample(tasks, SMALL_STORES):
        others = [fact for fact in facts if fact["id"] not in task["facts"]]
        with tempfile.TemporaryDirectory() as folder:
            store = stocked(folder, [by_id[task["facts"][0]], *chance.sample(others, 2)])
            add(figures, measure(*store, [task], unrelated))
    return figures


def add(total, figures):
    for name, values in figures.items():
        total.setdefault(name, []).extend(values)


def report(title, figures):
    print(title)
    for name, values in figures.items():
        said = f"{sum(values)}" if name.startswith("speaks") else f"{mean(values):.3f}"
        print(f"  {name:24} {said:>6} of {len(values)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--project")
    arguments = parser.parse_args()
    unrelated = {
        name: (arguments.folder / f"{name}.txt").read_text("utf-8").splitlines()
        for name in ("chat", "foreign")
    }
    every, small = {}, {}
    for project in sorted(arguments.folder.glob(f"{arguments.project or '*'}/")):
        if project.is_dir():
            facts, tasks = rows(project / "facts.jsonl"), rows(project / "tasks.jsonl")
            with tempfile.TemporaryDirectory() as folder:
                os.environ["PASSDOWN_HOME"] = f"{folder}/home"
                figures = measure(*stocked(folder, facts), tasks, unrelated)
            report(f"{project.name}, {len(facts)} facts", figures)
            add(every, figures)
            add(small, small_stores(facts, tasks, unrelated))
    report("All projects", every)
    report("Stores of three facts", small)


if __name__ == "__main__":
    main()
