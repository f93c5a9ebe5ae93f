"""Choose the few facts that a prompt, a file or a failure calls for."""
