"""The default face: an ordinary template, written to suit a deck's columns."""
