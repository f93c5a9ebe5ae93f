from agents import Agent, Runner, function_tool

from passdown import Memory

tools = [function_tool(tool) for tool in Memory.open(author="assistant").tools()]
agent = Agent("assistant", tools=tools)
print(Runner.run_sync(agent, "Remember that invoices go out on the 3rd.").final_output)
