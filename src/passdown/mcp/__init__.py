"""The MCP server: it checks arguments, calls the library, and renders. It holds no rules."""
