"""The tools for a model as plain typed functions, which agent frameworks take as they are."""

import logging
from collections.abc import Callable, Iterator
from inspect import Parameter, Signature
from typing import Any, Literal

from passdown.formats.problems import PassdownError
from passdown.store.operations import tool_replies
from passdown.store.operations.catalogue import operations
from passdown.store.operations.declare import Api, context_of
from passdown.store.operations.features import installed
from passdown.store.operations.tools import Tool, tools_of
from passdown.store.store import Context, Store

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list[str]}


def model_context(library: Api, personal: bool) -> Context:
    """Make the context for a program's own model, which may be talking to anyone."""
    context = context_of(library)
    return context._replace(agent=True, shows_personal=personal or context.personal)


def functions(library: Api, personal: bool) -> Iterator[Callable[..., str]]:
    """Make a function for each tool that the MCP server would list here."""
    context = model_context(library, personal)
    store = Store(context)
    features = [
        feature
        for feature in installed()[0]
        if not feature.manifest.optional or any(k.in_use(store) for k in feature.manifest.kinds)
    ]
    warn = logging.getLogger(__name__).warning
    for tool in tools_of(operations(type(library), features, warn), warn).values():
        if not (store.read_only and (tool.writes or tool.remote)):
            yield _function(tool, Api(context))


def _function(tool: Tool, api: Api) -> Callable[..., str]:
    listing = tool.listing
    schemas, required = listing["inputSchema"]["properties"], listing["inputSchema"].get("required")
    parameters = []
    for name in sorted(schemas, key=lambda name: name not in (required or ())):
        schema = schemas[name]
        hint: Any = Literal[*schema["enum"]] if "enum" in schema else _TYPES[schema["type"]]
        optional = {} if name in (required or ()) else {"default": None, "annotation": hint | None}
        given = {"annotation": hint} | optional
        parameters.append(Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, **given))
    signature = Signature(parameters, return_annotation=str)

    def call(*ordered: Any, **named: Any) -> str:
        try:
            reply = tool.call(api, signature.bind(*ordered, **named).arguments)
        except PassdownError as fault:  # the model can mend its call, and the run goes on
            reply = tool_replies.failure(fault)
        return tool_replies.USUAL_CAP.cut(reply)

    described = [f"    {n}: {s['description']}" for n, s in schemas.items() if "description" in s]
    call.__name__ = call.__qualname__ = tool.name
    call.__doc__ = "\n".join([listing["description"], *["\nArgs:"] * bool(described), *described])
    call.__annotations__ = {p.name: p.annotation for p in parameters} | {"return": str}
    vars(call)["__signature__"] = signature
    return call
