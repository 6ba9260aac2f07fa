"""`rules.pdf`: a game's Markdown rulebook, with diagrams of its real cards."""
