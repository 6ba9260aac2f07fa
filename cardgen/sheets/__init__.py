"""Where things go on paper. Geometry only, in millimeters from the top left."""
