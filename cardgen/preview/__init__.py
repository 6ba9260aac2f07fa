"""`cardgen preview`: a local page that shows a game, and follows each save."""
