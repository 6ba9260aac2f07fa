"""Reads tables in every format into rows with names, counts and ids."""
