"""From a request to text: which chain to walk, what to refuse, and how to lay passages end to end."""
