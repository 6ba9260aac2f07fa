"""A new game's folder: the starter, or a copy of any game or table."""
