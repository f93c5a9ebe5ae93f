"""The memory of one worktree: its kinds, and the one path that every write takes."""
