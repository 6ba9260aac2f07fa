"""Writes a rendered game as files: one exporter for each `--to` format, as `formats` lists them."""
