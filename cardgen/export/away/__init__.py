"""Formats for beyond the home printer: pictures, print services, a press, and a virtual table."""
