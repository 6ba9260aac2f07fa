"""What all rules share: the interfaces that they implement, the general bots, and the readers of their settings."""
