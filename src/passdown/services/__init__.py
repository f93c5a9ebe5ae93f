"""Work across kinds. Each service knows the Kind protocol, and no kind by name."""
