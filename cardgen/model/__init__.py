"""Frozen values that describe a game, each knowing where it was written."""
