"""Changes cells and values in a game's files, and leaves every other byte alone."""
