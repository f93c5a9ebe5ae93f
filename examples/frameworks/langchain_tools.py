from langchain.agents import create_agent

from passdown import Memory

agent = create_agent("anthropic:claude-sonnet-5-6", Memory.open(author="assistant").tools())
print(agent.invoke({"messages": "Remember that invoices go out on the 3rd."}))
