"""Agent programs: the settings that connect each one, and the hooks that those settings call."""
