"""The protocols that a game's rules engine implements."""
