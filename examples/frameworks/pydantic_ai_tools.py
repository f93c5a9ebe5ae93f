from pydantic_ai import Agent

from passdown import Memory

agent = Agent("anthropic:claude-sonnet-5-6", tools=Memory.open(author="assistant").tools())
print(agent.run_sync("Remember that invoices go out on the 3rd.").output)
