"""From game.yaml and its tables to the model."""
