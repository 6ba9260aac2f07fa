"""Reads and checks a game's Markdown rulebook. `export.printable.rulebook` lays it out on pages."""
