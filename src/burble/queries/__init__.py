"""Questions about the learned text that need no walk."""
