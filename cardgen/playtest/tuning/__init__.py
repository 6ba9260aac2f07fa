"""Searches for the smallest change that makes a game meet its aims. docs/tuning.md describes the method."""
