"""Rules that a designer writes in Python, in a file beside game.yaml."""
