"""Draws the faces of cards and boards from their templates. `game.render_game` is the entry point."""
