"""The `connectors` of game.yaml: which sides of cards join, and whether each can ever join."""
