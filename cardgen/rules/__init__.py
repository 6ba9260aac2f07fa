"""What all rules engines share: the protocols that they implement, and helpers for reading a game."""
