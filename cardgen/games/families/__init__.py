"""The rules that any game can name, each played on one of its connectors, and what they share."""
