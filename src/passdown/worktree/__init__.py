"""One worktree's files: confined paths, settings, git, the lock and durable writes."""
