"""Reads game.yaml and its tables into the model."""
