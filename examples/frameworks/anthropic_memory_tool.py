from anthropic import Anthropic

from passdown import Memory
from passdown.integrations.anthropic import MemoryTool

runner = Anthropic().beta.messages.tool_runner(
    model="claude-sonnet-5-6",
    max_tokens=1024,
    tools=[MemoryTool(Memory.open(author="assistant"))],
    messages=[{"role": "user", "content": "Remember that invoices go out on the 3rd."}],
)
print(runner.until_done().content)
