from langchain.agents import create_agent
from langchain.tools import ToolRuntime

from passdown import Memory
from passdown.integrations.langgraph import Store


def keep(key: str, text: str, runtime: ToolRuntime) -> str:
    """Keep something that the user said."""
    runtime.store.put(("users", "me"), key, {"text": text})
    return "Kept."


store = Store(Memory.open(author="assistant"))
agent = create_agent("anthropic:claude-sonnet-5-6", [keep], store=store)
agent.invoke({"messages": "Remember that invoices go out on the 3rd."})
print(store.search(("users",), query="when are invoices sent?"))
