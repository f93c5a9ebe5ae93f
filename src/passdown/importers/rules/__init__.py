"""Agent clients' rule files: finding them, reading them, and keeping their facts up to date."""
