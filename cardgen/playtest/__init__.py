"""Seeded games between bots, and their statistics."""
