"""RayRacers: light trails laid on a grid, all at once, until one racer is left."""
