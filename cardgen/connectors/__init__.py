"""Which sides join, and whether each can ever join."""
