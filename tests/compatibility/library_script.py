"""A program written against the library. It yields (step, what was seen)."""

import inspect
import sys
from datetime import UTC, datetime, timedelta
from itertools import count

import passdown
from tests.compatibility import interface, tour


def attributes(value):
    """A result as plain data, by its public attributes. Other types keep their name."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, dict):
        return {key: attributes(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        return [attributes(item) for item in value]
    if type(value).__module__.partition(".")[0] in sys.stdlib_module_names:
        return {type(value).__name__: str(value)}
    members = ((name, getattr(value, name)) for name in dir(value) if not name.startswith("_"))
    return {name: attributes(member) for name, member in members if not callable(member)}


def defaults(memory):
    """Yield each method's defaults that are numbers, texts or true."""
    for name, member in interface.methods(memory):
        parameters = inspect.signature(member).parameters.values() if callable(member) else ()
        plain = (p for p in parameters if p.default and isinstance(p.default, int | str))
        if found := {parameter.name: parameter.default for parameter in plain}:
            yield f"defaults of {name}", found


def calls(user, memory):
    plan, measure, learn = memory.plan, memory.measure, memory.learn
    yield "init", memory.init()
    yield "plan.open", plan.open("login", outcome="Users can sign in.")
    yield "plan.start", plan.start("login")
    yield "note", memory.note("The form works.", slug="day", plan="plan_login")
    yield "report", memory.report("1", "# Run 1\n\nIt went well.\n")
    first = memory.brief().brief_id
    yield "handoff", memory.handoff(state="Half", hazards=["Never log tokens."], expect=first)
    yield "brief", memory.brief()
    yield "a brief supersedes the last", memory.brief().supersedes == first
    yield "brief_history", memory.brief_history()
    old = memory.remember("Use npm.", type="convention", tags=["js"])
    yield "remember", (fact := memory.remember("Use pnpm.", supersedes=[old.id], pin=True))
    yield "a known text is one fact", memory.remember("Use pnpm.").id == fact.id
    yield "verify", memory.verify(fact.id, by="human:ana")
    yield "search", memory.search("pnpm", 1, kind="fact")
    yield "search all", [hit.id for hit in memory.search("npm", tag="js", all=True)]
    yield "show", memory.show(fact.id, offset=0, limit=4)
    yield "list", memory.list(kind="fact", limit=1, offset=1)
    yield "edit", memory.edit("plan_login", set={"owner": "ana"}, dry_run=True, allow_secret=True)
    yield "prime", (primed := memory.prime(topic="login", budget=4000))
    yield "prime has the hazards", "Never log tokens." in primed.text
    yield "forget", (last := memory.forget(fact.id, reason="It ended."))
    yield "log", memory.log(last.change)
    yield "undo", memory.undo(last.change)
    yield "plan.close", plan.close("login", summary="Shipped.", commit=True)
    yield "plan.list", plan.list(state="closed")
    yield "measure.record", measure.record("p95", subject="a", source="agent_recorded", value=182)
    command = [sys.executable, "-c", "print(170.5)"]
    yield "measure.run", measure.run("p95", command, subject="a", regex="([0-9.]+)")
    yield "window.open", measure.window.open("p95", subject="a", ends="2099-01-01", id="win:a")
    yield "measure.due", measure.due()
    yield "window.drop", measure.window.drop("win:a", reason="Not needed.")
    yield "measure.priority", measure.priority("pri:a", rank="P1", summary="Too slow.")
    yield "measure.action", measure.action(mode="automatic", outcome="measured", summary="Done.")
    yield "measure.apply", measure.apply(tour.FILES["input/patch.json"])
    yield "measure.history", measure.history("p95")
    yield "measure.show", measure.show(limit=1)
    yield "learn.propose", (run := learn.propose(tour.FILES["input/run.yaml"]))
    yield "learn.apply", learn.apply(run.id, gate="input/gate.yaml")
    yield "learn.scores", learn.scores("tests", "login")
    yield "learn.actions", learn.actions()
    yield "learn.done", learn.done(run.id, 1)
    yield "learn.rollback", learn.rollback(run.id, reason="It ended.")
    yield "learn.runs", learn.runs()
    corpus = memory.corpus.at(remote=user.scratch / "career-corpus-memory.git")
    yield "corpus.onboard", corpus.onboard("# Mina\n\n## Skills\n\n- Python\n")
    yield "corpus.set", corpus.set("Skills", "- Rye bread")
    yield "corpus.show", corpus.show("Skills", offline=True)
    yield "corpus.pull", corpus.pull()
    yield "corpus.status", corpus.status()
    yield "import_", memory.import_(user.root / "input/adr")
    yield "index", memory.index()
    yield "facts are listed newest first", ",".join(r.id for r in memory.list(kind="fact").records)
    yield "so are briefs", ",".join(past.status for past in memory.brief_history())
    yield "and writes", [write.paths for write in memory.log(limit=1).changes]
    user.commit()
    memory.remember("Use uv.")
    yield "review", memory.review("HEAD")
    yield "check", memory.check(["docs/operator/plans/login.md"])
    yield "resolve", memory.resolve()


def errors(user, memory):
    for name, call in {
        "NotFoundError": lambda: memory.show("gone"),
        "UsageError": lambda: memory.prime(budget=1),
        "ConflictError": lambda: memory.handoff(state="Late", expect="brief_gone"),
        "InvalidError": lambda: passdown.Memory.open(user.root, read_only=True).note("No."),
    }.items():
        try:
            call()
        except getattr(passdown, name) as error:
            yield name, {key: getattr(error, key) for key in ("message", "hint", "problems")}
    kinds = {name: getattr(passdown, name) for name in passdown.__all__ if name.endswith("Error")}
    yield "codes", {n: k.code for n, k in kinds.items() if issubclass(k, passdown.PassdownError)}
    yield "Problem", passdown.Problem("a.md", 3, "error", "conflict", "Text.")


def library(user):
    for path, text in tour.FILES.items():
        user.write(path, text)
    ticks, start = count(), datetime(2026, 5, 17, 9, 30, tzinfo=UTC)
    memory = passdown.Memory.open(
        user.root, author="ana", run="night", clock=lambda: start + timedelta(seconds=next(ticks))
    )
    for part in (defaults(memory), calls(user, memory), errors(user, memory)):
        yield from ((step, attributes(value)) for step, value in part)
