"""Reads and checks a game's Markdown rulebook. `export.rulebook` lays it out on pages."""
