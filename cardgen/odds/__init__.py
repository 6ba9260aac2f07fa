"""What a deck is made of, and the exact chance of a hand."""
