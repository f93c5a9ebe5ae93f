"""Propose a run, apply or discard it, roll it back, and take a purged fact out of it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from typing import Any

from passdown.formats import json_text, names, times
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, error
from passdown.formats.text import at_most, one_line, salvage
from passdown.kinds.learn import logs, proposal, rules
from passdown.kinds.learn.kind import FACTS, LOG_NAME, RUN
from passdown.kinds.learn.proposal import Fault, Proposal, refuse, step_faults, steps_of
from passdown.kinds.learn.replay import LearningState, moved
from passdown.kinds.learn.runs import EVENTS, FORMAT, Item, Run, RunPart, filled, item_of
from passdown.store.change import Change
from passdown.worktree import journal
from passdown.worktree.tree import is_within

_CARRIED = ("rules", "knowledge_graph_updates", "elevation_insights", "pending_actions")
_BOOKKEEPING = ("id", "version", "timestamp", "proposed", "done")
# These name files, rows and rules elsewhere, which would no longer be found.
_FIXED = ("format", "id", "subject", "table", "time", "revision", "paths", "rules", "fields")


def propose(state: LearningState, proposal: Proposal) -> Run:
    given, day = proposal.values, _next_time(state)[:10]
    words = names.words(given["subject"], 24)
    id = "_".join(filter(None, ["run", day, words, names.random_suffix()]))
    heading = filled(**{key: given.get(key) for key in ("subject", "overview", "source_files")})
    run = Run(f"{state.layout.runs}/{id}.json", {"format": FORMAT, "id": id, **heading})
    run.data["version"] = given.get("version", _next_version(state, run))
    if moment := times.parse_instant(stated := given.get("timestamp")):
        run.data["timestamp"] = times.stamp(moment)
    elif stated:
        said = one_line(stated, 40)
        state.notify(f"Warning: the timestamp {said} is no ISO 8601 time. The log has its own.")
    _read_manifest(state, run)
    run.data["steps"], noted = steps_of(state, proposal)
    heard = [{"text": f} if isinstance(f, str) else f for f in given.get("human_feedback", [])]
    run.data |= filled(noted=noted, **{k: given.get(k) for k in _CARRIED}, human_feedback=heard)
    for n, rule in enumerate(run.many("rules")):
        for fault in _rule_faults(state, run, rule):
            proposal.report(("rules", n), *fault)
    refuse(proposal.problems, "nothing was queued")
    for path in _data_paths(state, run):
        state.refuse_if_protected(path)
    values = [_value(state, step, strict=False) for step in run.steps]
    _add_event(state, run, "proposed", values=values, **filled(version_given="version" in given))
    state.runs.append(run)
    _save(state, run)
    state.change.notices += _warnings(state, run)
    return run


def _is_missing(state: LearningState, source: str) -> bool:
    """Tell whether a source names no file here. It may be a URL, or end in a line or an anchor."""
    store, paths = state.store, (source, re.sub(r"#.*|:\d+(-\d+)?$", "", source))
    try:
        return "://" not in source and not any(map(store.tree.exists, map(store.typed_path, paths)))
    except NotFoundError:
        return True


def _warnings(state: LearningState, run: Run) -> Iterator[str]:
    if state.layout.expect_elevation and not run.many("elevation_insights"):
        yield "Warning: the run has no `elevation_insights`."
    if missing := [path for path in run.many("source_files") if _is_missing(state, path)]:
        yield f"Warning: these `source_files` were not found: {', '.join(at_most(missing, 10))}."
    for step in run.many("noted"):
        notice = f"{step['table']} {step['id']} is only noted: its origin is {step['origin']}."
        is_settled = proposal.never_counts(state.layout, step["origin"])
        yield notice if is_settled else f"{notice} To count, it must name an outside reference."
    for other in state.siblings(run):
        if other is not run and other.status == "queued" and _content(other) == _content(run):
            repeat = f"Warning: {other.id} is queued and says the same."
            yield f"{repeat} If it is a retry, run {run.command('discard')}."


def _content(run: Run) -> RunPart:
    return {key: value for key, value in run.data.items() if key not in _BOOKKEEPING}


def _next_version(state: LearningState, run: Run) -> int:
    log = state.change.read(run.latest_log(state.layout))
    logged = re.fullmatch(r"v?(\d{1,9})(\.\d+)?", str(log and log.readable_fields.get("version")))
    versions = [int(other.data["version"]) for other in state.siblings(run)]
    return 1 + max([int(logged[1]) if logged else 0, *versions])


def _read_manifest(state: LearningState, run: Run) -> None:
    """Copy the subject's versions from its manifest to the run. A bad one gives a warning."""
    path = state.layout.manifest.replace("{subject}", names.slug(run.subject))
    store = state.store
    try:
        if not store.tree.is_file(path) or store.git.ignored([store.tree.resolve(path)]):
            return
        document = store.tree.read(store.tree.resolve(path))
        manifest = json_text.load(document.text, path) if document else {}
    except (InvalidError, NotFoundError) as fault:
        state.notify(f"Warning: the version manifest was not read: {fault.message}")
        return
    entries = manifest.items() if isinstance(manifest, dict) else ()
    versions = [f"{key} {json_text.serialize(value)}" for key, value in entries if "version" in key]
    run.data["manifest"] = one_line("; ".join([f"`{path}`", *versions]), 600)
    run.data["source_files"] = list(dict.fromkeys([*run.many("source_files"), path]))


def _rule_faults(state: LearningState, run: Run, rule: RunPart) -> Iterator[Fault]:
    document = state.change.read(state.layout.rules) if state.layout.rules else None
    if document is None:
        hint = "Create a markdown file, and name it as `rules` under [learn] in passdown.toml."
        yield "no-rules-file", "there is no rules file to add a rule to", hint
        return
    if heading := rules.near_miss(document, rule["section"]):
        message = f"the section {rule['section']!r} is nearly {heading!r}"
        yield "near-miss", message, "Use that heading, or a more distinct one."
    live = {other.id for other in state.runs if other.status == "applied"}
    people = {said.get("source", "").casefold() for said in run.many("human_feedback")}
    by_a_person = rule.get("feedback") or rule["source"].casefold() in people
    if not by_a_person and len(backing := live & set(rule.get("runs", []))) < 2:
        message = f"a rule needs human feedback or two applied runs, and this has {len(backing)}"
        hint = "Give the rule `feedback` (what a person said), or `runs` (two applied runs' ids)."
        yield "unsupported-rule", message, hint


def _data_paths(state: LearningState, run: Run) -> list[str]:
    tables = (state.layout.tables.get(step["table"]) for step in run.steps)
    paths = [table.file for table in tables if table and table.file]
    return list(dict.fromkeys([*paths, *([state.layout.rules] if run.many("rules") else [])]))


def _next_time(state: LearningState) -> str:
    """Give the time now, or just after the latest event, so a slow clock reorders no runs."""
    latest = max((run.time(e) for run in state.runs for e in EVENTS if e in run.data), default="")
    now, before = state.store.now(), times.parse_time(latest)
    moment = max(now, before + timedelta(milliseconds=1)) if before else now
    return times.stamp(moment, "milliseconds")


def _add_event(state: LearningState, run: Run, name: str, **fields: Any) -> None:
    time = _next_time(state)
    event: RunPart = {"time": time, "author": state.store.author}
    if name in ("applied", "rolled_back"):
        event = {"revision": f"rev_{time[:10]}_{names.random_suffix()}"} | event
    if name != "discarded":
        event |= {"previous_revision": _latest(state, run), "paths": _data_paths(state, run)}
    run.data[name] = event | fields


def _latest(state: LearningState, run: Run) -> str | None:
    """Give the newest revision. Before the first, it is the one that a hand-written log names."""
    if made := [(other.time(), other.revision) for other in state.runs if other.revision]:
        return max(made)[1]
    for earlier in state.siblings(run):
        if inherited := earlier.data["proposed"].get("previous_revision"):
            return str(inherited)
    log = state.change.read(run.latest_log(state.layout))
    named = log and re.search(r"""(?m)^revision_id: *["']?(?!null\b)([\w.-]+)""", log.text)
    return named[1] if named else None


def _starting_value(state: LearningState, item: Item, strict: bool) -> Decimal | None:
    """Give the value that a step starts from, which is the one that the item's runs give.

    With `strict`, a value that was edited by hand is refused, so that the edit is not lost.
    """
    written, track = state.written(item), state.tracks.get(item)
    if written is None or not track or not (problem := state.out_of_step(track)):
        return written
    recorded = {
        value[key]
        for move in track.moves
        for event in ("applied", "rolled_back")
        if (value := move.run.values(event).get(item))
        for key in ("old", "new")
    }
    # A merge driver adds up both sides' changes, and so may go past the edge of the range.
    summed = track.base + sum(move.step.get("delta", 0) for move in track.live)
    if strict and written not in (*recorded, summed):
        raise ConflictError(f"{problem.message}; nothing was written", problem.hint, [problem])
    state.notify(f"{problem.message}, which is the value that counts.")
    return track.value


def _value(state: LearningState, step: RunPart, strict: bool) -> RunPart:
    """Give the item's base, and its value before and after the step if that were taken now."""
    item = item_of(step)
    old, track = _starting_value(state, item, strict), state.tracks.get(item)
    value: RunPart = {"table": item[0], "id": item[1]}
    if old is None:
        return value | {"base": step["value"], "old": None, "new": step["value"]}
    new, stopped = moved(state.layout.tables[item[0]], old, Decimal(step["delta"]))
    if stopped:
        state.notify(f"{' '.join(item)} stops at {new}, the edge of its range.")
    elif new == old and step["delta"]:
        state.notify(f"{' '.join(item)} stays at 0: its delta is a fraction of that.")
    base = track.base if track and not track.withdrawn else old
    return value | {"base": base, "old": old, "new": new} | filled(stopped=stopped)


def _is_next(run: Run, event: str) -> bool:
    """Tell whether the event has yet to happen. One that cannot follow the run's last raises."""
    if run.status not in (event, "applied" if event == "rolled_back" else "queued"):
        way = {"queued": "discard", "applied": "rollback"}.get(run.status)
        hint = f"To take it back, run {run.command(way)}." if way else "Propose it as a new run."
        message = f"{run.id} was {run.status}, so it cannot be {event}"
        raise ConflictError(message.replace("rolled_back", "rolled back"), hint)
    return run.status != event


def apply(state: LearningState, run: Run, gate: Callable[[LearningState, Run], str]) -> None:
    """Apply the run if the gate, which describes a pass and raises for all else, lets it."""
    if not _is_next(run, "applied"):
        return
    passed = gate(state, run)
    state.require_every_run()
    faults = [fault for step in run.steps for fault in step_faults(state, step)]
    faults += [fault for rule in run.many("rules") for fault in _rule_faults(state, run, rule)]
    faults += [
        ("noted-origin", f"the origin of {step['id']} is now one that is only noted", "")
        for step in run.steps
        if proposal.is_only_noted(state.layout, step)
        or any(proposal.is_listed(state.layout, one) for one in step.get("origin", "").split(", "))
    ]
    hint = f"Run {run.command('discard')}, and propose it afresh."
    problems = [error(run.path, 1, code, message, hint) for code, message, _ in faults]
    refuse(problems, "the run stays queued")
    values = [_value(state, step, strict=True) for step in run.steps]
    _add_event(state, run, "applied", gate=passed, values=values)
    _write_globals(state, run)


def roll_back(state: LearningState, run: Run, reason: str) -> None:
    if not _is_next(run, "rolled_back"):
        return
    state.require_every_run()
    olds = {item: _starting_value(state, item, strict=True) for item in map(item_of, run.steps)}
    _add_event(state, run, "rolled_back", **filled(reason=reason))
    state.replay()
    values = run.data["rolled_back"].setdefault("values", [])
    for (table, id), old in olds.items():
        track = state.tracks[table, id]
        new = None if track.withdrawn else track.value
        values.append({"table": table, "id": id, "base": track.base, "old": old, "new": new})
    _write_globals(state, run)


def _write_globals(state: LearningState, run: Run) -> None:
    state.replay()
    time, items = run.second(), [item_of(step) for step in run.steps]
    for name in dict.fromkeys(name for name, _ in items if name != FACTS):
        sheet = state.sheet(name)
        for item in (item for item in items if item[0] == name):
            state.tracks[item].write_to(sheet)
        sheet.stamp(time)
        state.save(sheet)
    if run.many("rules") and state.layout.rules:
        _write_rules(state, run, time)
    _save(state, run)


def _write_rules(state: LearningState, run: Run, time: str) -> None:
    document, withdrawing = state.change.read(state.layout.rules), run.status == "rolled_back"
    if document is None:
        return
    added = run.data["applied"].setdefault("rules_added", [])
    for number, given in enumerate(run.many("rules"), 1):
        standing = rules.stands(document, given)
        if withdrawing:
            if standing and _rests_on_undone_runs(state, given):
                document = rules.with_rule(document, rules.rule_of(run, given, withdrawn=True))
        elif standing:
            state.notify(f"{given['section']} has this rule already: {given['text']}")
        else:
            document = rules.with_rule(document, rules.rule_of(run, given))
            added.append(number)
    state.put(rules.stamped(document, time))


def _rests_on_undone_runs(state: LearningState, given: RunPart) -> bool:
    """Tell whether a run added this rule, and no applied run carries it any more."""
    carriers = [
        (run.status, number in run.data["applied"].get("rules_added", ()))
        for run in state.runs
        for number, other in enumerate(run.many("rules"), 1)
        if "applied" in run.data and rules.identity(other) == rules.identity(given)
    ]
    return any(added for _, added in carriers) and all(s != "applied" for s, _ in carriers)


def discard(state: LearningState, run: Run, reason: str) -> None:
    if _is_next(run, "discarded"):
        _add_event(state, run, "discarded", **filled(reason=reason))
        _save(state, run)


def _save(state: LearningState, run: Run) -> None:
    state.save_run(run)
    logs.write_logs(state, [run], state.siblings(run))


def purge(change: Change, id: str, text: str) -> None:
    state, mention = LearningState(change), _mention(id, text)
    for run in state.runs:
        cleaned = _purged(run.data, id, mention)
        if cleaned != run.data:
            run.data = cleaned
            state.save_run(run)
            change.erased.append(run.path)
    by_id = {run.id: run for run in state.runs}
    for path in change.store.tree.walk(state.layout.logs):
        if not (path.endswith(LOG_NAME) and (log := change.read(path))):
            continue
        own = by_id.get(str(log.readable_fields.get("run"))) if logs.is_generated(log) else None
        if own and own.path in change.erased:
            state.put(logs.generated(state, path, own))
            change.erased.append(path)
        elif not own and mention.search(salvage(log.data)):
            state.put(log.with_text(mention.sub(journal.ERASED, log.text)))
            change.erased.append(path)
    change.erased += _journalled(state, mention)
    left = [run.path for run in state.runs if mention.search(str(run.data))]
    if left := left + [problem.path for problem in state.broken]:
        state.notify(f"It may still be named in {', '.join(dict.fromkeys(left))}. Look there.")


def _mention(id: str, text: str) -> re.Pattern[str]:
    """Match the id, or the text in any case and with any line breaks."""
    words = r"\s+".join(map(re.escape, text.strip().rstrip(".").split()))
    either = "|".join(filter(None, [re.escape(id), words]))
    return re.compile(rf"(?<![\w-])(?:{either})(?![\w-])", re.IGNORECASE)


def _purged(value: Any, id: str, mention: re.Pattern[str]) -> Any:
    """Give a part of a run's record, without the fact's steps and values or any mention of it."""
    if isinstance(value, dict):
        return {k: v if k in _FIXED else _purged(v, id, mention) for k, v in value.items()}
    if isinstance(value, list):
        return [
            _purged(item, id, mention)
            for item in value
            if not (isinstance(item, dict) and (item.get("table"), item.get("id")) == (FACTS, id))
        ]
    return mention.sub(journal.ERASED, value) if isinstance(value, str) else value


def _journalled(state: LearningState, mention: re.Pattern[str]) -> Iterator[str]:
    """Yield the runs and logs whose earlier versions name the fact, as an undone run's do."""
    for entry, file in journal.Journal(state.store.tree).history():
        ours = [p for p in entry.paths if is_within(p, state.layout.runs) or p.endswith(LOG_NAME)]
        with suppress(journal.DamagedEntryError):  # every purge empties such an entry
            for path, *versions in journal.load(file)[1] if ours else ():
                if path in ours and any(mention.search(salvage(v or b"")) for v in versions):
                    yield path


PURGE = {RUN.name: purge}
