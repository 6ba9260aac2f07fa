"""From faces to files."""
